"""OpenAI-style messages, alone, in a wrapper, or as a request with its response."""

from collections.abc import Sequence

from conversations.base.errors import InputError
from conversations.base.record import JsonObject
from conversations.logs.dialogue import (
    dialogue,
    logged_reply,
    message_fields,
    native_calls,
)
from conversations.logs.formats.fenced import fenced_tools, uses_fences
from conversations.logs.record import Log, folded, label, tools_from
from conversations.model.scenario import Tool
from conversations.model.transcript import Protocol
from conversations.syntaxes.reply import text_of


def _body(value: object) -> JsonObject:
    """Batch files and proxies keep a request or response one level down."""
    fields = folded(value)
    return folded(fields.get("body")) or fields


def _answer(response: JsonObject) -> list[JsonObject]:
    choices = response.get("choices")
    choice = folded(choices[0]) if isinstance(choices, list) and choices else response
    message = folded(choice.get("message")) or (response if "role" in response else {})
    if not message:
        return []
    return [{"role": "assistant", **message, "finish_reason": choice.get("finish_reason")}]


def _protocol(written: list[JsonObject], has_tools: bool) -> Protocol:
    """Fences from a model that was given native tools are its own habit, not the protocol."""
    if any(map(native_calls, written)):
        return "native"
    telling = (each for each in written if each["role"] != "assistant" or not has_tools)
    is_fenced = any(uses_fences(text_of(each.get("content"))) for each in telling)
    return "prompted" if is_fenced else "native"


def read_openai(record: JsonObject, given_tools: Sequence[Tool] | None) -> Log | None:
    request = _body(record.get("request")) or _body(record)
    if "messages" not in request:
        return None
    response = _body(record.get("response"))
    written = message_fields(request["messages"])
    if "response" in record and (answer := _answer(response)):
        written += message_fields(answer)
    elif record.get("response") and "request" in record:
        raise InputError("the response holds no message", "Leave failed requests out of the log.")
    tools = tools_from(request.get("tools", request.get("functions")))
    protocol = _protocol(written, has_tools=bool(tools))
    if not tools and protocol == "prompted":
        prompts = (
            text_of(each.get("content")) for each in written if each["role"] in ("system", "user")
        )
        tools = tuple(tool for text in prompts for tool in fenced_tools(text)) or tools
    if not tools and given_tools is not None:
        tools = tuple(given_tools)
    return Log(
        messages=dialogue(written, lambda fields: logged_reply(fields, tools, protocol)),
        tools=tools,
        protocol=protocol,
        model=label(request, "model") or label(response, "model") or label(record, "model"),
        id=label(record, "task_id", "id", "custom_id", "conversation_id"),
    )
