"""Answers the target's calls: from the script, from real code, or through the tester."""

from collections.abc import Sequence

from tooljudge.conversations.base.record import Json, digest_of
from tooljudge.conversations.model.message import Call, Message, ToolResult
from tooljudge.conversations.model.scenario import Scenario, Tool
from tooljudge.conversations.model.schemas import argument_problems
from tooljudge.conversations.worlds.scripted import ToolResponse, World, acknowledgement, failure
from tooljudge.runner.endpoints.base import Journal
from tooljudge.runner.tester import Tester
from tooljudge.runner.tools.live import Instances, LiveTools

_UNREADABLE = "A call could not be read. Send it again in the required format."


class Toolbox:
    def __init__(
        self,
        scenario: Scenario,
        tester: Tester | None,
        live: LiveTools | None,
        journal: Journal | None,
    ) -> None:
        self._scenario = scenario
        self._tester = tester
        self._live = live
        self._journal = journal
        self.world = World(scenario)
        self._improvised: list[tuple[Call, ToolResult]] = []
        self._executed = 0
        self._own = Instances()

    async def aclose(self) -> None:
        await self._own.aclose()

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
        if self._live and tool.binding and not (scripted and scripted.result.transient):
            return ToolResponse(await self._execute(self._live, tool, call))
        if scripted:
            return scripted
        if self._tester is None:
            return ToolResponse(acknowledgement(call))
        turns = self._scenario.turns[: turn + 1]
        result = await self._tester.play_tool(tool, call, turns, self._improvised)
        self._improvised.append((call, result))
        return ToolResponse(result)

    async def _execute(self, live: LiveTools, tool: Tool, call: Call) -> ToolResult:
        """Real code may change things, so a resumed conversation must not run it again."""
        if tool.binding and tool.binding.per_conversation:
            # The tool's state was lost in the interruption, so the calls must run again to rebuild
            # it.
            return await live.call(tool, call, self._own)
        self._executed += 1
        key = digest_of("tool", str(self._executed), call.to_json())
        if self._journal and (kept := self._journal.recall(key)) is not None:
            return ToolResult.model_validate(kept)
        result = await live.call(tool, call)
        if self._journal:
            self._journal.keep(key, result.model_dump(mode="json", exclude_defaults=True))
        return result
