"""A store that a release wrote opens whole, and its unfinished runs resume."""

import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.cli import cast
from tooljudge.conversations.suite.loader import load_suite

EVIDENCE = {
    "runs": "id, created, setup",
    "scenarios": "digest, body",
    "conversations": "id, run, model, scenario, trial",
    "transcripts": "conversation, body",
    "verdicts": "conversation, judge, rubric, score, body",
    "overrides": "conversation, rubric, score, note",
    "audits": "id, judge, body",
    "journal": "run, scope, key, value",
}
CONVERSATIONS = {"509fdc7": [12, 16, 1, 2], "09f8ca8": [6, 6, 32, 3]}


def evidence_in(path):
    with closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as store:
        return {
            table: sorted(store.execute(f"SELECT {columns} FROM {table}"))
            for table, columns in EVIDENCE.items()
        }


def copy_store(release, to):
    shutil.copy(Path(__file__).with_name(f"store-{release}.db"), to)


@pytest.fixture
def format_2(cli):
    """Run 1 has whole verdicts and an override, and run 2 was judged by questions. Run 3 stopped
    early, and an outage cut a conversation of run 4 short. Two judges have an audit."""
    copy_store("09f8ca8", cli.db)
    return cli


@pytest.mark.parametrize("release", CONVERSATIONS)
def test_a_released_store_opens_whole(cli, release):
    copy_store(release, cli.db)
    before = evidence_in(cli.db)
    assert [len(cli.export(run)) for run in (1, 2, 3, 4)] == CONVERSATIONS[release]
    for run in (1, 2, 3, 4):
        assert cli("report", run).out
        assert cli("show", run).out
    assert all(before.values())
    assert evidence_in(cli.db) == before


@pytest.mark.parametrize(("run", "judge", "score"), [(1, "wise:27b", 2), (2, "small:3b", 1)])
def test_the_verdicts_of_both_methods_are_read(format_2, run, judge, score):
    scores = {
        (line["model"], line["scenario"]): line["verdicts"][judge]["output"]["score"]
        for line in format_2.export(run)
    }
    assert scores.pop(("good:4b-q4_0", "oslo")) == score
    assert list(scores.values()) == [5] * 5


def test_verdicts_from_before_the_check_open_a_gate_only_if_their_judge_had_passed(format_2):
    assert format_2("report", 2, "--fail-under", 2).status == 0
    before = format_2("report", 1, "--fail-under", 2)
    assert before.status == 3
    assert ("unchecked" in before.out, "tooljudge judge 1" in before.err) == (True, True)
    format_2.serve()
    format_2.ok("judge", 1, "--judge", "other", "--trust-judge")
    assert "unchecked" not in format_2("report", 1).out


def test_an_override_still_decides_its_score(format_2):
    line = next(line for line in format_2.export(1) if line["id"] == 1)
    assert line["scores"]["output"]["final"] == 3


def test_a_run_that_stopped_early_resumes_with_what_it_left(format_2):
    towns = load_suite(format_2.suite([f"Town{number}" for number in range(24)])).scenarios
    server = format_2.serve(cast(towns), ["good:4b-q8_0", "bad:4b"], ollama=True)
    format_2.ok("resume", 3, "--base-url", server.url)
    assert Counter(body["model"] for body in server.requests) == {"good:4b-q8_0": 16, "bad:4b": 16}
    assert len(format_2.export(3)) == 48


def test_a_conversation_resumes_from_its_stored_reply(format_2):
    server = format_2.serve(models=["flaky:4b"], ollama=True)
    format_2.ok("resume", 4, "--base-url", server.url)
    assert [body["messages"][-1]["role"] for body in server.requests] == ["tool"]
    assert [line["succeeded"] for line in format_2.export(4)] == [True] * 3


def test_old_verdicts_can_still_be_read_after_their_judge_fails_its_check(cli, checks):
    copy_store("509fdc7", cli.db)
    before = [line["verdicts"] for line in cli.export(1)]
    server = cli.serve(models=["shop:4b-q8_0", "shop:4b-q4_0", "wise:27b"], ollama=True)
    assert "failed its check" in cli("resume", 1, "--base-url", server.url).err
    assert any(before)
    assert [line["verdicts"] for line in cli.export(1)] == before
