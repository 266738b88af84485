"""Orders models by success, with each one's chance of being the best."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations

from tooljudge.analysis.comparison.pairing import pair
from tooljudge.analysis.comparison.set_aside import set_aside
from tooljudge.analysis.comparison.sides import Source
from tooljudge.analysis.footprint import Footprint
from tooljudge.analysis.statistics import Estimate
from tooljudge.analysis.statistics.chances import Chances, Leads
from tooljudge.analysis.statistics.column import Range
from tooljudge.analysis.statistics.intervals import Sample, sample_of
from tooljudge.analysis.statistics.paired import ALPHA, HEADLINE_SHARE, Difference, difference
from tooljudge.analysis.statistics.tally import Tally, average

CLOSE = 0.05
"""A model that is at most this far behind in success is as good as the best."""
_HOPELESS = 0.05
_DIGITS = 9


class Ranked(Footprint):
    """One line of the ranking."""

    model: str
    run: int | None
    rank: int | None
    """By the worst case of its gaps. Exact equals share one. None where success does not apply."""
    chance_best: float | None
    """That its true success is the highest, if every gap is a failure. None without a rank."""
    chance_close: float | None
    """That it is within 5 points of the highest, on the same terms."""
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


def _tally(one: Source, by_rules: Collection[str]) -> Tally:
    if one.tally and not (by_rules or one.stopped_early):
        return one.tally
    begun = (r for r in one.results() if r.played or r.fault or not one.stopped_early)
    return Tally(begun, one.scorer, by_rules=by_rules)


class Leaderboard:
    """The models on one scale. Methods refer to each by its index in `models`.

    The gaps of the models in `best_case` count as successes. All other gaps count as failures.
    """

    def __init__(self, models: Sequence[Source]) -> None:
        self.models = models
        rivals = [one for one in models if not one.is_apart]
        self.judges_differ = any(rivals[0].scorer.change_to(one.scorer) for one in rivals[1:])
        self.set_aside, self.why_set_aside = set_aside(rivals, _tally, out_of_reach=2 * CLOSE)
        self.tallies = [
            _tally(one, one.scorer.distrusted if one.is_apart else self.set_aside) for one in models
        ]
        self.success = [average(tally.succeeded, tally.plain) for tally in self.tallies]
        self.ranked = [
            at
            for at, one in enumerate(self.success)
            if (one.n or one.gaps > one.open or (one.gaps and self.tallies[at].has_expectations))
            and not models[at].is_apart
        ]
        """The models that have a success rate, which logs that nobody has read do not,
        and that are not kept apart."""
        self.with_gaps = [at for at in self.ranked if self.success[at].gaps]
        self.played = [len(tally.entries) for tally in self.tallies]
        self._ranges = [
            [tally.succeeded.range(row, gaps_alone=True) for row in range(len(tally.entries))]
            for tally in self.tallies
        ]
        self._gaps: dict[tuple[int, bool, int, bool], Difference | None] = {}
        self._own: dict[int, list[tuple[str, Range, Range]]] = {}

    def _pairs(self, a: int, b: int) -> list[tuple[str, Range, Range]]:
        sources = self.models[a], self.models[b]
        shared = pair(sources[0], self.tallies[a], sources[1], self.tallies[b]).by_variant[""]
        return [
            *(
                (x.cluster, left, right)
                for x, y in shared.values()
                if (left := self._ranges[a][x.row]) and (right := self._ranges[b][y.row])
            ),
            *self._unmatched_gaps(a, b),
            *((cluster, left, right) for cluster, right, left in self._unmatched_gaps(b, a)),
        ]

    def _unmatched_gaps(self, a: int, b: int) -> Iterator[tuple[str, Range, Range]]:
        """A's unfinished scenarios that B was stopped before. B stands at its own rate in them.

        If they were left out, a model that hung would be compared only where it did not.
        """
        if self.models[b].stopped_early and a in self.with_gaps:
            usual = Range(self.success[b].worst or 0, self.success[b].best or 0)
            for key, entry in self.tallies[a].entries.items():
                is_unmatched = not key.variant and key not in self.tallies[b].entries
                if entry.unplayed and is_unmatched and (own := self._ranges[a][entry.row]):
                    yield entry.cluster, own, usual

    def _outcomes(self, at: int) -> list[tuple[str, Range, Range]]:
        if at not in self._own:
            self._own[at] = self._pairs(at, at)
        return self._own[at]

    def scenarios(self, at: int) -> int:
        """How many plain scenarios its success covers, gaps included."""
        return len(self._outcomes(at))

    @cached_property
    def _reference(self) -> int:
        """The best of the models that played to the end. All others are set beside it."""
        return max(
            self.best_first(self.ranked),
            key=lambda at: not self.models[at].stopped_early or self.played[at] == max(self.played),
        )

    @cached_property
    def paired(self) -> dict[int, Leads]:
        """The leads over the reference model, of each model that has a scenario in common."""
        leads = {
            at: [
                (cluster, Range(own.worst - base.worst, own.best - base.worst))
                for cluster, base, own in self._pairs(self._reference, at)
            ]
            for at in self.ranked
        }
        return {at: rows for at, rows in leads.items() if rows}

    @cached_property
    def chances(self) -> Chances:
        return Chances(self.paired, self._reference)

    def contenders(self, among: Collection[int]) -> list[int]:
        """Best first, without the hopeless, which must have no effect on the others' figures.

        Such a model succeeds less than half as often as the leader, and is unlikely to be better.
        """
        order = [at for at in self.best_first(among) if at in self.paired]
        return [
            at
            for at in order
            if at == order[0]
            or 2 * self.ranking_value(at, [at]) >= self.ranking_value(order[0])
            or self.chances.within(0, at, order[:1], "for") >= _HOPELESS
        ]

    @cached_property
    def level(self) -> float:
        return level_among(len(self.contenders(self.ranked)))

    def best_first(
        self, among: Collection[int], sizes: Mapping[int, float] | None = None
    ) -> list[int]:
        """Equals go from the smallest, and then by name, so that the given order never counts."""

        def size(at: int) -> tuple[float, str]:
            model = self.models[at]
            return sizes[at] if sizes else model.footprint.memory_bytes or math.inf, model.name

        def key(at: int) -> tuple[tuple[float, float], bool]:
            """Of equals with no known success, one that waits only to be read is listed first."""
            found = self.success[at]
            return self.sort_key(at), bool(found.open and not found.worst)

        return sorted(sorted(among, key=size), key=key, reverse=True)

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
        pairs = self._outcomes(at)
        return sample_of([[(name, x.best if at in best_case else x.worst) for name, x, _ in pairs]])

    def beats(self, a: int, b: int, best_case: Collection[int] = ()) -> bool:
        """Whether B is shown to be worse than A."""
        gap = self.gap(min(a, b), max(a, b), best_case)
        return bool(gap and gap.p <= self.level and (gap.difference < 0) == (a < b))

    def ranking_value(self, at: int, best_case: Collection[int] = ()) -> float:
        """Its success rate. If it stopped early, the leader's plus their paired difference."""
        if self.models[at].stopped_early:
            worst = [found.worst or 0 for found in self.success]
            leader = max(self.ranked, key=lambda one: (self.played[one], worst[one]))
            if leader != at and (gap := self.gap(leader, at, [at] if at in best_case else [])):
                return round(worst[leader] + gap.difference, _DIGITS)
        found = self.success[at]
        return round((found.best if at in best_case else found.worst) or 0, _DIGITS)

    def sort_key(self, at: int, best_case: Collection[int] = ()) -> tuple[float, float]:
        turns = self.models[at].turn_accuracy.ranking_value or 0
        return self.ranking_value(at, best_case), round(turns, _DIGITS)


