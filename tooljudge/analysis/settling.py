"""When to stop a model: once the rest of the run is most unlikely to change the answer."""

import math
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from statistics import NormalDist

from tooljudge.analysis.comparison.sides import stored_side
from tooljudge.analysis.footprint import UsageMeter
from tooljudge.analysis.ranking import Candidate, Leaderboard
from tooljudge.analysis.recommendation import Adviser, limits_of
from tooljudge.analysis.statistics.paired import ALPHA
from tooljudge.runs.rounds import Look
from tooljudge.store import Store
from tooljudge.store.records import Result, Stop

_LEAST_P = 1e-15


def stops_at(store: Store, look: Look) -> dict[str, Stop]:
    """The rule of `--until-settled`, on a stored run."""
    run = store.run(look.run)

    def results(label: str) -> Iterator[Result]:
        return (one for one in store.results(look.run, label) if one.cluster in look.clusters)

    candidates = []
    for target in run.setup.targets:
        source = replace(
            stored_side(store, look.run, target.label), results=partial(results, target.label)
        )
        meter = UsageMeter()
        for result in results(target.label):
            if result.played and not result.variant:
                meter.add(result.usage)
        is_out = target.label not in look.running
        footprint = meter.footprint(target.info)
        candidates.append(
            Candidate(target.label, source, target.info, footprint, stopped_early=is_out)
        )
    limits = limits_of([run])
    leaderboard = Leaderboard(candidates)
    adviser = Adviser(leaderboard, limits.max_memory_bytes, limits.min_pass_rate)
    return stops(leaderboard, adviser, look.share, look.looks)


def stops(leaderboard: Leaderboard, adviser: Adviser, share: float, looks: int) -> dict[str, Stop]:
    """Of the candidates that still run, after `share` of the clusters, at one of `looks` looks.

    Every gap counts against stopping.
    """
    names = [one.name for one in leaderboard.candidates]
    running = [at for at in leaderboard.ranked if not leaderboard.candidates[at].stopped_early]
    rivals = [at for at in running if at in adviser.fitting]
    found = {
        names[at]: Stop(reason="too_large")
        for at in running
        # One that has gaps may never have been loaded.
        if at not in rivals
        and (leaderboard.candidates[at].footprint.memory_bytes or at not in leaderboard.with_gaps)
    }
    bounds = _Bounds(leaderboard, share, looks)
    order = sorted(rivals, key=leaderboard.sort_key, reverse=True)
    for at in order:
        if better := [one for one in order if one != at and bounds.is_ahead(one, at)]:
            found[names[at]] = Stop(reason="worse", than=names[better[0]])
    left = [at for at in running if names[at] not in found]
    if left and set(left) <= set(rivals) and _is_settled(adviser, bounds, left, names):
        found |= {names[at]: Stop(reason="settled") for at in left}
    return found


def _is_settled(
    adviser: Adviser, bounds: "_Bounds", left: Collection[int], names: list[str]
) -> bool:
    """The smallest that is left will stay level with the rest, and on its side of the bar."""
    first, *rest = sorted(left, key=adviser.size)
    if not all(
        adviser.size(first) < adviser.size(at) and bounds.stays_level(first, at) for at in rest
    ):
        return False
    advice = adviser.advice()
    if advice.outcome == "not_good_enough":
        return not rest and bounds.stays_under(first, adviser.floor)
    return advice.model == names[first] and bounds.stays_over(first, adviser.floor)


class _Bounds:
    """In standard errors.

    A lead of z after a share t of the run is one of z / sqrt(t) at its end, give or take
    sqrt((1 - t) / t).
    """

    def __init__(self, leaderboard: Leaderboard, share: float, looks: int) -> None:
        self._leaderboard = leaderboard
        pairs = max(math.comb(len(leaderboard.ranked), 2), 1)
        self._drift = _z(2 * ALPHA / looks) * math.sqrt(1 - share)
        self._final = _z(leaderboard.level) * math.sqrt(share)
        # Bonferroni over every pair and look, so that equal models are all kept.
        self._proof = _z(min(ALPHA / pairs / looks, leaderboard.level))

    def _lead(self, a: int, b: int, best_case: int) -> float | None:
        gap = self._leaderboard.gap(min(a, b), max(a, b), [best_case])
        return math.copysign(_z(gap.p), gap.difference * (a - b)) if gap else None

    def is_ahead(self, a: int, b: int) -> bool:
        """A is better than B, and the full run would show that too."""
        lead = self._lead(a, b, best_case=b)
        return lead is not None and lead >= max(self._proof, self._final + self._drift)

    def stays_level(self, a: int, b: int) -> bool:
        """The full run would not show A to be worse than B."""
        lead = self._lead(b, a, best_case=b)
        return lead is not None and lead <= self._final - self._drift

    def stays_over(self, at: int, bar: float) -> bool:
        sample = self._leaderboard.sample(at)
        return bool(sample and sample.mean > bar and sample.rejects(bar, 0.0, self._drift))

    def stays_under(self, at: int, bar: float) -> bool:
        sample = self._leaderboard.sample(at, [at])
        return bool(sample and sample.mean < bar and sample.rejects(bar, 1.0, self._drift))


def _z(p: float) -> float:
    """Two-sided."""
    return -NormalDist().inv_cdf(min(max(p, _LEAST_P), 1) / 2)
