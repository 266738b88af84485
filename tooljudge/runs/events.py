"""What a run tells whoever is watching."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Started:
    run: int


@dataclass(frozen=True, slots=True)
class Progress:
    task: str
    """Such as `gemma3:4b` or `judge gemma3:27b`."""
    done: int
    total: int


@dataclass(frozen=True, slots=True)
class Notice:
    text: str


Event = Started | Progress | Notice
Listener = Callable[[Event], None]


def ignore(event: Event) -> None:
    """The listener of a run that nobody watches."""
