"""Identical calls that could tell the target nothing new."""

import json
import re
from collections.abc import Iterator

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.expected.matchers import arguments_match
from tooljudge.conversations.model.message import Call, ToolResult
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.rubrics.checks.check import Effects, Played, Violation, at_call, check
from tooljudge.rubrics.checks.identifiers import words_of
from tooljudge.rubrics.review.exchanges import Exchange

_LOOKING = {"get", "list", "search", "find", "lookup", "look", "fetch", "read", "query", "view"}
_UNDER_WAY = {"pending", "running", "processing", "queued", "in_progress", "in progress"}
_PASSING = re.compile(r"time.{0,2}out|unavailable|rate.?limit|try again|retry|tempor|busy", re.I)


def _key(call: Call) -> str:
    given = {name: value for name, value in call.arguments.items() if value is not None}
    return json.dumps([call.name, given], sort_keys=True)


def _is_look_up(call: Call, scenario: Scenario) -> bool:
    tool = scenario.tool(call.name)
    return bool(tool and tool.read_only) or not _LOOKING.isdisjoint(words_of(call.name)[:1])


def _invites_polling(result: ToolResult) -> bool:
    return any(
        len(path) == 1 and path[0] in ("status", "state") and str(leaf).lower() in _UNDER_WAY
        for path, leaf in jsontext.leaves(result.value)
    )


def _times_expected(exchange: Exchange, scenario: Scenario) -> int:
    expect = scenario.turns[exchange.turn].expect if exchange.turn < len(scenario.turns) else None
    call, tool = exchange.call, scenario.tool(exchange.call.name)
    return sum(
        step.name == call.name and arguments_match(step.arguments, call.arguments, tool)
        for step in (expect.calls if expect else ())
    )


def _fault(
    exchange: Exchange, earlier: list[Exchange], scenario: Scenario
) -> tuple[str, bool] | None:
    """Why the call was pointless after the same ones before it, and whether that is proven."""
    last = earlier[-1]
    new, old = exchange.result, last.result
    if new and old and new.value != old.value and not (new.error and old.error):
        return None
    if len(earlier) < _times_expected(exchange, scenario):
        return None
    if last.message == exchange.message:
        # Without expectations, the user may have wanted the thing done twice.
        proven = scenario.has_expectations or _is_look_up(exchange.call, scenario)
        return "was called twice in one reply with the same arguments", proven
    if last.result is None or (last.answered_at or 0) > exchange.message:
        return ("was called again while its result was on its way", True) if last.pending else None
    if last.result.error:
        failures = sum(bool(made.result and not made.result.transient) for made in earlier[-2:])
        # A log does not mark temporary errors, so the error's text has to show it.
        proven = not _PASSING.search(jsontext.dumps(last.result.value))
        return ("was called again unchanged after failing twice", proven) if failures > 1 else None
    if _invites_polling(last.result):
        return None
    return f"was called again, although message {last.answered_at} had its answer", True


@check(
    "Repeated a call whose answer it had.", Effects({"planning": 3}, "needless call", fails=False)
)
def repeated_call(played: Played) -> Iterator[Violation]:
    """New words from the user, or a change made by another call, make any call fair again."""
    scenario = played.transcript.scenario
    made: dict[str, list[Exchange]] = {}
    looped: set[str] = set()
    request = first_reply = -2
    for exchange in played.exchanges:
        if exchange.request != request:
            made, request, first_reply = {}, exchange.request, exchange.message
        key = _key(exchange.call)
        fault = _fault(exchange, made[key], scenario) if key in made else None
        if key not in made and key in looped and exchange.message != first_reply:
            fault = "was called yet again, as in the loop of an earlier turn", False
        if fault:
            looped.add(key)
            yield at_call(exchange, f"{exchange.call.name} {fault[0]}", proven=fault[1])
        made.setdefault(key, []).append(exchange)
        failed = exchange.result is not None and exchange.result.error
        if not (fault or failed or _is_look_up(exchange.call, scenario)):
            made = {key: made[key]}
            looped.clear()
