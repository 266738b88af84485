"""A log file, cut into one entry for each conversation."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from conversations.base.errors import InputError
from conversations.base.fields import folded
from conversations.base.jsonfile import JsonValue, read_json_values
from conversations.base.record import Json, JsonObject
from conversations.logs.formats import FORMATS

_COLLECTIONS = ("conversations", "simulations", "records", "runs", "results", "data")


class Entry(NamedTuple):
    fields: JsonObject
    line: int | None = None
    number: int | None = None
    """From 1. None where the file is a single conversation."""


def entries(path: Path) -> Iterator[Entry | InputError]:
    """Raises InputError if the file cannot be read at all."""
    rest = read_json_values(path, "Mend or remove it.")
    first = list(islice(rest, 2))
    values = chain(first, rest)
    if any(isinstance(value, JsonValue) and _is_event(value.data) for value in first):
        lines = list(values)
        # With an event lost, the rest would be scored wrongly.
        errors = [line for line in lines if isinstance(line, InputError)]
        events = [line.data for line in lines if isinstance(line, JsonValue)]
        yield from errors
        if not errors:
            yield Entry({"messages": events})
        return
    found = (
        each
        for value in values
        for each in (_conversations(value) if isinstance(value, JsonValue) else [value])
    )
    opening = list(islice(found, 2))
    if not opening:
        raise InputError("the file holds no conversation", "Check that it is a log.", file=path)
    for number, each in enumerate(chain(opening, found), 1):
        yield each._replace(number=number) if isinstance(each, Entry) and opening[1:] else each


def _is_event(data: Json) -> bool:
    fields = folded(data)
    return any(each.is_event(fields) for each in FORMATS if each.is_event)


def _conversations(value: JsonValue) -> Iterator[Entry]:
    data, fields = value.data, folded(value.data)
    shared = {key: fields[key] for key in ("model", "tools") if key in fields}
    if not fields.keys() & {"messages", "traj", "request"}:
        data = next(
            (fields[key] for key in _COLLECTIONS if isinstance(fields.get(key), list)), data
        )
    is_many = isinstance(data, list) and not any(map(_is_event, data))
    # The line on which a list opens says nothing about its items.
    line = None if is_many else value.line
    for item in data if is_many else [data]:
        yield Entry(shared | ({"messages": item} if isinstance(item, list) else folded(item)), line)
