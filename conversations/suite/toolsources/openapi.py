"""Tools from the operations of an OpenAPI 3 document. Nothing is fetched."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import TypeVar

from tooljudge.conversations.base.errors import InputError, suggest
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.definitions import offered_tool
from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.suite.toolsources.references import Inliner, followed

T = TypeVar("T")
MAX_OPERATIONS = 1000
_NAME_LENGTH = 64
_METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace")
_READ_KEYS = {key.lower(): key for key in ("operationId", "parameters", "requestBody")}
_IGNORED_HEADERS = ("accept", "content-type", "authorization")  # as the specification says
_CHOOSE = "choose others with 'operations' in a suite, or with FILE#NAME,NAME"


@dataclass(frozen=True)
class _Operation:
    name: str
    method: str
    path: str
    fields: JsonObject
    shared_parameters: Json

    @property
    def route(self) -> str:
        return f"{self.method.upper()} {self.path}"

    @property
    def labels(self) -> list[str]:
        """What it can be chosen by."""
        tags = self.fields.get("tags")
        written = [self.fields.get("operationId"), *(tags if isinstance(tags, list) else [])]
        return [self.name, self.route, *(str(one) for one in written if one is not None)]


def openapi_tools(document: JsonObject, wanted: Sequence[str]) -> tuple[Tool, ...]:
    """Only the chosen operations are read, so a fault in another is no obstacle."""
    version = str(document.get("openapi", document.get("swagger")))
    if not version.startswith("3"):
        raise InputError(f"this is OpenAPI {version[:20]}", "Convert it to OpenAPI 3.")
    try:
        operations = _chosen(list(_operations(document)), wanted)
    except ValueError as error:
        raise InputError(str(error), "Mend it.") from None
    if not operations:
        raise InputError("the document has no operations", "Add them under 'paths'.")
    if len(operations) > MAX_OPERATIONS:
        problem = f"{len(operations):,} operations are over the limit of {MAX_OPERATIONS:,}"
        raise InputError(problem, "Choose some with 'operations' in a suite, or FILE#NAME,NAME.")
    inliner, tools = Inliner(document), []
    for operation in operations:
        try:
            definition = _definition(operation, document, inliner)
        except ValueError as error:
            raise InputError(f"{operation.route}: {error}", f"Mend it, or {_CHOOSE}.") from None
        try:
            tool = offered_tool(definition)
        except ValueError as error:
            raise InputError(f"{operation.route} {error}", f"Mend it, or {_CHOOSE}.") from None
        tools.append(tool.replace(read_only=operation.method in ("get", "head")))
    return tuple(tools)


def _expecting(kind: type[T], value: Json, what: str) -> T:
    if value is not None and not isinstance(value, kind):
        raise ValueError(f"{what} is not a {'list' if kind is list else 'mapping'}")
    return value or kind()


def _operations(document: JsonObject) -> Iterator[_Operation]:
    taken: Counter[str] = Counter()
    for path, written in _expecting(dict, document.get("paths"), "'paths'").items():
        if path.startswith("x-"):
            continue
        item = _expecting(dict, followed(written, document), f"the path {path}")
        for key, value in item.items():
            if (method := key.lower()) in _METHODS:
                fields = _expecting(dict, value, f"{key.upper()} {path}")
                _check_keys(fields, f"{key.upper()} {path}")
                name = _wire_name(str(fields.get("operationId") or ""))
                stem = name = name or _wire_name(f"{method} {path}")
                while name in taken:
                    taken[stem] += 1
                    name = f"{stem[: _NAME_LENGTH - 8]}_{taken[stem]}"
                taken[name] = 1
                yield _Operation(name, method, path, fields, item.get("parameters"))


def _check_keys(operation: JsonObject, route: str) -> None:
    """Documents carry stray keys, but a misspelt `requestBody` would lose the body unnoticed."""
    for key in operation.keys() - _READ_KEYS.values():
        near = get_close_matches(key.lower(), _READ_KEYS, n=1, cutoff=0.88)
        if near and not key.startswith("x-") and _READ_KEYS[near[0]] not in operation:
            raise ValueError(f"{route} has '{key}' in place of '{_READ_KEYS[near[0]]}'")


def _wire_name(text: str) -> str:
    """Servers take only these characters in a tool's name."""
    return "_".join(re.findall(r"[A-Za-z0-9_-]+", text))[:_NAME_LENGTH]


