"""The endpoints against a real Ollama, whose default context is 4,096 tokens."""

import json
import os
from urllib.request import ProxyHandler, build_opener

import pytest
from pydantic import Field

from tests.support.endpoints import WEATHER, described, reaching, saying
from tooljudge.conversations.base.errors import InputError
from tooljudge.runner.endpoints.base import ContextExceeded, Request, Sampling
from tooljudge.runner.endpoints.structured import ResponseModel, ask

URL = os.environ.get("TOOLJUDGE_LIVE_URL", "").rstrip("/").removesuffix("/v1")
MODEL = os.environ.get("TOOLJUDGE_LIVE_MODEL", "smollm2:135m-q8_0")
BRIEF = Sampling(max_tokens=24)

pytestmark = [pytest.mark.live, pytest.mark.skipif(not URL, reason="TOOLJUDGE_LIVE_URL is not set")]


@pytest.fixture
async def model():
    async with reaching(f"{URL}/v1", name=MODEL) as endpoint:
        yield endpoint


def installed():
    with build_opener(ProxyHandler({})).open(f"{URL}/api/tags") as response:
        return {tag["name"]: tag["digest"] for tag in json.load(response)["models"]}


def digits(messages):
    """Each message is 500 tokens or more, since digits are a token each."""
    roles = ("user", "assistant")
    turns = [{"role": roles[n % 2], "content": "1 2 3 4 5 " * 50} for n in range(messages)]
    return Request(messages=turns, sampling=Sampling(max_tokens=4))


async def test_the_preflight_reads_the_models_metadata(model):
    info = await model.describe()
    assert (info.server, info.digest) == ("ollama", installed()[MODEL])
    assert info.context <= info.max_context


async def test_a_missing_model_is_named():
    with pytest.raises(InputError, match="ollama pull no-such-model"):
        await described(f"{URL}/v1", name="no-such-model")


async def test_raw_text_comes_back_when_tools_are_sent(model):
    reply = await model.complete(saying("Weather in Paris?", tools=[WEATHER], sampling=BRIEF))
    assert reply.raw_text
    assert reply.message["content"].strip() in reply.raw_text


async def test_a_structured_reply_is_valid(model):
    class Rating(ResponseModel, extra="forbid"):
        stars: int = Field(ge=1, le=5)

    rating = await ask(model, saying("Rate pizza, as JSON.").messages, Rating, sampling=BRIEF)
    assert 1 <= rating.stars <= 5


async def test_a_conversation_longer_than_the_default_context_is_read_whole(model):
    before = installed()
    await model.complete(saying(sampling=BRIEF))
    reply = await model.complete(digits(9))
    assert reply.usage.prompt_tokens >= 9 * 500
    assert installed() == before


async def test_a_conversation_past_the_models_maximum_is_refused(model):
    maximum = (await model.describe()).max_context
    with pytest.raises(ContextExceeded, match="its maximum"):
        await model.complete(digits(maximum // 1000 * 2 + 3))
