"""A JSON or JSON Lines file, cut into its conversations."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from conversations.base.errors import InputError
from conversations.base.files import read_text
from conversations.base.record import Json
from conversations.logs.record import folded

# Python writes NaN for a missing cost or score, which is no reason to lose the conversation.
_DECODER = json.JSONDecoder(parse_constant=lambda _: None)
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_CONTENT = re.compile(r"\S")
_COLLECTIONS = ("conversations", "simulations", "records", "runs", "results", "data")


class Entry(NamedTuple):
    data: Json
    line: int | None = None
    number: int | None = None
    """From 1. None where the file is a single conversation."""


def _invalid(error: Exception, path: Path, line: int) -> InputError:
    if isinstance(error, json.JSONDecodeError):
        problem = f"not valid JSON at column {error.colno}: {error.msg.removesuffix(' at')}"
        return InputError(problem, "Mend or remove it.", file=path, line=line + error.lineno - 1)
    problem = "the JSON is nested too deeply, or a number in it is too long"
    return InputError(problem, "Mend or remove it.", file=path, line=line)


def _lines(text: str, path: Path) -> Iterator[Entry | InputError]:
    for line, written in enumerate(_LINE.finditer(text), 1):
        if not written[0].isspace():
            try:
                yield Entry(_DECODER.decode(written[0].rstrip()), line)
            except (ValueError, RecursionError) as error:
                yield _invalid(error, path, line)


def _documents(text: str, path: Path) -> Iterator[Entry | InputError]:
    """One JSON value, or several in a row. After a broken one, nothing marks the next."""
    position = 0
    while start := _CONTENT.search(text, position):
        try:
            data, position = _DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            yield _invalid(error, path, 1)
            return
        yield Entry(data)


def _is_json_lines(text: str) -> bool:
    """By content, since the suffix is often wrong. The first record may be the broken one."""
    lines = (line[0].strip() for line in _LINE.finditer(text) if not line[0].isspace())
    first = list(islice(lines, 3))
    if len(first) < 2:
        return False
    if _is_whole(first[0]):
        return True
    # A list's only item can stand whole on its second line, but then a bracket follows.
    return _is_whole(first[1]) and not first[-1].startswith(("]", "}", ","))


def _is_whole(line: str) -> bool:
    try:
        return isinstance(_DECODER.decode(line), dict | list)
    except (ValueError, RecursionError):
        return False


def _is_message(data: Json) -> bool:
    return "role" in folded(data)


def _conversations(entry: Entry) -> Iterator[Entry]:
    data, fields = entry.data, folded(entry.data)
    shared = {key: fields[key] for key in ("model", "tools") if key in fields}
    if not fields.keys() & {"messages", "traj", "request"}:
        data = next(
            (fields[key] for key in _COLLECTIONS if isinstance(fields.get(key), list)), data
        )
    is_many = isinstance(data, list) and not any(map(_is_message, data))
    for item in data if is_many else [data]:
        record = {"messages": item} if isinstance(item, list) else folded(item)
        yield Entry({**shared, **record}, entry.line)


def entries(path: Path) -> Iterator[Entry | InputError]:
    """Raises InputError if the file cannot be read at all."""
    text = read_text(path)
    values = _lines(text, path) if _is_json_lines(text) else _documents(text, path)
    first = list(islice(values, 2))
    if any(isinstance(value, Entry) and _is_message(value.data) for value in first):
        yield from _one_message_a_line([*first, *values])
        return
    found = (
        each
        for value in chain(first, values)
        for each in (_conversations(value) if isinstance(value, Entry) else [value])
    )
    opening = list(islice(found, 2))
    if not opening:
        raise InputError("the file holds no conversation", "Check that it is a log.", file=path)
    for number, each in enumerate(chain(opening, found), 1):
        yield each._replace(number=number) if isinstance(each, Entry) and opening[1:] else each


def _one_message_a_line(values: list[Entry | InputError]) -> Iterator[Entry | InputError]:
    """With a message lost, the rest would be scored wrongly."""
    errors = [value for value in values if isinstance(value, InputError)]
    messages = [value.data for value in values if isinstance(value, Entry)]
    yield from errors
    if not errors:
        yield Entry({"messages": messages})