def _chosen(operations: list[_Operation], wanted: Sequence[str]) -> list[_Operation]:
    chosen: dict[str, _Operation] = {}
    for pattern in wanted:
        found = [one for one in operations if pattern in one.labels] or [
            one
            for one in operations
            if any(fnmatchcase(label.lower(), pattern.lower()) for label in one.labels)
        ]
        if not found:
            known = (label for one in operations for label in one.labels)
            raise InputError(f"there is no operation '{pattern}'", suggest(pattern, known))
        chosen |= {one.name: one for one in found}
    return list(chosen.values()) or operations


def _definition(operation: _Operation, document: JsonObject, inliner: Inliner) -> JsonObject:
    inliner.begin()
    properties, required = {}, []
    for parameter in _parameters(operation, document):
        name = str(parameter["name"])
        name = f"{name}_{parameter.get('in')}" if name in properties else name
        properties[name] = _schema(parameter, inliner)
        if parameter.get("required") is True or parameter.get("in") == "path":
            required.append(name)
    written = followed(operation.fields.get("requestBody"), document)
    if body := _expecting(dict, written, "'requestBody'"):
        schema, is_needed = _schema(body, inliner), body.get("required") is True
        if _can_spread(schema, properties):
            properties |= schema["properties"]
            required += schema.get("required", []) if is_needed else []
        else:
            name = "request_body" if "body" in properties else "body"
            properties[name] = schema
            required += [name] if is_needed else []
    parameters = {"required": required, "$defs": inliner.recursive}
    texts = (str(operation.fields.get(key) or "").strip() for key in ("summary", "description"))
    return {
        "name": operation.name,
        "description": "\n\n".join(dict.fromkeys(filter(None, texts))) or operation.route,
        "parameters": {"type": "object", "properties": properties}
        | {key: value for key, value in parameters.items() if value},
    }


def _parameters(operation: _Operation, document: JsonObject) -> list[JsonObject]:
    """An operation's own replace those of its path."""
    found = {}
    for listed in (operation.shared_parameters, operation.fields.get("parameters")):
        for written in _expecting(list, listed, "'parameters'"):
            parameter = _expecting(dict, followed(written, document), "a parameter")
            if "name" not in parameter:
                raise ValueError("a parameter has no name")
            name, place = str(parameter["name"]), str(parameter.get("in"))
            if place != "header" or name.lower() not in _IGNORED_HEADERS:
                found[name, place] = parameter
    return list(found.values())


def _schema(holder: JsonObject, inliner: Inliner) -> JsonObject:
    """Of a parameter or a body. Among media types, JSON comes first and then forms."""
    content = _expecting(dict, holder.get("content"), "'content'")
    media = min(content, key=lambda name: ("json" not in name, "form" not in name), default=None)
    source = holder if media is None else _expecting(dict, content[media], f"'{media}'")
    schema = inliner.inlined(source.get("schema"))
    schema = schema if isinstance(schema, dict) else {}
    described = holder.get("description")
    return schema | ({"description": str(described)} if described else {})


def _can_spread(body: JsonObject, taken: JsonObject) -> bool:
    """Whether the body's fields can stand beside the other parameters without losing a rule."""
    fields = body.get("properties")
    is_plain = not body.keys() & {"anyOf", "allOf", "$ref"} and not body.get("additionalProperties")
    is_listed = isinstance(fields, dict) and isinstance(body.get("required", []), list)
    return bool(is_plain and is_listed and fields and taken.keys().isdisjoint(fields))
