import asyncio
import random
import time
from email.utils import formatdate

import pytest

from tests.support.endpoints import asked, dead_url, quick, reaching, saying
from tests.support.server import MockServer, Raw, calling, completion, in_turn
from tooljudge.runner.endpoints.base import (
    ContextExceeded,
    EndpointError,
    Misconfigured,
    Refused,
    Sampling,
)
from tooljudge.runner.endpoints.connect import Connections
from tooljudge.runner.endpoints.faults import retry_after


def error(status, message, **headers):
    return Raw({"error": {"message": message}}, status, headers)


async def test_a_reply_is_kept_as_it_arrived():
    message = calling(("nope", '{"city": "Par'))
    with MockServer(lambda body: message) as server:
        reply = await asked(server.url, saying(sampling=Sampling(seed=7, max_tokens=99)))
    assert reply.message == message
    assert server.requests == [
        {"model": "m", "messages": saying().messages, "temperature": 0, "seed": 7, "max_tokens": 99}
    ]


@pytest.mark.parametrize(
    "fault",
    [
        error(500, "busy"),
        error(429, "busy"),
        error(200, "busy"),
        Raw({"choices": [], "note": "busy"}),
        Raw('{"choices": [{"busy'),
        Raw("<html>busy</html>", 502),
    ],
)
async def test_a_passing_fault_is_retried_and_recorded_in_the_servers_words(fault):
    with MockServer(in_turn(fault, "fine")) as server:
        reply = await asked(server.url)
    assert reply.message["content"] == "fine"
    assert ["busy" in attempt for attempt in reply.failed_attempts] == [True]


async def test_a_dropped_connection_is_retried():
    with MockServer(in_turn(Raw(disconnect=True), "fine")) as server:
        assert (await asked(server.url)).message["content"] == "fine"


async def test_nearly_every_request_survives_thirty_percent_faults():
    dice = random.Random(0)

    def flaky(body):
        return error(dice.choice([429, 500, 503]), "busy") if dice.random() < 0.3 else "fine"

    with MockServer(flaky) as server:
        async with reaching(server.url) as endpoint:
            results = await asyncio.gather(
                *(endpoint.complete(saying()) for _ in range(400)), return_exceptions=True
            )
    failures = [result for result in results if isinstance(result, EndpointError)]
    assert len(failures) <= 2
    assert not any(failure.outage for failure in failures)


async def test_retry_after_is_honoured():
    times = []

    def limited(body):
        times.append(time.monotonic())
        return error(429, "slow down", **{"Retry-After": "0.2"}) if len(times) == 1 else "fine"

    with MockServer(limited) as server:
        await asked(server.url)
    assert times[1] - times[0] >= 0.19


def test_retry_after_may_be_a_date_or_nonsense():
    assert retry_after({"retry-after": formatdate(time.time() + 100)}) == pytest.approx(100, abs=20)
    assert [retry_after({"retry-after": text}) for text in ("soon", "-1", "nan", "")] == [None] * 4


async def test_a_very_long_retry_after_is_an_outage_and_is_still_honoured():
    with MockServer(lambda body: error(429, "quota", **{"Retry-After": "3600"})) as server:
        async with reaching(server.url) as endpoint:
            for _ in range(2):
                with pytest.raises(EndpointError, match="quota") as caught:
                    await endpoint.complete(saying())
                assert caught.value.outage
    assert len(server.requests) == 1


async def test_a_refused_connection_is_an_outage():
    with pytest.raises(EndpointError, match="connection refused") as caught:
        await asked(dead_url())
    assert caught.value.outage


async def test_a_server_that_keeps_failing_becomes_an_outage_then_fails_fast_until_it_is_back():
    outages = []
    with MockServer(lambda body: error(503, "down")) as server:
        async with reaching(server.url, attempts=4) as endpoint:
            for _ in range(5):
                with pytest.raises(EndpointError) as caught:
                    await endpoint.complete(saying())
                outages.append(caught.value.outage)
            assert len(server.requests) == 4 + 4 + 4 + 1 + 1
            server.handler = in_turn("back", error(503, "blip"), "fine")
            await endpoint.complete(saying())
            assert (await endpoint.complete(saying())).message["content"] == "fine"
    assert outages == [False, False, True, True, True]


