import json

import pytest

from tests.support.endpoints import WEATHER, asked, reaching, saying
from tests.support.server import MockServer, Raw, calling, completion
from tooljudge.runner.endpoints.base import (
    ContextExceeded,
    Misconfigured,
    Refused,
    Request,
    Sampling,
)

HISTORY = [
    {"role": "user", "content": "Weather?"},
    calling(("get_weather", {})),
    {"role": "tool", "tool_call_id": "call00000", "content": "dry"},
]


def refusal(message, param=None):
    return Raw({"error": {"message": message, "param": param}}, 400)


def changes(reply):
    return list(map(str, reply.adaptations))


@pytest.mark.parametrize(
    ("field", "answer"),
    [
        ("temperature", refusal("Unsupported value: 'temperature' does not support 0.0. Only 1")),
        ("temperature", refusal("`temperature` is deprecated for this model.")),
        ("temperature", refusal("`temperature` may only be set to 1 when thinking is enabled")),
        ("temperature", refusal("Only the default value is allowed.", "temperature")),
        ("temperature", Raw([{"error": {"message": "Temperature must be above 0"}}], 400)),
        ("top_k", refusal("Unrecognized request argument supplied: top_k")),
        ("top_k", refusal("Model x does not support parameter topK.")),
        ("min_p", Raw({"detail": [{"loc": ["body", "min_p"], "input": {"seed": 1}}]}, 422)),
        ("seed", refusal('Invalid JSON payload received. Unknown name "seed"')),
    ],
)
async def test_a_refused_field_is_dropped_once_and_nothing_else_is(field, answer):
    with MockServer(lambda body: answer if field in body else "fine") as server:
        async with reaching(server.url) as model:
            for seed in (1, 2):
                reply = await model.complete(saying(sampling=Sampling(seed=seed, top_k=3, min_p=0)))
                assert [(one.field, one.change) for one in reply.adaptations] == [
                    (field, "dropped")
                ]
    first, *rest = map(set, server.requests)
    assert rest == [first - {field}] * 2


async def test_a_value_that_the_server_takes_is_still_sent():
    def only_one(body):
        return "fine" if body.get("temperature", 1) == 1 else refusal("temperature must be 1")

    with MockServer(only_one) as server:
        async with reaching(server.url) as model:
            await model.complete(saying())
            reply = await model.complete(saying(sampling=Sampling(temperature=1)))
    assert (server.requests[-1]["temperature"], reply.adaptations) == (1, ())


async def test_a_refusal_that_only_mentions_a_field_changes_nothing():
    def schema(body):
        return refusal("Invalid schema: temperature has no type") if "tools" in body else "fine"

    with MockServer(schema) as server:
        async with reaching(server.url) as model:
            with pytest.raises(Refused, match="Invalid schema"):
                await model.complete(saying(tools=[WEATHER]))
            assert (await model.complete(saying())).adaptations == ()


