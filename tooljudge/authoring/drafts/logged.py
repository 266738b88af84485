"""Scenarios from logs, with no model."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile, zip_longest

from tooljudge.authoring.drafts.entries import Draft, filled
from tooljudge.authoring.drafts.outcome import Drafted, Dropped
from tooljudge.authoring.drafts.setting import (
    FROM_LOG,
    TO_REVIEW,
    heads_of,
    history_of,
    is_request,
    offered_by,
    outcome_of,
    setting_of,
    system_in,
)
from tooljudge.authoring.drafts.sketch import Sketch, SketchTurn, Step
from tooljudge.authoring.drafts.sources import Source
from tooljudge.authoring.drafts.suitefile import DraftedSuite
from tooljudge.authoring.drafts.vetting import DropReason
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.record import JsonObject, digest_of
from tooljudge.conversations.logs.matching import Matcher
from tooljudge.conversations.model.message import Call, Message
from tooljudge.conversations.model.scenario import UNCHECKED, Scenario, Tool
from tooljudge.conversations.model.schemas import argument_problems
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.conversations.text.words import fold
from tooljudge.conversations.worlds.reference import reference_transcript
from tooljudge.rubrics.checks.grounding import ungrounded_argument
from tooljudge.rubrics.checks.registry import CHECKS
from tooljudge.rubrics.review.exchanges import Exchange, exchanges_of
from tooljudge.rubrics.rules import assess

_TURNS_AT_ONCE = 25
_TYPES = {bool: "boolean", int: "number", float: "number", str: "string", list: "array"}


@dataclass
class Logged:
    """A group of logs with the same user requests, represented by the best one."""

    log: Transcript
    sketch: Sketch
    history: list[JsonObject]
    fault: str
    """Why it cannot be taken for the right answer."""
    is_approved: bool
    starts: list[int]
    """The position of each turn's first request."""
    copies: int = 1


def inferred_tools(logs: Iterable[Transcript]) -> tuple[Tool, ...]:
    """Definitions for logs that hold none, from the calls that worked."""
    seen: dict[str, list[JsonObject]] = defaultdict(list)
    for log in logs:
        for one in exchanges_of(log):
            if one.call.name.strip() and not (one.result and one.result.error):
                seen[one.call.name].append(one.call.arguments)
    return tuple(Tool(name=name, parameters=_schema_of(calls)) for name, calls in seen.items())


def _schema_of(calls: Sequence[JsonObject]) -> JsonObject:
    properties = {}
    for name in dict.fromkeys(name for call in calls for name in call):
        kinds = {_TYPES.get(type(c[name]), "object") for c in calls if c.get(name) is not None}
        properties[name] = {"type": kinds.pop()} if len(kinds) == 1 else {}
    required = [name for name in properties if all(c.get(name) is not None for c in calls)]
    return {"type": "object", "properties": properties, "required": required}


def merged_logs(sources: Iterable[Source], drafted: Drafted) -> list[Logged]:
    found: dict[str, Logged] = {}
    for source in sources:
        log, one = source.log, _logged(source)
        if not one.sketch.rounds:
            drafted.dropped.append(Dropped(log.scenario.id, DropReason.EMPTY, log.source))
            continue
        offered = sorted(tool.name for tool in log.scenario.tools or ())
        said = [fold(each.user) for each in one.sketch.rounds]
        key = digest_of(one.sketch.given, log.scenario.variant, *offered, "", *said)
        if (known := found.setdefault(key, one)) is not one:
            found[key] = min(known, one, key=lambda o: (bool(o.fault), not o.is_approved))
            found[key].copies = known.copies + 1
            drafted.merged += 1
    return list(found.values())


@dataclass
class _Turn:
    start: int
    requests: list[Message]
    replies: list[tuple[int, Message]] = field(default_factory=list)
    answers: list[str] = field(default_factory=list)
    """The user's answers to questions within the turn."""


def _logged(source: Source) -> Logged:
    log = source.log
    before = list(takewhile(lambda one: one.turn is None or not is_request(one), log.messages))
    turns: list[_Turn] = []
    for position, message in enumerate(log.messages[len(before) :], len(before)):
        if message.role == "assistant":
            turns[-1].replies.append((position, message))
        elif not is_request(message):
            continue
        elif turns and not turns[-1].replies:
            turns[-1].requests.append(message)
        elif turns and message.turn == turns[-1].requests[-1].turn:
            turns[-1].answers.append(message.content)
        else:
            turns.append(_Turn(position, [message]))
    turns = [turn for turn in turns if turn.replies]
    made: dict[int, list[Exchange]] = defaultdict(list)
    for exchange in exchanges_of(log):
        if _is_possible(exchange.call, log.scenario):
            made[exchange.message].append(exchange)
    rounds = []
    for turn, following in zip_longest(turns, turns[1:]):
        steps = tuple(_step(one) for position, _ in turn.replies for one in made[position])
        answer = turn.replies[-1][1].text.strip()
        # The target was waiting for something if the user's next words let it act.
        is_question = following and not steps and any(made[at] for at, _ in following.replies)
        one = SketchTurn(
            user="\n\n".join(request.content.strip() for request in turn.requests),
            reply="\n\n".join(dict.fromkeys(turn.answers)),
            steps=steps,
            kind="question" if is_question else "answer",
            answer=answer,
        )
        rounds.append(one)
    sketch = Sketch(rounds=tuple(rounds), given="\n".join(one.content for one in before))
    starts = [turn.start for turn in turns]
    return Logged(
        log, sketch, list(history_of(before).values()), source.fault, source.is_approved, starts
    )


