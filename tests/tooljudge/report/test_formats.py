import csv
import io
import json
import re
import subprocess
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from tests.support.reports import played, stored, sweep
from tests.support.stores import store_verdicts
from tooljudge.analysis.comparison import compare
from tooljudge.analysis.comparison.sides import stored_side
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.model.message import Message, ToolResult
from tooljudge.judge.verdict import CheckAnswer, Verdict
from tooljudge.report import (
    FORMATS,
    build_report,
    chart_svg,
    render,
    render_comparison,
    render_summary,
)
from tooljudge.report.sections.transcript import render_conversation
from tooljudge.store import Store

AWKWARD = "=1|<script>x</script> [a](http://a.test) {{ 7*7 }} $x$ ]]>\n# \x1b[31m\x00"


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "runs.db") as store:
        yield store


@pytest.fixture
def awkward(store):
    """A run with that text in every place where a user or a model can write."""
    plays = [played(AWKWARD, AWKWARD, False, city=AWKWARD, tags=[AWKWARD])]
    run = stored(store, plays, [AWKWARD], notes=[AWKWARD], hardware=AWKWARD)
    check = CheckAnswer(check="grounded", passed=False, message=1, quote=AWKWARD)
    store_verdicts(
        store, run, lambda _, __, r: Verdict(rubric=r, score=4, reason=AWKWARD, checks=[check])
    )
    return store


def timeless(text):
    return re.sub(r"\d{4}-\d\d-\d\d(T[\d:]+Z)?", "TIME", text)


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.sections, self.text = set(), {"": []}, {"": ""}, ""
        self._section = ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        attributes = dict(attributes)
        if tag == "section":
            self._section = attributes["id"]
            self.links[self._section], self.sections[self._section] = [], ""
        if target := attributes.get("href") or attributes.get("src"):
            self.links[self._section].append(target)

    def handle_data(self, data):
        self.sections[self._section] += data


@pytest.mark.parametrize("format", FORMATS)
def test_each_format_is_as_recorded(store, format, snapshot):
    text = timeless(render(store, [sweep(store)], format))
    if format == "json":
        text = "\n".join(json.dumps({key: value}) for key, value in json.loads(text).items())
    assert re.sub(r"(?s)<style>.*</style>", "", text) == snapshot


def test_the_full_report_is_as_recorded(store, snapshot):
    text = timeless(render(store, [sweep(store)], full=True))
    assert text[text.index("## What to do next") :] == snapshot


def test_the_summary_is_as_recorded(store, snapshot):
    assert render_summary(build_report(store, [sweep(store)])) == snapshot


def test_a_comparison_is_as_recorded(store, snapshot):
    run = sweep(store)
    found = compare(
        stored_side(store, run, "gemma3:4b-it-q8_0"), stored_side(store, run, "gemma3:4b-it-qat")
    )
    assert render_comparison(found, "md") == snapshot
    assert json.loads(render_comparison(found, "json"))["verdict"] == "inconclusive"


def test_a_conversation_is_as_recorded(store, snapshot):
    run = store.run(sweep(store))
    assert render_conversation(store.conversation(1), run.setup.rubrics) == snapshot


def test_a_conversation_shows_what_the_server_changed(store):
    transcript, assessment = played("m", "s")
    reply = Message(
        role="assistant",
        turn=0,
        content="<call>weather(",
        received={"content": ""},
        rewritten="it dropped the call",
        problems=["the call is cut off"],
    )
    stored(store, [(transcript.replace(messages=(transcript.messages[0], reply)), assessment)])
    assert (
        "[1] assistant\n"
        "  as written: <call>weather(\n"
        '  as the server sent it: {"content": ""}\n'
        "  rewritten by the server: it dropped the call\n"
        "  format: the call is cut off\n"
    ) in render_conversation(store.conversation(1))


def test_a_users_words_beside_results_are_shown(store):
    transcript, assessment = played("m", "s")
    both = Message(role="user", text="Go on.", results=[ToolResult(value="late", error=True)])
    stored(store, [(transcript.replace(messages=(*transcript.messages, both)), assessment)])
    assert "  error: late\n  | Go on.\n" in render_conversation(store.conversation(1))


def test_another_process_writes_the_same_bytes(store):
    sweep(store)
    code = (
        "import sys; from tooljudge.report import *; from tooljudge.store import Store\n"
        "store = Store(sys.argv[1])\n"
        "sys.stdout.buffer.write(''.join(render(store, [], f) for f in FORMATS).encode())"
    )
    written = subprocess.check_output([sys.executable, "-c", code, store.path])
    assert written.decode() == "".join(render(store, [], format) for format in FORMATS)


