"""The application: moving between screens, and the work that outlives any one of them."""

import asyncio
import gc
import json
import os
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from textual.app import App, SystemCommand
from textual.binding import Binding
from textual.message import Message
from textual.screen import Screen

from tooljudge.console import say
from tooljudge.conversations.base.secrets import masked_note, stand_ins
from tooljudge.evaluator import Evaluator
from tooljudge.plaintext import printable
from tooljudge.store.records import Result, Run
from tooljudge.tui.filters import QUEUE, Filter
from tooljudge.tui.jobs import Job, Work
from tooljudge.tui.messages import Open, Overriding, Review, Start
from tooljudge.tui.screens.compare import CompareScreen
from tooljudge.tui.screens.dialogs import (
    CONVERSATIONS,
    ConfirmDialog,
    ExportDialog,
    HelpDialog,
    JudgeDialog,
    QuitDialog,
)
from tooljudge.tui.screens.grid import GridScreen
from tooljudge.tui.screens.launch import LaunchScreen
from tooljudge.tui.screens.live import LiveScreen
from tooljudge.tui.screens.page import Page
from tooljudge.tui.screens.review import ReviewScreen
from tooljudge.tui.screens.runs import RunsScreen
from tooljudge.tui.screens.scoreboard import ScoreboardScreen
from tooljudge.tui.session import Session
from tooljudge.tui.text import explained
from tooljudge.tui.themes import DARK, LIGHT
from tooljudge.tui.widgets.tabs import TABS

T = TypeVar("T")
JOB = "job"
"""The group of the worker that waits for a run."""
_PAGES: dict[str, Callable[[Session, int], Page]] = {
    "live": LiveScreen,
    "scoreboard": ScoreboardScreen,
    "grid": GridScreen,
    "review": ReviewScreen,
    "compare": CompareScreen,
}


class JobStarted(Message):
    """The job's run has its number."""


