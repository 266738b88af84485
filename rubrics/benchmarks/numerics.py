"""What the benchmarks need of scipy, which is slow to import and so loads on first use."""


def t_95(degrees_of_freedom: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(degrees_of_freedom, 0.975))


def heaviest_pairing(weights: list[list[int]]) -> list[int]:
    """The weights of the one-to-one pairs of rows and columns that weigh the most in all."""
    from scipy.optimize import linear_sum_assignment

    rows, columns = linear_sum_assignment(weights, maximize=True)
    return [weights[row][column] for row, column in zip(rows, columns, strict=True)]
