"""What a run tells whoever is watching."""

from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Started:
    run: int
    has_rounds: bool = False
    """Whether it may stop early."""


@dataclass(frozen=True, slots=True)
class Progress:
    task: str
    """Such as `gemma3:4b` or `judge gemma3:27b`."""
    done: int
    total: int
    seconds_left: float = field(default=0, compare=False)
    """The time to finish the whole run, counting only the models whose speed is known."""
    unmeasured: int = field(default=0, compare=False)
    """The models with work left whose speed is not known."""
    is_check: bool = field(default=False, compare=False)
    """It counts the cases of a judge's check, which the store does not show."""


@dataclass(frozen=True, slots=True)
class Notice:
    text: str


Event = Started | Progress | Notice
Listener = Callable[[Event], None]


def ignore(event: Event) -> None:
    """The listener of a run that nobody watches."""
