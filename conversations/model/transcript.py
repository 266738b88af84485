"""A conversation that was played or imported."""

from collections.abc import Iterator
from typing import Literal, Self

from pydantic import model_serializer, model_validator

from tooljudge.conversations.base.record import Json, JsonObject, Record
from tooljudge.conversations.model.keywords import without_limits
from tooljudge.conversations.model.label import Label
from tooljudge.conversations.model.message import Call, Message
from tooljudge.conversations.model.scenario import Scenario

Protocol = Literal["native", "prompted", "react", "json_list", "logged"]
"""`logged` is whatever text syntax an imported log's own prompt asked for."""
Owner = Literal["target", "server", "tester", "judge", "scenario"]
SlipKind = Literal["quit", "swapped_roles", "invented", "unreadable"]
DONE = "it was done"
"""The reason of an ending that the tester or the target chose."""


class Fault(Record):
    """Why something is unscored. The target's own mistakes are findings, never faults."""

    owner: Owner
    detail: str


class Ending(Record):
    """Who ended a conversation, and why. It is stored and exported as the text `who: why`."""

    by: Owner | Literal["script", ""] = ""
    """Empty for an imported log."""
    reason: str = ""

    @model_validator(mode="before")
    @classmethod
    def _from_stored(cls, value: Json) -> Json:
        if not isinstance(value, str):
            return value
        by, _, reason = value.partition(": ")
        return {"by": by, "reason": reason}

    @model_serializer
    def __str__(self) -> str:
        return f"{self.by}: {self.reason}" if self.by else ""


class Slip(Record):
    """A reply of the tester's that was turned down. The target never saw it."""

    kind: SlipKind
    said: str = ""


class Conduct(Record):
    """How the tester played the user in one conversation."""

    lines: int = 0
    """How often it was its turn to speak."""
    asked_again: int = 0
    """Of those, the times that its first reply was turned down."""
    voided: bool = False
    slips: tuple[Slip, ...] = ()


class UserCall(Record):
    """A call that a benchmark's user made to its own tools. The target never saw it."""

    before: int
    """The position of the message that followed it."""
    call: Call
    result: str


class Transcript(Record):
    scenario: Scenario
    model: str = ""
    trial: int = 1
    protocol: Protocol = "native"
    messages: tuple[Message, ...] = ()
    """The system text and gold history come first. The protocol's own instructions are left out."""
    capped_turns: tuple[int, ...] = ()
    """Turns in which the target went on until its replies, tokens or context ran out."""
    ended: Ending = Ending()
    fault: Fault | None = None
    tester: Conduct | None = None
    source: str = ""
    """The name of an imported log's file."""
    logged_id: str = ""
    """An imported log's own id."""
    time: str = ""
    """When an imported log began, in ISO 8601."""
    metadata: JsonObject = {}
    """An imported log's own. Its tags are the scenario's."""
    unseen_keywords: tuple[str, ...] = ()
    """Those of the tools' schemas that Ollama dropped, in a run from before version 0.2.0."""
    reward: float | None = None
    """The outcome that an imported log carries, where 1 is success. It moves no score."""
    label: Label | None = None
    """The one that a log came with. A store keeps it apart, where a person can change it."""
    failed_earlier: bool = False
    """An imported export says that it failed, by expectations that the export does not hold."""
    state_differences: dict[int, tuple[str, ...]] = {}
    """By turn, how a live world's state differed from the reference's, so that it can be scored
    again without the tools. A turn whose state was not compared has no entry."""
    user_calls: tuple[UserCall, ...] = ()
    unmet_assertions: tuple[str, ...] = ()
    """Those of the harness's statements in prose that a model found untrue."""

    def as_seen(self) -> Self:
        """For scoring, so that no limit is held against a target that was never shown it."""
        if not self.unseen_keywords:
            return self
        return self.replace(scenario=without_limits(self.scenario, self.unseen_keywords))

    def replies(self) -> Iterator[tuple[int, Message]]:
        """The target's own messages, with their positions."""
        for position, message in enumerate(self.messages):
            if message.role == "assistant" and message.turn is not None:
                yield position, message
