"""What a log format is, and what it hands over."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.fields import folded, label
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.logs.details import NO_DETAILS, Details
from tooljudge.conversations.logs.parts import decoded, objects
from tooljudge.conversations.model.definitions import listed_definitions, logged_tool
from tooljudge.conversations.model.message import Message
from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.model.transcript import Fault, Protocol

Tools = tuple[Tool, ...] | None
"""None where the definitions are not known."""
Warn = Callable[[str], None]
# Gemini and Bedrock list these among the tools, but no call names them.
_SWITCHES = (
    *("googlesearch", "googlesearchretrieval", "googlemaps", "codeexecution", "urlcontext"),
    *("filesearch", "retrieval", "cachepoint", "systemtool"),
)


@dataclass(frozen=True, slots=True)
class Log:
    """One logged conversation."""

    messages: tuple[Message, ...]
    tools: Tools
    protocol: Protocol
    model: str = ""
    id: str = ""
    trial: int = 1
    suite: str = ""
    variant: str = ""
    fault: Fault | None = None
    details: Details = NO_DETAILS
    failed_earlier: bool = False
    is_request: bool = False
    """It is one request to a model, so a later one may repeat it and go on."""
    replied: bool = False
    """It is a request whose last message is the reply, as that arrived."""
    witnessed: frozenset[str] | None = None
    """For requests that list their tools, the tools that the replies to those requests call."""
    warnings: tuple[str, ...] = ()


class Execution(NamedTuple):
    """A tracer's record that a tool ran."""

    name: str
    call_id: str = ""
    arguments: Json = None
    result: Json = None
    failed: bool = False


@dataclass(frozen=True, slots=True)
class Span:
    """One step of a trace, whichever tracer wrote it."""

    trace: str
    id: str
    parent: str
    name: str
    start: float
    end: float
    forms: list[JsonObject]
    """Its request to a model, as a record, in each form that it holds one."""
    execution: Execution | None = None
    is_agent: bool = False
    details: JsonObject = field(default_factory=dict)
    """Its time, tags and so on, under the keys that a record has for them."""


class LogFormat(NamedTuple):
    """The ways in which a format differs from OpenAI's chat format, each as a rewriting.

    They are apart because logs mix them: a Langfuse trace may hold Gemini's messages. Each gets
    an object with its keys folded, returns None for one that is not its own, and raises
    InputError for a broken one.
    """

    entry: Callable[[JsonObject, Warn], list[JsonObject] | None] | None = None
    """A record as the conversations in it, each nearer to `messages`, `tools` and `response`.

    What it returns is rewritten again, so it must not be recognised a second time.
    """
    answer: Callable[[JsonObject], list[Json] | None] | None = None
    """The messages in a response."""
    message: Callable[[JsonObject], list[JsonObject] | None] | None = None
    """A message as ones with `role` and `content`."""
    part: Callable[[JsonObject], list[JsonObject] | None] | None = None
    """A part of a message's content, as those that `parts` makes."""
    is_event: Callable[[JsonObject], bool] | None = None
    """Whether this is one of several lines or items that make a record only together.

    `entry` then gets them all as one record, under `messages`.
    """
    spans: Callable[[JsonObject], list[Span] | None] | None = None
    """The spans in a tracer's record."""


def logged_tools(definitions: Json) -> Tools:
    if definitions is None:
        return None
    definitions = decoded(definitions) if definitions != "" else []
    if not isinstance(definitions, list | dict):
        raise InputError("the tools are not a list", "Write a list of tool definitions.")
    try:
        return _tools_in(json.dumps(definitions)) if definitions else ()
    except ValueError as error:
        fix = "Give each tool a `name`, and a JSON Schema as its `parameters`."
        raise InputError(f"a tool definition {error}", fix) from None


@lru_cache(maxsize=8)
def _tools_in(definitions: str) -> tuple[Tool, ...]:
    """An application's logs all repeat the same ones."""
    listed = listed_definitions(json.loads(definitions))
    return tuple(tool for definition in listed for tool in _logged(definition))


def open_tool(name: str, description: str = "") -> Tool:
    """One whose schema the log does not hold, so that any arguments pass."""
    return Tool(name=name, description=description, parameters={"type": "object"})


def _logged(definition: Json) -> list[Tool]:
    """A provider's built-in tools, and those that take free text, come without a schema."""
    outer = folded(definition)
    fields, kind = folded(outer.get("custom")) or outer, label(outer, "type")
    has_schema = fields.keys() & {"parameters", "input_schema", "function"}
    if kind == "namespace":
        return [tool for each in objects(outer.get("tools")) for tool in _logged(each)]
    # A provider's tool may have settings under `parameters`, but then it has no name.
    is_named = label(fields, "name") or "function" in fields
    if kind not in ("", "function", "tool") and not (has_schema and is_named):
        return [open_tool(label(fields, "name") or kind, label(fields, "description"))]
    if len(outer) == 1 and next(iter(outer)).replace("_", "") in _SWITCHES:
        return []
    return [logged_tool(definition)]
