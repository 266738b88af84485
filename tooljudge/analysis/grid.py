"""Who failed what: scenarios by models, for the HTML report and the terminal interface."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from tooljudge.analysis.choice import limits_of
from tooljudge.analysis.comparison.sides import stored_side
from tooljudge.analysis.footprint import misfits
from tooljudge.analysis.summary.families import build_order
from tooljudge.store import Store
from tooljudge.store.records import Result

Outcome = Literal["succeeded", "failed", "mixed", "open", "unscored", "absent"]


class Entrant(NamedTuple):
    """A model of a run, under the name that a report gives it."""

    name: str
    run: int
    label: str


class Trial(NamedTuple):
    conversation: int
    column: int
    number: int
    outcome: Outcome

    def contradicts(self, other: "Trial") -> bool:
        return {self.outcome, other.outcome} == {"succeeded", "failed"}


_ByTask = dict[str | None, list[Trial]]


@dataclass(frozen=True)
class GridCell:
    trials: tuple[Trial, ...]
    """Empty where the model was not given the scenario, or was stopped before it."""

    def count(self, outcome: Outcome) -> int:
        return sum(trial.outcome == outcome for trial in self.trials)

    @property
    def share(self) -> float | None:
        """The successes among the trials whose outcome is known."""
        known = self.count("succeeded") + self.count("failed")
        return self.count("succeeded") / known if known else None

    @property
    def outcome(self) -> Outcome:
        outcomes = {trial.outcome for trial in self.trials}
        if self.share is None and outcomes:
            return "unscored" if "unscored" in outcomes else "open"
        return "mixed" if len(outcomes) > 1 else next(iter(outcomes), "absent")

    @property
    def shown(self) -> Trial | None:
        """The trial that the cell opens: one that failed, if any did."""
        order = ("failed", "succeeded", "open", "unscored")
        return min(self.trials, key=lambda trial: order.index(trial.outcome), default=None)


@dataclass(frozen=True)
class GridRow:
    suite: str
    scenario: str
    variant: str
    cells: tuple[GridCell, ...]

    @cached_property
    def disagrees(self) -> bool:
        """An outcome that is not known contradicts nothing."""
        return len({cell.share for cell in self.cells} - {None}) > 1

    @property
    def trials(self) -> list[Trial]:
        return [trial for cell in self.cells for trial in cell.trials]

    def rivals(self, trial: Trial) -> list[Trial]:
        """What to read beside it, the most telling first.

        That is another model with the opposite outcome. Of those it is the nearest column, which
        is another build of the same model if there is one.
        """
        return sorted(
            (other for other in self.trials if other != trial),
            key=lambda other: (
                not other.contradicts(trial),
                other.column == trial.column,
                other.outcome == "unscored",
                abs(other.column - trial.column),
            ),
        )


class GridColumn(NamedTuple):
    name: str
    misfit: str
    """How it does not fit in memory. Empty if it does."""


@dataclass(frozen=True)
class Grid:
    columns: tuple[GridColumn, ...]
    rows: tuple[GridRow, ...]

    @cached_property
    def disagreements(self) -> list[GridRow]:
        return [row for row in self.rows if row.disagrees]


def build_grid(store: Store, entrants: Sequence[Entrant], max_memory: int | None = None) -> Grid:
    """The rows are in the order planned, with each variant under its plain scenario."""
    sides = [stored_side(store, one.run, one.label) for one in entrants]
    may_differ = len({one.run for one in entrants}) > 1
    found: dict[tuple[str, str], dict[str, _ByTask]] = defaultdict(dict)
    for column, (one, side) in enumerate(zip(entrants, sides, strict=True)):
        for result in store.results(one.run, one.label):
            facets = side.facets(result.scenario_digest) if may_differ else None
            tasks = found[result.suite, result.scenario].setdefault(result.variant, {})
            trial = Trial(result.id, column, result.trial, _outcome(result))
            tasks.setdefault(facets.task if facets else None, []).append(trial)
    infos = {one.name: side.info for one, side in zip(entrants, sides, strict=True)}
    too_large = misfits(infos, max_memory)
    return Grid(
        tuple(GridColumn(one.name, too_large.get(one.name, "")) for one in entrants),
        tuple(
            GridRow(suite, scenario, variant, tuple(_cells(trials, len(entrants))))
            for (suite, scenario), variants in found.items()
            for variant, tasks in variants.items()
            for trials in _same_tests(tasks)
        ),
    )


def run_grid(store: Store, run_id: int | None) -> Grid:
    """One run's models, by family and precision as in its report."""
    run = store.run(run_id)
    targets = sorted(run.setup.targets, key=lambda target: build_order(target.info))
    entrants = [Entrant(target.label, run.id, target.label) for target in targets]
    return build_grid(store, entrants, limits_of([run]).max_memory_bytes)


def _same_tests(tasks: _ByTask) -> list[list[Trial]]:
    """A scenario that was edited between two runs is another test, and gets a row of its own.

    One that is known only by its name, as a log's is, joins the first.
    """
    first, *rest = [trials for task, trials in tasks.items() if task] or [[]]
    return [[*first, *tasks.get(None, ())], *rest]


def _outcome(result: Result) -> Outcome:
    # The word of a judge that has not passed its check decides nothing.
    if result.is_open or result.is_distrusted:
        return "open"
    if result.succeeded is None:
        return "unscored"
    return "succeeded" if result.succeeded else "failed"


def _cells(trials: Sequence[Trial], columns: int) -> Iterator[GridCell]:
    by_column = defaultdict(list)
    for trial in trials:
        by_column[trial.column].append(trial)
    return (GridCell(tuple(by_column[column])) for column in range(columns))
