"""The chart of memory against success, as data that each format draws in its own way."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from tooljudge.analysis.ranking import Ranked
from tooljudge.analysis.summary.schema import Report
from tooljudge.plaintext import one_line

TITLE = "Memory against success"
ABOUT = (
    "The line is the frontier: the most success that each amount of memory buys. Bars are 95% "
    "intervals. A range of success is drawn at its low end, and a hollow point is a file's size."
)
_MOST_TICKS = 8


class Point(NamedTuple):
    name: str
    rank: int
    gigabytes: float
    success: float
    low: float
    high: float
    is_file: bool
    on_frontier: bool
    is_recommended: bool


@dataclass(frozen=True)
class Frontier:
    points: list[Point]
    """Best first."""
    limit: float | None
    """`--max-memory`, in GB as are the ticks."""
    ticks: list[float]

    @property
    def steps(self) -> list[tuple[float, float]]:
        """The corners of the frontier's line, as far as the end of the axis."""
        best = sorted((one.gigabytes, one.success) for one in self.points if one.on_frontier)
        ends = [*(size for size, _ in best[1:]), self.ticks[-1]]
        return [
            corner
            for (size, success), end in zip(best, ends, strict=False)
            for corner in ((size, success), (end, success))
        ]


def frontier_of(report: Report) -> Frontier | None:
    """None where no ranked model's memory is known."""
    points = [
        _point(one, one.model == report.recommended)
        for one in report.ranking
        if one.rank and one.memory_bytes
    ]
    if not points:
        return None
    widest = max(point.gigabytes for point in points) * 1.05
    limit = (report.recommendation.max_memory_bytes or 0) / 1e9
    unit = 10.0 ** math.floor(math.log10(widest / _MOST_TICKS))
    step = next(unit * times for times in (1, 2, 5, 10) if widest / (unit * times) <= _MOST_TICKS)
    ticks = [step * at for at in range(math.ceil(widest / step) + 1)]
    return Frontier(points, limit if 0 < limit <= ticks[-1] else None, ticks)


def _point(one: Ranked, is_recommended: bool) -> Point:
    found = one.success_rate
    worst, best = found.worst or 0.0, found.best or 0.0
    return Point(
        name=one_line(one.model),
        rank=one.rank or 0,
        gigabytes=(one.memory_bytes or 0) / 1e9,
        success=worst,
        low=min(found.low or 0.0, worst),
        high=max(found.high or 0.0, best),
        is_file=one.memory_source == "file",
        on_frontier=one.on_frontier,
        is_recommended=is_recommended,
    )
