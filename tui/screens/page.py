"""What the screens share: their frame, and reading without blocking."""

import asyncio
from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import Footer, Static

from tooljudge.tui.jobs import read
from tooljudge.tui.session import Session
from tooljudge.tui.text import explained, prose
from tooljudge.tui.widgets.footer import KeyFooter
from tooljudge.tui.widgets.tabs import TabBar

T = TypeVar("T")
POLL_SECONDS = 0.5
_ROOMY_FOOTER = 100
_REST = 4
"""A poll rests this many times as long as it took, so that watching does not slow a run."""

RESUME = Binding("R", "app.resume", "Resume", tooltip="Finish what is unplayed or unscored")
JUDGE = Binding("J", "app.judge", "Judge", tooltip="Score the stored transcripts with a judge")
EXPORT = Binding("E", "app.export", "Export", tooltip="Write the conversations or a report")
DISPUTES = Binding("d", "app.disputes", "Disputes", tooltip="Settle the disputes, one key each")
ZOOM = Binding("z", "zoom", "Zoom", tooltip="Fill the screen with the focused pane, and back")


class Page(Screen[None]):
    PAGE: ClassVar[str]
    ABOUT: ClassVar[str]
    """Opens the screen's help."""
    ALLOW_IN_MAXIMIZED_VIEW = "Footer, TabBar"

    def __init__(self, session: Session, run: int | None = None) -> None:
        super().__init__(id=self.PAGE)
        self.session, self.evaluator, self.run_id = session, session.evaluator, run
        self.tabs = TabBar(self.PAGE)
        self.problems: dict[str, str] = {}
        self._problem = Static(id="problem")
        self._due: dict[str, float] = {}
        self._busy: set[str] = set()

    def compose(self) -> ComposeResult:
        yield self.tabs
        yield self._problem
        yield from self.body()
        yield KeyFooter(compact=self.app.size.width < _ROOMY_FOOTER)

    def body(self) -> ComposeResult:
        yield from ()

    def load(self) -> None:
        """Reads the store again. Called whenever the screen comes into view."""

    def job_changed(self) -> None:
        """This interface's own job has begun on a run, or has ended."""
        self.load()

    def tick(self) -> None:
        """Called twice a second while the screen is in view."""

    def on_mount(self) -> None:
        self.set_interval(POLL_SECONDS, lambda: self.tick() if self.is_active else None)

    def on_resize(self) -> None:
        for footer in self.query(Footer):
            footer.compact = self.app.size.width < _ROOMY_FOOTER

    def on_screen_resume(self) -> None:
        self.load()

    def fetch(
        self,
        topic: str,
        query: Callable[[], T],
        show: Callable[[T], None],
        *,
        failed: Callable[[str], None] | None = None,
        after: float = 0,
    ) -> None:
        """Runs `query` on another thread. It supersedes any earlier one on the same topic."""
        self._busy.add(topic)

        async def fetching() -> None:
            await asyncio.sleep(after)
            start = monotonic()
            try:
                finish = partial(show, await read(self.evaluator, query))
                problem = ""
            except Exception as error:
                finish = partial(failed or partial(self.complain, topic), explained(error))
                problem = self.problems.get(topic, "")
            self._due[topic] = monotonic() + _REST * (monotonic() - start)
            self._busy.discard(topic)
            if self.is_running:
                self.complain(topic, problem)
                finish()

        self.run_worker(fetching, group=topic, exclusive=True)  # type: ignore[arg-type]

    def drop(self, topic: str) -> None:
        self.workers.cancel_group(self, topic)
        self._busy.discard(topic)

    def is_fetching(self, topic: str) -> bool:
        return topic in self._busy

    def is_due(self, topic: str) -> bool:
        return topic not in self._busy and monotonic() >= self._due.get(topic, 0)

    def complain(self, topic: str, problem: str) -> None:
        """The problem stays on the screen until the topic next succeeds."""
        if problem != self.problems.get(topic, ""):
            self.problems = {k: v for k, v in {**self.problems, topic: problem}.items() if v}
            self._problem.update(prose("\n".join(dict.fromkeys(self.problems.values()))))
            self._problem.display = bool(self.problems)

    def action_zoom(self) -> None:
        if self.maximized:
            self.minimize()
        elif self.focused:
            self.maximize(self.focused, container=False)
