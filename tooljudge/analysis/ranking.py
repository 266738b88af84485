"""Orders models by success, and says which of them the paired data cannot separate."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from tooljudge.analysis.comparison.pairing import pair
from tooljudge.analysis.comparison.sides import Source
from tooljudge.analysis.footprint import Footprint
from tooljudge.analysis.statistics import Estimate
from tooljudge.analysis.statistics.column import Range
from tooljudge.analysis.statistics.intervals import Sample, sample_of
from tooljudge.analysis.statistics.paired import ALPHA, HEADLINE_SHARE, Difference, difference
from tooljudge.analysis.statistics.tally import Tally, average
from tooljudge.runner.endpoints.base import ModelInfo

_DIGITS = 9


@dataclass(frozen=True)
class Contender:
    name: str
    source: Source
    info: ModelInfo
    footprint: Footprint = field(default_factory=Footprint)
    turn_accuracy: Estimate = field(default_factory=Estimate)
    stopped_early: bool = False
    """What it never began is then no gap, as the run chose to skip it whatever it would hold."""
    tally: Tally | None = None
    """Of all its results under its own scorer, where the caller has that already."""


class Ranked(Footprint):
    """One line of the ranking."""

    model: str
    run: int | None
    rank: int | None
    """By the worst case of its gaps. Exact equals share one. None where success does not apply."""
    tied: bool
    tied_with: tuple[str, ...]
    """The models from which the paired data cannot separate it, whatever the gaps hide."""
    success_rate: Estimate
    """What it is ranked by, which is without the word of a judge that was set aside."""
    turn_accuracy: Estimate
    """It orders models whose success is equal."""
    stopped_early: bool
    on_frontier: bool
    """No model succeeds more in as little memory, or as much in less."""


def level_among(models: int) -> float:
    """Each model is in a test against every other. None is laxer than a comparison's own."""
    return ALPHA * min(HEADLINE_SHARE, 1 / max(models - 1, 1))


