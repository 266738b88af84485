"""OpenTelemetry's GenAI conventions: messages as parts, and the spans that carry them."""

import re
from collections import defaultdict
from collections.abc import Iterator

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.fields import folded, label, listed
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.logs.log import LogFormat, Warn
from tooljudge.conversations.logs.parts import (
    called,
    decoded,
    first,
    objects,
    returned,
)

_EXPORTS = ("resourcespans", "resourcelogs")
_HOLDERS = (*_EXPORTS, "scopespans", "scopelogs", "spans", "logrecords")
_OPERATIONS = {
    **dict.fromkeys(("execute_tool", "tool"), "tool"),
    **dict.fromkeys(("invoke_agent", "invoke_workflow", "agent", "chain"), "agent"),
}
_OWN_NAME = re.compile(r"\A(?:message|message_content|tool_call|tool)\.(?:function\.)?")
_WORD = re.compile(r"[\w-]++")


def _value(value: Json) -> Json:
    """OTLP wraps each value in the name of its type."""
    kind, held = next(iter(folded(value).items()), ("", None))
    if kind in ("arrayvalue", "array_value"):
        return [_value(item) for item in listed(folded(held).get("values"))]
    if kind in ("kvlistvalue", "kvlist_value"):
        return _attributes(folded(held).get("values"))
    is_digits = kind in ("intvalue", "int_value") and str(held).lstrip("-").isdecimal()
    return int(held or 0) if is_digits else held


def _attributes(written: Json) -> JsonObject:
    if isinstance(written, dict):
        return written
    return {label(each, "key"): _value(each.get("value")) for each in objects(written)}


def _spans(holder: JsonObject) -> Iterator[JsonObject]:
    """Each span's attributes, with those of its events."""
    if "attributes" in holder:
        attributes = dict(_attributes(holder["attributes"]))
        for event in objects(holder.get("events")):
            attributes |= _attributes(event.get("attributes"))
        yield attributes
    for key, held in holder.items():
        if key.replace("_", "") in _HOLDERS:
            yield from (span for each in objects(held) for span in _spans(each))


def _unflattened(attributes: JsonObject, prefix: str) -> list[JsonObject]:
    """OpenLLMetry and OpenInference write a list as `prefix.0.key`, `prefix.1.key` and so on."""
    items: dict[int, JsonObject] = defaultdict(dict)
    for key, value in attributes.items():
        number, _, rest = key.removeprefix(f"{prefix}.").partition(".")
        if key.startswith(f"{prefix}.") and number.isdecimal():
            items[int(number)][_OWN_NAME.sub("", rest)] = value
    return [items[number] for number in sorted(items)]


def _messages(attributes: JsonObject, key: str, *flat: str) -> Json:
    if key in attributes:
        return decoded(attributes[key])
    messages = []
    for fields in next(filter(None, (_unflattened(attributes, prefix) for prefix in flat)), []):
        parts = _unflattened(fields, "contents")
        calls = _unflattened(fields, "tool_calls")
        messages.append({"role": "assistant", "content": parts, **fields, "tool_calls": calls})
    return messages


def _request(attributes: JsonObject) -> JsonObject | None:
    messages = _messages(attributes, "gen_ai.input.messages", "gen_ai.prompt", "llm.input_messages")
    answer = _messages(
        attributes, "gen_ai.output.messages", "gen_ai.completion", "llm.output_messages"
    )
    flat_tools = _unflattened(attributes, "llm.request.functions") or [
        decoded(each.get("json_schema")) for each in _unflattened(attributes, "llm.tools")
    ]
    request = {
        "messages": messages,
        # Further messages are other choices.
        "response": listed(answer)[:1],
        "system": decoded(attributes.get("gen_ai.system_instructions")),
        "tools": attributes.get("gen_ai.tool.definitions") or flat_tools or None,
        "model": label(
            attributes, "gen_ai.request.model", "gen_ai.response.model", "llm.model_name"
        ),
        "is_request": True,
    }
    return request if messages else None


def warn_of_unseen(executed: list[str], requests: list[JsonObject], warn: Warn) -> None:
    """A trace may record that a tool ran, but not the reply that called it."""
    told = [[each.get("messages"), each.get("response")] for each in requests]
    words = set(_WORD.findall(str(told))) if executed else set()
    if not all(words.intersection(_WORD.findall(name)) for name in executed):
        warn("A trace shows a tool being run that no message in it calls. That was left out.")


def _is_spans(line: JsonObject) -> bool:
    has_ids = bool(line.keys() & {"context", "traceid", "trace_id", "spanid", "span_id"})
    is_export = any(key.replace("_", "") in _EXPORTS for key in line)
    return is_export or (has_ids and "attributes" in line)


def _entry(entry: JsonObject, warn: Warn) -> list[JsonObject] | None:
    holders = list(
        filter(_is_spans, [entry, *objects(entry.get("messages")), *objects(entry.get("spans"))])
    )
    if not holders:
        return None
    by_operation: dict[str, list[JsonObject]] = defaultdict(list)
    for span in (span for holder in holders for span in _spans(holder)):
        operation = label(span, "gen_ai.operation.name", "openinference.span.kind").lower()
        by_operation[_OPERATIONS.get(operation, "chat")].append(span)
    # An agent's span repeats or sums up those of its requests.
    requests = list(filter(None, map(_request, by_operation["chat"])))
    requests = requests or list(filter(None, map(_request, by_operation["agent"])))
    if not requests:
        fix = "Switch on the capture of message content, so that spans have gen_ai.input.messages."
        raise InputError("no span holds messages", fix)
    executed = [label(span, "gen_ai.tool.name", "tool.name") for span in by_operation["tool"]]
    warn_of_unseen(list(filter(None, executed)), requests, warn)
    return requests


def _part(part: JsonObject) -> list[JsonObject] | None:
    kind, identifier = label(part, "type"), part.get("id")
    # LangChain's standard blocks are the same, with `args`.
    if kind in ("tool_call", "server_tool_call") and "name" in part:
        arguments = first(part, "arguments", "args", "server_tool_call")
        return [called(identifier, part["name"], arguments, hosted=kind != "tool_call")]
    if kind in ("tool_call_response", "server_tool_call_response"):
        value = first(part, "response", "result", "server_tool_call_response")
        return [returned(identifier, value, part.get("name"))]
    return None


FORMAT = LogFormat(_entry, part=_part, is_event=_is_spans)
