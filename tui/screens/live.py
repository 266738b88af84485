"""A run as it happens. It polls the store, so it does not matter which process plays."""

from collections import defaultdict
from functools import partial
from time import monotonic
from typing import NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static

from tooljudge.analysis.gates import Gate
from tooljudge.analysis.statistics.means import Means
from tooljudge.evaluator import Evaluator
from tooljudge.plaintext import counted
from tooljudge.report.sections.numbers import conversation_name
from tooljudge.store.reader import Counts
from tooljudge.store.records import Conversation, Run
from tooljudge.tui import text
from tooljudge.tui.gates import gate_lines, gate_summary, gates_of
from tooljudge.tui.jobs import Job
from tooljudge.tui.pace import EtaEstimator, duration
from tooljudge.tui.screens.page import RESUME, ZOOM, Page
from tooljudge.tui.session import Session
from tooljudge.tui.text import ACCENT, BAD, GOOD, MIDDLING, MUTED, fitted, line, prose
from tooljudge.tui.widgets.heatmap import HeatMap, board_of_means
from tooljudge.tui.widgets.lines import Reader
from tooljudge.tui.widgets.transcript import transcript_blocks

_MOST_FAULTS = 100
_CHECK_BAR = 20


class RunSnapshot(NamedTuple):
    run: Run
    counts: dict[str, Counts]
    faults: list[tuple[str, str, int]]
    playing: Conversation | None


class ProgressRow(NamedTuple):
    name: str
    done: int
    faults: int
    total: int
    is_current: bool
    stopped_early: bool = False


def _snapshot(evaluator: Evaluator, run: int) -> RunSnapshot:
    return RunSnapshot(
        evaluator.stored_run(run),
        evaluator.counts(run),
        evaluator.faults(run),
        evaluator.playing(run),
    )


