"""Tools rewritten so that nothing is lost on Ollama, which keeps few of a schema's keywords.

It reads each parameter into `type`, `description`, `enum`, `items`, `properties`, `required` and
`anyOf`. So references are written out, and every other keyword goes into the description.
"""

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.fields import listed
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.effort import REFERENCES, anchors_in
from tooljudge.conversations.model.schemas import Shape, properties_of

MOST_SCHEMAS = 500
"""Past this many in one tool, a definition is written out once only, as each use can double it."""
DEEPEST = 40
_KEPT = ("type", "description", "enum", "items", "properties", "required", "anyOf")
_KEPT_AT_THE_TOP = ("type", "properties", "required")
_FOR_TOOLING = ("title", "$schema", "$id", "$anchor", "$dynamicAnchor", "$comment", "discriminator")
_DEFINITIONS = ("$defs", "definitions")
_BY_NAME = ("properties", "patternProperties", "dependentSchemas")
_IN_PLACE = ("anyOf", "oneOf", "allOf", "not", "if", "then", "else")
_FOR_ITEMS = ("items", "prefixItems", "additionalItems", "unevaluatedItems", "contains")
_FOR_MEMBERS = ("additionalProperties", "unevaluatedProperties", "propertyNames")


def for_ollama(tool: JsonObject) -> JsonObject:
    """The tool is in OpenAI's format, and so is the result."""
    function = tool["function"]
    if not isinstance(schema := function.get("parameters"), dict):
        return tool
    whole = _Inliner(schema).inlined(schema, "", (id(schema),))
    # The top takes no choices and no description, so those go into the tool's own description.
    kept = _described({key: whole[key] for key in _KEPT_AT_THE_TOP if key in whole})
    rest = {key: value for key, value in whole.items() if key not in _KEPT_AT_THE_TOP}
    description = _joined(function.get("description"), rest.pop("description", ""), _limits(rest))
    parameters = {"properties": {}, **kept, "type": "object"}
    return tool | {"function": function | {"description": description, "parameters": parameters}}


class _Inliner:
    """Writes out references and `allOf`. A schema within itself points to where it stands."""

    def __init__(self, root: JsonObject) -> None:
        self._root = Shape(root=root)
        self._anchors = dict(anchors_in(root))
        self._places = {id(root): ""}
        self._written = 0

    def inlined(self, schema: JsonObject, place: str, within: tuple[int, ...]) -> JsonObject:
        self._written += 1
        whole: JsonObject = {}
        for word in REFERENCES:
            if isinstance(schema.get(word), str):
                whole = _merged(whole, self._referred(schema[word], place, within))
        own = {
            key: self._keyword(key, value, place, within)
            for key, value in schema.items()
            if key not in (*REFERENCES, *_DEFINITIONS, *_FOR_TOOLING) and not key.startswith("x-")
        }
        for part in listed(own.pop("allOf", None)):
            whole = _merged(whole, part) if isinstance(part, dict) else whole
        return _merged(whole, own)

    def _keyword(self, key: str, value: Json, place: str, within: tuple[int, ...]) -> Json:
        def inner(part: Json, at: str) -> Json:
            if isinstance(part, list):
                return [inner(one, at) for one in part]
            return self.inlined(part, at, within) if isinstance(part, dict) else part

        if key in _BY_NAME and isinstance(value, dict):
            return {name: inner(one, f"{place}.{name}".lstrip(".")) for name, one in value.items()}
        if key in _FOR_ITEMS:
            return inner(value, f"{place}[]")
        if key in _FOR_MEMBERS:
            return inner(value, f"{place}.*".lstrip("."))
        return inner(value, place) if key in _IN_PLACE else value

    def _referred(self, reference: str, place: str, within: tuple[int, ...]) -> JsonObject:
        target = self._anchors.get(reference) or self._root.referred(reference)
        if not isinstance(target, dict):
            return {}
        kind = {"type": target["type"]} if "type" in target else {}
        first = self._places.get(id(target))
        if first is not None and (id(target) in within or self._written > MOST_SCHEMAS):
            same = f"`{first}`" if first else "this tool's arguments"
            return kind | {"description": f"Has the same structure as {same}."}
        if len(within) > DEEPEST:
            return kind
        self._places.setdefault(id(target), place)
        return self.inlined(target, place, (*within, id(target)))


def _merged(one: JsonObject, other: JsonObject) -> JsonObject:
    """A schema that asks for all that either does."""
    both = one | other
    for key in (key for key in one if key in other and one[key] != other[key]):
        first, second = one[key], other[key]
        if key == "description":
            both[key] = _joined(second, first)
        elif key == "required":
            both[key] = list(dict.fromkeys(map(str, [*listed(first), *listed(second)])))
        elif key == "properties":
            both[key] = properties_of(one) | properties_of(other)
            for name, earlier in properties_of(one).items():
                if isinstance(earlier, dict) and isinstance(later := both[key][name], dict):
                    both[key][name] = _merged(earlier, later)
        elif key != "default":
            both["allOf"] = [*listed(both.get("allOf")), {key: first}]
    return both


def _described(schema: Json) -> JsonObject:
    """Ollama refuses a request in which a kept keyword has another JSON type than it expects."""
    if not isinstance(schema, dict):
        return {"description": "Leave this out."} if schema is False else {}
    rest = dict(schema)
    if "const" in rest:
        rest["enum"] = [rest.pop("const")]
    if "oneOf" in rest and "anyOf" not in rest:
        rest["anyOf"] = rest.pop("oneOf")
    if isinstance(rest.get("items"), list):
        rest["prefixItems"] = rest.pop("items")
    kept = {key: rest.pop(key) for key in _KEPT if key in rest}
    if "items" in kept:
        kept["items"] = _described(kept["items"])
    if "properties" in kept:
        kept["properties"] = {name: _described(one) for name, one in properties_of(kept).items()}
    for key in ("enum", "required", "anyOf"):
        if key in kept and not isinstance(kept[key], list):
            del kept[key]
    only = ""
    if "anyOf" in kept:
        kept["anyOf"] = choices = list(map(_described, kept["anyOf"]))
        # Several of its renderers show no choice's description, and most choices are "X or null".
        if len(real := [one for one in choices if one.get("type") != "null"]) == 1:
            only = real[0].pop("description", "")
    description = _joined(kept.pop("description", ""), only, _limits(rest))
    return kept | ({"description": description} if description else {})


def _limits(keywords: JsonObject) -> str:
    told = [
        f"{key}: {value if key in ('pattern', 'format') else jsontext.dumps(value)}"
        for key, value in keywords.items()
        if value is not None and not (key == "additionalProperties" and isinstance(value, bool))
    ]
    return f"({'; '.join(told)})" if told else ""


def _joined(*texts: Json) -> str:
    return " ".join(dict.fromkeys(str(text) for text in texts if text))
