import csv
import json
from xml.etree import ElementTree

import pytest

from tests.support.cli import CITIES, finished
from tests.support.server import Raw
from tooljudge.report import FORMATS


@pytest.fixture
def judged(cli):
    server = cli.serve()
    assert cli.run("good:4b", "bad:1b", "--judge", "wise").status == 0
    server.stop()
    return cli


def test_runs_lists_each_run(judged):
    row = judged.ok("runs").out.splitlines()[1].split()
    assert [row[0], *row[2:]] == ["1", "done", "6/6", "weather", "wise", "good:4b,", "bad:1b"]


def test_reading_an_absent_store_does_not_create_it(cli):
    assert cli.ok("runs").out == ""
    for words in (["show"], ["report"], ["export"], ["resume"], ["judge"], ["compare", "a", "b"]):
        refused = cli(*words)
        assert (refused.status, "there are no runs yet" in refused.err) == (2, True)
    assert not cli.db.exists()


def test_show_gives_the_chosen_transcripts_with_findings_and_reasons(judged):
    shown = judged.ok("show", 1, "lima", "--failed").out
    assert all(text in shown for text in ("bad:1b", "Lima?", "missing_call", "A mock judge gave 5"))
    assert not any(text in shown for text in ("good:4b", "Oslo"))
    assert shown == judged.ok("show", "lima", "--model", "bad:1b").out
    assert shown == judged.ok("show", "--id", 5).out
    assert judged.ok("show", "--disputed").out.count("─" * 80) == 2
    assert judged.ok("show", "--unscored")[1:] == ("", "No conversation matches.\n")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["show", "9"], "there is no run 9"),
        (["show", "lima", "oslo"], "'lima' is not a run's number"),
        (["show", "9" * 30], "there is no run"),
        (["show", "rome"], "no scenario 'rome'"),
        (["show", "--model", "god:4b"], "Did you mean 'good:4b'?"),
        (["show", "--id", "99"], "no conversation 99"),
        (["report", "--format", "pdf"], "Use one of: md"),
        (["report", "-o", "tooljudge.db"], "this is the store"),
        (["export", "-o", "tooljudge.db"], "this is the store"),
        (["export", "-o", "absent/out.jsonl"], "cannot write it"),
        (["export", "-o", "weather.yaml/out.jsonl"], "cannot write it"),
        (["compare", "good:4b", "bda:1b"], "Did you mean 'bad:1b'?"),
        (["compare", "1", "1"], "Write 1/good:4b"),
        (["override", "1", "output", "6"], "from 0 to 5"),
        (["override", "1", "style", "3"], "no rubric 'style'"),
        (["override", "1", "output"], "a score or --clear"),
    ],
)
def test_a_wrong_name_gets_its_fix_and_changes_nothing(judged, words, message):
    before = judged.export()
    refused = judged(*words)
    assert (refused.status, refused.out, judged.export()) == (2, "", before)
    assert message in refused.err


def test_a_reports_format_follows_its_files_name(judged):
    texts = {}
    for format, suffix in {format: format.replace("junit", "xml") for format in FORMATS}.items():
        assert judged.ok("report", "-o", f"r.{suffix}").out == ""
        texts[format] = (judged.folder / f"r.{suffix}").read_bytes().decode()
        assert (
            texts[format].partition("\n<!-- written by")[0]
            == judged.ok("report", "--format", format).out
        )
    assert (
        "tooljudge run good:4b bad:1b --judge wise --suite weather.yaml"
        in judged.ok("report", "--full").out
    )
    assert len(json.loads(texts["json"])["models"]) == 2
    assert {row["model"] for row in csv.DictReader(texts["csv"].splitlines())} == {
        "good:4b",
        "bad:1b",
    }
    assert "What is the weather in Lima?" in texts["html"]
    assert len(ElementTree.fromstring(texts["junit"]).findall(".//failure")) == 3


def test_the_command_in_a_junit_failure_shows_that_conversation(judged):
    failure = ElementTree.fromstring(judged.ok("report", "--format", "junit").out).find(
        ".//failure"
    )
    words = failure.text.partition("To read it: tooljudge ")[2].split()
    assert judged.ok(*words).out.startswith(f"Conversation {words[-1]}:")


def test_a_readme_section_is_refreshed_with_a_link_to_its_chart(judged):
    pytest.importorskip("matplotlib")
    markers = "<!-- tooljudge:start -->\nstale\n<!-- tooljudge:end -->"
    readme = judged.write("docs/README.md", f"Before\n{markers}\nAfter\n")
    judged.ok("report", "--readme", readme, "--chart", "chart.svg")
    text = readme.read_text(encoding="utf-8")
    assert (text[:7], text[-6:], "stale" in text) == ("Before\n", "After\n", False)
    assert "(../chart.svg)" in text
    assert ElementTree.parse("chart.svg").getroot().tag.endswith("svg")


def test_compare_reaches_across_runs_and_can_fail_on_worse(cli):
    server = cli.serve()
    cli.suite(CITIES)
    cli.run("m")
    server.handler = lambda body: "It is sunny."
    cli.run("m")
    assert cli.ok("compare", "1/m", "2/m", "--format", "json").json["verdict"] == "worse"
    assert cli.ok("compare", "m", "1", "--format", "json").json["verdict"] == "better"
    assert cli("compare", "1/m", "m", "--fail-on-worse").status == 1
    assert cli("compare", "2/m", "1/m", "--fail-on-worse").status == 0
    server.handler = lambda body: Raw("down", 503)
    assert cli.run("m").status == 3
    outage = cli("compare", "1/m", "3/m", "--fail-on-worse", "--format", "json")
    assert (outage.status, outage.json["verdict"]) == (3, "inconclusive")


def test_an_override_sets_the_final_score_and_keeps_the_judges(judged):
    before = judged.export()
    assert "output is now 1" in judged.ok("override", 1, "Output", 1, "--note", "curt \udcff").err
    line = judged.export()[0]
    assert (line["scores"]["output"]["judge"], line["scores"]["output"]["final"]) == (5, 1)
    assert line["overrides"] == {"output": {"score": 1, "note": "curt \ufffd"}}
    assert judged.models()["good:4b"]["rubrics"]["output"]["mean"] == pytest.approx(11 / 3)
    judged.ok("override", 1, "output", "--clear")
    assert judged.export() == before


def test_a_closed_pipe_is_quiet(judged):
    process = judged.spawn("export")
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 0)


def test_a_closed_log_does_not_end_a_run(cli):
    cli.serve()
    process = cli.spawn("run", "good", "--suite", "weather.yaml")
    process.stderr.close()
    process.stderr = None
    done = finished(process)
    assert (done.status, "good" in done.out) == (0, True)
