"""A scenario's scripted tools, with their state."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from tooljudge.conversations.base.errors import ScriptError
from tooljudge.conversations.base.identity import ByIdentity
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.expected.matchers import conditions_hold
from tooljudge.conversations.expected.steps import reference_calls
from tooljudge.conversations.model.message import Call, ToolResult
from tooljudge.conversations.model.scenario import Outcome, Scenario, Tool
from tooljudge.conversations.model.schemas import Shape, argument_problems, with_defaults
from tooljudge.conversations.worlds.changes import Change, changes, compare
from tooljudge.conversations.worlds.end_state import differences

if TYPE_CHECKING:
    from tooljudge.conversations.worlds.scripts import Scripts

PENDING = {"status": "pending", "note": "The result will follow. Do not call again."}


@dataclass(frozen=True, slots=True)
class ToolResponse:
    result: ToolResult
    delay: int = 0
    late: bool = False


def success(call: Call, value: Json) -> ToolResult:
    return ToolResult(call_id=call.id, name=call.name, value=value)


def failure(call: Call, name: str, message: str, *, rejected: bool = False) -> ToolResult:
    body = {"name": name, "message": message}
    return ToolResult(call_id=call.id, name=call.name, value=body, error=True, rejected=rejected)


def acknowledgement(call: Call) -> ToolResult:
    """Stands in for a tool that has no scripted results and no tester to play it."""
    return success(call, {"status": "ok"})


# The runner and the rules ask about the same states.
@lru_cache(maxsize=32)
def _differences(*states: ByIdentity[JsonObject]) -> tuple[str, ...]:
    return tuple(differences(*(state.value for state in states)))


class World:
    def __init__(self, scenario: Scenario, *, strict: bool = False) -> None:
        """With `strict` a script that breaks raises ScriptError. Without, its call fails."""
        self._scenario = scenario
        self._strict = strict
        # A state is replaced and never altered, so an earlier one can be kept.
        self._state = self._last_expected = scenario.state
        self._uses: Counter[tuple[str, int]] = Counter()
        self._held: list[ToolResult] = []

    def answer(self, call: Call, expected_result: Json = None) -> ToolResponse | None:
        """None for a tool without scripted results."""
        tool = self._scenario.tool(call.name)
        outcomes = tool.results if tool else ()
        if tool and (answer := self._first_answer(tool, call, 0, expected_result is not None)):
            return answer
        if expected_result is not None:
            return ToolResponse(success(call, expected_result))
        if all(outcome.error is not None and outcome.times for outcome in outcomes):
            return None
        return ToolResponse(failure(call, "NotFound", "Nothing matches these arguments."))

    def unmet(self, turn: int) -> list[str]:
        """How the state differs from the one that this turn expects, if it expects one."""
        expect = self._scenario.turns[turn].expect
        if expect and expect.same_state:
            return compare(self._reference_changes[turn], self._changes())
        if expect is None or expect.state is None:
            return []
        return list(
            _differences(*map(ByIdentity, (expect.state, self._last_expected, self._state)))
        )

    def _changes(self) -> list[Change]:
        return changes(self._scenario.state, self._state, (*self._scenario.ignore, "_*"))

    @cached_property
    def _reference_changes(self) -> list[list[Change]]:
        twin, found = World(self._scenario), []
        for turn in self._scenario.turns:
            for _, call in reference_calls(turn):
                while (given := twin.answer(call)) and given.result.transient:
                    pass
            found.append(twin._changes())
        return found

    def end_turn(self, turn: int) -> None:
        """Later changes count from here, so that one mistake does not fail every later turn."""
        if self._scenario.state_turn(turn) == turn:
            self._last_expected = self._state

    def replay(self, turn: int, calls: Iterable[Call]) -> list[str]:
        """Carries out a whole turn's calls, and returns what is `unmet` after them."""
        for call in calls:
            tool = self._scenario.tool(call.name)
            if tool and not argument_problems(tool, call.arguments):
                self.answer(call)
        unmet = self.unmet(turn)
        self.end_turn(turn)
        return unmet

    def set_up(self, script: str) -> JsonObject:
        """The state after a script that is no tool's."""
        ending = self._scripts.run(script, {}, self._state)
        if ending.failed:
            raise ScriptError(f"it failed with {ending.value}", script, 1)
        return ending.state

    def _first_answer(
        self, tool: Tool, call: Call, start: int, is_given: bool
    ) -> ToolResponse | None:
        for index, outcome in enumerate(tool.results[start:], start):
            # A temporary error applies even to a call whose result the expectation gives.
            if is_given and not outcome.is_transient:
                continue
            if outcome.times is not None and self._uses[call.name, index] >= outcome.times:
                continue
            if not conditions_hold(outcome.when, call.arguments, tool.parameters):
                continue
            if not conditions_hold(outcome.if_state, self._state):
                continue
            if outcome.takes_effect:
                unseen = self._first_answer(tool, call, index + 1, is_given)
                if unseen and unseen.result.error:
                    return unseen
            self._uses[call.name, index] += 1
            return ToolResponse(self._carry_out(outcome, tool, call), outcome.delay, outcome.late)
        return None

    def _carry_out(self, outcome: Outcome, tool: Tool, call: Call) -> ToolResult:
        if outcome.set_state:
            self._state = self._state | outcome.set_state
        if outcome.error is not None:
            transient = outcome.is_transient
            return success(call, outcome.error).replace(error=True, transient=transient)
        if not outcome.script:
            return success(call, outcome.result)
        filled = with_defaults(call.arguments, Shape.of(tool.parameters))
        arguments = {tool.renamed.get(name, name): value for name, value in filled.items()}
        try:
            ending = self._scripts.run(outcome.script, arguments, self._state)
        except ScriptError as error:
            if self._strict:
                raise
            # The call fails, as with real code. Leaving it unscored would reward odd arguments.
            return failure(call, "ScriptError", str(error))
        self._state = ending.state
        return success(call, ending.value).replace(error=ending.failed)

    @cached_property
    def _scripts(self) -> "Scripts":
        # Jinja is slow to import, and most suites have no script.
        from tooljudge.conversations.worlds.scripts import Scripts

        return Scripts(self._scenario.macros, self._scenario.now, self._scenario.state)

    def deliver(self, answers: list[ToolResponse]) -> list[ToolResult]:
        """The results that follow one reply, in their order, and then those that were late."""
        overdue, self._held = self._held, [answer.result for answer in answers if answer.late]
        return [
            ToolResult(
                call_id=answer.result.call_id, name=answer.result.name, value=PENDING, pending=True
            )
            if answer.late
            else answer.result
            for answer in sorted(answers, key=lambda answer: answer.delay)
        ] + overdue
