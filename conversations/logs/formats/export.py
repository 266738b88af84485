"""The lines of `tooljudge export`, whole or with only the fields that the contract fixes."""

from collections.abc import Sequence
from typing import get_args

from conversations.base.errors import InputError
from conversations.base.record import JsonObject
from conversations.logs.dialogue import dialogue, logged_reply, message_fields
from conversations.logs.record import Log, folded, label, tools_from
from conversations.model.message import Call, Message
from conversations.model.scenario import Tool
from conversations.model.transcript import Fault, Owner, Protocol
from conversations.syntaxes import EMPTY

_MARKED = "The log marks this reply as not well formed."
_PROTOCOLS: dict[str, Protocol] = {name: name for name in get_args(Protocol)}
# A judge's fault left the conversation whole, and it can be judged again.
_OWNERS: dict[str, Owner] = {name: name for name in get_args(Owner) if name != "judge"}


def _whole(fields: JsonObject) -> Message:
    known = {key: value for key, value in fields.items() if key in Message.model_fields}
    for key in ("calls", "results"):
        if isinstance(known.get(key), list):
            known[key] = [folded(item) for item in known[key]]
    if isinstance(known.get("calls"), list) and isinstance(fields.get("call_ids"), list):
        ids = dict(enumerate(fields["call_ids"]))
        known["calls"] = [{"id": ids.get(at, ""), **call} for at, call in enumerate(known["calls"])]
    message = Message.model_validate({**known, "content": known.get("content") or ""})
    if fields.get("well_formed") is False and message.well_formed:
        return message.replace(problems=(_MARKED,))
    return message


def _labelled(fields: JsonObject, tools: Sequence[Tool] | None, protocol: Protocol) -> Message:
    """The content is read again, but the log's `calls` and `well_formed` have the last word."""
    reply = logged_reply(fields, tools, protocol)
    if isinstance(fields.get("calls"), list):
        calls = tuple(Call.model_validate(folded(call)) for call in fields["calls"])
        problems = tuple(each for each in reply.problems if not (calls and each == EMPTY))
        reply = reply.replace(calls=calls, problems=problems)
    if fields.get("well_formed") is True:
        return reply.replace(problems=(), unreadable=False)
    if fields.get("well_formed") is False and reply.well_formed:
        return reply.replace(problems=(_MARKED,))
    return reply


def read_export(record: JsonObject, given_tools: Sequence[Tool] | None) -> Log | None:
    if not isinstance(record.get("messages"), list):
        return None
    labelled = any(folded(each).keys() & {"well_formed", "calls"} for each in record["messages"])
    if not labelled and not {"scenario", "findings"} <= record.keys():
        return None
    written = message_fields(record["messages"])
    tools = tools_from(record.get("tools"))
    if tools is None and given_tools is not None:
        tools = tuple(given_tools)
    protocol = _PROTOCOLS.get(label(record, "protocol").lower() or "native")
    if protocol is None:
        raise InputError("the protocol is unknown", f"Use one of: {', '.join(_PROTOCOLS)}.")
    if any("turn" in fields for fields in written):
        messages = tuple(map(_whole, written))
    else:
        messages = dialogue(written, lambda fields: _labelled(fields, tools, protocol))
    trial, owner = label(record, "trial"), _OWNERS.get(label(record, "fault").lower())
    return Log(
        messages=messages,
        tools=tools,
        protocol=protocol,
        model=label(record, "model"),
        id=label(record, "scenario"),
        trial=max(int(trial), 1) if trial.isdecimal() and len(trial) < 10 else 1,
        suite=label(record, "suite"),
        variant=label(record, "variant"),
        fault=Fault(owner=owner, detail="unscored in the exported run") if owner else None,
    )
