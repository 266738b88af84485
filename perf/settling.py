"""Measures the recommendation and `--until-settled` on recorded results, with the product's rule.

    python -m perf.settling PASS_MATRIX.json [FIELDS]

The matrix holds {"passes": {MODEL: "1101..."}}, with one character for each case. A model's true
rate is its rate on all cases, and cases are drawn with replacement.
"""

import json
import random
import sys
from collections.abc import Collection, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from tooljudge.analysis.choice import Choice
from tooljudge.analysis.comparison.schema import Side
from tooljudge.analysis.comparison.sides import Source
from tooljudge.analysis.footprint import Footprint
from tooljudge.analysis.ranking import CLOSE, Leaderboard
from tooljudge.analysis.scorer import Scorer
from tooljudge.analysis.settling import stops
from tooljudge.analysis.statistics import Estimate
from tooljudge.analysis.statistics.column import Range
from tooljudge.analysis.statistics.tally import Tally
from tooljudge.config.options import Config
from tooljudge.runner.endpoints.base import ModelInfo
from tooljudge.runs.rounds import looks_at

MODELS = (2, 4, 8)
SAMPLES = (20, 50, 150)
SCENARIOS = 400
SPREADS = {"Any models": 1.0, "Models within 15 points": 0.15}
BANDS = (0, 0.05, 0.2, 0.4, 0.6, 0.8, 0.95, 1.01)
_ENDS = (Range(0, 0), Range(1, 1))
Passes = list[list[int]]


class Recorded(Leaderboard):
    """Passes and failures in place of stored results, which would be too slow to simulate."""

    def __init__(self, passes: Passes, names: Sequence[str], out: Collection[str] = ()) -> None:
        """The models grow in size, each a half larger than the one before."""
        super().__init__([_model(at, str(at) in out) for at in range(len(passes))])
        self._passes, self._names = passes, names
        self.ranked, self.played = list(range(len(passes))), list(map(len, passes))
        self.success = [Estimate(mean=rate, worst=rate, best=rate) for rate in map(fmean, passes)]

    def _tally(self, one: Source) -> Tally:
        return Tally((), one.scorer)

    def _pairs(self, a: int, b: int) -> list[tuple[str, Range, Range]]:
        rows = zip(self._names, self._passes[a], self._passes[b], strict=False)
        return [(name, _ENDS[x], _ENDS[y]) for name, x, y in rows]


def _model(at: int, is_stopped: bool) -> Source:
    return Source(
        side=Side(run=1, model=str(at)),
        name=str(at),
        info=ModelInfo(name=str(at)),
        settings={},
        scorer=Scorer(),
        rubrics=(),
        results=list,
        facets=lambda _: None,
        failure=lambda _: None,
        stopped_early=is_stopped,
        footprint=Footprint(memory_bytes=int(1.5**at * 1e9), memory_source="loaded"),
    )


class Field:
    """Some recorded models in a random order of size, on a random sample of the cases."""

    def __init__(self, rows: Passes, cases: int, chance: random.Random, spread: float) -> None:
        if spread < 1:
            top = sum(chance.choice([row for row in rows if sum(row) >= 0.7 * len(row)]))
            rows = [row for row in rows if 0 <= top - sum(row) <= spread * len(row)]
        models = chance.sample(rows, min(chance.choice(MODELS), len(rows)))
        drawn = chance.choices(range(len(rows[0])), k=cases)
        self.passes = [[row[case] for case in drawn] for row in models]
        self.names = [str(chance.random()) for _ in drawn]
        rates = list(map(fmean, models))
        self.behind = [max(rates) - rate for rate in rates]

    def choice(self, reach: Sequence[int], out: Collection[str] = ()) -> Choice:
        passes = [one[:end] for one, end in zip(self.passes, reach, strict=True)]
        return Choice(Recorded(passes, self.names, out), Config())

    def whole(self) -> Choice:
        return self.choice(list(map(len, self.passes)))

    def until_settled(self) -> tuple[Choice, float]:
        """The answer, and the share of the conversations that it took."""
        looks, reach, out = looks_at(SCENARIOS), [0] * len(self.passes), set[str]()
        for end in [*looks, SCENARIOS]:
            reach = [far if str(at) in out else end for at, far in enumerate(reach)]
            if end < SCENARIOS and len(out) < len(reach):
                out |= stops(self.choice(reach, out), len(looks)).keys()
        return self.choice(reach, out), fmean(reach) / SCENARIOS


def _errors(answers: Sequence[tuple[Field, int | None]]) -> str:
    behind = [field.behind[chosen] for field, chosen in answers if chosen is not None]
    wrong = sum(gap > CLOSE for gap in behind)
    return (
        f"recommends in {len(behind)} of {len(answers)} ({len(behind) / len(answers):.0%}), "
        f"over 5 points behind in {wrong} ({wrong / max(len(behind), 1):.1%})"
    )


def _calibration(forecasts: Sequence[tuple[float, bool]]) -> str:
    bands = ([one for one in forecasts if low <= one[0] < high] for low, high in pairwise(BANDS))
    return "; ".join(
        f"said {fmean(said for said, _ in band):.0%}, true {fmean(true for _, true in band):.0%} "
        f"of {len(band)}"
        for band in bands
        if band
    )


def main(path: str, fields: str = "400") -> None:
    recorded = json.loads(Path(path).read_text(encoding="utf-8"))["passes"]
    rows = [list(map(int, text)) for text in recorded.values()]
    for name, spread in SPREADS.items():
        print(name)
        measure(rows, int(fields), spread)


def measure(rows: Passes, fields: int, spread: float) -> None:
    chance = random.Random(0)
    forecasts: dict[float, list[tuple[float, bool]]] = {0: [], CLOSE: []}
    for cases in SAMPLES:
        drawn = [Field(rows, cases, chance, spread) for _ in range(fields)]
        answers = []
        for field in drawn:
            choice = field.whole()
            # A field gives a forecast for each model, so a quarter of the fields are enough.
            for margin, found in forecasts.items() if len(answers) < fields // 4 else ():
                for at in choice.contenders:
                    said = choice.leaderboard.chances.within(margin, at, choice.contenders)
                    found.append((said, field.behind[at] <= margin))
            answers.append((field, choice.chosen))
        print(f"{cases} scenarios: {_errors(answers)}", flush=True)
    for margin, found in forecasts.items():
        print(f"Within {margin:.0%} of the best: {_calibration(found)}", flush=True)
    drawn = [Field(rows, SCENARIOS, chance, spread) for _ in range(fields // 5)]
    early = [(one.chosen, share) for one, share in map(Field.until_settled, drawn)]
    settled = [(field, chosen) for field, (chosen, _) in zip(drawn, early, strict=True)]
    print(f"Until settled: {_errors(settled)}, played {fmean(share for _, share in early):.0%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
