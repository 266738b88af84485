"""Models by rubrics. Each cell has a number and a bar, so colour is never the only signal."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rich.style import Style
from rich.text import Text
from textual.color import Color, Gradient
from textual.coordinate import Coordinate
from textual.widgets import DataTable

from tooljudge.analysis.statistics import TOP_SCORE, Estimate
from tooljudge.analysis.statistics.means import Means
from tooljudge.analysis.summary.build import rubric_titles
from tooljudge.analysis.summary.schema import Report
from tooljudge.report.sections import numbers
from tooljudge.store.records import Run
from tooljudge.tui.text import fitted, is_partial, mean_of, model_name, rubric_name, widest

MODEL, OVERALL, SUCCESS = "=model", "=overall", "=success"
"""The ids of the other columns. They cannot clash, as no rubric's id starts with `=`."""
NO_SCORE = "?"
_LEVELS = "▁▂▃▄▅▆▇█"
_ROOMY = 9
_HEAT = {
    True: Gradient.from_colors("#7a2632", "#6e5420", "#1c6650"),
    False: Gradient.from_colors("#f5a9a9", "#f8e3a3", "#9ddcc0"),
}


class HeatMapCell(NamedTuple):
    """One cell, as the report writes it."""

    text: str
    share: float | None = None
    """The value as a share of its scale, as are `low` and `high`."""
    interval: str = ""
    low: float | None = None
    high: float | None = None
    coverage: str = ""
    ranking_value: float | None = None
    """What it is sorted by: its worst case, where it is a range."""


class HeatMapData(NamedTuple):
    titles: dict[str, str]
    """The title of each column, by its id."""
    tiles: dict[str, dict[str, HeatMapCell]]
    """By model, then by column."""


def board_of_means(run: Run, means: Mapping[str, Means]) -> HeatMapData:
    """The first paint, which has neither intervals nor success."""
    rubrics = rubric_titles([run], (found.rubrics for found in means.values()))
    tiles = {}
    for target in run.setup.targets:
        found = means.get(target.label, Means({}, None))
        tiles[target.label] = {
            OVERALL: _mean(mean_of(found), is_partial(found)),
            **{key: _mean(mean_of(found, key)) for key in rubrics},
        }
    return HeatMapData({OVERALL: "Overall", **rubrics}, tiles)


def awaiting_success(board: HeatMapData) -> HeatMapData:
    """Adds an empty success column, so that nothing moves when the report fills it."""
    tiles = {model: {SUCCESS: HeatMapCell("…"), **row} for model, row in board.tiles.items()}
    return HeatMapData({SUCCESS: "Success", **board.titles}, tiles)


def board_of_report(report: Report) -> HeatMapData:
    success = {one.model: one.success_rate for one in report.ranking}
    tiles = {
        model.model: {
            SUCCESS: _estimate(success[model.name], is_rate=True),
            OVERALL: _estimate(model.overall_estimate, bool(model.overall_lacks)),
            **{key: _estimate(found) for key, found in model.rubrics.items()},
        }
        for model in report.models
    }
    return HeatMapData({SUCCESS: "Success", OVERALL: "Overall", **report.rubrics}, tiles)


def _mean(found: Estimate, partial: bool = False) -> HeatMapCell:
    is_shown = found.mean is not None and not (partial or found.distrusted)
    share = (found.mean or 0) / TOP_SCORE if is_shown else None
    return HeatMapCell(numbers.mean_text(found, partial), share)


def _estimate(found: Estimate, partial: bool = False, *, is_rate: bool = False) -> HeatMapCell:
    if found.mean is None or found.low is None or found.high is None:
        return _mean(found)
    if partial or found.distrusted:
        return _mean(found, partial)._replace(ranking_value=found.ranking_value)
    cell = numbers.rate_cell(found) if is_rate else numbers.score_cell(found, partial)
    top = 1 if is_rate else TOP_SCORE
    share, low, high = (value / top for value in (found.mean, found.low, found.high))
    text, coverage = cell.text.replace("% to ", "–"), numbers.coverage(found)
    return HeatMapCell(text, share, cell.detail, low, high, coverage, found.ranking_value)


def _room_for(tile: HeatMapCell) -> int:
    return 0 if tile.share is None else len(tile.text) + 1


