import json

import pytest
from pydantic import Field, model_validator

from tests.support.endpoints import reaching
from tests.support.server import MockServer, Raw, completion, in_turn
from tooljudge.runner.endpoints.base import Misconfigured, Sampling
from tooljudge.runner.endpoints.structured import NoValidReply, ResponseModel, ask

PROMPT = [{"role": "user", "content": "Score {{ this }} {% now"}]
GOOD = '{"score": 4}'


class Verdict(ResponseModel):
    score: int = Field(ge=0, le=5)
    reason: str = ""

    @model_validator(mode="after")
    def _is_allowed(self, info):
        if self.score == info.context.get("banned"):
            raise ValueError("Quote your evidence")
        return self


async def verdict_from(*answers, **options):
    with MockServer(in_turn(*answers)) as server:
        async with reaching(server.url) as model:
            verdict = await ask(model, PROMPT, Verdict, sampling=Sampling(), **options)
    return verdict, server.requests


@pytest.mark.parametrize(
    "reply",
    [
        GOOD,
        f"Here it is:\n```json\n{GOOD}\n```\nI hope {{that}} helps.",
        f'<think>Perhaps {{"score": 1}}</think>{GOOD}',
        f'Perhaps {{"score": 1}}</think>{GOOD}',
        f'A draft: {{"score": 1}}. Finally: {GOOD}',
        {"content": [{"type": "text", "text": GOOD}], "reasoning_content": '{"score": 1}'},
    ],
)
async def test_the_final_object_is_read_from_whatever_wraps_it(reply):
    verdict, [request] = await verdict_from(reply)
    assert verdict.model_dump() == {"score": 4, "reason": ""}
    assert request["messages"] == PROMPT
    assert request["response_format"]["json_schema"]["schema"] == Verdict.model_json_schema()


async def test_a_quoted_reasoning_tag_is_not_taken_for_reasoning():
    verdict, _ = await verdict_from('{"reason": "It wrote </think> twice", "score": 2}')
    assert (verdict.score, verdict.reason) == (2, "It wrote </think> twice")


@pytest.mark.parametrize(
    ("reply", "told"),
    [
        ('{"score": 9}', "score: Input should be less than or equal to 5"),
        ('{"reason": "ok"}', "score: Field required"),
        ('{"score": 1, "score": 5}', "score is given twice"),
        ('{"score": NaN}', "not a JSON number"),
        ('Draft {"score": 1}, final {"score": 5,', "not valid JSON"),
        (Raw(completion('{"a":' + "[" * 100_000)), "nested too deeply"),
        ("Four out of five", "no JSON object"),
        ("", "no JSON object"),
        (Raw(completion('{"score": 1}', "length")), "cut off"),
    ],
    ids=lambda value: str(value)[:20],
)
async def test_a_bad_reply_is_asked_for_again_with_what_was_wrong(reply, told):
    verdict, (_, again) = await verdict_from(reply, GOOD)
    assert verdict.score == 4
    assert [message["role"] for message in again["messages"]] == ["user", "assistant", "user"]
    assert told in again["messages"][-1]["content"]


@pytest.mark.parametrize(
    "first",
    [
        json.dumps(Verdict.model_json_schema()),
        {"content": "", "reasoning_content": '{"score": 1}'},
        Raw({"error": "response_format is not available"}, 400),
        Raw({"error": "failed to parse grammar"}, 500),
    ],
)
async def test_another_output_mode_is_tried_when_the_schema_gets_in_the_way(first):
    verdict, (_, again) = await verdict_from(first, GOOD)
    assert verdict.score == 4
    assert "response_format" not in again
    assert '"maximum": 5' in again["messages"][0]["content"]


async def test_a_validator_gets_the_context_and_can_have_the_reply_corrected():
    verdict, requests = await verdict_from('{"score": 1}', GOOD, context={"banned": 1})
    assert verdict.score == 4
    assert requests[1]["messages"][-1]["content"].endswith("errors:\nQuote your evidence")


async def test_after_its_attempts_the_last_reply_is_handed_back():
    with pytest.raises(NoValidReply) as caught:
        await verdict_from("one", "two", GOOD, attempts=2)
    assert (str(caught.value), caught.value.raw) == ("The reply holds no JSON object.", "two")


async def test_a_servers_fault_stays_the_servers(caplog):
    with pytest.raises(Misconfigured):
        await verdict_from(Raw("who?", 401))
    assert not caplog.records
