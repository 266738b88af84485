"""One message of a conversation, with the evidence as it arrived."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Literal, Self

from tooljudge.conversations.base.record import Json, JsonObject, Record


class Call(Record):
    """What the target evidently meant to call."""

    id: str = ""
    name: str
    arguments: JsonObject = {}


class ToolResult(Record):
    call_id: str = ""
    name: str = ""
    value: Json = None
    """The result, or the error's body."""
    error: bool = False
    transient: bool = False
    """A scripted temporary error: the target is meant to make the same call again."""
    rejected: bool = False
    """The call never reached a tool: it was unreadable, unknown or against the schema."""
    pending: bool = False
    """A placeholder. The real result follows in a later message."""
    executed: bool = False
    """Real code gave it."""
    changed_nothing: bool = False
    """The real state was seen to be the same after the call as before it."""


class Usage(Record):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    seconds: float | None = None
    """Without time spent in a queue or loading the model, where the server tells them apart."""
    cost: float | None = None
    """In US dollars."""
    reasoning_tokens: int | None = None
    """Estimated where the server does not count them. None for a reply without reasoning."""
    writing_seconds: float | None = None
    """The part of `seconds` after the prompt was read, where the server tells them apart."""


def total_usage(usages: Sequence[Usage]) -> Usage:
    """A total is unknown if any part is, since a partial sum would look like a small total."""
    parts = {name: [getattr(usage, name) for usage in usages] for name in Usage.model_fields}
    parts["reasoning_tokens"] = list(filter(None, parts["reasoning_tokens"]))
    return Usage(**{name: sum(part) for name, part in parts.items() if part and None not in part})


class Flaw(StrEnum):
    """The problems of a reply that code tells apart. They are stored, so their words stay."""

    EMPTY = "The reply has neither text nor a call."
    INVENTED = "The reply holds a tool result that the model wrote itself."


class Message(Record):
    role: Literal["system", "user", "assistant", "tool"]
    content: str = ""
    """As it arrived or was sent, with any reasoning and call syntax still in it."""
    turn: int | None = None
    """The turn it belongs to, from 0. None for system text and gold history: neither is scored."""
    author: Literal["", "script", "tester"] = ""
    results: tuple[ToolResult, ...] = ()

    text: str = ""
    """What an assistant message says to the user: no reasoning, calls or made-up results."""
    reasoning: str = ""
    calls: tuple[Call, ...] = ()
    problems: tuple[str, ...] = ()
    """How the reply broke the protocol."""
    unreadable: bool = False
    """It holds an attempt at a call that cannot be recovered."""
    invented_result: str = ""
    """A tool result that the target wrote itself."""
    received: JsonObject | None = None
    """The server's message, kept when it holds more than `content`."""
    rewritten: str = ""
    """How the server changed what the model wrote. `content` is then the model's own text."""
    rejected: str = ""
    """The server's words, when its own call parser refused the reply."""
    failure: str = ""
    """How an agent's function raised, hung or ended where this reply was due."""
    truncated: bool = False
    usage: Usage | None = None

    @property
    def well_formed(self) -> bool:
        return not self.problems

    @property
    def cut_off_thinking(self) -> bool:
        """Its tokens ran out before any answer or call began."""
        thought = self.reasoning or (self.usage and self.usage.reasoning_tokens)
        return bool(self.truncated and thought and not (self.text or self.calls or self.unreadable))

    def without(self, *flaws: Flaw) -> Self:
        return self.replace(problems=tuple(each for each in self.problems if each not in flaws))
