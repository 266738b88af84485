"""The chance that a model is the best, or close to it, by a Bayesian bootstrap of the clusters.

Each draw gives every cluster a random weight, which all models share, so the comparison is paired.
The weights come from a hash of the cluster's name. They are the same on every machine, and do not
depend on which models take part. docs/scoring.md gives the method.
"""

import hashlib
import math
import struct
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from statistics import fmean
from typing import Literal

from tooljudge.analysis.statistics.column import Range

DRAWS = 2000
_UNSEEN = 0.7
"""The scale, in clusters, of the differences that a sample may have missed. At 0.5, too many
choices among close models on 20 scenarios were wrong: see perf/settling.py."""
_MEAN_WEIGHT = 40
_EXPONENTIAL = bytes(round(-_MEAN_WEIGHT * math.log((at + 0.5) / 256)) for at in range(256))
"""Turns a uniform byte into an exponential weight."""
_UNIT = 1 << 16
_LANES = struct.Struct(f"<{DRAWS}Q")
_ZERO = 1 << 63
_ZEROS = int.from_bytes(_LANES.pack(*[_ZERO] * DRAWS), "little")
_LARGEST_EXPONENT = 50.0

Leads = Sequence[tuple[str, Range]]
"""For each scenario, its cluster and a model's lead in it over the reference model."""
Gaps = Literal["failed", "against", "for"]
"""Gaps all count as failures, or all fall against the model in question, or all in its favour."""


class Chances:
    def __init__(self, leads: Mapping[int, Leads], reference: int) -> None:
        """`leads` has every model by its index, and none of them is empty."""
        sizes = {at: Counter(cluster for cluster, _ in rows) for at, rows in leads.items()}
        total = len(leads[reference])
        # This is the size of the cluster in which a scenario typically finds itself.
        prior = sum(size**2 for size in sizes[reference].values()) / total
        series: list[Mapping[str, float]] = []
        for at, rows in leads.items():
            # A model that played fewer scenarios may have missed more wins and losses.
            missed = prior * max(0.0, 1 - len(rows) / total)
            ends = [defaultdict(float, {"\0won": missed, "\0lost": -missed}) for _ in range(2)]
            for cluster, lead in rows:
                ends[0][cluster] += lead.worst
                ends[1][cluster] += lead.best
            series += [sizes[at], *ends]
        sums = iter(_weighted_sums(series))
        self._leads: dict[tuple[int, bool], list[float]] = {}
        for at in leads:
            weights = [weight + prior for weight in next(sums)]
            if at == reference:
                self._sharpness = [weight / (_UNSEEN * prior) for weight in weights]
            for is_best in (False, True):
                self._leads[at, is_best] = [a / b for a, b in zip(next(sums), weights, strict=True)]
        self._known: dict[tuple[int, bool, float], list[float]] = {}

    def within(
        self,
        margin: float,
        at: int,
        among: Collection[int],
        gaps: Gaps = "failed",
        times: float = 1,
    ) -> float:
        """The chance that no model `among` these is more than `margin` ahead of this one.

        With `times`, it is the chance after that many times the scenarios, if the rates hold.

        A bootstrap alone is certain of models that never disagreed. So each model also has Gumbel
        noise of under one cluster, over which the chance has a closed form, the softmax.
        """
        own = self._scaled(at, gaps == "for", times)
        limits = [z + margin * times * scale for z, scale in zip(own, self._sharpness, strict=True)]
        odds = [0.0] * DRAWS
        for rival in among:
            if rival != at:
                theirs = self._scaled(rival, gaps == "against", times)
                odds = [
                    so_far + math.exp(z - limit) if z - limit < _LARGEST_EXPONENT else math.inf
                    for so_far, z, limit in zip(odds, theirs, limits, strict=True)
                ]
        return round(fmean([1 / (1 + one) for one in odds]), 4)

    def _scaled(self, at: int, is_best: bool, times: float) -> list[float]:
        """The model's lead in each draw, in units of the noise."""
        if (key := (at, is_best, times)) not in self._known:
            leads = self._leads[at, is_best]
            mean, spread = fmean(leads), times**-0.5
            self._known[key] = [
                (mean + (lead - mean) * spread) * scale * times
                for lead, scale in zip(leads, self._sharpness, strict=True)
            ]
        return self._known[key]


def _weighted_sums(series: Sequence[Mapping[str, float]]) -> list[list[float]]:
    """For each series of values by cluster, its weighted sum in each draw.

    The weights of all draws are packed in one integer, 64 bits to a draw, so that a single
    multiplication serves them all. A loop over the draws would take minutes on a large run.
    """
    keys = [
        frozenset((cluster, round(value * _UNIT)) for cluster, value in one.items() if value)
        for one in series
    ]
    totals = dict.fromkeys(keys, _ZEROS)
    uses = defaultdict(list)
    for key in totals:
        for cluster, value in key:
            uses[cluster].append((key, value))
    lanes = bytearray(_LANES.size)
    for cluster, values in uses.items():
        seed = cluster.encode(errors="replace")
        lanes[::8] = hashlib.shake_128(seed).digest(DRAWS).translate(_EXPONENTIAL)
        weights = int.from_bytes(lanes, "little")
        products = {value: weights * value for value in {value for _, value in values}}
        for key, value in values:
            totals[key] += products[value]
    sums = {
        key: [
            (lane - _ZERO) / (_UNIT * _MEAN_WEIGHT)
            for lane in _LANES.unpack(total.to_bytes(_LANES.size, "little"))
        ]
        for key, total in totals.items()
    }
    return [sums[key] for key in keys]
