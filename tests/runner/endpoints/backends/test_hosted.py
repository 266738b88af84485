import pytest

from tests.support.endpoints import WEATHER, asked, dead_url, described, saying
from tests.support.server import MockServer, Raw, calling, completion, in_turn
from tests.tooljudge.doctor.test_examination import able, served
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


@pytest.mark.parametrize(
    ("words", "status", "budget"),
    [
        ("--think on", 0, 2048),
        ("--think high", 0, 4096),
        ("--think high --max-tokens 2048", 0, 1024),
        ("--think on --max-tokens 1000", 2, None),
    ],
)
def test_claudes_budget_for_thinking_stays_under_the_cap(cli, words, status, budget):
    taken = []

    def claude(body):
        if body["max_tokens"] <= body["thinking"]["budget_tokens"]:
            said = "`max_tokens` must be greater than `thinking.budget_tokens`."
            return Raw({"type": "error", "error": {"message": said}}, 400)
        taken.append(body["thinking"]["budget_tokens"])
        usage = {"input_tokens": 99, "output_tokens": 1}
        content = [{"type": "text", "text": "Hi"}]
        return {"model": "claude", "content": content, "stop_reason": "end_turn", "usage": usage}

    server = cli.serve(routes={"/v1/messages": claude})
    name = f"litellm:anthropic/claude-sonnet-4-5@{server.root}"
    assert cli.run(name, "--limit", 1, *words.split()).status == status
    assert set(taken) == {budget} - {None}


@pytest.mark.parametrize("name", ["litellm:openai/gpt-5", "gpt-5"])
def test_a_cap_too_low_for_gpt_5_is_raised_and_no_made_up_reply_is_believed(cli, name):
    def gpt_5(body):
        if (body.get("max_tokens") or body["max_completion_tokens"]) < 20:
            said = (
                "Could not finish the message because max_tokens or model output limit was reached."
            )
            return Raw({"error": {"message": said, "type": "invalid_request_error"}}, 400)
        return served(able)(body)

    server = cli.serve(gpt_5)
    assert "The set-up is sound" in cli.ok("doctor", f"{name}@{server.url}").out
