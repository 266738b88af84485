"""A scenario's tools as functions from which a framework can read a schema."""

import asyncio
import keyword
import re
from collections.abc import Callable
from concurrent.futures import Future
from functools import reduce
from inspect import Parameter, Signature
from operator import or_
from typing import Any, Literal

from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.schemas import Shape
from tooljudge.conversations.suite.toolsources.python_file import Function

Send = Callable[[str, dict[str, Any]], "Future[Json]"]
_TYPES = {"string": str, "integer": int, "number": float, "boolean": bool, "object": dict[str, Any]}
_DEEPEST_LIST = 4


class Tools(dict[str, Function]):
    """By name. One that was not offered can be called too, so that the call is recorded."""

    def __init__(self, definitions: list[JsonObject], send: Send, is_async: bool) -> None:
        self._send, self._is_async = send, is_async
        super().__init__({one["function"]["name"]: self._tool(one) for one in definitions})

    def __missing__(self, name: str) -> Function:
        return self._tool({"type": "function", "function": {"name": str(name)}})

    def _tool(self, definition: JsonObject) -> Function:
        name, schema = definition["function"]["name"], definition["function"].get("parameters", {})
        description, shape = definition["function"].get("description", ""), Shape.of(schema)
        keys = _python_names(shape)

        def send(values: tuple[Any, ...], named: dict[str, Any]) -> "Future[Json]":
            if len(values) > len(keys):
                raise TypeError(f"{name}() takes its arguments by name: {name}(**arguments)")
            given = dict(zip(keys, values, strict=False)) | named
            arguments = {keys.get(key, key): value for key, value in given.items()}
            # A framework passes the signature's default for what its model left out.
            unset = [key for key in keys.values() if _defaults_to_nothing(shape, key)]
            kept = {
                key: one for key, one in arguments.items() if one is not None or key not in unset
            }
            return self._send(name, kept)

        def plain(*values: Any, **named: Any) -> Json:
            return send(values, named).result()

        async def awaited(*values: Any, **named: Any) -> Json:
            return await asyncio.wrap_future(send(values, named))

        parameters = [_parameter(own, key, shape) for own, key in keys.items()]
        tool: Any = awaited if self._is_async else plain
        tool.__name__ = tool.__qualname__ = name
        tool.__doc__ = _docstring(description, keys, shape)
        tool.__signature__ = Signature(parameters)
        tool.__annotations__ = {one.name: one.annotation for one in parameters}
        vars(tool).update(name=name, description=description, parameters=schema, schema=definition)
        return tool  # type: ignore[no-any-return]


def _python_names(shape: Shape) -> dict[str, str]:
    """From the name in the signature to the schema's own. Required parameters come first."""
    names: dict[str, str] = {}
    for key in sorted(shape.names, key=lambda key: key not in shape.required):
        name = re.sub(r"\W", "_", key, flags=re.ASCII) if not key.isidentifier() else key
        name = name if name.isidentifier() else f"p{name}"
        while keyword.iskeyword(name) or name in names or (name != key and name in shape.names):
            name += "_"
        names[name] = key
    return names


def _defaults_to_nothing(shape: Shape, key: str) -> bool:
    member = shape.member(key)
    return key not in shape.required and member.get("default") is None and not member.allows_null


def _parameter(name: str, key: str, shape: Shape) -> Parameter:
    member, kind = shape.member(key), Parameter.POSITIONAL_OR_KEYWORD
    annotation = _annotation(member)
    if key in shape.required:
        return Parameter(name, kind, annotation=annotation)
    default = member.get("default")
    annotation = annotation | None if default is None and annotation is not Any else annotation
    return Parameter(name, kind, annotation=annotation, default=default)


def _annotation(shape: Shape, depth: int = 0) -> Any:
    choices = shape.get("enum")
    if isinstance(choices, list) and choices and all(isinstance(c, str | int) for c in choices):
        return Literal[tuple(choices)]
    kinds: list[Any] = [kind for name, kind in _TYPES.items() if name in shape.types]
    if "array" in shape.types:
        item = _annotation(shape.item(0), depth + 1) if depth < _DEEPEST_LIST else Any
        kinds.append(list[item])  # type: ignore[valid-type]
    return reduce(or_, [*kinds, None] if shape.allows_null else kinds) if kinds else Any


def _docstring(description: str, keys: dict[str, str], shape: Shape) -> str:
    """In Google's style, which frameworks parse for the descriptions of parameters."""
    lines = [
        f"    {name}: {' '.join(str(shape.member(key).get('description') or key).split())}"
        for name, key in keys.items()
    ]
    return "\n".join([description or "A tool.", *(["", "Args:", *lines] if lines else [])])