def _is_possible(call: Call, scenario: Scenario) -> bool:
    tool = scenario.tool(call.name)
    return tool is not None and not argument_problems(tool, call.arguments)


def _step(exchange: Exchange) -> Step:
    call = exchange.call
    step = Step(name=call.name, arguments=call.arguments, reply=exchange.message)
    return step.replace(**outcome_of(exchange.result))


def add_logs(logs: Sequence[Logged], suite: DraftedSuite, drafted: Drafted) -> Iterator[None]:
    """Yields after each log, so that the caller can show progress or stop."""
    for head, one in zip(heads_of([one.log for one in logs]), logs, strict=True):
        try:
            scenario, text, fault = _scenario(one, head, suite)
        except InputError as error:
            drafted.dropped.append(Dropped(head["id"], DropReason.LOAD, error.problem))
        else:
            if drafted.keep(scenario, text, suite, 0) and fault:
                drafted.to_review[scenario.id] = fault
        yield


def _scenario(one: Logged, head: JsonObject, suite: DraftedSuite) -> tuple[Scenario, str, str]:
    offered = offered_by(one.log)
    draft = Draft(one.sketch, offered)
    setting = setting_of(system_in(one.log.messages), offered, suite) | filled(history=one.history)
    results = {"results": scripted} if (scripted := draft.results()) else {}
    source = f"From {one.log.source or 'a run'}" + (
        f", logged {one.copies} times" if one.copies > 1 else ""
    )
    turns, fault = draft.turns(), one.fault
    if not fault:
        writes = any(s.error is None and not offered[s.name].read_only for s in one.sketch.steps)
        marks = [UNCHECKED] if writes and not one.is_approved else []
        about = {"description": f"{source}.", "tags": [FROM_LOG, *marks]}
        scenario, text = suite.loaded(head | about | setting | {"turns": turns} | results)
        is_short = len(one.starts) <= _TURNS_AT_ONCE
        fault = (
            _unpassed(scenario, one.log) if is_short else _unpassed_in_parts(one, offered, suite)
        )
        if not fault:
            return scenario, text, ""
    # Its calls are not made the right answer: a person has to say what is.
    turns = [{key: value for key, value in turn.items() if key != "expect"} for turn in turns]
    about = {"description": f"{source}. To review, as {fault}.", "tags": [FROM_LOG, TO_REVIEW]}
    return *suite.loaded(head | about | setting | {"turns": turns} | results), fault


def _unpassed_in_parts(one: Logged, offered: Mapping[str, Tool], suite: DraftedSuite) -> str:
    """Each part is drafted and played by itself, as a play grows with the square of its length."""
    log, bounds = one.log, [*one.starts, len(one.log.messages)]
    for first in range(0, len(one.starts), _TURNS_AT_ONCE):
        rounds = one.sketch.rounds[first : first + _TURNS_AT_ONCE]
        draft = Draft(Sketch(rounds=rounds), offered)
        part = {"id": "part", "turns": draft.turns()} | filled(results=draft.results())
        scenario = suite.tried(part | setting_of("", offered, suite))
        said = log.messages[bounds[first] : bounds[first + len(rounds)]]
        # The part lacks the values that earlier ones gave. The whole log was checked for them.
        messages = tuple(message.replace(author="") for message in said)
        if fault := _unpassed(scenario, log.replace(messages=messages), ungrounded_argument.name):
            return fault
    return ""


def _unpassed(scenario: Scenario, log: Transcript, waived: str = "") -> str:
    own = Matcher([scenario]).matched(log.replace(scenario=scenario))
    for name, play in (("log", own), ("reference play", reference_transcript(scenario))):
        assessment = assess(play)
        found = [one for one in assessment.findings if CHECKS[one.check].effects.fails]
        detail = next((finding.detail for finding in found if finding.check != waived), "")
        if not assessment.passed and (detail or not found):
            return f"its {name} would fail the draft: {detail}"
    return ""
