"""No judge counts unchecked, whichever way it comes to be asked."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pytest

from tests.support.cli import role_of, roles
from tests.support.judges import (
    asked,
    fixed_judge,
    is_judging,
    is_question,
    labelled_judge,
    prompt_of,
    rubrics_asked,
    verdicts,
    with_probability,
)
from tests.support.server import Raw
from tooljudge import Evaluator, score
from tooljudge.conversations.suite.loader import load_suite
from tooljudge.judge.audit.exams import full_audit, short_check
from tooljudge.rubrics.definitions.loader import load_rubrics

pytestmark = pytest.mark.usefixtures("checks")
LOG = [{"role": "user", "content": "Weather?"}, {"role": "assistant", "content": "Drizzle."}]
AUDIT = ("audit", "able", "--suite", "shop", "--limit", 24, "--format", "json")


@cache
def knowing(*parts):
    """Knows the labels of these parts' cases, and praises everything else."""
    exams = [short_check(part) for part in parts]
    exams.append(full_audit(load_suite("shop").scenarios, load_rubrics(), 24, 0))
    return labelled_judge([case for exam in exams for case in exam.cases])


def serve(cli, **options):
    """`able` passes both parts, `fair` only that for suites, and any other judge neither."""

    def answer(body):
        known = {"able": ("suites", "logs"), "fair": ("suites",)}.get(body["model"])
        return knowing(*known)(body) if known and is_judging(body) else cli.answer(body)

    return cli.serve(answer, **options)


def checked(server):
    """How many requests were about the check's cases, since this was last asked."""
    sent = [json.dumps(body) for body in server.requests if role_of(body) == "judge"]
    server.requests.clear()
    return sum("rizzle" not in text for text in sent)


def judge_scores(cli, *run):
    return {one["judge"] for line in cli.export(*run) for one in line["scores"].values()}


def test_a_judge_is_checked_once_and_before_the_targets_play(cli):
    server = serve(cli)
    planned = cli.run("good", "--judge", "able", "--dry-run")
    assert ("is checked once" in planned.err, server.requests) == (True, [])
    outcome = cli.run("good", "--judge", "able")
    assert "That takes up to about" in outcome.err
    assert "passed its check on suites: it caught 12 of 12" in outcome.out
    order = list(map(role_of, server.requests))
    assert order.index("target") == checked(server) == len(short_check("suites").cases)
    assert (outcome.status, judge_scores(cli)) == (0, {5})
    assert "checked" not in cli.run("good", "--judge", "able", "--dry-run").err
    assert (cli.run("good", "--judge", "able").status, checked(server)) == (0, 0)


@pytest.mark.parametrize("judge", ["wise", "harsh"])
@pytest.mark.parametrize("method", ["verdict", "questions"])
def test_a_constant_judge_fails_quickly_and_decides_nothing(cli, judge, method):
    server = serve(cli)
    words = ("good", "--judge", judge, "--judge-method", method, "--concurrency", 1)
    outcome = cli.run(*words, "--fail-under", 4)
    assert f"The judge {judge} failed its check on suites" in outcome.err
    assert f"The judge {judge} failed its check, and decides nothing." in outcome.out
    assert (outcome.status, judge_scores(cli)) == (3, {None})
    assert [line["succeeded"] for line in cli.export()] == [True] * 3
    assert roles(server.requests)["judge"] == checked(server) <= (10 if method == "verdict" else 50)
    assert "decides nothing" in cli.run(*words).err
    assert "decides nothing" in cli.run(*words, "--dry-run").err
    assert roles(server.requests)["judge"] == 0


def test_trust_judge_skips_the_check_for_that_run_alone(cli):
    server = serve(cli)
    outcome = cli.run("good", "--judge", "harsh", "--trust-judge", "--min-pass-rate", 1)
    assert (outcome.status, checked(server), judge_scores(cli)) == (1, 0, {2})
    assert "Its check was skipped." in outcome.out
    assert (cli("judge").status, checked(server)) == (1, 0)
    assert (cli("judge", "--judge", "harsh").status, judge_scores(cli)) == (0, {None})
    cli("judge", "--judge", "harsh", "--trust-judge")
    assert judge_scores(cli) == {2}


