"""A run's recommendation, its scores, and how far they can be believed."""

import threading
from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.content import Content
from textual.widgets import DataTable

from tooljudge.analysis.gates import Gate
from tooljudge.analysis.statistics.means import Means
from tooljudge.analysis.summary.schema import Report
from tooljudge.plaintext import percent
from tooljudge.report.sections import numbers
from tooljudge.report.sections.judging import scorer_lines
from tooljudge.report.sections.scores import legend
from tooljudge.store.records import Run
from tooljudge.tui.filters import PLAIN, Filter
from tooljudge.tui.gates import gates_of
from tooljudge.tui.messages import Review
from tooljudge.tui.screens.page import DISPUTES, EXPORT, JUDGE, RESUME, Page
from tooljudge.tui.session import Session
from tooljudge.tui.text import ACCENT, MIDDLING, MUTED, VERDICT_STYLES, fitted, line, widest
from tooljudge.tui.widgets.chart import chart_lines
from tooljudge.tui.widgets.heatmap import (
    MODEL,
    NO_SCORE,
    OVERALL,
    SUCCESS,
    HeatMap,
    awaiting_success,
    board_of_means,
    board_of_report,
)
from tooljudge.tui.widgets.lines import Reader
from tooljudge.tui.widgets.recommendation import RecommendationPane

_ONE_REPORT_AT_A_TIME = threading.Lock()


class ScoreboardScreen(Page):
    PAGE = "scoreboard"
    ABOUT = (
        "It opens on the ranking, with the failures of the cursor's model. Enter opens a model's "
        "conversations, or a failure's example. v turns to the scores by rubric, and back. "
        "Each score is a mean over the plain scenarios, from 0 to 5, as in the report. The chart "
        "shows the cursor's column with its 95% intervals; n counts scenarios. Overall is the "
        f"mean of the rubric means. N/A: no scenario tests this. {NO_SCORE} or unscored: it "
        "applies but has no score, which is not a zero. ≤ is at most. A range holds however the "
        "unscored or open conversations turn out, and is sorted by its low end."
    )
    AUTO_FOCUS = "#ranking"
    BINDINGS = [
        Binding(
            "enter",
            "open",
            "Open",
            show=False,
            priority=True,
            tooltip="Its conversations, worst first",
        ),
        Binding("v", "view", "View", tooltip="The ranking, or the scores by rubric"),
        Binding("o", "sort", "Sort", tooltip="Sort by this column: down, up, then by family"),
        DISPUTES,
        JUDGE,
        EXPORT,
        RESUME,
    ]

    def __init__(self, session: Session, run: int) -> None:
        super().__init__(session, run)
        self.recommendation = RecommendationPane()
        self.scores = HeatMap("Scores", id="scores", has_cursor=True)
        self.chart = Reader(id="chart")
        self.notes = Reader("How far to trust it", id="notes")
        self.report: Report | None = None
        self._run = run
        self._seen: tuple[Run, dict[str, Means], int] | None = None

    def body(self) -> ComposeResult:
        yield self.recommendation
        yield self.scores
        with Container(id="below"):
            yield self.chart
            yield self.notes

    def load(self) -> None:
        evaluator, run = self.evaluator, self._run
        self.fetch(
            "means", lambda: (evaluator.stored_run(run), evaluator.means(run)), self._show_means
        )

    def tick(self) -> None:
        running = self._seen and self._seen[0].status == "running"
        if running and self.is_due("means") and self.is_due("report"):
            self.load()

    def _show_means(self, found: tuple[Run, dict[str, Means]]) -> None:
        run, means = found
        if self._seen == (run, means, self.session.overrides_made):
            return
        self._seen = (run, means, self.session.overrides_made)
        self.tabs.show(run)
        # While a run goes on, the last report stands until the next, so the table does not blink.
        if self.report is None or run.status != "running":
            self.scores.show(awaiting_success(board_of_means(run, means)))
            self.notes.hint("Working out the intervals…")
            self._show_chart()
        self.fetch("report", partial(self._report, run, self._seen), self._show_report)

    def _report(self, run: Run, seen: object) -> tuple[Report, list[Gate]] | None:
        """A report cannot be cancelled, so those that are overtaken while they wait are skipped."""
        with _ONE_REPORT_AT_A_TIME:
            if seen is not self._seen or not self.is_running:
                return None
            report = self.evaluator.report(run.id)
            return report, gates_of(self.evaluator, run, report)

    def _show_report(self, found: tuple[Report, list[Gate]] | None) -> None:
        if found is None:
            return
        report, gates = found
        self.report = report
        self.recommendation.show(report, gates)
        self.scores.show(board_of_report(report))
        self.notes.show(_notes(report))
        self._show_chart()

    @on(DataTable.CellHighlighted)
    def _show_chart(self) -> None:
        if place := self.scores.place:
            board, (model, key) = self.scores.board, place
            key = OVERALL if key == MODEL else key
            column = {name: board.tiles[name][key] for name in self.scores.models}
            has_intervals = any(tile.interval for tile in column.values())
            interval = ", with 95% intervals" if has_intervals else ""
            self.chart.border_title = line(board.titles[key] + interval)
            self.chart.show(partial(chart_lines, column, model, is_rate=key == SUCCESS))
            row = self.scores.models.index(model)
            # The axis follows the last model.
            self.chart.keep_in_view(row + (row == len(column) - 1))

    def action_view(self) -> None:
        self.toggle_class("detailed")
        (self.scores if self.has_class("detailed") else self.recommendation.ranking).focus()
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "sort" or self.has_class("detailed")

    def action_sort(self) -> None:
        if place := self.scores.place:
            self.scores.sort_by(place[1])
            self._show_chart()

    @on(DataTable.CellSelected)
    def action_open(self) -> None:
        if not self.has_class("detailed"):
            self.recommendation.on_rows_chosen()
            return
        if not (place := self.scores.place) or not self._seen:
            return
        model, key = place
        rubric = "" if key in (MODEL, OVERALL, SUCCESS) else key
        variant = PLAIN if self._seen[0].setup.variants and key != MODEL else ""
        self.post_message(Review(Filter(model=model, rubric=rubric, variant=variant)))


def _notes(report: Report) -> list[Content]:
    lines = [line(f"! {warning}", f"bold {MIDDLING}") for warning in report.warnings]
    lines += map(line, scorer_lines(report))
    notes = legend(report)
    lines += [line(note, MUTED) for note in [*report.runs[0].notes, *notes]]
    if report.base_comparisons:
        lines += [Content(), line("Each build against its base", f"bold {ACCENT}")]
    for entry in report.base_comparisons:
        verdict = entry.comparison.verdict
        lines.append(
            line(f"{entry.model} (B) against {entry.base}:")
            + " "
            + line(f"{verdict}.", f"bold {VERDICT_STYLES.get(verdict, MIDDLING)}")
            + " "
            + line(entry.comparison.reason, MUTED)
        )
    judging = report.runs[0].judging
    if judging.against_rules:
        lines += [Content(), line("Judge against rules", f"bold {ACCENT}")]
    names = widest(list(report.rubrics.values()), 24) + 1
    for rubric, found in judging.against_rules.items():
        kappa = numbers.kappa_text(found.kappa)
        equal = "" if found.exact is None else f", {percent(found.exact)} equal"
        title = fitted(report.rubrics.get(rubric, rubric), names)
        lines.append(title + line(f"kappa {kappa}{equal}, n={found.n:,}", MUTED))
    return lines
