"""Intervals that hold for small samples."""

import math

Z_95 = 1.959963984540054


def wilson(successes: float, n: float) -> tuple[float, float]:
    """The 95% Wilson score interval of a rate. With no cases it is (0, 1).

    Both counts may be fractional, as with averaged trials or an effective sample size.
    """
    slack = 1e-9 * max(n, 1)  # a sum of fractions can overshoot
    if not -slack <= successes <= n + slack:
        raise ValueError(f"{successes} successes in {n} cases")
    if n <= 0:
        return 0.0, 1.0
    rate = min(max(successes / n, 0.0), 1.0)
    weight = Z_95 * Z_95 / n
    centre = (rate + weight / 2) / (1 + weight)
    reach = math.sqrt(weight * (rate * (1 - rate) + weight / 4)) / (1 + weight)
    low = 0.0 if rate == 0 else max(0.0, centre - reach)
    high = 1.0 if rate == 1 else min(1.0, centre + reach)
    return low, high
