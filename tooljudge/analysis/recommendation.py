"""The model to run: the smallest that is not shown to be worse than the best."""

import math
from collections.abc import Collection, Iterator, Sequence
from typing import Literal, NamedTuple

from tooljudge.analysis.footprint import memory_text
from tooljudge.analysis.ranking import Leaderboard
from tooljudge.config.keys import LIMITS
from tooljudge.config.options import Config
from tooljudge.conversations.base.record import Record
from tooljudge.plaintext import counted, percent
from tooljudge.runner.endpoints.naming import bits_a_weight, parameters
from tooljudge.store.records import Run

GOOD_ENOUGH = 0.5
"""The least success of a model to recommend, unless the user sets a `min_pass_rate`."""
LEAST_SCENARIOS = 6
"""With fewer, not even all against none is a difference."""
WIDEST_DOUBT = 1 / 3
"""A choice that could be further behind another model is a guess."""
NARROW_DOUBT = 0.1
_MOST_NAMES = 3

Outcome = Literal[
    "recommended", "no_success", "none_fits", "not_good_enough", "gaps", "unpaired", "too_few"
]


class Recommendation(Record):
    outcome: Outcome
    reason: str
    model: str | None = None
    next_step: str = ""
    best: str | None = None
    """The first in the ranking of those that fit."""
    could_be_worse_by: float | None = None
    """In success, than any model that fits: the end of a 95% interval, with gaps against it."""
    max_memory_bytes: int | None = None
    good_enough: float = GOOD_ENOUGH
    notes: tuple[str, ...] = ()
    """What the ranking rests on, where that is not plain success."""


def limits_of(runs: Sequence[Run]) -> Config:
    """Those that are stored with the runs. Where they differ, the last one's."""
    limits = Config()
    for run in runs:
        limits = limits.updated(**{key: run.setup.config.get(key) for key in LIMITS})
    return limits


def recommend(
    leaderboard: Leaderboard, max_memory: int | None = None, good_enough: float | None = None
) -> Recommendation:
    adviser = Adviser(leaderboard, max_memory, good_enough)
    return adviser.advice().replace(
        max_memory_bytes=max_memory, good_enough=adviser.floor, notes=tuple(_basis(leaderboard))
    )


def _basis(leaderboard: Leaderboard) -> Iterator[str]:
    if leaderboard.judges_differ:
        yield "The runs differ in judge, so the ranking is by the rules alone."
    elif leaderboard.set_aside:
        yield "The ranking leaves out the judge's word wherever it failed its audit."
    elif leaderboard.ranked and not leaderboard.is_read:
        yield "The ranking is by the rules alone, which do not read wording."


class _Choice(NamedTuple):
    best: int
    level: list[int]
    """Those that are not shown to be worse than the best, from the smallest."""
    chosen: int | None
    """The first of them that is good enough."""


