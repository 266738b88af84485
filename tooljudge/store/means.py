"""A quick row of the score table, with the same figures as a report's."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from tooljudge.judge.verdict import Score


class Means(NamedTuple):
    """A model's row of the report's score table, without the intervals."""

    rubrics: dict[str, float | None]
    """Those that apply. None where one is wholly unscored."""
    overall: float | None
    upper_bounds: frozenset[str] = frozenset()
    """The rubrics whose mean is only one, as `distrusted` are those of a judge that failed."""
    distrusted: frozenset[str] = frozenset()


class Alike(NamedTuple):
    """Scenarios whose trials got the same scores on a rubric."""

    trials: Sequence[tuple[Score, bool]]
    """Each score, and whether it is a gap if it is missing. Otherwise it is unread."""
    scenarios: int


def means_of(rubrics: Mapping[str, Sequence[Alike]]) -> Means:
    found = {rubric: _mean(groups) for rubric, groups in rubrics.items()}
    known = [mean for mean, _ in found.values() if mean is not None]
    return Means(
        {rubric: mean for rubric, (mean, _) in found.items()},
        fmean(known) if known else None,
        frozenset(rubric for rubric, (_, is_bound) in found.items() if is_bound),
    )


def _mean(groups: Sequence[Alike]) -> tuple[float | None, bool]:
    """With whether it is an upper bound. Ceilings stand in where the report's columns let them."""
    trials = [trial for group in groups for trial in group.trials]
    blanks = {is_gap for score, is_gap in trials if score.final is None and score.ceiling is None}
    if any(score.final is not None for score, _ in trials):
        blanks.discard(True)
    means, weights, is_bound = [], [], False
    for group in groups:
        counted = [
            (score, value)
            for score, is_gap in group.trials
            if score.final is not None or is_gap not in blanks
            if (value := score.ceiling if score.final is None else score.final) is not None
        ]
        if counted:
            means.append(fmean(value for _, value in counted))
            weights.append(group.scenarios)
            is_bound |= any(score.upper_bound or score.final is None for score, _ in counted)
    return fmean(means, weights) if means else None, is_bound
