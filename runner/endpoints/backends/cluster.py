"""Requests as tasks on a Dask cluster, for servers that only their own host can reach.

The driver plays the conversations and is the only writer. A worker only carries a request.
"""

import asyncio
import os
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache
from operator import methodcaller
from typing import Any, TypeVar

from tooljudge.conversations.base.errors import InputError, missing_extra
from tooljudge.runner.endpoints.backends.direct import Direct
from tooljudge.runner.endpoints.base import Endpoint, EndpointError, ModelInfo, Reply, Request
from tooljudge.runner.endpoints.pool import Pool
from tooljudge.runner.endpoints.settings import EndpointSettings, checked_url, public_url

T = TypeVar("T")
_Job = Callable[[Endpoint], Awaitable[T]]

WORKER_URL = "TOOLJUDGE_WORKER_URL"
CONNECT_SECONDS = 10.0
ROLL_CALL_SECONDS = 0.5


class Cluster:
    """One scheduler's client. Dask is imported when it is first used."""

    def __init__(self, address: str) -> None:
        self.address = public_url(address) if "://" in address else address
        self.threads: dict[str, int] = {}
        """The thread count of each worker, as of the last time that the workers were listed."""
        self._client: Any = None
        self._joining = asyncio.Lock()
        self._roll_calls: asyncio.Task[None] | None = None

    def open(self, name: str, server: EndpointSettings) -> Endpoint:
        return _ClusterModel(self, name, server)

    async def list_models(self, server: EndpointSettings) -> list[ModelInfo]:
        """What any worker's server has."""
        found: dict[str, ModelInfo] = {}
        problems = []
        for worker in await self.join():
            try:
                found |= {info.name: info for info in await self.run(worker, _list, server)}
            except (InputError, EndpointError) as error:
                problems.append(f"On worker {worker}: {error}")
        if problems and not found:
            raise InputError(problems[0])
        return list(found.values())

    async def join(self) -> list[str]:
        """The workers. Raises InputError if there are none."""
        async with self._joining:
            if self._client is None:
                self._client = await self._connect()
                self.threads = await self._client.nthreads()
                self._roll_calls = asyncio.create_task(self._keep_roll())
        if not self.threads:
            raise InputError(
                f"The cluster at {self.address} has no workers",
                f"On each machine, run: dask worker {self.address}",
            )
        return sorted(self.threads)

    async def close(self) -> None:
        if self._roll_calls:
            self._roll_calls.cancel()
        if self._client:
            await self._client.close()
            self._client = None

    async def run(self, worker: str, job: Callable[..., Awaitable[T]], *arguments: object) -> T:
        """Raises what the job raised, or EndpointError if the worker or the scheduler is lost."""
        task = result = None
        try:
            task = self._client.submit(_carry, job, *arguments, workers=[worker], pure=False)
            result = asyncio.ensure_future(task.result())
            # A task that is pinned to a dead worker would wait for it for ever.
            while not result.done():
                if worker not in self.threads:
                    raise ConnectionError("it has left the cluster")
                await asyncio.wait([result], timeout=ROLL_CALL_SECONDS)
            if result.cancelled():
                raise ConnectionError("its task was cancelled")
            outcome: T | Exception = result.result()
        except Exception as error:
            raise EndpointError(f"Lost worker {worker}: {error}", outage=True) from None
        finally:
            if result is not None:
                result.cancel()
            if task is not None:
                task.release()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    async def _connect(self) -> Any:
        try:
            from distributed import Client
        except ImportError:
            raise missing_extra("cluster", "A Dask cluster") from None
        try:
            return await Client(  # type: ignore[no-untyped-call]
                self.address, asynchronous=True, set_as_default=False, timeout=CONNECT_SECONDS
            )
        except (OSError, ValueError) as error:
            raise InputError(
                f"Cannot reach the Dask scheduler at {self.address}: {error}",
                "Start it, and give its address like tcp://10.0.0.5:8786",
            ) from None

    async def _keep_roll(self) -> None:
        while True:
            await asyncio.sleep(ROLL_CALL_SECONDS)
            try:
                self.threads = await asyncio.wait_for(self._client.nthreads(), CONNECT_SECONDS * 3)
            except Exception:
                self.threads = {}


