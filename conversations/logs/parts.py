"""The parts that every format's content is rewritten into, and helpers for loose JSON."""

from contextlib import suppress

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.fields import folded, listed
from tooljudge.conversations.base.record import Json, JsonObject

TEXT, THOUGHT, CALL, RESULT = "text", "thinking", "tool_use", "tool_result"
REPLY_KEYS = ("content", "reasoning", "reasoning_content", "thinking", "refusal")
"""Those that hold what a reply says or thinks."""


def said(text: Json) -> JsonObject:
    return {"type": TEXT, "text": text if isinstance(text, str) else jsontext.dumps(text)}


def thought(text: Json) -> JsonObject:
    return {"type": THOUGHT, "text": text if isinstance(text, str) else ""}


def called(identifier: Json, name: Json, arguments: Json, *, hosted: bool = False) -> JsonObject:
    """`hosted` is for a tool that the provider runs, which the log's tools need not list."""
    arguments = {} if arguments is None else arguments
    return {"type": CALL, "id": identifier, "name": name, "input": arguments, "hosted": hosted}


def returned(identifier: Json, value: Json, name: Json = "", *, failed: bool = False) -> JsonObject:
    return {"type": RESULT, "id": identifier, "name": name, "content": value, "is_error": failed}


def first(fields: JsonObject, *keys: str) -> Json:
    """The value of the first of these keys that has one."""
    return next((fields[key] for key in keys if fields.get(key) is not None), None)


def objects(value: Json) -> list[JsonObject]:
    """The objects in a list, with their keys folded."""
    return [folded(item) for item in listed(value) if isinstance(item, dict)]


def parts_of(message: JsonObject, kind: str) -> list[JsonObject]:
    return [part for part in objects(message.get("content")) if part.get("type") == kind]


def inner(value: Json, *keys: str) -> JsonObject:
    """The object behind a path of keys, with its own folded. Empty if there is none."""
    fields = folded(value)
    for key in keys:
        fields = folded(fields.get(key))
    return fields


def decoded(value: Json) -> Json:
    """Logs often keep JSON inside a string, and sometimes twice over."""
    for _ in range(2):
        if isinstance(value, str) and value.lstrip().startswith(("{", "[", '"')):
            with suppress(ValueError):
                value = jsontext.loads(value)
    return value
