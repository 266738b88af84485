"""One entry of a suite file as a Scenario."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from itertools import chain

from tooljudge.conversations.base.errors import suggest
from tooljudge.conversations.base.jsontext import dumps
from tooljudge.conversations.base.yamlfile import Document, Loc
from tooljudge.conversations.model.message import Call, Message, ToolResult
from tooljudge.conversations.model.scenario import Expect, Scenario, Tool, Turn
from tooljudge.conversations.suite.format import PastMessage, ScenarioEntry, SuiteFile
from tooljudge.conversations.suite.spelling import spelled_arguments
from tooljudge.conversations.suite.tools import build_tool, checked_outcomes
from tooljudge.conversations.suite.turns import TurnReader

Histories = dict[str, list[tuple[Message, ...]]]
"""The shared histories that have been read, each as the messages of each entry."""


def build_scenario(
    document: Document,
    entry: ScenarioEntry,
    loc: Loc,
    suite: SuiteFile,
    tools: Mapping[str, Tool],
    histories: Histories,
) -> Scenario:
    if not entry.turns:
        raise document.error(loc, "the scenario has no turns", "Add one under 'turns'.")
    check_clock(document, entry.now, (*loc, "now"))
    _check_decidable(document, entry, loc)
    offered = _offered(document, entry, loc, tools)
    reader = TurnReader(document, offered, tools)
    for name, outcomes in entry.results.items():
        place = (*loc, "results", name)
        tool = reader.tool(name, place)
        first = checked_outcomes(document, tool, outcomes, place)
        offered[name] = tool.replace(results=first + tool.results)
    forbidden = reader.patterns(entry.forbidden, (*loc, "forbidden"))
    history = _history(reader, entry, loc, suite, histories)
    follows_results = bool(history and history[-1].results)
    is_scripted = entry.setup or any(tool.computes for tool in offered.values())
    return Scenario(
        id=entry.id,
        description=entry.description,
        tags=tuple(dict.fromkeys(entry.tags + suite.tags)),
        cluster=entry.cluster,
        system=suite.system if entry.system is None else entry.system,
        now=suite.now if entry.now is None else entry.now,
        tools=tuple(offered.values()),
        state=suite.state | entry.state,
        macros=suite.macros if is_scripted else "",
        ignore=tuple(dict.fromkeys(suite.ignore + entry.ignore)),
        history=history,
        turns=tuple(
            reader.turn(turn, forbidden, (*loc, "turns", index), follows_results and not index)
            for index, turn in enumerate(_with_end_state(document, entry, loc))
        ),
        rubrics=entry.rubrics and tuple(name.lower() for name in entry.rubrics),
    )


def _with_end_state(document: Document, entry: ScenarioEntry, loc: Loc) -> tuple[Turn, ...]:
    if entry.end_state is None:
        return entry.turns
    if any(turn.expect and turn.expect.state is not None for turn in entry.turns):
        problem = "the scenario has an 'end_state', and a turn expects a 'state' too"
        raise document.error((*loc, "end_state"), problem, "Move it to the last turn's 'state'.")
    *earlier, last = entry.turns
    return *earlier, last.replace(expect=(last.expect or Expect()).replace(state=entry.end_state))


def _check_decidable(document: Document, entry: ScenarioEntry, loc: Loc) -> None:
    """Where any route to a state passes, no single call shows that the turn has failed."""
    for index, turn in enumerate(entry.turns):
        has_route = turn.expect and turn.expect.state is None and entry.end_state is None
        if turn.until_decided and not (has_route and index == len(entry.turns) - 1):
            problem = "'until_decided' is for a last turn that has an 'expect' and no state"
            fix = "Remove it, or move the earlier turns to 'history'."
            raise document.error((*loc, "turns", index, "until_decided"), problem, fix)


def check_clock(document: Document, now: str | None, loc: Loc) -> None:
    if not now:
        return
    try:
        datetime.fromisoformat(now)
    except ValueError:
        problem = f"'now' is '{now}', which is not a date and time in ISO 8601"
        raise document.error(loc, problem, "Write it like 2026-03-10T09:00.") from None


def _offered(
    document: Document, entry: ScenarioEntry, loc: Loc, tools: Mapping[str, Tool]
) -> dict[str, Tool]:
    if entry.tools is None:
        return dict(tools)
    offered: dict[str, Tool] = {}
    for index, item in enumerate(entry.tools):
        place = (*loc, "tools", index)
        if not isinstance(item, str):
            tool = build_tool(document, item, place, {})
            if tool.name in tools and not tool.description and not item.parameters:
                problem = f"this would replace '{tool.name}' with a tool that has no definition"
                fix = "List its name alone, and put outcomes under the scenario's 'results'."
                raise document.error(place, problem, fix)
        elif item in tools:
            tool = tools[item]
        else:
            raise document.error(place, f"unknown tool '{item}'", suggest(item, tools))
        if tool.name in offered:
            raise document.error(place, f"the tool '{tool.name}' is listed twice", "Keep one.")
        offered[tool.name] = tool
    return offered


def _history(
    reader: TurnReader, entry: ScenarioEntry, loc: Loc, suite: SuiteFile, histories: Histories
) -> tuple[Message, ...]:
    if (shared := entry.history_from) is None:
        return tuple(chain(*past_messages(reader, entry.history, (*loc, "history"))))
    error, loc, name = reader.document.error, (*loc, "history_from"), shared.name
    if entry.history:
        raise error(loc, "the scenario has a 'history' too", "Keep one.")
    if name not in histories:
        if name not in suite.histories:
            raise error(loc, f"there is no history '{name}'", suggest(name, suite.histories))
        histories[name] = list(past_messages(reader, suite.histories[name], ("histories", name)))
    if shared.entries > (most := len(histories[name])):
        raise error(loc, f"the history '{name}' has only {most} entries", "Take fewer.")
    return tuple(chain(*histories[name][: shared.entries]))


def past_messages(
    reader: TurnReader, past: tuple[PastMessage, ...], loc: Loc
) -> Iterator[tuple[Message, ...]]:
    made = 0
    for index, entry in enumerate(past):
        if bool(entry.user) == bool(entry.assistant or entry.calls):
            problem = "a history entry must be either the user's or the assistant's"
            fix = "Give each entry one of 'user', 'assistant' and 'calls'."
            raise reader.document.error((*loc, index), problem, fix)
        if entry.user:
            yield (Message(role="user", content=entry.user),)
            continue
        calls, answers = [], []
        for position, call in enumerate(entry.calls):
            place = (*loc, index, "calls", position)
            if call.result is not None and call.error is not None:
                problem = "a call has both 'result' and 'error'"
                raise reader.document.error(place, problem, "Keep one.")
            schema = reader.tool(call.name, place, offered=False).parameters
            arguments = spelled_arguments(
                reader.document, call.arguments, schema, (*place, "arguments")
            )
            made += 1
            # Nine letters and digits: the only form that Mistral's chat templates accept.
            call_id = f"past{made:05}"
            calls.append(Call(id=call_id, name=call.name, arguments=arguments))
            failed = call.error is not None
            value = call.error if failed else call.result
            result = ToolResult(call_id=call_id, name=call.name, value=value, error=failed)
            content = dumps({"error": value} if failed else value)
            answers.append(Message(role="tool", content=content, results=(result,)))
        said = entry.assistant
        yield Message(role="assistant", content=said, text=said, calls=tuple(calls)), *answers
