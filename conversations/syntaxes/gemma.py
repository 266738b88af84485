"""FunctionGemma's and Gemma 4's `call:name{key:value}`, with strings between quote tokens."""

import json
import re

from tooljudge.conversations.base.jsontext import MAX_DEPTH, storable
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
_KEY = re.compile(
    rf"[\s,]*+(?:(?:{_QUOTE}|[\"'])([^\"'<\r\n]{{1,128}}+)(?:{_QUOTE}|[\"'])|([\w.$-]++))\s*+:\s*+"
)
_VALUE_END = r"\s*+[,}\]]"
_AFTER_VALUE = re.compile(rf"{_VALUE_END}|\s*+\Z")
# The model often falls back on the quotes of JSON or Python.
_PLAIN_STRING = re.compile(
    rf"(?:\"(?:[^\"\\]|\\.)*+\"|'(?:[^'\\]|\\.)*+')(?={_VALUE_END})", re.DOTALL
)
_CALL_END = re.compile(r"<tool_call\|>|<end_function_call>")
_QUOTE_TOKEN = re.compile(_QUOTE)
_CLOSE = re.compile(r"[\s,]*+([}\]])")
_COMMA = re.compile(r"[\s,]*+")
# Where the quote tokens were stripped, a comma ends a value only if a key follows.
_BARE_VALUE = re.compile(r"(?:[^,}<]++|,(?!\s*+[\w.$-]++\s*+:))*+")
_BARE_ITEM = re.compile(r"[^,\]}<]++")
_AS_JSON = {'"': '\\"', "\\'": "'"}
_LONE_QUOTE = "A string lacks one of its quote tokens."
_FORM = "in Gemma's call syntax"


class _Parser:
    """Raises ValueError with `position` at the place where reading failed."""

    def __init__(self, text: str, position: int) -> None:
        self.text, self.position = text, position
        self.problems: tuple[str, ...] = ()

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
            name = key[1] or key[2]
            entries[name] = self.value(depth, _BARE_VALUE, shape.member(name))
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
            return self.string(quote[0], bare)
        if plain := self.take(_PLAIN_STRING):
            return _unquoted(plain[0])
        if self.text.startswith("{", self.position):
            return self.mapping(depth + 1, shape)
        if self.text.startswith("[", self.position):
            return self.items(depth + 1, shape)
        word = self.take(bare)
        if word is None or not word[0]:
            raise ValueError("no value")
        written = word[0].strip()
        if self.take(_QUOTE_TOKEN):
            self.problems = (_LONE_QUOTE,)
            return written
        return typed(written, Shape() if written.startswith('"') else shape)

    def string(self, quote: str, bare: re.Pattern[str]) -> str:
        """From just after its opening token. A next token that no value ends at opens another."""
        start, end = self.position, self.text.find(quote, self.position)
        if end >= 0 and _AFTER_VALUE.match(self.text, end + len(quote)):
            self.position = end + len(quote)
            return self.text[start:end]
        if end < 0 and not _CALL_END.search(self.text, start):
            self.position = len(self.text)
            raise ValueError("cut off")
        word = bare.match(self.text, start)
        if word and _AFTER_VALUE.match(self.text, word.end()):
            self.position, self.problems = word.end(), (_LONE_QUOTE,)
            return word[0]
        if end < 0:
            raise ValueError("no end")
        self.position = end + len(quote)
        return self.text[start:end]


def _unquoted(written: str) -> str:
    body = re.sub(r'\\.|"', lambda found: _AS_JSON.get(found[0], found[0]), written[1:-1])
    try:
        return str(storable(json.loads(f'"{body}"', strict=False)))
    except ValueError:
        return written[1:-1]


def _read(source: Source, start: int) -> Segment | None:
    head = _HEAD.match(source.text, start)
    if head is None:
        return None
    as_json = (
        read_arguments(source, head[1], head.end())._replace(form=_FORM)
        if source.text.startswith('{"', head.end())
        else None
    )
    if as_json and not _QUOTE_TOKEN.search(source.text, head.end(), as_json.end + len("<escape>")):
        return as_json
    parser = _Parser(source.text, head.end())
    try:
        call = Call(name=head[1], arguments=parser.mapping(1, source.shape(head[1])))
    except ValueError:
        return as_json or lost(
            parser.position, CUT_OFF if parser.position == len(source.text) else UNREADABLE
        )
    return Segment("calls", parser.position, calls=(call,), problems=parser.problems, form=_FORM)


def _read_bare(source: Source, start: int) -> Segment | None:
    segment = _read(source, start)
    if segment is None or source.has_called or source.starts_line(start):
        return segment
    return segment if source.ends_line(segment.end) else Segment("text", segment.end)


GEMMA = Syntax(rf"call:{NAME}\{{", _read_bare, ("call:",), read_body=_read)
