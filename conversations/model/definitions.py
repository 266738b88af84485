"""Tool definitions as OpenAI, Anthropic, MCP and the public benchmarks write them.

Each reader raises a ValueError that completes "The tool ...".
"""

import re

from conversations.base.fields import folded, label
from conversations.base.record import Json, JsonObject
from conversations.model.scenario import Tool
from conversations.model.schemas import schema_problem

_TYPE_NAMES = {
    "object": ("object", "dict"),
    "array": ("array", "list", "tuple", "set"),
    "number": ("number", "float", "double"),
    "integer": ("integer", "int"),
    "boolean": ("boolean", "bool"),
    "null": ("null", "none"),
}
_TYPES = {alias: name for name, aliases in _TYPE_NAMES.items() for alias in aliases}
_BRANCHES = ("anyOf", "oneOf", "allOf")
_KEYWORD_TYPES = {
    **dict.fromkeys(("required", "enum", "examples", *_BRANCHES), list),
    **dict.fromkeys(("items", "properties"), dict),
    **dict.fromkeys(("description", "format", "pattern"), str),
}


def offered_tool(definition: Json) -> Tool:
    """One that a target will be given, so its schema must be valid."""
    fields = _unwrapped(definition)
    tool = _tool(fields)
    if problem := schema_problem(tool.parameters):
        raise ValueError(f"('{tool.name}') has an invalid JSON Schema: {problem}")
    return tool.replace(read_only=folded(fields.get("annotations")).get("readonlyhint") is True)


def logged_tool(definition: Json) -> Tool:
    """One that a target was given elsewhere, so its schema stands, valid or not."""
    fields = _unwrapped(definition)
    tool = _tool(fields | {key: label(fields, key) for key in ("name", "description")})
    return tool.replace(read_only=fields.get("read_only") is True)


def benchmark_tool(definition: Json) -> Tool:
    """One whose schema may use Python's type names, or none."""
    tool = _tool(_unwrapped(definition))
    return tool.replace(
        parameters=json_schema({"type": "object", "properties": {}} | tool.parameters)
    )


def _unwrapped(definition: Json) -> JsonObject:
    outer = folded(definition)
    return folded(outer.get("function")) or outer


def _tool(fields: JsonObject) -> Tool:
    name, description = fields.get("name"), fields.get("description") or ""
    if not isinstance(name, str) or not name:
        raise ValueError("has no name")
    if not isinstance(description, str):
        raise ValueError(f"('{name}') has a description that is not text")
    tool = Tool(name=name, description=description)
    schema = fields.get("parameters") or fields.get("input_schema") or tool.parameters
    if not isinstance(schema, dict):
        raise ValueError(f"('{name}') has an invalid JSON Schema: it is not an object")
    return tool.replace(parameters=schema)


def json_schema(source: Json) -> JsonObject:
    """A JSON Schema from one that uses Python's type names, or none."""
    if not isinstance(source, dict):
        return {"type": "string"}
    schema: JsonObject = {
        key: value
        for key, value in source.items()
        if isinstance(value, _KEYWORD_TYPES.get(key, object))
    }
    if "properties" in schema:
        schema["properties"] = {key: json_schema(v) for key, v in schema["properties"].items()}
    if "items" in schema:
        schema["items"] = json_schema(schema["items"])
    if "required" in schema:
        schema["required"] = list(dict.fromkeys(map(str, schema["required"])))
    branches = [key for key in _BRANCHES if key in schema]
    for key in branches:
        schema[key] = [json_schema(branch) for branch in schema[key]]
    declared = schema.get("type")
    if isinstance(declared, list):
        schema["type"] = list(dict.fromkeys(map(_type_name, declared)))
    elif declared or not branches:
        schema["type"] = _type_name(declared or ("object" if "properties" in schema else "string"))
    return schema


def _type_name(source: Json) -> str:
    """Of `list(str)`, `List[int]` or `int, optional`, the first word counts."""
    word = re.search(r"[^\W\d_]+", str(source).lower())
    return _TYPES.get(word[0], "string") if word else "string"
