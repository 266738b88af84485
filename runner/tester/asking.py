"""Asks the tester's model for a line or a tool's result, and again where it slips."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any, Self, TypeVar
from weakref import WeakValueDictionary

from pydantic import ValidationInfo, model_validator

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.record import JsonObject, digest_of
from tooljudge.conversations.model.message import Call, ToolResult
from tooljudge.conversations.model.scenario import Tool, Turn
from tooljudge.conversations.model.transcript import Protocol, Slip, SlipKind
from tooljudge.conversations.syntaxes import split_reasoning
from tooljudge.conversations.text.words import fold
from tooljudge.runner.endpoints.base import EndpointError, Journal, Model, Reply, Request, Sampling
from tooljudge.runner.endpoints.structured import NoValidReply, ResponseModel, ask
from tooljudge.runner.protocols.instructions import specification
from tooljudge.runner.tester.inventions import invented
from tooljudge.runner.tester.quitting import unfinished
from tooljudge.runner.tester.situation import AS_USER, Situation

_AS_TOOL = """\
You play a software function in a test. The next message is JSON: `function` describes it, \
`arguments` is how it was called, `setting` is what its user is doing and knows, and `earlier` \
lists calls with what they returned.
Make up a short, plausible return value that agrees with the setting and the earlier calls. Give \
data only, with no advice. Report an error only if the real function would have to.
Reply in JSON: {"error": true or false, "result": {the returned data, or the error's message}}"""
SLIP_DESCRIPTIONS: dict[SlipKind, str] = {
    "quit": "quit early",
    "swapped_roles": "spoke as the assistant",
    "invented": "invented a fact",
    "unreadable": "gave no usable reply",
}

_SHORTEST_ECHO = 20

T = TypeVar("T", bound=ResponseModel)


class TesterFailed(Exception):
    """The conversation is void, through no fault of the target's."""

    __test__ = False

    def __init__(self, detail: str, slips: Sequence[Slip] = ()) -> None:
        super().__init__(detail)
        self.slips = tuple(slips)
        """Empty where it could not be reached."""


@dataclass
class _CheckedModel:
    """Wraps the model for one line, and records each reply as unreadable until it is examined."""

    model: Model
    situation: Situation | None
    slips: list[Slip] = field(default_factory=list)

    async def complete(self, request: Request) -> Reply:
        reply = await self.model.complete(request)
        self.slips.append(Slip(kind="unreadable"))
        return reply

    def examine(self, line: str, over: bool) -> None:
        if self.situation and (found := _slip_in(line, over, self.situation)):
            kind, correction = found
            self.slips[-1] = Slip(kind=kind, said=line)
            raise ValueError(correction)


def _slip_in(line: str, over: bool, situation: Situation) -> tuple[SlipKind, str] | None:
    """The tester's mistake, and a correction that reveals nothing it was not already shown."""
    if is_echo(fold(line), fold(situation.last_reply)):
        return "swapped_roles", "That is the assistant's voice. You are the user, who wants help."
    if made_up := invented(line, situation):
        return "invented", (
            f"You made up: {', '.join(made_up)}. Use only your goal and your facts, "
            "or say that you don't know."
        )
    if to_do := unfinished(line, over, situation):
        return "quit", to_do
    return None


def is_echo(line: str, reply: str) -> bool:
    """A weak model loses its role by repeating the target. A short reply may be confirmed so."""
    is_long = len(reply) >= _SHORTEST_ECHO
    return is_long and line[-1:] == reply[-1] and SequenceMatcher(None, line, reply).ratio() > 0.9


class Line(ResponseModel):
    message: str

    @property
    def spoken(self) -> str:
        return split_reasoning(self.message)[1].strip()

    @model_validator(mode="after")
    def _is_the_users(self, info: ValidationInfo) -> Self:
        if checked := (info.context or {}).get("checked"):
            checked.examine(self.spoken, isinstance(self, FollowUp) and self.over)
        return self


class FollowUp(Line):
    over: bool


class Returned(ResponseModel):
    error: bool
    result: dict[str, Any] | list[Any] | str


@dataclass(frozen=True)
class Said:
    line: str
    """Empty if it has no more to say."""
    over: bool
    slips: tuple[Slip, ...]


class Tester:
    """Within a run, the same situation gets the same reply: `journal` is the run's."""

    __test__ = False

    def __init__(self, model: Model, journal: Journal, protocol: Protocol = "native") -> None:
        self.protocol = protocol
        """How it calls the tools that a benchmark gives its user."""
        self.model = model
        self.journal = journal
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def lock(self, key: str) -> asyncio.Lock:
        """Held while a reply is asked for, so that a second asker finds it in the journal."""
        return self._locks.setdefault(key, asyncio.Lock())

    async def speak(self, situation: Situation) -> Said:
        form = Line if situation.is_opening else FollowUp
        line, slips = await self._ask(AS_USER, situation.shown(), form, situation)
        return Said(line.spoken, isinstance(line, FollowUp) and line.over, slips)

    async def play_tool(
        self,
        tool: Tool,
        call: Call,
        turns: Sequence[Turn],
        earlier: Sequence[tuple[Call, ToolResult]],
    ) -> ToolResult:
        # None of the target's words are shown, so that every target gets the same result.
        situation = {
            "function": specification(tool),
            "arguments": dict(sorted(call.arguments.items())),
            "setting": {
                "user": [turn.user or turn.goal for turn in turns],
                "facts": Situation(turns, ()).facts,
            },
            "earlier": [
                {"function": made.name, "arguments": made.arguments, "returned": result.value}
                for made, result in earlier
            ],
        }
        returned, _ = await self._ask(_AS_TOOL, situation, Returned)
        return ToolResult(
            call_id=call.id, name=call.name, value=returned.result, error=returned.error
        )

    async def _ask(
        self, role: str, shown: JsonObject, form: type[T], situation: Situation | None = None
    ) -> tuple[T, tuple[Slip, ...]]:
        text = jsontext.dumps(shown)
        # What a line is checked against differs with the calls that are still open.
        owed = [unfinished("", True, situation) or "", str(situation.is_last)] if situation else []
        key = digest_of(role, text, *(owed if situation and situation.has_work else ()))
        async with self.lock(key):
            if (kept := self.journal.recall(key)) is not None:
                return form.model_validate(kept), tuple(Slip(**s) for s in kept.get("slips", ()))
            messages = [{"role": "system", "content": role}, {"role": "user", "content": text}]
            checked = _CheckedModel(self.model, situation)
            try:
                answer = await ask(
                    checked, messages, form, sampling=Sampling(), context={"checked": checked}
                )
            except NoValidReply as error:
                last = checked.slips[-1]
                quoted = f' It wrote: "{last.said}"' if last.said else ""
                detail = f"the tester {SLIP_DESCRIPTIONS[last.kind]}: {error.problem}{quoted}"
                raise TesterFailed(detail, checked.slips) from error
            except EndpointError as error:
                raise TesterFailed(f"the tester could not be reached: {error}") from error
            slips = tuple(checked.slips[:-1])
            record = answer.model_dump(mode="json") | {"slips": [s.model_dump() for s in slips]}
            self.journal.keep(key, record)
            return answer, slips
