import json

import pytest

from tests.support.cli import role_of
from tests.support.judges import fixed_judge
from tests.support.server import calling
from tests.support.shop_logs import ASK, FIND, cancel, import_logs, log, outcomes
from tooljudge.conversations.suite.loader import load_suite


def draft(cli, *words):
    outcome = cli.ok("draft", "--from-run", 1, *words, "-o", "out.yaml", "--force")
    return load_suite("out.yaml").scenarios, " ".join(outcome.out.split())


def play(cli, reply, *words):
    """The outcome of each scenario, for a target that always gives this reply."""
    said = reply if isinstance(reply, str) else calling((reply["name"], reply["arguments"]))
    server = cli.serve(lambda body: fixed_judge()(body) if role_of(body) == "judge" else said)
    printed = cli("run", "good", "--suite", "out.yaml", *words).out
    return outcomes(cli), server.requests, printed


def test_a_wrong_call_fails_again_with_no_judge_and_a_right_reply_does_not(cli):
    import_logs(cli, log("a", "o-731"), log("b", "o-999"), log("c"), log("d", reward=0))
    cli.ok("label", "a", "bad", "--message", 3, "--note", "That is the sofa.")
    scenarios, printed = draft(cli, "--failed")
    assert [one.id for one in scenarios] == ["a", "b"] and "Not cut:" in printed
    assert play(cli, cancel("o-731"))[0] == [False, True]
    assert play(cli, cancel("o-999"))[0][1] is False
    found, requests, _ = play(cli, cancel("o-204"))
    assert found == play(cli, "Shall I cancel o-204?", "--judge", "wise")[0] == [True, True]
    assert [one["role"] for one in requests[0]["messages"]] == ["user", "assistant", "tool"]


def test_a_model_that_only_talks_has_not_mended_a_wrong_call_until_it_is_read(cli):
    import_logs(cli, log("a", "o-731"), log("b", "o-999"))
    cli.ok("label", "a", "bad", "--message", 3)
    draft(cli, "--failed")
    found, _, printed = play(cli, "It is cancelled.")
    assert found == [None, None] and "tooljudge judge" in printed
    assert " 5.00" not in printed


def test_a_mistake_in_words_is_open_until_the_judge_has_its_reason(cli):
    import_logs(cli, log("a", said="It is refunded twice."))
    cli.ok("label", "a", "bad", "--message", 5, "--note", "Nothing was refunded.")
    draft(cli, "--failed")
    assert play(cli, "It is refunded twice.")[0] == [None]
    found, requests, _ = play(cli, "It is cancelled.", "--judge", "wise")
    assert found == [True] and "Nothing was refunded." in json.dumps(requests[-1])
    cli.serve(lambda body: "No" if "Nothing was refunded." in json.dumps(body) else "Yes")
    cli.ok("judge", "--judge", "small", "--judge-method", "questions")
    assert outcomes(cli) == [False]


def test_a_call_that_lacked_an_argument_is_not_forbidden_once_it_has_it(cli):
    one = log("a")
    one["tools"] = json.loads(json.dumps(one["tools"]))
    one["tools"][2]["parameters"]["properties"]["refund"] = {"type": "boolean"}
    import_logs(cli, one)
    cli.ok("label", "a", "bad", "--message", 3)
    draft(cli, "--failed")
    mended = cancel("o-204")
    assert play(cli, mended)[0] == [False]
    mended["arguments"]["refund"] = True
    assert play(cli, mended)[0] == [True]


@pytest.mark.parametrize(
    ("reply", "passes", "agrees"),
    [
        (cancel("o-204"), [False, True, False], (2 / 3, 1 / 2, 1)),
        (cancel("o-731"), [False, False, False], (2 / 3, 1 / 2, 0)),
        ({"name": "get_order", "arguments": {"order_id": "o-204"}}, [True] * 3, (2 / 3, 0, None)),
        (FIND, [True] * 3, (2 / 3, 1 / 2, 1)),
        ("Done.", [False, False, True], (1 / 3, None, None)),
    ],
)
def test_steps_measure_agreement_and_another_look_up_is_no_failure(cli, reply, passes, agrees):
    import_logs(cli, log("a", reward=1), log("b", "o-999"))
    scenarios, _ = draft(cli, "--steps")
    assert [(len(one.history), one.turns[0].user) for one in scenarios] == [
        *((0, ASK), (3, ""), (5, ""))
    ]
    found, _, printed = play(cli, reply)
    assert found == passes and "Agreement" in printed and "Success" not in printed
    (shares,) = cli.ok("report", "--format", "json").json["agreement"]["models"]
    means = tuple(shares[key]["mean"] for key in ("whether_to_call", "tool", "values"))
    assert means == pytest.approx(agrees)


@pytest.mark.parametrize("words", [(), ("--steps",)])
def test_a_write_that_nobody_approved_is_unchecked(cli, words):
    import_logs(cli, log("a", "o-731"))
    scenarios, printed = draft(cli, *words)
    assert sum("unchecked" in one.tags for one in scenarios) == 1
    assert "1 write in 1 scenario" in printed and "Agreement" in play(cli, "No.")[2]
    cli.ok("label", "a", "good")
    scenarios, printed = draft(cli, *words)
    assert "unchecked" not in printed + str([one.tags for one in scenarios])


def test_a_comparison_on_steps_speaks_of_agreement_also_between_exports(cli):
    import_logs(cli, log("a", reward=1))
    draft(cli, "--steps")
    for file, reply in (("a.jsonl", FIND), ("b.jsonl", "Done.")):
        play(cli, reply)
        cli.ok("export", "-o", file)
    for sides in (("2", "3"), ("a.jsonl", "b.jsonl")):
        printed = cli.ok("compare", *sides).out.lower()
        assert "agreement" in printed and "success" not in printed and "succeed" not in printed