async def test_a_hung_reply_times_out_after_two_attempts():
    with (
        MockServer(lambda body: Raw(hang=True)) as server,
        pytest.raises(EndpointError, match=r"timeout of 0.2 s \(2 attempts\)"),
    ):
        await asked(server.url, timeout=0.2)


async def test_an_endless_reply_is_cut_off_and_not_asked_for_again():
    with (
        MockServer(lambda body: Raw(endless=True)) as server,
        pytest.raises(EndpointError, match="more than 8 MiB"),
    ):
        await asked(server.url)
    assert len(server.requests) == 1


async def test_models_on_one_server_share_its_concurrency_and_wait_off_the_clock():
    async def slow(body):
        await asyncio.sleep(0.05)
        return "fine"

    with MockServer(slow) as server:
        async with Connections() as connections:
            settings = [quick(server.url, concurrency=2, timeout=0.6, attempts=1)]
            both = [connections.endpoint(name, settings) for name in "ab"]
            replies = await asyncio.gather(*(model.complete(saying()) for model in both * 14))
    assert (len(replies), server.most_at_once) == (28, 2)


@pytest.mark.parametrize(
    ("fault", "kind", "says"),
    [
        (error(404, "model 'm' not found"), Misconfigured, "tooljudge doctor"),
        (error(401, "who?"), Misconfigured, "api_key_env"),
        (error(403, "no"), Misconfigured, "api_key_env"),
        (error(400, "m does not support tools"), Misconfigured, "--protocol prompted"),
        (error(500, "tools param requires --jinja flag"), Misconfigured, "--protocol prompted"),
        (error(429, "insufficient_quota"), Misconfigured, "insufficient_quota"),
        (error(400, "exceeds the available context size"), ContextExceeded, "--ctx-size"),
        (error(400, "roles must alternate"), Refused, "roles must alternate"),
        (error(400, "invalid tool call arguments"), Refused, "invalid tool call"),
    ],
)
async def test_a_lasting_fault_is_not_retried_and_says_what_to_do(fault, kind, says):
    with MockServer(lambda body: fault) as server, pytest.raises(kind, match=says):
        await asked(server.url)
    assert len(server.requests) == 1


async def test_a_base_url_without_v1_gets_the_suggestion():
    with MockServer() as server, pytest.raises(Misconfigured, match=f"try {server.url}"):
        await asked(server.root)


@pytest.mark.parametrize(
    "fault",
    [
        Raw({"error": "error parsing tool call: raw='{\"a\": ]', err=invalid character"}, 500),
        error(500, 'Failed to parse input at pos 12: {"a": ]'),
        Raw({"error": {"message": "Failed to call", "failed_generation": '{"a": ]'}}, 400),
    ],
)
async def test_a_call_that_the_servers_parser_rejects_is_an_outcome(fault):
    with MockServer(lambda body: fault) as server:
        reply = await asked(server.url)
    assert reply.rejected
    assert (reply.raw_text, len(server.requests)) == ('{"a": ]', 1)


@pytest.mark.parametrize(
    ("reason", "tokens", "truncated"), [("length", 3, True), ("stop", 8, True), ("stop", 7, False)]
)
async def test_reaching_the_cap_is_truncation_whatever_the_server_says(reason, tokens, truncated):
    with MockServer(lambda body: Raw(completion("hi", reason, completion_tokens=tokens))) as server:
        reply = await asked(server.url, saying(sampling=Sampling(max_tokens=8)))
    assert reply.truncated is truncated


async def test_odd_usage_and_broken_text_can_still_be_stored():
    body = completion("a\ud800", prompt_tokens="many", completion_tokens=-1)
    with MockServer(lambda _: Raw(body)) as server:
        reply = await asked(server.url)
    assert "a\ufffd" in reply.to_json()
    assert (reply.usage.prompt_tokens, reply.usage.completion_tokens) == (None, None)


async def test_the_newer_cap_is_used_where_the_server_asks_for_it():
    refusal = error(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
    with MockServer(lambda body: refusal if "max_tokens" in body else "fine") as server:
        await asked(server.url)
    assert server.requests[1]["max_completion_tokens"] == 2048


async def test_a_servers_words_cannot_drive_the_terminal():
    with (
        MockServer(lambda body: error(400, "\x1b[2Jbad\n" + "x" * 9000)) as server,
        pytest.raises(Refused) as caught,
    ):
        await asked(server.url)
    assert str(caught.value).isprintable()
    assert len(str(caught.value)) < 500
