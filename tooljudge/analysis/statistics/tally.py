"""One model's results, reduced to a few numbers for each scenario as they stream past."""

import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal, NamedTuple

from tooljudge.analysis.scorer import Scorer
from tooljudge.analysis.statistics.column import Column
from tooljudge.analysis.statistics.intervals import TOP_SCORE, Estimate, mean_of_means, pass_hat_k
from tooljudge.analysis.statistics.paired import Difference, difference
from tooljudge.judge.success import is_unread
from tooljudge.judge.verdict import Score
from tooljudge.rubrics.assessment import ERROR_KINDS, MEASURES
from tooljudge.store.records import BaseResult

Case = Literal["observed", "worst", "best"]
"""Gaps are left out, or all fall against side B, or all in its favour."""


class Key(NamedTuple):
    suite: str
    scenario: str
    variant: str


@dataclass(slots=True)
class ScenarioEntry:
    """A scenario, whose values are at `row` in each column."""

    row: int
    cluster: str
    digest: str
    tags: tuple[str, ...]
    played: int = 0
    unplayed: int = 0
    passing: int | None = None
    """The id of a conversation that succeeded, as `failing` is of one that did not."""
    failing: int | None = None


class Tally:
    def __init__(
        self, results: Iterable[BaseResult], scorer: Scorer, *, by_rules: Collection[str] = ()
    ) -> None:
        """On the rubrics in `by_rules`, the rules' score is used in place of the judge's."""
        self._scorer = scorer
        self._by_rules = by_rules
        self._tag_sets: dict[tuple[str, ...], tuple[str, ...]] = {}
        self.entries: dict[Key, ScenarioEntry] = {}
        self.succeeded = Column()
        self.passed = Column()
        self._coerced = Column()
        self._lacks_coerced = False
        self.passed_with_format = Column()
        self.well_formed = Column()
        self.rubrics: dict[str, Column] = defaultdict(lambda: Column(TOP_SCORE))
        self.measures = {name: Column() for name in MEASURES}
        self.error_kinds = {kind: Column() for kind in ERROR_KINDS}
        self.unscored: Counter[int] = Counter()
        """By row, the conversations that are unplayed or owed a verdict."""
        self.is_read = False
        """Whether a judge or a person has a part in the scores."""
        self.has_open = False
        self.has_expectations = self._has_unread_log = False
        self.truncated = 0
        """Replies that were cut off at the token limit."""
        for result in results:
            self.add(result)

    @property
    def plain(self) -> list[ScenarioEntry]:
        return [entry for key, entry in self.entries.items() if not key.variant]

    @property
    def passed_coerced(self) -> Column:
        """Empty where older rules scored a failure, as the passes alone would make it 100%."""
        return Column() if self._lacks_coerced else self._coerced

    @property
    def has_overall(self) -> bool:
        """Of logs, the rules see only that each call was a possible one, which is no overall."""
        return self.has_expectations or not self._has_unread_log

    def add(self, result: BaseResult) -> None:
        entry = self.entry(result)
        row = entry.row
        gaps = [self._add_score(row, result, *scored) for scored in result.scores.items()]
        has_gaps = any(gaps) or not result.played
        if has_gaps:
            self.unscored[row] += 1
        self._add_outcome(entry, result, has_gaps)
        self.well_formed.add(row, result.well_formed)
        if not result.played:
            entry.unplayed += 1
            # Whether the optimal path applies is known only of a conversation that was played.
            measures = (column for name, column in self.measures.items() if name != "optimal_path")
            for column in (*measures, *self.error_kinds.values()):
                column.add(row, None)
            return
        entry.played += 1
        self.truncated += result.truncated
        for name, share in result.measures.items():
            self.measures[name].add(row, share)
        for kind, column in self.error_kinds.items():
            column.add(row, kind in result.error_kinds)

    def _add_score(self, row: int, result: BaseResult, rubric: str, score: Score) -> bool:
        """Adds the score, and returns whether it is a gap."""
        column = self.rubrics[rubric]
        by_rules = rubric in self._by_rules
        value = score.rules if by_rules else score.final
        is_judged = bool(self._scorer.judges) and not by_rules
        is_overridden = score.override is not None and not by_rules
        self.is_read |= is_judged or is_overridden
        if not result.played:
            value = None
        is_due = is_judged or not result.played
        is_from_judge = is_judged and not is_overridden and not score.rules_alone
        is_distrusted = is_from_judge and rubric in result.distrusted_rubrics
        column.add_score(row, value, score, is_due=is_due, is_distrusted=is_distrusted)
        return value is None and is_due

    def _add_outcome(self, entry: ScenarioEntry, result: BaseResult, has_gaps: bool) -> None:
        row, passed = entry.row, result.passed
        if passed is not None or not result.played:
            self.passed.add(row, passed)
            self._coerced.add(row, passed or result.passed_coerced)
            self.passed_with_format.add(row, passed and result.well_formed)
        self._lacks_coerced |= result.played and passed is False and result.passed_coerced is None
        self.has_expectations |= passed is not None
        self._has_unread_log |= result.played and is_unread(result.scores, self._by_rules)
        succeeded = result.succeeded
        if self._by_rules:
            succeeded = result.success_without(self._by_rules, unscored=has_gaps)
        if succeeded is None:
            self.succeeded.add(row, None)
            self.succeeded.open.add(row, not has_gaps)
            self.has_open |= not has_gaps
            return
        in_doubt = not self._by_rules and result.is_distrusted
        self.succeeded.add(row, succeeded, self.succeeded.distrusted if in_doubt else None)
        if succeeded and entry.passing is None:
            entry.passing = result.id
        if not succeeded and entry.failing is None:
            entry.failing = result.id

    def gaps(self, entry: ScenarioEntry) -> int:
        """How many of a scenario's conversations are unplayed, owed a verdict or open."""
        return self.unscored[entry.row] + int(self.succeeded.open[entry.row])

    def entry(self, result: BaseResult) -> ScenarioEntry:
        key = Key(sys.intern(result.suite), result.scenario, sys.intern(result.variant))
        if key not in self.entries:
            tags = self._tag_sets.setdefault(result.tags, result.tags)
            self.entries[key] = ScenarioEntry(
                len(self.entries), result.cluster, result.scenario_digest, tags
            )
        return self.entries[key]

    def overall(self, entries: Sequence[ScenarioEntry]) -> Estimate:
        """The mean of the rubric means."""
        columns = list(self.rubrics.values())
        found = _estimate(columns, entries, TOP_SCORE)
        if not self.has_overall:
            found = Estimate(unread=len(entries), worst=0, best=found.best)
        gaps = sum(self.unscored[entry.row] for entry in entries)
        # A conversation is in the overall score even where the rules cannot give one rubric.
        unread = 0 if found.n else found.unread
        return found.replace(left_out=gaps + unread, gaps=gaps, unread=unread)

    def pass_hat(self, k: int, entries: Sequence[ScenarioEntry]) -> Estimate:
        """Estimates pass^k over the scenarios with at least k scored trials."""
        passed = self.passed
        counts = [(entry, passed.trials(entry.row)) for entry in entries]
        values = [
            (entry.cluster, pass_hat_k(round(passed.totals[entry.row]), trials, k))
            for entry, trials in counts
            if trials >= k
        ]
        left_out = sum(
            passed.missing(e.row) + (trials if trials < k else 0) for e, trials in counts
        )
        return mean_of_means([values], 1.0, len(values), left_out)


