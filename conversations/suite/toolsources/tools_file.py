"""Tools from a JSON or YAML file: definitions, or an OpenAPI document."""

import json
from collections.abc import Sequence
from pathlib import Path

from tooljudge.conversations.base.errors import InputError, suggest
from tooljudge.conversations.base.files import read_text
from tooljudge.conversations.base.jsontext import loads
from tooljudge.conversations.base.record import Json
from tooljudge.conversations.base.yamlfile import MAX_YAML_BYTES, read_yaml
from tooljudge.conversations.model.definitions import listed_definitions, offered_tool
from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.suite.toolsources.openapi import openapi_tools

_SHAPE = 'Write a list of {"name": ..., "description": ..., "parameters": {...}}.'


def read_tools_file(path: Path, wanted: Sequence[str] = ()) -> tuple[Tool, ...]:
    """Without `wanted`, all of them."""
    data = _data(path)
    try:
        if isinstance(data, dict) and data.keys() & {"openapi", "swagger"}:
            return openapi_tools(data, wanted)
        return chosen(_defined(data), wanted)
    except InputError as error:
        raise InputError(error.problem, error.fix, file=path) from None


def chosen(tools: tuple[Tool, ...], wanted: Sequence[str]) -> tuple[Tool, ...]:
    by_name = {tool.name: tool for tool in tools}
    for name in wanted:
        if name not in by_name:
            raise InputError(f"the source has no tool '{name}'", suggest(name, by_name))
    return tuple(by_name[name] for name in wanted) or tools


def _data(path: Path) -> Json:
    if path.suffix.lower() in (".yaml", ".yml"):
        return read_yaml(path).data
    try:
        return loads(read_text(path, MAX_YAML_BYTES))
    except json.JSONDecodeError as error:
        found = error.doc[error.pos :].partition("\n")[0][:20]
        problem = f"invalid JSON at {repr(found) if found else 'the end'}: {error.msg}"
        fix = "JSON has no comments, trailing commas or fences. A YAML file's name ends in .yaml."
        raise InputError(problem, fix, file=path, line=error.lineno) from None
    except ValueError as error:
        raise InputError(f"invalid JSON: {error}", _SHAPE, file=path) from None


def _defined(data: Json) -> tuple[Tool, ...]:
    tools: dict[str, Tool] = {}
    for number, definition in enumerate(listed_definitions(data), 1):
        try:
            tool = offered_tool(definition)
        except ValueError as error:
            raise InputError(f"tool {number} {error}", _SHAPE) from None
        if tools.setdefault(tool.name, tool) is not tool:
            raise InputError(f"two tools are named '{tool.name}'", "Rename one.")
    if not tools:
        raise InputError("the file holds no tools", _SHAPE)
    return tuple(tools.values())
