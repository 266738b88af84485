"""Scores a stored transcript without the schema keywords that its target never saw."""

from collections.abc import Collection, Iterator

from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.scenario import Scenario


def without_limits(scenario: Scenario, keywords: Collection[str]) -> Scenario:
    """Defaults are kept, because a default can only count in the target's favour."""
    limits = set(keywords) - {"default"}
    if not limits or not scenario.tools:
        return scenario
    tools = tuple(tool.model_copy(deep=True) for tool in scenario.tools)
    for tool in tools:
        for schema in _schemas(tool.parameters):
            for keyword in limits:
                schema.pop(keyword, None)
    return scenario.replace(tools=tools)


def _schemas(schema: Json) -> Iterator[JsonObject]:
    if isinstance(schema, dict):
        yield schema
        properties, options = schema.get("properties"), schema.get("anyOf")
        for inner in properties.values() if isinstance(properties, dict) else ():
            yield from _schemas(inner)
        for inner in options if isinstance(options, list) else ():
            yield from _schemas(inner)
