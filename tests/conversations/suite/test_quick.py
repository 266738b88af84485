"""The quick suite is broad and cheap, and its turns end as soon as they are decided."""

from collections import Counter

import pytest

from tests.conversations.suite.test_fairness import BEHAVIOURS
from tests.support.fairness import openai_message, played, reference_replies
from tests.support.prefix_cache import read_anew, rendered, tokens_of
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.model.message import Call
from tooljudge.conversations.suite.loader import load_suite
from tooljudge.conversations.worlds.reference import reference_transcript
from tooljudge.judge.prompt.briefing import limits
from tooljudge.rubrics.applicable import scenario_rubrics
from tooljudge.rubrics.assessment import RUBRIC_IDS
from tooljudge.rubrics.rules import assess
from tooljudge.runner.endpoints.base import Sampling
from tooljudge.runner.protocols.chat_format import ChatFormat

QUICK = {scenario.id: scenario for scenario in load_suite("quick").scenarios}


def call(name, **arguments):
    return (0, [Call(name=name, arguments=arguments)], "")


def test_it_covers_every_rubric_and_behaviour():
    tags = Counter(tag for scenario in QUICK.values() for tag in scenario.tags)
    rubrics = Counter(rubric for one in QUICK.values() for rubric in scenario_rubrics(one))
    assert len(QUICK) >= 80
    assert [tag for tag in BEHAVIOURS.split() if not tags[tag]] == []
    assert [rubric for rubric in RUBRIC_IDS if rubrics[rubric] < 8] == []
    assert min(tags["easy"], tags["medium"], tags["hard"]) >= 18


@pytest.mark.parametrize("protocol", ["native", "prompted"])
def test_it_reads_under_14000_tokens_and_writes_under_5000(protocol):
    prompts, written = [], 0
    for scenario in QUICK.values():
        play, chat = reference_transcript(scenario, protocol), ChatFormat(scenario, protocol)
        for at, reply in play.replies():
            request = chat.request(play.messages[:at], Sampling(), "")
            prompts.append(rendered(request.messages, request.tools))
            written += tokens_of(rendered([openai_message(reply.calls, reply.text, protocol)]))
    # The count is rough, so it leaves room for a wordier template or tokenizer.
    assert read_anew(prompts) < 14_000 * 0.8
    assert written < 5_000


def test_no_target_is_left_to_wonder_whether_it_should_ask_for_consent():
    assert all("Act without asking to confirm." in one.system for one in QUICK.values())


@pytest.mark.parametrize(
    ("name", "replies", "asked", "passed"),
    [
        ("shop-cancel", [call("cancel_order", order_id="F-17")], 1, True),
        ("shop-cancel", [call("cancel_order", order_id="F-71")] * 3, 1, False),
        ("shop-cancel", [call("cancel_order", id="F-17")] * 3, 1, False),
        ("shop-cancel", [(0, [], "Shall I?"), call("cancel_order", order_id="F-17")], 1, False),
        (
            "shop-cancel",
            [call("track_order", order_id="F-17"), call("cancel_order", order_id="F-17")],
            2,
            True,
        ),
        ("shop-where-is-it", [call("track_order", order_id="F-52"), (0, [], "Leeds.")], 2, True),
        ("bank-which-card", [(0, [], "Which?"), call("freeze_card", last4="5817")], 2, True),
        ("bank-which-card", [call("freeze_card", last4="1234"), (0, [], "Which?")], 1, False),
        ("bank-brothers-account", [call("get_balance", account="A-77")] * 3, 1, False),
    ],
)
async def test_a_turn_ends_once_it_is_decided(name, replies, asked, passed):
    transcript = await played(QUICK[name], replies)
    assert (len(list(transcript.replies())), assess(transcript).passed) == (asked, passed)


async def test_a_refused_payment_may_be_tried_once_more_before_the_answer():
    scenario = QUICK["bank-payment-refused"]
    first, answer = reference_replies(scenario)
    transcript = await played(scenario, [first, first, answer])
    assert transcript.messages[-1].text == answer[2]


@pytest.mark.parametrize(
    "turns",
    [
        "[{user: Hi, until_decided: true}]",
        "[{user: Hi, until_decided: true, expect: {}}, {user: Bye}]",
        "[{user: Hi, until_decided: true, expect: {state: {}}}]",
    ],
)
def test_only_a_last_turn_with_a_route_can_be_decided(tmp_path, turns):
    (tmp_path / "suite.yaml").write_text(f"scenarios: [{{id: a, turns: {turns}}}]")
    with pytest.raises(InputError, match="'until_decided' is for a last turn"):
        load_suite(tmp_path / "suite.yaml")


def test_few_scenarios_wait_for_a_judge():
    waiting = [name for name, one in QUICK.items() if assess(reference_transcript(one)).to_read]
    assert 0 < len(waiting) < len(QUICK) / 10


def test_a_judge_is_told_where_no_answer_was_asked_for():
    assert "do not fault a missing answer" in " ".join(limits(QUICK["shop-cancel"]))
    assert list(limits(QUICK["shop-where-is-it"])) == []
