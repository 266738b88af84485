import json

import pytest

from tests.support.endpoints import WEATHER, asked, described, reaching, saying
from tests.support.server import MockServer, Raw, calling, in_turn
from tooljudge.runner.endpoints.base import ContextExceeded, EndpointError, Misconfigured, Request


def ollama(handler=lambda body: "ok", routes=None, **facts):
    return MockServer(handler, {"m": facts}, ollama=True, routes=routes)


def of_tokens(count):
    return saying("abc " * count)


async def test_a_reserved_context_loads_the_model_once():
    with ollama() as server:
        async with reaching(server.url) as endpoint:
            endpoint.reserve(15_000)
            assert ((await endpoint.describe()).context, endpoint.concurrency) == (16384, 1)
            for count in (10, 10_000, 10):
                await endpoint.complete(of_tokens(count))
                await endpoint.release()
                endpoint.reserve(50_000)
    assert server.loads == [("m", 16384)]
    assert all(body["truncate"] is body["shift"] is False for body in server.requests)


@pytest.mark.parametrize(
    ("facts", "context"), [({"num_ctx": 32768}, 32768), ({"max_context": 8192}, 8192)]
)
async def test_the_context_stays_between_the_models_own_and_its_maximum(facts, context):
    with ollama(**facts) as server:
        async with reaching(server.url) as endpoint:
            endpoint.reserve(10_000)
            await endpoint.complete(saying())
    assert server.loads == [("m", context)]


async def test_the_context_grows_for_a_longer_conversation_and_never_shrinks():
    with ollama() as server:
        async with reaching(server.url) as endpoint:
            for count in (10, 6000, 10):
                await endpoint.complete(of_tokens(count))
    assert server.loads == [("m", 4096), ("m", 10240)]


FULL = {"message": {}, "done_reason": "length", "prompt_eval_count": 4000, "eval_count": 96}


@pytest.mark.parametrize(
    "overflow", [Raw({"error": "the input length exceeds the context length"}, 400), Raw(FULL)]
)
async def test_the_context_grows_when_ollama_finds_it_too_small(overflow):
    with ollama(in_turn(overflow, "fine")) as server:
        assert (await asked(server.url)).message["content"] == "fine"
    assert server.loads == [("m", 4096), ("m", 8192)]


async def test_a_conversation_past_the_maximum_fails_and_is_never_cut():
    with (
        ollama(max_context=8192) as server,
        pytest.raises(ContextExceeded, match="8192 tokens, its maximum") as caught,
    ):
        await asked(server.url, of_tokens(9000))
    assert not caught.value.outage


async def test_a_context_that_the_user_set_is_kept():
    with ollama() as server, pytest.raises(ContextExceeded, match="endpoint's `context`"):
        await asked(server.url, of_tokens(3000), context=2048)
    assert server.loads == [("m", 2048)]


async def test_what_the_model_wrote_is_kept_beside_what_ollama_made_of_it():
    written = '<tool_call>{"name": "get_weather_forecast", "arguments": {"city": "Oslo"}}'
    message = calling(("get_weather", {"city": "Oslo"}))
    with ollama(lambda body: message | {"raw": written}) as server:
        reply = await asked(server.url, saying(tools=[WEATHER]))
    assert (reply.message, reply.raw_text) == (message, written)


async def test_logprobs_with_gaps_are_not_taken_for_the_raw_text():
    body = {"message": {"content": "It is sunny"}, "eval_count": 4, "logprobs": [{"token": "It"}]}
    with ollama(lambda _: Raw(body)) as server:
        assert (await asked(server.url, saying(tools=[WEATHER]))).raw_text is None


async def test_logprobs_that_are_refused_beside_tools_are_dropped_there_alone():
    said = json.dumps({"error": {"message": "logprobs is not supported with tools + stream"}})

    def answer(body):
        return Raw({"error": said}, 400) if {"logprobs", "tools"} <= body.keys() else "Yes"

    with ollama(answer) as server:
        async with reaching(server.url) as endpoint:
            played = await endpoint.complete(saying(tools=[WEATHER]))
            await endpoint.complete(saying(tools=[WEATHER]))
            judged = await endpoint.complete(saying(logprobs=True, adaptations=played.adaptations))
    assert (played.message["content"], played.raw_text) == ("Yes", None)
    assert (judged.first_tokens, len(server.requests)) == ({"Yes": 1}, 4)


@pytest.mark.parametrize(
    ("shown", "thinking"),
    [
        ({"modelfile": "FROM x\nRENDERER qwen3.8\n"}, "levels"),
        ({"renderer": "glimmer"}, "levels"),
        ({"template": "{% if reasoning_effort %}"}, "levels"),
        ({"modelfile": "FROM x\nRENDERER qwen3.5\n"}, "switch"),
        ({"template": "{{ .Think }}"}, "switch"),
    ],
)
async def test_levels_of_thinking_are_read_from_the_renderer_or_the_template(shown, thinking):
    with ollama(
        routes={"/api/show": shown | {"capabilities": ["completion", "thinking"]}}
    ) as server:
        assert (await described(server.url)).thinking == thinking


async def test_a_bare_eof_is_the_models_only_behind_an_xml_parser():
    with ollama(
        lambda _: Raw({"error": "EOF"}, 500), {"/api/show": {"parser": "qwen3.5"}}
    ) as server:
        assert (await asked(server.url, saying(tools=[WEATHER]))).rejected == "EOF"
        server.routes.clear()
        with pytest.raises(EndpointError):
            await asked(server.url, saying(tools=[WEATHER]), attempts=1)


async def test_latency_leaves_out_loading_and_queueing():
    with ollama() as server:
        assert (await asked(server.url)).usage.seconds == 0.75


async def test_history_and_schema_are_put_in_ollamas_form():
    schema = {"type": "object"}
    request = Request(
        messages=[
            calling(("get_weather", {"city": "Oslo"}), content=None),
            {"role": "tool", "tool_call_id": "call00000", "content": "17"},
        ],
        response_format={"type": "json_schema", "json_schema": {"name": "A", "schema": schema}},
    )
    with ollama() as server:
        await asked(server.url, request)
    call, result = server.requests[0]["messages"]
    assert (call["content"], call["tool_calls"][0]["function"]["arguments"]) == (
        "",
        {"city": "Oslo"},
    )
    assert (result["tool_name"], server.requests[0]["format"]) == ("get_weather", schema)


async def test_a_model_without_tools_is_pointed_to_the_prompted_protocol():
    with ollama(tools=False) as server, pytest.raises(Misconfigured, match="--protocol prompted"):
        await asked(server.url, saying(tools=[WEATHER]))


async def test_a_lookalike_without_the_chat_route_is_reached_through_v1():
    with ollama(routes={"/api/chat": Raw("404 page not found", 404)}) as server:
        assert (await asked(server.url)).message["content"] == "ok"
    assert server.seen[-1][1] == "/v1/chat/completions"
