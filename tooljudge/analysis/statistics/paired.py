"""Differences between two sets of values for the same scenarios."""

import math
from collections.abc import Hashable, Sequence
from typing import Literal

from tooljudge.analysis.statistics.intervals import Sample, boundary, sample_of
from tooljudge.conversations.base.record import Record

ALPHA = 0.05
HEADLINE_SHARE = 1 / 3
"""The share of ALPHA that success and the overall score each get. Other tests share the rest."""
_Z_HEADLINE = 2.3939797998185095  # Two-sided, at ALPHA * HEADLINE_SHARE.
_Z_POWER = 0.8416212335729143  # 80%.
_Z_LARGEST = 40.0

Pairs = Sequence[tuple[Hashable, float, float]]
"""The cluster of each scenario, with its value on side A and on side B."""


class Difference(Record):
    """B less A, on the scenarios that both have scored, with its 95% interval."""

    a: float
    b: float
    difference: float
    low: float
    high: float
    n: int
    p: float
    adjusted_p: float | None = None
    """After Holm's correction. None where the difference has no part in a verdict."""
    detectable: float | None
    """The smallest true difference that a headline test finds with 80% power. None if none is."""
    worst: float | None = None
    """The difference if every gap fell against B, as `best` is for B. None without gaps."""
    best: float | None = None
    finding: Literal["worse", "better"] | None = None
    """Set where the difference is significant, whatever the gaps hide."""
    upper_bound: bool = False
    """Whether `a` or `b` is only an upper bound."""

    @property
    def significant(self) -> bool:
        return self.adjusted_p is not None and self.adjusted_p <= ALPHA


def difference(parts: Sequence[Pairs], top: float, n: int) -> Difference | None:
    """The difference in the mean of the parts' means, for values from 0 to `top`."""
    parts = [part for part in parts if part]
    sample = sample_of([(cluster, b - a) for cluster, a, b in part] for part in parts)
    if sample is None:
        return None
    end = -top if sample.mean > 0 else top
    z = boundary(lambda z: not sample.rejects(0.0, end, z), 0.0, _Z_LARGEST)
    return Difference(
        a=sum(math.fsum(a for _, a, _ in part) / len(part) for part in parts) / len(parts),
        b=sum(math.fsum(b for _, _, b in part) / len(part) for part in parts) / len(parts),
        difference=sample.mean,
        low=sample.bound(-top),
        high=sample.bound(top),
        n=n,
        p=float(f"{math.erfc(z / math.sqrt(2)):.5g}"),
        detectable=_detectable(sample, top),
    )


def _detectable(sample: Sample, top: float) -> float | None:
    noise = sample.variance * sample.effective

    def found(gap: float) -> bool:
        # Even sides that never disagreed so far must disagree this often to differ by the gap.
        square = max(noise + gap**2, gap * top)
        needed = _Z_HEADLINE * math.sqrt(square) + _Z_POWER * math.sqrt(square - gap**2)
        return gap * math.sqrt(sample.effective) >= needed

    return round(boundary(found, 0.0, top), 6) if found(top) else None


def holm(p_values: Sequence[float], weights: Sequence[float]) -> list[float]:
    """Holm's step-down correction, in which each test has its weight's share of the error rate."""
    adjusted = [1.0] * len(p_values)
    remaining = sum(weights)
    highest = 0.0
    for index in sorted(range(len(p_values)), key=lambda i: p_values[i] / weights[i]):
        factor = max(1.0, remaining / weights[index])
        highest = max(highest, min(1.0, p_values[index] * factor))
        adjusted[index] = highest
        remaining -= weights[index]
    return adjusted
