"""Answers the target's calls: from the script, from real code, or through the tester."""

from collections.abc import Sequence

from tooljudge.conversations.base.record import Json, digest_of
from tooljudge.conversations.model.message import Call, Message, ToolResult
from tooljudge.conversations.model.scenario import Scenario, Tool
from tooljudge.conversations.model.schemas import argument_problems
from tooljudge.conversations.worlds.live import LiveWorld
from tooljudge.conversations.worlds.scripted import ToolResponse, World, acknowledgement, failure
from tooljudge.runner.endpoints.base import Journal
from tooljudge.runner.tester import Tester

_UNREADABLE = "A call could not be read. Send it again in the required format."


class Diverged(Exception):
    """Calls that were made again gave other results, so the journal's no longer hold."""


class Toolbox:
    def __init__(
        self,
        scenario: Scenario,
        tester: Tester | None,
        journal: Journal | None,
    ) -> None:
        self._scenario = scenario
        self._tester = tester
        self.live: LiveWorld | None = None
        self._journal = journal
        self.world = World(scenario)
        self._improvised: list[tuple[Call, ToolResult]] = []
        self._executed = 0
        self._recalled: list[tuple[Tool, Call, ToolResult]] = []

    async def answer(self, reply: Message, expected_results: Sequence[Json]) -> list[ToolResult]:
        """For a reply without calls, the late results that are still owed, if any."""
        answers = [
            await self._answer(call, expected, reply.turn or 0)
            for call, expected in zip(reply.calls, expected_results, strict=True)
        ]
        results = self.world.deliver(answers)
        if reply.unreadable:
            results.append(failure(Call(name=""), "UnreadableCall", _UNREADABLE, rejected=True))
        return results

    async def _answer(self, call: Call, expected_result: Json, turn: int) -> ToolResponse:
        tool = self._scenario.tool(call.name)
        if tool is None:
            said = f"There is no function called {call.name}."
            return ToolResponse(failure(call, "UnknownTool", said, rejected=True))
        if expected_result is None and (problems := argument_problems(tool, call.arguments)):
            return ToolResponse(
                failure(call, "InvalidArguments", "; ".join(problems), rejected=True)
            )
        scripted = self.world.answer(call, expected_result)
        if self.live and tool.binding and not (scripted and scripted.result.transient):
            return ToolResponse(await self._execute(self.live, tool, call))
        if scripted:
            return scripted
        if self._tester is None:
            return ToolResponse(acknowledgement(call))
        turns = self._scenario.turns[: turn + 1]
        result = await self._tester.play_tool(tool, call, turns, self._improvised)
        self._improvised.append((call, result))
        return ToolResponse(result)

    async def _execute(self, live: LiveWorld, tool: Tool, call: Call) -> ToolResult:
        """Real code may change things, so a resumed conversation runs it again only if it must."""
        binding, scenario = tool.binding, self._scenario
        assert binding
        is_repeatable = binding.sandbox or binding.reset or scenario.benchmark
        if self._journal is None or is_repeatable or scenario.has_live_state:
            return await live.answer(tool, call)
        self._executed += 1
        key = digest_of("tool", str(self._executed), call.to_json())
        if (kept := self._journal.recall(key)) is not None:
            result = ToolResult.model_validate(kept)
            if binding.per_conversation and not (binding.shared or tool.read_only):
                self._recalled.append((tool, call, result))
            return result
        # The tools' memory was lost in the interruption, and this call may need it.
        while self._recalled:
            earlier, made, result = self._recalled.pop(0)
            if (await live.answer(earlier, made)).value != result.value:
                raise Diverged
        result = await live.answer(tool, call)
        self._journal.keep(key, result.model_dump(mode="json", exclude_defaults=True))
        return result
