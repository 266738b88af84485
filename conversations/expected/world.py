"""A scenario's scripted tools, with their state."""

from collections import Counter
from dataclasses import dataclass

from conversations.base.record import Json
from conversations.expected.matchers import conditions_hold
from conversations.model.message import Call, ToolResult
from conversations.model.scenario import Scenario

PENDING = {"status": "pending", "note": "The result will follow. Do not call again."}


@dataclass(frozen=True, slots=True)
class Answer:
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


class World:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._state = dict(scenario.state)
        self._uses: Counter[tuple[str, int]] = Counter()
        self._held: list[ToolResult] = []

    def answer(self, call: Call, expected_result: Json = None) -> Answer | None:
        """None for a tool without scripted results."""
        tool = self._scenario.tool(call.name)
        outcomes = tool.results if tool else ()
        for index, outcome in enumerate(outcomes):
            transient = outcome.error is not None and outcome.times is not None
            # A passing fault strikes even a call whose result the expectation gives.
            if expected_result is not None and not transient:
                continue
            if outcome.times is not None and self._uses[call.name, index] >= outcome.times:
                continue
            if not conditions_hold(outcome.when, call.arguments, tool and tool.parameters):
                continue
            if not conditions_hold(outcome.if_state, self._state):
                continue
            self._uses[call.name, index] += 1
            self._state.update(outcome.set_state)
            result = success(call, outcome.result)
            if outcome.error is not None:
                result = result.replace(value=outcome.error, error=True, transient=transient)
            return Answer(result, outcome.delay, outcome.late)
        if expected_result is not None:
            return Answer(success(call, expected_result))
        if all(outcome.error is not None and outcome.times for outcome in outcomes):
            return None
        return Answer(failure(call, "NotFound", "Nothing matches these arguments."))

    def deliver(self, answers: list[Answer]) -> list[ToolResult]:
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
