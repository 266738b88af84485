"""Simulated runs whose truth is known, for the tests and for perf/coverage.py."""

import random
from statistics import fmean

from tests.support.results import compared, result
from tooljudge.analysis.statistics.intervals import mean_of_means
from tooljudge.analysis.statistics.paired import difference
from tooljudge.rubrics.assessment import RUBRIC_IDS

SHAPES = {
    "mostly 5": (3, 1, 1, 2, 8, 85),
    "0 or 5": (35, 5, 0, 0, 5, 55),
    "even": (1, 1, 1, 1, 1, 1),
    "high, with rare zeros": (10, 0, 0, 0, 45, 45),
}
"""How often each score from 0 to 5 occurs."""


def estimate(values, top=5.0):
    """Of independent values."""
    return mean_of_means([list(enumerate(values))], top, len(values), 0)


def _scores(rng, shape, n):
    return rng.choices(range(6), SHAPES[shape], k=n)


def _truth(shape):
    return fmean(range(6), SHAPES[shape])


def _covered(truth, draw, repeats):
    rng = random.Random(0)
    return fmean(found.low <= truth <= found.high for found in (draw(rng) for _ in range(repeats)))


def score_coverage(shape, n, repeats):
    return _covered(_truth(shape), lambda rng: estimate(_scores(rng, shape, n)), repeats)


def cluster_coverage(clusters, repeats):
    """Dialogues of very unequal length, whose snapshots tend to pass or fail together."""

    def draw(rng):
        values = []
        for cluster in range(clusters):
            ease = rng.betavariate(1.4, 0.6)
            values += [(cluster, rng.random() < ease) for _ in range(rng.choice([1, 2, 4, 15]))]
        return mean_of_means([values], 1.0, len(values), 0)

    return _covered(0.7, draw, repeats)


def overall_coverage(n, repeats):
    """A rubric that always applies, and two that apply seldom and move with it."""

    def draw(rng):
        base = list(enumerate(_scores(rng, "0 or 5", n)))
        seldom = [(i, max(0, score - 1)) for i, score in base[: n // 4]]
        other = list(zip(range(n // 2, n), _scores(rng, "mostly 5", n), strict=False))
        return mean_of_means([base, seldom, other], 5.0, n, 0)

    lowered = fmean([0, 0, 1, 2, 3, 4], SHAPES["0 or 5"])
    return _covered(fmean([_truth("0 or 5"), lowered, _truth("mostly 5")]), draw, repeats)


def difference_coverage(n, repeats):
    """B loses 15% of the scenarios and gains 5%."""

    def draw(rng):
        pairs = rng.choices([(1, 0), (0, 1), (1, 1)], (15, 5, 80), k=n)
        return difference([[(i, a, b) for i, (a, b) in enumerate(pairs)]], 1.0, n)

    return _covered(-0.1, draw, repeats)


def verdicts(clusters, repeats, *, size=1, loss=0.0):
    """Of B against A. Both pass a cluster with its own chance, which `loss` lowers for B."""
    rng = random.Random(0)

    def play(eases, handicap):
        results = []
        for cluster, ease in enumerate(eases):
            passed = rng.random() < ease - handicap
            rubrics = RUBRIC_IDS[: 3 + cluster % 6]
            scores = _scores(rng, "mostly 5" if passed else "even", len(rubrics))
            for position in range(size):
                by_rubric = dict(zip(rubrics, scores, strict=True))
                results.append(
                    result(f"{cluster}-{position}", passed, by_rubric, cluster=str(cluster))
                )
        return results

    found = []
    for _ in range(repeats):
        eases = [rng.uniform(0.4, 1.0) for _ in range(clusters)]
        found.append(compared(play(eases, 0), play(eases, loss)).verdict)
    return found
