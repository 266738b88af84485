"""LangChain's and LangGraph's messages in each way of saving them."""

from tooljudge.conversations.base.fields import folded, label, listed
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.logs.log import LogFormat, Warn
from tooljudge.conversations.logs.parts import called, first, inner, objects, returned

_KINDS = ("human", "ai", "system", "tool", "function", "chat")


def _entry(entry: JsonObject, warn: Warn) -> list[JsonObject] | None:
    if "messages" in entry:
        return None
    metadata = inner(entry, "extra").get("metadata")
    for key in ("values", "channel_values", "outputs"):
        if "messages" in (state := inner(entry, key)):
            return [{"id": entry.get("id"), "messages": state["messages"], "metadata": metadata}]
    return None


def _answer(response: JsonObject) -> list[Json] | None:
    # Generations come as a batch, even for one request.
    for batch in listed(response.get("generations")):
        for generation in objects(batch):
            return [generation.get("message") or {"role": "ai", "content": generation.get("text")}]
    return [response] if _unwrapped(response) else None


def _unwrapped(written: JsonObject) -> JsonObject | None:
    """With a role, from `model_dump`, `messages_to_dict` or `dumpd`."""
    kind, fields = label(written, "type"), written
    if "lc" in written and "kwargs" in written:
        *_, class_name = ["", *listed(written.get("id"))]
        kind, fields = str(class_name), inner(written, "kwargs")
    elif "content" in inner(written, "data"):
        fields = inner(written, "data")
    kind = kind.lower().removesuffix("chunk").removesuffix("message")
    if kind not in _KINDS or "content" not in fields:
        return None
    return {**fields, "role": fields.get("role") or kind}


def _message(written: JsonObject) -> list[JsonObject] | None:
    fields = _unwrapped(written)
    if fields is None and not written.keys() & {"additional_kwargs", "invalid_tool_calls"}:
        return None
    fields = dict(fields or written)
    extra = folded(fields.pop("additional_kwargs", None))
    # A call whose arguments did not parse is listed apart, and is the model's mistake.
    calls = listed(fields.get("tool_calls")) + listed(fields.pop("invalid_tool_calls", None))
    fields.pop("tool_call_chunks", None)
    metadata = inner(fields, "response_metadata")
    rewritten = {
        "tool_calls": calls or extra.get("tool_calls"),
        "model": label(metadata, "model_name", "model") or fields.get("model"),
        "finish_reason": first(metadata, "finish_reason", "stop_reason", "done_reason"),
        "is_error": fields.get("status") == "error",
    }
    kept = {key: value for key, value in extra.items() if key not in ("role", "content")}
    return [kept | fields | rewritten]


def _part(block: JsonObject) -> list[JsonObject] | None:
    """The provider's own blocks may stand in the content, beside the same in `tool_calls`."""
    kind = label(block, "type")
    if kind in ("function_call", "invalid_tool_call") and "name" in block:
        arguments = first(block, "arguments", "args")
        return [called(first(block, "call_id", "id"), block["name"], arguments)]
    if kind == "server_tool_result":
        failed = block.get("status") == "error"
        return [returned(block.get("tool_call_id"), block.get("output"), failed=failed)]
    return None


FORMAT = LogFormat(
    _entry,
    _answer,
    _message,
    _part,
    is_event=lambda line: _unwrapped(line) is not None,
)
