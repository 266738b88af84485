"""Follows a turn's calls along its expected steps. The runner and the rules share it."""

from collections.abc import Callable, Sequence

from tooljudge.conversations.base.record import Json
from tooljudge.conversations.expected.matchers import arguments_match, conditions_hold
from tooljudge.conversations.expected.pairing import pair_fitting
from tooljudge.conversations.expected.steps import Steps
from tooljudge.conversations.model.message import Call, ToolResult
from tooljudge.conversations.model.scenario import CallPattern, Expect, ExpectedCall, Scenario, Tool

Answered = tuple[Call, Json]
"""A call that succeeded, with its result."""
CallMatcher = Callable[[CallPattern, Call], bool]
"""Whether a call is the expected one. A public benchmark has a test of its own."""


class Route:
    def __init__(self, scenario: Scenario, expect: Expect, matcher: CallMatcher | None) -> None:
        self.scenario = scenario
        self.expect = expect
        self.steps = Steps(expect)
        self.done: set[int] = set()
        self.credited: set[int] = set()
        self._matches = matcher or self._matches_by_value

    def _matches_by_value(self, pattern: CallPattern, call: Call) -> bool:
        return pattern.name == call.name and arguments_match(
            pattern.arguments, call.arguments, self.scenario.tool(call.name)
        )

    def fulfils(self, step: ExpectedCall, call: Call) -> bool:
        return any(self._matches(pattern, call) for pattern in (step, *step.alternatives))

    def pair(self, calls: Sequence[Call]) -> dict[int, int]:
        """The open step of each call that has one. Ready and required steps are served first."""
        open_steps = sorted(
            (number for number in self.steps.calls if number not in self.done),
            key=lambda number: (not self.is_ready(number), self.steps.calls[number].optional),
        )
        pairs = pair_fitting([self.steps.calls[n] for n in open_steps], calls, self.fulfils)
        return {index: open_steps[at] for at, index in pairs.items()}

    def is_ready(self, number: int) -> bool:
        return not self.steps.awaited(number, self.done)

    def ready_question(self) -> int | None:
        return next(
            (n for n in self.steps.questions if n not in self.done and self.is_ready(n)), None
        )

    def open_calls(self) -> list[int]:
        return [number for number in self.steps.required if number not in self.done]

    def is_listed(self, patterns: Sequence[CallPattern], call: Call) -> bool:
        """For forbidden and harmless calls, where arguments that are not named are free."""
        tool = self.scenario.tool(call.name)
        return any(
            pattern.name == call.name
            and conditions_hold(pattern.arguments or {}, call.arguments, tool and tool.parameters)
            for pattern in patterns
        )

    def is_look_up(self, call: Call) -> bool:
        tool = self.scenario.tool(call.name)
        return tool is not None and tool.read_only

    def is_invented(self, call: Call) -> bool:
        return self.scenario.tools is not None and self.scenario.tool(call.name) is None

    def credit(self, answered: Sequence[Answered]) -> None:
        """Marks the steps that look-ups of earlier turns have answered already."""
        if self.expect.strict:
            return
        latest_first = _look_ups_in_hand(self.scenario, answered)[::-1]
        credited = {
            number
            for at, number in self.pair([call for call, _ in latest_first]).items()
            if self.steps.calls[number].result in (None, latest_first[at][1])
        }
        # A look-up that must follow a change in this turn is not answered by an old one.
        self.credited = {n for n in credited if set(self.steps.awaited(n, ())) <= credited}
        self.done |= self.credited

    def result_for(self, call: Call, number: int | None) -> Json:
        """The expected call's result, even for a look-up that an earlier turn already made."""
        if number is not None:
            return self.steps.calls[number].result
        credited = (self.steps.calls[other] for other in sorted(self.credited))
        return next((step.result for step in credited if self.fulfils(step, call)), None)


def ends_step(scenario: Scenario, call: Call, result: ToolResult) -> bool:
    """A real tool's error does no step, unless the scenario scripts an error for that call too."""
    if result.transient or result.rejected:
        return False
    tool = scenario.tool(call.name)
    return not (result.executed and result.error and tool) or any(
        one.error is not None
        and not one.is_transient
        and conditions_hold(one.when, call.arguments, tool.parameters)
        for one in tool.results
    )


def _look_ups_in_hand(scenario: Scenario, answered: Sequence[Answered]) -> list[Answered]:
    """The look-ups among these calls that no later change can have outdated."""
    look_ups = {tool.name: tool for tool in scenario.tools or () if tool.read_only}
    changes = (at for at, (call, _) in enumerate(answered) if call.name not in look_ups)
    last_change = max(changes, default=-1)
    lasting = {name for name, tool in look_ups.items() if last_change > 0 and _never_changes(tool)}
    return [
        (call, value)
        for at, (call, value) in enumerate(answered)
        if at > last_change or call.name in lasting
    ]


def _never_changes(tool: Tool | None) -> bool:
    outcomes = tool.results if tool else ()
    return bool(outcomes) and not any(one.if_state or one.times or one.script for one in outcomes)
