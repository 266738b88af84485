"""Vercel's AI SDK: model messages, and the UI messages that keep a result with its call."""

from itertools import groupby

from tooljudge.conversations.base.fields import folded, label
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.logs.log import LogFormat
from tooljudge.conversations.logs.parts import (
    RESULT,
    called,
    first,
    inner,
    objects,
    returned,
    said,
)

_FAILURES = ("error-text", "error-json", "execution-denied")


def _invocation(fields: JsonObject, name: Json) -> list[JsonObject]:
    identifier, state = fields.get("tool_call_id"), label(fields, "state")
    hosted = fields.get("providerexecuted") is True
    parts = [called(identifier, name, first(fields, "input", "args", "rawinput"), hosted=hosted)]
    if state in ("output-error", "output-denied"):
        parts.append(returned(identifier, fields.get("errortext") or state, failed=True))
    elif state in ("output-available", "result") or fields.keys() & {"output", "result"}:
        parts.append(returned(identifier, first(fields, "output", "result")))
    return parts


def _part(part: JsonObject) -> list[JsonObject] | None:
    kind, name = label(part, "type"), part.get("toolname")
    if kind == "step-start" or kind.startswith("tool-approval-"):
        return []
    if kind in ("tool-result", "tool-error") and "state" not in part:
        output = first(part, "output", "result", "error")
        form = label(folded(output), "type")
        failed = kind == "tool-error" or part.get("is_error") is True or form in _FAILURES
        if form in ("json", "text", "content", *_FAILURES):
            output = first(folded(output), "value", "reason")
        return [returned(part.get("tool_call_id"), output, name, failed=failed)]
    if kind == "tool-invocation" and (invocation := inner(part, "toolinvocation")):
        return _invocation(invocation, invocation.get("toolname"))
    if name and kind in ("tool-call", "dynamic-tool"):
        return _invocation(part, name)
    if kind.startswith("tool-") and "tool_call_id" in part and "state" in part:
        return _invocation(part, kind.removeprefix("tool-"))
    return None


def _message(fields: JsonObject) -> list[JsonObject] | None:
    """The calls of one step were made together, so their results come after them all."""
    parts, invocations = objects(fields.get("parts")), objects(fields.get("toolinvocations"))
    if not any(_part(part) is not None for part in parts):
        if not invocations:
            return None
        parts = []
        for _, step in groupby(invocations, key=lambda each: each.get("step")):
            parts += [{"type": "tool-invocation", "toolinvocation": each} for each in step]
            parts.append({"type": "step-start"})
        parts += [said(fields["content"])] if fields.get("content") else []
    content: list[JsonObject] = []
    for _, step in groupby(parts, key=lambda part: part.get("type") in ("step-start", "text")):
        read = [one for part in step for one in _part(part) or [part]]
        content += sorted(read, key=lambda part: part.get("type") == RESULT)
    return [{"role": fields.get("role"), "content": content}]


FORMAT = LogFormat(message=_message, part=_part)
