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
class Candidate:
    name: str
    source: Source
    info: ModelInfo
    footprint: Footprint = field(default_factory=Footprint)
    turn_accuracy: Estimate = field(default_factory=Estimate)
    stopped_early: bool = False
    """Conversations that it never began are not gaps, since the run skipped them on purpose."""
    tally: Tally | None = None
    """A tally of all its results, if the caller has one, so that they are not read twice."""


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
    """The rate that it is ranked by. It leaves out the scores of a judge that was set aside."""
    turn_accuracy: Estimate
    """It orders models whose success is equal."""
    stopped_early: bool
    on_frontier: bool
    """No model succeeds more in as little memory, or as much in less."""


def level_among(models: int) -> float:
    """The significance level, corrected for the number of rivals and never above `compare`'s."""
    return ALPHA * min(HEADLINE_SHARE, 1 / max(models - 1, 1))


class Leaderboard:
    """The models on one scale. Methods refer to each by its index in `candidates`.

    The gaps of the models in `best_case` count as successes. All other gaps count as failures.
    """

    def __init__(self, candidates: Sequence[Candidate]) -> None:
        self.candidates = candidates
        scorers = [one.source.scorer for one in candidates]
        self.judges_differ = any(scorers[0].change_to(other) for other in scorers[1:])
        rubrics = (
            one.source.rubrics if self.judges_differ else one.source.scorer.distrusted
            for one in candidates
        )
        self.set_aside: set[str] = set().union(*rubrics)
        """The rubrics on which the rules' score is used in place of a judge's."""
        self._tallies = [self._tally(one) for one in candidates]
        self.is_read = any(tally.is_read for tally in self._tallies)
        self.success = [average(tally.succeeded, tally.plain) for tally in self._tallies]
        self.ranked = [at for at, found in enumerate(self.success) if found.applies]
        """The models that have a success rate."""
        self.with_gaps = [at for at in self.ranked if self.success[at].gaps]
        self.level = level_among(len(self.ranked))
        self.played = [len(tally.entries) for tally in self._tallies]
        self._ranges = [
            [tally.succeeded.range(row, gaps_alone=True) for row in range(len(tally.entries))]
            for tally in self._tallies
        ]
        self._gaps: dict[tuple[int, bool, int, bool], Difference | None] = {}

    def _tally(self, one: Candidate) -> Tally:
        if one.tally and not (self.set_aside or one.stopped_early):
            return one.tally
        begun = (r for r in one.source.results() if r.played or r.fault or not one.stopped_early)
        return Tally(begun, one.source.scorer, by_rules=self.set_aside)

    def _pairs(self, a: int, b: int) -> list[tuple[str, Range, Range]]:
        sources = self.candidates[a].source, self.candidates[b].source
        shared = pair(sources[0], self._tallies[a], sources[1], self._tallies[b]).by_variant[""]
        return [
            (x.cluster, left, right)
            for x, y in shared.values()
            if (left := self._ranges[a][x.row]) and (right := self._ranges[b][y.row])
        ]

    def gap(self, a: int, b: int, best_case: Collection[int] = ()) -> Difference | None:
        """B's success less A's, on the scenarios that both have."""
        a_is, b_is = (at in best_case and at in self.with_gaps for at in (a, b))
        if (key := (a, a_is, b, b_is)) not in self._gaps:
            values = [
                (cluster, x.best if a_is else x.worst, y.best if b_is else y.worst)
                for cluster, x, y in self._pairs(a, b)
            ]
            self._gaps[key] = difference([values], 1.0, len(values))
        return self._gaps[key]

    def sample(self, at: int, best_case: Collection[int] = ()) -> Sample | None:
        """Its success in each plain scenario."""
        pairs = self._pairs(at, at)
        return sample_of([[(name, x.best if at in best_case else x.worst) for name, x, _ in pairs]])

    def is_dropped(self, at: int, among: Collection[int], best_case: Collection[int] = ()) -> bool:
        """Whether it was stopped before the others, and one of them is shown to be better."""
        is_behind = self.candidates[at].stopped_early and self.played[at] < max(self.played)
        return is_behind and any(self.beats(one, at, best_case) for one in among if one != at)

    def beats(self, a: int, b: int, best_case: Collection[int] = ()) -> bool:
        """Whether B is shown to be worse than A."""
        gap = self.gap(min(a, b), max(a, b), best_case)
        return bool(gap and gap.p <= self.level and (gap.difference < 0) == (a < b))

    def ranking_value(self, at: int, best_case: Collection[int] = ()) -> float:
        """Its success rate. If it stopped early, the leader's plus their paired difference."""
        if self.candidates[at].stopped_early:
            worst = [found.worst or 0 for found in self.success]
            leader = max(self.ranked, key=lambda one: (self.played[one], worst[one]))
            if leader != at and (gap := self.gap(leader, at, [at] if at in best_case else [])):
                return round(worst[leader] + gap.difference, _DIGITS)
        found = self.success[at]
        return round((found.best if at in best_case else found.worst) or 0, _DIGITS)

    def sort_key(self, at: int, best_case: Collection[int] = ()) -> tuple[float, float]:
        turns = self.candidates[at].turn_accuracy.ranking_value or 0
        return self.ranking_value(at, best_case), round(turns, _DIGITS)


def rank(leaderboard: Leaderboard) -> tuple[Ranked, ...]:
    """Best first. Models that share a rank go from the smallest."""
    candidates = leaderboard.candidates
    sort_keys = {at: leaderboard.sort_key(at) for at in leaderboard.ranked}
    memory = {at: size for at in sort_keys if (size := candidates[at].footprint.memory_bytes)}
    by_size = sorted(sort_keys, key=lambda at: memory.get(at, float("inf")))
    order = sorted(by_size, key=sort_keys.__getitem__, reverse=True)
    ties: dict[int, list[str]] = {at: [] for at in range(len(candidates))}
    for above, below in combinations(order, 2):
        if not leaderboard.beats(above, below, best_case=[below]):
            ties[above].append(candidates[below].name)
            ties[below].append(candidates[above].name)
    points = {at: (sort_keys[at][0], -size) for at, size in memory.items()}

    def is_outdone(point: tuple[float, int]) -> bool:
        return any(x >= point[0] and y >= point[1] and (x, y) != point for x, y in points.values())

    return tuple(
        Ranked(
            model=candidates[at].name,
            run=candidates[at].source.side.run,
            rank=1 + sum(other > sort_keys[at] for other in sort_keys.values())
            if at in sort_keys
            else None,
            tied=bool(ties[at]),
            tied_with=tuple(ties[at]),
            success_rate=leaderboard.success[at],
            turn_accuracy=candidates[at].turn_accuracy,
            stopped_early=candidates[at].stopped_early,
            on_frontier=at in points and points[at][0] > 0 and not is_outdone(points[at]),
            **dict(candidates[at].footprint),
        )
        for at in dict.fromkeys([*order, *ties])
    )
