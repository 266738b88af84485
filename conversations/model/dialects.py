"""A tool's parameters in the common dialects, as the JSON Schema that was meant.

A schema that is already standard comes back equal. What cannot be understood is left as it is,
for the validator to name.
"""

import re

from tooljudge.conversations.base.record import Json, JsonObject

_TYPE_NAMES = {
    "object": ("object", "dict"),
    "array": ("array", "list", "tuple", "set"),
    "number": ("number", "float", "double"),
    "integer": ("integer", "int"),
    "boolean": ("boolean", "bool"),
    "string": ("string", "str"),
    "null": ("null", "none"),
}
TYPES = {alias: name for name, aliases in _TYPE_NAMES.items() for alias in aliases}
_UNTYPED = ("any", "type_unspecified")
_OPTIONAL = re.compile(r"optional\[(.+)\]|(.+), ?optional")
_CONTAINER = re.compile(r"(\w+)[\[(<](.+)[\])>]")

SUBSCHEMAS = ("items", "prefixItems", "additionalProperties", "not", "anyOf", "oneOf", "allOf")
NAMED_SUBSCHEMAS = ("properties", "patternProperties", "$defs", "definitions")
_COUNTS = ("minItems", "maxItems", "minLength", "maxLength", "minProperties", "maxProperties")
_BOUNDS = {"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"}
_OTHERS = ("type", "description", "title", "required", "enum", "default", "format", "nullable")
_KEYWORDS = {
    word.lower(): word
    for word in (*SUBSCHEMAS, *NAMED_SUBSCHEMAS, *_COUNTS, *_BOUNDS, *_BOUNDS.values(), *_OTHERS)
}
_STRUCTURE = {"properties", "patternProperties", "$ref", "anyOf", "oneOf", "allOf"}
_BESIDE_PARAMETERS = {
    *("additionalProperties", "unevaluatedProperties", "propertyNames", "definitions"),
    *("dependencies", "dependentRequired", "dependentSchemas", "if", "then", "else", "not"),
}


def standard_parameters(written: Json) -> JsonObject:
    """Also takes a bare map of names, or a list. Raises a ValueError that ends "They ..."."""
    if isinstance(written, list):
        written = {"type": "object", "properties": _by_name(written)}
    if not isinstance(written, dict):
        raise ValueError("do not describe an object")
    schema: JsonObject = standard_schema(_with_properties(written))
    if schema.get("type", "object") not in ("object", ["object"]):
        raise ValueError(f"do not describe an object, but have the type {schema['type']!r:.60}")
    return schema


def _by_name(listed: list[Json]) -> JsonObject:
    named = [{"name": one} if isinstance(one, str) else one for one in listed]
    if not all(isinstance(one, dict) and isinstance(one.get("name"), str) for one in named):
        raise ValueError("are a list in which an item has no name")
    return {one["name"]: {k: v for k, v in one.items() if k != "name"} for one in named}


def _with_properties(written: JsonObject) -> JsonObject:
    """A validator takes a bare map of names for a schema with unknown keywords and no rules."""
    keywords = {_keyword(key): value for key, value in written.items() if value is not None}
    if keywords.keys() & _STRUCTURE:
        return written
    names = {
        key: value
        for key, value in written.items()
        if value is not None
        and not key.startswith(("$", "x-"))
        and _keyword(key) not in _BESIDE_PARAMETERS
        and (isinstance(value, dict | str) or _keyword(key) not in ("required", "strict"))
    }
    if isinstance(kind := keywords.get("type"), str | list):
        if _typed(kind).get("type") in ("object", ["object"]):
            stray = [key for key in names if _keyword(key) not in _OTHERS]
            if stray := [key for key in stray if _is_parameter(names[key])]:
                raise ValueError(f"have '{stray[0]}' outside 'properties'")
            return written
        if all(_keyword(key) in _OTHERS or _keyword(key) == "items" for key in names):
            return written
    if all(key in ("title", "description") and not _is_parameter(names[key]) for key in names):
        return written
    for key, value in names.items():
        if not isinstance(value, dict | str):
            raise ValueError(f"give '{key}' neither a type nor a schema")
    rest = {key: value for key, value in written.items() if key not in names}
    return {"type": "object", "properties": names, **rest}


def _is_parameter(value: Json) -> bool:
    return isinstance(value, dict) or (isinstance(value, str) and _from_name(value) is not None)


def _keyword(key: str) -> str:
    """Google's SDKs write `any_of`, and a validator ignores it as it does `Required`."""
    return _KEYWORDS.get(key.strip().replace("_", "").lower(), key)


def standard_schema(written: Json) -> Json:
    if isinstance(written, list):
        return [standard_schema(part) for part in written]
    if isinstance(written, str):
        return written if (typed := _from_name(written)) is None else typed
    if not isinstance(written, dict):
        return written
    schema = {_keyword(key): value for key, value in written.items()}
    for key in (schema.keys() & _KEYWORDS.values()) - {"default"}:
        if schema[key] is None:  # as SDKs dump a field that is not set
            del schema[key]
    marked = _marked_required(schema.get("properties"))
    if isinstance(schema.get("required"), bool):
        del schema["required"]
    if marked and isinstance(listed := schema.get("required", []), list):
        schema["required"] = [*listed, *(name for name in marked if name not in listed)]
    for key, value in schema.items():
        if key in SUBSCHEMAS:
            schema[key] = standard_schema(value)
        elif key in NAMED_SUBSCHEMAS and isinstance(value, dict):
            schema[key] = {name: _property(part) for name, part in value.items()}
        elif key in _COUNTS and isinstance(value, str) and value.isdecimal():
            schema[key] = int(value)  # as Protocol Buffers write a 64-bit number
    # Before draft 6, and in OpenAPI 3.0, an exclusive bound is a switch beside the bound.
    for switch, bound in _BOUNDS.items():
        if isinstance(schema.get(switch), bool) and schema.pop(switch) and bound in schema:
            schema[switch] = schema.pop(bound)
    if "type" not in schema:
        return schema
    typed = _typed(schema["type"])
    if not typed:
        del schema["type"]
    return schema | {k: v for k, v in typed.items() if k == "type" or k not in schema}


def _property(written: Json) -> Json:
    """Text that names no type describes the parameter."""
    schema = standard_schema(written)
    return {"description": schema} if isinstance(schema, str) else schema


def _marked_required(properties: Json) -> list[str]:
    if not isinstance(properties, dict):
        return []
    return [k for k, v in properties.items() if isinstance(v, dict) and v.get("required") is True]


def _typed(kind: Json) -> JsonObject:
    if isinstance(kind, list):
        return {"type": [TYPES.get(str(one).lower(), one) for one in kind]}
    known = _from_name(kind) if isinstance(kind, str) else None
    return {"type": kind} if known is None else known


def _from_name(written: str) -> JsonObject | None:
    """The schema for a name such as `STRING`, `List[int]` or `float, optional`."""
    name = written.strip().lower()
    if len(name) > 80:
        return None
    if name in _UNTYPED:
        return {}
    if name in TYPES:
        return {"type": TYPES[name]}
    if optional := _OPTIONAL.fullmatch(name):
        return _from_name(optional[1] or optional[2])
    container = _CONTAINER.fullmatch(f"list[{name[:-2]}]" if name.endswith("[]") else name)
    if not container or (kind := TYPES.get(container[1])) not in ("array", "object"):
        return None
    items = _from_name(container[2]) if kind == "array" else None
    return {"type": kind, "items": items} if items else {"type": kind}
