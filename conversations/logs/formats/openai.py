"""OpenAI-style messages, alone, in a wrapper, or as a request with its response."""

from collections import defaultdict

from tooljudge.conversations.base.fields import folded, label
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.logs.log import LogFormat, Warn
from tooljudge.conversations.logs.parts import decoded, first, inner, objects, said, thought

_EXCHANGES = (("request", "response"), ("request_body", "response_body"), ("req", "res"))
_CONVERSATION_IDS = (
    *("conversation_id", "conversationid", "session_id", "sessionid"),
    *("thread_id", "threadid", "chat_id", "chatid"),
)


def body(value: Json) -> JsonObject:
    """Batch files and proxies keep a request or response one level down, or as a string."""
    fields = folded(decoded(value))
    return folded(decoded(fields.get("body"))) or fields


def exchange(entry: JsonObject) -> tuple[JsonObject, Json] | None:
    """A record's request and response, under the names that proxies give them."""
    for asked, answered in _EXCHANGES:
        if request := body(entry.get(asked)):
            rest = {key: value for key, value in entry.items() if key not in (asked, answered)}
            response = body(entry.get(answered)) or entry.get(answered)
            return {**rest, **request}, response
    return None


def _entry(entry: JsonObject, warn: Warn) -> list[JsonObject] | None:
    if found := exchange(entry):
        return [{**found[0], "response": found[1], "is_request": True}]
    if several := _conversations(entry):
        return several
    # LiteLLM logs a request's other fields apart.
    if "tools" not in entry and (tools := inner(entry, "model_parameters").get("tools")):
        return [{**entry, "tools": tools}]
    return None


def _conversations(entry: JsonObject) -> list[JsonObject] | None:
    """A table of messages holds many conversations, and each row names its own."""
    rows, grouped = objects(entry.get("messages")), defaultdict(list)
    for row in rows:
        grouped[label(row, *_CONVERSATION_IDS)].append(row)
    if len(grouped) < 2 or "" in grouped or label(entry, "id", "scenario", "task_id"):
        return None
    return [entry | {"id": name, "messages": messages} for name, messages in grouped.items()]


def _answer(response: JsonObject) -> list[Json] | None:
    choice = next(iter(objects(response.get("choices"))), response)
    message = folded(choice.get("message"))
    if not message and response.keys() & {"role", "tool_calls"}:
        message = response
    reason = first(choice, "finish_reason", "done_reason")
    return [{"role": "assistant", **message, "finish_reason": reason}] if message else None


def _part(part: JsonObject) -> list[JsonObject] | None:
    kind = label(part, "type")
    if kind in ("text", "input_text", "output_text", "refusal"):
        text = first(part, "text", "content", "value", "refusal")
        return None if text is None else [said(text)]
    if kind in ("reasoning", "thinking", "redacted_thinking", "redacted-reasoning"):
        return [thought(first(part, "thinking", "reasoning", "text", "content", "value"))]
    return None


FORMAT = LogFormat(_entry, _answer, part=_part, is_event=lambda line: "role" in line)