def test_an_unknown_format_names_the_choices(store):
    with pytest.raises(InputError, match="md, json, csv, html, junit"):
        render(store, [], "pdf")


def test_each_score_in_the_html_opens_its_transcripts(store):
    page = Page(render(store, [sweep(store)], "html"))
    links = {link for links in page.links.values() for link in links}
    assert links <= {"#report", *(f"#{anchor}" for anchor in page.sections)}
    assert "#m1-extraction" in page.links[""]
    assert page.links["m1-extraction"] == ["#report", "#c1", "#c2", "#c3"]
    for evidence in ("It is 4 °C in Bergen.", "city is Bergen, not Oslo", "Another city."):
        assert evidence in page.sections["c1"]


def test_each_cell_of_the_html_grid_opens_beside_a_model_that_differs(store):
    plays = [played(m, s, (m, s) != ("b", "split")) for m in "abc" for s in ("easy", "split")]
    text = render(store, [stored(store, plays)], "html")
    rows = re.findall(r'<tr( class="alike")?><th>(\w+)</th>(<td class="\w+"><a .*)</tr>', text)
    cells = [(bool(alike), name, re.findall(r'"#(c\d)".*?>(.)<', row)) for alike, name, row in rows]
    assert cells == [
        (True, "easy", [("c1", "✓"), ("c3", "✓"), ("c5", "✓")]),
        (False, "split", [("c2", "✓"), ("c4", "✗"), ("c6", "✓")]),
    ]
    panes = re.findall(r'<section id="(c\d)" class="r(\d)"', text)
    assert panes[3:] == [("c2", "2"), ("c4", "1"), ("c6", "2")]
    assert "Only where the models disagree: 1 of 2" in text


def test_junit_tells_a_failure_from_an_outage(store):
    root = ElementTree.fromstring(render(store, [sweep(store)], "junit"))
    assert [root.get(key) for key in ("tests", "failures", "errors")] == ["8", "4", "2"]
    errors = {error.get("type"): error.get("message") for error in root.iter("error")}
    assert (set(errors), errors["server"]) == ({"server", "judge"}, "Unscored: HTTP 503")


@pytest.mark.parametrize("format", FORMATS)
def test_no_control_character_reaches_a_file(awkward, format):
    assert not re.search("[\x00\x1b]", render(awkward, [], format, full=True, title=AWKWARD))


def test_awkward_text_stays_text_in_the_terminal(awkward):
    shown = render_conversation(awkward.conversation(1)) + render_summary(build_report(awkward))
    assert "\\x1b[31m\\x00" in shown
    assert not re.search("[\x00\x1b]|\n#", shown)


def test_awkward_text_stays_text_in_markdown(awkward):
    page = Page(
        MarkdownIt("commonmark").enable("table").render(render(awkward, [], "md", full=True))
    )
    assert not page.tags & {"script", "a", "em"}
    assert "“=1|<script>x</script> [a](http://a.test) {{ 7*7 }}" in page.sections[""]


def test_awkward_text_stays_text_in_html(awkward):
    page = Page(render(awkward, [], "html", title=AWKWARD))
    assert "script" not in page.tags
    assert "<script>x</script> [a](http://a.test) {{ 7*7 }}" in page.sections["c1"]


def test_awkward_text_stays_text_in_csv_and_xml(awkward):
    (row,) = csv.DictReader(io.StringIO(render(awkward, [], "csv")))
    assert row["model"].startswith("'=1|")
    failure = ElementTree.fromstring(render(awkward, [], "junit")).find(".//failure")
    assert "]]>" in failure.text


def test_the_chart_is_the_same_every_time_and_the_markdown_links_it(store, tmp_path):
    report = build_report(store, [sweep(store)])
    paths = [tmp_path / "one.svg", tmp_path / "two.svg"]
    for path in paths:
        path.write_text(chart_svg(report), encoding="utf-8")
    assert paths[0].read_bytes() == paths[1].read_bytes()
    labels = {text.strip() for text in ElementTree.parse(paths[0]).getroot().itertext()}
    assert {"4b", "gemma3 Q8_0"} <= labels
    assert not any("QAT" in label for label in labels), "its overall score is not known"
    assert "](my%20chart.svg)" in render(store, [], "md", chart="my chart.svg")


def test_a_chart_needs_sizes_and_its_extra(store, tmp_path, monkeypatch):
    report = build_report(store, [stored(store, [played("nameless", "s")])])
    with pytest.raises(InputError, match="nothing to chart"):
        chart_svg(report)
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(InputError, match="'plots' extra"):
        chart_svg(report)
