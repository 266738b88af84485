"""Tools from a JSON file."""

import json
from pathlib import Path

from conversations.base.errors import InputError
from conversations.base.fields import folded
from conversations.base.files import read_text
from conversations.base.jsontext import loads
from conversations.base.yamlfile import MAX_YAML_BYTES
from conversations.model.definitions import offered_tool
from conversations.model.scenario import Tool

_SHAPE = 'Write a list of {"name": ..., "description": ..., "parameters": {...}}.'


def read_tools_json(path: str | Path) -> tuple[Tool, ...]:
    """Takes a list, one definition, or a request or listing with the list under `tools`."""
    try:
        data = loads(read_text(path, MAX_YAML_BYTES))
    except json.JSONDecodeError as error:
        found = error.doc[error.pos :].partition("\n")[0][:20]
        problem = f"invalid JSON at {repr(found) if found else 'the end'}: {error.msg}"
        fix = f"{_SHAPE} JSON has no comments, trailing commas or fences."
        raise InputError(problem, fix, file=path, line=error.lineno) from None
    except ValueError as error:
        raise InputError(f"invalid JSON: {error}", _SHAPE, file=path) from None
    if isinstance(data, dict):
        keys = folded(data)
        data = keys.get("tools", keys.get("functions", [data]))
    if not isinstance(data, list) or not data:
        raise InputError("the file holds no tools", _SHAPE, file=path)
    tools: dict[str, Tool] = {}
    for number, definition in enumerate(data, 1):
        try:
            tool = offered_tool(definition)
        except ValueError as error:
            raise InputError(f"tool {number} {error}", _SHAPE, file=path) from None
        if tools.setdefault(tool.name, tool) is not tool:
            raise InputError(f"two tools are named '{tool.name}'", "Rename one.", file=path)
    return tuple(tools.values())
