"""FunctionGemma's and Gemma 4's `call:name{key:value}`, with strings between quote tokens."""

import re

from tooljudge.conversations.base.jsontext import MAX_DEPTH
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.message import Call
from tooljudge.conversations.model.schemas import Shape
from tooljudge.conversations.syntaxes.named import read_arguments
from tooljudge.conversations.syntaxes.segment import (
    CUT_OFF,
    NAME,
    UNREADABLE,
    Segment,
    Source,
    Syntax,
    lost,
)
from tooljudge.conversations.syntaxes.values import typed

_QUOTE = r"<escape>|<\|\"\|>"
_HEAD = re.compile(rf"call:({NAME})(?=\{{)")
_KEY = re.compile(rf"[\s,]*+(?:{_QUOTE})?([\w.$-]++)(?:{_QUOTE})?\s*+:\s*+")
_QUOTE_TOKEN = re.compile(_QUOTE)
_CLOSE = re.compile(r"[\s,]*+([}\]])")
_COMMA = re.compile(r"[\s,]*+")
# Where the quote tokens were stripped, a comma ends a value only if a key follows.
_BARE_VALUE = re.compile(r"(?:[^,}<]++|,(?!\s*+[\w.$-]++\s*+:))*+")
_BARE_ITEM = re.compile(r"[^,\]}<]++")
_FORM = "in Gemma's call syntax"


class _Parser:
    """Raises ValueError with `position` at the place where reading failed."""

    def __init__(self, text: str, position: int) -> None:
        self.text, self.position = text, position

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.match(self.text, self.position)
        if match:
            self.position = match.end()
        return match

    def mapping(self, depth: int, shape: Shape) -> JsonObject:
        self.position += 1
        entries: JsonObject = {}
        while not self.take(_CLOSE):
            key = self.take(_KEY)
            if key is None:
                raise ValueError("no key")
            entries[key[1]] = self.value(depth, _BARE_VALUE, shape.member(key[1]))
        return entries

    def items(self, depth: int, shape: Shape) -> list[Json]:
        self.position += 1
        items: list[Json] = []
        while not self.take(_CLOSE):
            self.take(_COMMA)
            items.append(self.value(depth, _BARE_ITEM, shape.item(len(items))))
        return items

    def value(self, depth: int, bare: re.Pattern[str], shape: Shape) -> Json:
        if depth >= MAX_DEPTH // 2:
            raise ValueError("too deep")
        if quote := self.take(_QUOTE_TOKEN):
            end = self.text.find(quote[0], self.position)
            if end < 0:
                self.position = len(self.text)
                raise ValueError("cut off")
            self.position = end + len(quote[0])
            return self.text[quote.end() : end]
        if self.text.startswith("{", self.position):
            return self.mapping(depth + 1, shape)
        if self.text.startswith("[", self.position):
            return self.items(depth + 1, shape)
        word = self.take(bare)
        if word is None or not word[0]:
            raise ValueError("no value")
        written = word[0].strip()
        return typed(written, Shape() if written.startswith('"') else shape)


def _read(source: Source, start: int) -> Segment | None:
    head = _HEAD.match(source.text, start)
    if head is None:
        return None
    if source.text.startswith('{"', head.end()):
        return read_arguments(source, head[1], head.end())._replace(form=_FORM)
    parser = _Parser(source.text, head.end())
    try:
        call = Call(name=head[1], arguments=parser.mapping(1, source.shape(head[1])))
    except ValueError:
        return lost(parser.position, CUT_OFF if parser.position == len(source.text) else UNREADABLE)
    return Segment("calls", parser.position, calls=(call,), form=_FORM)


def _read_bare(source: Source, start: int) -> Segment | None:
    segment = _read(source, start)
    if segment is None or source.has_called or source.starts_line(start):
        return segment
    return segment if source.ends_line(segment.end) else Segment("text", segment.end)


GEMMA = Syntax(rf"call:{NAME}\{{", _read_bare, ("call:",), read_body=_read)