class Field:
    """The contenders on one scale. Each is named by its place in `contenders`.

    `lucky` are those whose gaps are taken for successes. The gaps of the rest are failures.
    """

    def __init__(self, contenders: Sequence[Contender]) -> None:
        self.contenders = contenders
        scorers = [one.source.scorer for one in contenders]
        self.judges_differ = any(scorers[0].change_to(other) for other in scorers[1:])
        rubrics = (
            one.source.rubrics if self.judges_differ else one.source.scorer.distrusted
            for one in contenders
        )
        self.set_aside: set[str] = set().union(*rubrics)
        """The rubrics on which the rules' word stands in for a judge's."""
        self._tallies = [self._tally(one) for one in contenders]
        self.is_read = any(tally.is_read for tally in self._tallies)
        self.success = [average(tally.succeeded, tally.plain) for tally in self._tallies]
        self.ranked = [at for at, found in enumerate(self.success) if found.applies]
        """Those to which success applies."""
        self.gapped = [at for at in self.ranked if self.success[at].gaps]
        self.level = level_among(len(self.ranked))
        self.played = [len(tally.entries) for tally in self._tallies]
        self._ranges = [
            [tally.succeeded.range(row, gaps_alone=True) for row in range(len(tally.entries))]
            for tally in self._tallies
        ]
        self._gaps: dict[tuple[int, bool, int, bool], Difference | None] = {}

    def _tally(self, one: Contender) -> Tally:
        if one.tally and not (self.set_aside or one.stopped_early):
            return one.tally
        begun = (r for r in one.source.results() if r.played or r.fault or not one.stopped_early)
        return Tally(begun, one.source.scorer, by_rules=self.set_aside)

    def _pairs(self, a: int, b: int) -> list[tuple[str, Range, Range]]:
        sources = self.contenders[a].source, self.contenders[b].source
        shared = pair(sources[0], self._tallies[a], sources[1], self._tallies[b]).by_variant[""]
        return [
            (x.cluster, left, right)
            for x, y in shared.values()
            if (left := self._ranges[a][x.row]) and (right := self._ranges[b][y.row])
        ]

    def gap(self, a: int, b: int, lucky: Collection[int] = ()) -> Difference | None:
        """B's success less A's, on the scenarios that both have."""
        a_is, b_is = (at in lucky and at in self.gapped for at in (a, b))
        if (key := (a, a_is, b, b_is)) not in self._gaps:
            values = [
                (cluster, x.best if a_is else x.worst, y.best if b_is else y.worst)
                for cluster, x, y in self._pairs(a, b)
            ]
            self._gaps[key] = difference([values], 1.0, len(values))
        return self._gaps[key]

    def sample(self, at: int, lucky: Collection[int] = ()) -> Sample | None:
        """Its success in each plain scenario."""
        pairs = self._pairs(at, at)
        return sample_of([[(name, x.best if at in lucky else x.worst) for name, x, _ in pairs]])

    def is_dropped(self, at: int, among: Collection[int], lucky: Collection[int] = ()) -> bool:
        """Whether it played less than others because one of them, maybe not the best, beat it."""
        is_behind = self.contenders[at].stopped_early and self.played[at] < max(self.played)
        return is_behind and any(self.beats(one, at, lucky) for one in among if one != at)

    def beats(self, a: int, b: int, lucky: Collection[int] = ()) -> bool:
        """Whether B is shown to be worse than A."""
        gap = self.gap(min(a, b), max(a, b), lucky)
        return bool(gap and gap.p <= self.level and (gap.difference < 0) == (a < b))

    def standing(self, at: int, lucky: Collection[int] = ()) -> float:
        """One that was stopped early stands where its own scenarios put it against the leader."""
        if self.contenders[at].stopped_early:
            worst = [found.worst or 0 for found in self.success]
            leader = max(self.ranked, key=lambda one: (self.played[one], worst[one]))
            if leader != at and (gap := self.gap(leader, at, [at] if at in lucky else [])):
                return round(worst[leader] + gap.difference, _DIGITS)
        found = self.success[at]
        return round((found.best if at in lucky else found.worst) or 0, _DIGITS)

    def merit(self, at: int, lucky: Collection[int] = ()) -> tuple[float, float]:
        turns = self.contenders[at].turn_accuracy.standing or 0
        return self.standing(at, lucky), round(turns, _DIGITS)


def rank(field: Field) -> tuple[Ranked, ...]:
    """Best first. Models that share a rank go from the smallest."""
    contenders = field.contenders
    merits = {at: field.merit(at) for at in field.ranked}
    memory = {at: size for at in merits if (size := contenders[at].footprint.memory_bytes)}
    by_size = sorted(merits, key=lambda at: memory.get(at, float("inf")))
    order = sorted(by_size, key=merits.__getitem__, reverse=True)
    ties: dict[int, list[str]] = {at: [] for at in range(len(contenders))}
    for above, below in combinations(order, 2):
        if not field.beats(above, below, lucky=[below]):
            ties[above].append(contenders[below].name)
            ties[below].append(contenders[above].name)
    points = {at: (merits[at][0], -size) for at, size in memory.items()}

    def is_outdone(point: tuple[float, int]) -> bool:
        return any(x >= point[0] and y >= point[1] and (x, y) != point for x, y in points.values())

    return tuple(
        Ranked(
            model=contenders[at].name,
            run=contenders[at].source.side.run,
            rank=1 + sum(other > merits[at] for other in merits.values()) if at in merits else None,
            tied=bool(ties[at]),
            tied_with=tuple(ties[at]),
            success_rate=field.success[at],
            turn_accuracy=contenders[at].turn_accuracy,
            stopped_early=contenders[at].stopped_early,
            on_frontier=at in points and points[at][0] > 0 and not is_outdone(points[at]),
            **dict(contenders[at].footprint),
        )
        for at in dict.fromkeys([*order, *ties])
    )
