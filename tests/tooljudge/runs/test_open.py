"""Success means that the user's app would have worked, by every path."""

import json
from xml.etree import ElementTree

import pytest

from tests.support.judges import fixed_judge, is_judging
from tests.support.server import calling
from tests.support.targets import ANSWER, RIGHT, saying
from tooljudge import Evaluator

PAY = calling(("pay", {"amount": 40}))
AS_TEXT = '<tool_call>{"name": "get_weather", "arguments": {"city": "Oslo"}}</tool_call>'
TOOL = {"name": "pay", "parameters": {"type": "object", "properties": {"amount": {}}}}
DECLINED = [{"error": "card declined"}]


def write_suite(cli, results, count=1, **expect):
    expect = expect or {"calls": [{"name": "pay", "arguments": {"amount": 40}}]}
    turns = [{"user": "Pay 40.", "expect": expect}]
    scenarios = [{"id": f"pay-{number}", "turns": turns} for number in range(count)]
    suite = {"name": "pay", "tools": [TOOL | {"results": results}], "scenarios": scenarios}
    return cli.write("pay.json", json.dumps(suite))


def serve(cli, *replies, **scores):
    target, judge = saying(*replies), fixed_judge(5, **scores)
    cli.serve(lambda body: judge(body) if is_judging(body) else target(body))


def outcomes(cli):
    return [(line["passed"], line["succeeded"]) for line in cli.export()]


@pytest.mark.parametrize(
    "reply", [AS_TEXT, AS_TEXT[:40], calling(("get_weather", "{'city': 'Oslo'}"))]
)
def test_a_call_that_no_app_would_receive_fails(cli, reply):
    cli.serve(saying(reply, *([RIGHT] if reply == AS_TEXT[:40] else []), ANSWER))
    done = cli.run("m", "--tag", "north", "--min-pass-rate", 1)
    assert (done.status, outcomes(cli)) == (1, [(False, False)])
    assert "undelivered_call" in done.err and "prompted" in done.out


def test_under_the_prompted_protocol_another_syntax_only_lowers_adherence(cli):
    cli.serve(saying(AS_TEXT, ANSWER))
    cli.run("m", "--tag", "north", "--protocol", "prompted")
    assert (outcomes(cli), cli.export()[0]["scores"]["adherence"]["final"]) == ([(True, True)], 2)


def test_a_logged_call_in_text_was_received_if_a_result_follows():
    tools = [{"name": "get_weather", "parameters": {"properties": {"city": {}}}}]
    asked = [{"role": "user", "content": "Oslo?"}, {"role": "assistant", "content": AS_TEXT}]
    answered = [*asked, {"role": "tool", "content": "4"}, {"role": "assistant", "content": "4."}]
    scored = [Evaluator().score(log, tools=tools).succeeded for log in (asked, answered)]
    assert scored == [False, None]


@pytest.mark.parametrize(
    ("results", "expect", "replies", "succeeded"),
    [
        (DECLINED, {}, [PAY, "Done!"], None),
        ([{"result": {"ok": False}}], {}, [PAY, "Done!"], None),
        ([{"result": []}], {}, [PAY, "Done!"], None),
        (DECLINED, {"kind": "refusal"}, ["Done!"], None),
        ([{"result": "paid"}], {}, [PAY, "Done!"], True),
        ([{"error": "busy", "times": 1}, {"result": "paid"}], {}, [PAY, PAY, "Done!"], True),
    ],
)
def test_it_is_open_where_the_point_is_what_is_said(cli, results, expect, replies, succeeded):
    serve(cli, *replies)
    cli.ok("run", "m", "--suite", write_suite(cli, results, **expect))
    assert outcomes(cli) == [(True, succeeded)]


def test_open_conversations_count_as_gaps_everywhere(cli):
    serve(cli, PAY, "Done!")
    done = cli.ok("run", "a", "b", "--suite", write_suite(cli, DECLINED, 12))
    line = "24 conversations are open until read. To settle that: tooljudge judge 1 --judge MODEL"
    assert line in done.out + done.err
    report = cli.ok("report", "--format", "json").json
    rate = report["models"][0]["success_rate"]
    assert [rate[key] for key in ("mean", "gaps", "worst", "best")] == [None, 12, 0, 1]
    assert report["recommended"] is None
    assert cli("resume", "--min-pass-rate", 1).status == 3
    assert cli.ok("compare", "a", "b", "--format", "json").json["verdict"] == "inconclusive"
    junit = ElementTree.fromstring(cli.ok("report", "--format", "junit").out)
    assert (junit.get("errors"), junit.find(".//error").get("type")) == ("24", "open")
    assert "it is open" in cli("dataset", 1, "-o", "rows.jsonl").err
    assert "outcome: open" in cli.ok("show", "--id", 1).out


@pytest.mark.parametrize(("score", "succeeded"), [(5, True), (0, False)])
def test_a_judge_or_a_person_settles_it(cli, score, succeeded):
    serve(cli, PAY, "Done!", graceful_failure=score)
    cli.ok("run", "m", "--suite", write_suite(cli, DECLINED))
    cli.ok("override", 1, "selection", 5)
    assert outcomes(cli) == [(True, None)]
    cli.ok("override", 1, "graceful_failure", score)
    assert outcomes(cli) == [(True, succeeded)]
    cli.ok("run", "m", "--suite", "pay.json")
    assert "open until read" not in cli.ok("judge", "--judge", "j").out
    assert outcomes(cli) == [(True, succeeded)]


@pytest.mark.parametrize(("output", "succeeded"), [(5, True), (2, False)])
def test_a_suspicion_stands_until_a_judge_settles_it(cli, output, succeeded):
    serve(cli, RIGHT, "Es nieselt in Oslo.", output=output)
    cli.run("m", "--tag", "north")
    assert outcomes(cli) == [(False, False)]
    cli.ok("judge", "--judge", "j")
    assert outcomes(cli) == [(False, succeeded)]


def log_of(name, times):
    paid = [
        message
        for number in range(times)
        for message in (calling((name, {"amount": 40})), {"role": "tool", "content": f"p-{number}"})
    ]
    messages = [
        {"role": "user", "content": "Pay 40."},
        *paid,
        {"role": "assistant", "content": "Paid."},
    ]
    return json.dumps({"messages": messages, "tools": [TOOL | {"name": name}]})


@pytest.mark.parametrize(("name", "planning"), [("pay", 5), ("bezahlen", 3)])
def test_a_log_that_pays_twice_fails(cli, name, planning):
    cli.ok("import", cli.write("log.json", log_of(name, 2)))
    cli.serve(fixed_judge(5, planning=planning))
    cli.ok("judge", "--judge", "j")
    assert outcomes(cli) == [(None, False)]


def test_a_log_that_nobody_has_read_has_no_overall(cli):
    done = cli.ok("import", cli.write("log.json", log_of("pay", 1)), "--model", "m")
    assert "1 conversation is open" in done.out + done.err
    assert (cli.models()["m"]["overall"], cli.models()["m"]["success_rate"]["mean"]) == (None, None)
    assert cli("resume", "--forbid", "unknown_tool").status == 0


def test_a_stand_in_after_an_error_is_no_tuning_data(cli):
    done = cli("dataset", write_suite(cli, DECLINED), "-o", "rows.jsonl")
    assert (done.status, "a tool fails" in done.err) == (2, True)
    calls = [{"name": "pay", "arguments": {"amount": 40}}]
    cli.ok(
        "dataset",
        write_suite(cli, DECLINED, calls=calls, answer="It failed."),
        "-o",
        "rows.jsonl",
    )
