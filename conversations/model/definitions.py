"""Tool definitions as the model providers, MCP and the public benchmarks write them.

Each reader raises a ValueError that completes "The tool ...".
"""

import re
from contextlib import suppress

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.fields import folded, label
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.dialects import TYPES, standard_parameters
from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.model.schemas import BRANCHES, schema_problem

_ENVELOPES = ("tools", "functions", "functiondeclarations", "toolconfig", "result", "config")
_SCHEMA_KEYS = (
    "parameters",
    "inputschema",
    "parametersjsonschema",
    "parameterdefinitions",
    "argsschema",
    "args",
    "arguments",
    "inputs",
    "params",
)
_NOT_PARAMETERS = ("output", "return", "response", "result", "example", "meta", "annotations")
_KEYWORD_TYPES = {
    **dict.fromkeys(("required", "enum", "examples", *BRANCHES), list),
    **dict.fromkeys(("items", "properties"), dict),
    **dict.fromkeys(("description", "format", "pattern"), str),
}


def listed_definitions(data: Json) -> list[Json]:
    """The definitions in a list, a request, a server's answer or a mapping by name."""
    if isinstance(data, list):
        return [one for item in data for one in listed_definitions(item)]
    fields = _keys(data)
    if "name" not in fields or "tools" in fields:
        for key in _ENVELOPES:
            if isinstance(fields.get(key), list | dict):
                return listed_definitions(fields[key])
    is_by_name = fields and all(
        "name" not in (keys := _keys(one)) and keys.keys() & {"description", *_SCHEMA_KEYS}
        for one in data.values()
    )
    if is_by_name and not fields.keys() & {"function", "toolspec", *_SCHEMA_KEYS}:
        return [{"name": name, **one} for name, one in data.items()]
    return [] if data is None else [data]


def offered_tool(definition: Json) -> Tool:
    """One that a target will be given, so its schema must be valid."""
    fields = _unwrapped(definition)
    tool = _tool(fields)
    try:
        tool = tool.replace(parameters=standard_parameters(tool.parameters))
    except ValueError as error:
        raise ValueError(f"('{tool.name}') has parameters that {error}") from None
    if problem := schema_problem(tool.parameters):
        raise ValueError(f"('{tool.name}') has an invalid JSON Schema: {problem}")
    return tool.replace(read_only=_says_read_only(fields), writes=_says_writes(fields))


def logged_tool(definition: Json) -> Tool:
    """One that a target was given elsewhere, so a schema that is not valid stands too."""
    fields = _unwrapped(definition)
    tool = _tool(fields | {key: label(fields, key) for key in ("name", "description")})
    with suppress(ValueError):
        tool = tool.replace(parameters=standard_parameters(tool.parameters))
    return tool.replace(read_only=_says_read_only(fields), writes=_says_writes(fields))


def benchmark_tool(definition: Json) -> Tool:
    """One whose schema may use Python's type names, or none."""
    tool = _tool(_unwrapped(definition))
    return tool.replace(
        parameters=json_schema({"type": "object", "properties": {}} | tool.parameters)
    )


def _says_read_only(fields: JsonObject) -> bool:
    """Its name is no evidence: `get_refund` pays out, and `list_item` puts something on sale."""
    hint = _keys(fields.get("annotations")).get("readonlyhint")
    return hint is True or fields.get("readonly") is True


def _says_writes(fields: JsonObject) -> bool:
    hints = _keys(fields.get("annotations"))
    is_marked = hints.get("readonlyhint") is False or hints.get("destructivehint") is True
    return is_marked and hints.get("idempotenthint") is not True and not _says_read_only(fields)


def _unwrapped(definition: Json) -> JsonObject:
    outer = _keys(definition)
    return _keys(outer.get("function") or outer.get("toolspec")) or outer


def _keys(value: Json) -> JsonObject:
    """One provider's `input_schema` is another's `inputSchema`."""
    return {key.replace("_", ""): item for key, item in folded(value).items()}


def _written_schema(fields: JsonObject) -> Json:
    """Under a key that is not known here, a schema is told by its shape."""
    known = (fields[key] for key in _SCHEMA_KEYS if fields.get(key))
    shaped = (
        value
        for key, value in fields.items()
        if not any(word in key for word in _NOT_PARAMETERS) and "properties" in _keys(value)
    )
    flat = {key: fields[key] for key in ("properties", "required") if key in fields}
    written = next(known, None) or next(shaped, None) or ("properties" in flat and flat)
    for key, value in () if written else fields.items():
        is_suspect = value and any(word in key for word in ("param", "arg", "schema", "input"))
        if is_suspect and not any(word in key for word in _NOT_PARAMETERS):
            written = value
    if isinstance(written, str):
        with suppress(ValueError):
            written = jsontext.loads(written)
    # Bedrock and Vercel's SDK wrap it.
    inner = _keys(written).get("json") or _keys(written).get("jsonschema")
    return (
        inner if "properties" in _keys(inner) or _keys(inner).get("type") == "object" else written
    )


def _tool(fields: JsonObject) -> Tool:
    name, description = fields.get("name"), fields.get("description") or ""
    if not isinstance(name, str) or not name:
        raise ValueError("has no name")
    if not isinstance(description, str):
        raise ValueError(f"('{name}') has a description that is not text")
    tool = Tool(name=name, description=description)
    schema = _written_schema(fields) or tool.parameters
    if isinstance(schema, list):
        with suppress(ValueError):
            schema = standard_parameters(schema)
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
    branches = [key for key in BRANCHES if key in schema]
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
    return TYPES.get(word[0], "string") if word else "string"
