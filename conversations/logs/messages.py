"""Messages in any format, rewritten in OpenAI's style. No call is dropped in silence."""

import re
from collections.abc import Iterator, Set
from itertools import groupby

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.fields import folded, label, listed
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.logs.formats import FORMATS
from tooljudge.conversations.logs.log import Warn
from tooljudge.conversations.logs.parts import CALL, RESULT, TEXT, THOUGHT, first, objects, said

_ROLES = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "model", "ai", "gpt", "chatbot"), "assistant"),
    **dict.fromkeys(("tool", "function", "ipython"), "tool"),
}
_CONTENT_KEYS = {
    *("content", "reasoning", "reasoning_content", "thinking", "refusal", "parts"),
    *("tool_calls", "function_call", "calls", "results"),
}
_MESSAGE_READERS = [each.message for each in FORMATS if each.message]
_PART_READERS = [each.part for each in FORMATS if each.part]
_MEDIA = re.compile(
    r"(?!.*(?:tool|call))(?:.*(?:image|audio|video|file|document|source|citation|cache_?point)"
    r"|inline_?data|blob|uri|data|thought_?signature)"
)
_OF_CALLS = re.compile(
    r"tool|function|invo[kc]|(?<![a-z])(?:calls?|actions?|steps)(?![a-z])", re.IGNORECASE
)
_CALL_AS_TEXT = re.compile(
    r"(?:action|command|tool|function)(?:_?(?:name|input|args|calls?|used?))?"
)
_UNREAD = "unread"
_NAME_KEYS = ("name", "tool", "tool_name", "toolname", "function")
_ARGUMENT_KEYS = {"arguments", "args", "input", "tool_input", "params"}
_NO_CALLS = re.compile(
    r"(?:available_?|allowed_?)?(?:tools|functions)$|expect"
    r"|tool_?(?:choice|config|ids|servers|resources|useresult|use_result)"
)


def unread_calls(fields: JsonObject, read: set[str], names: set[str]) -> Iterator[str]:
    """The keys, other than those `read`, that may hold a call to a tool beyond `names`."""
    for key, value in fields.items():
        if key in read or not value or _NO_CALLS.match(key):
            continue
        if not isinstance(value, dict | list):
            if isinstance(value, str) and _CALL_AS_TEXT.fullmatch(key) and not names:
                yield key
            continue
        held = set(_names_called(value))
        if held - names or (_OF_CALLS.search(key) and not held):
            yield key


def _names_called(value: Json) -> Iterator[str]:
    fields = folded(value)
    if fields.keys() & _ARGUMENT_KEYS and (name := label(fields, *_NAME_KEYS)):
        yield name
    elif fields.get("tool_result") is True:
        # Open WebUI's default mode keeps a call as a source, and nothing else of it.
        yield "tool_result"
    else:
        for item in value if isinstance(value, list) else fields.values():
            if isinstance(item, dict | list):
                yield from _names_called(item)


def _known_part(written: Json) -> list[JsonObject] | None:
    if isinstance(written, str):
        return [said(written)]
    fields = folded(written)
    read = next((parts for each in _PART_READERS if (parts := each(fields)) is not None), None)
    if read is None and _MEDIA.match(_kind(fields)):
        return []
    return read


def _kind(part: JsonObject) -> str:
    keys = [key for key, value in part.items() if value is not None]
    # Gemini signs parts of every kind.
    keys.sort(key=lambda key: key.endswith("signature"))
    return (label(part, "type", "part_kind") or next(iter(keys), ""))[:40].lower()


def _parts(written: list[Json], warn: Warn) -> Iterator[JsonObject]:
    for part in written:
        known = _known_part(part)
        kind = _kind(folded(part))
        if known is not None:
            yield from known
        elif _OF_CALLS.search(kind) or any(_names_called(part)):
            warn(f"A part '{kind}' may be a call or a result in an unknown form, and was left out.")
            yield {"type": _UNREAD}
        elif isinstance(text := folded(part).get("text"), str) and "type" not in folded(part):
            yield said(text)
        elif kind:
            warn(f"A part '{kind}' of a message is not understood, and was left out.")


def _call(entry: Json) -> JsonObject:
    """An item of `tool_calls`, wherever it keeps its name and arguments."""
    fields = folded(entry)
    if custom := folded(fields.get("custom")):
        fields["function"] = {**custom, "arguments": {"input": custom.get("input")}}
    function = folded(fields.get("function")) or fields
    name = label(function, "name", "function", "toolname", "tool_name")
    arguments = first(function, "arguments", "args", "input", "parameters")
    identifier = first(fields, "id", "tool_call_id", "call_id")
    return {"id": identifier, "function": {"name": name, "arguments": arguments}}


