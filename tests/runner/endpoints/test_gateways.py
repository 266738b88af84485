"""Hosted APIs and proxies, which word, wrap and list things in their own ways."""

import json

import pytest

from tests.support.endpoints import WEATHER, asked, described, saying
from tests.support.server import MockServer, Raw, completion, in_turn
from tooljudge.conversations.base.errors import InputError
from tooljudge.runner.endpoints.base import (
    ContextExceeded,
    EndpointError,
    Misconfigured,
    NoNativeTools,
)


def error(status, message, headers=None, **more):
    return Raw({"error": {"code": status, "message": message, **more}}, status, headers or {})


@pytest.mark.parametrize(
    "answer",
    [
        error(
            400,
            "Trying to keep the first 111490 tokens when context the overflows. However, the "
            "model is loaded with context length of only 32768 tokens, which is not enough.",
        ),
        error(400, "Cannot truncate prompt with n_keep (15028) >= n_ctx (7424)"),
        error(400, "The number of tokens to keep is greater than the context length"),
        error(400, "Reached context length of 4096 tokens, but this model does not support that"),
        error(500, "Context window is full"),
        error(400, "The input token count (9000) exceeds the maximum number of tokens allowed"),
        Raw({"error": "Context length exceeded"}),
    ],
)
async def test_a_full_context_is_recognised_in_any_words(answer):
    with MockServer(lambda body: answer) as server, pytest.raises(ContextExceeded, match="Raise"):
        await asked(server.url)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("answer", "kind", "says"),
    [
        (error(404, "No endpoints found that support tool use."), NoNativeTools, "prompted"),
        (error(404, "No endpoints found matching your data policy"), Misconfigured, "policy$"),
        (error(402, "Insufficient credits"), Misconfigured, "Add credit"),
        (
            error(403, "Refused", metadata={"reasons": ["violence"], "flagged_input": "a"}),
            EndpointError,
            "moderation",
        ),
        (
            error(400, "Provider error", metadata={"raw": '{"message": "prompt is too long"}'}),
            ContextExceeded,
            "400: prompt is too long",
        ),
        (Raw({"error": {"code": 402, "message": "No credits"}}), Misconfigured, "402: No credits"),
    ],
)
async def test_openrouters_lasting_faults_name_their_real_cause(answer, kind, says):
    with MockServer(lambda body: answer) as server, pytest.raises(kind, match=says) as caught:
        await asked(server.url, saying(tools=[WEATHER]))
    assert (type(caught.value), len(server.requests)) == (kind, 1)


async def test_a_budget_in_flight_is_waited_for():
    with MockServer(in_turn(error(402, "in flight", {"Retry-After": "0"}), "fine")) as server:
        assert (await asked(server.url)).message["content"] == "fine"


@pytest.mark.parametrize("name", ["m", "litellm:openai/m"])
async def test_geminis_wait_is_read_from_the_body(name):
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "3600.5s"}]
    answer = Raw([error(429, "You exceeded your current quota", details=details).body], 429)
    with MockServer(lambda body: answer) as server, pytest.raises(EndpointError, match="of 3600 s"):
        await asked(server.url, name=name)


@pytest.mark.parametrize("ending", ["abort", "insufficient_system_resource"])
async def test_a_reply_that_the_server_gave_up_on_is_asked_for_again(ending):
    with MockServer(in_turn(Raw(completion("It is", ending)), "fine")) as server:
        assert (await asked(server.url)).message["content"] == "fine"


async def test_llama_swap_is_not_taken_for_ollama():
    with MockServer(models=["m"], routes={"/api/version": {"version": "v170"}}) as server:
        assert (await described(server.url)).server is None
        await asked(server.url)
    assert "/api/chat" not in [path for _, path, _ in server.seen]


def listing(handler):
    return MockServer(handler, routes={"/v1/models": {"data": [{"id": "a/m"}, {"id": "gpt-4o"}]}})


def serving(name, *, answering_as):
    def answer(body):
        if name not in (body["model"], None):
            return error(400, f"{body['model']} is not a valid model ID")
        return Raw(completion("Hi") | {"model": answering_as})

    return answer


@pytest.mark.parametrize(("name", "base"), [("a/m:nitro", "a/m"), ("my-deployment", "gpt-4o")])
async def test_a_name_that_is_served_and_not_listed_is_accepted(name, base):
    with listing(serving(name, answering_as=base)) as server:
        assert (await described(server.url, name=name)).name == name


@pytest.mark.parametrize("served", ["a/m", None])
async def test_a_mistyped_name_is_refused_even_by_a_server_that_answers_to_any(served):
    with (
        listing(serving(served, answering_as="a/m")) as server,
        pytest.raises(InputError, match=r"no model 'a/n'\. It has: a/m"),
    ):
        await described(server.url, name="a/n")


def test_reasoning_and_signatures_go_back_with_the_history(cli):
    signature = {"google": {"thought_signature": "c2ln"}}

    def thinker(body):
        answer = cli.answer(body)
        if isinstance(answer, str):
            return answer
        answer["tool_calls"][0] |= {"id": "", "extra_content": signature}
        return answer | {"reasoning_content": "I should look."}

    server = cli.serve(thinker)
    cli.run("m", "--limit", 1)
    sent = server.requests[-1]["messages"][1]
    assert sent["reasoning_content"] == "I should look."
    assert sent["tool_calls"][0]["extra_content"] == signature


def test_a_call_drafted_in_thinking_whose_tags_ollama_left_out_is_no_call(cli):
    draft = json.dumps({"name": "get_weather", "arguments": {"city": "Oslo"}})
    thought = f"I could write <tool_call>{draft}</tool_call> but will not."
    answer = {"content": "Which Oslo?", "thinking": thought, "raw": f"\n{thought}\n\nWhich Oslo?"}
    server = cli.serve(lambda body: dict(answer), ["m"], ollama=True)
    cli.run("m", "--tag", "north")
    assert not any("tool_calls" in one for body in server.requests for one in body["messages"])
    assert cli.models()["m"]["spending"]["rewritten"] == 0


@pytest.mark.parametrize(
    ("after", "ending", "is_call"),
    [
        (" but first", "length", False),
        (" no.</think>Which Oslo?", "stop", False),
        ("", "stop", True),
        ("</think>call:get_weather Oslo", "stop", True),
    ],
)
def test_a_call_that_ollama_took_from_within_a_thought_is_no_call(cli, after, ending, is_call):
    function = {"name": "get_weather", "arguments": {"city": "Oslo"}}
    message = {"content": "<think>I could write ", "tool_calls": [{"function": function}]}
    written = f"{message['content']}<tool_call>{json.dumps(function)}</tool_call>{after}"
    body = {"message": message, "done_reason": ending, "logprobs": [{"token": written}]}
    cli.serve(in_turn(Raw(body), "There is drizzle."), {"m": {"thinking": True}}, ollama=True)
    cli.run("m", "--tag", "north")
    assert bool(cli.export()[0]["messages"][1].get("calls")) is is_call
    assert cli.models()["m"]["spending"]["cut_off_thinking"] == (ending == "length")
