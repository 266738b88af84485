"""A name followed by its arguments as JSON: Mistral, DeepSeek, Kimi and Functionary."""

import re

from tooljudge.conversations.syntaxes.objects import with_value
from tooljudge.conversations.syntaxes.piece import (
    LINE_START,
    MOST_CALLS,
    NAME,
    Piece,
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


def read_arguments(source: Source, name: str, start: int) -> Piece:
    """A call whose name is known, and whose arguments are the object at `start`."""
    return with_value(name, read_value(source, start))._replace(form=_FORM)


def _read(source: Source, start: int) -> Piece | None:
    head = _CALL.match(source.text, start)
    return read_arguments(source, head["name"], head.end()) if head else None


def _read_bare(source: Source, start: int) -> Piece | None:
    """With the special tokens stripped, only an offered name shows that it is a call."""
    pieces: list[Piece] = []
    while head := _CALL.match(source.text, pieces[-1].end if pieces else start):
        name = head["name"]
        if name not in source.tools:
            name = name.removeprefix("function")
        if len(pieces) > MOST_CALLS or (name not in source.tools and not head["marker"]):
            break
        pieces.append(read_arguments(source, name, head.end()))
    if not pieces:
        return None
    in_sentence = len(pieces) == 1 and not source.ends_line(pieces[0].end)
    if in_sentence or source.is_illustration(start):
        return Piece("text", pieces[-1].end)
    return joined(pieces, _FORM)


def _read_recipient(source: Source, start: int) -> Piece | None:
    """Functionary addresses each part of a reply to a tool, or to `all` for the user."""
    if source.text.startswith(">>>all", start) and source.ends_line(start + len(">>>all")):
        return Piece("markup", start + len(">>>all"))
    piece = _read(source, start + len(">>>"))
    return Piece("text", piece.end) if piece and source.is_illustration(start) else piece


RECIPIENT = Syntax(rf">>>{NAME}", _read_recipient, (">>>",))
BARE_NAMED = Syntax(LINE_START + re.sub(r"\?P<\w+>", "?:", _HEAD), _read_bare, read_body=_read)
