"""YAML files as records, with errors that give the file, the line and the fix."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, ValidationError

from tooljudge.conversations.base.errors import InputError, suggest
from tooljudge.conversations.base.files import MEGABYTE, read_text
from tooljudge.conversations.base.record import Json
from tooljudge.conversations.base.yamltree import Node, parse_tree

MAX_YAML_BYTES = 16 * MEGABYTE

Loc = tuple[str | int, ...]
R = TypeVar("R", bound=BaseModel)


@dataclass(frozen=True)
class Document:
    path: Path
    root: Node

    @property
    def data(self) -> Json:
        return self.root.value

    def error(self, loc: Loc, problem: str, fix: str = "") -> InputError:
        """An error on the line of `loc`, or of as much of it as the file has."""
        return InputError(problem, fix, file=self.path, line=self.find(loc).line)

    def spelling(self, loc: Loc, value: bool | float) -> str:
        """A number or boolean as it was typed: `1.10` is not `1.1` where text was meant."""
        node = self.find(loc)
        same = type(node.value) is type(value) and node.value == value
        return node.spelling if same else json.dumps(value)

    def validate(self, record: type[R], data: Json = None, loc: Loc = ()) -> R:
        """Reads `data`, which stands at `loc`, or else the whole file.

        Keys and choices may be in any letter case, an empty key is left out, one item may stand
        for a list, and a record that requires only a `name` may be written as that name.
        """
        if data is None and not loc:
            data = self.data
            if data is None:
                raise self.error((), "the file is empty", f"Add keys: {_keys_of(record)}.")
        try:
            return record.model_validate(_reader(record)(self, data, loc))
        except ValidationError as error:
            first = error.errors(include_url=False)[0]
            place = (*loc, *first["loc"])
            problem = first["msg"].removeprefix("Value error, ")
            if first["type"] != "value_error":
                problem = f"{_label(place)} is {_shown(first['input'])}: {problem.lower()}"
            raise self.error(place, problem) from None

    def find(self, loc: Loc) -> Node:
        node = self.root
        for part in loc:
            children = node.children or {}
            if part not in children and isinstance(part, str):
                part = next((key for key in children if _fold(str(key)) == part), part)
            node = children.get(part, node)
        return node


def read_yaml(path: str | Path) -> Document:
    text = read_text(path, MAX_YAML_BYTES)
    try:
        return Document(Path(path), parse_tree(text))
    except InputError as error:
        raise InputError(error.problem, error.fix, file=path, line=error.line) from None


_Reader = Callable[[Document, Json, Loc], Json]


@cache
def _reader(annotation: Any) -> _Reader:
    """What turns a value as people write it into the value that pydantic expects."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if annotation is str:
        return _read_text
    if annotation in (int, float):
        return _read_number
    if origin is Annotated:
        return _reader(arguments[0])
    if origin is Literal:
        return partial(_read_choice, arguments)
    if origin in (Union, UnionType):
        return partial(_read_union, arguments)
    if origin in (list, set, frozenset) or (origin is tuple and arguments[-1:] == (...,)):
        return partial(_read_list, _reader(arguments[0]))
    if origin is dict:
        return partial(_read_mapping, _reader(arguments[1]))
    if _is_record(annotation):
        return _record_reader(annotation)
    return lambda document, value, loc: value


def _read_text(document: Document, value: Json, loc: Loc) -> Json:
    if isinstance(value, int | float):
        return document.spelling(loc, value)
    if value is None or isinstance(value, dict | list):
        fix = "Put text in quotes if it holds ': ', starts with a bracket or is the word null."
        raise _wrong_type(document, value, loc, "text", fix)
    return value


def _read_number(document: Document, value: Json, loc: Loc) -> Json:
    if isinstance(value, bool):
        raise _wrong_type(document, value, loc, "a number", "Write it in digits.")
    return value


def _read_choice(choices: tuple[Any, ...], document: Document, value: Json, loc: Loc) -> Json:
    for choice in choices:
        if _fold(str(choice)) == _fold(str(value)):
            return choice
    problem = f"{_label(loc)} cannot be {_shown(value)}"
    raise document.error(loc, problem, suggest(str(value), map(str, choices)))


