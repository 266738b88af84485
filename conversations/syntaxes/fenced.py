"""Markdown code: the prompted protocol's fences, other fences, and inline code."""

import re
from dataclasses import replace

from tooljudge.conversations.model.message import Call
from tooljudge.conversations.syntaxes.objects import calls_in
from tooljudge.conversations.syntaxes.pythonic import read_bare_python
from tooljudge.conversations.syntaxes.segment import (
    CUT_OFF,
    FENCE,
    MOST_CALLS,
    Segment,
    Source,
    Syntax,
    lost,
)
from tooljudge.conversations.syntaxes.unknown import UNKNOWN_SYNTAX, is_attempt
from tooljudge.conversations.syntaxes.values import extent, read_value

_CALL_TAGS = {
    *("function_call", "function_calls", "tool_call", "tool_calls", "tool_code", "tool"),
    *("tool_use", "tool_request", "toolcall"),
}
_RESULT_TAGS = {"function_output", "tool_output", "tool_outputs", "tool_response", "tool_result"}
# What these hold is read as if they were not there.
_PLAIN_TAGS = {"json", "jsonc", "json5", "xml", "text", "plaintext", "function"}
_DATA_TAGS = {"yaml", "yml", "toml", "call", "action", "invoke"}
_OPENING = re.compile(rf"{FENCE} ?([\w+#-]{{1,30}})(?=[ \t]*+(?:[\r\n{{\[]|\Z))\s*+")
_CLOSING = re.compile(rf"\s*+{FENCE}(?![a-z_]++[\r\n])")
_ANY_FENCE = re.compile(rf"{FENCE}|\Z")
_INLINE = r"`[^`\r\n]{1,400}+`(?!`)"
_INLINE_CODE = re.compile(_INLINE)
_PROTOCOL_KEYS = {"id", "function", "parameters"}


def _next_fence(source: Source, position: int) -> tuple[int, int]:
    fence = _ANY_FENCE.search(source.text, position)
    return fence.span() if fence else (position, position)


def _read_protocol_call(source: Source, start: int) -> Segment:
    value = read_value(source, start)
    segment = calls_in(source, value)._replace(protocol="prompted")
    if segment.unreadable:
        return segment
    problems = list(segment.problems)
    if set(value.data if isinstance(value.data, dict) else ()) != _PROTOCOL_KEYS:
        problems.append('A call\'s keys are not "id", "function" and "parameters".')
    if not _CLOSING.match(source.text, segment.end):
        problems.append("A function_call fence does not close after its one call.")
    return segment._replace(problems=tuple(problems))


def _read_calls(source: Source, tag: str, start: int) -> Segment:
    if tag == "function_call" and source.text.startswith("{", start):
        segment = _read_protocol_call(source, start)
    elif announced := source.read_announced(start):
        segment = announced._replace(protocol=None)
    else:
        end = _next_fence(source, start)[0]
        segment = lost(end, CUT_OFF) if end == len(source.text) else lost(end)
    end = source.skip(_CLOSING, segment.end)
    if tag == "function_call" and source.protocol == "prompted" and not segment.protocol:
        return segment._replace(end=end, form="as something other than one JSON object")
    return segment._replace(end=end, form=f"in a {tag} fence")


def _read_code(source: Source, tag: str, start: int) -> Segment:
    """Code is shown, not run, unless it is nothing but calls to offered tools."""
    calls: list[Call] = []
    position = start
    while tag in ("python", "py") and (segment := read_bare_python(source, position)):
        position = segment.end
        if not segment.calls or len(calls) > MOST_CALLS:
            break
        calls += segment.calls
        if closing := _CLOSING.match(source.text, position):
            return segment._replace(end=closing.end(), calls=tuple(calls))
    end, after = _next_fence(source, position)
    if (tag in _DATA_TAGS or tag in source.tools) and not source.is_illustration(start):
        label = f"{tag}: " if tag in source.tools else "call: "
        if is_attempt(source, label + source.text[start:end].lstrip("- ")):
            return lost(after, UNKNOWN_SYNTAX)
    return Segment("text", after)


def _read(source: Source, start: int) -> Segment | None:
    if inline := _INLINE_CODE.match(source.text, start):
        is_whole_reply = start == 0 and source.skip_space(inline.end()) == len(source.text)
        inner = replace(source, text=inline[0][1:-1])
        segment = read_bare_python(inner, 0) if is_whole_reply else None
        return segment._replace(end=inline.end()) if segment else Segment("text", inline.end())
    opening = _OPENING.match(source.text, start)
    if opening is None:
        return None
    tag, body = opening[1].lower(), opening.end()
    if tag in _CALL_TAGS:
        return _read_calls(source, tag, body)
    if tag in _RESULT_TAGS:
        is_json = source.text.startswith(("{", "["), body)
        end, after = _next_fence(source, extent(source.text, body).end if is_json else body)
        return Segment("result", after, source.text[body:end])
    if tag in _PLAIN_TAGS or not source.starts_line(start):
        return None
    return _read_code(source, tag, body)


FENCES = Syntax(rf"{FENCE}|{_INLINE}", _read)