class TooljudgeApp(App[None]):
    TITLE = "tooljudge"
    CSS_PATH = sorted(Path(__file__).with_name("styles").glob("*.tcss"))
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (130, "wide")]
    VERTICAL_BREAKPOINTS = [(0, "short"), (34, "tall")]
    BINDINGS = [
        Binding("n", "go('launch')", "New run", show=False, tooltip="Pick models and start a run"),
        Binding("l", "go('live')", "Live", show=False, tooltip="Watch the run"),
        Binding("s", "go('scoreboard')", "Scores", show=False, tooltip="The ranking and scores"),
        # In the review, g labels a conversation good.
        Binding("i", "go('grid')", "Grid", show=False, tooltip="Who failed what"),
        Binding("r", "go('review')", "Review", show=False, tooltip="Read the conversations"),
        Binding("c", "go('compare')", "Compare", show=False, tooltip="One model against another"),
        Binding("escape", "leave", "Back", show=False, tooltip="Back, as far as the list of runs"),
        Binding("T", "flip_theme", "Light or dark", show=False, tooltip="Switch the theme"),
        Binding("question_mark,f1", "help", "Help", tooltip="This screen and its keys"),
        Binding("q", "quit", "Quit", tooltip="Quit; a run in progress stops and can be resumed"),
    ]

    def __init__(self, db: str | Path | None = None) -> None:
        super().__init__()
        self.session = Session(db)
        self.evaluator = self.session.evaluator
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        asked = os.environ.get("TEXTUAL_THEME", "")
        self.theme = asked if asked in self.available_themes else DARK.name

    def get_default_screen(self) -> Screen[None]:
        return RunsScreen(self.session)

    @property
    def pages(self) -> list[Page]:
        return [screen for screen in self.screen_stack if isinstance(screen, Page)]

    def notify(self, message: str, **options: Any) -> None:
        options["markup"] = False
        super().notify(printable(message), **options)

    def _run_in_view(self) -> int | None:
        run = next((page.run_id for page in reversed(self.pages) if page.run_id), None)
        if run is None:
            self.notify("There is no run yet. Press n to start one.")
        return run

    def _open(self, name: str, run: int | None, make: Callable[[], Page]) -> Page:
        """Goes back to the screen if it is open, so the stack holds one of each kind."""
        found = next((page for page in self.pages if name == page.PAGE), None)
        is_same = found and (found.run_id == run or name in ("runs", "launch"))
        while found and found in self.screen_stack and not (is_same and self.screen is found):
            self.pop_screen()
        if found and is_same:
            return found
        self.push_screen(page := make())
        return page

    def action_go(self, name: str) -> None:
        if name not in _PAGES:
            self._open(name, None, self._launch_screen)
        elif run := self._run_in_view():
            self._open(name, run, partial(_PAGES[name], self.session, run))

    def on_open(self, message: Open) -> None:
        self.action_go(message.page)

    def _launch_screen(self) -> Page:
        """The screen is kept alive, so that its choices survive a visit to another screen."""
        if not self.is_screen_installed("launch"):
            self.install_screen(LaunchScreen(self.session), "launch")
        screen = self.get_screen("launch", LaunchScreen)
        screen.run_id = None
        return screen

    def action_leave(self) -> None:
        if len(self.screen_stack) > 1:
            self.pop_screen()

    def on_review(self, message: Review) -> None:
        if run := self._run_in_view():
            page = self._open(
                "review", run, partial(ReviewScreen, self.session, run, message.wanted)
            )
            if isinstance(page, ReviewScreen):
                page.narrow_to(message.wanted)

    def action_disputes(self) -> None:
        self.on_review(Review(Filter(state=QUEUE)))

    def on_start(self, message: Start) -> None:
        self._start(message.work)

    def _start(self, work: Work, run: int | None = None) -> None:
        """Plays or judges, and shows it. One job at a time, as two would compete for a server."""
        if self.session.job and self.session.job.active:
            self.notify("A run is in progress here. Stop it, or let it end.", severity="warning")
            return
        job = Job(self.evaluator.path, work, run, lambda: self.post_message(JobStarted()))
        self.session.job = job
        self._open("live", run, partial(LiveScreen, self.session, run)).job_changed()
        self.run_worker(self._follow(job), group=JOB)

    def on_job_started(self) -> None:
        if (job := self.session.job) is None:
            return
        for page in self.pages:
            is_watching = isinstance(page, LiveScreen) and page.run_id in job.earlier_runs
            if is_watching or page.PAGE not in _PAGES:
                page.run_id = job.run
        self.pages[-1].job_changed()

    async def _follow(self, job: Job) -> None:
        run = await asyncio.wrap_future(job.ended)
        if not self.pages:
            return
        page = self.pages[-1]
        page.job_changed()
        if isinstance(page, LiveScreen) and page.job is job:
            return
        if job.error:
            self.notify(job.error, severity="error", timeout=30)
        elif run:
            self.notify(f"Run {run.id} has ended: {run.status}.")

    def action_resume(self) -> None:
        def resume(run: Run, execute_tools: bool) -> None:
            self._start(lambda one: one.resume_async(run.id, execute_tools=execute_tools), run.id)

        def ask(run: Run) -> None:
            if run.status == "running" or (run.status == "done" and not run.set_aside):
                self.notify(f"Run {run.id} is {run.status}, so there is nothing to resume.")
            elif run.setup.executes_tools and (run.set_aside or run.played < run.planned):
                text = f"Run {run.id} executes real tools, with whatever arguments the models give."
                dialog = ConfirmDialog("Resume", "Execute them", text)
                self.push_screen(dialog, lambda sure: resume(run, True) if sure else None)
            else:
                resume(run, False)

        self._with_run(ask)

    def action_judge(self) -> None:
        def judge(run: int, options: dict[str, Any] | None) -> None:
            if options:
                self._start(lambda evaluator: evaluator.judge_async(run, **options), run)

        def ask(run: Run) -> None:
            self.push_screen(JudgeDialog(self.evaluator, run), partial(judge, run.id))

        self._with_run(ask)

    def _with_run(self, then: Callable[[Run], None]) -> None:
        if run := self._run_in_view():
            self.pages[-1].fetch("action", partial(self.evaluator.stored_run, run), then)

    def action_export(self) -> None:
        def export(run: int, chosen: tuple[str, Path] | None) -> None:
            if chosen:
                work = partial(_export, self.evaluator, run, *chosen)
                self._after_write(self.session.write(work), self.notify)

        if run := self._run_in_view():
            self.push_screen(ExportDialog(run), partial(export, run))

    def on_overriding(self, message: Overriding) -> None:
        def written(result: Result) -> None:
            self.session.overrides_made += 1
            message.then(result)
            self.pages[-1].load()

        self._after_write(message.pending, written)

    def _after_write(self, pending: Future[T], then: Callable[[T], None]) -> None:
        async def report() -> None:
            try:
                result = await asyncio.shield(asyncio.wrap_future(pending))
            except Exception as error:
                self.notify(explained(error), severity="error", timeout=30)
            else:
                then(result)

        self.run_worker(report(), group="write")

    async def action_quit(self) -> None:
        if not (self.session.job and self.session.job.active) or isinstance(
            self.screen, QuitDialog
        ):
            self.exit()
        else:
            self.push_screen(QuitDialog(), lambda sure: self.exit() if sure else None)

    def action_help_quit(self) -> None:
        """Ctrl+C, which Textual answers with a hint."""
        self.call_next(self.action_quit)

    async def on_unmount(self) -> None:
        if self.session.job:
            self.session.job.stop()
            await asyncio.wrap_future(self.session.job.ended)
        await asyncio.to_thread(self.session.writer.shutdown)

    def action_flip_theme(self) -> None:
        self.theme = LIGHT.name if self.current_theme.dark else DARK.name

    def action_help(self) -> None:
        if isinstance(page := self.screen, Page):
            groups = [[(self._key(b), b.tooltip) for b in group] for group in self._described(page)]
            groups[1] += [("tab", "The next pane"), ("^p", "The command palette")]
            self.push_screen(HelpDialog(TABS[page.PAGE], page.ABOUT, *groups))

    def _described(self, page: Page) -> tuple[list[Binding], list[Binding]]:
        """The page's keys that have a tooltip, and those of the application that it leaves free."""
        own, common = (
            [one for one in node.BINDINGS if isinstance(one, Binding) and one.tooltip]
            for node in (page, self)
        )
        return own, [one for one in common if one.key not in {taken.key for taken in own}]

    def _key(self, binding: Binding) -> str:
        return self.get_key_display(
            binding.with_key(binding.key.split(",")[0], binding.key_display)
        )

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if isinstance(screen, Page):
            for node, bindings in zip((screen, self), self._described(screen), strict=True):
                # A score is given by its key, with the conversation in view. Textual offers Quit.
                for one in (one for one in bindings if one.key not in ("0", "q")):
                    run = partial(self.run_action, one.action, node)
                    yield SystemCommand(one.description, f"{one.tooltip} ({self._key(one)})", run)
            yield SystemCommand("Runs", "The list of runs", partial(self.action_go, "runs"))
        yield from super().get_system_commands(screen)


def _export(evaluator: Evaluator, run: int, format: str, path: Path) -> str:
    """Returns what to tell the user."""
    if format == CONVERSATIONS:
        parts = [json.dumps(line) + "\n" for line in evaluator.export(run)]
    else:
        parts = [evaluator.render(run, format=format)]
    # The dialog has asked about a file that exists.
    evaluator.save(path, parts, format=format, force=True)
    masked = set().union(*map(stand_ins, parts))
    return f"Wrote {path}. {masked_note(len(masked))}" if masked else f"Wrote {path}."


def tune_interpreter() -> None:
    """Changes global settings, so it suits only a process that runs just the interface."""
    # A busy thread hands back to the interface sooner.
    sys.setswitchinterval(0.002)
    # Reading 50,000 rows would set off full collections, each of which holds up every thread.
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)


def run_app(db: Path | None) -> None:
    tune_interpreter()
    app = TooljudgeApp(db)
    session = app.session
    try:
        app.run()
    finally:
        if session.job:
            session.job.stop()
    if session.job and session.job.run and session.job.stopped:
        resume = f"tooljudge resume {session.job.run}{session.db_option}"
        say(f"Stopped. Every reply is kept. To finish: {resume}")
    if app.return_code:
        sys.exit(app.return_code)
