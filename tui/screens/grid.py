"""Who failed what: scenarios by models, and two transcripts of a scenario side by side."""

from functools import partial

from textual import events
from textual.actions import SkipAction
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content

from tooljudge.analysis.grid import Grid, GridRow, Trial
from tooljudge.report.sections import grid as words
from tooljudge.store.records import Run
from tooljudge.tui.filters import Filter
from tooljudge.tui.messages import Review
from tooljudge.tui.screens.page import ZOOM, Page
from tooljudge.tui.session import Session
from tooljudge.tui.text import BAD, GOOD, MIDDLING, MUTED, fitted, line, model_name, widest
from tooljudge.tui.widgets.lines import Reader, Rows
from tooljudge.tui.widgets.pair import TranscriptPair

_STYLES = {"succeeded": GOOD, "failed": f"bold {BAD}", "mixed": MIDDLING}
_LEAST_CELL, _LEAST_NAMED_CELL, _LONGEST_NAME = 9, 14, 40
_LEGEND_LINES = 4


class GridRows(Rows[GridRow]):
    """Its cursor has a column too. Where the models do not all fit, those in view follow it."""

    BINDINGS = [
        Binding("left", "shift(-1)", show=False),
        Binding("right", "shift(1)", show=False),
    ]

    def __init__(self) -> None:
        super().__init__(words.TITLE, self._row, self._heading, id="cells")
        self.grid = Grid((), ())
        self.column = 0
        self._with_suite = False
        self._names = 0

    def use(self, grid: Grid) -> None:
        self.grid, self._with_suite = grid, words.has_several_suites(grid.rows)
        self.column = max(min(self.column, len(grid.columns) - 1), 0)
        self._names = widest(["Scenario", *map(self.name_of, grid.rows)], _LONGEST_NAME) + 1

    def name_of(self, row: GridRow) -> str:
        return words.row_name(row, with_suite=self._with_suite)

    def action_shift(self, step: int) -> None:
        if 0 <= self.column + step < len(self.grid.columns):
            self.column += step
            self.refresh()
            self.post_message(self.Moved())

    def on_click(self, event: events.Click) -> None:
        """A click on another cell of the cursor's row moves there, and does not open it."""
        names, size, shown = self._measure(self.scrollable_content_region.width - 1)
        if (offset := event.get_content_offset(self)) and offset.x > names:
            column = shown.start + (offset.x - 1 - names) // size
            if column in shown and column != self.column:
                self.action_shift(column - self.column)
                if offset.y - 1 + self.scroll_offset.y == self.cursor:
                    event.prevent_default()

    def _measure(self, width: int) -> tuple[int, int, range]:
        """The widths of a scenario's name and of a cell, and the columns in view."""
        count = max(len(self.grid.columns), 1)
        names = min(self._names, max(width - count * _LEAST_CELL, width // 3))
        longest = widest([one.name for one in self.grid.columns], _LONGEST_NAME) + 4
        size = max(min((width - names) // count, longest), _LEAST_CELL)
        fitting = max((width - names) // size, 1)
        start = self.column // fitting * fitting
        return names, size, range(start, min(start + fitting, len(self.grid.columns)))

    def _heading(self, width: int) -> Content:
        names, size, shown = self._measure(width)
        cells = [fitted("Scenario", names)]
        for at in shown:
            title = f"{at + 1}"
            if size >= _LEAST_NAMED_CELL:
                name = model_name(self.grid.columns[at].name, size - len(title) - 2)
                title += f" {name.plain.rstrip()}"
            cells.append(fitted(Content(title.center(size - 1)), size))
        return Content().join(cells)

    def _row(self, row: GridRow, width: int) -> Content:
        names, size, shown = self._measure(width)
        cells = [model_name(self.name_of(row), names - 1) + " "]
        for at in shown:
            cell = row.cells[at]
            text, style = words.cell_text(cell), _STYLES.get(cell.outcome, MUTED)
            if row is self.current and at == self.column:
                style += " reverse"
            cells.append(fitted(Content.styled(text.center(size - 1), style), size - 1) + " ")
        return Content().join(cells)


class GridScreen(Page):
    PAGE = "grid"
    ABOUT = (
        "Each scenario by each model: ✓ succeeded, ✗ failed, and counts where trials differ. An "
        "open one waits for a judge or for you, and an unscored one for the run to be finished. "
        "The arrows move. Enter opens the cell's transcript beside that of a model with the "
        "opposite outcome, if there is one, and Esc goes back to the grid."
    )
    AUTO_FOCUS = "#cells"
    BINDINGS = [
        Binding("f", "narrow", "Disagreements", tooltip="Only where the models differ, or all"),
        Binding("b", "rival", "Beside", tooltip="Put the next model's transcript on the right"),
        Binding("j", "step(1)", "Next", tooltip="The next scenario"),
        Binding("k", "step(-1)", "Previous", show=False, tooltip="The one before"),
        Binding("e", "review", "Evidence", tooltip="Review this cell's conversation"),
        Binding("f5", "reload", "Reload", show=False, tooltip="Show what has been played since"),
        ZOOM,
        Binding("escape", "close", show=False),
    ]

    def __init__(self, session: Session, run: int) -> None:
        super().__init__(session, run)
        self.legend = Reader(id="legend")
        self.legend.can_focus = False
        self.cells = GridRows()
        self.pair = TranscriptPair()
        self._run = run
        self._is_narrowed = False
        self._rival = 0

    def body(self) -> ComposeResult:
        yield from (self.legend, self.cells, self.pair)

    def on_mount(self) -> None:
        self.cells.empty = "Loading…"

    def load(self) -> None:
        evaluator, run = self.evaluator, self._run
        self.fetch("grid", lambda: (evaluator.stored_run(run), evaluator.grid(run)), self._show)

    def action_reload(self) -> None:
        self.load()

    def _show(self, found: tuple[Run, Grid]) -> None:
        run, grid = found
        self.tabs.show(run)
        self.cells.use(grid)
        self._list()

    def _list(self) -> None:
        grid, before = self.cells.grid, self.cells.current
        rows = grid.disagreements if self._is_narrowed else grid.rows
        same = (at for at, row in enumerate(rows) if before and _key(row) == _key(before))
        self.cells.show(rows, next(same, 0), empty="The models disagree on no scenario.")
        self.cells.border_title = "Where the models disagree" if self._is_narrowed else words.TITLE
        self.on_rows_moved()

    @property
    def _trial(self) -> Trial | None:
        row = self.cells.current
        return row.cells[self.cells.column].shown if row else None

    def on_rows_moved(self) -> None:
        grid, count = self.cells.grid, len(self.cells.rows)
        place = f"{self.cells.cursor + 1:,} of {count:,}" if count else ""
        if len(grid.columns) > 1 and count and not self._is_narrowed:
            place += f" · they disagree on {len(grid.disagreements):,}"
        self.cells.border_subtitle = place
        self.legend.show(partial(_legend, grid, self.cells.column))
        self._rival = 0
        self._read_pair()

    def _read_pair(self) -> None:
        if (row := self.cells.current) is None or (trial := self._trial) is None:
            self.drop("pair")
            self.pair.clear()
            self.pair.readers[0].hint("This model did not play this scenario." if row else "")
            return
        rivals = row.rivals(trial)
        shown = [trial, rivals[self._rival % len(rivals)]] if rivals else [trial]
        titles = [words.trial_name(self.cells.grid, row, one) for one in shown]
        read = self.evaluator.conversation
        show = partial(self.pair.show, titles=titles)
        self.fetch("pair", lambda: [read(one.conversation) for one in shown], show)

    def on_rows_chosen(self) -> None:
        self.add_class("reading")
        self.pair.readers[0].focus()

    def action_close(self) -> None:
        if not self.has_class("reading"):
            raise SkipAction
        self.remove_class("reading")
        self.cells.focus()

    def action_narrow(self) -> None:
        self._is_narrowed = not self._is_narrowed
        self._list()

    def action_rival(self) -> None:
        if self.has_class("reading") or self.pair.display:
            self._rival += 1
            self._read_pair()
        else:
            self.on_rows_chosen()

    def action_step(self, step: int) -> None:
        self.cells.action_move(step)

    def action_review(self) -> None:
        if trial := self._trial:
            model = self.cells.grid.columns[trial.column].name
            self.post_message(Review(Filter(model=model, conversation=trial.conversation)))


def _key(row: GridRow) -> tuple[str, str, str]:
    return row.suite, row.scenario, row.variant


def _legend(grid: Grid, cursor: int, width: int) -> list[Content]:
    """The models by number. If they take too many lines, those around the cursor's are shown."""
    lines: list[Content] = []
    own = 0
    for at, column in enumerate(grid.columns):
        entry = line(f"{at + 1} {column.name}", "bold" if at == cursor else MUTED)
        if column.misfit:
            entry += " " + line(f"({column.misfit})", MIDDLING)
        if lines and lines[-1].cell_length + 3 + entry.cell_length <= width:
            lines[-1] += "   " + entry
        else:
            lines.append(entry)
        own = len(lines) - 1 if at == cursor else own
    start = own // _LEGEND_LINES * _LEGEND_LINES
    return lines[start : start + _LEGEND_LINES]
