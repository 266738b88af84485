import json

import pytest

from tests.support.judges import asked, is_question, with_probability

TONE = """\
id: tone
title: Tone
definition: Is it polite?
checks: {polite: "Is it polite?", plain: "Is it plain?", brief: "Is it brief?"}
anchors: {5: a, 4: b, 3: c, 2: d, 1: e, 0: f}
"""


def serve(cli, judge):
    """The target denies Oslo's drizzle, which the rules cannot see."""

    def answer(body):
        if is_question(body):
            return judge(body)
        said = cli.answer(body)
        return "There is no drizzle in Oslo." if "drizzle in Oslo" in str(said)[:60] else said

    return cli.serve(answer)


def sharp(body):
    is_false = "no drizzle" in asked(body) and "every detail" in asked(body)
    return with_probability(0.03 if is_false else 0.98)


def by_scenario(cli):
    return {line["scenario"]: line for line in cli.export()}


def test_a_small_judge_catches_a_false_answer_and_shows_its_evidence(cli):
    serve(cli, sharp)
    outcome = cli.run("good", "--judge", "small:3b")
    assert "Judge method: questions, because small:3b is small (3b)." in outcome.err
    oslo, lima = (by_scenario(cli)[name] for name in ("oslo", "lima"))
    assert (oslo["passed"], oslo["succeeded"], lima["succeeded"]) == (True, False, True)
    output, selection = oslo["scores"]["output"], oslo["scores"]["selection"]
    assert (output["final"], output["rules_alone"]) == (1, False)
    assert (selection["final"], selection["judge"], selection["rules_alone"]) == (5, 5, False)
    for page in (cli.ok("show", oslo["id"]).out, cli.ok("report", "--full").out):
        assert "every detail of that claim? No (P(yes) 0.03, threshold 0.50)" in page
        assert "“There is no drizzle in Oslo.”" in page


def test_an_answer_that_is_neither_is_a_gap_and_is_asked_again(cli):
    server = serve(cli, lambda body: "Perhaps")
    assert cli.run("good", "--judge", "j", "--judge-method", "questions").status == 3
    line = by_scenario(cli)["lima"]
    assert (line["fault"], line["scores"]["output"]["final"]) == ("judge", None)
    server.handler = lambda body: "Yes"
    cli.ok("resume")
    assert by_scenario(cli)["lima"]["scores"]["output"]["final"] == 5


def test_another_method_replaces_every_score_and_the_first_is_not_paid_twice(cli):
    server = serve(cli, sharp)
    cli.run("good", "--judge", "small:3b")
    cli.ok("judge", "--judge-method", "verdict")
    assert "Judge method: verdict, as the run has it." in cli.ok("judge").err
    verdicts = [one for line in cli.export() for one in line["verdicts"]["small:3b"].values()]
    assert {verdict["method"] for verdict in verdicts} == {"verdict"}
    server.requests.clear()
    cli.ok("judge", "--judge-method", "questions")
    assert (server.requests, by_scenario(cli)["oslo"]["succeeded"]) == ([], False)


def test_runs_by_two_methods_are_not_passed_off_as_comparable(cli):
    serve(cli, sharp)
    cli.run("good", "--judge", "small:3b")
    assert "Judge method: verdict" in cli.run("good", "--judge", "large:70b").err
    refused = cli("report", 1, 2)
    assert (refused.status, refused.out) == (2, "")
    assert "tooljudge judge 2 --judge-method questions" in refused.err
    cli.ok("judge", 2, "--judge-method", "questions")
    assert "The runs differ in judge" in cli.ok("report", 1, 2).out


def test_a_run_keeps_its_method_when_it_is_resumed_or_gets_another_judge(cli):
    server = serve(cli, lambda body: "Perhaps")
    assert cli.run("good", "--judge", "large:70b", "--judge-method", "questions").status == 3
    server.handler = sharp
    server.requests.clear()
    cli.ok("resume")
    cli.ok("judge", "--judge", "large:70b", "--judge", "other:70b")
    assert {one["model"] for one in server.requests} == {"large:70b", "other:70b"}
    assert all(map(is_question, server.requests))


def test_only_unsure_answers_go_to_the_larger_judge_and_after_all_others(cli):
    def judge(body):
        is_unsure = body["model"] == "small:3b" and "Oslo" in asked(body)
        return with_probability(0.6) if is_unsure else sharp(body)

    server = serve(cli, judge)
    cli.run("good", "--judge", "small:3b", "--escalate-to", "large:70b")
    questions = list(filter(is_question, server.requests))
    models = [one["model"] for one in questions]
    assert models == sorted(models, reverse=True)
    assert all("Oslo" in asked(one) for one in questions[models.index("large:70b") :])
    oslo = by_scenario(cli)["oslo"]
    assert oslo["succeeded"] is False
    assert "from large:70b after an unsure 0.60" in cli.ok("show", oslo["id"]).out
    refused = cli.run("good", "--judge", "j", "--escalate-to", "k", "--judge-method", "verdict")
    assert refused.status == 2


@pytest.mark.parametrize(
    ("questions", "score"),
    [("", 3), ('questions: {plain: {about: reply, score: 1, ask: "Is it plain?"}}', 1)],
)
def test_a_users_rubric_is_scored_by_its_questions_or_else_its_checks(cli, questions, score):
    serve(cli, lambda body: "No" if asked(body).endswith("Is it plain?") else "Yes")
    cli.run("good", "--judge", "small:3b", "--rubric", cli.write("tone.yaml", TONE + questions))
    assert by_scenario(cli)["lima"]["scores"]["tone"]["final"] == score


def test_a_log_is_judged_against_its_own_results(cli):
    serve(cli, sharp)
    cli.run("good")
    log = {key: by_scenario(cli)["oslo"][key] for key in ("tools", "messages")}
    call = {"id": "a", "function": {"name": "get_weather", "arguments": '{"city": "Oslo"}'}}
    log["messages"] = [
        {"role": "user", "content": "Weather in Oslo?"},
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "a", "content": '{"sky": "drizzle"}'},
        {"role": "assistant", "content": "There is no drizzle."},
    ]
    cli.ok("import", cli.write("log.json", json.dumps(log)))
    cli.ok("judge", "--judge", "small:3b")
    (line,) = cli.export()
    answer = line["verdicts"]["small:3b"]["output"]["answers"][0]
    assert (answer["passage"], answer["message"]) == ("There is no drizzle.", 3)
    assert line["succeeded"] is False
