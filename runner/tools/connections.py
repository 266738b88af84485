"""Imports of Python files and processes of MCP servers, each started on first use."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from functools import partial
from pathlib import Path

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.scenario import Binding
from tooljudge.conversations.suite.toolsources.mcp_server import (
    START_SECONDS,
    Caller,
    call_tool,
    connect,
)
from tooljudge.conversations.suite.toolsources.python_file import fresh_module, load_module
from tooljudge.conversations.suite.toolsources.python_host import host_command
from tooljudge.conversations.suite.toolsources.python_tools import calling
from tooljudge.conversations.suite.toolsources.sandbox import Sandbox
from tooljudge.runner.host import Host

_NO_LIMIT = 86_400.0
"""The caller keeps the time."""


class ToolConnections:
    def __init__(self, starting: asyncio.Semaphore) -> None:
        self._starting = starting
        self._callers: dict[object, asyncio.Future[Caller]] = {}
        self._keepers: dict[object, asyncio.Task[None]] = {}
        self._closing = asyncio.Event()

    async def caller(self, binding: Binding, box: Sandbox | None) -> Caller:
        key = (binding.path, binding.server, binding.command, binding.url, binding.directory, box)
        if key not in self._callers:
            ready = self._callers[key] = asyncio.get_running_loop().create_future()
            self._keepers[key] = asyncio.create_task(self._keep(_opened(binding, box), ready))
        return await asyncio.shield(self._callers[key])

    async def aclose(self) -> None:
        self._closing.set()
        for key, keeper in self._keepers.items():
            if not self._callers[key].done():
                keeper.cancel()
        # Unlike `gather`, this lets the processes end in order even if it is cancelled.
        if self._keepers:
            await asyncio.wait(self._keepers.values())

    async def _keep(
        self, opened: AbstractAsyncContextManager[Caller], ready: "asyncio.Future[Caller]"
    ) -> None:
        """Owns one connection, which has to be opened and closed by the same task."""
        await self._starting.acquire()
        is_starting = True
        try:
            async with opened as caller:
                self._starting.release()
                is_starting = False
                ready.set_result(caller)
                await self._closing.wait()
        except Exception as error:
            if not ready.done():
                ready.set_exception(error)
        finally:
            if is_starting:
                self._starting.release()


@asynccontextmanager
async def _opened(binding: Binding, box: Sandbox | None) -> AsyncIterator[Caller]:
    path = Path(binding.path)
    if binding.kind == "mcp":
        async with connect(binding, box) as client:
            yield partial(call_tool, client, verbatim=box is not None)
    elif box:
        async with _hosted(binding.path, box) as caller:
            yield caller
    else:
        is_fresh = binding.per_conversation
        with fresh_module(path) if is_fresh else nullcontext(load_module(path)) as module:
            async with calling(module, on_threads=True) as caller:
                yield caller


@asynccontextmanager
async def _hosted(file: str, box: Sandbox) -> AsyncIterator[Caller]:
    host = await Host.start(host_command(file, box))

    async def call(name: str, arguments: JsonObject) -> tuple[Json, bool]:
        if host.is_closed:
            raise RuntimeError("the tools stopped at an earlier call")
        try:
            event = await host.ask({"name": name, "arguments": arguments}, _NO_LIMIT)
        except asyncio.CancelledError:
            # Its late answer would be taken for that of the next call.
            await host.close(gently=False)
            raise
        if "refused" in event:
            raise InputError(**event["refused"])
        if "result" not in event:
            raise RuntimeError(event.get("failed"))
        return event["result"][0], event["result"][1]

    try:
        event = await host.ask(None, START_SECONDS)
        if "loaded" not in event:
            problem = f"the file cannot be imported: {event.get('failed', 'it hung')}"
            raise InputError(**event.get("refused", {"problem": problem, "file": file}))
        yield call
    finally:
        await host.close(gently=True)
