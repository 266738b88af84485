"""The lines of `tooljudge export`, whole or with only the fields that the contract fixes."""

from typing import get_args

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.fields import folded, label
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.logs.dialogue import dialogue, logged_reply
from tooljudge.conversations.logs.log import Log, Tools, logged_tools
from tooljudge.conversations.logs.messages import message_fields, plain_message
from tooljudge.conversations.model.message import Call, Flaw, Message
from tooljudge.conversations.model.transcript import Fault, Owner, Protocol

_MARKED = "The log marks this reply as not well formed."
_PROTOCOLS: dict[str, Protocol] = {name: name for name in get_args(Protocol)}
# A judge's fault left the conversation whole, and it can be judged again.
_OWNERS: dict[str, Owner] = {name: name for name in get_args(Owner) if name != "judge"}


def whole_message(fields: JsonObject) -> Message:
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


def _labelled(fields: JsonObject, tools: Tools, protocol: Protocol) -> Message:
    """The content is read again, but the log's `calls` and `well_formed` have the last word."""
    reply = logged_reply(fields, tools, protocol)
    if isinstance(fields.get("calls"), list):
        calls = tuple(Call.model_validate(folded(call)) for call in fields["calls"])
        reply = (reply.without(Flaw.EMPTY) if calls else reply).replace(calls=calls)
    if fields.get("well_formed") is True:
        return reply.replace(problems=(), unreadable=False)
    if fields.get("well_formed") is False and reply.well_formed:
        return reply.replace(problems=(_MARKED,))
    return reply


def exported_log(entry: JsonObject, given_tools: Tools) -> Log | None:
    if not isinstance(entry.get("messages"), list):
        return None
    labelled = any(folded(each).keys() & {"well_formed", "calls"} for each in entry["messages"])
    if not labelled and not {"scenario", "findings"} <= entry.keys():
        return None
    # These messages are already in our format, and their other fields are evidence to keep.
    written = [plain_message(each, at) for at, each in enumerate(entry["messages"])]
    tools = logged_tools(entry.get("tools"))
    if tools is None:
        tools = given_tools
    protocol = _PROTOCOLS.get(label(entry, "protocol").lower() or "native")
    if protocol is None:
        raise InputError("the protocol is unknown", f"Use one of: {', '.join(_PROTOCOLS)}.")
    if any("turn" in fields for fields in written):
        messages = tuple(map(whole_message, written))
    else:
        written = message_fields(written, lambda _: None)
        messages = dialogue(written, lambda fields: _labelled(fields, tools, protocol))
    trial, owner = label(entry, "trial"), _OWNERS.get(label(entry, "fault").lower())
    return Log(
        messages=messages,
        tools=tools,
        protocol=protocol,
        model=label(entry, "model"),
        id=label(entry, "scenario"),
        trial=max(int(trial), 1) if trial.isdecimal() and len(trial) < 10 else 1,
        suite=label(entry, "suite"),
        variant=label(entry, "variant"),
        failed_earlier=entry.get("passed") is False or entry.get("succeeded") is False,
        fault=Fault(owner=owner, detail="unscored in the exported run") if owner else None,
    )
