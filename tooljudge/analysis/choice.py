"""The rule that chooses a model. `recommendation.py` puts its answer into words."""

import math
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence

from tooljudge.analysis.ranking import CLOSE, Leaderboard
from tooljudge.analysis.statistics.chances import Gaps
from tooljudge.config.keys import LIMITS
from tooljudge.config.options import Config
from tooljudge.plaintext import counted
from tooljudge.runner.endpoints.naming import bits_a_weight, parameters
from tooljudge.store.records import Run

GOOD_ENOUGH = 0.5
"""The least success of a model to recommend, unless the user sets a `min_pass_rate`."""
SURE_ENOUGH = 0.8
"""The least chance, for a model to recommend, of being close to the best."""
LEAST_SCENARIOS = 6
"""With fewer, not even all against none is a difference."""
FORBIDDEN = "forbidden_call"
_SHARE_OF_BAR = 2 / 3
"""A model is not known to be over the bar while its interval reaches below this share of it."""
_SAME_SIZE = 0.9
_BEARING = (*LIMITS, "limit", "tags", "scenarios")
_ROUNDING = 1e-9
_TIMES = (1.1, 1.25, 1.5, 2, 2.5, 3, 4, 6, 8, 12, 20, 40, 100)
"""The multiples of the scenarios so far at which a forecast is tried."""


def limits_of(runs: Sequence[Run], asked: Config | None = None) -> Config:
    """The options that bear on the choice. `asked` overrides the runs, and a later run the rest."""
    limits = Config()
    for run in runs:
        limits = limits.updated(**{key: run.setup.config.get(key) for key in _BEARING})
    given = asked.model_dump(include=set(LIMITS)) if asked else {}
    return limits.updated(**given)


class Choice:
    """The smallest model that fits, is over the bar, is not barred and is close to the best."""

    def __init__(self, leaderboard: Leaderboard, limits: Config) -> None:
        self.leaderboard, self.limits = leaderboard, limits
        self.bar = GOOD_ENOUGH if limits.min_pass_rate is None else limits.min_pass_rate
        most = limits.max_memory_bytes or math.inf
        fitting = [at for at in leaderboard.ranked if (self.memory(at) or math.inf) <= most]
        self.fitting = leaderboard.best_first(fitting, self.sizes(fitting))
        self.unpaired = [at for at in self.fitting if at not in leaderboard.paired]
        self.contenders = sorted(leaderboard.contenders(fitting), key=self.fitting.index)
        """The models against which closeness is measured. A barred one still shows what is
        possible, so that a poor model is not recommended for being the only one left."""
        self.barred = {at: why for at in self.fitting if (why := next(self._objections(at), ""))}
        self.usable = [at for at in self.contenders if at not in self.barred]
        self.qualified = [] if self.unpaired else [at for at in self.usable if self.qualifies(at)]
        self.chosen = next(iter(self.smallest(self.qualified)), None)

    def memory(self, at: int) -> int | None:
        return self.leaderboard.models[at].footprint.memory_bytes

    def _objections(self, at: int) -> Iterator[str]:
        """What it is known to have done that rules it out. Each continues its name."""
        checks, tally = self.leaderboard.models[at].checks, self.leaderboard.tallies[at]
        if count := checks.get(FORBIDDEN):
            yield f"made a forbidden call in {counted(count, 'conversation')}"
        for check in self.limits.forbid:
            if checks.get(check):
                yield f"fails --forbid {check}"
        for name in self.limits.must_pass:
            if any(
                entry.failing is not None and name in (key.scenario, *entry.tags)
                for key, entry in tally.entries.items()
                if not key.variant
            ):
                yield f"fails --must-pass {name}"
        if (least := self.limits.fail_under) is not None:
            best = tally.overall(tally.plain).best
            if best is not None and best < least - _ROUNDING:
                yield f"fails --fail-under {least:g}"

    def chance_close(self, at: int, gaps: Gaps = "against", times: float = 1) -> float:
        return self.leaderboard.chances.within(CLOSE, at, self.contenders, gaps, times)

    def reaches_bar(self, at: int, gaps: Gaps = "against") -> bool:
        rate = self.leaderboard.ranking_value(at, [at] if gaps == "for" else [])
        return rate >= self.bar - _ROUNDING

    def qualifies(self, at: int, gaps: Gaps = "against", times: float = 1) -> bool:
        """With `times`, whether it would after that many times the scenarios, if the rates hold."""
        if not self.reaches_bar(at, gaps):
            return False
        sample = self.leaderboard.sample(at, [at] if gaps == "for" else [])
        if sample is None or self.leaderboard.scenarios(at) * times < LEAST_SCENARIOS:
            return False
        low = sample.mean - (sample.mean - sample.bound(0.0)) / math.sqrt(times)
        return low >= self.bar * _SHARE_OF_BAR and self.chance_close(at, gaps, times) >= SURE_ENOUGH

    def times_needed(self, at: int, gaps: Gaps) -> float | None:
        """How many times the scenarios it would take to qualify. None if no number would do."""
        first = bisect_left(_TIMES, True, key=lambda times: self.qualifies(at, gaps, times))
        return _TIMES[first] if first < len(_TIMES) else None

    def sizes(self, among: Collection[int]) -> dict[int, float]:
        """By the first measure that any of them has: memory, the weights that its name implies,
        or price. One that lacks the measure counts as the largest.
        """
        models = {at: self.leaderboard.models[at] for at in among}
        sized = [one for one in models.values() if one.footprint.memory_bytes]
        # Like is compared with like: a file is smaller than the loaded model, whose size grows
        # with its context.
        contexts = {one.info.memory_context or one.info.context for one in sized}
        is_mixed = len(contexts) > 1 or any(one.footprint.memory_source == "file" for one in sized)
        by_file = is_mixed and all(one.info.file_bytes for one in sized)
        measures = {
            at: (
                one.info.file_bytes if by_file else one.footprint.memory_bytes,
                (parameters(one.info.size) or 0) * (bits_a_weight(one.info) or 16),
                one.footprint.cost_per_conversation,
            )
            for at, one in models.items()
        }
        known = next((k for k in range(3) if any(one[k] for one in measures.values())), 0)
        return {at: one[known] or math.inf for at, one in measures.items()}

    def smallest(self, among: Collection[int]) -> list[int]:
        """Those within a tenth of the least size, best first."""
        sizes = self.sizes(among)
        least = min(sizes.values(), default=0.0)
        equal = [at for at, size in sizes.items() if size * _SAME_SIZE <= least]
        return self.leaderboard.best_first(equal, sizes)

    def is_smaller(self, a: int, b: int) -> bool:
        sizes = self.sizes([a, b])
        return sizes[a] < sizes[b] * _SAME_SIZE
