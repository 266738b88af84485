"""What screens and widgets ask of the application."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass

from textual.message import Message

from tooljudge.store.records import Result
from tooljudge.tui.filters import Filter
from tooljudge.tui.jobs import Work


@dataclass
class Open(Message):
    page: str


@dataclass
class Review(Message):
    wanted: Filter


@dataclass
class Start(Message):
    work: Work


@dataclass
class Overriding(Message):
    """The application waits for the write, because the screen may close before it ends."""

    pending: Future[Result]
    then: Callable[[Result], None]
