"""How far two scorers, or the judges of a panel, agree."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import permutations
from typing import Any

from tooljudge.conversations.base.record import Record

Pair = tuple[float, float]
Pairs = Iterable[Pair] | Mapping[Any, int]
"""Pairs of scores for the same things, or a Counter of such pairs."""


class Agreement(Record):
    n: int
    kappa: float | None
    """Quadratically weighted. None where it is undefined."""
    mean_gap: float | None
    """The mean distance between the two scores."""
    exact: float | None
    """The share of equal scores."""
    bias: float | None = None
    """By how much the first scorer is higher, on average."""


def weighted_kappa(pairs: Pairs) -> float | None:
    """Cohen's kappa with quadratic weights, on the scores' own scale.

    None with fewer than two pairs, or when both scorers gave one and the same score throughout.
    """
    counts: Counter[Pair] = +Counter(pairs)
    n = counts.total()
    if n < 2 or len({score for pair in counts for score in pair}) == 1:
        return None
    observed = sum(count * (a - b) ** 2 for (a, b), count in counts.items())
    first = sum(count * a for (a, _), count in counts.items())
    second = sum(count * b for (_, b), count in counts.items())
    squares = sum(count * (a * a + b * b) for (a, b), count in counts.items())
    return 1 - n * observed / (n * squares - 2 * first * second)


def agreement(pairs: Pairs) -> Agreement:
    counts: Counter[Pair] = +Counter(pairs)
    n = counts.total()
    if not n:
        return Agreement(n=0, kappa=None, mean_gap=None, exact=None)
    return Agreement(
        n=n,
        kappa=weighted_kappa(counts),
        mean_gap=sum(count * abs(a - b) for (a, b), count in counts.items()) / n,
        exact=sum(count for (a, b), count in counts.items() if a == b) / n,
        bias=sum(count * (a - b) for (a, b), count in counts.items()) / n,
    )


def panel_agreement(panels: Iterable[Sequence[float | None]] | Mapping[Any, int]) -> Agreement:
    """Agreement over every two judges that scored the same thing, whatever their order.

    Each entry, or key of a Counter, holds the panel's scores for one rubric of one conversation.
    `n` counts the entries with at least two scores.
    """
    rows = panels if isinstance(panels, Mapping) else Counter(tuple(row) for row in panels)
    pairs: Counter[Pair] = Counter()
    n = 0
    for row, count in rows.items():
        given = [score for score in row if score is not None]
        n += count if len(given) > 1 else 0
        for pair in permutations(given, 2):
            pairs[pair] += count
    pooled = agreement(pairs)
    return pooled.replace(n=n, kappa=pooled.kappa if n > 1 else None, bias=None)
