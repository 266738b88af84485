import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.cli import CITIES, ROOT
from tooljudge.evaluator import Evaluator
from tooljudge.report.formats.readme import END, START

FORMATS = ("md", "json", "csv", "html", "junit")


@pytest.fixture
def friend(cli):
    """`friend.jsonl` is a judged run from another store, with an override and a label."""
    cli.serve()
    cli.suite(CITIES)
    cli.run("good:4b-q8_0", "bad:4b-q4_0", "--judge", "wise", "--db", "friend.db")
    with closing(sqlite3.connect("friend.db")) as db, db:
        told = json.dumps({"digest": "abc123", "memory_bytes": 3 * 10**9, "memory_context": 4096})
        place = "$.targets[0].info"
        db.execute(
            "UPDATE runs SET setup = json_set(setup, ?1, json_patch(json_extract(setup, ?1), ?2))",
            [place, told],
        )
    cli.ok("override", 2, "output", 4, "--note", "Terse", "--db", "friend.db")
    cli.ok("label", 9, "bad", "--db", "friend.db")
    cli.ok("export", "-o", "friend.jsonl", "--db", "friend.db")
    return cli


def report(cli, *words):
    return cli.ok("report", "--format", "json", *words).json


def ranks(found):
    return {one["model"]: one["rank"] for one in found["ranking"]}


def test_the_report_from_an_export_is_the_report_from_its_store(friend):
    def pages(*words):
        return [friend.ok("report", *words, "--format", format).out for format in FORMATS]

    stored = pages("--db", "friend.db")
    assert pages("friend.jsonl") == stored
    assert not friend.db.exists()
    friend.ok("import", "friend.jsonl")
    assert pages() == stored


@pytest.mark.parametrize("release", ["509fdc7", "09f8ca8"])
def test_a_released_run_keeps_its_figures_in_an_export(cli, release):
    shutil.copy(ROOT / f"tests/e2e/released/store-{release}.db", cli.db)
    with Evaluator() as evaluator:
        for run in evaluator.runs():
            file = cli.write("run.jsonl", "\n".join(map(json.dumps, evaluator.export(run.id))))
            stored, read = evaluator.report(run.id), evaluator.report(file)
            assert (read.models, read.ranking) == (stored.models, stored.ranking)
            assert read.runs[0].judging == stored.runs[0].judging


def test_an_older_export_opens_and_is_not_ranked_with_todays_rules(friend):
    lines = friend.export("--db", "friend.db")
    older = [{k: v for k, v in one.items() if k not in ("stored", "baseline")} for one in lines]
    friend.write("old.jsonl", "\n".join(map(json.dumps, older)))
    assert ranks(report(friend, "old.jsonl")) == {"good:4b-q8_0": 1, "bad:4b-q4_0": 2}
    friend.run("bad:1b")
    joined = report(friend, 1, "old.jsonl")
    assert ranks(joined) == {"bad:1b": 1, "good:4b-q8_0": None, "bad:4b-q4_0": None}
    assert joined["recommended"] is None


def test_a_friends_model_is_ranked_and_recommended_without_its_speed(friend):
    friend.run("bad:1b", "--judge", "wise", "--label", "mine")
    joined = report(friend, "mine", "friend.jsonl")
    best = joined["ranking"][0]
    assert (joined["recommended"], best["memory_bytes"]) == ("good:4b-q8_0", 3 * 10**9)
    timed = [one["model"] for one in joined["ranking"] if one["seconds_per_conversation"]]
    assert timed == ["bad:1b"]
    assert "also an input" in friend("report", "friend.jsonl", "-o", "friend.jsonl").err
    assert friend("report", "mine", "friend.jsonl", "--min-pass-rate", 0.5).status == 1
    with Evaluator() as evaluator:
        assert len(evaluator.runs()) == 1
        gates = evaluator.gates(evaluator.report("mine", "friend.jsonl"), must_pass="oslo")
        assert sorted(gate.outcome for gate in gates) == ["failed", "failed", "passed"]


def test_runs_are_ranked_on_what_they_share_or_not_at_all(friend):
    friend.suite(CITIES[:5])
    friend.run("mine")
    assert {one["success_rate"]["n"] for one in report(friend, 1, "friend.jsonl")["ranking"]} == {5}
    friend.suite(CITIES[:2])
    friend.run("mine")
    for words in ((2, "friend.jsonl"), ("friend.jsonl", 2)):
        joined = report(friend, *words)
        assert (ranks(joined)["mine"], joined["recommended"]) == (None, None)
    assert friend.ok("report", 2, "friend.jsonl").out.count("| Overall") == 2


def test_an_export_that_lost_lines_is_refused_but_one_models_lines_are_whole(friend):
    lines = (friend.folder / "friend.jsonl").read_text().splitlines()
    cut = friend("report", friend.write("cut.jsonl", "\n".join(lines[:-1])))
    assert (cut.status, "has 7 of 8" in cut.err) == (2, True)
    one = friend.write("one.jsonl", "\r\n".join(reversed(lines[8:])))
    assert list(ranks(report(friend, one))) == ["bad:4b-q4_0"]
    assert "without its verdicts" in friend.ok("import", "cut.jsonl").err


def test_an_imported_run_calls_no_server_that_its_file_names(friend):
    friend.ok("import", "friend.jsonl")
    for words in (["resume"], ["judge"], ["run", "other", "--add-to", 1]):
        assert friend(*words).status == 2
    friend.ok("judge", "--judge", "harsh")
    assert set(friend.export()[0]["verdicts"]) == {"wise", "harsh"}


def test_what_is_shared_does_not_name_the_users_folder(friend):
    folder = str(Path.cwd())
    assert folder not in Path("friend.jsonl").read_text()
    assert folder not in friend.ok("report", "--format", "json", "--db", "friend.db").out


def test_a_readme_loses_no_model_unasked(friend):
    readme = friend.write("README.md", f"# Ours\n{START}\n{END}\n")
    friend.ok("report", "friend.jsonl", "--readme", readme)
    before = readme.read_text()
    friend.run("mine")
    refused = friend("report", "--readme", readme)
    assert (refused.status, readme.read_text()) == (2, before)
    assert "good:4b-q8_0" in refused.err
    friend.ok("report", 1, "friend.jsonl", "--readme", readme)
    friend.ok("report", "--readme", readme, "--force")
    assert "good:4b" not in readme.read_text()
