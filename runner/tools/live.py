"""The live world of a user's own tools. It is used only where the user has opted in."""

import asyncio
import re
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import (
    AsyncExitStack,
    ExitStack,
    aclosing,
    asynccontextmanager,
    contextmanager,
    redirect_stdout,
)
from pathlib import Path
from typing import Self

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.jsontext import dumps, storable
from tooljudge.conversations.base.record import Json, JsonObject, digest_of
from tooljudge.conversations.base.secrets import Masker
from tooljudge.conversations.model.message import Call, ToolResult
from tooljudge.conversations.model.scenario import Binding, Scenario, Tool
from tooljudge.conversations.suite.toolsources.sandbox import VARIABLE, Sandbox, listing
from tooljudge.runner.tools.connections import ToolConnections
from tooljudge.runner.tools.contents import Contents
from tooljudge.runner.tools.isolation import HOW_TO_ISOLATE

CALL_SECONDS = 60.0
_MOST_STARTING = 4
"""Servers that start at once. Dozens would slow each other past their time limit."""
_GENERATED = re.compile(r"(?=[\w.:-]*\d)[\w.:-]{5,}")
"""A time or a random id, which differs between two worlds that are both fresh."""


class LiveTools:
    """What the worlds of one run have in common. On leaving it stops and deletes all of that."""

    def __init__(self, timeout: float = CALL_SECONDS) -> None:
        self.timeout = timeout
        self._starting = asyncio.Semaphore(_MOST_STARTING)
        self.shared = ToolConnections(self._starting)
        self._snapshots: dict[str, tuple[Sandbox, object]] = {}
        self._resetting = asyncio.Lock()
        self._results: dict[str, str] = {}
        self._writers: set[str] = set()
        self._running = 0
        self._redirection = ExitStack()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *raised: object) -> None:
        try:
            await self.shared.aclose()
        finally:
            for snapshot, _ in self._snapshots.values():
                snapshot.close()

    @asynccontextmanager
    async def open(self, scenario: Scenario) -> AsyncIterator["ToolsWorld"]:
        bindings = [tool.binding for tool in scenario.tools or () if tool.binding]
        async with AsyncExitStack() as stack:
            if any(binding.reset for binding in bindings):
                # There is only one of whatever is reset.
                await stack.enter_async_context(self._resetting)
            boxes = {
                folder: stack.enter_context(self._copy(folder, scenario))
                for folder in dict.fromkeys(one.sandbox for one in bindings if one.sandbox)
            }
            own = await stack.enter_async_context(aclosing(ToolConnections(self._starting)))
            world = ToolsWorld(self, bindings, own, boxes)
            await world.start()
            yield world

    def snapshot(self, folder: str) -> Sandbox:
        """Every copy is made from this one, so the user may go on working in the folder."""
        if folder not in self._snapshots:
            self._snapshots[folder] = Sandbox(Path(folder)), listing(Path(folder))
        return self._snapshots[folder][0]

    def _copy(self, folder: str, scenario: Scenario) -> Sandbox:
        # A scenario that speaks of the folder by its own path is answered in that path.
        said = [scenario.system, *(f"{t.user} {t.goal} {t.opening}" for t in scenario.turns)]
        is_named = re.search(rf"(?<![\w/]){re.escape(folder)}(?![\w-])", " ".join(said))
        return Sandbox(Path(folder), folder if is_named else "", self.snapshot(folder).path)

    def check_folders(self) -> None:
        """A server that has the folder's path built in cannot be pointed at a copy."""
        for folder, (_, before) in self._snapshots.items():
            if listing(Path(folder)) != before:
                raise InputError(
                    "the folder itself changed while the tools were tried on a copy",
                    f"If they did that, have them take its path from {VARIABLE} or an argument.",
                    file=folder,
                )

    def check_fresh(self, history: str, tool: Tool, result: ToolResult) -> None:
        """Only a second conversation can show that a new process was not a new world."""
        outcome = digest_of(str(result.error), _GENERATED.sub("", dumps(result.value)))
        if self._results.setdefault(history, outcome) != outcome and self._writers:
            raise InputError(
                f"after the same calls, {tool.name} gave two conversations different results, so "
                f"what {', '.join(sorted(self._writers))} did outlives a conversation",
                f"Models cannot be ranked on that. {HOW_TO_ISOLATE}",
            )
        if not tool.read_only:
            self._writers.add(tool.name)

    @contextmanager
    def prints_to_stderr(self) -> Iterator[None]:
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