class LiveScreen(Page):
    PAGE = "live"
    ABOUT = (
        "A run as it happens, whether it was started here or in a shell. Time left follows each "
        "model's recent pace. The scores are the means so far. Stopping keeps every reply, and "
        "leaving this screen does not stop the run."
    )
    AUTO_FOCUS = "#playing"
    BINDINGS = [
        Binding("x", "stop", "Stop", tooltip="Stop the run and keep every reply"),
        RESUME,
        Binding("s", "app.go('scoreboard')", "Scores", tooltip="Scores with their intervals"),
        Binding("r", "app.go('review')", "Review", tooltip="Read the conversations"),
        ZOOM,
    ]

    def __init__(self, session: Session, run: int | None = None) -> None:
        super().__init__(session, run)
        self.headline = Static(id="headline")
        self.progress = Reader("Progress", id="progress")
        self.scores = HeatMap("Scores so far", id="scores")
        self.playing = Reader("Conversation", id="playing")
        self.faults = Reader("Faults and notices", id="faults")
        self._snapshot: RunSnapshot | None = None
        self._scored: Run | None = None
        self._gates: list[Gate] = []
        self._gated: tuple[Run, int] | None = None
        self._current = 0
        self._paces: dict[str, EtaEstimator] = defaultdict(EtaEstimator)

    def body(self) -> ComposeResult:
        yield self.headline
        yield self.progress
        yield self.scores
        with Horizontal(id="below"):
            yield self.playing
            yield self.faults

    @property
    def job(self) -> Job | None:
        """This interface's own work on the run."""
        job = self.session.job
        return job if job and job.run == self.run_id else None

    def load(self) -> None:
        if self.run_id is None:
            self._show_news()
        else:
            self.fetch("run", partial(_snapshot, self.evaluator, self.run_id), self._show)

    def tick(self) -> None:
        if self.is_due("run"):
            self.load()

    def _show(self, snapshot: RunSnapshot) -> None:
        before, self._snapshot, run = self._snapshot, snapshot, snapshot.run
        self.tabs.show(run)
        if run.status != "running":
            self._paces.clear()
        progress_rows = _progress_rows(snapshot)
        for progress_row in progress_rows:
            self._paces[progress_row.name].see(progress_row.done + progress_row.faults, monotonic())
        self.progress.show(partial(self._bars, progress_rows, run.status == "running"))
        current = max(
            (at for at, progress_row in enumerate(progress_rows) if progress_row.is_current),
            default=0,
        )
        if current != self._current:
            self._current = current
            self.progress.keep_in_view(current)
        if self._gated != (seen := (run, self.session.overrides_made)):
            self._gated, self._gates = seen, []
            self.fetch("gates", partial(gates_of, self.evaluator, run), self._show_gates)
        self._show_news()
        if before is None or before.playing != snapshot.playing:
            self._show_playing(snapshot.playing, before and before.playing)
        if run != self._scored and (run.status != "running" or self.is_due("means")):
            self._scored = run
            query = partial(self.evaluator.means, run.id)
            self.fetch("means", query, partial(self._show_means, run))
        if before is None or before.run.status != run.status:
            self.refresh_bindings()

    def _show_gates(self, gates: list[Gate]) -> None:
        self._gates = gates
        self._show_news()

    def _show_means(self, run: Run, means: dict[str, Means]) -> None:
        self.scores.show(board_of_means(run, means))

    def _show_playing(self, playing: Conversation | None, before: Conversation | None) -> None:
        if playing is None:
            self.playing.hint("No conversation is being played.")
            return
        result = playing.result
        name = conversation_name(result)
        self.playing.border_title = line(f"{name} · {result.model}")
        is_new = before is None or before.result.id != result.id
        self.playing.show(transcript_blocks(playing), rewind=is_new, follow=True)

    def _show_news(self) -> None:
        job, faults = self.job, self._snapshot.faults if self._snapshot else []
        headlines = [self._headline(), gate_summary(self._gates)]
        self.headline.update(Content("\n").join(filter(None, headlines)))
        self.complain("job", job.error if job else "")
        lines = [
            line(f"{count:,} × {owner}:", f"bold {BAD}") + " " + prose(detail[:1000])
            for owner, detail, count in faults[:_MOST_FAULTS]
        ] or [line("No faults.", MUTED)]
        if len(faults) > _MOST_FAULTS:
            lines.append(line(f"And {len(faults) - _MOST_FAULTS:,} other kinds.", MUTED))
        lines += gate_lines([gate for gate in self._gates if gate.outcome != "passed"])
        lines += [prose(f"• {notice}", MUTED) for notice in (job.notices if job else ())]
        self.faults.show(lines)

    def _headline(self) -> Content:
        job, run = self.job, self._snapshot and self._snapshot.run
        if job and job.active and job.stopped:
            return line("Stopping…", MIDDLING)
        if job and job.active and (check := job.check):
            bar = text.bar(check.done / check.total, _CHECK_BAR, ACCENT)
            done = f" {check.done} of {check.total} cases."
            return line("Checking the judge.", f"bold {ACCENT}") + " " + bar + done
        if job and job.active and (run is None or run.status != "running"):
            return line("Checking the models…", ACCENT)
        if run is None:
            return line("Nothing was started. Press Esc to go back." if job else "", MIDDLING)
        played = f"{run.played:,} of {counted(run.planned, 'conversation')} played."
        if run.status == "running":
            owner = "" if job and job.active else " Another process is playing it."
            return line("Running.", f"bold {ACCENT}") + f" {played}{owner}"
        if run.status == "done" and run.set_aside:
            rest = f" {played} Press s for the scores, or R for the other {run.set_aside:,}."
            return line("Done early.", f"bold {GOOD}") + rest
        if run.status == "done":
            return line("Done.", f"bold {GOOD}") + f" {played} Press s for the scores."
        word = "Stopped." if job and job.stopped else "Incomplete."
        left = f" {run.unscored:,} of {run.planned:,} unscored. Every reply is kept: R resumes."
        return line(word, f"bold {MIDDLING}") + left

    def _bars(self, progress_rows: list[ProgressRow], running: bool, width: int) -> list[Content]:
        names = text.widest([progress_row.name for progress_row in progress_rows], width // 3)
        digits = (
            2 * len(str(max((progress_row.total for progress_row in progress_rows), default=0))) + 1
        )
        states = 24 if width < 100 else 32
        bars = []
        for progress_row in progress_rows:
            share = progress_row.done / progress_row.total if progress_row.total else 0
            colour = GOOD if progress_row.done == progress_row.total else ACCENT
            cells = [
                text.model_name(
                    progress_row.name, names, "bold" if running and progress_row.is_current else ""
                ),
                text.bar(share, max(width - names - digits - states - 6, 4), colour),
                fitted(f"{progress_row.done}/{progress_row.total}", digits, right=True),
                self._state(progress_row, running),
            ]
            bars.append(fitted(Content("  ").join(cells), width))
        return bars

    def _state(self, progress_row: ProgressRow, running: bool) -> Content:
        faults = (
            " " + line(counted(progress_row.faults, "fault"), BAD)
            if progress_row.faults
            else Content()
        )
        pace = self._paces[progress_row.name]
        if progress_row.stopped_early:
            return line("stopped early", MIDDLING) + faults
        if progress_row.done == progress_row.total:
            return line("✓ done", GOOD) if progress_row.total else line("nothing to do", MUTED)
        if not running or progress_row.done + progress_row.faults >= progress_row.total:
            return line(f"{progress_row.total - progress_row.done:,} to do", MIDDLING) + faults
        if (left := pace.seconds_left(progress_row.total, monotonic())) is not None:
            return line(f"{duration(left)} left", ACCENT) + faults
        is_working = progress_row.is_current or pace.moving
        return (line("working", ACCENT) if is_working else line("waiting", MUTED)) + faults

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action != "stop":
            return True
        running = self._snapshot and self._snapshot.run.status == "running"
        return bool(running or (self.job and self.job.active))

    def action_stop(self) -> None:
        if self.job and self.job.active:
            self.job.stop()
            self._show_news()
        else:
            self.notify("Another process is playing this run. Stop it there, with Ctrl+C.")


def _progress_rows(snapshot: RunSnapshot) -> list[ProgressRow]:
    run, playing = snapshot.run, snapshot.playing
    unjudged = sum(count for owner, _, count in snapshot.faults if owner == "judge")
    progress_rows = [
        ProgressRow(
            target.label,
            counts.played,
            # A judge's faults are of played conversations, and have their own row.
            min(counts.faults, counts.planned - counts.played),
            counts.planned,
            is_current=bool(playing and playing.result.model == target.label),
            stopped_early=bool(target.stopped),
        )
        for target in run.setup.targets
        if (counts := snapshot.counts.get(target.label))
    ]
    if run.setup.judges:
        name = f"judge {', '.join(judge.label for judge in run.setup.judges)}"
        is_due = all(
            progress_row.done + progress_row.faults >= progress_row.total
            for progress_row in progress_rows
        )
        total = run.planned - sum(progress_row.faults for progress_row in progress_rows)
        progress_rows.append(ProgressRow(name, run.planned - run.unscored, unjudged, total, is_due))
    return progress_rows
