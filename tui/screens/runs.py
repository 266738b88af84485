"""The stored runs."""

from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Static

from tooljudge.analysis.statistics.means import Means
from tooljudge.plaintext import counted
from tooljudge.store.records import Run
from tooljudge.tui import text
from tooljudge.tui.messages import Open
from tooljudge.tui.screens.page import DISPUTES, EXPORT, JUDGE, RESUME, Page
from tooljudge.tui.session import Session
from tooljudge.tui.text import ACCENT, MIDDLING, MUTED, STATUS, fitted, line
from tooljudge.tui.widgets.heatmap import HeatMap, HeatMapData, board_of_means
from tooljudge.tui.widgets.lines import Block, Paragraphs, Reader, Rows

_WIDE = 110
_WELCOME = Content.assemble(
    ("No runs yet\n\n", "bold"),
    "Press ",
    ("n", f"bold {ACCENT}"),
    " to pick models from your server and start one.\n\n",
    ("Runs from a shell appear here too:\n\n", MUTED),
    ("  tooljudge run MODEL --suite smoke", ACCENT),
    ("   a first look\n", MUTED),
    ("  tooljudge import FILE            ", ACCENT),
    ("   your own logs", MUTED),
)


class RunsScreen(Page):
    PAGE = "runs"
    ABOUT = (
        "Every run in the store, the newest first. Best is the highest overall score among its "
        "models, from 0 to 5. The other tabs open the run under the cursor."
    )
    AUTO_FOCUS = "#list"
    BINDINGS = [
        Binding("enter", "open", "Open", priority=True, tooltip="Its scores, or live if it runs"),
        Binding("n", "app.go('launch')", "New run", tooltip="Pick models and start a run"),
        RESUME,
        JUDGE,
        EXPORT,
        DISPUTES,
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.list = Rows("Runs", self._row, self._header, id="list")
        self.detail = Reader(id="detail")
        self.scores = HeatMap("Means", id="scores")
        self._means: dict[int, dict[str, Means]] = {}
        self._scored: dict[int, Run] = {}
        """Each run as it was when its means were read."""

    def body(self) -> ComposeResult:
        yield Static(_WELCOME, id="welcome")
        yield self.list
        yield self.scores
        yield self.detail

    def load(self) -> None:
        # An override changes a score and nothing else about a run.
        self._scored.pop(self.run_id or 0, None)
        self.fetch("runs", self.evaluator.runs, self._show)

    def tick(self) -> None:
        if self.is_due("runs"):
            self.fetch("runs", self.evaluator.runs, self._show)

    def _show(self, runs: list[Run]) -> None:
        self.set_class(not runs, "empty")
        runs = runs[::-1]
        if runs != self.list.rows:
            cursor = next((at for at, run in enumerate(runs) if run.id == self.run_id), 0)
            self.list.show(runs, cursor)
            self.on_rows_moved()
        if self.is_due("means") or self.run_id not in self._scored:
            self._score_next()

    def _score_next(self) -> None:
        stale = [run for run in self.list.rows if self._scored.get(run.id) != run]
        if stale and not self.is_fetching("means"):
            run = min(stale, key=lambda run: (run.id in self._scored, run.id != self.run_id))
            query = partial(self.evaluator.means, run.id)
            self.fetch("means", query, partial(self._show_means, run))

    def _show_means(self, run: Run, means: dict[str, Means]) -> None:
        self._means[run.id], self._scored[run.id] = means, run
        self.list.refresh()
        if run.id == self.run_id:
            self.on_rows_moved()
        if self.is_active and any(one.id not in self._scored for one in self.list.rows):
            self._score_next()

    def on_rows_moved(self) -> None:
        run = self.list.current
        moved, self.run_id = self.run_id != (run and run.id), run.id if run else None
        if run:
            self.tabs.show(run)
            means = self._means.get(run.id)
            self.scores.show(HeatMapData({}, {}) if means is None else board_of_means(run, means))
            self.detail.border_title = f"Run {run.id}"
            self.detail.show(partial(self._details, run), rewind=moved)

    @on(Rows.Chosen)
    def action_open(self) -> None:
        run = self.list.current
        page = "launch" if run is None else "live" if run.status == "running" else "scoreboard"
        self.post_message(Open(page))

    def _header(self, width: int) -> Content:
        cells = ("Run", "Started", "Status", "Played", "Best", "Models", "Suites", "Judge")
        return _columns(width, *map(line, cells))

    def _row(self, run: Run, width: int) -> Content:
        setup, means = run.setup, self._means.get(run.id)
        found = (means or {}).values()
        best = max(found, key=lambda one: (one.overall is not None, one.overall), default=None)
        is_open = len(found) > 1 and (run.unscored or any(one.distrusted for one in found))
        known = line("open", MUTED) if is_open else text.overall(best)
        return _columns(
            width,
            line(str(run.id), "bold"),
            line(text.local_time(run.created), MUTED),
            line(*STATUS[run.status]),
            line(f"{run.played}/{run.planned}"),
            line("…", MUTED) if means is None else known,
            (line(f"{setup.label}:", f"bold {ACCENT}") + " " if setup.label else Content())
            + line(", ".join(target.label for target in setup.targets)),
            line(", ".join(suite.name for suite in setup.suites) or setup.kind, MUTED),
            line(", ".join(judge.label for judge in setup.judges) or "rules", MUTED),
        )

    def _details(self, run: Run, width: int) -> Paragraphs:
        setup, means = run.setup, self._means.get(run.id)
        names = text.widest([target.label for target in setup.targets], width // 2)
        protocols = text.widest([target.protocol for target in setup.targets], width // 4)
        lines = []
        for target in setup.targets:
            found = (means or {}).get(target.label)
            cells = [
                text.model_name(target.label, names),
                fitted(target.protocol, protocols, MUTED),
                text.score_bar(found and found.overall, min(40, width - names - protocols - 16)),
                line("…", MUTED) if means is None else text.overall(found),
            ]
            lines.append(Content("  ").join(cells))
        if run.status == "incomplete":
            left = f"{run.unscored:,} of {counted(run.planned, 'conversation')} unscored."
            lines.append(line(f"{left} Press R to resume.", MIDDLING))
        facts = {
            "Label": setup.label,
            "Stopped": "; ".join(
                f"{one.label} ({one.stopped.why})" for one in setup.targets if one.stopped
            ),
            "Started": text.local_time(run.created),
            "Suites": ", ".join(f"{suite.name} ({suite.scenarios})" for suite in setup.suites),
            "Variants": ", ".join(setup.variants),
            "Trials": str(setup.trials),
            "Tools": "executed for real" if setup.executes_tools else "",
            "Judge": ", ".join(f"{one.label} by {one.method}" for one in setup.judges)
            or "none: the rules score it",
            "Escalate": setup.larger_judge.label if setup.larger_judge else "",
            "Tester": setup.tester or "",
            "Command": setup.command,
            "Notes": " ".join(setup.notes),
        }
        listed = [
            Block(line(value), fitted(label, 10, MUTED), hangs=True)
            for label, value in facts.items()
            if value
        ]
        return [*lines, Block(), *listed]


def _columns(width: int, *cells: Content) -> Content:
    """A narrow screen leaves out the date, the suites and the judge."""
    sizes = [4, 17, 13, 12, 9, 0, 18, 22] if width >= _WIDE else [4, 0, 13, 12, 9, 0, 0, 0]
    sizes[5] = width - sum(sizes) - sum(map(bool, sizes))
    return Content(" ").join(fitted(c, size) for c, size in zip(cells, sizes, strict=True) if size)
