"""What a log format is, and what it hands over."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from conversations.base.errors import InputError
from conversations.base.record import Json, JsonObject
from conversations.model.definitions import listed_definitions, logged_tool
from conversations.model.message import Message
from conversations.model.scenario import Tool
from conversations.model.transcript import Fault, Protocol

Tools = tuple[Tool, ...] | None
"""None where the definitions are not known."""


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


class LogFormat(NamedTuple):
    read: Callable[[JsonObject, Tools], Log | None]
    """Takes one entry of a file, with its keys folded, and the tools that the user gave.

    Returns None for an entry in another format, and raises InputError for a broken one of its own.
    """
    is_event: Callable[[JsonObject], bool] | None = None
    """For a format that spreads one conversation over a file's lines: whether this is such a line.

    `read` then gets all the lines as one entry, under `messages`.
    """


def logged_tools(definitions: Json) -> Tools:
    if definitions is None:
        return None
    if not isinstance(definitions, list | dict):
        raise InputError("the tools are not a list", "Write a list of tool definitions.")
    try:
        return tuple(map(logged_tool, listed_definitions(definitions) if definitions else ()))
    except ValueError as error:
        fix = "Give each tool a `name`, and a JSON Schema as its `parameters`."
        raise InputError(f"a tool definition {error}", fix) from None
