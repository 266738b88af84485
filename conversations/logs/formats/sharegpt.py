"""ShareGPT's `from` and `value`, and the roles and parts that tuning data gives to calls."""

from tooljudge.conversations.base.fields import folded, label, listed
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.logs.formats.hermes import tagged_results
from tooljudge.conversations.logs.log import LogFormat, Warn
from tooljudge.conversations.logs.parts import called, decoded, first


def _calls(written: Json) -> list[JsonObject]:
    """One that is not JSON has no name, and so counts as unreadable."""
    calls = [folded(each) for each in listed(decoded(written))] or [{}]
    named = [(call.get("id"), folded(call.get("function")) or call) for call in calls]
    return [
        called(identifier, call.get("name"), decoded(first(call, "arguments", "parameters")))
        for identifier, call in named
    ]


def _is_turn(fields: JsonObject) -> bool:
    return "from" in fields and "value" in fields


def _message(written: JsonObject) -> list[JsonObject] | None:
    fields = written
    if _is_turn(written):
        fields = {**written, "role": written["from"], "content": written["value"], "value": None}
    role = label(fields, "role").lower().replace("-", "_")
    if role in ("function_call", "tool_call"):
        return [{"role": "assistant", "content": _calls(fields.get("content")), "continues": True}]
    if role in ("observation", "function_response", "tool_response", "tool_result"):
        fields = {**fields, "role": "tool"}
    return None if fields is written else tagged_results(fields) or [fields]


def _part(part: JsonObject) -> list[JsonObject] | None:
    return _calls(part["value"]) if part.get("type") == "tool_call" and "value" in part else None


def _entry(entry: JsonObject, warn: Warn) -> list[JsonObject] | None:
    for key in () if "messages" in entry else ("conversations", "conversation"):
        if key in entry:
            return [{**entry, "messages": entry[key], key: None}]
    return None


FORMAT = LogFormat(_entry, message=_message, part=_part, is_event=_is_turn)
