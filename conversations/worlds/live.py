"""Live worlds: real code answers the calls, and the state that it leaves decides."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass, field, replace
from typing import Protocol

from tooljudge.conversations.base.jsontext import leaves
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.expected.steps import reference_calls
from tooljudge.conversations.model.message import Call, ToolResult
from tooljudge.conversations.model.scenario import ExpectedCall, Scenario, Tool
from tooljudge.conversations.worlds.benchmark import BenchmarkWorld
from tooljudge.conversations.worlds.changes import Change, changes, compare, words_in
from tooljudge.conversations.worlds.clock import without_clock


class LiveWorld(Protocol):
    """One conversation's own copy of some real tools. It answers those that have a `binding`."""

    async def answer(self, tool: Tool, call: Call) -> ToolResult:
        """What the tool raises is an error result."""

    async def state(self) -> JsonObject:
        """A value that later calls do not alter."""


OpenWorld = Callable[[Scenario], AbstractAsyncContextManager[LiveWorld]]
"""Starts a world afresh, and cleans up after it."""


@dataclass
class Reference:
    """What a scenario's reference calls did, turn by turn."""

    steps: list[list[tuple[ExpectedCall, Call, ToolResult]]] = field(default_factory=list)
    changes: list[list[Change]] = field(default_factory=list)
    """Since the start of the conversation."""
    steady_words: list[set[str] | None] = field(default_factory=list)
    """For a turn in which the tools make up values, as `compare` takes them."""
    unsteady: list[str] = field(default_factory=list)
    """How a second play differed even so. No target could be held to such a state."""

    def differences(self, turn: int, made: Sequence[Change]) -> list[str]:
        return compare(self.changes[turn], made, self.steady_words[turn], set(self._given()))

    def _given(self) -> Iterator[tuple[str, Json]]:
        for _, call, _ in (step for steps in self.steps for step in steps):
            yield from ((str(at[-1]), v) for at, v in leaves(call.arguments) if type(v) is int)


class WatchedWorld:
    """A world in play, whose state can be set beside the reference's."""

    def __init__(self, scenario: Scenario, world: LiveWorld, start: JsonObject, began: float):
        self.world = world
        self.reference = Reference()
        self._scenario, self._start, self._began = scenario, start, began

    async def changes(self) -> list[Change]:
        made = changes(self._start, await self.world.state(), self._scenario.ignore)
        return [replace(one, new=without_clock(one.new, self._began, time.time())) for one in made]

    async def differences(self, turn: int) -> tuple[str, ...]:
        """From the state that the reference calls up to the end of this turn leave."""
        if isinstance(self.world, BenchmarkWorld):
            return self.world.differences(turn)
        return tuple(self.reference.differences(turn, await self.changes()))


class LiveWorlds:
    """Opens worlds, and works out each scenario's reference once for all who play it."""

    def __init__(self, open_world: OpenWorld) -> None:
        self._open = open_world
        self._references: dict[str, Reference] = {}
        self._locks: dict[str, asyncio.Lock] = {}

    @asynccontextmanager
    async def fresh(self, scenario: Scenario) -> AsyncIterator[WatchedWorld]:
        # The reference comes first, since some worlds can be open only one at a time.
        reference = await self.reference(scenario) if _needs_reference(scenario) else Reference()
        async with self._watched(scenario) as watched:
            watched.reference = reference
            yield watched

    async def reference(self, scenario: Scenario) -> Reference:
        key = scenario.replace(system="").fingerprint()
        async with self._locks.setdefault(key, asyncio.Lock()):
            if key not in self._references:
                first = await self._play_reference(scenario)
                if any(first.changes):
                    # What a second play does otherwise, such as a random id, no target can match.
                    second = await self._play_reference(scenario)
                    first.steady_words = [
                        words_in(one) & words_in(other) if compare(one, other) else None
                        for one, other in zip(first.changes, second.changes, strict=True)
                    ]
                    first.unsteady = [
                        line
                        for turn, made in enumerate(second.changes)
                        for line in first.differences(turn, made)
                    ]
                self._references[key] = first
        return self._references[key]

    @asynccontextmanager
    async def _watched(self, scenario: Scenario) -> AsyncIterator[WatchedWorld]:
        async with self._open(scenario) as world:
            start = await world.state() if _needs_reference(scenario) else {}
            yield WatchedWorld(scenario, world, start, time.time())

    async def _play_reference(self, scenario: Scenario) -> Reference:
        reference = Reference()
        async with self._watched(scenario) as watched:
            for turn in scenario.turns:
                reference.steps.append(steps := [])
                for step, call in reference_calls(turn):
                    if (tool := scenario.tool(call.name)) and tool.binding:
                        steps.append((step, call, await watched.world.answer(tool, call)))
                is_compared = turn.expect and turn.expect.same_state
                reference.changes.append(await watched.changes() if is_compared else [])
                reference.steady_words.append(None)
        return reference


def _needs_reference(scenario: Scenario) -> bool:
    """A benchmark's world compares its state with gold's by itself."""
    return scenario.has_live_state and scenario.harness is None
