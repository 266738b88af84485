"""A log file, cut into one entry for each conversation."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.fields import folded
from tooljudge.conversations.base.jsonfile import JsonValue, read_json_values
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.logs.formats import FORMATS
from tooljudge.conversations.logs.formats.inspect import eval_samples, is_archive
from tooljudge.conversations.logs.formats.responses import chained

_COLLECTIONS = ("conversations", "records", "runs", "results", "data")


class LogEntry(NamedTuple):
    fields: JsonObject
    line: int | None = None


def file_entries(path: Path) -> Iterator[LogEntry | InputError]:
    """Raises InputError if the file cannot be read at all."""
    if is_archive(path):
        return (
            each if isinstance(each, InputError) else LogEntry(each) for each in eval_samples(path)
        )
    return entries(read_json_values(path, "Mend or remove it."))


def entries(values: Iterator[JsonValue | InputError]) -> Iterator[LogEntry | InputError]:
    first = list(islice(values, 2))
    values = chain(first, values)
    if any(isinstance(value, JsonValue) and _is_event(value.data) for value in first):
        lines = list(values)
        # A conversation that lacks one of its events would be scored wrongly.
        errors = [line for line in lines if isinstance(line, InputError)]
        events = [line.data for line in lines if isinstance(line, JsonValue)]
        yield from errors
        if not errors:
            yield LogEntry({"messages": events})
        return
    for value in values:
        yield from _conversations(value) if isinstance(value, JsonValue) else [value]


def _is_event(data: Json) -> bool:
    fields = folded(data)
    return any(each.is_event(fields) for each in FORMATS if each.is_event)


def _conversations(value: JsonValue) -> Iterator[LogEntry]:
    data, fields, shared = value.data, folded(value.data), {}
    key = next((key for key in _COLLECTIONS if isinstance(fields.get(key), list)), None)
    if key and not fields.keys() & {"messages", "traj", "request", "simulations", "samples"}:
        data = fields.pop(key)
        shared = {key: fields[key] for key in ("model", "tools") if key in fields}
    if isinstance(data, list) and any(map(_is_event, data)):
        yield LogEntry((fields if key else {}) | {"messages": data}, value.line)
    elif isinstance(data, list):
        # The line on which a list opens says nothing about its items.
        yield from (LogEntry(shared | _record(item)) for item in data)
    else:
        yield LogEntry(fields, value.line)


def _record(item: Json) -> JsonObject:
    return {"messages": item} if isinstance(item, list) else folded(item)


def with_history(records: Iterable[LogEntry | InputError]) -> list[LogEntry | InputError]:
    """A request to OpenAI's Responses API may name the response before it, and not repeat it."""
    records = list(records)
    whole = chained([each.fields if isinstance(each, LogEntry) else {} for each in records])
    return [
        each._replace(fields=whole[at]) if isinstance(each, LogEntry) else each
        for at, each in enumerate(records)
        if at in whole
    ]
