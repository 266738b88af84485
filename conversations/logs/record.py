"""One logged conversation, as every log format hands it over."""

from dataclasses import dataclass

from conversations.base.errors import InputError
from conversations.base.record import Json, JsonObject
from conversations.model.message import Message
from conversations.model.scenario import Tool
from conversations.model.transcript import Fault, Protocol

_SPELLINGS = {
    name.replace("_", ""): name
    for name in (
        "tool_calls",
        "tool_call_id",
        "function_call",
        "finish_reason",
        "task_id",
        "input_schema",
        "is_error",
        "well_formed",
    )
}


@dataclass(frozen=True, slots=True)
class Log:
    messages: tuple[Message, ...]
    tools: tuple[Tool, ...] | None
    protocol: Protocol
    model: str = ""
    id: str = ""
    trial: int = 1
    suite: str = ""
    variant: str = ""
    fault: Fault | None = None


def folded(value: Json) -> JsonObject:
    """An object with its own keys in lower case. Anything else has no keys."""
    if not isinstance(value, dict):
        return {}
    lowered = ((key.strip().lower(), item) for key, item in value.items())
    return {_SPELLINGS.get(key, key): item for key, item in lowered}


def label(record: JsonObject, *keys: str) -> str:
    """The first of these keys that holds a name or a number."""
    values = (str(record[key]).strip() for key in keys if type(record.get(key)) in (str, int))
    return next(filter(None, values), "")


def tool_from(definition: Json) -> Tool:
    """From OpenAI's wrapped form, or a plain name, description and schema."""
    outer = folded(definition)
    fields = folded(outer.get("function")) or outer
    if not (name := label(fields, "name")):
        raise InputError("a tool definition has no name", "Give each tool a `name`.")
    schema = fields.get("parameters", fields.get("input_schema"))
    if schema is not None and not isinstance(schema, dict):
        raise InputError(f"the parameters of {name} are not an object", "Write a JSON Schema.")
    return Tool(
        name=name,
        description=label(fields, "description"),
        parameters=schema or {"type": "object", "properties": {}},
        read_only=fields.get("read_only") is True,
    )


def tools_from(definitions: Json) -> tuple[Tool, ...] | None:
    if definitions is None:
        return None
    if not isinstance(definitions, list):
        raise InputError("the tools are not a list", "Write a list of tool definitions.")
    return tuple(tool_from(definition) for definition in definitions)
