"""A row of the score table without its intervals, which is quick enough for a live screen."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from tooljudge.analysis.statistics.column import Column
from tooljudge.analysis.statistics.intervals import TOP_SCORE
from tooljudge.judge.success import is_unread
from tooljudge.store import Store
from tooljudge.store.reader import ScoreGroup
from tooljudge.store.records import Setup


class Means(NamedTuple):
    """One model's mean scores, which equal those of a report."""

    rubrics: dict[str, float | None]
    """The mean of each rubric that applies. None where the rubric is wholly unscored."""
    overall: float | None
    upper_bounds: frozenset[str] = frozenset()
    """The rubrics whose mean is only an upper bound."""
    distrusted: frozenset[str] = frozenset()
    """The rubrics on which a judge has not passed its check."""


def run_means(store: Store, run: int) -> dict[str, Means]:
    """The means of each model of a run."""
    setup = store.run(run).setup
    distrusted = frozenset(store.distrusted(run))
    return {
        model: _means(groups, setup, distrusted)
        for model, groups in store.score_groups(run).items()
    }


def _means(groups: Sequence[ScoreGroup], setup: Setup, distrusted: frozenset[str]) -> Means:
    is_judged = bool(setup.judges)
    columns: dict[str, Column] = defaultdict(lambda: Column(TOP_SCORE))
    for row, group in enumerate(groups):
        for played, scores in group.trials:
            for rubric, score in scores.items():
                value = score.final if played else None
                columns[rubric].add_score(row, value, score, is_due=is_judged or not played)
    means: dict[str, float | None] = {}
    upper_bounds = set()
    for rubric, column in columns.items():
        rows = [row for row in range(len(groups)) if column.trials(row)]
        weights = [groups[row].scenarios for row in rows]
        means[rubric] = fmean([column.mean(row) for row in rows], weights) if rows else None
        if any(map(column.is_upper_bound, rows)):
            upper_bounds.add(rubric)
    known = [mean for mean in means.values() if mean is not None]
    if setup.kind == "import" and any(is_unread(one) for g in groups for _, one in g.trials):
        known = []
    return Means(means, fmean(known) if known else None, frozenset(upper_bounds), distrusted)
