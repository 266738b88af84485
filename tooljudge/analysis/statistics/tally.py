"""One model's results, reduced to a few numbers for each scenario as they stream past."""

import sys
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rubrics.assessment import ERROR_KINDS, MEASURES
from tooljudge.analysis.statistics.intervals import TOP_SCORE, Estimate, mean_of_means, pass_hat_k
from tooljudge.analysis.statistics.paired import Difference, difference
from tooljudge.store.records import Result


class Key(NamedTuple):
    suite: str
    scenario: str
    variant: str


@dataclass(slots=True)
class Entry:
    """A scenario, whose figures are at `row` in each column."""

    row: int
    cluster: str
    digest: str
    tags: tuple[str, ...]
    played: int = 0
    unplayed: int = 0
    passing: int | None = None
    """The id of a conversation that passed, as `failing` is of one that did not."""
    failing: int | None = None


class Column:
    """One figure, summed over the trials of each scenario. Arrays keep large runs small."""

    def __init__(self, top: float = 1.0) -> None:
        self.top = top
        self._totals = array("d")
        self._counts = array("I")
        self._missing = array("I")

    def add(self, row: int, value: float | None) -> None:
        """None counts a trial that should have had a value."""
        while len(self._counts) <= row:
            self._totals.append(0.0)
            self._counts.append(0)
            self._missing.append(0)
        if value is None:
            self._missing[row] += 1
        else:
            self._totals[row] += value
            self._counts[row] += 1

    def trials(self, entry: Entry) -> int:
        return self._counts[entry.row] if entry.row < len(self._counts) else 0

    def missing(self, entry: Entry) -> int:
        return self._missing[entry.row] if entry.row < len(self._missing) else 0

    def total(self, entry: Entry) -> float:
        return self._totals[entry.row]

    def mean(self, entry: Entry) -> float:
        return self._totals[entry.row] / self._counts[entry.row]


class Tally:
    def __init__(self, results: Iterable[Result] = (), *, by_rules: bool = False) -> None:
        """With `by_rules`, the rules' scores stand in for the final ones."""
        self._by_rules = by_rules
        self._tag_sets: dict[tuple[str, ...], tuple[str, ...]] = {}
        self.entries: dict[Key, Entry] = {}
        self.passed = Column()
        self.passed_with_format = Column()
        self.well_formed = Column()
        self.rubrics: dict[str, Column] = defaultdict(lambda: Column(TOP_SCORE))
        self.measures = {name: Column() for name in MEASURES}
        self.error_kinds = {kind: Column() for kind in ERROR_KINDS}
        self.unscored: Counter[int] = Counter()
        """By row, the conversations that lack a score on some rubric."""
        self.truncated = 0
        """Replies that were cut off at the token limit."""
        for result in results:
            self.add(result)

    def add(self, result: Result) -> None:
        entry = self._entry(result)
        row = entry.row
        complete = result.played
        for rubric, score in result.scores.items():
            value = score.rules if self._by_rules else score.final
            self.rubrics[rubric].add(row, value if result.played else None)
            complete = complete and value is not None
        if not complete:
            self.unscored[row] += 1
        if not result.played:
            entry.unplayed += 1
            shares = (self.passed, self.passed_with_format, self.well_formed)
            # Whether the optimal path applies is known only of a conversation that was played.
            measures = (column for name, column in self.measures.items() if name != "optimal_path")
            for column in (*shares, *measures, *self.error_kinds.values()):
                column.add(row, None)
            return
        entry.played += 1
        self.truncated += result.truncated
        if result.passed is not None:
            self.passed.add(row, result.passed)
            self.passed_with_format.add(row, bool(result.passed and result.well_formed))
            if result.passed and entry.passing is None:
                entry.passing = result.id
            if not result.passed and entry.failing is None:
                entry.failing = result.id
        self.well_formed.add(row, result.well_formed)
        for name, share in result.measures.items():
            self.measures[name].add(row, share)
        for kind, column in self.error_kinds.items():
            column.add(row, kind in result.error_kinds)

    def _entry(self, result: Result) -> Entry:
        key = Key(sys.intern(result.suite), result.scenario, sys.intern(result.variant))
        if key not in self.entries:
            tags = self._tag_sets.setdefault(result.tags, result.tags)
            self.entries[key] = Entry(
                len(self.entries), result.cluster, result.scenario_digest, tags
            )
        return self.entries[key]

    def overall(self, entries: Sequence[Entry]) -> Estimate:
        """The mean of the rubric means."""
        columns = list(self.rubrics.values())
        return mean_of_means(
            (_observations(column, entries) for column in columns),
            TOP_SCORE,
            n=sum(any(column.trials(entry) for column in columns) for entry in entries),
            left_out=sum(self.unscored[entry.row] for entry in entries),
        )

    def pass_hat(self, k: int, entries: Sequence[Entry]) -> Estimate:
        """Over the scenarios with at least k scored trials."""
        passed = self.passed
        values = [
            (entry.cluster, pass_hat_k(round(passed.total(entry)), passed.trials(entry), k))
            for entry in entries
            if passed.trials(entry) >= k
        ]
        left_out = sum(
            passed.missing(entry) + (passed.trials(entry) if passed.trials(entry) < k else 0)
            for entry in entries
        )
        return mean_of_means([values], 1.0, len(values), left_out)


def _observations(column: Column, entries: Sequence[Entry]) -> list[tuple[str, float]]:
    return [(entry.cluster, column.mean(entry)) for entry in entries if column.trials(entry)]


def average(column: Column, entries: Sequence[Entry]) -> Estimate:
    values = _observations(column, entries)
    return mean_of_means([values], column.top, len(values), sum(map(column.missing, entries)))


def paired(
    columns: Sequence[tuple[Column, Column]], pairs: Sequence[tuple[Entry, Entry]]
) -> Difference | None:
    """The difference in the mean of the columns' means, where both sides have a value."""
    if not columns:
        return None
    parts = [
        [(a.cluster, left.mean(a), right.mean(b)) for a, b in pairs if both(left, a, right, b)]
        for left, right in columns
    ]
    n = sum(any(both(left, a, right, b) for left, right in columns) for a, b in pairs)
    return difference(parts, columns[0][0].top, n)


def both(left: Column, a: Entry, right: Column, b: Entry) -> bool:
    """Whether each side has a value."""
    return bool(left.trials(a) and right.trials(b))
