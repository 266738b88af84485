"""Tool definitions as OpenAI, Anthropic and MCP write them."""

import json
from pathlib import Path

from conversations.base.errors import InputError
from conversations.base.files import read_text
from conversations.base.jsontext import loads
from conversations.base.record import Json
from conversations.base.yamlfile import MAX_YAML_BYTES
from conversations.model.scenario import Tool
from conversations.model.schemas import schema_problem

_SHAPE = 'Write a list of {"name": ..., "description": ..., "parameters": {...}}.'
_SCHEMA_KEYS = ("parameters", "input_schema", "inputschema")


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
        keys = _folded(data)
        data = keys.get("tools", keys.get("functions", [data]))
    if not isinstance(data, list) or not data:
        raise InputError("the file holds no tools", _SHAPE, file=path)
    tools: dict[str, Tool] = {}
    for number, definition in enumerate(data, 1):
        try:
            tool = tool_from_definition(definition)
        except ValueError as error:
            raise InputError(f"tool {number} {error}", _SHAPE, file=path) from None
        if tools.setdefault(tool.name, tool) is not tool:
            raise InputError(f"two tools are named '{tool.name}'", "Rename one.", file=path)
    return tuple(tools.values())


def tool_from_definition(definition: Json) -> Tool:
    """Raises a ValueError that says what the definition is or lacks."""
    keys = _folded(definition)
    keys = _folded(keys.get("function")) or keys
    name, description = keys.get("name"), keys.get("description") or ""
    if not isinstance(name, str) or not name:
        raise ValueError("has no name")
    if not isinstance(description, str):
        raise ValueError(f"('{name}') has a description that is not text")
    read_only = _folded(keys.get("annotations")).get("readonlyhint") is True
    tool = Tool(name=name, description=description, read_only=read_only)
    schema = next((keys[key] for key in _SCHEMA_KEYS if keys.get(key)), None)
    if schema is None:
        return tool
    if problem := schema_problem(schema) if isinstance(schema, dict) else "it is not an object":
        raise ValueError(f"('{name}') has an invalid JSON Schema: {problem}")
    return tool.replace(parameters=schema)


def _folded(value: Json) -> dict[str, Json]:
    return {key.lower(): item for key, item in value.items()} if isinstance(value, dict) else {}
