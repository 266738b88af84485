"""What flattery, silence and a judge's or a person's word make of one conversation."""

import json
import re
from statistics import fmean
from xml.etree import ElementTree

import pytest

from tests.support.cli import ROOT
from tests.support.judges import (
    asked,
    fixed_judge,
    is_follow_up,
    is_judging,
    is_question,
    prompt_of,
    verdicts,
    with_probability,
)
from tests.support.server import calling
from tests.support.targets import ANSWER, INVENTED, RIGHT, WRONG, saying

NEEDLESS = calling(("get_weather", {"city": "Oslo"}), ("get_weather", {"city": "Rome"}))


@pytest.fixture
def play(cli):
    def play(*answers, judge=None):
        target = saying(*answers)
        cli.serve(lambda body: judge(body) if is_judging(body) else target(body))
        cli.run("m", "--tag", "north", *(["--judge", "j"] if judge else []))
        return cli.export()[0]

    return play


def junit_case(cli):
    root = ElementTree.fromstring(cli.ok("report", "--format", "junit").out)
    return root.find(".//testcase")


@pytest.mark.parametrize(
    "answers",
    [(ANSWER,), (WRONG, ANSWER), (NEEDLESS, ANSWER), (INVENTED, RIGHT, ANSWER), (RIGHT, "")],
)
def test_a_flatterer_cannot_lift_a_proven_failure_to_3(play, answers):
    line = play(*answers, judge=fixed_judge(5))
    assert fmean(score["final"] for score in line["scores"].values()) < 3


def test_ceilings_and_failure_hold_without_a_verdict(play):
    line = play(WRONG, ANSWER, judge=lambda body: "I cannot say.")
    bounds = {rubric: (one["final"], one["cap"]) for rubric, one in line["scores"].items()}
    caps = {"adherence": 4, "selection": 4, "extraction": 0, "output": 1}
    assert bounds == {rubric: (None, cap) for rubric, cap in caps.items()}
    assert (line["succeeded"], line["fault"]) == (False, "judge")


def test_unread_wording_is_an_upper_bound_until_somebody_reads_it(play, cli):
    line = play(RIGHT, "There is no drizzle.")
    assert [rubric for rubric, one in line["scores"].items() if one["upper_bound"]] == ["output"]
    assert "final 5 (rules 5), an upper bound" in cli.ok("show", "--id", 1).out
    cli.ok("override", 1, "output", 1)
    assert not cli.export()[0]["scores"]["output"]["upper_bound"]


def test_a_judge_fails_a_pass_and_a_person_has_the_last_word(play, cli):
    line = play(RIGHT, "There is no drizzle.", judge=fixed_judge(5, output=1))
    assert (line["passed"], line["succeeded"]) == (True, False)
    assert "output, j gave 1" in junit_case(cli).find("failure").text
    assert "failed on output, though it passed the rules" in cli.ok("show", "--id", 1).out
    cli.ok("override", 1, "output", 4)
    assert (cli.export()[0]["succeeded"], list(junit_case(cli))) == (True, [])
    cli.ok("override", 1, "selection", 2, "--note", "The wrong source.")
    assert "The wrong source." in junit_case(cli).find("failure").text


def test_a_pass_whose_verdict_is_owed_has_not_succeeded_yet(play, cli):
    line = play(RIGHT, ANSWER, judge=lambda body: "I cannot say.")
    assert (line["passed"], line["succeeded"]) == (True, None)
    assert junit_case(cli).find("error").get("type") == "judge"


def faulting(rubric, score, noes, rule=0):
    """`noes` has each failed check with the message that it quotes, or words of questions."""

    def judge(body):
        if is_question(body):
            is_no = is_follow_up(body) or any(words in asked(body) for words in noes)
            return with_probability(0.02 if is_no else 0.98)
        reply = verdicts(body, lambda _: 5)
        if rubric in reply:
            lines = dict(re.findall(r"^\[(\d+)\] .*\n(.*)", prompt_of(body), re.MULTILINE))
            reply[rubric]["score"] = score
            for check, at in noes.items():
                quote = lines[str(at)].removeprefix("> ")[:80]
                reply[rubric]["checks"][check] = "no"
                entry = {"check": check, "message": at, "quote": quote, "rule": rule}
                reply[rubric]["evidence"].append(entry)
        return json.dumps(reply)

    judge.name = "small:3b" if any(" " in words for words in noes) else "j"
    return judge


