"""The `tool_calls` of an OpenAI-style message."""

import re

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.syntaxes.objects import call_id, with_arguments
from tooljudge.conversations.syntaxes.segment import CUT_OFF, Segment, Source, joined, lost
from tooljudge.conversations.syntaxes.values import NOT_JSON, read_value, strict_json

_FORM = "in tool_calls"
_NEXT_OBJECT = re.compile(r"[\s,;]*+(?:```(?:json)?\s*+)?(?=\{)")


def _read_broken(source: Source, name: str, written: str, identifier: str) -> Segment:
    """Arguments that are not one JSON value: broken, cut off, or those of several calls."""
    inner = Source(written, source.tools, truncated=True, repairs_left=source.repairs_left)
    segments, position = [Segment("calls", 0, problems=(NOT_JSON,))], 0
    while opening := _NEXT_OBJECT.match(written, position):
        value = read_value(inner, opening.end())
        position = value.end
        if value.readable:
            segments.append(with_arguments(name, value.data, identifier))
        else:
            segments.append(lost(0, value.problem))
    source.repairs_left = inner.repairs_left
    return joined(segments, _FORM) if position else lost(0, NOT_JSON)


def _read_entry(source: Source, entry: Json) -> Segment:
    try:
        entry = jsontext.storable(entry)
    except ValueError:
        return lost(0, NOT_JSON)
    function = entry.get("function", entry) if isinstance(entry, dict) else None
    name = function.get("name") if isinstance(function, dict) else None
    if not isinstance(function, dict) or not name or not isinstance(name, str):
        return lost(0, "A call names no tool.")
    identifier, arguments = call_id(entry.get("id")), function.get("arguments")
    if not isinstance(arguments, str):
        return with_arguments(name, arguments, identifier)
    if not arguments.strip():
        return lost(0, CUT_OFF) if source.truncated else with_arguments(name, "", identifier)
    value = strict_json(arguments)
    if value is None:
        return _read_broken(source, name, arguments, identifier)
    segment = with_arguments(name, value.data, identifier)
    return segment._replace(problems=(value.problem,)) if value.problem else segment


def read_native(source: Source, message: JsonObject) -> Segment | None:
    entries = message.get("tool_calls") or message.get("function_call")
    if not entries:
        return None
    listed = entries if isinstance(entries, list) else [entries]
    segment = joined([_read_entry(source, entry) for entry in listed], _FORM)
    return segment._replace(protocol="native")
