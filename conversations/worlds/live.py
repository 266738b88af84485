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
from tooljudge.conversations.model.schemas import argument_problems
from tooljudge.conversations.model.transcript import Transcript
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
        # A benchmark's own rule is plain equality.
        is_exact = self._scenario.benchmark is not None
        made = changes(self._start, await self.world.state(), self._scenario.ignore, exact=is_exact)
        if is_exact:
            return made
        return [replace(one, new=without_clock(one.new, self._began, time.time())) for one in made]

    async def differences(self, turn: int) -> tuple[str, ...]:
        """From the state that the reference calls up to the end of this turn leave."""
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
        reference = await self.reference(scenario) if scenario.has_live_state else Reference()
        async with self._watched(scenario) as watched:
            watched.reference = reference
            yield watched

    async def reference(self, scenario: Scenario) -> Reference:
        key = scenario.replace(system="").fingerprint()
        async with self._locks.setdefault(key, asyncio.Lock()):
            if key not in self._references:
                first = await self._play_reference(scenario)
                if any(first.changes) and scenario.benchmark is None:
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

    async def replayed(self, transcript: Transcript) -> Transcript:
        """A recorded conversation, with the states that its calls leave in a fresh world."""
        scenario, states = transcript.scenario, {}
        async with self.fresh(scenario) as watched:
            for index, turn in enumerate(scenario.turns):
                replies = [reply for _, reply in transcript.replies() if reply.turn == index]
                for call in (call for reply in replies for call in reply.calls):
                    tool = scenario.tool(call.name)
                    is_valid = tool and (
                        scenario.benchmark or not argument_problems(tool, call.arguments)
                    )
                    if tool and tool.binding and is_valid:
                        await watched.world.answer(tool, call)
                if replies and turn.expect and turn.expect.same_state:
                    states[index] = await watched.differences(index)
        return transcript.replace(state_differences=states)

    @asynccontextmanager
    async def _watched(self, scenario: Scenario) -> AsyncIterator[WatchedWorld]:
        async with self._open(scenario) as world:
            start = await world.state() if scenario.has_live_state else {}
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