class Adviser:
    def __init__(self, leaderboard: Leaderboard, limit: int | None, floor: float | None) -> None:
        self._leaderboard, self._limit = leaderboard, limit
        self.floor = GOOD_ENOUGH if floor is None else floor
        everyone = leaderboard.candidates
        self._memory = {at: everyone[at].footprint.memory_bytes for at in leaderboard.ranked}
        self.fitting = [
            at for at, size in self._memory.items() if not limit or (size and size <= limit)
        ]
        self._with_gaps = [at for at in leaderboard.with_gaps if at in self.fitting]
        # A file is smaller than the loaded model, so like is compared with like where it can be.
        sized = [everyone[at] for at in self.fitting if self._memory[at]]
        self._by_file = any(one.footprint.memory_source == "file" for one in sized) and all(
            one.info.file_bytes for one in sized
        )
        self._within = f" within {memory_text(limit)}" if limit else ""

    def advice(self) -> Recommendation:
        if not self._leaderboard.ranked:
            reason = "Nothing here has expectations or a verdict to succeed by."
            step = "Name a judge (tooljudge judge --judge MODEL), or import with a --suite."
            return Recommendation(outcome="no_success", reason=reason, next_step=step)
        if not self.fitting:
            return self._none_fits()
        choice = self._choice()
        if self._gaps_could_change(choice):
            found = self._open(choice)
        elif choice.chosen is None:
            found = self._not_good_enough(choice.best)
        else:
            found = self._weighed(choice, choice.chosen)
        reason = " ".join([found.reason, *self._left_out(choice.best)])
        return found.replace(best=self._name(choice.best), reason=reason)

    def size(self, at: int) -> tuple[float, ...]:
        """By memory. Where that is unknown or equal, by what the name says, and then by price."""
        one = self._leaderboard.candidates[at]
        memory = one.info.file_bytes if self._by_file else self._memory[at]
        weights = (parameters(one.info.size) or 0) * (bits_a_weight(one.info) or 16)
        sizes = (memory, weights, one.footprint.cost_per_conversation)
        return tuple(size or math.inf for size in sizes)

    def _choice(self, best_case: Collection[int] = ()) -> _Choice:
        leaderboard = self._leaderboard
        running = [
            at for at in self.fitting if not leaderboard.is_dropped(at, self.fitting, best_case)
        ]
        order = sorted(running or self.fitting, key=self.size)
        order.sort(key=lambda at: leaderboard.sort_key(at, best_case), reverse=True)
        best = order[0]
        level = [at for at in order if at == best or not leaderboard.beats(best, at, best_case)]
        level.sort(key=self.size)
        good = (at for at in level if leaderboard.ranking_value(at, best_case) >= self.floor)
        return _Choice(best, level, next(good, None))

    def _gaps_could_change(self, choice: _Choice) -> bool:
        cases = [[at] for at in self._with_gaps] + [
            [at for at in self._with_gaps if at != choice.chosen]
        ]
        return any(
            self._choice(best_case).chosen != choice.chosen for best_case in cases if best_case
        )

    def _open(self, choice: _Choice) -> Recommendation:
        leaderboard, with_gaps = self._leaderboard, self._with_gaps
        count = sum(leaderboard.success[at].gaps for at in with_gaps)
        names = self._names(with_gaps)
        reason = f"Unscored conversations ({count:,}, of {names}) could change the answer."
        if choice.chosen is not None:
            reason += f" If they all failed, the one to look at is {self._name(choice.chosen)}."
        runs = dict.fromkeys(leaderboard.candidates[at].source.side.run for at in with_gaps)
        step = "Finish them: " + "; ".join(f"tooljudge resume {run}" for run in runs)
        return Recommendation(outcome="gaps", reason=reason, next_step=step)

    def _none_fits(self) -> Recommendation:
        known = {at: size for at, size in self._memory.items() if size}
        reason = f"No model is known to fit{self._within}."
        step = "Leave out --max-memory, as the server does not tell their memory."
        if known:
            least = min(known, key=known.__getitem__)
            reason += f" The smallest, {self._name(least)}, takes {memory_text(known[least])}."
            step = "Run a smaller model or quantisation, or raise --max-memory."
        reason = " ".join([reason, *self._left_out(None)])
        return Recommendation(outcome="none_fits", reason=reason, next_step=step)

    def _not_good_enough(self, best: int) -> Recommendation:
        verdict, step = "is", "Read its failures, then try a larger model or another --protocol."
        if (self._leaderboard.success[best].high or 0) >= self.floor:
            verdict, step = "is shown to be", f"Run it {self._more(best)}, or try a larger model."
        reason = (
            f"No model{self._within} {verdict} good enough to use. The best, {self._name(best)}, "
            f"succeeded in {self._rate(best)}, and the bar is {self.floor * 100:g}%."
        )
        return Recommendation(outcome="not_good_enough", reason=reason, next_step=step)

    def _weighed(self, choice: _Choice, chosen: int) -> Recommendation:
        """A tie is no evidence of being close, so the choice must also be well enough known."""
        leaderboard, name = self._leaderboard, self._name(chosen)
        rivals = [at for at in self.fitting if at != chosen]
        gaps = {at: leaderboard.gap(at, chosen, best_case=[at]) for at in rivals}
        if strangers := [at for at, gap in gaps.items() if not gap]:
            reason = f"{name} has no scenario in common with {self._names(strangers)}."
            step = "Run them on the same scenarios."
            return Recommendation(outcome="unpaired", reason=reason, next_step=step)
        behind = {at: max(0.0, -gap.low) for at, gap in gaps.items() if gap}
        rival = max(behind, key=behind.__getitem__, default=chosen)
        doubt = behind.get(rival, 0.0)
        points = counted(math.ceil(round(doubt * 100, 4)), "point")
        shortfall = f"up to {points} worse than {self._name(rival)}"
        found = leaderboard.success[chosen]
        close = list(dict.fromkeys([chosen, choice.best, rival]))
        more = f"{self._names(close)} {self._more(chosen)}."
        is_vague = (found.low or 0) < self.floor * (1 - WIDEST_DOUBT)
        if is_vague or found.n < LEAST_SCENARIOS or doubt > WIDEST_DOUBT:
            reason = f"The data cannot say. {name} succeeded in {self._rate(chosen)}"
            is_far = doubt > WIDEST_DOUBT
            reason += f", and could be {shortfall}." if is_far else ", which leaves much open."
            return Recommendation(outcome="too_few", reason=reason, next_step=f"Run {more}")
        sentences = [self._why(choice, chosen)]
        if doubt:
            sentences.append(f"It could be {shortfall}.")
        if weak := choice.level[: choice.level.index(chosen)]:
            sentences.append(
                f"Smaller, but under the bar of {self.floor * 100:g}%: {self._names(weak)}."
            )
        if self._limit and leaderboard.candidates[chosen].footprint.memory_source == "file":
            sentences.append("Only its file's size is known, and loaded it takes more.")
        return Recommendation(
            outcome="recommended",
            model=name,
            reason=" ".join(sentences),
            could_be_worse_by=doubt if rivals else None,
            next_step=f"To narrow that, run {more}" if doubt > NARROW_DOUBT else "",
        )

    def _more(self, at: int) -> str:
        one = self._leaderboard.candidates[at]
        resume = f"tooljudge resume {one.source.side.run}"
        how = resume if one.stopped_early else "raise --limit, or add a suite"
        return f"on more scenarios ({how})"

    def _why(self, choice: _Choice, chosen: int) -> str:
        rate = f"It succeeded in {self._rate(chosen)}."
        if len(self.fitting) == 1:
            return f"It is the only model{self._within}. {rate}"
        if len(choice.level) == 1:
            return f"Every other model{self._within} is shown to be worse. {rate}"
        unsized = [at for at in choice.level if self.size(at)[:2] == (math.inf, math.inf)]
        unknown = f" Of unknown size: {self._names(unsized)}." if unsized else ""
        if chosen == choice.best:
            first = f"It ranks first{self._within}, and no usable model that ties with it"
            return f"{first} is known to be smaller. {rate}{unknown}"
        least = "cheapest" if chosen in unsized else "smallest"
        return (
            f"It is the {least} model that is not shown to be worse than the best{self._within}, "
            f"{self._name(choice.best)}. {rate}{unknown}"
        )

    def _left_out(self, best: int | None) -> Iterator[str]:
        out = [at for at in self._memory if at not in self.fitting]
        if unknown := [at for at in out if not self._memory[at]]:
            yield f"Left out, as their memory is unknown: {self._names(unknown)}."
        if best is not None and (
            better := [
                at for at in out if self._memory[at] and self._leaderboard.beats(at, best, [best])
            ]
        ):
            yield f"Better, but too large: {self._names(better)}."

    def _rate(self, at: int) -> str:
        found = self._leaderboard.success[at]
        if found.gaps:
            return f"{percent(found.worst or 0)} to {percent(found.best or 0)} of its scenarios"
        return f"{percent(found.mean or 0)} of {counted(found.n, 'scenario')}"

    def _name(self, at: int) -> str:
        return self._leaderboard.candidates[at].name

    def _names(self, some: Sequence[int]) -> str:
        names = [self._name(at) for at in some[:_MOST_NAMES]]
        if len(some) > _MOST_NAMES:
            names.append(f"{len(some) - _MOST_NAMES} more")
        return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
