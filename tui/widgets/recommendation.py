"""Which model to run: the recommendation, the ranking, and the failures of the cursor's model."""

from collections.abc import Iterator, Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Container
from textual.content import Content

from tooljudge.analysis.gates import Gate
from tooljudge.analysis.ranking import Ranked
from tooljudge.analysis.summary.schema import Failure, Report
from tooljudge.plaintext import percent
from tooljudge.report.document import Bullets, Cell, Paragraph, Table, as_cell
from tooljudge.report.sections import frontier, numbers, recommendation
from tooljudge.report.sections.logs import brief_causes
from tooljudge.tui.filters import PLAIN, Filter
from tooljudge.tui.gates import gate_lines, gate_summary
from tooljudge.tui.messages import Review
from tooljudge.tui.text import GOOD, MIDDLING, MUTED, line, model_name, widest
from tooljudge.tui.widgets.chart import chart_lines
from tooljudge.tui.widgets.heatmap import HeatMapCell
from tooljudge.tui.widgets.lines import Reader, Rows

_SHORTEST_NAME = 12
_SHORT_TITLES = {recommendation.CHANCE: "Best?"}


class RecommendationPane(Container):
    def __init__(self) -> None:
        super().__init__(id="recommendation")
        self.advice = Reader(id="advice")
        self.advice.hint("Working out the ranking…")
        self.ranking: Rows[Ranked] = Rows("Ranking", self._row, self._header, id="ranking")
        self.failures = Rows("Commonest failures", _failure, id="failures")
        self.chart = Reader(f"{frontier.TITLE} (◆ on the frontier)", id="frontier")
        self._report: Report | None = None
        self._lines: dict[int, list[str]] = {}
        """The lines of the ranking, cached by the width that they fit."""

    def compose(self) -> ComposeResult:
        yield from (self.advice, self.ranking, self.failures, self.chart)

    def show(self, report: Report, gates: Sequence[Gate]) -> None:
        chosen = self.ranking.current.model if self.ranking.current else report.recommended
        self._report, self._lines = report, {}
        style = f"bold {GOOD if report.recommended else MIDDLING}"
        step = report.recommendation.next_step
        texts = [
            *filter(None, [gate_summary(gates)]),
            *_opening(report, style),
            *(line(f"! {warning}", f"bold {MIDDLING}") for warning in report.warnings),
            *gate_lines(gates),
            *([line("Next:", style) + " " + line(step)] if step else []),
            *(line(note, MUTED) for note in report.recommendation.notes),
        ]
        self.advice.show(texts)
        names = [one.model for one in report.ranking]
        self.ranking.show(report.ranking, names.index(chosen) if chosen in names else 0)
        self.on_rows_moved()

    def on_rows_chosen(self) -> None:
        if self.failures.has_focus and (failure := self.failures.current):
            place = failure.example
            wanted = Filter(model=place.model, variant=PLAIN, conversation=place.conversation)
            self.post_message(Review(wanted))
        elif self.ranking.current:
            self.post_message(Review(Filter(model=self.ranking.current.model)))

    def on_rows_moved(self) -> None:
        if not (self._report and (chosen := self.ranking.current)):
            return
        failures = next(one.failures for one in self._report.models if one.name == chosen.model)
        self.failures.border_subtitle = line(chosen.model)
        if failures is not self.failures.rows:
            self.failures.show(failures, empty="None found.")
        chart = frontier.frontier_of(self._report)
        points = sorted(chart.points if chart else (), key=lambda point: point.gigabytes)
        column = {point.name: _tile(point) for point in points}
        self.chart.set_class(not points, "empty")
        self.chart.show(partial(chart_lines, column, chosen.model, is_rate=True))

    def _header(self, width: int) -> Content:
        return Content(self._fitted(width)[0]) if self._report else Content()

    def _row(self, one: Ranked, width: int) -> Content:
        text = Content(self._fitted(width)[1 + self.ranking.rows.index(one)])
        is_chosen = self._report and one.model == self._report.recommended
        return text.stylize(f"bold {GOOD}") if is_chosen else text

    def _fitted(self, width: int) -> list[str]:
        if self._report and width not in self._lines:
            self._lines[width] = _ranking_lines(recommendation.ranking_table(self._report), width)
        return self._lines[width]


def _opening(report: Report, style: str) -> Iterator[Content]:
    """Logs open with what went wrong, as their report does."""
    for block in brief_causes(report.logs) if report.logs else [recommendation.answer(report)]:
        if isinstance(block, Paragraph):
            yield line(block.lead, style) + " " + line(block.text)
        elif isinstance(block, Bullets):
            yield from (line(f"• {item}") for item in block.items)


def _ranking_lines(table: Table, width: int) -> list[str]:
    """One line for a row. Intervals go first, then spare columns, and then the names' middles."""
    cells = zip(*([as_cell(one) for one in row] for row in table.rows), strict=True)
    given = dict(zip(table.header, cells, strict=False))
    roomy = {title: [title, *(one.bracketed for one in column)] for title, column in given.items()}
    tight = {
        title: [_SHORT_TITLES.get(title, title), *(_brief(title, one) for one in column)]
        for title, column in given.items()
    }

    def spare(columns: dict[str, list[str]]) -> int:
        return width + 2 - sum(widest(column, width) + 2 for column in columns.values())

    columns = roomy if spare(roomy) >= 0 else tight
    for title in recommendation.LEAST_NEEDED:
        if spare(columns) < 0:
            columns.pop(title, None)
    sizes = {title: widest(column, width) for title, column in columns.items()}
    if spare(columns) < 0 and "Model" in sizes:
        sizes["Model"] = max(sizes["Model"] + spare(columns), _SHORTEST_NAME)
    padded = ([model_name(one, sizes[title]).plain for one in columns[title]] for title in sizes)
    return ["  ".join(row) for row in zip(*padded, strict=True)] or [""]


def _brief(title: str, cell: Cell) -> str:
    """A note on memory says that the model does not fit."""
    if title == "Memory" and cell.detail:
        return f"{cell.text}, does not fit"
    return cell.text


def _failure(failure: Failure, width: int) -> Content:
    example = numbers.conversation_name(failure.example)
    count = Content.styled(f"{failure.conversations:>4,}× ", "bold")
    return count + line(failure.meaning) + " " + line(example, MUTED)


def _tile(point: frontier.Point) -> HeatMapCell:
    size = recommendation.memory(point.gigabytes * 1e9, is_file=point.is_file)
    note = percent(point.success) + (" ◆" if point.on_frontier else "")
    return HeatMapCell(size, point.success, note, point.low, point.high)
