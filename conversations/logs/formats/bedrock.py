"""Amazon Bedrock's Converse API, and the invocation logs that wrap a request to any model."""

from tooljudge.conversations.base.fields import folded
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.logs.log import LogFormat, Warn
from tooljudge.conversations.logs.parts import (
    called,
    first,
    inner,
    objects,
    returned,
    said,
    thought,
)


def _entry(entry: JsonObject, warn: Warn) -> list[JsonObject] | None:
    if request := inner(entry, "input").get("inputbodyjson"):
        response = inner(entry, "output").get("outputbodyjson")
        return [{"model": entry.get("modelid"), "request": request, "response": response}]
    if "messages" not in entry or not entry.keys() & {"toolconfig", "modelid"}:
        return None
    rest = {key: value for key, value in entry.items() if key not in ("toolconfig", "modelid")}
    tools = inner(entry, "toolconfig").get("tools") or entry.get("tools")
    return [{**rest, "tools": tools, "model": first(entry, "modelid", "model")}]


def _answer(response: JsonObject) -> list[Json] | None:
    message = inner(response, "output", "message")
    return [{**message, "finish_reason": response.get("stopreason")}] if message else None


def _part(block: JsonObject) -> list[JsonObject] | None:
    if use := folded(block.get("tooluse")):
        hosted = use.get("type") == "server_tool_use"
        return [called(use.get("tooluseid"), use.get("name"), use.get("input"), hosted=hosted)]
    if result := folded(block.get("toolresult")):
        values = [first(each, "json", "text") for each in objects(result.get("content"))]
        value = values[0] if len(values) == 1 else values
        return [returned(result.get("tooluseid"), value, failed=result.get("status") == "error")]
    if "reasoningcontent" in block:
        return [thought(inner(block, "reasoningcontent", "reasoningtext").get("text"))]
    if text := inner(block, "guardcontent", "text").get("text"):
        return [said(text)]
    return None


FORMAT = LogFormat(_entry, _answer, part=_part)
