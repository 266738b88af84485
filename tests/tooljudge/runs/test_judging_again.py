import json
import sqlite3
from contextlib import closing

import pytest

from tests.support.cli import CITIES, roles
from tests.support.judges import (
    is_judging,
    rubrics_asked,
)
from tests.support.server import Raw


@pytest.fixture
def server(cli):
    """It has played one run, judged by `wise`, and forgotten those requests."""
    server = cli.serve()
    assert cli.run("good", "--judge", "wise").status == 0
    server.requests.clear()
    return server


def rubric_file(cli, definition):
    anchors = json.dumps({score: f"worth {score}" for score in range(6)})
    text = f"id: output\ntitle: Output\ndefinition: {definition}\nchecks: {{true_enough: Is it}}\n"
    return cli.write("output.yaml", f"{text}anchors: {anchors}")


def test_another_judge_takes_over_and_the_old_verdicts_are_kept(cli, server):
    cli.ok("judge", "--judge", "harsh")
    assert (roles(server.requests), cli.models()["good"]["overall"]) == ({"judge": 3}, 2)
    assert set(cli.export()[0]["verdicts"]) == {"wise", "harsh"}
    assert (
        "--suite weather.yaml && tooljudge judge --judge harsh\n" in cli.ok("report", "--full").out
    )
    cli.ok("judge", "--judge", "wise")
    cli.ok("judge")
    cli.ok("resume")
    assert (len(server.requests), cli.models()["good"]["overall"]) == (3, 5)


def test_a_panel_gives_the_median_and_pays_only_for_its_new_members(cli, server):
    cli.ok("judge", "--judge", "wise", "--judge", "harsh")
    assert [body["model"] for body in server.requests] == ["harsh"] * 3
    assert cli.export()[0]["scores"]["output"]["judge"] == 3.5
    cli.ok("judge", "--judge", "wise", "--judge", "harsh", "--judge", "third")
    assert (len(server.requests), cli.models()["good"]["overall"]) == (6, 5)


def test_an_edited_rubric_is_the_only_one_asked_again(cli, server):
    cli.ok("judge", "--rubric", rubric_file(cli, "Was it true?"))
    rubric_file(cli, "Was it very true?")
    cli.ok("judge")
    assert [list(rubrics_asked(body)) for body in server.requests] == [["output"]] * 6
    rubric_file(cli, "Was it true?")
    cli.ok("judge")
    rubric_file(cli, "Unread").unlink()
    assert "is gone" in cli.ok("judge").err
    with closing(sqlite3.connect(cli.db)) as db:
        query = "SELECT count(*), sum(in_force) FROM verdicts WHERE rubric = 'output'"
        assert (db.execute(query).fetchone(), len(server.requests)) == ((9, 3), 6)


def test_one_label_does_not_lend_its_verdicts_to_another_model(cli, server):
    cli.write("c.yaml", "judges: [{name: harsh, label: wise}]\nfail_under: 3")
    assert cli("judge", "--config", "c.yaml").status == 1
    assert cli.models()["good"]["overall"] == 2


def test_a_new_judge_is_asked_about_scores_that_are_all_overridden(cli, server):
    for rubric in cli.export()[0]["scores"]:
        cli.ok("override", 1, rubric, 4)
    cli.ok("judge", "--judge", "harsh")
    score = cli.export()[0]["scores"]["output"]
    assert (score["judge"], score["final"]) == (2, 4)


def test_a_run_scored_by_the_rules_needs_a_judge_to_be_named(cli):
    cli.serve()
    cli.run("good")
    assert "has no judge" in cli("judge").err
    assert "harsh" in cli.ok("judge", "--judge", "harsh").out


def test_an_unreadable_judge_leaves_gaps_that_resume_asks_for_afresh(cli):
    server = cli.serve(lambda body: "Looks fine!" if is_judging(body) else cli.answer(body))
    assert cli.run("good", "--judge", "wise").status == 3
    line = cli.export()[0]
    assert (line["fault"], line["passed"]) == ("judge", True)
    assert {(one["final"], one["rules"]) for one in line["scores"].values()} == {(None, 5)}
    assert line["verdicts"]["wise"]["output"]["raw"] == "Looks fine!"
    assert (cli("resume").status, cli("judge").status) == (3, 3)
    sent = [json.dumps(body["messages"]) for body in server.requests if is_judging(body)]
    assert len(set(sent)) == len(sent) == 27
    server.handler = cli.answer
    cli.ok("resume")
    assert {line["fault"] for line in cli.export()} == {None}


def test_a_panel_member_that_is_lost_owns_every_gap_it_leaves(cli):
    lost = Raw({"error": "model 'gone' not found"}, 404)
    cli.serve(lambda body: lost if body["model"] == "gone" else cli.answer(body))
    cli.suite(CITIES)
    assert cli.run("good", "--judge", "gone", "--judge", "wise", "--concurrency", 1).status == 3
    assert [line["fault"] for line in cli.export()] == ["judge"] * 8
    cli.ok("judge", "--judge", "wise")
    assert [line["fault"] for line in cli.export()] == [None] * 8


def test_a_judge_gets_as_many_attempts_as_the_run_allows(cli):
    server = cli.serve(lambda body: "Fine." if body["model"] == "j" else cli.answer(body))
    assert cli.run("m", "--judge", "j", "--limit", 1, "--judge-attempts", 1).status == 3
    assert sum(body["model"] == "j" for body in server.requests) == 1
