"""Regression tests: each failed conversation, cut just before its mistake."""

from collections.abc import Iterator, Mapping, Sequence

from tooljudge.authoring.drafts.entries import filled
from tooljudge.authoring.drafts.looseness import loosened, other_orders
from tooljudge.authoring.drafts.outcome import Drafted, Dropped
from tooljudge.authoring.drafts.setting import (
    FROM_LOG,
    TO_REVIEW,
    heads_of,
    history_of,
    offered_by,
    setting_of,
    system_in,
)
from tooljudge.authoring.drafts.sources import Source
from tooljudge.authoring.drafts.suitefile import DraftedSuite
from tooljudge.authoring.drafts.vetting import DraftRejected, DropReason
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.model.message import Call, Message
from tooljudge.conversations.model.scenario import Scenario, Tool
from tooljudge.conversations.model.schemas import Shape
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.conversations.worlds.reference import opening_messages
from tooljudge.judge.causes import NO_NOTE, Mistake
from tooljudge.rubrics.checks.registry import CHECKS
from tooljudge.rubrics.rules import assess

REGRESSION = "regression"
_TO_PLACE = "Say where it went wrong: tooljudge label ID bad --message N"


def add_cuts(sources: Sequence[Source], suite: DraftedSuite, drafted: Drafted) -> Iterator[None]:
    """Yields after each conversation, so that the caller can show progress or stop."""
    for source, head in zip(sources, heads_of([one.log for one in sources]), strict=True):
        try:
            scenario, text, doubt = _cut(source, head, suite)
        except DraftRejected:
            drafted.unplaced.append(str(source.number or head["id"]))
        except InputError as error:
            drafted.dropped.append(Dropped(head["id"], DropReason.LOAD, error.problem))
        else:
            if drafted.keep(scenario, text, suite, 0) and doubt:
                drafted.to_review[scenario.id] = doubt
        yield


def _cut(source: Source, head: JsonObject, suite: DraftedSuite) -> tuple[Scenario, str, str]:
    log, offered = source.log, offered_by(source.log)
    mistake, at = _chosen(source, offered)
    reply, history = log.messages[at], list(history_of(log.messages[:at]).values())
    while history and history[-1].keys() == {"assistant"}:
        history.pop()
    turn = history.pop() if history and "user" in history[-1] else {}
    if not (turn or history):
        raise InputError("its mistake comes before any request")
    is_placed = mistake.message == at or len(list(log.replies())) == 1
    calls = _wrong_calls(mistake, reply, offered) if is_placed else []
    doubt = "" if is_placed else f"its mistake has no message, so {at} is a guess. {_TO_PLACE}"
    reasons = [one for one in source.mistakes if one is mistake or one.message in (at, None)]
    about = {
        "description": f"From {source.origin}, cut before message {at}: {mistake.cause}.",
        "tags": [FROM_LOG, REGRESSION, *([TO_REVIEW] if doubt else [])],
    }
    setting = setting_of(system_in(log.messages[:at]), offered, suite) | filled(history=history)

    def loaded(**more: object) -> tuple[Scenario, str]:
        avoid = " ".join(dict.fromkeys(_told(one) for one in reasons if one.found_by != "log"))
        expect = filled(avoid=avoid or "It went wrong here.", **more)
        turns = [turn | {"single_reply": True, "expect": expect}]
        return suite.loaded(head | about | setting | {"turns": turns})

    # The checks that found a mistake find it again, also with other values.
    if mistake.found_by == "rules":
        scenario, text = loaded()
        if _fails(scenario, log, reply):
            return scenario, text, doubt
    if calls:
        scenario, text = loaded(forbidden=[one for c in calls for one in _patterns(c, offered)])
        if _fails(scenario, log, reply):
            return scenario, text, doubt
    return *loaded(to_read=True), doubt


def _chosen(source: Source, offered: Mapping[str, Tool]) -> tuple[Mistake, int]:
    """The one that stands first. Raises DraftRejected if none is known.

    One with a reason but no place is put before the last write, or else the last reply.
    """
    replies = dict(source.log.replies())
    placed = [(one, at) for one in source.mistakes if (at := one.message) is not None]
    if placed := [pair for pair in placed if pair[1] in replies]:
        return min(placed, key=lambda pair: _standing(pair[0], pair[1], offered))
    mistake = source.mistakes[0]
    is_bare = mistake.found_by == "log" or mistake.reason == NO_NOTE
    if not replies or (is_bare and len(replies) > 1):
        raise DraftRejected(DropReason.EMPTY)
    writes = (at for at, reply in replies.items() if _writes(reply.calls, offered))
    return mistake, max(writes, default=max(replies))


def _standing(mistake: Mistake, at: int, offered: Mapping[str, Tool]) -> tuple[int, bool, int]:
    """A judge also lists early lapses of form, and a wrong write matters more than those."""
    is_write = mistake.tool in offered and not offered[mistake.tool].read_only
    finder = {"person": 0, "rules": 1}.get(mistake.found_by, 2)
    return finder, mistake.found_by == "judge" and not is_write, at


def _writes(calls: Sequence[Call], offered: Mapping[str, Tool]) -> list[Call]:
    return [call for call in calls if call.name in offered and not offered[call.name].read_only]


def _wrong_calls(mistake: Mistake, reply: Message, offered: Mapping[str, Tool]) -> list[Call]:
    """Empty if the mistake lies in words or in form, or could be in any of several calls."""
    effects = CHECKS[mistake.name].effects if mistake.name in CHECKS else None
    if effects and (effects.about_words or effects.error_kind == "broken format"):
        return []
    if mistake.call is not None:
        calls = list(reply.calls[mistake.call : mistake.call + 1])
    elif effects or (mistake.message is not None and not mistake.tool and reply.text):
        calls = []
    else:
        calls = _writes(reply.calls, offered) or list(reply.calls)
    return calls if len(calls) == 1 and calls[0].name in offered else []


def _patterns(call: Call, offered: Mapping[str, Tool]) -> Iterator[JsonObject]:
    """That very call. What it left out must be left out too, since adding it may be the cure."""
    tool = offered[call.name]
    shape = Shape.of(tool.parameters)
    loose = loosened(call.arguments, shape, "")
    arguments = {
        name: loose[name] if isinstance(value, list) and "$unordered" in loose[name] else value
        for name, value in call.arguments.items()
    }
    absent = {
        name: shape.member(name).get("default")
        for name in tool.parameters.get("properties", {})
        if name not in arguments
    }
    for one in (arguments, *other_orders(call.arguments)):
        yield {"name": call.name, "arguments": one | absent}


def _told(mistake: Mistake) -> str:
    reason = mistake.reason.strip() if mistake.found_by != "rules" else f"{mistake.reason}."
    is_quoted = not mistake.is_rule or mistake.name in reason
    return reason if is_quoted else f"{reason} That broke the rule “{mistake.name}”"


def _fails(scenario: Scenario, log: Transcript, reply: Message) -> bool:
    """Whether the rules alone fail the logged reply."""
    line = scenario.turns[0].user
    asked = [Message(role="user", content=line, turn=0, author="script")] if line else []
    messages = (*opening_messages(scenario), *asked, reply.replace(turn=0))
    play = Transcript(scenario=scenario, protocol=log.protocol, messages=messages)
    return assess(play).provably_failed