def gpt_5(body):
    if "max_tokens" in body:
        return refusal("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
    if body.get("temperature", 1) != 1:
        return refusal("Unsupported value: 'temperature' does not support 0 with this model.")
    if "chat_template_kwargs" in body:
        return refusal("Unknown parameter: 'chat_template_kwargs'.")
    if "tools" in body and body.get("reasoning_effort") != "none":
        return refusal(
            "Function tools with reasoning_effort are not supported for gpt-5.6 in "
            "/v1/chat/completions. Use /v1/responses or set reasoning_effort to 'none'."
        )
    return "fine"


@pytest.mark.parametrize("think", [None, "high"])
async def test_reasoning_is_switched_off_only_for_the_sake_of_tools(think):
    with MockServer(gpt_5) as server:
        async with reaching(server.url) as model:
            reply = await model.complete(saying(tools=[WEATHER], sampling=Sampling(think=think)))
            sent = len(server.requests)
            await model.complete(saying(sampling=Sampling(think=think)))
    assert changes(reply)[:2] == [
        "max_tokens renamed to max_completion_tokens",
        "temperature 0.0 dropped",
    ]
    assert changes(reply)[-1].endswith("set to none")
    assert {body.get("reasoning_effort") for body in server.requests[sent:]} == {think}


async def test_a_model_that_cannot_stop_thinking_gets_its_lowest_effort():
    said = "'reasoning_effort' does not support 'none'. Supported values: 'minimal', 'low', 'high'."
    with MockServer(lambda b: refusal(said) if b["reasoning_effort"] == "none" else "ok") as server:
        reply = await asked(server.url, saying(sampling=Sampling(think="off")))
    assert changes(reply) == ["reasoning_effort none set to minimal"]


async def test_a_cap_above_the_models_limit_is_lowered_to_it():
    def limited(body):
        if body["max_tokens"] > 1024:
            return refusal("max_tokens is too large: 2048. This model supports at most 1024.")
        return Raw(completion("hi", completion_tokens=1024))

    with MockServer(limited) as server:
        reply = await asked(server.url)
    assert (changes(reply), reply.truncated) == (["max_tokens set to 1024"], True)


async def test_litellms_own_refusal_of_a_field_is_adapted_to():
    with MockServer() as server:
        request = saying(sampling=Sampling(think="low"))
        reply = await asked(server.url, request, name="litellm:openai/gpt-4o-mini")
    assert changes(reply) == ["reasoning_effort low dropped"]


def vllm(wording, prompt, ending="stop"):
    def answer(body):
        cap = body.get("max_tokens", 0)
        if prompt + cap > 2500:
            return refusal(wording.format(prompt=prompt, cap=cap, least=2501 - cap))
        return Raw(completion("fine", ending))

    return answer


COUNTED = (
    "This model's maximum context length is 2500 tokens. However, you requested more tokens "
    "({prompt} in the messages, {cap} in the completion)."
)


@pytest.mark.parametrize(
    ("wording", "cap"),
    [
        (COUNTED, 1500),
        (
            "'max_tokens' or 'max_completion_tokens' is too large: {cap}. This model's maximum "
            "context length is 2500 tokens and your request has {prompt} input tokens",
            1500,
        ),
        (
            "This model's maximum context length is 2500 tokens. However, you requested {cap} "
            "output tokens and your prompt contains at least {least} input tokens",
            None,
        ),
        ("prompt + max_tokens exceeds the context window", None),
    ],
)
async def test_a_cap_that_overflows_the_context_becomes_what_fits(wording, cap):
    with MockServer(vllm(wording, 1000)) as server:
        reply = await asked(server.url)
    assert [body.get("max_tokens") for body in server.requests] == [2048, cap]
    assert changes(reply) == ["max_tokens lowered where the context has less room"]


@pytest.mark.parametrize(("prompt", "ending", "sent"), [(2600, "stop", 1), (2490, "length", 2)])
async def test_a_context_with_too_little_room_is_not_the_models_fault(prompt, ending, sent):
    with MockServer(vllm(COUNTED, prompt, ending)) as server, pytest.raises(ContextExceeded):
        await asked(server.url)
    assert len(server.requests) == sent


@pytest.mark.parametrize(
    ("wanted", "said"),
    [
        ("reasoning_content", "The `reasoning_content` in the thinking mode must be passed back"),
        ("reasoning_content", "Missing `reasoning_content` field in the assistant message"),
        ("thought_signature", "Function call is missing a thought_signature in functionCall parts"),
    ],
)
async def test_a_scripted_history_gets_the_field_that_the_server_insists_on(wanted, said):
    with MockServer(lambda b: "fine" if wanted in json.dumps(b) else refusal(said)) as server:
        reply = await asked(server.url, Request(messages=HISTORY))
    assert changes(reply) == [f"{wanted} filled in where the history has none"]


async def test_reasoning_is_left_out_of_the_history_where_it_is_refused():
    said = "'messages.1' : property 'reasoning_content' is unsupported"
    history = [HISTORY[0], HISTORY[1] | {"reasoning_content": "Hm."}, HISTORY[2]]
    with MockServer(lambda b: refusal(said) if "Hm." in json.dumps(b) else "fine") as server:
        await asked(server.url, Request(messages=history))
    assert server.requests[1]["messages"] == HISTORY


async def test_the_users_own_field_is_never_dropped():
    with (
        MockServer(lambda body: refusal("Unknown parameter: 'mirostat'")) as server,
        pytest.raises(Misconfigured, match="Check mirostat in `extra_body`"),
    ):
        await asked(server.url, extra_body={"mirostat": 2})
    assert len(server.requests) == 1
