"""A score interval for the mean of bounded, clustered values.

A candidate mean is tested with the variance of the likeliest distribution that has that mean,
which may put weight on an end of the scale that the sample never reached. For passes and failures
that is Wilson's interval, and for paired ones Tango's. Identical values still leave it wide.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass

from tooljudge.conversations.base.record import Record
from tooljudge.rubrics.wilson import Z_95

TOP_SCORE = 5.0

Observations = Sequence[tuple[Hashable, float]]
"""The cluster and the value of each scenario."""


class Estimate(Record):
    """A mean over scenarios with its 95% interval."""

    mean: float | None = None
    low: float | None = None
    high: float | None = None
    n: int = 0
    """Scenarios with a value."""
    left_out: int = 0
    """Conversations that should have had a value, and have none."""
    gaps: int = 0
    """Conversations that are unplayed, owed a verdict or open: left out, or counted at a cap."""
    open: int = 0
    """Of the gaps, those that wait only for a judge or a person to read them."""
    unread: int = 0
    """Of those left out, the ones in which only a judge could give this value."""
    worst: float | None = None
    """The mean if gaps, unread wording and a distrusted judge's scores all turned out badly."""
    best: float | None = None
    upper_bound: bool = False
    """The mean includes caps for missing verdicts, or the rules' scores for unread wording."""
    distrusted: bool = False
    """The mean includes scores from a judge that has not passed its check."""

    @property
    def applies(self) -> bool:
        return bool(self.n or self.left_out)

    @property
    def ranking_value(self) -> float | None:
        """The value to rank by. A gap or a distrusted judge must never lift a model."""
        return self.worst if self.gaps or self.distrusted else self.mean


@dataclass(frozen=True, slots=True)
class Sample:
    """What the tests need to know of some clustered values."""

    mean: float
    clusters: int
    units: tuple[tuple[float, float, int], ...]
    """Each distinct cluster's residual and weight (1 on average), and how many are like it."""
    effective: float
    """Kish's effective sample size, in clusters."""
    unseen: float
    """The weight of a cluster that the sample may have missed."""

    @property
    def variance(self) -> float:
        """The variance of the mean."""
        return sum(count * residual**2 for residual, _, count in self.units) / self.clusters**2

    def rejects(self, candidate: float, end: float, z: float) -> bool:
        """Whether a candidate between the mean and the scale's end is z standard errors off."""
        gap = self.mean - candidate
        if not gap:
            return False
        # The multiplier of the constrained likelihood at which the score statistic equals z.
        tilt = z * z / (self.clusters * gap)
        if tilt * (candidate - end) * self.unseen >= 1:
            return False
        balance = 0.0
        for residual, weight, count in self.units:
            distance = residual + weight * gap
            share = 1 + tilt * distance
            if share <= 0:
                return False
            balance += count * distance / share
        return balance * gap > 0

    def bound(self, end: float) -> float:
        """The limit of the 95% interval on the side of that end of the scale."""
        limit = boundary(lambda value: self.rejects(value, end, Z_95), self.mean, end)
        rounded = round(limit, 6) + 0.0
        return min(rounded, self.mean) if end < self.mean else max(rounded, self.mean)


def boundary(holds: Callable[[float], bool], start: float, end: float) -> float:
    """The first point on the way from `start` at which `holds` is true, or else `end`."""
    for _ in range(28):
        middle = (start + end) / 2
        if holds(middle):
            end = middle
        else:
            start = middle
    return end


def sample_of(parts: Iterable[Observations]) -> Sample | None:
    """The mean of the parts' means. Parts may share clusters, and empty ones are left out."""
    means = []
    residuals: dict[Hashable, float] = defaultdict(float)
    weights: dict[Hashable, float] = defaultdict(float)
    for part in parts:
        if not (size := len(part)):
            continue
        mean = math.fsum(value for _, value in part) / size
        means.append(mean)
        for cluster, value in part:
            residuals[cluster] += (value - mean) / size
            weights[cluster] += 1 / size
    if not means:
        return None
    clusters = len(weights)
    scale = clusters / len(means)
    alike = Counter(zip(residuals.values(), weights.values(), strict=True))
    units = tuple((r * scale, w * scale, count) for (r, w), count in alike.items())
    effective = clusters**2 / sum(count * weight**2 for _, weight, count in units)
    # Among several parts, a miss in the smallest moves the mean most.
    unseen = max(weight for _, weight, _ in units) if len(means) > 1 else clusters / effective
    return Sample(math.fsum(means) / len(means), clusters, units, effective, unseen)


def mean_of_means(parts: Iterable[Observations], top: float, n: int, left_out: int) -> Estimate:
    """The estimate for values from 0 to `top`."""
    sample = sample_of(parts)
    if sample is None:
        return Estimate(left_out=left_out)
    return Estimate(
        mean=sample.mean, low=sample.bound(0.0), high=sample.bound(top), n=n, left_out=left_out
    )


def pass_hat_k(passes: int, trials: int, k: int) -> float:
    """The chance that k of these trials, drawn without replacement, all passed."""
    return math.comb(passes, k) / math.comb(trials, k)
