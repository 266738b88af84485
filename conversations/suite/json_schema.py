"""The JSON Schema of suite files, for editors."""

from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.suite.format import ScenarioEntry, SuiteFile

_SHORTHANDS = ("CallPattern", "ExpectedCall", "PastCall")


class _WholeSuite(SuiteFile):
    scenarios: tuple[ScenarioEntry, ...] = ()


def suite_json_schema() -> JsonObject:
    """`tooljudge check` is the authority: a schema cannot see that a tool is unknown."""
    schema = _WholeSuite.model_json_schema()
    definitions = {name: _loosened(part) for name, part in schema.pop("$defs").items()}
    for name in _SHORTHANDS:
        definitions[name] = {"anyOf": [{"type": "string"}, definitions[name]]}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "tooljudge suite",
        "description": SuiteFile.__doc__,
        **_loosened(schema),
        "$defs": definitions,
    }


def _loosened(schema: JsonObject) -> JsonObject:
    """Allows what the loader allows: a number for text, and one item for a list."""
    loose: dict[str, Json] = {key: value for key, value in schema.items() if key != "title"}
    for key in ("items", "additionalProperties"):
        if isinstance(loose.get(key), dict):
            loose[key] = _loosened(loose[key])
    if "anyOf" in loose:
        loose["anyOf"] = [_loosened(option) for option in loose["anyOf"]]
    if "properties" in loose:
        loose["properties"] = {key: _loosened(part) for key, part in loose["properties"].items()}
    if loose.get("type") == "string" and not {"enum", "const"} & loose.keys():
        loose["type"] = ["string", "number", "boolean"]
    if loose.get("type") == "array":
        items = loose.pop("items")
        del loose["type"]
        loose["anyOf"] = [{"type": "array", "items": items}, items]
    return loose
