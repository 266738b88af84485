"""How long a value takes to check. Each `$ref` can double it, and a check cannot be stopped."""

import math
from collections.abc import Iterator

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.schemas import Shape, properties_of

_STEPS_FOR_A_CALL = 10_000
_STEPS_FOR_A_VALUE = 200
_IN_PLACE = ("anyOf", "oneOf", "allOf", "not", "if", "then", "else")
_FOR_ANY_MEMBER = ("additionalProperties", "unevaluatedProperties", "propertyNames")
_FOR_ANY_ITEM = ("items", "prefixItems", "additionalItems", "unevaluatedItems", "contains")
REFERENCES = ("$ref", "$dynamicRef", "$recursiveRef")


def is_checkable(schema: JsonObject, arguments: JsonObject) -> bool:
    """False where references multiply, or lead in a circle without reaching into the value."""
    written = jsontext.dumps(schema)
    if not any(word in written for word in REFERENCES):
        return True
    root, anchors = Shape(root=schema), dict(anchors_in(schema))
    known: dict[tuple[int, int], float] = {}

    def steps(part: Json, value: Json) -> float:
        if not isinstance(part, dict):
            return 0
        key = (id(part), id(value))
        if key not in known:
            known[key] = math.inf
            names = [str(part[word]) for word in REFERENCES if word in part]
            referred = [(anchors.get(name) or root.referred(name), value) for name in names]
            known[key] = 1.0 + sum(steps(*pair) for pair in (*referred, *_applied(part, value)))
        return known[key]

    values = sum(1 for _ in jsontext.leaves(arguments))
    try:
        return steps(schema, arguments) <= _STEPS_FOR_A_CALL + _STEPS_FOR_A_VALUE * values
    except RecursionError:
        return False


def _applied(schema: JsonObject, value: Json) -> Iterator[tuple[Json, Json]]:
    """Each subschema with each part of the value that it may apply to."""

    def listed(*words: str) -> list[Json]:
        given = (schema[word] for word in words if word in schema)
        return [part for one in given for part in (one if isinstance(one, list) else [one])]

    def named(*words: str) -> list[Json]:
        return [part for one in listed(*words) if isinstance(one, dict) for part in one.values()]

    in_place = listed(*_IN_PLACE) + named("dependentSchemas", "dependencies")
    yield from ((part, value) for part in in_place)
    if isinstance(value, dict):
        common = listed(*_FOR_ANY_MEMBER) + named("patternProperties")
        for name, member in value.items():
            yield from ((part, member) for part in (properties_of(schema).get(name), *common))
    elif isinstance(value, list):
        yield from ((part, item) for part in listed(*_FOR_ANY_ITEM) for item in value)


def anchors_in(part: Json) -> Iterator[tuple[str, JsonObject]]:
    """The subschemas that have a name, under what a reference calls them."""
    if isinstance(part, dict):
        for word, mark in (("$id", ""), ("$anchor", "#"), ("$dynamicAnchor", "#")):
            if isinstance(part.get(word), str):
                yield mark + part[word], part
    if isinstance(part, dict | list):
        for one in part.values() if isinstance(part, dict) else part:
            yield from anchors_in(one)