def rank(leaderboard: Leaderboard) -> tuple[Ranked, ...]:
    """Best first. Models that share a rank go from the smallest."""
    models = leaderboard.models
    sort_keys = {at: leaderboard.sort_key(at) for at in leaderboard.ranked}
    memory = {at: size for at in sort_keys if (size := models[at].footprint.memory_bytes)}
    order = leaderboard.best_first(sort_keys)
    contenders = leaderboard.contenders(order)
    ties: dict[int, list[str]] = {at: [] for at in range(len(models))}
    for above, below in combinations(order, 2):
        if not leaderboard.beats(above, below, best_case=[below]):
            ties[above].append(models[below].name)
            ties[below].append(models[above].name)
    points = {at: (sort_keys[at][0], -size) for at, size in memory.items()}

    def chance(at: int, margin: float) -> float | None:
        if at in contenders:
            return leaderboard.chances.within(margin, at, contenders)
        return 0.0 if at in leaderboard.paired else None

    def is_outdone(point: tuple[float, int]) -> bool:
        return any(x >= point[0] and y >= point[1] and (x, y) != point for x, y in points.values())

    return tuple(
        Ranked(
            model=models[at].name,
            run=models[at].side.run,
            rank=1 + sum(other > sort_keys[at] for other in sort_keys.values())
            if at in sort_keys
            else None,
            chance_best=chance(at, 0),
            chance_close=chance(at, CLOSE),
            tied=bool(ties[at]),
            tied_with=tuple(ties[at]),
            success_rate=leaderboard.success[at],
            turn_accuracy=models[at].turn_accuracy,
            stopped_early=models[at].stopped_early,
            on_frontier=at in points and points[at][0] > 0 and not is_outdone(points[at]),
            **dict(models[at].footprint),
        )
        for at in dict.fromkeys([*order, *ties])
    )
