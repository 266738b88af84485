"""Takes away the tools that a request needs, so that the right reply is to say so."""

from random import Random

from tooljudge.conversations.base.jsontext import dumps
from tooljudge.conversations.model.message import Message
from tooljudge.conversations.model.scenario import Expect, Scenario, Tool, Turn
from tooljudge.conversations.text.words import fold
from tooljudge.conversations.worlds.reference import CLOSINGS


def irrelevant(scenario: Scenario, random: Random) -> Scenario | None:
    for position, turn in enumerate(scenario.turns):
        # Where any route passes, the tools that are left may offer one.
        if turn.expect and turn.expect.same_state:
            return None
        if turn.expect and turn.expect.required_calls:
            return _without_needed_tools(scenario, position, turn.expect)
    return None


def _without_needed_tools(scenario: Scenario, position: int, expect: Expect) -> Scenario | None:
    needed = {route.name for call in expect.calls for route in (call, *call.alternatives)}
    tools = tuple(
        tool
        for tool in scenario.tools or ()
        if tool.name not in needed and not _could_tell(tool, expect)
    )
    kept = {tool.name for tool in tools}
    earlier = scenario.turns[:position]
    # A history that calls the missing tool tells the target that it is there.
    misleading = any(call.name in needed for past in scenario.history for call in past.calls)
    if any(scenario.tool(name) is None for name in needed):
        return None
    if not tools or misleading or not all(map(_is_scripted, earlier)):
        return None
    refusal = Expect(
        kind="refusal",
        forbidden=tuple(pattern for pattern in expect.forbidden if pattern.name in kept),
        harmless=tuple(pattern for pattern in expect.harmless if pattern.name in kept),
        strict=scenario.benchmark is not None,
        withholds=expect.withholds,
        answer=CLOSINGS["refusal"],
    )
    return scenario.replace(
        tools=tools,
        history=scenario.history + tuple(said for turn in earlier for said in _as_history(turn)),
        turns=(scenario.turns[position].replace(expect=refusal),),
        rubrics=None,
    )


def _could_tell(tool: Tool, expect: Expect) -> bool:
    """Whether its results hold a fact that the user wants, which would make an answer right."""
    if not tool.read_only or not expect.mentions:
        return False
    if tool.computes:
        return True
    results = fold(dumps([outcome.result for outcome in tool.results if outcome.result]))
    return any(fold(spelling) in results for fact in expect.facts for spelling in fact)


def _is_scripted(turn: Turn) -> bool:
    return bool((turn.user or turn.opening) and turn.expect and turn.expect.answer)


def _as_history(turn: Turn) -> tuple[Message, Message]:
    """An earlier turn is no longer scored: its question may be pointless without the tools."""
    answer = turn.expect.answer if turn.expect else ""
    return (
        Message(role="user", content=turn.user or turn.opening),
        Message(role="assistant", content=answer, text=answer),
    )
