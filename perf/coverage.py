"""Simulates interval coverage and wrong verdicts. Run: python -m perf.coverage"""

from tests.support import simulations

SIZES = (5, 10, 30, 160)
INTERVALS = 2000
COMPARISONS = 400


def main() -> None:
    print(f"| Coverage of 95% intervals | {' | '.join(f'n = {n}' for n in SIZES)} |")
    print("|---" * (len(SIZES) + 1) + "|")
    for shape in simulations.SHAPES:
        row(f"Scores: {shape}", [simulations.score_coverage(shape, n, INTERVALS) for n in SIZES])
    for name, coverage in {
        "Pass rate, n clusters of 1 to 15 scenarios": simulations.cluster_coverage,
        "Overall score": simulations.overall_coverage,
        "Paired difference in pass rate": simulations.difference_coverage,
    }.items():
        row(name, [coverage(n, INTERVALS) for n in SIZES])

    print(f"\n| Verdicts | {' | '.join(f'n = {n}' for n in SIZES)} |")
    print("|---" * (len(SIZES) + 1) + "|")
    for name, loss, counted in [
        ("Equal models called worse or better", 0.0, ("worse", "better")),
        ("A loss of 5 points called equivalent", 0.05, ("equivalent",)),
        ("A loss of 20 points called worse", 0.2, ("worse",)),
    ]:
        runs = [simulations.verdicts(n, COMPARISONS, loss=loss) for n in SIZES]
        row(name, [sum(verdict in counted for verdict in run) / COMPARISONS for run in runs])


def row(name: str, shares: list[float]) -> None:
    print(f"| {name} | {' | '.join(f'{share:.1%}' for share in shares)} |", flush=True)


if __name__ == "__main__":
    main()
