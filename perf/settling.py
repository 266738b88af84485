"""Simulates `--until-settled` with the product's own rule, beside the answer of a full run.

    python -m perf.settling PASS_MATRIX.json [FIELDS]

The matrix holds {"passes": {MODEL: "1101..."}}, with one character for each case.
"""

import json
import random
import sys
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from statistics import fmean

from tooljudge.analysis.footprint import Footprint
from tooljudge.analysis.ranking import Candidate, Leaderboard, level_among
from tooljudge.analysis.recommendation import Adviser
from tooljudge.analysis.settling import stops
from tooljudge.analysis.statistics.intervals import Sample, mean_of_means, sample_of
from tooljudge.analysis.statistics.paired import Difference, difference
from tooljudge.runner.endpoints.naming import info_from_name
from tooljudge.runs.rounds import looks_at

MODELS = 8
SCENARIOS = 400
CLEAR_LEAD = 0.15
Passes = list[list[int]]


class Recorded(Leaderboard):
    """Passes and failures in place of stored results, which would be too slow to simulate."""

    def __init__(self, candidates: Sequence[Candidate], passes: Passes) -> None:
        self.candidates, self._passes = candidates, passes
        self.ranked, self.with_gaps = list(range(len(passes))), []
        self.level = level_among(len(passes))
        self.played = list(map(len, passes))
        self.success = [mean_of_means([list(enumerate(one))], 1, len(one), 0) for one in passes]
        self.success = [one.replace(worst=one.mean, best=one.mean) for one in self.success]
        self._known: dict[tuple[int, int], Difference | None] = {}

    def gap(self, a: int, b: int, best_case: Collection[int] = ()) -> Difference | None:
        if (a, b) not in self._known:
            pairs = list(zip(range(SCENARIOS), self._passes[a], self._passes[b], strict=False))
            self._known[a, b] = difference([pairs], 1.0, len(pairs))
        return self._known[a, b]

    def sample(self, at: int, best_case: Collection[int] = ()) -> Sample | None:
        return sample_of([list(enumerate(self._passes[at]))])


def play(passes: Passes, sizes: Sequence[int]) -> tuple[float, bool, bool]:
    """The share played, whether the answer is not the full run's, and whether any was dropped."""

    def leaderboard_at(reach: Sequence[int], out: Collection[str]) -> Leaderboard:
        candidates = [
            Candidate(
                str(at),
                None,  # type: ignore[arg-type]
                info_from_name("m"),
                Footprint(memory_bytes=size * 10**9, memory_source="loaded"),
                stopped_early=str(at) in out,
            )
            for at, size in enumerate(sizes)
        ]
        return Recorded(candidates, [one[:end] for one, end in zip(passes, reach, strict=True)])

    def answer(leaderboard: Leaderboard) -> str | None:
        return Adviser(leaderboard, None, None).advice().model

    looks, reach, out = looks_at(SCENARIOS), [0] * MODELS, {}
    for end in [*looks, SCENARIOS]:
        reach = [far if str(at) in out else end for at, far in enumerate(reach)]
        if end < SCENARIOS and len(out) < MODELS:
            leaderboard = leaderboard_at(reach, out)
            out |= stops(leaderboard, Adviser(leaderboard, None, None), end / SCENARIOS, len(looks))
    differs = bool(out) and answer(leaderboard_at(reach, out)) != answer(
        leaderboard_at([SCENARIOS] * MODELS, ())
    )
    return fmean(reach) / SCENARIOS, differs, any(stop.than for stop in out.values())


def main(path: str, fields: str = "200") -> None:
    recorded = json.loads(Path(path).read_text(encoding="utf-8"))["passes"]
    rows = [list(map(int, text)) for text in recorded.values()]
    rates = list(map(fmean, rows))
    chance = random.Random(0)

    def sampled(chosen: Passes) -> Passes:
        cases = chance.sample(range(len(rows[0])), SCENARIOS)
        return [[row[case] for case in cases] for row in chosen]

    def with_a_leader() -> Passes:
        leader = chance.choice([at for at, rate in enumerate(rates) if rate >= 0.8])
        behind = [row for at, row in enumerate(rows) if rates[at] <= rates[leader] - CLEAR_LEAD]
        return sampled([rows[leader], *chance.sample(behind, MODELS - 1)])

    def equal() -> Passes:
        """Each answers each case as one of the recorded models did, drawn anew every time."""
        cases = chance.sample(range(len(rows[0])), SCENARIOS)
        return [[chance.choice(rows)[case] for case in cases] for _ in range(MODELS)]

    kinds: dict[str, Callable[[], Passes]] = {
        "A clear leader": with_a_leader,
        "Any eight": lambda: sampled(chance.sample(rows, MODELS)),
        "Equal models": equal,
    }
    for name, draw in kinds.items():
        outcomes = [
            play(draw(), chance.sample(range(1, MODELS + 1), MODELS)) for _ in range(int(fields))
        ]
        shares, differing, dropping = zip(*outcomes, strict=True)
        print(
            f"{name}: played {fmean(shares):.1%}, at most half in "
            f"{sum(share <= 0.5 for share in shares)}, another answer in {sum(differing)}, "
            f"a model dropped in {sum(dropping)} of {fields}",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