def average(column: Column, entries: Sequence[ScenarioEntry]) -> Estimate:
    return _estimate([column], entries, column.top)


def _estimate(columns: Sequence[Column], entries: Sequence[ScenarioEntry], top: float) -> Estimate:
    """Estimates the mean of the columns' means."""
    rows = [entry.row for entry in entries]
    found = mean_of_means(
        ([(e.cluster, one.mean(e.row)) for e in entries if one.trials(e.row)] for one in columns),
        top,
        n=sum(any(column.trials(row) for column in columns) for row in rows),
        left_out=sum(column.missing(row) for column in columns for row in rows),
    )
    cells = [(column, row) for column in columns if column.in_doubt for row in rows]
    if not cells:
        return found.replace(worst=found.mean, best=found.mean)
    ranges = [part for one in columns if (part := list(filter(None, map(one.range, rows))))]
    if not ranges:
        return found
    unsettled = int(sum(column.open[row] for column, row in cells))
    if unsettled and not found.mean:
        # A failure shows without being read, so a mean of failures alone says nothing.
        found = found.replace(mean=None, low=None, high=None)
    return found.replace(
        open=unsettled,
        worst=fmean(fmean(one.worst for one in part) for part in ranges),
        best=fmean(fmean(one.best for one in part) for part in ranges),
        gaps=int(sum(column.gaps.trials[row] for column, row in cells)),
        unread=int(sum(column.left_out(row, column.unread) for column, row in cells)),
        upper_bound=any(column.is_upper_bound(row) for column, row in cells),
        distrusted=any(column.distrusted.trials[row] for column, row in cells),
    )


def paired(
    columns: Sequence[tuple[Column, Column]],
    pairs: Sequence[tuple[ScenarioEntry, ScenarioEntry]],
    case: Case = "observed",
) -> Difference | None:
    """The difference in the mean of the columns' means, where both sides have a value."""
    if not columns:
        return None
    parts = [
        {
            a.row: (a.cluster, *values)
            for a, b in pairs
            if (values := _values(left, a.row, right, b.row, case))
        }
        for left, right in columns
    ]
    n = len(set().union(*parts))
    found = difference([list(part.values()) for part in parts], columns[0][0].top, n)
    is_bound = any(
        left.is_upper_bound(a.row) or right.is_upper_bound(b.row)
        for left, right in columns
        if left.in_doubt or right.in_doubt
        for a, b in pairs
    )
    return found and found.replace(upper_bound=is_bound)


def _values(left: Column, a: int, right: Column, b: int, case: Case) -> tuple[float, float] | None:
    if case == "observed":
        return (left.mean(a), right.mean(b)) if left.trials(a) and right.trials(b) else None
    one, other = left.range(a, gaps_alone=True), right.range(b, gaps_alone=True)
    if not (one and other):
        return None
    return (one.best, other.worst) if case == "worst" else (one.worst, other.best)