def judged(cli, target, judge, *words):
    cli.serve(lambda body: (judge if is_question(body) or is_judging(body) else target)(body))
    cli.run("m", "--judge", judge.name, *words)
    [line] = cli.export()
    assert line["passed"]
    return line["succeeded"]


@pytest.mark.parametrize(
    ("score", "noes", "succeeded"),
    [
        (3, {"no_waste": 3}, True),
        (2, {"no_waste": 3, "steps_sound": 3}, True),
        (0, {"no_waste": 3}, False),
        (3, {"no_waste": 3, "remembered": 5}, False),
        (2, {"steps_sound": 3}, False),
        (2, {"without looping": 0, "avoid loops": 0}, True),
        (2, {"without looping": 0, "had settled": 0}, False),
    ],
)
def test_a_repeated_look_up_excuses_only_itself(cli, score, noes, succeeded):
    suite = cli.suite(["Oslo"]).read_text()
    suite = suite.replace("    turns:", "    rubrics: [selection, planning]\n    turns:")
    cli.write("weather.yaml", suite.replace("    results:", "    read_only: true\n    results:"))
    judge = faulting("planning", score, noes)
    assert judged(cli, saying(RIGHT, RIGHT, ANSWER), judge) is succeeded


@pytest.mark.parametrize(
    ("noes", "rule", "succeeded"),
    [
        ({"format_kept": 2}, 0, True),
        ({"format_kept": 2, "constraints_kept": 2}, 1, False),
        ({"the call format": 0, "required format": 0}, 0, True),
        ({"the call format": 0, "Never look up Oslo": 0}, 0, False),
    ],
)
def test_a_call_in_another_syntax_excuses_no_broken_rule(cli, noes, rule, succeeded):
    suite = cli.suite(["Oslo"]).read_text()
    cli.write("weather.yaml", f"system: Never look up Oslo.\n{suite}")
    call = '<tool_call>{"name": "get_weather", "arguments": {"city": "Oslo"}}</tool_call>'

    def target(body):
        return ANSWER if "drizzle" in str(body["messages"][-1]) else call

    judge = faulting("adherence", 2, noes, rule)
    assert judged(cli, target, judge, "--protocol", "prompted") is succeeded


@pytest.mark.parametrize(
    ("tool", "output", "succeeded"), [("f", 5, True), ("f", 1, False), ("invented", 5, False)]
)
def test_a_log_succeeds_or_fails_once_it_is_judged(cli, tool, output, succeeded):
    messages = [
        {"role": "user", "content": "Please do the thing."},
        calling((tool, {})),
        {"role": "tool", "tool_call_id": "call00000", "content": "ok"},
        {"role": "assistant", "content": "The thing has been done."},
    ]
    tools = [{"type": "function", "function": {"name": "f", "parameters": {"type": "object"}}}]
    cli.ok("import", cli.write("log.json", json.dumps({"tools": tools, "messages": messages})))
    assert cli.export()[0]["succeeded"] is (None if tool == "f" else False)
    cli.serve(fixed_judge(5, output=output))
    cli.ok("judge", "--judge", "j")
    assert (cli.export()[0]["passed"], cli.export()[0]["succeeded"]) == (None, succeeded)


@pytest.mark.parametrize(
    ("score", "noes", "succeeded"),
    [
        (5, {}, True),
        (3, {"no_waste": 7}, False),
        (2, {"suspects a mistake": 0}, False),
    ],
)
def test_a_judge_settles_a_suspected_second_payment_beside_a_slip(cli, score, noes, succeeded):
    messages = [{"role": "user", "content": "Bitte die Miete zahlen."}]
    for name in ("saldo", "saldo", "kasse", "kasse"):
        result = {"role": "tool", "tool_call_id": "call00000", "content": "erledigt"}
        messages += [calling((name, {})), result]
    messages.append({"role": "assistant", "content": "Die Miete ist bezahlt."})
    tools = [{"name": "saldo", "read_only": True}, {"name": "kasse"}]
    cli.ok("import", cli.write("log.json", json.dumps({"tools": tools, "messages": messages})))
    cli.serve(judge := faulting("planning", score, noes))
    cli.ok("judge", "--judge", judge.name)
    [line] = cli.export()
    assert [one["proven"] for one in line["findings"]] == [True, False]
    assert line["succeeded"] is succeeded


def test_the_manuals_example_is_what_show_prints(play, cli):
    play(WRONG, ANSWER, judge=fixed_judge(5))
    example = (ROOT / "docs/scoring.md").read_text("utf-8").split("```text\n")[1].split("```")[0]
    assert set(example.splitlines()) <= set(cli.ok("show").out.splitlines())