class HeatMap(DataTable[Text]):
    def __init__(self, title: str, *, id: str, has_cursor: bool = False) -> None:
        super().__init__(
            id=id, cell_padding=0, fixed_columns=1, cursor_background_priority="css", classes="pane"
        )
        self.border_title, self.cursor_type = title, "cell" if has_cursor else "none"
        self.board = HeatMapData({}, {})
        self.models: list[str] = []
        self.sorted_by: tuple[str, bool] | None = None
        """A column, and whether it descends."""
        self._keys: list[str] = []
        self._drawn_at = 0

    @property
    def place(self) -> tuple[str, str] | None:
        """The model and the column under the cursor."""
        row, column = self.cursor_coordinate
        return (self.models[row], self._keys[column]) if self.models else None

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self._draw())

    def on_resize(self) -> None:
        if self.outer_size.width != self._drawn_at:
            self._draw()

    def show(self, board: HeatMapData) -> None:
        if board != self.board:
            self.board = board
            self._draw()

    def sort_by(self, column: str) -> None:
        """Best first, then worst first, then by family again. Names go from A."""
        first = column != MODEL
        if self.sorted_by == (column, not first):
            self.sorted_by = None
        else:
            self.sorted_by = (column, not first if self.sorted_by == (column, first) else first)
        self._draw()

    def on_data_table_header_selected(self, event: DataTable.HeaderSelected) -> None:
        self.sort_by(self._keys[event.column_index])

    def _ordered(self) -> list[str]:
        tiles = self.board.tiles
        if self.sorted_by is None:
            return list(tiles)
        column, descending = self.sorted_by
        if column == MODEL:
            return sorted(tiles, key=str.casefold, reverse=descending)
        shares = {
            name: row.get(column, HeatMapCell("")).ranking_value for name, row in tiles.items()
        }
        known = {name: share for name, share in shares.items() if share is not None}
        ranked = sorted(known, key=known.__getitem__, reverse=descending)
        return ranked + [name for name in tiles if name not in known]

    def _draw(self) -> None:
        place, self._drawn_at = self.place, self.outer_size.width
        self.models, self._keys = self._ordered(), [MODEL, *self.board.titles]
        self.clear(columns=True)
        if not self.models:
            return
        room = self._drawn_at - self.styles.gutter.width - 1
        # A figure that is cut would read as another, so the table scrolls instead.
        needs = {
            key: max(6, *(_room_for(row[key]) for row in self.board.tiles.values()))
            for key in self.board.titles
        }
        names = max(widest(self.models, min(40, max(room - sum(needs.values()) - 1, 14))), 6) + 1
        width = next(
            (
                even
                for even in range(14, 6, -1)
                if names + sum(max(even, need) for need in needs.values()) <= room
            ),
            6,
        )
        widths = [max(width, need) for need in needs.values()]
        names = max(names, min(room - sum(widths), names + 8))
        indent = " " if width >= _ROOMY else ""
        for key, size in zip(self._keys, [names, *widths], strict=True):
            self.add_column(self._header(key, size, indent), width=size)
        has_intervals = width >= _ROOMY and any(
            tile.interval for row in self.board.tiles.values() for tile in row.values()
        )
        for model in self.models:
            cells = [self.board.tiles[model][key] for key in self.board.titles]
            name = Text(indent + model_name(model, names - 1).plain, no_wrap=True)
            self.add_row(
                name, *self._cells(cells, widths, has_intervals), height=2 if has_intervals else 1
            )
        model, column = place or (self.models[0], OVERALL)
        self.cursor_coordinate = Coordinate(
            self.models.index(model) if model in self.models else 0,
            self._keys.index(column) if column in self._keys else 1,
        )

    def _header(self, key: str, width: int, indent: str) -> Text:
        arrow = {(key, False): "↑", (key, True): "↓"}.get(self.sorted_by or ("", False), "")
        if key == MODEL:
            return Text(f"{indent}Model{arrow}")
        own = {
            OVERALL: "Overall" if width > 7 else "All",
            SUCCESS: "Success" if width > 7 else "Succ",
        }
        name = fitted(own.get(key) or rubric_name(key, width - 1), width - 1).plain.rstrip()
        if width >= _ROOMY:
            return Text(" " + (name + arrow).center(width - 1), no_wrap=True)
        return Text((arrow or " ") + name, no_wrap=True)

    def _cells(
        self, row: Sequence[HeatMapCell], widths: Sequence[int], has_intervals: bool
    ) -> list[Text]:
        dark = self.app.current_theme.dark
        ink = Color.parse("#f4f6f8" if dark else "#14181f")
        cells = []
        for tile, width in zip(row, widths, strict=True):
            if tile.share is None:
                text = tile.text if len(tile.text) < width else NO_SCORE
                cells.append(Text(" " + text.center(width - 1), Style(dim=True), no_wrap=True))
                continue
            heat = _HEAT[dark].get_color(tile.share)
            level = _LEVELS[round(tile.share * (len(_LEVELS) - 1))]
            cell = Text(style=Style(color=ink.rich_color, bgcolor=heat.rich_color), no_wrap=True)
            # The bar stands at the cell's edge, where bars line up and stay clear of the digits.
            cell.append(level, Style(color=heat.blend(ink, 0.4).rich_color))
            aligned = tile.text.center if min(widths) >= _ROOMY else tile.text.ljust
            cell.append(aligned(width - 1), Style(bold=True))
            if has_intervals:
                soft = Style(color=heat.blend(ink, 0.75).rich_color)
                interval = tile.interval if len(tile.interval) < width else ""
                cell.append("\n " + interval.center(width - 1), soft)
            cells.append(cell)
        return cells
