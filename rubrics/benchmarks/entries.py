"""The entries of a benchmark's file, each knowing where it stands."""

import ast
import json
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.jsonfile import read_json_items
from tooljudge.conversations.base.jsontext import loads
from tooljudge.conversations.base.record import Json

_DOWNLOAD_AGAIN = "Correct it, or download the file again."


class EntryFields(BaseModel):
    """The fields that a reader needs from an entry. Others are ignored."""

    model_config = ConfigDict(frozen=True, defer_build=True, coerce_numbers_to_str=True)


S = TypeVar("S", bound=EntryFields)


@dataclass(frozen=True)
class BenchmarkEntry:
    file: Path
    line: int
    index: int
    data: Json

    def error(self, problem: str, fix: str = _DOWNLOAD_AGAIN) -> InputError:
        return InputError(
            f"record {self.index + 1}: {problem}", fix, file=self.file, line=self.line
        )

    def read(self, shape: type[S], data: Json = None) -> S:
        """The entry, or a part of it given as `data`, in that shape."""
        try:
            return shape.model_validate(self.data if data is None else data)
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"]))
            if first["type"] == "missing":
                raise self.error(f"'{place}' is missing") from None
            problem = "expected an object" if first["type"] == "model_type" else first["msg"]
            raise self.error(f"'{place}': {problem}" if place else problem) from None


def read_entries(file: Path) -> Iterator[BenchmarkEntry]:
    for index, (data, line) in enumerate(read_json_items(file, _DOWNLOAD_AGAIN)):
        yield BenchmarkEntry(file, line, index, data)


def read_literal(text: str) -> Json:
    """The value of some JSON or of a Python literal. Anything else comes back as it is."""
    with suppress(ValueError):
        return loads(text)
    try:
        with warnings.catch_warnings(action="ignore"):  # about escapes such as \d
            return loads(json.dumps(ast.literal_eval(text.strip()), default=str))
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError, OverflowError):
        return text


def decoded(value: Json) -> Json:
    """For fields that some releases hold as JSON inside a string."""
    return read_literal(value) if isinstance(value, str) else value
