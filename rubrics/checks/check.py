"""What a check is: a name, a meaning, its effects on the scores, and the function that looks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tooljudge.conversations.model.transcript import Transcript
from tooljudge.rubrics.review.exchanges import Exchange
from tooljudge.rubrics.review.turn import MadeCall, TurnReview


class Played(NamedTuple):
    """What a check looks at."""

    transcript: Transcript
    exchanges: Sequence[Exchange]
    reviews: Sequence[TurnReview]
    """One for each turn that has expectations."""
    breaches: Sequence[tuple[int, str]] = ()
    """By turn, what a live benchmark's own scorer found, other than a wrong state."""


class Violation(NamedTuple):
    """What a check saw. With the check's name it is stored as a `Finding`."""

    message: int
    detail: str
    call: int | None = None
    quote: str = ""
    proven: bool = True
    unreached_turn: int = 0
    """For an omission in a turn that never came. It is listed after those of earlier turns."""


Finder = Callable[[Played], Iterable[Violation]]


def at_call(made: MadeCall | Exchange, detail: str, *, proven: bool = True) -> Violation:
    return Violation(made.message, detail, made.index, made.call.name, proven)


@dataclass(frozen=True)
class Effects:
    ceilings: Mapping[str, int]
    """The most that the rules give these rubrics. Where proven, it caps the judge too."""
    error_kind: str | None
    fails: bool = True
    fails_unproven: bool = True
    needs_tools: bool = False
    """It is skipped where a log has no tool definitions."""
    breach: bool = False
    """A finding lowers the `adherence` score."""
    needless: bool = False
    """A finding lowers the `selection` score."""
    about_words: bool = False
    """The turn's calls may be right all the same."""


@dataclass(frozen=True)
class Check:
    name: str
    """Stored with each finding, so it never changes."""
    meaning: str
    effects: Effects
    find: Finder


def check(meaning: str, effects: Effects) -> Callable[[Finder], Check]:
    """Makes a function into the check of its name."""
    return lambda find: Check(find.__name__, meaning, effects, find)