class ToolsWorld:
    def __init__(
        self,
        run: LiveTools,
        bindings: list[Binding],
        own: ToolConnections,
        boxes: dict[str, Sandbox],
    ) -> None:
        self._run, self._bindings, self._own, self._boxes = run, bindings, own, boxes
        self._contents = {folder: Contents(box.path) for folder, box in boxes.items()}
        self._state: JsonObject | None = None
        """As it was after the last call that could change it."""
        self._history = ""

    async def start(self) -> None:
        """What the tools write as they start belongs to the first state."""
        for binding in self._bindings:
            if binding.sandbox and not binding.outside:
                await self._own.caller(binding, self._boxes[binding.sandbox])
        for hook, binding in {one.reset: one for one in self._bindings if one.reset}.items():
            await self._hook(hook, binding)

    async def answer(self, tool: Tool, call: Call) -> ToolResult:
        """A tool that cannot be loaded is InputError."""
        binding = tool.binding
        if binding is None:
            raise ValueError(f"the tool '{tool.name}' has no code to execute")
        arguments = {binding.renamed.get(key, key): item for key, item in call.arguments.items()}
        is_watched = binding.shows_state and not tool.read_only
        before = (self._state or await self.state()) if is_watched else None
        value, failed = await self._execute(binding, arguments)
        result = ToolResult(
            call_id=call.id,
            name=call.name,
            value=value,
            error=failed,
            executed=True,
            changed_nothing=is_watched and before == await self.state(),
        )
        self._history = digest_of(self._history, binding.fingerprint(), dumps(arguments))
        if not (binding.sandbox or binding.reset or binding.shared):
            self._run.check_fresh(self._history, tool, result)
        return result

    async def state(self) -> JsonObject:
        parts = {}
        for folder, box in self._boxes.items():
            parts[folder] = box.outward(await asyncio.to_thread(self._contents[folder].read))
        for hook, binding in {one.state: one for one in self._bindings if one.state}.items():
            value = await self._hook(hook, binding)
            parts[hook] = value if isinstance(value, dict) else {"state": value}
        self._state = next(iter(parts.values())) if len(parts) == 1 else _by_name(parts)
        return self._state

    async def _hook(self, hook: str, source: Binding) -> Json:
        path, _, name = hook.rpartition(":")
        binding = Binding(kind="python", name=name, path=path, sandbox=source.sandbox)
        value, failed = await self._execute(
            binding.replace(per_conversation=source.per_conversation), {}
        )
        if failed:
            raise InputError(f"{name}() failed: {dumps(value)}", "Mend the function.", file=path)
        return value

    async def _execute(self, binding: Binding, arguments: JsonObject) -> tuple[Json, bool]:
        box = self._boxes.get(binding.sandbox) if binding.per_conversation else None
        connections = self._own if binding.per_conversation else self._run.shared
        # Loading a file or starting a server does not count against a call's time.
        caller = await connections.caller(binding, box)
        limit = asyncio.timeout(self._run.timeout)
        try:
            async with limit:
                with self._run.prints_to_stderr():
                    value, failed = await caller(
                        binding.name, box.inward(arguments) if box else arguments
                    )
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            said = f"No result in {self._run.timeout:g} seconds." if limit.expired() else str(error)
            said = Masker()(said)
            value, failed = storable({"name": type(error).__name__, "message": said}), True
        return box.outward(value) if box else value, failed


def _by_name(parts: JsonObject) -> JsonObject:
    """Under the last part of each path, if that tells them apart."""
    named = {Path(path).name: part for path, part in parts.items()}
    return named if len(named) == len(parts) else parts
