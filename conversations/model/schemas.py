"""What a tool's JSON Schema says of a value, and arguments against it."""

import json
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import unquote

import jsonschema_rs

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.fields import listed
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.scenario import Tool

_MOST_NAMED = 40
_OPEN_ENDED = ("additionalProperties", "patternProperties", "allOf", "anyOf", "oneOf", "$ref")
BRANCHES = ("anyOf", "oneOf", "allOf")
_AGAINST_NULL = ("type", "enum", "const", "$ref", *BRANCHES)


@lru_cache(maxsize=2048)
def _validator(schema_text: str) -> jsonschema_rs.Validator:
    schema = json.loads(schema_text, object_hook=_with_nullable)
    return jsonschema_rs.validator_for(schema, validate_formats=True, offline=True)


def _with_nullable(schema: JsonObject) -> JsonObject:
    """OpenAPI's `nullable`, which a validator would ignore, in the words of JSON Schema."""
    if schema.get("nullable") is not True:
        return schema
    limits = {word: schema.pop(word) for word in _AGAINST_NULL if word in schema}
    return schema | {"allOf": [{"if": {"type": "null"}, "else": limits}]} if limits else schema


def schema_problem(schema: JsonObject) -> str | None:
    try:
        _validator(json.dumps(schema))
    except (ValueError, jsonschema_rs.ReferencingError) as error:
        return str(error).splitlines()[0]
    return None


def properties_of(schema: Json) -> JsonObject:
    properties = schema.get("properties") if isinstance(schema, dict) else None
    return properties if isinstance(properties, dict) else {}


@dataclass(frozen=True, slots=True)
class Shape:
    """What a schema says of one value, behind local references and unions."""

    parts: tuple[JsonObject, ...] = ()
    """The schema itself, and then each that it refers to or offers as a choice."""
    root: Json = None

    @staticmethod
    def of(parameters: Json) -> "Shape":
        return Shape(root=parameters)._of([parameters])

    def member(self, key: str) -> "Shape":
        return self._of(
            [properties_of(part).get(key, part.get("additionalProperties")) for part in self.parts]
        )

    def item(self, index: int = 0) -> "Shape":
        schemas: list[Json] = []
        for part in self.parts:
            fixed = part.get("prefixItems", part.get("items"))
            in_place = fixed[index : index + 1] if isinstance(fixed, list) else []
            schemas += in_place or [part.get("items")]
        return self._of(schemas)

    def given(self, value: JsonObject) -> "Shape":
        """Without the choices that one of the object's constants, such as `kind`, rules out."""

        def fits(part: JsonObject) -> bool:
            return all(
                value[key] in listed(schema.get("enum", [schema.get("const", value[key])]))
                for key, schema in properties_of(part).items()
                if isinstance(schema, dict) and value.get(key) is not None
            )

        objects = [part for part in self.parts if "properties" in part]
        fitting = tuple(filter(fits, objects)) if len(objects) > 1 else ()
        return Shape(fitting, self.root) if fitting else self

    def get(self, keyword: str) -> Json:
        return next((part[keyword] for part in self.parts if keyword in part), None)

    def has(self, *keywords: str) -> bool:
        return any(keyword in part for part in self.parts for keyword in keywords)

    @property
    def names(self) -> list[str]:
        """Of an object's declared members."""
        return list({name: None for part in self.parts for name in properties_of(part)})

    @property
    def required(self) -> list[str]:
        return [name for part in self.parts for name in listed(part.get("required"))]

    @property
    def types(self) -> set[str]:
        """Empty where the schema names none."""
        names = {str(name) for part in self.parts for name in listed(part.get("type"))}
        return names | {"null"} if names and self.get("nullable") is True else names

    @property
    def allows_null(self) -> bool:
        """Whether the schema says so, and not merely leaves the type open."""
        is_choice = None in listed(self.get("enum"))
        return is_choice or "null" in self.types or self.get("nullable") is True

    def allows_spelling(self, text: str) -> bool:
        limits = {word: self.get(word) for word in ("format", "pattern") if self.has(word)}
        return bool(schema_problem(limits)) or _validator(json.dumps(limits)).is_valid(text)

    def _of(self, schemas: list[Json]) -> "Shape":
        parts: dict[int, JsonObject] = {}
        while schemas:
            schema = schemas.pop(0)
            if isinstance(schema, dict) and id(schema) not in parts:
                parts[id(schema)] = schema
                schemas += [part for word in BRANCHES for part in listed(schema.get(word))]
                if "$ref" in schema:
                    schemas.append(self.referred(str(schema["$ref"])))
        return Shape(tuple(parts.values()), self.root)

    def referred(self, reference: str) -> Json:
        start, *path = unquote(reference).split("/")
        target = self.root if start == "#" else None
        for step in path:
            if isinstance(target, list):
                target = {str(index): item for index, item in enumerate(target)}
            key = step.replace("~1", "/").replace("~0", "~")
            target = target.get(key) if isinstance(target, dict) else None
        return target


def with_defaults(value: Json, shape: Shape) -> Json:
    """With every declared member at every depth: its default, or else null, where none is given."""
    if isinstance(value, list):
        return [with_defaults(item, shape.item(at)) for at, item in enumerate(value)]
    if not isinstance(value, dict):
        return value
    shape = shape.given(value)
    return {
        name: shape.member(name).get("default")
        if value.get(name) is None
        else with_defaults(value[name], shape.member(name))
        for name in (*shape.names, *value)
    }


def _without_null_options(value: Json, shape: Shape) -> Json:
    """Models write null for an optional argument that they mean to leave out."""
    if isinstance(value, list):
        return [_without_null_options(item, shape.item(at)) for at, item in enumerate(value)]
    if not isinstance(value, dict):
        return value
    shape = shape.given(value)
    return {
        name: _without_null_options(item, shape.member(name))
        for name, item in value.items()
        if item is not None or name not in shape.names or name in shape.required
    }


def argument_problems(tool: Tool, arguments: JsonObject) -> list[str]:
    """Empty too where the schema itself is invalid, which is no fault of the caller's."""
    schema = tool.parameters
    try:
        validator = _validator(json.dumps(schema))
    except (ValueError, jsonschema_rs.ReferencingError):
        return []
    problems = []
    for error in validator.iter_errors(_without_null_options(arguments, Shape.of(schema))):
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
