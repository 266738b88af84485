"""Finding where a bracketed value ends, and what it meant."""

import ast
import json
import re
import warnings
from itertools import pairwise
from typing import NamedTuple

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.record import Json
from tooljudge.conversations.model.schemas import Shape
from tooljudge.conversations.syntaxes.segment import CUT_OFF, UNREADABLE, Source
from tooljudge.conversations.syntaxes.tags import THOUGHT_END

NOT_JSON = "A call is not valid JSON."
MAX_PYTHON = 100_000
MAX_REPAIR = 8_000

# A string with raw line breaks is read on, but not past a line that starts with a marker.
_IN_STRING = r"\\.|[\r\n](?!```|</|Action:|Observation:)"
_STRING = rf"\"(?:[^\"\\\r\n]++|{_IN_STRING})*+"
_SINGLE = rf"'(?:[^'\\\r\n]++|{_IN_STRING})*+"
_TOKEN = re.compile(
    rf"{_STRING}(?P<double>\")?|(?<!\w){_SINGLE}(?P<single>')?|\\.|[\[\]{{}}()]"
    r"|(?P<stop>```|<[/|｜]|<tool_call>|\[TOOL_CALLS\]|\[/THINK\]|◁/"
    r"|[\r\n](?:Action|Observation|Thought):)",
    re.DOTALL,
)
_THOUGHT_END = re.compile(THOUGHT_END)
_CLOSED_STRING = re.compile(r"\"(?:[^\"\\]++|\\.)*+\"", re.DOTALL)
_MISSING_VALUE = re.compile(r":\s*+(?:[,}\]]|\Z)|\.\.\.")


class Value(NamedTuple):
    end: int
    data: Json = None
    problem: str = ""
    readable: bool = True
    partial: bool = False
    """`data` holds the whole items of a list whose last item was cut off."""
    python: bool = False


class Extent(NamedTuple):
    end: int
    unclosed: int = 0
    """How many brackets are still open."""
    in_string: bool = False
    last_item_end: int = 0


def extent(text: str, start: int) -> Extent:
    """From the bracket at `start` to its partner, or to the marker that interrupts it."""
    depth = last_item_end = 0
    for token in _TOKEN.finditer(text, start):
        first = text[token.start()]
        if token["stop"]:
            return Extent(token.start(), depth, False, last_item_end)
        if first in "\"'":
            if not token.lastgroup:
                # A draft may break off where the reasoning ends.
                tag = _THOUGHT_END.search(text, *token.span())
                end = tag.start() if tag else token.end()
                return Extent(end, max(depth, 1), True, last_item_end)
        elif first in "[{(":
            depth += 1
        elif first in "]})":
            depth -= 1
            if depth <= 0:
                return Extent(token.end())
            if depth == 1:
                last_item_end = token.end()
    return Extent(len(text), max(depth, 1), False, last_item_end)


class _RepeatedKey(ValueError):
    pass


def _unique(pairs: list[tuple[str, Json]]) -> Json:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        keys = sorted(key for key, _ in pairs)
        raise _RepeatedKey(next(key for key, after in pairwise(keys) if key == after))
    return mapping


_STRICT = json.JSONDecoder(object_pairs_hook=_unique)


def strict_json(written: str) -> Value | None:
    """None for what is not JSON. Of a repeated key, the last value stands."""
    try:
        try:
            return Value(len(written), jsontext.storable(_STRICT.decode(written)))
        except _RepeatedKey as repeated:
            key = jsontext.storable(repeated.args[0][:60])
            return Value(len(written), jsontext.loads(written), f'A call repeats the key "{key}".')
    except (ValueError, RecursionError):
        return None


def python_expression(written: str) -> ast.expr | None:
    if len(written) > MAX_PYTHON:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(written.strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


class _JsonWords(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.expr:
        words = {"true": True, "false": False, "null": None}
        return ast.Constant(words[node.id]) if node.id in words else node


def python_literal(node: ast.expr) -> Json:
    """Raises ValueError for anything that JSON cannot hold. Nothing is executed."""
    try:
        literal = ast.literal_eval(_JsonWords().visit(node))
        return jsontext.loads(json.dumps(literal))
    except (TypeError, RecursionError, OverflowError) as error:
        raise ValueError(error) from None


def _python_value(written: str) -> Json:
    try:
        node = python_expression(written)
        return node and python_literal(node)
    except ValueError:
        return None


def _repaired(source: Source, written: str) -> Json:
    """None where a repair would have to make a value up."""
    if source.repairs_left <= 0 or len(written) > MAX_REPAIR:
        return None
    source.repairs_left -= 1
    if _MISSING_VALUE.search(_CLOSED_STRING.sub('""', written)):
        return None
    import json_repair  # Slow to import, and most runs never need it.

    try:
        return jsontext.storable(json_repair.loads(written, skip_json_loads=True)) or None
    except Exception:  # The library promises nothing about what hostile text makes it raise.
        return None


def read_value(source: Source, start: int, span: Extent | None = None) -> Value:
    """The object or list at `start`. A value that was cut off is never completed."""
    span = span or extent(source.text, start)
    written = source.text[start : span.end]
    if not span.unclosed:
        if value := strict_json(written):
            return value._replace(end=span.end)
        if (data := _python_value(written)) is not None:
            return Value(span.end, data, NOT_JSON, python=True)
    elif _is_cut_off(source, span, written):
        if written[0] == "[" and span.last_item_end:
            whole_items = strict_json(source.text[start : span.last_item_end] + "]")
            if whole_items:
                return Value(span.end, whole_items.data, CUT_OFF, partial=True)
        return Value(span.end, None, CUT_OFF, readable=False)
    data = _repaired(source, written)
    if data is None:
        return Value(span.end, None, UNREADABLE, readable=False)
    return Value(span.end, data, NOT_JSON)


def _is_cut_off(source: Source, span: Extent, written: str) -> bool:
    """Tells a truncated value from a complete one that only lacks its closing bracket."""
    if span.in_string:
        return True
    if span.end < len(source.text):
        return False
    return source.truncated or not written.rstrip().endswith("}")


def typed(written: str, shape: Shape) -> Json:
    """A value from a syntax that has no types, as the schema types it."""
    types, choices = shape.types, shape.get("enum") or [shape.get("const")]
    if "string" in types or (isinstance(choices, list) and written in choices):
        return None if "null" in types and written == "null" else written
    word = written.strip()
    value = strict_json(word.lower() if word in ("True", "False") else word)
    if value is not None:
        return value.data
    data = _python_value(word) if types and word[:1] in ("[", "{") else None
    return written if data is None else data
