"""Each decision of a good conversation, as a scenario of one reply with its logged history."""

from collections.abc import Iterator, Mapping, Sequence

from tooljudge.authoring.drafts.entries import filled
from tooljudge.authoring.drafts.looseness import loosened, other_orders
from tooljudge.authoring.drafts.outcome import Drafted, Dropped
from tooljudge.authoring.drafts.setting import (
    FROM_LOG,
    heads_of,
    history_of,
    offered_by,
    setting_of,
)
from tooljudge.authoring.drafts.sources import Source
from tooljudge.authoring.drafts.suitefile import DraftedSuite
from tooljudge.authoring.drafts.vetting import DropReason
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.model.message import Call, Message
from tooljudge.conversations.model.scenario import LOGGED_STEP, UNCHECKED, Tool
from tooljudge.conversations.model.schemas import Shape


def add_steps(sources: Sequence[Source], suite: DraftedSuite, drafted: Drafted) -> Iterator[None]:
    """Yields after each conversation, so that the caller can show progress or stop."""
    for source, head in zip(sources, heads_of([one.log for one in sources]), strict=True):
        history = history_of(source.log.messages)
        try:
            if suite.add_history(head["id"], list(history.values())):
                _add_steps_of(source, head, history, suite, drafted)
            else:
                drafted.dropped.append(Dropped(head["id"], DropReason.ROOM, "Draft fewer logs."))
        except InputError as error:
            drafted.dropped.append(Dropped(head["id"], DropReason.LOAD, error.problem))
        yield


def _add_steps_of(
    source: Source,
    head: JsonObject,
    history: Mapping[int, JsonObject],
    suite: DraftedSuite,
    drafted: Drafted,
) -> None:
    name, messages, offered = head["id"], source.log.messages, offered_by(source.log)
    doubted = {finding.message for finding in source.findings}
    system, request, count = "", "", 0
    last: JsonObject = {}
    for at, message in enumerate(messages):
        if message.role == "system":
            system = "\n\n".join(filter(None, [system, message.content]))
        if at not in history:
            continue
        is_decision = message.role == "assistant" and message.turn is not None
        # A call that met an error may have been a slip, which a good conversation then mended.
        is_sound = at not in doubted and not any("error" in c for c in history[at].get("calls", ()))
        if is_decision and is_sound and last.keys() & {"user", "calls"}:
            turn = filled(user=last.get("user"))
            writes = any(
                not (c.name in offered and offered[c.name].read_only) for c in message.calls
            )
            marks = [UNCHECKED] if writes and not source.is_approved else []
            entry = {
                "id": f"{name}-at-{at}",
                "cluster": head.get("cluster", name),
                "description": f"Message {at} of {source.origin}.",
                "tags": [FROM_LOG, LOGGED_STEP, *marks],
                **setting_of(system, offered, suite),
                "history_from": {"name": name, "entries": count - len(turn)},
                "turns": [turn | {"single_reply": True, "expect": _as(message, offered, request)}],
            }
            try:
                drafted.keep(*suite.loaded(entry), suite, 0)
            except InputError as error:
                drafted.dropped.append(Dropped(f"{name}-at-{at}", DropReason.LOAD, error.problem))
        last, count = history[at], count + 1
        request = last.get("user", request)


def _as(reply: Message, offered: Mapping[str, Tool], request: str) -> JsonObject:
    calls = [_call(call, offered.get(call.name), request) for call in reply.calls]
    return filled(logged=True, calls=calls, answer="" if calls else reply.text.strip())


def _call(call: Call, tool: Tool | None, request: str) -> JsonObject:
    arguments = loosened(call.arguments, Shape.of(tool and tool.parameters), request)
    others = [{"name": call.name, "arguments": one} for one in other_orders(arguments)]
    return {"name": call.name, "arguments": arguments} | filled(alternatives=others)
