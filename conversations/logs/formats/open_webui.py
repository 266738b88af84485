"""Open WebUI's exported chats, whose replies hold their calls as `<details>` elements."""

import re
from html import unescape

from tooljudge.conversations.base.fields import folded, label, listed
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.logs.formats.responses import as_messages
from tooljudge.conversations.logs.log import LogFormat, Warn
from tooljudge.conversations.logs.parts import (
    called,
    decoded,
    inner,
    objects,
    returned,
    said,
    thought,
)

_DETAILS = re.compile(
    r'<details(\s++type="(?:tool_calls|reasoning|code_interpreter)"(?:\s++[\w-]++="[^"]*+")*+)\s*+>'
    r"(.*?)(?:</details>|\Z)",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r'([\w-]++)="([^"]*+)"')
_QUOTATION = re.compile(r"^> ?", re.MULTILINE)


def _entry(entry: JsonObject, warn: Warn) -> list[JsonObject] | None:
    chat = inner(entry, "chat") or entry
    history = inner(chat, "history")
    if not history.keys() & {"messages"} and not ("messages" in chat and "models" in chat):
        return None
    messages = _shown_branch(history) or chat.get("messages")
    models = (label(each, "model") for each in objects(messages) if each.get("role") == "assistant")
    return [
        {
            "id": entry.get("id"),
            "tags": inner(entry, "meta").get("tags"),
            "messages": messages,
            "model": next(filter(None, [*models, *listed(chat.get("models"))]), None),
            "system": inner(chat, "params").get("system") or chat.get("system"),
            "tools": chat.get("tools"),
        }
    ]


def _shown_branch(history: JsonObject) -> list[JsonObject]:
    """Edits and regenerated replies make a tree."""
    nodes = history.get("messages")
    remaining = dict(nodes) if isinstance(nodes, dict) else {}
    branch, key = [], label(history, "currentid")
    while node := folded(remaining.pop(key, None)):
        branch.append(node)
        key = label(node, "parentid")
    return branch[::-1]


def _details(attributes: dict[str, str], body: str) -> list[JsonObject]:
    kind, identifier = attributes["type"], attributes.get("id")
    body = unescape(body.partition("</summary>")[2] or body).strip()
    if kind == "reasoning":
        return [thought(_QUOTATION.sub("", body))]
    if kind == "code_interpreter":
        call = called(identifier, kind, {"code": body}, hosted=True)
        result = attributes.get("output")
    else:
        call = called(
            identifier, attributes.get("name"), decoded(attributes.get("arguments") or {})
        )
        result = attributes.get("result", body)
    is_done = attributes.get("done") != "false"
    return [call, returned(identifier, decoded(result))] if is_done else [call]


def _message(fields: JsonObject) -> list[JsonObject] | None:
    text = fields.get("content")
    if label(fields, "role").lower() != "assistant":
        return None
    # Later versions also keep the reply as items of OpenAI's Responses API.
    if items := [each for each in objects(fields.get("output")) if "type" in each]:
        return [one for item in items for one in as_messages(item) or _shown(item)]
    if not isinstance(text, str) or not _DETAILS.search(text):
        return None
    parts, position = [], 0
    for element in _DETAILS.finditer(text):
        attributes = {key: unescape(value) for key, value in _ATTRIBUTE.findall(element[1])}
        parts += [said(text[position : element.start()].strip()), *_details(attributes, element[2])]
        position = element.end()
    parts.append(said(text[position:].strip()))
    return [{**fields, "content": [part for part in parts if part != said("")]}]


def _shown(item: JsonObject) -> list[JsonObject]:
    is_text = item["type"] == "message"
    return [
        {
            "role": "assistant",
            "content": item.get("content") if is_text else [item],
            "continues": True,
        }
    ]


FORMAT = LogFormat(_entry, message=_message)
