"""OpenAI-style messages, alone, in a wrapper, or as a request with its response."""

from dataclasses import replace

from conversations.base.errors import InputError
from conversations.base.fields import folded, label
from conversations.base.record import Json, JsonObject
from conversations.logs.dialogue import chat_log, message_fields
from conversations.logs.log import Log, LogFormat, Tools


def _read(entry: JsonObject, given_tools: Tools) -> Log | None:
    request = _body(entry.get("request")) or _body(entry)
    if "messages" not in request:
        return None
    response = _body(entry.get("response"))
    answer = _answer(response)
    if not answer and entry.get("response") and "request" in entry:
        raise InputError("the response holds no message", "Leave failed requests out of the log.")
    messages = message_fields(request["messages"]) + message_fields(answer)
    return replace(
        chat_log(messages, request.get("tools", request.get("functions")), given_tools),
        model=label(request, "model") or label(response, "model") or label(entry, "model"),
        id=label(entry, "scenario", "task_id", "id", "custom_id", "conversation_id"),
    )


def _body(value: Json) -> JsonObject:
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


FORMAT = LogFormat(_read, is_event=lambda line: "role" in line)
