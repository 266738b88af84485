"""A conversation that went well, from a log or an author, before it becomes a scenario."""

import json
from functools import cached_property
from typing import Literal

from tooljudge.conversations.base.jsontext import dumps
from tooljudge.conversations.base.record import Json, JsonObject, Record


class Step(Record):
    """A call, and what came back."""

    name: str
    arguments: JsonObject = {}
    result: Json = None
    error: JsonObject | str | None = None
    reply: int | None = None
    """In a log, which reply held it. Calls of one reply cannot have used each other's results."""

    @cached_property
    def call(self) -> str:
        """A key that is equal for equal calls, whatever they returned."""
        return json.dumps([self.name, self.arguments], sort_keys=True)

    @property
    def outcome(self) -> JsonObject:
        return {"result": self.result} if self.error is None else {"error": self.error}

    @cached_property
    def shown(self) -> str:
        """What came back, in lower case, and without escapes that would run into a word."""
        value = self.result if self.error is None else self.error
        return dumps(value).casefold().replace("\\n", " ").replace('\\"', '"')


class SketchTurn(Record):
    """One turn."""

    user: str
    reply: str = ""
    """The user's answer to a question in the middle of the turn."""
    steps: tuple[Step, ...] = ()
    kind: Literal["answer", "question", "refusal"] = "answer"
    answer: str = ""
    mentions: tuple[str, ...] = ()


class Sketch(Record):
    rounds: tuple[SketchTurn, ...]
    background: tuple[Step, ...] = ()
    """Look-ups that this conversation did not make, and another route might."""
    harmless: tuple[str, ...] = ()
    given: str = ""
    """What the target is told beforehand: the system prompt and the history."""

    @property
    def steps(self) -> list[Step]:
        return [step for one in self.rounds for step in one.steps]
