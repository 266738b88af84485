"""A name followed by its arguments as JSON: Mistral, DeepSeek, Kimi and Functionary."""

import re

from tooljudge.conversations.syntaxes.objects import with_value
from tooljudge.conversations.syntaxes.segment import (
    LINE_START,
    MOST_CALLS,
    NAME,
    Segment,
    Source,
    Syntax,
    joined,
)
from tooljudge.conversations.syntaxes.values import read_value

_SEPARATOR = r"<[｜|]tool[▁_]sep[｜|]>"
_HEAD = (
    rf"(?:function{_SEPARATOR}|functions\.)?(?P<name>{NAME})(?::[\w-]{{1,64}}+)?"
    r"(?:\[CALL_ID\]\w++)?"
    rf"(?P<marker>\[ARGS\]|{_SEPARATOR}|<\|tool_call_argument_begin\|>)?"
    r"\s*+(?:```(?:json)?\s*+)?(?=\{)"
)
_CALL = re.compile(rf"[ \t]*+{_HEAD}")
_FORM = "as a name followed by JSON"


def read_arguments(source: Source, name: str, start: int) -> Segment:
    """A call whose name is known, and whose arguments are the object at `start`."""
    return with_value(name, read_value(source, start))._replace(form=_FORM)


def _read(source: Source, start: int) -> Segment | None:
    head = _CALL.match(source.text, start)
    return read_arguments(source, head["name"], head.end()) if head else None


def _read_bare(source: Source, start: int) -> Segment | None:
    """With the special tokens stripped, only an offered name shows that it is a call."""
    segments: list[Segment] = []
    while head := _CALL.match(source.text, segments[-1].end if segments else start):
        name = head["name"]
        if name not in source.tools:
            name = name.removeprefix("function")
        if len(segments) > MOST_CALLS or (name not in source.tools and not head["marker"]):
            break
        segments.append(read_arguments(source, name, head.end()))
    if not segments:
        return None
    in_sentence = len(segments) == 1 and not source.ends_line(segments[0].end)
    if in_sentence or source.is_illustration(start):
        return Segment("text", segments[-1].end)
    return joined(segments, _FORM)


def _read_recipient(source: Source, start: int) -> Segment | None:
    """Functionary addresses each part of a reply to a tool, or to `all` for the user."""
    if source.text.startswith(">>>all", start) and source.ends_line(start + len(">>>all")):
        return Segment("markup", start + len(">>>all"))
    segment = _read(source, start + len(">>>"))
    return Segment("text", segment.end) if segment and source.is_illustration(start) else segment


RECIPIENT = Syntax(rf">>>{NAME}", _read_recipient, (">>>",))
BARE_NAMED = Syntax(LINE_START + re.sub(r"\?P<\w+>", "?:", _HEAD), _read_bare, read_body=_read)
