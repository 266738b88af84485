import asyncio
import os
import subprocess
import sys
from contextlib import AsyncExitStack, asynccontextmanager, suppress

import pytest

from tests.support.endpoints import dead_url, quick, saying
from tests.support.server import MockServer
from tooljudge.conversations.base.errors import InputError
from tooljudge.runner.endpoints.backends import cluster
from tooljudge.runner.endpoints.base import EndpointError
from tooljudge.runner.endpoints.connect import Connections

distributed = pytest.importorskip("distributed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


async def echo(body):
    await asyncio.sleep(0.02)
    return body["messages"][0]["content"]


@asynccontextmanager
async def scheduler():
    options = {"host": "127.0.0.1", "port": 0, "dashboard_address": "127.0.0.1:0"}
    async with distributed.Scheduler(dashboard=False, **options) as started:
        yield started


@asynccontextmanager
async def worker(address, url, key):
    command = [sys.executable, "-m", "distributed.cli.dask_worker", address, *LOOPBACK]
    process = subprocess.Popen(
        [*command, "--no-nanny", "--nthreads", "2"],
        env=os.environ | {cluster.WORKER_URL: url, "WORKER_KEY": key},
        stderr=subprocess.DEVNULL,
    )
    try:
        yield process
    finally:
        process.kill()
        process.wait()


async def until(condition):
    async with asyncio.timeout(120):
        while not condition():
            await asyncio.sleep(0.01)


async def test_a_killed_worker_and_a_dead_endpoint_lose_no_request_and_a_new_worker_is_used():
    async with AsyncExitStack() as stack:
        servers = [stack.enter_context(MockServer(echo, ["m"])) for _ in range(3)]
        head = await stack.enter_async_context(scheduler())
        workers = [
            await stack.enter_async_context(worker(head.address, server.url, f"key-{index}"))
            for index, server in enumerate(servers)
        ]
        await until(lambda: len(head.workers) == 3)
        connections = await stack.enter_async_context(Connections())
        settings = quick(dead_url(), cluster=head.address, api_key_env="WORKER_KEY")
        assert [info.name for info in await connections.list_models(settings)] == ["m"]
        with pytest.raises(InputError, match=r"On worker .* has no model 'other'"):
            await connections.endpoint("other", [settings]).describe()
        # A name that is not listed is tried once before it is refused.
        assert [server.requests.pop()["model"] for server in servers] == ["other"] * 3
        model = connections.endpoint("m", [settings])
        await model.describe()
        assert model.concurrency == 6

        # Both faults strike while a request is in flight.
        async def never(body):
            await asyncio.Event().wait()

        servers[0].handler = servers[1].handler = never
        texts = [str(number) for number in range(40)]
        replies = asyncio.gather(*(model.complete(saying(text)) for text in texts))
        await until(lambda: servers[0].requests and servers[1].requests)
        workers[0].kill()
        servers[1].stop()
        assert [reply.message["content"] for reply in await replies] == texts
        assert (len(servers[2].requests), model.concurrency) == (40, 2)
        assert {headers["Authorization"] for headers in servers[2].headers} == {"Bearer key-2"}

        workers[2].kill()
        with pytest.raises(EndpointError) as caught:
            await model.complete(saying())
        assert caught.value.outage

        await stack.enter_async_context(worker(head.address, servers[2].url, "key-3"))
        async with asyncio.timeout(120):
            while len(servers[2].requests) == 40:
                await asyncio.sleep(0.1)
                with suppress(EndpointError):
                    await model.complete(saying())
        assert servers[2].headers[-1]["Authorization"] == "Bearer key-3"


async def test_a_cluster_without_workers_is_said_plainly():
    async with scheduler() as head, Connections() as connections:
        with pytest.raises(InputError, match=f"has no workers. .* dask worker {head.address}"):
            await connections.endpoint("m", [quick(dead_url(), cluster=head.address)]).describe()


async def test_an_absent_scheduler_is_said_plainly(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.1)
    address = dead_url().replace("http", "tcp").removesuffix("/v1")
    async with Connections() as connections:
        with pytest.raises(InputError, match="Cannot reach the Dask scheduler"):
            await connections.list_models(quick(dead_url(), cluster=address))
