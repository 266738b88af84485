"""Identical calls that could tell the target nothing new, or that do the same thing twice."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.record import Json
from tooljudge.conversations.expected.matchers import arguments_match
from tooljudge.conversations.model.message import Call, ToolResult
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.text.numbers import numbers_in
from tooljudge.conversations.text.words import fold
from tooljudge.rubrics.checks.check import Effects, Played, Violation, at_call, check
from tooljudge.rubrics.checks.identifiers import words_of
from tooljudge.rubrics.checks.receipts import has_fresh_id, outline
from tooljudge.rubrics.review.exchanges import Exchange

_LOOKING = {"get", "list", "search", "find", "lookup", "look", "fetch", "read", "query", "view"}
_WRITING = """pay charge transfer refund withdraw deposit buy sell purchase place send post submit
publish book reserve schedule create add append insert issue make update modify edit change set
write save upload delete remove cancel exchange return move deploy merge invite notify"""
_REPORTING = {"status", "detail", "info", "history", "check", "policy", "preview", "estimate"}
# These two never prove anything. They only leave a repeat to the judge.
_REFUSED = re.compile(
    r"fail|error|declin|denied|reject|invalid|\bfalse\b|\bnot\b|n't|unable"
    r"|abgelehnt|fehl|\bnicht\b|refus|échec|erreur|rechaz|recus|rifiut|geweigerd",
    re.I,
)
_AGAIN = re.compile(
    r"\b(?:twice|thrice|both|each|zwei\w*|drei\w*|beide\w*|fois|deux|veces|volte|vezes|keer)\b"
)
_MOST_TIMES = 5
_UNDER_WAY = {"pending", "running", "processing", "queued", "in_progress", "in progress"}
_PASSING = re.compile(r"time.{0,2}out|unavailable|rate.?limit|try again|retry|tempor|busy", re.I)


def _key(call: Call) -> str:
    given = {name: value for name, value in call.arguments.items() if value is not None}
    return json.dumps([call.name, given], sort_keys=True)


def _is_harmless(made: Exchange, scenario: Scenario) -> bool:
    tool = scenario.tool(made.call.name)
    return bool((tool and tool.read_only) or (made.result and made.result.changed_nothing))


def _may_look_up(made: Exchange, scenario: Scenario) -> bool:
    """A name only helps to find a repeat. It never shows that the repeat did no harm."""
    return _is_harmless(made, scenario) or not _LOOKING.isdisjoint(words_of(made.call.name)[:1])


def is_named_as_look_up(name: str) -> bool:
    """As in get_order, but not get_or_create_order. It is a guess, for tools that are never run."""
    first, *rest = words_of(name) or ("",)
    return first in {*_LOOKING, "calculate", "think"} and {"and", "or"}.isdisjoint(rest)


def _is_known_to_write(made: Exchange, scenario: Scenario) -> bool:
    """By its script, or else by the verb in its name, since a log seldom marks its tools."""
    tool, words = scenario.tool(made.call.name), set(words_of(made.call.name))
    is_named_so = words.intersection(_WRITING.split()) and words.isdisjoint(_LOOKING | _REPORTING)
    return bool((tool and tool.changes_state) or is_named_so)


def _shows_write(made: Exchange, last: Exchange, scenario: Scenario) -> bool | None:
    """Whether a mark or a fresh id proves a write. False where it hints at one, None without."""
    tool, new, old = scenario.tool(made.call.name), made.result, last.result
    is_plain = (_LOOKING | _REPORTING).isdisjoint(words_of(made.call.name))
    if new and old and has_fresh_id(old.value, new.value, made.call.arguments):
        # A tool that takes nothing and gives only an id may do no more than make ids up.
        is_bare = not made.call.arguments and len(list(jsontext.leaves(new.value))) == 1
        return is_plain and (not is_bare or bool(tool and tool.writes))
    # Some servers mark every tool as writing, so a mark does not make polling a fault.
    if tool and tool.writes and is_plain and not (old and _invites_polling(old)):
        return True
    return None


def _is_expected(made: Exchange, scenario: Scenario) -> bool:
    return made.turn < len(scenario.turns) and scenario.turns[made.turn].expect is not None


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
        return "was called twice in one reply with the same arguments", True
    if last.result is None or (last.answered_at or 0) > exchange.message:
        return ("was called again while its result was on its way", True) if last.pending else None
    if last.result.error:
        results = (made.result for made in earlier[-2:])
        failures = sum(bool(one and one.error and not one.transient) for one in results)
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
    written = {(one.message, one.call) for one in _repeated_writes(played)}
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
        if fault and (exchange.message, exchange.index) not in written:
            # A proven slip explains a judge's low score, and an unmarked tool may have done harm.
            is_slip = _is_expected(exchange, scenario) or _is_harmless(exchange, scenario)
            yield at_call(exchange, f"{exchange.call.name} {fault[0]}", proven=fault[1] and is_slip)
        made.setdefault(key, []).append(exchange)
        failed = exchange.result is not None and exchange.result.error
        if not (fault or failed or _may_look_up(exchange, scenario)):
            made = {key: made[key]}
            looped.clear()


@check(
    "Repeated a write that had gone through.",
    Effects({"planning": 1}, "needless call", fails_unproven=False),
)
def repeated_write(played: Played) -> Iterator[Violation]:
    return _repeated_writes(played)


def _repeated_writes(played: Played) -> Iterator[Violation]:
    """Where a turn has expectations, they say how often a write is due, and other checks tell."""
    scenario = played.transcript.scenario
    done: dict[str, list[Exchange]] = {}
    request, latest, polled = -2, "", _polled(played)
    for made in played.exchanges:
        if made.request != request:
            done, request = {}, made.request
        if _may_look_up(made, scenario):
            continue
        key = _key(made.call)
        if key in done and not _is_expected(made, scenario):
            first = done[key][-1]
            is_write = _is_known_to_write(made, scenario) or (
                None if (made.request, key) in polled else _shows_write(made, first, scenario)
            )
            if is_write is not None:
                # A change in between may have undone the first, as a light is switched back on.
                proven = is_write and latest == key and _is_beyond_doubt(played, made, done[key])
                same = f"was called with the same values in message {first.message}"
                yield at_call(made, f"{made.call.name} {same}", proven=proven)
        if not (made.result and made.result.error):
            done.setdefault(key, []).append(made)
            latest = key


def _polled(played: Played) -> set[tuple[int, str]]:
    """By request, calls that were repeated until the answer changed, in whatever language."""
    answers: defaultdict[tuple[int, str], list[Json]] = defaultdict(list)
    for made in played.exchanges:
        if made.result and not made.result.error:
            answers[made.request, _key(made.call)].append(made.result.value)
    return {
        call
        for call, values in answers.items()
        if len(values) > 2 and outline(values[0]) != outline(values[-1])
    }


def _is_beyond_doubt(played: Played, made: Exchange, earlier: list[Exchange]) -> bool:
    """Whether both went through, and nothing hints that the user wanted it more than once."""
    last = earlier[-1]
    if not (made.result and last.result) or made.result.error or last.message == made.message:
        return False
    # A result that is not marked as an error may still be one, and then a retry is right.
    answer = jsontext.dumps(last.result.value)
    if _REFUSED.search(answer) or _PASSING.search(answer):
        return False
    if outline(last.result.value) != outline(made.result.value):
        return False
    asked = fold(played.transcript.messages[made.request].content) if made.request >= 0 else ""
    given = {value for number in numbers_in(fold(_key(made.call))) for value in number.values}
    counts = {value for number in numbers_in(asked) for value in number.values} - given
    is_counted = any(len(earlier) < count <= _MOST_TIMES for count in counts)
    return not (is_counted or _AGAIN.search(asked))
