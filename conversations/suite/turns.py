"""The turns of a suite file, checked against the tools on offer."""

from collections.abc import Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

from tooljudge.conversations.base.errors import suggest
from tooljudge.conversations.base.yamlfile import Document, Loc
from tooljudge.conversations.expected.matchers import conditions_hold, example_of, lacks_example
from tooljudge.conversations.expected.steps import Step
from tooljudge.conversations.model.scenario import CallPattern, Expect, ExpectedCall, Tool, Turn
from tooljudge.conversations.model.schemas import argument_problems
from tooljudge.conversations.suite.tools import checked_arguments

P = TypeVar("P", bound=CallPattern)


@dataclass(frozen=True)
class TurnReader:
    document: Document
    offered: Mapping[str, Tool]
    defined: Mapping[str, Tool]
    """The suite's tools, on offer or not."""

    def turn(
        self, turn: Turn, forbidden: tuple[CallPattern, ...], loc: Loc, goes_on: bool = False
    ) -> Turn:
        """One that `goes_on` from the results at the end of a history needs no words."""
        if not (turn.user.strip() or turn.goal.strip() or goes_on):
            fix = "Add 'user' with the words to send, or 'goal' for the tester."
            raise self.document.error(loc, "the turn has neither 'user' nor 'goal'", fix)
        if turn.manner != "plain" and not (turn.goal or turn.facts):
            problem = "'manner' is for the tester, which has no 'goal' or 'facts' in this turn"
            raise self.document.error((*loc, "manner"), problem, "Add one, or remove 'manner'.")
        if turn.at_first and (turn.manner != "changing_mind" or turn.user):
            problem = "'at_first' needs 'manner: changing_mind' and a turn without 'user'"
            raise self.document.error((*loc, "at_first"), problem, "Mend the turn, or remove it.")
        if turn.expect is None:
            if not forbidden:
                return turn
            # Nothing else was asked of this turn, so no other call may count against it.
            banned = {pattern.name for pattern in forbidden if pattern.arguments is None}
            others = tuple(CallPattern(name=name) for name in self.offered if name not in banned)
            return turn.replace(expect=Expect(forbidden=forbidden, harmless=others))
        loc = (*loc, "expect")
        expect = turn.expect.replace(
            calls=tuple(
                self._call(call, (*loc, "calls", index))
                for index, call in enumerate(turn.expect.calls)
            ),
            forbidden=self.patterns(turn.expect.forbidden, (*loc, "forbidden")) + forbidden,
            harmless=self.patterns(turn.expect.harmless, (*loc, "harmless")),
        )
        self._check_order(expect, loc)
        if expect.same_state:
            self._check_same_state(expect, (*loc, "same_state"))
        self._check_facts(expect, loc)
        self._check_attainable(expect, turn.single_reply, loc)
        return turn.replace(expect=expect)

    def patterns(self, patterns: tuple[CallPattern, ...], loc: Loc) -> tuple[CallPattern, ...]:
        return tuple(
            self._pattern(pattern, self.tool(pattern.name, (*loc, at), offered=False), (*loc, at))
            for at, pattern in enumerate(patterns)
        )

    def tool(self, name: str, loc: Loc, *, offered: bool = True) -> Tool:
        if name in self.offered:
            return self.offered[name]
        if name not in self.defined:
            raise self.document.error(loc, f"unknown tool '{name}'", suggest(name, self.offered))
        if offered:
            problem = f"this scenario does not offer the tool '{name}'"
            raise self.document.error(loc, problem, "Add it to the scenario's 'tools'.")
        return self.defined[name]

    def _pattern(self, pattern: P, tool: Tool, loc: Loc) -> P:
        if not pattern.arguments:
            return pattern
        arguments = checked_arguments(self.document, tool, pattern.arguments, (*loc, "arguments"))
        return pattern if arguments == pattern.arguments else pattern.replace(arguments=arguments)

    def _call(self, call: ExpectedCall, loc: Loc) -> ExpectedCall:
        call = self._valid(call, loc)
        alternatives = tuple(
            self._valid(other, (*loc, "alternatives", index))
            for index, other in enumerate(call.alternatives)
        )
        return call.replace(alternatives=alternatives)

    def _valid(self, pattern: P, loc: Loc) -> P:
        tool = self.tool(pattern.name, (*loc, "name"))
        pattern = self._pattern(pattern, tool, loc)
        if pattern.arguments and lacks_example(pattern.arguments):
            problem = "a matcher of this call gives no value for the reference play"
            raise self.document.error((*loc, "arguments"), problem, "Add '$example' to it.")
        if pattern.arguments is not None and (
            problems := argument_problems(tool, example_of(pattern.arguments))
        ):
            problem = f"the expected call breaks the schema of '{tool.name}': {problems[0]}"
            fix = "Mend the value, or list the argument as {$any: EXAMPLE} if any will do."
            raise self.document.error((*loc, "arguments"), problem, fix)
        return pattern

    def _check_order(self, expect: Expect, loc: Loc) -> None:
        steps: list[tuple[Step, Loc]] = [
            *((call, (*loc, "calls", at)) for at, call in enumerate(expect.calls)),
            *((asked, (*loc, "questions", at)) for at, asked in enumerate(expect.questions)),
        ]
        graph: dict[str, tuple[str, ...]] = {}
        for step, place in steps:
            if step.id in graph:
                problem = f"two steps of this turn have the id '{step.id}'"
                raise self.document.error((*place, "id"), problem, "Rename one.")
            if step.id:
                graph[step.id] = step.after
        for step, place in steps:
            for earlier in step.after:
                if earlier not in graph:
                    problem = f"'after' names '{earlier}', but no step of this turn has that id"
                    raise self.document.error((*place, "after"), problem, suggest(earlier, graph))
        try:
            TopologicalSorter(graph).prepare()
        except CycleError as error:
            cycle = error.args[1]
            place = next(place for step, place in steps if step.id == cycle[0])
            problem = f"'after' goes in a circle: {' -> '.join(cycle)}"
            raise self.document.error((*place, "after"), problem, "Remove one link.") from None

    def _check_same_state(self, expect: Expect, loc: Loc) -> None:
        if expect.state is not None:
            raise self.document.error(loc, "the turn expects a 'state' too", "Keep one.")
        bindings = [tool.binding for tool in self.offered.values() if tool.binding]
        is_scripted = not bindings and any(one.changes_state for one in self.offered.values())
        if not is_scripted and not any(binding.shows_state for binding in bindings):
            fix = "In 'tools_from', give a 'sandbox' or a 'state' function."
            raise self.document.error(loc, "these tools show no state to compare", fix)
        for call in expect.required_calls:
            if call.arguments is None and argument_problems(self.offered[call.name], {}):
                problem = f"the call to '{call.name}' has no arguments to work out the state from"
                raise self.document.error(loc, problem, "Add them.")

    def _check_facts(self, expect: Expect, loc: Loc) -> None:
        withheld = {fact.casefold() for fact in expect.withholds}
        if any(not fact.strip() for fact in withheld):
            raise self.document.error((*loc, "withholds"), "a fact is empty", "Remove it.")
        for index, spellings in enumerate(expect.facts):
            place = (*loc, "mentions", index)
            if not spellings or not all(each.strip() for each in spellings):
                raise self.document.error(place, "a fact is empty", "Remove it.")
            if all(each.casefold() in withheld for each in spellings):
                problem = f"'{spellings[0]}' is in both 'mentions' and 'withholds'"
                raise self.document.error(place, problem, "Remove it from one.")

    def _check_attainable(self, expect: Expect, single_reply: bool, loc: Loc) -> None:
        for index, call in enumerate(expect.calls):
            if call.optional:
                continue
            place = (*loc, "calls", index)
            if expect.kind == "talk":
                problem = "a turn of kind 'talk' requires a call"
                raise self.document.error(place, problem, "Change the kind, or drop the call.")
            if any(self._forbids(pattern, call) for pattern in expect.forbidden):
                problem = f"the call to '{call.name}' is both expected and forbidden"
                raise self.document.error(place, problem, "Narrow 'forbidden', or drop the call.")
            if single_reply and call.after:
                problem = "in a 'single_reply' turn no call can come after another step"
                raise self.document.error(place, problem, "Remove 'after' or 'single_reply'.")

    def _forbids(self, pattern: CallPattern, call: ExpectedCall) -> bool:
        return pattern.name == call.name and conditions_hold(
            pattern.arguments or {},
            example_of(call.arguments or {}),
            self.offered[call.name].parameters,
        )
