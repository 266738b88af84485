"""The tools of a suite file, checked."""

from collections.abc import Mapping

from tooljudge.conversations.base.errors import suggest
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.base.yamlfile import Document, Loc
from tooljudge.conversations.expected.matchers import matcher_problem
from tooljudge.conversations.model.dialects import standard_parameters
from tooljudge.conversations.model.scenario import Outcome, Tool
from tooljudge.conversations.model.schemas import schema_problem
from tooljudge.conversations.suite.format import Definition, ToolEntry
from tooljudge.conversations.suite.spelling import spelled_arguments, spelled_schema

_SCHEMA_SHAPE = "Write it as {type: object, properties: {NAME: {type: string}}, required: [NAME]}."


def build_tool(
    document: Document, entry: ToolEntry, loc: Loc, imported: Mapping[str, Tool]
) -> Tool:
    """An entry that names an imported tool adds to it."""
    definition: Definition = entry.function or entry
    place = (*loc, "function") if entry.function else loc
    if entry.function and (entry.name or entry.description or entry.parameters):
        problem = "the tool is defined both inside and outside 'function'"
        raise document.error(loc, problem, "Keep name, description and parameters together.")
    if not definition.name.strip():
        raise document.error(place, "the tool has no 'name'", "Add it.")
    tool = imported.get(definition.name) or Tool(name=definition.name)
    tool = tool.replace(
        description=definition.description or tool.description,
        read_only=tool.read_only if entry.read_only is None else entry.read_only,
        free=entry.free,
    )
    if definition.parameters:
        parameters = _schema(document, definition, (*place, "parameters"))
        tool = tool.replace(parameters=parameters)
    for index, name in enumerate(entry.free):
        _require_parameter(document, tool, name, (*loc, "free", index))
    results = checked_outcomes(document, tool, entry.results, (*loc, "results"))
    return tool.replace(
        results=(*results, Outcome(script=entry.script)) if entry.script else results
    )


def checked_outcomes(
    document: Document, tool: Tool, outcomes: tuple[Outcome, ...], loc: Loc
) -> tuple[Outcome, ...]:
    checked = []
    for index, outcome in enumerate(outcomes):
        place = (*loc, index)
        if outcome.result is not None and outcome.error is not None:
            raise document.error(place, "an outcome has both 'result' and 'error'", "Keep one.")
        if outcome.script and (outcome.result is not None or outcome.error is not None):
            problem = "an outcome has both a 'script' and a fixed answer"
            raise document.error(place, problem, "Keep one.")
        _require_matchers(document, outcome.if_state, (*place, "if_state"))
        when = checked_arguments(document, tool, outcome.when, (*place, "when"))
        checked.append(outcome if when == outcome.when else outcome.replace(when=when))
    return tuple(checked)


def checked_arguments(
    document: Document, tool: Tool, arguments: JsonObject, loc: Loc
) -> JsonObject:
    """Values and matchers for some of a tool's parameters."""
    for name in arguments:
        _require_parameter(document, tool, name, (*loc, name))
    if all(isinstance(value, str) for value in arguments.values()):
        return arguments
    spelled: JsonObject = spelled_arguments(document, arguments, tool.parameters, loc)
    _require_matchers(document, spelled, loc)
    return spelled


def _require_matchers(document: Document, values: JsonObject, loc: Loc) -> None:
    for name, value in values.items():
        if isinstance(value, dict | list) and (problem := matcher_problem(value)):
            fix = "docs/scenarios.md lists the matchers."
            raise document.error((*loc, name), f"bad matcher for '{name}': {problem}", fix)


def _require_parameter(document: Document, tool: Tool, name: str, loc: Loc) -> None:
    declared = tool.parameters.get("properties", {})
    if name not in declared and not _is_open(tool.parameters):
        problem = f"the tool '{tool.name}' has no parameter '{name}'"
        raise document.error(loc, problem, suggest(name, declared))


def _is_open(schema: JsonObject) -> bool:
    """Whether it may take parameters that `properties` does not list."""
    others = ("patternProperties", "$ref", "allOf", "anyOf", "oneOf")
    return schema.get("additionalProperties", False) is not False or any(
        word in schema for word in others
    )


def _schema(document: Document, definition: Definition, loc: Loc) -> JsonObject:
    schema: JsonObject = spelled_schema(document, definition.parameters, loc)
    subject = f"the parameters of '{definition.name}'"
    try:
        schema = standard_parameters(schema)
    except ValueError as error:
        raise document.error(loc, f"{subject} {error}", _SCHEMA_SHAPE) from None
    if problem := schema_problem(schema):
        raise document.error(loc, f"{subject} are not a JSON Schema: {problem}", _SCHEMA_SHAPE)
    tool = Tool(name=definition.name, parameters=schema)
    for index, name in enumerate(schema.get("required", ())):
        _require_parameter(document, tool, name, (*loc, "required", index))
    return schema