class _WorkerModel:
    """A model on one worker's own server."""

    def __init__(self, cluster: Cluster, worker: str, name: str, server: EndpointSettings) -> None:
        self._cluster = cluster
        self._worker = worker
        self._target = (name, server)
        self._reserved = 0
        self.concurrency = 1

    def reserve(self, tokens: int) -> None:
        self._reserved = max(self._reserved, tokens)

    async def describe(self) -> ModelInfo:
        try:
            info, slots = await self._run(_describe)
        except (InputError, EndpointError) as error:
            raise InputError(f"On worker {self._worker}: {error}") from None
        self.concurrency = min(slots, self._cluster.threads.get(self._worker, 1))
        return info.replace(endpoint=f"{info.endpoint} through {self._cluster.address}")

    async def complete(self, request: Request) -> Reply:
        reply: Reply = await self._run(methodcaller("complete", request))
        return reply

    async def release(self) -> None:
        if self._worker in self._cluster.threads:
            with suppress(EndpointError, TimeoutError):
                await asyncio.wait_for(self._run(methodcaller("release")), CONNECT_SECONDS / 5)

    async def _run(self, job: _Job[T]) -> T:
        return await self._cluster.run(self._worker, _use, *self._target, self._reserved, job)


class _ClusterModel(Pool):
    """A pool of every worker, which takes in those that join or restart during a run."""

    def __init__(self, cluster: Cluster, name: str, server: EndpointSettings) -> None:
        super().__init__()
        self._cluster = cluster
        self._target = (name, server)
        self._workers: set[str] = set()
        self._info: ModelInfo | None = None
        self._describing = asyncio.Lock()

    async def describe(self) -> ModelInfo:
        for model in self._newcomers(await self._cluster.join()):
            self.add(model)
        self._info = await super().describe()
        return self._info

    async def complete(self, request: Request) -> Reply:
        async with self._describing:
            try:
                first = self._info or await self.describe()
            except InputError as error:
                raise EndpointError(str(error), outage=True) from None
        for model in self._newcomers(list(self._cluster.threads)):
            with suppress(InputError):
                info = await model.describe()
                if (info.digest, info.quantisation) == (first.digest, first.quantisation):
                    self.add(model)
        return await super().complete(request)

    def _newcomers(self, workers: list[str]) -> list[_WorkerModel]:
        new = [worker for worker in workers if worker not in self._workers]
        self._workers.update(new)
        return [_WorkerModel(self._cluster, worker, *self._target) for worker in new]


# The rest runs on a worker, whose connections last as long as its process.

_direct = Direct()
_opened = cache(_direct.open)


async def _carry(job: Callable[..., Awaitable[T]], *arguments: object) -> T | Exception:
    """Returns an expected error, which Dask would otherwise log with the request beside it."""
    try:
        return await job(*arguments)
    except (InputError, EndpointError) as error:
        return error


def _local(server: EndpointSettings) -> EndpointSettings:
    own = os.environ.get(WORKER_URL)
    return server.replace(cluster=None, url=checked_url(own) if own else server.url)


async def _list(server: EndpointSettings) -> list[ModelInfo]:
    return await _direct.list_models(_local(server))


async def _use(name: str, server: EndpointSettings, reserved: int, job: _Job[T]) -> T:
    endpoint = _opened(name, _local(server))
    endpoint.reserve(reserved)
    return await job(endpoint)


async def _describe(endpoint: Endpoint) -> tuple[ModelInfo, int]:
    return await endpoint.describe(), endpoint.concurrency
