"""What opens a report, through the command line."""

import csv
import io
import re
from xml.etree import ElementTree

import pytest

from tests.support.cli import cast
from tests.support.reports import played, stored
from tests.support.stores import store_verdicts
from tooljudge.conversations.suite.loader import load_suite
from tooljudge.judge.verdict import Verdict
from tooljudge.report import build_report, render, render_summary
from tooljudge.store import Store

SIZES = {"large": 9e9, "small": 3e9, "bad": 1e9}


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "store.db") as store:
        yield store


@pytest.fixture
def field(cli):
    scenarios = load_suite(cli.suite([f"Town{number}" for number in range(20)])).scenarios
    models = {name: {"memory": int(size)} for name, size in SIZES.items()}
    cli.serve(cast(scenarios), models, ollama=True)
    return cli


def test_a_run_opens_with_its_answer_and_each_failure_leads_to_a_transcript(field):
    shown = field.run(*SIZES).out
    assert shown.startswith("Recommended: small. It shares the lead")
    assert re.search(r"\n1–2 +small +100% \(84–100\) +3\.0 GB .*\n1–2 +large .*\n3 +bad ", shown)
    assert "- bad left out a required call in 20 conversations." in shown
    (command,) = re.findall(r"To see what failed: tooljudge (.*)", shown)
    assert "missing_call" in field.ok(*command.split()).out
    report = field.ok("report", "--format", "json").json
    assert [(one["model"], one["rank"], one["tied"]) for one in report["ranking"]] == [
        ("small", 1, True),
        ("large", 1, True),
        ("bad", 3, False),
    ]
    assert [one["chance_best"] for one in report["ranking"]] == [0.5, 0.5, 0]
    rows = csv.DictReader(io.StringIO(field.ok("report", "--format", "csv").out))
    assert sorted(row["ranking/chance_best"] for row in rows) == ["0.0", "0.5", "0.5"]
    assert field.ok("report", "--format", "junit").out.count('"chance_best" value="0.5"') == 2
    page = field.ok("report", "--format", "html").out
    order = ["Recommended: small", "<svg", "<h2>Scores", 'href="#c']
    assert sorted(order, key=page.index) == order
    field.ok("report", "--chart", "chart.svg")
    labels = {text.strip() for text in ElementTree.parse("chart.svg").getroot().itertext()}
    assert {"Memory, GB", "Frontier", "1. small"} <= labels


def test_a_run_names_what_does_not_fit_and_says_which_models_its_chance_is_among(field):
    shown = " ".join(field.run(*SIZES, "--max-memory", "8GB").out.split())
    assert "It leads within 8.0 GB" in shown
    assert "over 99% of being the best that fits." in shown
    assert "Does not fit in 8.0 GB: large." in shown


def test_a_memory_limit_is_kept_with_its_run_and_a_report_can_set_another(field):
    assert field.run("small", "bad", "--max-memory", "2GB").out.startswith("No recommendation")
    report = field.ok("report", "--format", "json").json
    assert report["recommended"] is None
    assert report["recommended_reason"].startswith(
        "bad, the only model within 2.0 GB, succeeded in 0% of 20 scenarios. Its success is"
    )
    assert "--max-memory 2GB" in report["runs"][0]["command"]
    for size in ("3GB", "2.8 GiB", "3g", "3000mb"):
        found = field.ok("report", "--format", "json", "--max-memory", size).json
        assert found["recommended"] == "small"


def test_a_bar_of_zero_is_kept_with_its_run(field):
    field.run("bad", "--min-pass-rate", 0)
    kept = field.ok("report", "--format", "json").json["recommendation"]
    given = field.ok("report", "--format", "json", "--min-pass-rate", 0).json["recommendation"]
    assert kept["good_enough"] == 0
    assert kept == given


@pytest.mark.parametrize("size", ["8", "lots", "-1GB", "0GB", "7,5GB", "8GB RAM", "8Gbit", ""])
def test_a_limit_that_is_no_size_is_refused(cli, size):
    outcome = cli.run("m", f"--max-memory={size}")
    assert outcome.status == 2
    assert "max-memory" in outcome.err
    assert "such as 8GB" in outcome.err


def test_a_files_size_is_a_least_and_a_speed_that_counts_the_prompt_is_not_shown(cli):
    listing = {"/v1/models": {"data": [{"id": "file", "meta": {"size": 2 * 10**9}}, {"id": "n"}]}}
    cli.serve(routes=listing)
    assert re.search(r"file .* over 2\.0 GB", cli.run("file", "n").out)
    assert "Tokens/s" not in cli.ok("report").out


def with_turns(model, name, *turns):
    transcript, assessment = played(model, name, all(turns))
    (turn,) = transcript.scenario.turns
    tagged = (turn, turn.replace(tags=("undo",)), turn.replace(tags=("undo", "chat")))
    scenario = transcript.scenario.replace(turns=tagged)
    return transcript.replace(scenario=scenario), assessment.replace(turns=turns)


def test_models_that_finish_no_conversation_are_ranked_by_their_turns_in_every_format(store):
    plays = [with_turns("lost", "a", True, False, False), with_turns("lost", "b", *[False] * 3)]
    plays += [
        with_turns("near", "a", True, True, False),
        with_turns("near", "b", True, False, None),
    ]
    report = build_report(store, [stored(store, plays)])
    assert [(one.model, one.rank) for one in report.ranking] == [("near", 1), ("lost", 2)]
    near = report.models[1].accuracy
    assert (near.conversations.mean, near.turns.mean) == (0, pytest.approx(7 / 12))
    assert [(one.mean, one.n) for one in near.by_turn.values()] == [(1, 2), (0.5, 2), (0, 1)]
    assert {tag: one.mean for tag, one in near.by_behaviour.items()} == {"chat": 0, "undo": 0.25}
    assert re.search(r"(?s)Turns right.*near .* 58%.*lost .* 17%", render_summary(report))
    for text in (render(store, [], format, full=True) for format in ("md", "html")):
        assert re.search(r"(?s)Whole conversations.*Turn 3.*undo[^\n]*25%", text)
    _, row = csv.DictReader(io.StringIO(render(store, [], "csv")))
    assert (row["ranking/rank"], row["accuracy/behaviour/undo"]) == ("1", "0.25")
    assert '"accuracy/turn/2" value="50%' in render(store, [], "junit")


@pytest.mark.parametrize("versions", [("1", "2"), ("2", "2")])
def test_verdicts_of_two_prompt_versions_are_pointed_out(store, versions):
    run = stored(store, [played("m", "0"), played("m", "1")], ["judge"])

    def decide(_, result, rubric):
        return Verdict(rubric=rubric, score=5, prompt_version=versions[int(result.scenario)])

    store_verdicts(store, run, decide)
    says = "(3 by version 1, 3 by version 2)" in " ".join(build_report(store).warnings)
    assert says == (versions[0] != versions[1])


def test_an_imported_run_has_no_sampling_to_differ_in(cli):
    cli.serve()
    cli.run("m", "--max-tokens", 99)
    cli.write("log.json", '[{"role":"user","content":"Hi"},{"role":"assistant","content":"Hi"}]')
    cli.ok("import", "log.json")
    cli.ok("export", 2, "-o", "old.jsonl")
    for command in (("compare", 2, 1), ("compare", "old.jsonl", 1), ("report", 2, "--full")):
        assert not re.search("2,?048", cli.ok(*command).out)
