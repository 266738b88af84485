"""The mathematics that the benchmarks need."""

from functools import cache
from math import cos, pi, sin, sqrt, tan

from tooljudge.conversations.base.errors import missing_extra


@cache
def t_95(degrees_of_freedom: int) -> float:
    """Student's two-sided critical value. Every report needs it, so it cannot rest on an extra."""
    low, high = 0.0, pi / 2
    while low < (angle := (low + high) / 2) < high:
        if _central_probability(angle, degrees_of_freedom) < 0.95:
            low = angle
        else:
            high = angle
    return sqrt(degrees_of_freedom) * tan(angle)


def _central_probability(angle: float, degrees_of_freedom: int) -> float:
    """Abramowitz and Stegun's series 26.7.3 and 26.7.4."""
    odd = degrees_of_freedom % 2
    total, term, square = 0.0, cos(angle) ** odd, cos(angle) ** 2
    for power in range(odd, degrees_of_freedom - 1, 2):
        total += term
        term *= square * (power + 1) / (power + 2)
    return (angle + sin(angle) * total) * 2 / pi if odd else sin(angle) * total


def heaviest_pairing(weights: list[list[int]]) -> list[int]:
    """The weights of the one-to-one pairs of rows and columns that weigh the most in all."""
    try:
        from scipy.optimize import linear_sum_assignment
    except ImportError:
        raise missing_extra("benchmarks", "Scoring Hammer") from None

    rows, columns = linear_sum_assignment(weights, maximize=True)
    return [weights[row][column] for row, column in zip(rows, columns, strict=True)]
