"""Progress with the time left: a bar on a terminal, and an occasional line in a log."""

import sys
import time
from typing import TYPE_CHECKING, Self

from tooljudge.console import say
from tooljudge.plaintext import clock, visible
from tooljudge.runs.events import Event, Notice, Progress, Started

if TYPE_CHECKING:
    from rich.progress import Progress as Bars
    from rich.progress import TaskID

SECONDS_BETWEEN_LINES = 15


def _whole_run(event: Progress, has_rounds: bool) -> str:
    if not event.seconds_left:
        return "(speed not measured yet)" if event.unmeasured else ""
    more = f" + {event.unmeasured} not measured" if event.unmeasured else ""
    label = "if all is played" if has_rounds else "run"
    return f"({label}: {clock(event.seconds_left)}{more})"


class Display:
    def __init__(self) -> None:
        self.run: int | None = None
        self.has_rounds = False
        self._bars: Bars | None = None
        self._ids: dict[str, TaskID] = {}
        self._began: dict[str, float] = {}
        self._last_line = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: object) -> None:
        if self._bars:
            self._bars.stop()
        self._bars, self._ids = None, {}

    def __call__(self, event: Event) -> None:
        if isinstance(event, Started):
            self.run, self.has_rounds = event.run, event.has_rounds
            say(f"Run {event.run}.")
        elif isinstance(event, Notice):
            say(event.text)
        else:
            self._advance(event)

    def _advance(self, event: Progress) -> None:
        now = time.monotonic()
        if event.done == 0:
            self._began[event.task] = now
        spent, finished = now - self._began[event.task], event.done == event.total
        timing = f"took {clock(spent)}" if finished else self._outlook(event, spent)
        is_forecast = not event.done and (event.seconds_left or 0) > SECONDS_BETWEEN_LINES
        if sys.stderr.isatty():
            self._draw(event, timing)
        elif finished or is_forecast or now - self._last_line > SECONDS_BETWEEN_LINES:
            self._last_line = now
            count = f"{event.task}: {event.done}/{event.total}"
            say(f"{count}{', ' if event.done else ' '}{timing}".strip())

    def _outlook(self, event: Progress, spent: float) -> str:
        own = f"{clock(spent / event.done * (event.total - event.done))} left" if event.done else ""
        return f"{own} {_whole_run(event, self.has_rounds)}".strip()

    def _draw(self, event: Progress, timing: str) -> None:
        if self._bars is None:
            from rich import progress
            from rich.console import Console

            self._bars = progress.Progress(
                progress.SpinnerColumn(),
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(),
                progress.MofNCompleteColumn(),
                progress.TextColumn("{task.fields[timing]}"),
                console=Console(stderr=True),
                refresh_per_second=4,
                redirect_stdout=False,
            )
            self._bars.start()
        if event.task not in self._ids:
            self._ids[event.task] = self._bars.add_task(visible(event.task), timing="")
        self._bars.update(
            self._ids[event.task], completed=event.done, total=event.total, timing=timing
        )
