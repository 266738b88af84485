"""A request from what a tracer kept as its input and output, which is seldom what was sent."""

import re

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.fields import folded, label, listed
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.logs.parts import decoded, first, inner, objects

_SPEAKER = re.compile(r"^(system|developer|user|assistant|tool): ", re.MULTILINE)
_SCHEMAS = {"parameters", "input_schema", "parameters_json_schema"}
_REQUEST_KEYS = {"messages", "contents", "input"}
_RESPONSE_KEYS = {
    *("choices", "message", "output", "candidates", "content", "generations", "tool_calls"),
    *("role", "kwargs", "data", "error", "call_id", "summary", "parts"),
}
_NOTHING: tuple[Json, ...] = (None, "", "None", "null", [], {})


def request_of(given: Json, output: Json, **known: Json) -> JsonObject | None:
    """`known` is what the span says beside them: its `model`, `tools` or `system`."""
    given, response = decoded(given), _response(output)
    if given in _NOTHING and not response:
        return None
    fields = folded(given)
    if fields.keys() & _REQUEST_KEYS:
        request = fields
    elif fields and not fields.keys() & {"role", "type"}:
        asked = first(fields, "prompt", "prompts", "query", "args") or []
        request = {"messages": _texts(asked), "system": fields.get("system")}
    else:
        request = {"messages": _texts(given)}
    if "messages" in request:
        written = listed(decoded(request["messages"]))
        # LangChain logs a batch, even of one request.
        written = written[0] if written and isinstance(written[0], list) else written
        # Langfuse's handler for LangChain lists each definition as a `tool` message.
        listed_tools = [folded(each)["content"] for each in written if _is_definition(each)]
        request["messages"] = [_message(each) for each in written if not _is_definition(each)]
        request["tools"] = request.get("tools") or listed_tools
    # A response of OpenAI's Responses API repeats what was set for it.
    echoed = folded(response)
    tools = request.get("tools") or decoded(known.get("tools")) or echoed.get("tools")
    return request | {
        "model": known.get("model") or request.get("model"),
        "system": request.get("system") or known.get("system") or echoed.get("instructions"),
        "tools": [_definition(decoded(each)) for each in listed(decoded(tools))] if tools else None,
        "response": response,
        "is_request": True,
    }


def _texts(given: Json) -> list[Json]:
    """A bare text is the user's, unless it is a history with a speaker before each message."""
    items = [] if given in _NOTHING else listed(given)
    if len(items) != 1 or not isinstance(items[0], str):
        return items
    if not _SPEAKER.match(items[0]):
        return [{"role": "user", "content": items[0]}]
    _, *pieces = _SPEAKER.split(items[0])
    spoken = zip(pieces[::2], map(str.strip, pieces[1::2]), strict=True)
    return [{"role": role, "content": text} for role, text in spoken if text not in _NOTHING]


def _is_definition(written: Json) -> bool:
    message, content = folded(written), inner(written, "content")
    is_schema = content.get("type") == "function" or "input_schema" in content
    return message.get("role") == "tool" and is_schema and not message.get("tool_call_id")


def _definition(written: Json) -> Json:
    """A tracer may keep only a tool's name, which says nothing against any arguments."""
    outer = {"name": written} if isinstance(written, str) else folded(written)
    fields = folded(outer.get("function")) or outer
    if not label(fields, "name") or label(outer, "type") not in ("", "function"):
        return written
    schema = decoded(first(fields, *sorted(_SCHEMAS))) or {"type": "object"}
    return {
        "name": fields["name"],
        "description": label(fields, "description"),
        "parameters": schema,
    }


def _native_calls(written: Json) -> list[JsonObject]:
    """Tracers write a reply's calls out as JSON. The server's ids tell them from a model's text."""
    items, calls = listed(decoded(written)), []
    for item in objects(items):
        function = folded(item.get("function")) or item
        name = label(function, "tool.name", "toolname", "name")
        identifier = first(item, "tool_call_id", "id")
        is_call = (
            "tool.args" in item
            or ("toolname" in item and not item.keys() & {"output", "result"})
            or "function" in item
            or label(item, "type") in ("tool_use", "tool_call")
        )
        if name and is_call and (identifier or "tool.args" in item):
            arguments = first(function, "tool.args", "arguments", "args", "input")
            function = {"name": name, "arguments": {} if arguments is None else arguments}
            calls.append({"id": identifier, "function": function})
    return calls if len(calls) == len(items) else []


def _message(written: Json) -> Json:
    fields = folded(written)
    content = fields.get("content")
    if fields.get("role") not in ("assistant", "tool") or fields.get("tool_call_id"):
        return written
    if calls := _native_calls(content):
        calls = fields.get("tool_calls") or calls
        return {**fields, "role": "assistant", "content": "", "tool_calls": calls}
    return written


def _response(output: Json) -> Json:
    value = decoded(output)
    if value in _NOTHING:
        return None
    if calls := _native_calls(value):
        return [{"role": "assistant", "tool_calls": calls}]
    fields = folded(value)
    if "completion" in fields or (fields.keys() & {"toolcalls", "tool_calls"} and "text" in fields):
        text = first(fields, "completion", "text")
        return [{"role": "assistant", "content": text, "tool_calls": fields.get("tool_calls")}]
    items = objects(value) if isinstance(value, list) else []
    if items and all("role" in each for each in items):
        replies = [folded(_message(each)) | {"continues": True} for each in items]
        # Several texts are other choices, but calls may come as a message each.
        has_calls = any(each.get("tool_calls") or each["role"] == "tool" for each in replies)
        return [replies[0] | {"continues": False}, *(replies[1:] if has_calls else ())]
    if "role" in fields:
        return _message(value)
    # What is no response of any API is the model's own JSON.
    if any(each.keys() & _RESPONSE_KEYS for each in objects(value)):
        return value
    return (
        value if isinstance(value, str) else {"role": "assistant", "content": jsontext.dumps(value)}
    )
