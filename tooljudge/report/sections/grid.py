"""The words of the grid of scenarios by models, which the HTML report and the TUI share."""

from collections.abc import Sequence

from tooljudge.analysis.grid import Grid, GridCell, GridRow, Trial
from tooljudge.report.sections.numbers import scenario_name

TITLE = "Who failed what"
_MARKS = {"succeeded": "✓", "failed": "✗", "absent": ""}


def cell_text(cell: GridCell) -> str:
    """Trials that differ are counted."""
    if cell.outcome != "mixed":
        return _MARKS.get(cell.outcome, cell.outcome)
    succeeded, failed = cell.count("succeeded"), cell.count("failed")
    unknown = len(cell.trials) - succeeded - failed
    counts = {"✓": succeeded, "✗": failed, "?": unknown}
    return " ".join(f"{count}{mark}" for mark, count in counts.items() if count)


def row_name(row: GridRow, *, with_suite: bool) -> str:
    name = scenario_name(row.scenario, row.variant)
    return f"{row.suite}: {name}" if with_suite and row.suite else name


def has_several_suites(rows: Sequence[GridRow]) -> bool:
    return len({row.suite for row in rows}) > 1


def trial_name(grid: Grid, row: GridRow, trial: Trial) -> str:
    name = grid.columns[trial.column].name
    return f"{name}, trial {trial.number}" if len(row.cells[trial.column].trials) > 1 else name