def _replies(fields: JsonObject, parts: list[JsonObject]) -> Iterator[JsonObject]:
    """A reply that holds results, as when the provider runs the tools, is cut at each."""
    steps = [list(step) for _, step in groupby(parts, lambda part: part["type"] == RESULT)] or [[]]
    entries = listed(fields.get("tool_calls") or fields.get("function_call") or None)
    # LangChain keeps each call both as a part and in `tool_calls`.
    in_parts = {str(part["id"]) for part in parts if part["type"] == CALL and part["id"]}
    listed_calls = [call for call in map(_call, entries) if str(call["id"]) not in in_parts]
    for step in steps:
        if step and step[0]["type"] == RESULT:
            yield from ({**part, "role": "tool"} for part in step)
            continue
        reply = {**fields, "function_call": None} if step is steps[0] else {"role": "assistant"}
        if parts:
            reply["content"] = "\n".join(part["text"] for part in step if part["type"] == TEXT)
        if thoughts := [part["text"] for part in step if part["type"] == THOUGHT]:
            reply["reasoning_content"] = "\n\n".join(thoughts)
        calls = [{**_call(part), "hosted": part["hosted"]} for part in step if part["type"] == CALL]
        yield reply | {"tool_calls": calls + (listed_calls if step is steps[-1] else [])}


def _rewritten(fields: JsonObject, warn: Warn) -> Iterator[JsonObject]:
    role, content = fields["role"], fields.get("content") or fields.get("parts")
    is_parts = isinstance(content, list | dict)
    if role == "tool":
        # A result may itself be a list, so only what is all parts is read as parts.
        items = content if isinstance(content, list) else []
        known = [None if isinstance(item, str) else _known_part(item) for item in items]
        parts = [part for each in known for part in each or ()]
        if results := [part for part in parts if part["type"] == RESULT]:
            yield from ({**part, "role": "tool"} for part in results)
        elif None in known or not parts:
            yield fields if "content" in fields else {**fields, "content": content}
        else:
            yield {**fields, "content": [part for part in parts if part["type"] == TEXT]}
        return
    if isinstance(content, dict) and _known_part(content) is None:
        is_parts = any(_names_called(content))
    parts = list(_parts(listed(content), warn)) if is_parts else []
    # What is left of such a message would be scored as an empty one.
    if {part["type"] for part in parts} - {THOUGHT} == {_UNREAD} and not fields.get("tool_calls"):
        return
    if role == "assistant":
        yield from _replies({**fields, "content": ""} if is_parts else fields, parts)
        return
    if fields.get("tool_calls") or any(part["type"] == CALL for part in parts):
        warn(f"A call in a {role} message is not the model's, and was left out.")
    yield {**fields, "content": parts} if is_parts else fields


def plain_message(written: Json, position: int, tools_called: Set[str] = frozenset()) -> JsonObject:
    """With its keys folded and a known role. Some logs give a result its tool's name as a role."""
    fields = folded(written)
    role = label(fields, "role")
    if role in tools_called and role.lower() not in _ROLES:
        fields, role = {**fields, "name": role}, "tool"
    if role.lower() not in _ROLES:
        raise InputError(
            f"message {position} has " + (f"the role {role[:40]!r}" if role else "no role"),
            "Use system, user, assistant or tool.",
        )
    if not fields.keys() & _CONTENT_KEYS:
        raise InputError(f"message {position} has no content", "Put its text in `content`.")
    return {**fields, "role": _ROLES[role.lower()]}


def _names(messages: list[JsonObject]) -> set[str]:
    calls = (call for message in messages for call in objects(message.get("tool_calls")))
    return {label(folded(call.get("function")) or call, "name") for call in calls}


def _extend(reply: JsonObject, more: JsonObject) -> None:
    for key in ("content", "reasoning_content"):
        if more.get(key):
            reply[key] = f"{reply[key]}\n{more[key]}" if reply.get(key) else more[key]
    reply["tool_calls"] += more["tool_calls"]


def message_fields(written: Json, warn: Warn) -> list[JsonObject]:
    """Each message with its keys folded, a known role, and its calls in `tool_calls`.

    One that a format marks with `continues` is more of the reply before it.
    """
    if not isinstance(written, list):
        raise InputError("the messages are not a list", "Write a list of {role, content} objects.")
    messages: list[JsonObject] = []
    tools_called: set[str] = set()
    for position, item in enumerate(map(folded, written)):
        forms = (each(item) for each in _MESSAGE_READERS)
        for fields in next((form for form in forms if form is not None), [item]):
            if "role" not in fields and (kind := label(fields, "type")):
                warn(f"An item '{kind[:40]}' is not a message, and was left out.")
                continue
            new = list(_rewritten(plain_message(fields, position, tools_called), warn))
            if not new:
                continue
            names = _names(new)
            tools_called |= names
            is_reply = new[0]["role"] == "assistant"
            for key in unread_calls(fields, _CONTENT_KEYS, names) if is_reply else ():
                warn(f"A message's `{key[:40]}` may hold a call that was not read.")
                new = [each for each in new if names or each.get("content")]
            follows_reply = bool(messages) and messages[-1]["role"] == "assistant"
            if fields.get("continues") and new and is_reply and follows_reply:
                _extend(messages[-1], new.pop(0))
            messages += new
    return messages
