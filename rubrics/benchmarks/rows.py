"""The records of a benchmark's file, each knowing where it stands."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from conversations.base.errors import InputError
from conversations.base.files import read_text
from conversations.base.jsontext import loads, storable
from conversations.base.record import Json

_SPACE = re.compile(r"\s*")
_SEPARATOR = re.compile(r"[\s,]*")
_DOWNLOAD_AGAIN = "Correct it, or download the file again."


class Shape(BaseModel):
    """The fields that a reader needs from someone else's record. Others are ignored."""

    model_config = ConfigDict(frozen=True, defer_build=True, coerce_numbers_to_str=True)


S = TypeVar("S", bound=Shape)


@dataclass(frozen=True)
class Row:
    file: Path
    line: int
    index: int
    data: Json

    def error(self, problem: str, fix: str = _DOWNLOAD_AGAIN) -> InputError:
        return InputError(
            f"record {self.index + 1}: {problem}", fix, file=self.file, line=self.line
        )

    def read(self, shape: type[S], data: Json = None) -> S:
        """The record, or a part of it given as `data`, in that shape."""
        try:
            return shape.model_validate(self.data if data is None else data)
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"]))
            if first["type"] == "missing":
                raise self.error(f"'{place}' is missing") from None
            problem = "expected an object" if first["type"] == "model_type" else first["msg"]
            raise self.error(f"'{place}': {problem}" if place else problem) from None


def read_rows(file: Path) -> Iterator[Row]:
    """Reads JSON Lines and JSON arrays alike, whatever the file's suffix."""
    text = read_text(file)
    decoder = json.JSONDecoder()
    at = _skip(_SPACE, text, 0)
    in_array = text.startswith("[", at)
    at += in_array
    line, counted, index = 1, 0, 0
    while (at := _skip(_SEPARATOR, text, at)) < len(text):
        line, counted = line + text.count("\n", counted, at), at
        if in_array and text[at] == "]":
            in_array, at = False, at + 1
            continue
        try:
            data, at = decoder.raw_decode(text, at)
            data = storable(data)
        except json.JSONDecodeError as error:
            problem = f"this is not valid JSON ({error.msg}, column {error.colno})"
            raise InputError(problem, _DOWNLOAD_AGAIN, file=file, line=error.lineno) from None
        except (ValueError, RecursionError) as error:
            problem = f"this JSON cannot be used ({error})"
            raise InputError(problem, _DOWNLOAD_AGAIN, file=file, line=line) from None
        yield Row(file, line, index, data)
        index += 1
    if in_array:
        raise InputError("the list is cut off", _DOWNLOAD_AGAIN, file=file, line=line)


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


def read_literal(text: str) -> Json:
    """The value of some JSON or of a Python literal. Anything else comes back as it is."""
    try:
        return loads(text)
    except ValueError:
        pass
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about escapes such as \d
            return loads(json.dumps(ast.literal_eval(text.strip()), default=str))
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError, OverflowError):
        return text


def decoded(value: Json) -> Json:
    """For fields that some releases hold as JSON inside a string."""
    return read_literal(value) if isinstance(value, str) else value
