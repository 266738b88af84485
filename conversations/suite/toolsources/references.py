"""OpenAPI's schemas with their references written out, since chat templates drop a `$ref`.

Everything here raises ValueError for a document that cannot be used.
"""

import re
from urllib.parse import unquote

from tooljudge.conversations.base.jsontext import dumps
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.dialects import SUBSCHEMAS

MAX_NESTING = 24
MAX_TOOL_CHARACTERS = 1_000_000
MAX_TOTAL_CHARACTERS = 10_000_000
_LEAST_CHARACTERS = 40
"""What a schema counts for beside its keywords, so that empty ones add up too."""
_DROPPED = ("xml", "externalDocs", "discriminator", "example", "$defs", "$id", "$schema")


def _target(reference: Json, document: JsonObject) -> Json:
    if not isinstance(reference, str):
        raise ValueError("a $ref is not text (in YAML, a # needs quotes)")
    if not reference.startswith("#/"):
        raise ValueError(
            f"the $ref '{reference[:200]}' points outside the file, and nothing is fetched "
            "(bundle the document into one file)"
        )
    target: Json = document
    for step in reference[2:].split("/"):
        key = unquote(step).replace("~1", "/").replace("~0", "~")
        try:
            target = target[int(key) if isinstance(target, list) else key]
        except (LookupError, TypeError, ValueError):
            raise ValueError(f"the $ref '{reference[:200]}' points at nothing") from None
    return target


def followed(value: Json, document: JsonObject) -> Json:
    """What a chain of references ends in. Keys beside a reference replace the target's."""
    for _ in range(MAX_NESTING):
        if not isinstance(value, dict) or "$ref" not in value:
            return value
        target = _target(value["$ref"], document)
        beside = {key: item for key, item in value.items() if key != "$ref"}
        value = target | beside if isinstance(target, dict) else target
    raise ValueError(f"references go round in a circle, or through more than {MAX_NESTING} steps")


class Inliner:
    """A schema that holds itself cannot be written out, so it goes into `recursive`."""

    def __init__(self, document: JsonObject) -> None:
        self._document = document
        self._total = 0
        self.begin()

    def begin(self) -> None:
        """Starts on another tool."""
        self.recursive: JsonObject = {}
        """The tool's `$defs`."""
        self._names: dict[str, str] = {}
        self._open: set[str] = set()
        self._size = 0

    def inlined(self, schema: Json, depth: int = 0) -> Json:
        if depth > MAX_NESTING:
            raise ValueError(f"a schema is nested over the limit of {MAX_NESTING} levels")
        self._count(_LEAST_CHARACTERS)
        if isinstance(schema, list):
            return [self.inlined(part, depth + 1) for part in schema]
        if not isinstance(schema, dict):
            return schema
        own = {
            key: self._keyword(key, value, depth + 1)
            for key, value in schema.items()
            if key not in (*_DROPPED, "$ref") and not key.startswith("x-")
        }
        if "$ref" in schema:
            own = _merged(self._referred(schema["$ref"], depth), own)
        return _for_requests(_without_all_of(own))

    def _keyword(self, key: str, value: Json, depth: int) -> Json:
        if key in SUBSCHEMAS:
            return self.inlined(value, depth - isinstance(value, list))
        if key in ("properties", "patternProperties") and isinstance(value, dict):
            self._count(sum(map(len, value)))
            return {name: self.inlined(part, depth) for name, part in value.items()}
        self._count(len(dumps(value)))
        return value

    def _referred(self, reference: Json, depth: int) -> JsonObject:
        target = followed({"$ref": reference}, self._document)
        if reference in self._open and reference not in self._names:
            name = re.sub(r"\W", "_", reference.rpartition("/")[2], flags=re.ASCII)
            is_free = name not in self._names.values()
            self._names[reference] = name if is_free else f"{name}_{len(self._names)}"
        if reference in self._names:
            return {"$ref": f"#/$defs/{self._names[reference]}"}
        self._open.add(reference)
        schema = self.inlined(target, depth)
        self._open.remove(reference)
        if reference in self._names:
            self.recursive[self._names[reference]] = schema
        return schema if isinstance(schema, dict) else {}

    def _count(self, characters: int) -> None:
        self._size += characters
        self._total += characters
        if self._size > MAX_TOOL_CHARACTERS or self._total > MAX_TOTAL_CHARACTERS:
            raise ValueError(
                f"written out, the schemas pass the limit of {MAX_TOOL_CHARACTERS:,} characters "
                f"for one operation or {MAX_TOTAL_CHARACTERS:,} for all"
            )


def _merged(one: JsonObject, other: JsonObject) -> JsonObject:
    """Properties and required names add up. Of any other keyword, the later stands."""
    both = one | other
    if all(isinstance(part.get("properties"), dict) for part in (one, other)):
        both["properties"] = dict(one["properties"])
        for name, schema in other["properties"].items():
            earlier = both["properties"].get(name)
            is_refined = isinstance(earlier, dict) and isinstance(schema, dict)
            both["properties"][name] = _merged(earlier, schema) if is_refined else schema
    if all(isinstance(part.get("required"), list) for part in (one, other)):
        both["required"] = list(dict.fromkeys(map(str, one["required"] + other["required"])))
    return both


def _without_all_of(schema: JsonObject) -> JsonObject:
    parts = schema.get("allOf")
    if not isinstance(parts, list) or not all(isinstance(part, dict) for part in parts):
        return schema
    parts = [*parts, {key: value for key, value in schema.items() if key != "allOf"}]
    if any(sum(key in part for part in parts) > 1 for key in ("$ref", "anyOf", "allOf")):
        return schema
    whole: JsonObject = {}
    for part in parts:
        whole = _merged(whole, part)
    return whole


def _for_requests(schema: JsonObject) -> JsonObject:
    if "oneOf" in schema and "anyOf" not in schema:
        # Branches often overlap and leave it to the discriminator, so a right call could fit two.
        schema["anyOf"] = schema.pop("oneOf")
    if schema.get("type") == "string" and isinstance(schema.get("enum"), list):
        # YAML has read an unquoted choice as a number.
        schema["enum"] = [v if isinstance(v, str | None) else dumps(v) for v in schema["enum"]]
    fields = schema.get("properties")
    if isinstance(fields, dict):
        set_by_server = {k for k, v in fields.items() if isinstance(v, dict) and v.get("readOnly")}
        schema["properties"] = {k: v for k, v in fields.items() if k not in set_by_server}
        if isinstance(schema.get("required"), list):
            schema["required"] = [k for k in map(str, schema["required"]) if k not in set_by_server]
    return schema
