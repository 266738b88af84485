"""Langfuse's traces and observations, in which each generation is one request."""

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.fields import folded, label
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.logs.formats.otel import warn_of_unseen
from tooljudge.conversations.logs.formats.responses import input_items
from tooljudge.conversations.logs.log import LogFormat, Warn
from tooljudge.conversations.logs.parts import decoded, inner, objects


def _is_observation(fields: JsonObject) -> bool:
    return "type" in fields and bool(fields.keys() & {"traceid", "trace_id"})


def _request(generation: JsonObject) -> JsonObject:
    given = decoded(generation.get("input"))
    if isinstance(given, dict) and "role" not in folded(given):
        request = folded(given)
    else:
        request = {"messages": input_items(given)}
    # Its LangChain handler lists each definition as a `tool` message.
    messages = objects(request.get("messages"))
    if tools := [each["content"] for each in messages if _is_definition(each)]:
        request |= {"tools": tools, "messages": [m for m in messages if not _is_definition(m)]}
    model = label(generation, "model", "providedmodelname", "provided_model_name")
    response = generation.get("output")
    return {
        **request,
        "model": model or request.get("model"),
        "response": response,
        "is_request": True,
    }


def _is_definition(message: JsonObject) -> bool:
    content = inner(message, "content")
    is_schema = content.get("type") == "function" or "input_schema" in content
    return message.get("role") == "tool" and is_schema and not message.get("tool_call_id")


def _entry(entry: JsonObject, warn: Warn) -> list[JsonObject] | None:
    observations = objects(entry.get("observations") or inner(entry, "trace").get("observations"))
    observations = observations or list(filter(_is_observation, objects(entry.get("messages"))))
    if not observations:
        return None
    observations.sort(key=lambda each: label(each, "starttime", "start_time"))
    kinds = [(label(each, "type").upper(), each) for each in observations]
    requests = [
        _request(each) for kind, each in kinds if kind == "GENERATION" and each.get("input")
    ]
    if not requests:
        fix = "Export the trace with its observations' input and output."
        raise InputError("the trace has no generation with an input", fix)
    warn_of_unseen([label(each, "name") for kind, each in kinds if kind == "TOOL"], requests, warn)
    return requests


FORMAT = LogFormat(_entry, is_event=_is_observation)
