import pytest

from tests.support.endpoints import WEATHER, asked, dead_url, described, saying
from tests.support.server import MockServer, Raw, calling, completion, in_turn
from tooljudge.conversations.base.errors import InputError
from tooljudge.runner.endpoints.base import EndpointError, Misconfigured
from tooljudge.runner.endpoints.connect import Connections

NAME = "litellm:openai/gpt-4o-mini"
KEY = "sk-test-0123456789abcdef"


async def test_a_reply_comes_with_its_calls_and_its_cost():
    message = calling(("get_weather", '{"city": "Par'))
    body = completion(message, prompt_tokens=1000, completion_tokens=100) | {"model": "gpt-4o-mini"}
    with MockServer(lambda _: Raw(body)) as server:
        info = await described(server.url, name=NAME)
        reply = await asked(server.url, saying(tools=[WEATHER]), name=NAME)
    assert (reply.message["tool_calls"], server.requests[0]["tools"]) == (
        message["tool_calls"],
        [WEATHER],
    )
    assert info.input_price > 0
    assert reply.usage.cost == pytest.approx(1000 * info.input_price + 100 * info.output_price)


async def test_a_model_without_a_price_has_no_cost():
    with MockServer() as server:
        assert (await asked(server.url, name="litellm:openai/home-made")).usage.cost is None


async def test_every_attempt_is_recorded_because_litellm_makes_none_of_its_own():
    with MockServer(in_turn(Raw("busy", 500), Raw("busy", 429), "fine")) as server:
        reply = await asked(server.url, name=NAME)
    assert (len(reply.failed_attempts), len(server.requests)) == (2, 3)


async def test_retry_after_reaches_through_litellm():
    with (
        MockServer(lambda body: Raw("quota", 429, {"Retry-After": "3600"})) as server,
        pytest.raises(EndpointError, match="wait of 3600 s"),
    ):
        await asked(server.url, name=NAME)


async def test_a_dead_server_is_an_outage():
    with pytest.raises(EndpointError) as caught:
        await asked(dead_url(), name=NAME, attempts=1)
    assert caught.value.outage


async def test_the_providers_key_is_not_sent_to_another_url_and_no_key_is_shown(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with MockServer(in_turn("fine", Raw({"error": {"message": f"bad {KEY}"}}, 401))) as server:
        await asked(server.url, name=NAME)
        with pytest.raises(Misconfigured) as caught:
            await asked(server.url, name=NAME, api_key_env="OPENAI_API_KEY")
    assert [KEY in headers["Authorization"] for headers in server.headers] == [False, True]
    assert KEY not in str(caught.value)


@pytest.mark.parametrize(
    ("name", "says"),
    [
        ("litellm:ollama/gemma3:4b", "Name the model directly: gemma3:4b"),
        ("litellm:ollama_chat/gemma3:4b", "Name the model directly: gemma3:4b"),
        ("litellm:nobody/model", "knows no provider"),
        (NAME, "Set OPENAI_API_KEY"),
    ],
)
async def test_the_preflight_refuses_what_cannot_be_measured(monkeypatch, name, says):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    async with Connections() as connections:
        with pytest.raises(InputError, match=says):
            await connections.endpoint(name).describe()


async def test_claudes_refusal_of_a_temperature_is_adapted_to():
    def claude(body):
        if "temperature" in body:
            said = {"type": "invalid_request_error", "message": "`temperature` is deprecated"}
            return Raw({"type": "error", "error": said}, 400)
        usage = {"input_tokens": 9, "output_tokens": 1}
        content = [{"type": "text", "text": "Hi"}]
        return {"model": "claude", "content": content, "stop_reason": "end_turn", "usage": usage}

    with MockServer(routes={"/v1/messages": claude}) as server:
        reply = await asked(server.root, name="litellm:anthropic/claude-opus-4-8")
    assert list(map(str, reply.adaptations)) == ["temperature 0.0 dropped"]


def test_geminis_signature_goes_back_through_litellm(cli):
    bodies = []

    def gemini(body):
        bodies.append(body)
        call = {"functionCall": {"name": "get_weather", "args": {"city": "Oslo"}}}
        part = {"text": "Drizzle."} if len(bodies) > 1 else call | {"thoughtSignature": "c2ln" * 99}
        candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
        return {"candidates": [candidate], "usageMetadata": {}}

    server = cli.serve(routes={"/v1/models/gemini-3-pro-preview:generateContent": gemini})
    outcome = cli.run(f"litellm:gemini/gemini-3-pro-preview@{server.url}", "--tag", "north")
    assert outcome.status == 0, outcome.err
    assert [
        p["thoughtSignature"] for p in bodies[1]["contents"][1]["parts"] if "text" not in p
    ] == ["c2ln" * 99]