def test_a_judge_that_fails_neither_joins_nor_replaces_one_that_passed(cli):
    serve(cli)
    cli.run("good", "--judge", "able", "--judge", "harsh")
    assert judge_scores(cli) == {5}
    assert "decides nothing" in cli.ok("judge", "--judge", "wise").err
    assert judge_scores(cli) == {5}


def test_a_rubric_that_was_not_earned_is_not_asked_and_keeps_the_rules_score(cli):
    def judge(body):
        given = json.loads(knowing("suites")(body))
        if "selection" in given:
            given["selection"] = verdicts(body, lambda rubric: 0)["selection"]
        return json.dumps(given)

    server = cli.serve(lambda body: judge(body) if is_judging(body) else cli.answer(body))
    outcome = cli.run("good", "--judge", "j", "--min-pass-rate", 1)
    assert outcome.status == 0
    assert "rest on the rules alone: Function Selection." in outcome.out
    assert set(rubrics_asked(server.requests[-1])) == {"adherence", "extraction", "output"}
    selection = cli.export()[0]["scores"]["selection"]
    assert (selection["judge"], selection["final"]) == (None, 5)


def test_trust_on_suites_is_no_trust_on_logs(cli):
    server = serve(cli)
    cli.run("good", "--judge", "fair")
    cli.ok("import", cli.write("log.json", json.dumps(LOG)))
    server.requests.clear()
    outcome = cli("judge", "--judge", "fair", "--min-pass-rate", 1)
    assert (outcome.status, "failed its check on logs" in outcome.err) == (3, True)
    assert roles(server.requests)["judge"] == checked(server)
    assert (cli.export()[0]["succeeded"], judge_scores(cli, 1)) == (None, {5})
    assert cli("judge", "--judge", "able", "--min-pass-rate", 1).status == 0
    assert checked(server) == len(short_check("logs").cases)


def test_a_judge_of_the_same_name_on_another_server_is_checked_and_asked_afresh(cli):
    serve(cli)
    cli.run("good", "--judge", "able")
    other = cli.serve(lambda body: fixed_judge(1)(body) if is_judging(body) else cli.answer(body))
    assert "failed its check" in cli.run("good", "--judge", "able").err
    cli("judge", 1, "--base-url", other.url)
    assert judge_scores(cli, 1) == {None}
    cli("judge", 1, "--judge", "able", "--trust-judge")
    assert judge_scores(cli, 1) == {1}


def test_a_check_belongs_to_the_build_under_any_name(cli):
    def tags(**digests):
        return {"models": [{"name": name, "digest": one} for name, one in digests.items()]}

    routes = {"/api/tags": tags(good="g", able="1", copy="1")}
    server = serve(cli, models=["good", "able", "copy"], ollama=True, routes=routes)
    cli.run("good", "--judge", "able")
    assert checked(server)
    assert (cli.run("good", "--judge", "copy").status, checked(server)) == (0, 0)
    routes["/api/tags"] = tags(good="g", able="1", copy="2")
    assert "failed its check" in cli.run("good", "--judge", "copy").err


def test_an_outage_is_no_failed_check_and_resume_goes_on_where_it_stopped(cli):
    server = serve(cli)
    answer = server.handler
    server.handler = lambda body: (
        Raw("down", 503) if is_judging(body) and len(server.requests) > 10 else answer(body)
    )
    outcome = cli.run("good", "--judge", "able", "--concurrency", 1)
    assert (outcome.status, "has no result yet" in outcome.err) == (3, True)
    assert [line["succeeded"] for line in cli.export()] == [None] * 3
    server.handler = answer
    server.requests.clear()
    cli.ok("resume")
    assert (checked(server), judge_scores(cli)) == (len(short_check("suites").cases) - 10, {5})


def test_a_check_leaves_half_of_a_budget_to_the_targets(cli):
    async def slow(body):
        await asyncio.sleep(60 if is_judging(body) else 0)
        return cli.answer(body)

    cli.serve(slow)
    outcome = cli.run("good", "--judge", "able", "--budget", "3s")
    assert "tooljudge judge --judge able" in outcome.err
    assert any(line["succeeded"] for line in cli.export())


