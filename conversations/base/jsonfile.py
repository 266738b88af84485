"""JSON and JSON Lines files, told apart by content, since the suffix is often wrong."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.files import read_text
from tooljudge.conversations.base.jsontext import storable
from tooljudge.conversations.base.record import Json

# Python writes NaN for a missing cost or score, which is no reason to lose a log.
_NAN_AS_NULL = json.JSONDecoder(parse_constant=lambda _: None)
_LINE = re.compile(r"[^\n]+")
_CONTENT = re.compile(r"[^\s,]")


class JsonValue(NamedTuple):
    data: Json
    line: int


def read_json_items(path: Path, fix: str) -> Iterator[JsonValue]:
    """The lines, or the items of the file's list, all storable. Raises at the first broken one."""
    for value in _values(read_text(path), path, fix, json.JSONDecoder(), open_list=True):
        if isinstance(value, InputError):
            raise value
        try:
            yield JsonValue(storable(value.data), value.line)
        except ValueError as error:
            problem = f"this JSON cannot be used ({error})"
            raise InputError(problem, fix, file=path, line=value.line) from None


def read_json_values(path: Path, fix: str) -> Iterator[JsonValue | InputError]:
    """The outermost values. A broken line gives an error in its place, and reading goes on."""
    text = read_text(path)
    if not _is_json_lines(text):
        yield from _values(text, path, fix, _NAN_AS_NULL, open_list=False)
        return
    for line, written in enumerate(text.split("\n"), 1):
        try:
            if written.strip():
                yield JsonValue(_NAN_AS_NULL.decode(written.rstrip()), line)
        except (ValueError, RecursionError) as error:
            yield InputError(_problem(error), fix, file=path, line=line)


def _values(
    text: str, path: Path, fix: str, decoder: json.JSONDecoder, *, open_list: bool
) -> Iterator[JsonValue | InputError]:
    """Values in a row. After a broken one, nothing marks the next."""
    in_list = open_list and text.lstrip().startswith("[")
    position = text.index("[") + 1 if in_list else 0
    line, counted = 1, 0
    while start := _CONTENT.search(text, position):
        line, counted = line + text.count("\n", counted, start.start()), start.start()
        if in_list and start[0] == "]":
            in_list, position = False, start.end()
            continue
        try:
            data, position = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            yield InputError(_problem(error), fix, file=path, line=getattr(error, "lineno", line))
            return
        yield JsonValue(data, line)
    if in_list:
        yield InputError("the list is cut off", fix, file=path, line=line)


def _problem(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON at column {error.colno}: {error.msg.removesuffix(' at')}"
    return "the JSON is nested too deeply, or a number in it is too long"


def _is_json_lines(text: str) -> bool:
    """The first line may be the broken one."""
    first = list(islice(filter(None, (line[0].strip() for line in _LINE.finditer(text))), 3))
    if len(first) < 2:
        return False
    # A list's only item can stand whole on its second line, but then a bracket follows.
    return _is_whole(first[0]) or (
        _is_whole(first[1]) and not first[-1].startswith(("]", "}", ","))
    )


def _is_whole(line: str) -> bool:
    try:
        return isinstance(json.loads(line), dict | list)
    except (ValueError, RecursionError):
        return False
