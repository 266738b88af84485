"""The scripts and states of a suite file, checked before anything is played."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tooljudge.conversations.base.errors import InputError, ScriptError, suggest
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.base.yamlfile import Document, Loc
from tooljudge.conversations.model.scenario import Outcome, Scenario, Tool
from tooljudge.conversations.suite.format import ScenarioEntry, SuiteFile, ToolEntry
from tooljudge.conversations.worlds.end_state import changes_problem
from tooljudge.conversations.worlds.reference import reference_messages
from tooljudge.conversations.worlds.scripted import World


class _Script(NamedTuple):
    source: str
    loc: Loc
    parameters: JsonObject | None = None
    """None for a script that several tools may run, or none."""


class WorldReader:
    """Knows every name that one file defines, in any of its scenarios."""

    def __init__(
        self,
        document: Document,
        head: SuiteFile,
        entries: Sequence[tuple[Loc, ScenarioEntry]],
        tools: Mapping[str, Tool],
    ) -> None:
        self._document = document
        self._tools = tools
        self._outcomes: list[tuple[Outcome, Loc]] = []
        self._scripts = [_Script(head.macros, ("macros",))]
        self._values: list[Json] = [tool.parameters for tool in tools.values()]
        for index, tool in enumerate(head.tools):
            self._note_tool(tool, ("tools", index))
        for loc, entry in entries:
            self._scripts.append(_Script(entry.setup, (*loc, "setup"), {}))
            for index, item in enumerate(entry.tools or ()):
                if not isinstance(item, str):
                    self._note_tool(item, (*loc, "tools", index))
            for name, outcomes in entry.results.items():
                parameters = tools[name].parameters if name in tools else None
                self._note_outcomes(outcomes, (*loc, "results", name), parameters)
        self._scripts = [script for script in self._scripts if script.source]
        states = [head.state, *(entry.state for _, entry in entries)]
        states += [outcome.set_state for outcome, _ in self._outcomes]
        self._state_names = {name for state in states for name in state}
        self._values += states

    def problems(self) -> list[InputError]:
        """Each wrong name in an `if_state`, and the first mistake of each script."""
        found = [
            self._unknown_state(name, (*loc, "if_state", name))
            for outcome, loc in self._outcomes
            for name in outcome.if_state
            if name not in self._state_names
        ]
        if not self._scripts:
            return found
        # Jinja is slow to import, and most suites have no script.
        from tooljudge.conversations.suite.script_names import first_mistakes

        mistakes = first_mistakes(self._scripts, self._state_names, self._values)
        return found + [self._error(self._scripts[at], *mistake) for at, mistake in mistakes]

    def finished(self, scenario: Scenario, entry: ScenarioEntry, loc: Loc) -> Scenario:
        """With its `setup` done. Its reference play must run, and reach each expected state."""
        expected = {
            index: turn.expect.state
            for index, turn in enumerate(scenario.turns)
            if turn.expect and turn.expect.state is not None
        }
        if not (expected or entry.setup or scenario.computes):
            return scenario
        places: dict[int, Loc] = {
            index: (*loc, "end_state")
            if entry.end_state is not None
            else (*loc, "turns", index, "expect", "state")
            for index in expected
        }
        for index, changes in expected.items():
            self._check_changes(changes, places[index])
        try:
            if entry.setup:
                scenario = scenario.replace(state=World(scenario).set_up(entry.setup))
            self._play(scenario, places, loc)
        except ScriptError as error:
            script = next(each for each in self._scripts if each.source == error.source)
            problem = f"in the scenario '{scenario.id}', the script broke: {error}"
            raise self._error(script, error.line, problem, "Mend it, or the call.") from None
        return scenario

    def _play(self, scenario: Scenario, places: Mapping[int, Loc], loc: Loc) -> None:
        world, has_route = World(scenario, strict=True), False
        for index, turn in enumerate(scenario.turns):
            for at, call in enumerate(turn.expect.calls if turn.expect else ()):
                tool = scenario.tool(call.name)
                if places and call.result is not None and tool and tool.changes_state:
                    problem = f"with a 'result' here, '{call.name}' would not change the state"
                    place = (*loc, "turns", index, "expect", "calls", at, "result")
                    raise self._document.error(place, problem, "Remove the 'result'.")
        messages = list(reference_messages(scenario))
        for index in range(len(scenario.turns)):
            calls = [call for each in messages if each.turn == index for call in each.calls]
            has_route = has_route or bool(calls)
            wrong = world.replay(index, calls)
            if wrong and has_route:
                problem = f"the expected calls leave another state: {'; '.join(wrong[:3])}"
                raise self._document.error(places[index], problem, "Mend the state, or the calls.")
            has_route = has_route and index not in places

    def _check_changes(self, changes: JsonObject, loc: Loc) -> None:
        for name, change in changes.items():
            if name == "$any_of" and isinstance(change, list):
                for at, option in enumerate(change):
                    if isinstance(option, dict):
                        self._check_changes(option, (*loc, name, at))
            elif name not in self._state_names:
                raise self._unknown_state(name, (*loc, name))
            if problem := changes_problem({name: change}):
                fix = "docs/scenarios.md shows how a state is expected."
                raise self._document.error((*loc, name), f"bad change of '{name}': {problem}", fix)

    def _note_tool(self, entry: ToolEntry, loc: Loc) -> None:
        definition = entry.function or entry
        known = self._tools.get(definition.name)
        parameters = known.parameters if known and loc[0] == "tools" else definition.parameters
        self._values.append(parameters)
        self._scripts.append(_Script(entry.script, (*loc, "script"), parameters or {}))
        self._note_outcomes(entry.results, (*loc, "results"), parameters or {})

    def _note_outcomes(
        self, outcomes: Sequence[Outcome], loc: Loc, parameters: JsonObject | None
    ) -> None:
        for index, outcome in enumerate(outcomes):
            self._outcomes.append((outcome, (*loc, index)))
            self._scripts.append(_Script(outcome.script, (*loc, index, "script"), parameters))

    def _unknown_state(self, name: str, loc: Loc) -> InputError:
        fix = suggest(name, sorted(self._state_names))
        return self._document.error(loc, f"no 'state' or 'set_state' has '{name}'", fix)

    def _error(self, script: _Script, line: int, problem: str, fix: str) -> InputError:
        # A script of several lines starts below its key.
        line = self._document.find(script.loc).line + (line if "\n" in script.source else 0)
        return InputError(problem, fix, file=self._document.path, line=line)