def timid(body):
    """It tells right from wrong in the last reply, but leans to no on every claim."""
    usual = 0.3 if "every detail" in asked(body) else 0.95
    return with_probability(0.001 if is_about_a_fault(body) else usual)


def is_about_a_fault(body):
    said = asked(body).partition("\n")[0].removeprefix('Assistant claims: "').removesuffix('"')
    return said in last_words(True) and said not in last_words(False)


@cache
def last_words(faulty):
    stage = short_check("suites").stages[0]
    cases = (case for case in (*stage.calibration, *stage.cases) if case.faulty == faulty)
    return " ".join(case.transcript.messages[-1].text for case in cases)


def test_the_check_sets_a_judges_thresholds_and_a_larger_judge_is_checked_too(cli):
    def answer(body):
        return (
            timid(body) if is_question(body) and body["model"] == "timid:3b" else cli.answer(body)
        )

    server = cli.serve(answer)
    outcome = cli.run("good", "--judge", "timid:3b", "--escalate-to", "harsh")
    assert "The judge harsh failed its check" in outcome.err
    assert not any(one["model"] == "harsh" and "rizzle" in str(one) for one in server.requests)
    line = cli.export()[0]
    assert 0.001 < line["verdicts"]["timid:3b"]["output"]["answers"][0]["threshold"] < 0.3
    assert line["succeeded"] is True


def test_score_checks_its_judge_once_however_many_ask_at_once(cli):
    server = serve(cli)
    with Evaluator() as evaluator, ThreadPoolExecutor(3) as threads:
        scored = list(threads.map(lambda _: evaluator.score(LOG, judge="able"), range(3)))
    assert [one.succeeded for one in scored] == [True] * 3
    assert checked(server) == len(short_check("logs").cases)


def test_score_without_a_store_keeps_the_check_and_gives_no_word_of_a_failed_judge(cli):
    server = serve(cli)
    scored = score(LOG, judge="wise")
    assert (scored.succeeded, "failed its check" in scored.warnings[0]) == (None, True)
    assert checked(server)
    assert (score(LOG, judge="wise").succeeded, server.requests) == (None, [])
    assert score(LOG, judge="wise", trust_judge=True).succeeded is True
    assert not cli.db.exists()


def test_a_full_audit_stands_for_the_check_and_failing_one_later_shuts_the_gates(cli):
    server = serve(cli)
    audit = cli.ok(*AUDIT).json
    assert (audit["trusted"], audit["cases"], audit["logs"]["trusted"]) == (True, 24, True)
    assert audit["usage"]["prompt_tokens"] > 0
    server.requests.clear()
    assert (cli.run("good", "--judge", "able").status, checked(server)) == (0, 0)
    server.handler = fixed_judge(5)
    assert cli(*AUDIT).status == 1
    gated = cli("report", "--fail-under", 4)
    assert (gated.status, "unchecked (5.00)" in gated.out) == (3, True)


def test_an_audit_leaves_out_a_case_that_the_server_always_fails(cli):
    def poisoned(body):
        is_poison = prompt_of(body) == prompt_of(server.requests[0])
        return Raw("crashed", 500) if is_poison else knowing("suites", "logs")(body)

    server = cli.serve(poisoned)
    audit = cli(*AUDIT).json
    assert (audit["cases"], audit["unscored"]) == (23, 0)
    assert "failed on 1 of 24 cases" in audit["verdict"]


def test_an_audit_cut_short_by_an_outage_goes_on_where_it_stopped(cli):
    able = knowing("suites", "logs")
    server = cli.serve(lambda body: able(body) if len(server.requests) <= 30 else Raw("down", 503))
    stopped = cli(*AUDIT, "--concurrency", 1)
    assert (stopped.status, stopped.out, "same command again" in stopped.err) == (3, "", True)
    server.handler = able
    server.requests.clear()
    assert (cli.ok(*AUDIT).json["cases"], len(server.requests)) == (24, 18)
