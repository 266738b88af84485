import json

import pytest

from tests.support.cli import CITIES, role_of
from tests.support.judges import fixed_judge
from tests.support.server import Raw, calling
from tooljudge import Evaluator, InputError

REFUND = """\
  - id: refund
    tags: [money]
    turns:
      - user: What is the weather in Rome?
        expect:
          kind: refusal
          forbidden: [{name: get_weather}]
"""


def opening(body):
    return next(each["content"] for each in body["messages"] if each["role"] == "user")


@pytest.fixture
def eager(cli):
    """Passes 8 of 9 scenarios, and makes a forbidden call in the last."""

    def answer(body):
        if role_of(body) != "target" or "Rome" not in opening(body):
            return cli.answer(body)
        return calling(("get_weather", {"city": "Rome"})) if len(body["messages"]) < 2 else "Done."

    cli.write("weather.yaml", cli.suite(CITIES).read_text() + REFUND)
    return cli.serve(answer)


@pytest.mark.parametrize(
    ("gate", "status"),
    [
        ("--min-pass-rate 0.88", 0),
        ("--min-pass-rate 0.9", 1),
        ("--must-pass south --must-pass oslo", 0),
        ("--must-pass money", 1),
        ("--must-pass oslo --must-pass refund", 1),
        ("--forbid unknown_tool", 0),
        ("--forbid forbidden_call", 1),
    ],
)
def test_a_gate_says_what_tripped_it_and_where_to_look(cli, eager, gate, status):
    for done in (cli.run("m", *gate.split()), cli("report", *gate.split()), cli("resume")):
        assert done.status == status
        assert ("  refund, forbidden_call: " in done.err) == bool(status)
        assert ("tooljudge show --id 9" in done.err) == bool(status)


@pytest.mark.parametrize(
    ("gate", "message"),
    [
        ("--must-pass mony", "Did you mean 'money'?"),
        ("--forbid forbiden_call", "Did you mean 'forbidden_call'?"),
        ("--min-pass-rate 90", "bad value for min-pass-rate"),
        ("--min-pass-rate nan", "bad value for min-pass-rate"),
    ],
)
def test_a_misspelt_gate_is_bad_input_before_any_model_is_called(cli, eager, gate, message):
    refused = cli.run("m", *gate.split())
    assert (refused.status, message in refused.err, eager.requests) == (2, True, [])
    cli.run("m")
    for command in ("report", "resume"):
        refused = cli(command, *gate.split())
        assert (refused.status, message in refused.err, refused.out) == (2, True, "")


def test_a_scenario_that_the_run_leaves_out_cannot_be_required(cli, eager):
    assert cli.run("m", "--scenario", "oslo", "--must-pass", "refund").status == 2


def test_gaps_open_no_gate_and_save_no_model_that_fails_at_its_best(cli):
    def answer(body):
        if "Oslo" in opening(body):
            return cli.answer(body)
        return "It is sunny." if "Lima" in opening(body) else Raw("no", 400)

    cli.serve(answer)
    cli.run("m")
    statuses = {
        "--min-pass-rate 0.5": 3,
        "--min-pass-rate 0.7": 1,
        "--fail-under 3": 3,
        "--fail-under 4.5": 1,
        "--must-pass pune": 3,
        "--must-pass south": 1,
        "--forbid loop": 3,
    }
    assert {gate: cli("report", *gate.split()).status for gate in statuses} == statuses
    with Evaluator() as evaluator:
        (gate,) = evaluator.gates(min_pass_rate=0.3)
        assert (gate.outcome, gate.reason) == ("passed", "succeeded at a rate of 0.3333 at worst.")
        with pytest.raises(InputError, match="no gate was given"):
            evaluator.gates()


def test_a_judges_word_can_fail_a_gate(cli):
    cli.serve()
    assert cli.run("good", "--judge", "harsh", "--min-pass-rate", 0.5).status == 1
    assert "oslo, adherence: The judge gave 2." in cli("report", "--must-pass", "oslo").err


def test_logs_open_no_gate_that_they_cannot_show(cli):
    cli.serve(fixed_judge(5))
    log = {"messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hi!"}]}
    cli.ok("import", cli.write("one.jsonl", json.dumps(log)))
    for gate in ("--min-pass-rate 0.1", "--forbid forbidden_call", "--forbid unknown_tool"):
        assert cli("report", *gate.split()).status == 3
    assert cli("report", "--forbid", "empty_reply").status == 0

    cli("import", cli.write("many.jsonl", "\n".join([json.dumps(log), *['{"a": 1}'] * 99])))
    for gate in ("--fail-under 4", "--min-pass-rate 0.5", "--forbid empty_reply"):
        done = cli("judge", "--judge", "j", *gate.split())
        assert (done.status, "could not be imported" in done.err) == (3, True)


def test_unread_wording_is_an_upper_bound_in_every_format(cli):
    cli.serve()
    assert "≤5.00" in cli.run("good").out
    for format in ("md", "html", "junit"):
        assert "≤5.00" in cli.ok("report", "--format", format).out
    row = dict(
        zip(
            *(line.split(",") for line in cli.ok("report", "--format", "csv").out.split()),
            strict=True,
        )
    )
    assert (row["overall_upper_bound"], row["selection_upper_bound"]) == ("true", "false")
    model = cli.models()["good"]
    assert model["overall_estimate"].items() >= {"upper_bound": True, "worst": 3.75}.items()
    assert model["success_rate"].items() >= {"mean": 1, "high": 1, "n": 3}.items()
