"""Pydantic AI's `all_messages_json()`: requests and responses, each a list of parts."""

from tooljudge.conversations.base.fields import label
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.logs.log import LogFormat, Warn
from tooljudge.conversations.logs.parts import called, objects, returned, said, thought


def _is_message(fields: JsonObject) -> bool:
    return fields.get("kind") in ("request", "response") and "parts" in fields


def _entry(entry: JsonObject, warn: Warn) -> list[JsonObject] | None:
    """Each request repeats the instructions."""
    if "system" in entry:
        return None
    requests = filter(_is_message, objects(entry.get("messages")))
    instructions = next(filter(None, (each.get("instructions") for each in requests)), None)
    return [{**entry, "system": instructions}] if instructions else None


def _message(fields: JsonObject) -> list[JsonObject] | None:
    if not _is_message(fields):
        return None
    if fields["kind"] == "response":
        reply = {"role": "assistant", "content": fields["parts"], "model": fields.get("model_name")}
        return [{**reply, "finish_reason": fields.get("finish_reason")}]
    messages = []
    for part in objects(fields["parts"]):
        kind, content = part.get("part_kind"), part.get("content")
        if kind in ("system-prompt", "user-prompt"):
            messages.append({"role": str(kind).removesuffix("-prompt"), "content": content})
        elif kind == "retry-prompt" and not part.get("tool_name"):
            messages.append({"role": "user", "content": [said(content)]})
        else:
            messages.append({"role": "tool" if _part(part) else "user", "content": [part]})
    return messages


def _part(part: JsonObject) -> list[JsonObject] | None:
    kind, content = label(part, "part_kind"), part.get("content")
    identifier, name = part.get("tool_call_id"), part.get("tool_name")
    if kind.endswith("tool-call"):
        return [called(identifier, name, part.get("args") or {}, hosted=kind != "tool-call")]
    if kind.endswith("tool-return") or kind == "retry-prompt":
        failed = kind == "retry-prompt" or part.get("outcome") not in (None, "success")
        return [returned(identifier, content, name, failed=failed)]
    if kind in ("text", "thinking"):
        return [said(content) if kind == "text" else thought(content)]
    return None


FORMAT = LogFormat(_entry, message=_message, part=_part, is_event=_is_message)
