import pytest

from tests.runner.endpoints.test_preflight import llama_server
from tests.support.endpoints import asked, reaching, saying
from tests.support.server import MockServer, Raw, completion, tokens_in
from tooljudge.runner.endpoints.base import Reply, Request, Sampling
from tooljudge.runner.endpoints.thinking import reasoning_tokens


def thinking(think):
    return saying(sampling=Sampling(think=think))


@pytest.mark.parametrize(("think", "sent"), [("on", True), ("off", False), ("low", "low")])
async def test_ollama_gets_think(think, sent):
    with MockServer(models=["m"], ollama=True) as server:
        await asked(server.url, thinking(think))
    assert server.requests[0]["think"] == sent


async def test_a_level_that_ollama_refuses_becomes_on():
    refusal = Raw({"error": 'think value "high" is not supported for this model'}, 400)
    with MockServer(
        lambda b: "ok" if b["think"] is True else refusal, ["m"], ollama=True
    ) as server:
        reply = await asked(server.url, thinking("high"))
    assert list(map(str, reply.adaptations)) == ["think high set to True"]


async def test_llama_server_gets_its_templates_arguments():
    with llama_server() as server:
        await asked(server.url, thinking("off"))
        await asked(server.url, thinking("high"))
    assert [body["chat_template_kwargs"] for body in server.requests] == [
        {"enable_thinking": False, "thinking": False},
        {"enable_thinking": True, "thinking": True, "reasoning_effort": "high"},
    ]


async def test_an_unknown_server_is_told_in_every_way():
    with MockServer() as server:
        await asked(server.url, thinking("off"), name="deepseek-flash")
    [body] = server.requests
    assert (body["reasoning_effort"], body["thinking"]) == ("none", {"type": "disabled"})
    assert body["chat_template_kwargs"]["enable_thinking"] is False


async def test_the_servers_count_of_reasoning_tokens_is_kept():
    body = completion(
        "Hi", completion_tokens=90, completion_tokens_details={"reasoning_tokens": 88}
    )
    with MockServer(lambda _: Raw(body)) as server:
        assert reasoning_tokens(await asked(server.url)) == 88


@pytest.mark.parametrize(
    ("message", "tokens"),
    [
        ({"content": "a" * 100, "reasoning_content": "b" * 300}, 75),
        ({"content": f"<think>{'b' * 300}</think>{'a' * 85}"}, 75),
        ({"content": "<think>\n\n</think>Hi"}, None),
        ({"content": "```thinking\nThe protocol asks for this.\n```\nHi"}, None),
        ({"content": "Thought: ReAct asks for this.\nAction: f\nAction Input: {}"}, None),
    ],
)
def test_other_reasoning_tokens_are_estimated(message, tokens):
    assert reasoning_tokens(Reply(message=message, usage={"completion_tokens": 100})) == tokens


async def test_a_prompt_that_ollama_read_twice_is_no_sign_of_a_cut():
    thoughts = iter([1, 3, 900, 7])

    def twice(body):
        message = {"role": "assistant", "content": "{}", "thinking": "Hm."}
        count = tokens_in(body["messages"]) + next(thoughts)
        return Raw({"message": message, "done_reason": "stop", "prompt_eval_count": count})

    said, answered = (
        {"role": "user", "content": "a word " * 300},
        {"role": "assistant", "content": ""},
    )
    with MockServer(twice, ["m"], ollama=True) as server:
        async with reaching(server.url) as model:
            for turns in range(4):
                messages = [said, *[answered, said] * turns]
                request = Request(messages=messages, response_format={"type": "json_object"})
                assert (await model.complete(request)).message["content"] == "{}"
