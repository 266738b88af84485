import json
import sqlite3
from contextlib import closing

import pytest

from tests.support.cli import CITIES, roles
from tests.support.judges import (
    fixed_judge,
    is_judging,
    labelled_judge,
    prompt_of,
    rubrics_asked,
    verdicts,
)
from tests.support.server import Raw
from tooljudge.conversations.suite.loader import load_suite
from tooljudge.judge.audit.cases import audit_cases
from tooljudge.rubrics.definitions.loader import load_rubrics

AUDIT = ("audit", "wise", "--suite", "shop", "--limit", 40, "--format", "json")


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
    assert "--suite weather.yaml && tooljudge judge --judge harsh\n" in cli.ok("report").out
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


@pytest.fixture(scope="module")
def knowing():
    return labelled_judge(audit_cases(load_suite("shop").scenarios, load_rubrics(), 40, 0))


def test_an_audit_is_stored_and_travels_with_the_judges_scores(cli, server, knowing):
    server.handler = fixed_judge(5)
    failed = cli(*AUDIT)
    assert (failed.status, failed.json["trusted"], failed.json["recall"]) == (1, False, 0)
    assert "failed its audit" in cli.ok("report").out
    server.handler = knowing
    passed = cli.ok(*AUDIT).json
    assert (passed["trusted"], passed["recall"], passed["cases"]) == (True, 1, 40)
    assert passed["usage"]["prompt_tokens"] > 0
    report = cli.ok("report").out
    assert "failed its audit" not in report
    assert cli.ok("audit", "wise", "--suite", "shop", "--limit", 40).out.startswith("#")


def test_a_rubric_on_which_the_judge_failed_is_marked_wherever_its_score_appears(cli, server):
    knowing = labelled_judge(audit_cases(load_suite("core").scenarios, load_rubrics()))
    cli.run("good", "--judge", "wise")
    cli.ok("override", 2, "selection", 4)
    assert "‡" not in cli.ok("show", 1).out
    server.handler = lambda body: json.dumps(
        json.loads(knowing(body)) | {"selection": verdicts(body, lambda rubric: 5)["selection"]}
    )
    assert cli.ok("audit", "wise").out.endswith("Do not trust it on: selection.\n")

    marks = [
        [rubric for rubric, score in line["scores"].items() if score["distrusted"]]
        for line in cli.export(1)
    ]
    assert marks == [["selection"], [], ["selection"]]
    shown = [line for line in cli.ok("show", "--id", 1).out.splitlines() if "‡" in line]
    why = "from a judge that failed its audit on this"
    assert shown == [f"Function Selection: final 5‡ (judge 5, rules 5), {why}"]
    rubrics = cli.models(1)["good"]["rubrics"]
    assert [rubric for rubric in rubrics if rubrics[rubric]["distrusted"]] == ["selection"]
    for format in ("md", "html", "junit"):
        report = cli.ok("report", 1, "--format", format).out
        assert "4.67‡" in report
        assert "failed its audit on selection" in report
    assert "distrusted" in cli.ok("report", 1, "--format", "csv").out
    assert "on selection" in cli.ok("compare", "1/good", "2/good").out


def test_an_audit_leaves_out_a_case_that_the_server_always_fails(cli, knowing):
    def poisoned(body):
        is_poison = prompt_of(body) == prompt_of(server.requests[0])
        return Raw("crashed", 500) if is_poison else knowing(body)

    server = cli.serve(poisoned)
    audit = cli.ok(*AUDIT).json
    assert (audit["cases"], audit["unscored"]) == (39, 0)
    assert "failed on 1 of 40 cases" in audit["verdict"]


def test_an_audit_cut_short_by_an_outage_goes_on_where_it_stopped(cli, knowing):
    server = cli.serve(lambda b: knowing(b) if len(server.requests) <= 25 else Raw("down", 503))
    stopped = cli(*AUDIT, "--concurrency", 1)
    assert (stopped.status, stopped.out, "same command again" in stopped.err) == (3, "", True)
    server.handler = knowing
    server.requests.clear()
    assert (cli.ok(*AUDIT).json["cases"], len(server.requests)) == (40, 15)


def test_a_judge_gets_as_many_attempts_as_the_run_allows(cli):
    server = cli.serve(lambda body: "Fine." if body["model"] == "j" else cli.answer(body))
    assert cli.run("m", "--judge", "j", "--limit", 1, "--judge-attempts", 1).status == 3
    assert sum(body["model"] == "j" for body in server.requests) == 1
