"""Executes the real code behind tools. It is used only where the user has opted in."""

import asyncio
import inspect
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, Self

from pydantic_core import to_json

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.jsontext import loads, storable
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.message import Call, ToolResult
from tooljudge.conversations.model.scenario import Binding, Tool
from tooljudge.conversations.suite.toolsources.mcp_server import connect
from tooljudge.conversations.suite.toolsources.python_file import (
    call_function,
    find_function,
    fresh_module,
    load_module,
)

if TYPE_CHECKING:
    from mcp import Client
    from mcp.types import CallToolResult, ContentBlock

CALL_SECONDS = 60.0
_MOST_STARTING = 4
"""Servers that start at once. Dozens would slow each other past their time limit."""


class Instances:
    """Imports of Python files and processes of MCP servers, each started on first use."""

    def __init__(self) -> None:
        self._modules: dict[str, ModuleType] = {}
        self._imports = ExitStack()
        self._clients: dict[str, asyncio.Future[Client]] = {}
        self._keepers: list[asyncio.Task[None]] = []
        self._closing = asyncio.Event()

    async def aclose(self) -> None:
        self._closing.set()
        self._imports.close()
        await asyncio.gather(*self._keepers)

    def module(self, binding: Binding) -> ModuleType:
        if not binding.per_conversation:
            return load_module(Path(binding.path))
        if binding.path not in self._modules:
            fresh = fresh_module(Path(binding.path))
            self._modules[binding.path] = self._imports.enter_context(fresh)
        return self._modules[binding.path]

    async def client(self, binding: Binding, starting: asyncio.Semaphore) -> "Client":
        server = binding.replace(name="", renamed={}).fingerprint()
        if server in self._clients:
            return await asyncio.shield(self._clients[server])
        async with starting:
            if server not in self._clients:
                ready = self._clients[server] = asyncio.get_running_loop().create_future()
                self._keepers.append(asyncio.create_task(self._keep(binding, ready)))
            return await asyncio.shield(self._clients[server])

    async def _keep(self, binding: Binding, ready: "asyncio.Future[Client]") -> None:
        """Owns one connection, which has to be opened and closed by the same task."""
        try:
            async with connect(binding) as client:
                ready.set_result(client)
                await self._closing.wait()
        except InputError as error:
            if not ready.done():
                ready.set_exception(error)


class LiveTools:
    """Calls real tools, and on leaving stops the servers that conversations share."""

    def __init__(self, timeout: float = CALL_SECONDS) -> None:
        self._timeout = timeout
        self._shared = Instances()
        self._starting = asyncio.Semaphore(_MOST_STARTING)
        self._running = 0
        self._redirection = ExitStack()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *raised: object) -> None:
        await self._shared.aclose()

    async def call(self, tool: Tool, call: Call, own: Instances | None = None) -> ToolResult:
        """What the tool raises is an error result. A tool that cannot be loaded is InputError."""
        binding = tool.binding
        if binding is None:
            raise ValueError(f"the tool '{tool.name}' has no code to execute")
        arguments = {binding.renamed.get(key, key): item for key, item in call.arguments.items()}
        execute = self._python if binding.kind == "python" else self._mcp
        limit = asyncio.timeout(None)
        try:
            async with limit:
                value, failed = await execute(own or self._shared, binding, arguments, limit)
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            said = f"No result in {self._timeout:g} seconds." if limit.expired() else str(error)
            value, failed = storable({"name": type(error).__name__, "message": said}), True
        return ToolResult(call_id=call.id, name=call.name, value=value, error=failed)

    def _start(self, limit: asyncio.Timeout) -> None:
        """Loading a file or starting a server does not count against a call's time."""
        limit.reschedule(asyncio.get_running_loop().time() + self._timeout)

    async def _python(
        self, instances: Instances, binding: Binding, arguments: JsonObject, limit: asyncio.Timeout
    ) -> tuple[Json, bool]:
        function = find_function(instances.module(binding), binding.name)
        self._start(limit)
        with self._prints_to_stderr():
            value = await _on_thread(lambda: call_function(function, arguments))
            if inspect.isawaitable(value):
                value = await value
        return loads(to_json(value, fallback=str, inf_nan_mode="null")), False

    async def _mcp(
        self, instances: Instances, binding: Binding, arguments: JsonObject, limit: asyncio.Timeout
    ) -> tuple[Json, bool]:
        client = await instances.client(binding, self._starting)
        self._start(limit)
        given = {name: value for name, value in arguments.items() if value is not None}
        result = await client.call_tool(binding.name, given)
        return _value_of(result), result.is_error

    @contextmanager
    def _prints_to_stderr(self) -> Iterator[None]:
        """Calls overlap, so the first redirects standard output and the last restores it."""
        if not self._running:
            self._redirection.enter_context(redirect_stdout(sys.stderr))
        self._running += 1
        try:
            yield
        finally:
            self._running -= 1
            if not self._running:
                self._redirection.close()


def _value_of(result: "CallToolResult") -> Json:
    """What an MCP client gives its model."""
    text = "\n".join(map(_text_of, result.content))
    said: Json = storable(text) if result.content else None
    if text.startswith(("{", "[")) or text == "null":
        with suppress(ValueError):
            said = loads(text)
    structured = storable(result.structured_content)
    if structured is None or any(part.type != "text" for part in result.content):
        return said
    # FastMCP wraps a value that is no object, and leaves it bare in the text.
    is_wrapped = isinstance(structured, dict) and list(structured) == ["result"]
    return structured["result"] if is_wrapped and said != structured else structured


def _text_of(part: "ContentBlock") -> str:
    inner = getattr(part, "resource", part)
    if isinstance(text := getattr(inner, "text", None), str):
        return text
    facts = (getattr(inner, key, None) for key in ("name", "uri", "mime_type", "description"))
    return f"[{' '.join(map(str, filter(None, (part.type, *facts))))}]"


async def _on_thread(work: Callable[[], Any]) -> Any:
    """A daemon thread, unlike asyncio.to_thread's, cannot keep the process alive by hanging."""
    done: Future[Any] = Future()
    done.set_running_or_notify_cancel()

    def run() -> None:
        try:
            done.set_result(work())
        except (SystemExit, StopIteration) as error:
            # An asyncio future cannot carry these two.
            done.set_exception(RuntimeError(f"the tool raised {error!r}"))
        except Exception as error:
            done.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(done)
