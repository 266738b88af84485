"""One column of the scoreboard: a dot for each model's mean, on the line of its interval."""

from collections.abc import Mapping

from textual.content import Content

from tooljudge.analysis.statistics import TOP_SCORE
from tooljudge.tui.text import FAINT, MUTED, fitted, line, model_name, tone, widest
from tooljudge.tui.widgets.heatmap import HeatMapCell

_SCORE_TICKS = ("0", "1", "2", "3", "4", "5")
_RATE_TICKS = ("0", "25", "50", "75", "100")


def chart_lines(
    column: Mapping[str, HeatMapCell], chosen: str, width: int, *, is_rate: bool
) -> list[Content]:
    names = widest(list(column), width // 3)
    notes = {name: _note(tile) for name, tile in column.items()}
    after = min(max((note.cell_length for note in notes.values()), default=0), width // 3 + 4)
    ticks = _RATE_TICKS if is_rate else _SCORE_TICKS
    # A whole number of cells between ticks keeps them evenly spaced.
    step = max((width - names - after - 7) // (len(ticks) - 1), 1)
    span = step * (len(ticks) - 1)
    rows = [
        Content("  ").join(
            [
                ("▸" if name == chosen else " ")
                + model_name(name, names, "bold" if name == chosen else ""),
                _plot(tile, span, step),
                fitted(notes[name], after),
            ]
        )
        for name, tile in column.items()
    ]
    axis = "".join(tick.ljust(step) for tick in ticks).rstrip() + ("%" if is_rate else "")
    rows.append(" " * (names + 3) + Content.styled(axis, MUTED))
    return [fitted(row, width) for row in rows]


def _note(tile: HeatMapCell) -> Content:
    details = [tile.interval, tile.coverage and f"n={tile.coverage}"]
    return line(tile.text, "bold") + " " + line(" ".join(details), MUTED)


def _plot(tile: HeatMapCell, span: int, step: int) -> Content:
    cells = [("┊" if at % step == 0 else " ", FAINT) for at in range(span + 1)]
    if tile.share is not None:
        style = tone(tile.share * TOP_SCORE)
        if tile.low is not None and tile.high is not None:
            low, high = round(tile.low * span), round(tile.high * span)
            cells[low : high + 1] = [("─", style)] * (high + 1 - low)
            cells[low], cells[high] = ("├", style), ("┤", style)
        cells[round(tile.share * span)] = ("●", style)
    return Content.assemble(*cells)
