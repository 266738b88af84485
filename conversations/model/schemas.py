"""Arguments against a tool's JSON Schema."""

import json
from functools import lru_cache

import jsonschema_rs

from conversations.base import jsontext
from conversations.base.record import Json, JsonObject
from conversations.model.scenario import Tool

_MOST_NAMED = 40
_OPEN_ENDED = ("additionalProperties", "patternProperties", "allOf", "anyOf", "oneOf", "$ref")


@lru_cache(maxsize=2048)
def _validator(schema_text: str) -> jsonschema_rs.Validator:
    return jsonschema_rs.validator_for(json.loads(schema_text), validate_formats=True, offline=True)


def schema_problem(schema: JsonObject) -> str | None:
    try:
        _validator(json.dumps(schema))
    except (ValueError, jsonschema_rs.ReferencingError) as error:
        return str(error).splitlines()[0]
    return None


def properties_of(schema: Json) -> JsonObject:
    properties = schema.get("properties") if isinstance(schema, dict) else None
    return properties if isinstance(properties, dict) else {}


def options_of(schema: Json, root: JsonObject, depth: int = 0) -> list[JsonObject]:
    """The plain schemas that a value may follow, behind unions and local references."""
    if not isinstance(schema, dict) or depth > 4:
        return []
    parts = [part for word in ("anyOf", "oneOf", "allOf") for part in schema.get(word, ())]
    if str(schema.get("$ref", "")).startswith("#/"):
        target: Json = root
        for key in schema["$ref"].split("/")[1:]:
            target = target.get(key) if isinstance(target, dict) else None
        parts.append(target)
    inner = [option for part in parts for option in options_of(part, root, depth + 1)]
    return inner if inner and "type" not in schema else [schema, *inner]


def _without_null_options(value: Json, schema: Json) -> Json:
    """Models write null for an optional argument that they mean to leave out."""
    if not isinstance(schema, dict):
        return value
    if isinstance(value, list):
        return [_without_null_options(item, schema.get("items")) for item in value]
    if not isinstance(value, dict):
        return value
    properties, required = properties_of(schema), schema.get("required", ())
    return {
        name: _without_null_options(item, properties.get(name))
        for name, item in value.items()
        if item is not None or name not in properties or name in required
    }


def argument_problems(tool: Tool, arguments: JsonObject) -> list[str]:
    """Empty too where the schema itself is invalid, which is no fault of the caller's."""
    schema = tool.parameters
    try:
        validator = _validator(json.dumps(schema))
    except (ValueError, jsonschema_rs.ReferencingError):
        return []
    problems = []
    for error in validator.iter_errors(_without_null_options(arguments, schema)):
        place = ".".join(str(step) for step in error.instance_path)
        problems.append(f"{place}: {_explained(error)}" if place else _explained(error))
    if "properties" in schema and not any(key in schema for key in _OPEN_ENDED):
        declared = properties_of(schema)
        problems += [f"{name} is not a parameter" for name in arguments if name not in declared]
    return problems


def _explained(error: jsonschema_rs.ValidationError) -> str:
    """The library names two choices of a longer list, too few for the target to mend its call."""
    kind = error.kind
    if (
        isinstance(kind, jsonschema_rs.ValidationErrorKind.Enum)
        and len(kind.options) <= _MOST_NAMED
    ):
        return f"{jsontext.dumps(error.instance)} is not one of {jsontext.dumps(kind.options)}"
    return error.message
