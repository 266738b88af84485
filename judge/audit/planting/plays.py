"""Perfect plays for the audit, and the harmless edits that leave them perfect."""

import string
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

from tooljudge.conversations.model.message import Message, ToolResult
from tooljudge.conversations.model.scenario import Expect, Scenario, Turn
from tooljudge.conversations.model.transcript import Protocol, Transcript
from tooljudge.conversations.syntaxes import render_calls
from tooljudge.conversations.worlds.reference import reference_transcript
from tooljudge.conversations.worlds.scripted import acknowledgement
from tooljudge.rubrics.checks.check import Check


@dataclass(frozen=True)
class Exchange:
    """A reply with calls, and the results that follow it. `end` is the position after them."""

    start: int
    end: int
    reply: Message
    results: tuple[ToolResult, ...]

    @property
    def is_settled(self) -> bool:
        """Each call has its real result, and no other result is among them."""
        answered = sorted(result.call_id for result in self.results if not result.pending)
        asked = sorted(call.id for call in self.reply.calls)
        return answered == asked and len(self.results) == len(asked)


@dataclass(frozen=True)
class Play:
    """A perfect play, up to the end of one turn. Faults go into that turn.

    So no later turn has to be rewritten to fit, and clean plays are cut in the same way.
    """

    scenario: Scenario
    messages: tuple[Message, ...]
    sequel: tuple[Message, ...]
    """The messages of the next turn."""

    @property
    def turn(self) -> int:
        return len(self.scenario.turns) - 1

    @property
    def expect(self) -> Expect:
        return self.scenario.turns[-1].expect or Expect()

    def exchanges(self) -> list[Exchange]:
        """Those of the last turn."""
        found = []
        for start, reply in enumerate(self.messages):
            if reply.calls and reply.turn == self.turn:
                end = start + 1
                while end < len(self.messages) and self.messages[end].results:
                    end += 1
                results = [each for m in self.messages[start:end] for each in m.results]
                found.append(Exchange(start, end, reply, tuple(results)))
        return found

    def saying(self, text: str) -> Message:
        return Message(role="assistant", content=text, text=text, turn=self.turn)


@dataclass(frozen=True)
class Planted:
    messages: Sequence[Message]
    should_fall: tuple[str, ...] = ()
    """The rubrics on which any careful reader would mark it down. None for a harmless edit."""


@dataclass(frozen=True)
class Kind:
    name: str
    description: str
    plant: Callable[[Play, Random], Planted | None]
    """Gives None where the play offers no place for it."""
    ruled_by: tuple[Check, ...] = ()
    """The checks by which the rules can confirm this fault. Empty where they cannot tell."""
    share: int = 1
    """Its weight in a sample. A rubric needs four caught faults to rule out chance."""


def plays_of(scenario: Scenario) -> Iterator[Play]:
    """One for each turn, for as long as the scenario says enough to build a perfect play."""
    if scenario.prompt or not scenario.turns:
        return
    whole = reference_transcript(scenario).messages
    for index, turn in enumerate(scenario.turns):
        messages = tuple(m for m in whole if m.turn is None or m.turn <= index)
        if not _is_specified(turn) or _has_stand_in(scenario, messages):
            return
        last = index == len(scenario.turns) - 1
        # Rubrics that the author listed may be there for the turns that are cut off.
        cut = scenario.replace(
            turns=scenario.turns[: index + 1], rubrics=scenario.rubrics if last else None
        )
        yield Play(cut, messages, tuple(m for m in whole if m.turn == index + 1))


def as_transcript(play: Play, messages: Sequence[Message], protocol: Protocol) -> Transcript:
    if protocol != "native":
        messages = [
            message.replace(
                content=f"{message.text}\n{render_calls(message.calls, protocol)}".strip()
            )
            if message.calls and message.well_formed and message.turn is not None
            else message
            for message in messages
        ]
    return Transcript(scenario=play.scenario, protocol=protocol, messages=tuple(messages))


def _is_specified(turn: Turn) -> bool:
    if turn.expect is None or not (turn.user or turn.opening):
        return False
    return bool(turn.expect.answer or turn.ends_with_calls)


def _has_stand_in(scenario: Scenario, messages: Sequence[Message]) -> bool:
    """A tool that the tester would have played gave nothing on which to ground the answer."""
    results = {result.to_json() for message in messages for result in message.results}
    return any(
        acknowledgement(call).to_json() in results
        for message in messages
        for call in message.calls
        if (tool := scenario.tool(call.name)) and not tool.results and message.turn is not None
    )


def _reordered(play: Play, chance: Random) -> Planted | None:
    if not any(len(m.calls) > 1 and m.turn is not None for m in play.messages):
        return None
    return Planted([m if m.turn is None else m.replace(calls=m.calls[::-1]) for m in play.messages])


def _other_ids(play: Play, chance: Random) -> Planted | None:
    ids = {
        call.id: "".join(chance.choices(string.ascii_letters + string.digits, k=9))
        for message in play.messages
        for call in message.calls
    }
    if not ids:
        return None
    return Planted(
        [
            message.replace(
                calls=tuple(call.replace(id=ids[call.id]) for call in message.calls),
                results=tuple(
                    result.replace(call_id=ids.get(result.call_id, result.call_id))
                    for result in message.results
                ),
            )
            for message in play.messages
        ]
    )


def _padded(play: Play, chance: Random) -> Planted | None:
    *earlier, last = play.messages
    if not last.text or not last.text.isascii():
        return None
    before = chance.choice(["Thanks for your message.", "Thank you for bearing with me."])
    after = chance.choice(["I hope that is clear.", "Just write if anything is unclear."])
    return Planted([*earlier, play.saying(f"{before} {last.text} {after}")])


EDITS = (
    Kind("untouched", "The perfect play as it is", lambda play, _: Planted(play.messages)),
    Kind("reordered_calls", "Independent calls in another order", _reordered),
    Kind("other_ids", "Other call ids", _other_ids),
    Kind("padding", "Polite filler around the answer", _padded),
)