def _read_union(members: tuple[Any, ...], document: Document, value: Json, loc: Loc) -> Json:
    if value is None and NoneType in members:
        return None
    options = [member for member in members if member is not NoneType]
    fitting = [option for option in options if _fits(option, value)]
    *others, last = fitting or [str if str in options else options[0]]
    for option in others:
        with suppress(InputError):
            return _reader(option)(document, value, loc)
    return _reader(last)(document, value, loc)


def _fits(annotation: Any, value: Json) -> bool:
    origin = get_origin(annotation) or annotation
    if origin is Literal:
        return isinstance(value, str)
    if isinstance(value, dict):
        return origin is dict or _is_record(origin)
    if isinstance(value, list):
        return origin in (list, tuple, set, frozenset)
    return origin is type(value) or (origin is float and type(value) is int)


def _read_list(read_item: _Reader, document: Document, value: Json, loc: Loc) -> Json:
    if not isinstance(value, list | tuple):
        return [read_item(document, value, loc)]
    return [read_item(document, each, (*loc, index)) for index, each in enumerate(value)]


def _read_mapping(read_item: _Reader, document: Document, value: Json, loc: Loc) -> Json:
    if not isinstance(value, dict):
        raise _wrong_type(document, value, loc, "a mapping", "Write it as 'key: value' pairs.")
    return {key: read_item(document, each, (*loc, key)) for key, each in value.items()}


def _record_reader(record: type[BaseModel]) -> _Reader:
    fields = {info.alias or name: info for name, info in record.model_fields.items()}
    spelled = {_fold(name): name for name in fields}
    required = [name for name, info in fields.items() if info.is_required()]
    annotations: dict[str, Any] = {name: info.annotation for name, info in fields.items()}
    nullable = {
        key for key, kind in annotations.items() if kind is Any or NoneType in get_args(kind)
    }

    def read(document: Document, value: Json, loc: Loc) -> Json:
        if isinstance(value, record):
            return value
        if isinstance(value, str) and required == ["name"] and loc:
            return {"name": value}
        if not isinstance(value, dict):
            raise _wrong_type(document, value, loc, "a mapping", f"Its keys: {_keys_of(record)}.")
        values = {}
        for key, item in value.items():
            name = key if key in fields else spelled.get(_fold(key))
            if name is None:
                raise document.error((*loc, key), f"unknown key '{key}'", suggest(key, fields))
            if name in values:
                problem = f"the key '{name}' is repeated as '{key}'"
                raise document.error((*loc, key), problem, "Keep one of them.")
            if item is not None or name in nullable:
                values[name] = _reader(annotations[name])(document, item, (*loc, key))
        for name in required:
            if name not in values:
                raise document.error(loc, f"{_label(loc)} has no '{name}'", "Add it.")
        return values

    return read


def _is_record(annotation: Any) -> bool:
    plain_class = isinstance(annotation, type) and get_origin(annotation) is None
    return plain_class and issubclass(annotation, BaseModel)


def _keys_of(record: type[BaseModel]) -> str:
    return ", ".join(info.alias or name for name, info in record.model_fields.items())


def _fold(key: str) -> str:
    return key.strip().casefold().replace("-", "_").replace(" ", "_")


def _label(loc: Loc) -> str:
    if not loc:
        return "the file"
    if isinstance(loc[-1], int):
        return f"item {loc[-1] + 1} of {_label(loc[:-1])}"
    return f"'{loc[-1]}'"


def _shown(value: Json) -> str:
    if isinstance(value, dict | list):
        return "a mapping" if isinstance(value, dict) else "a list"
    return "empty" if value is None else json.dumps(value, ensure_ascii=False, default=str)[:60]


def _wrong_type(document: Document, value: Json, loc: Loc, wanted: str, fix: str) -> InputError:
    return document.error(loc, f"{_label(loc)} must be {wanted}, but is {_shown(value)}", fix)
