"""A run that the first release scored gets today's scores, and no model is there to be called."""

import sqlite3
from contextlib import closing

from tests.support.server import Raw
from tests.support.targets import INVENTED, saying


def evidence(lines):
    return [(line["messages"], line["verdicts"], line["overrides"]) for line in lines]


def test_the_user_is_told_until_the_run_is_rescored(released):
    def told():
        outcomes = [released(command, 1) for command in ("report", "show", "export")]
        return ["tooljudge rescore 1" in one.out + one.err for one in outcomes]

    assert told() == [True] * 3
    released("rescore", 1)
    assert told() == [False] * 3


def test_rescoring_keeps_the_evidence_and_lowers_what_was_flattered(released):
    before = [line for run in (1, 2, 3, 4) for line in released.export(run)]
    assert [released("rescore", run).status for run in (1, 2, 3, 4)] == [3, 0, 0, 0]
    after = [line for run in (1, 2, 3, 4) for line in released.export(run)]
    assert evidence(after) == evidence(before)
    assert [line["fault"] for line in after] == [line["fault"] for line in before]

    def best(lines):
        failed = (line for line in lines if line["run"] == 1 and line["passed"] is False)
        return max(score["final"] or 0 for line in failed for score in line["scores"].values())

    assert (best(before), best(after)) == (5, 4)


def test_a_stored_fault_gets_its_right_owner(cli):
    cli.serve(saying(INVENTED, Raw("down", 503)))
    cli.run("m", "--tag", "north")
    with closing(sqlite3.connect(cli.db)) as store, store:
        store.execute("UPDATE transcripts SET body = replace(body, 'answered 503', 'answered 400')")
    cli.ok("rescore")
    assert [(line["played"], line["fault"]) for line in cli.export()] == [(True, None)]
