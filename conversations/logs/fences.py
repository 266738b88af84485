"""Logs of the prompted protocol, whose tools and results were often typed by a person."""

import re
from collections.abc import Iterator

from tooljudge.conversations.base.fields import folded, label
from tooljudge.conversations.base.record import Json
from tooljudge.conversations.logs.log import logged_tools, open_tool
from tooljudge.conversations.model.message import ToolResult
from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.syntaxes.segment import Source
from tooljudge.conversations.syntaxes.values import read_value

_TOOL_FENCE = re.compile(r"```function[ \t]*+[\r\n]\s*+", re.IGNORECASE)
_RESULT_FENCE = re.compile(r"```function_output\b\s*+", re.IGNORECASE)
_ANY_FENCE = re.compile(r"```function(?:_call|_output)?[ \t]*+[\r\n]", re.IGNORECASE)
_NAME = re.compile(r"\bname[\"']?\s*:\s*[\"']?([\w.-]+)")


def uses_fences(text: str) -> bool:
    return _ANY_FENCE.search(text) is not None


def _blocks(text: str, opening: re.Pattern[str]) -> Iterator[tuple[int, int, Json]]:
    """Each fence's span, and its JSON or else its text."""
    position = 0
    while fence := opening.search(text, position):
        data, position = None, fence.end()
        if text.startswith(("{", "["), position):
            value = read_value(Source(text, {}), position)
            data, position = value.data, value.end
        closing = text.find("```", position)
        body_end, position = (len(text), len(text)) if closing < 0 else (closing, closing + 3)
        body = text[fence.end() : body_end].strip()
        yield fence.start(), position, body if data is None else data


def fenced_tools(text: str) -> Iterator[Tool]:
    """A definition that cannot be read still names its tool, which then accepts any arguments."""
    for _, _, data in _blocks(text, _TOOL_FENCE):
        if not isinstance(data, str):
            yield from logged_tools(data if isinstance(data, list) else [data]) or ()
        elif name := _NAME.search(data):
            yield open_tool(name[1])


def _result(data: Json) -> ToolResult:
    fields = folded(data)
    if fields.get("error"):
        return ToolResult(call_id=label(fields, "id"), value=fields["error"], error=True)
    if "result" in fields:
        return ToolResult(call_id=label(fields, "id"), value=fields["result"])
    return ToolResult(value=data)


def fenced_results(text: str) -> tuple[list[ToolResult], str]:
    """The results in a user's message, and the user's own words around them."""
    results, words, position = [], [], 0
    for start, end, data in _blocks(text, _RESULT_FENCE):
        results.append(_result(data))
        words.append(text[position:start])
        position = end
    return results, "".join([*words, text[position:]]).strip()
