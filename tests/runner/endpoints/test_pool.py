import asyncio

import pytest

from tests.support.endpoints import dead_url, reaching, saying
from tests.support.server import MockServer, Raw
from tooljudge.conversations.base.errors import InputError
from tooljudge.runner.endpoints.base import EndpointError


async def slow(body):
    await asyncio.sleep(0.01)
    return "fine"


async def test_one_model_is_spread_within_each_servers_concurrency():
    with MockServer(slow) as a, MockServer(slow) as b:
        async with reaching(a.url, b.url, concurrency=2) as pool:
            await asyncio.gather(*(pool.complete(saying()) for _ in range(20)))
    assert (pool.concurrency, len(a.requests) + len(b.requests)) == (4, 20)
    assert 1 <= a.most_at_once <= 2
    assert 1 <= b.most_at_once <= 2


async def test_a_conversation_stays_on_its_server():
    with MockServer(lambda body: "a") as a, MockServer(lambda body: "b") as b:
        async with reaching(a.url, b.url) as pool:
            await asyncio.gather(*(pool.complete(saying(affinity=key)) for key in "xy"))
            later = [await pool.complete(saying(affinity=key)) for key in "yyxy"]
    assert [reply.message["content"] for reply in later] == list("bbab")


@pytest.mark.parametrize("fault", [None, Raw("broken", 500), Raw({"error": "no such model"}, 404)])
async def test_a_server_that_fails_is_retired_and_loses_no_request(fault):
    with MockServer(lambda body: fault) as bad, MockServer(slow) as good:
        async with reaching(bad.url, good.url, concurrency=2, attempts=2) as pool:
            await pool.describe()
            if fault is None:
                bad.stop()
            replies = await asyncio.gather(*(pool.complete(saying()) for _ in range(30)))
    assert [reply.message["content"] for reply in replies] == ["fine"] * 30
    assert len(bad.requests) <= 8


async def test_the_preflight_goes_on_without_a_dead_server_and_says_so(caplog):
    with MockServer() as server:
        async with reaching(dead := dead_url(), server.url) as pool:
            assert (await pool.describe()).endpoint == server.url
    assert dead in caplog.text


async def test_with_every_server_down_it_is_an_outage():
    async with reaching(dead_url(), dead_url()) as pool:
        errors = await asyncio.gather(
            *(pool.complete(saying()) for _ in range(20)), return_exceptions=True
        )
    assert all(isinstance(error, EndpointError) and error.outage for error in errors)


async def test_different_builds_are_not_mixed_under_one_name():
    with (
        MockServer(models={"m": {"quantisation": "Q4_0"}}, ollama=True) as a,
        MockServer(models={"m": {"quantisation": "Q8_0"}}, ollama=True) as b,
    ):
        async with reaching(a.url, b.url) as pool:
            with pytest.raises(InputError, match="differs in quantisation"):
                await pool.describe()
