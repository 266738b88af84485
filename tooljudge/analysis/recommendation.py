"""The answer in words: the model to run, or else the leader and what would settle it."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal

from tooljudge.analysis.choice import FORBIDDEN, GOOD_ENOUGH, SURE_ENOUGH, Choice
from tooljudge.analysis.footprint import memory_text
from tooljudge.analysis.ranking import CLOSE, Leaderboard
from tooljudge.analysis.statistics.chances import Gaps
from tooljudge.config.options import Config
from tooljudge.conversations.base.record import Record
from tooljudge.plaintext import counted, listed, percent
from tooljudge.rubrics.checks.delivery import undelivered_call

_MOST_NAMES = 3
_CLOSE = f"within {CLOSE * 100:g} points"

Outcome = Literal[
    "recommended",
    "no_success",
    "none_fits",
    "not_good_enough",
    "barred",
    "gaps",
    "unpaired",
    "too_few",
]


class Recommendation(Record):
    outcome: Outcome
    reason: str
    model: str | None = None
    advice: str = ""
    """What would settle it, other than the commands that finish a run."""
    next_step: str = ""
    """The advice, with those commands."""
    best: str | None = None
    """The leader: the first in the ranking of those that fit."""
    chance_close: float | None = None
    """That `model` is within 5 points of the best that fits, with every gap against it."""
    could_be_worse_by: float | None = None
    """In success, than any model that fits: the end of a 95% interval, with gaps against it."""
    more_scenarios: int | None = None
    """About how many more would settle it, if the rates hold. None if they are not what lacks."""
    could_be_overtaken: bool = False
    """Unscored or open conversations could put another model first, so no chance is shown."""
    max_memory_bytes: int | None = None
    good_enough: float = GOOD_ENOUGH
    notes: tuple[str, ...] = ()
    """What the ranking rests on, where that is not plain success."""


def recommend(leaderboard: Leaderboard, limits: Config | None = None) -> Recommendation:
    choice = Choice(leaderboard, limits or Config())
    found = _Wording(choice).answer()
    return found.replace(
        next_step=f"{found.advice} {found.next_step}".strip(),
        max_memory_bytes=choice.limits.max_memory_bytes,
        good_enough=choice.bar,
        notes=tuple(_basis(leaderboard)),
    )


def chance_text(chance: float) -> str:
    """A sample never makes anything certain."""
    return "over 99%" if chance > 0.99 else "under 1%" if chance < 0.01 else percent(chance)


def _basis(leaderboard: Leaderboard) -> Iterator[str]:
    if leaderboard.judges_differ:
        yield "The runs differ in judge, so the ranking is by the rules alone."
    elif leaderboard.set_aside:
        yield f"{leaderboard.why_set_aside} The ranking leaves out its word."


class _Wording:
    def __init__(self, choice: Choice) -> None:
        self._choice, self._leaderboard = choice, choice.leaderboard
        limit = choice.limits.max_memory_bytes
        self._within = f" within {memory_text(limit)}" if limit else ""
        self._bar = f"the bar of {choice.bar * 100:g}%"
        self._with_gaps = [at for at in choice.contenders if at in self._leaderboard.with_gaps]

    def answer(self) -> Recommendation:
        choice = self._choice
        is_unread = all(not one.n and one.open == one.gaps for one in self._leaderboard.success)
        if is_unread:
            reason = (
                "No conversation is known to have succeeded or failed, as nobody has read them."
            )
            step = "Name a judge: tooljudge judge --judge MODEL"
            return Recommendation(outcome="no_success", reason=reason, next_step=step)
        if not choice.fitting:
            return self._none_fits()
        leader = choice.fitting[0]
        if choice.unpaired:
            others = [at for at in self._leaderboard.ranked if at in self._leaderboard.paired]
            reason = (
                f"{self._names(choice.unpaired)} played no scenario in common with "
                f"{self._names(others)}, so there is no leader."
            )
            step = "Run them on the same scenarios."
            return Recommendation(outcome="unpaired", reason=reason, advice=step)
        if choice.chosen is None:
            found = self._unsettled()
            # Where no model is known to have succeeded, the order among them says nothing.
            is_blank = found.outcome == "gaps" and not self._leaderboard.ranking_value(leader)
            sentences = [
                "No model is known to have succeeded yet."
                if is_blank and len(choice.fitting) > 1
                else self._leads(leader, choice.fitting, self._within),
                *self._passed_over(),
                found.reason,
            ]
        else:
            found = self._recommended(choice.chosen)
            sentences = [found.reason, *self._passed_over()]
        sentences += self._left_out(leader)
        if found.more_scenarios or found.outcome == "too_few" or (found.advice and found.model):
            found = found.replace(next_step=found.next_step or self._play_the_rest())
        return found.replace(
            best=self._name(leader),
            reason=" ".join(filter(None, sentences)),
            could_be_overtaken=self._could_be_overtaken(leader, choice.fitting),
        )

    def _could_be_overtaken(self, leader: int, among: Sequence[int]) -> bool:
        leaderboard = self._leaderboard
        return any(
            leaderboard.ranking_value(at, [at]) > leaderboard.ranking_value(leader)
            for at in among
            if at != leader and at in leaderboard.with_gaps
        )

    def _leads(self, leader: int, among: Sequence[int], within: str = "", name: str = "") -> str:
        name, rate = name or self._name(leader), self._rate(leader)
        if len(among) == 1:
            return f"{name}, the only model{within}, succeeded in {rate}."
        if self._could_be_overtaken(leader, among):
            return f"{name} leads{within} so far, with {rate}."
        contenders = self._leaderboard.contenders(among)
        chance = chance_text(self._leaderboard.chances.within(0, leader, contenders))
        has_gaps = any(at in self._leaderboard.with_gaps for at in contenders)
        records = [self._leaderboard.sort_key(at) for at in among]
        is_level = records.count(self._leaderboard.sort_key(leader)) > 1
        # The ranking's own chances count the models that do not fit as well.
        best = "the best that fits" if len(among) < len(self._leaderboard.ranked) else "the best"
        return (
            f"{name} {'shares the lead' if is_level else 'leads'}{within}, with {rate} and a "
            f"chance of {chance} of being {best}"
            f"{', going by the low ends' if has_gaps else ''}."
        )

    def _recommended(self, chosen: int) -> Recommendation:
        choice, leader = self._choice, self._choice.fitting[0]
        chance, rate = choice.chance_close(chosen), self._rate(chosen)
        if len(choice.fitting) == 1:
            sentences = [f"It is the only model{self._within}, and succeeded in {rate}."]
        elif chosen == leader:
            sentences = [self._leads(leader, choice.fitting, self._within, "It")]
        else:
            is_smaller = choice.is_smaller(chosen, leader)
            sentences = [
                f"It {'is smaller than the leader, and ' if is_smaller else ''}succeeded in "
                f"{rate}. Its chance of being {_CLOSE} of the best is {chance_text(chance)}.",
                self._leads(leader, choice.fitting, self._within),
            ]
        footprint = self._leaderboard.models[chosen].footprint
        if self._within and footprint.memory_source == "file":
            sentences.append("Only its file's size is known, and loaded it takes more.")
        rivals = [at for at in choice.contenders if at != chosen]
        gaps = (self._leaderboard.gap(at, chosen, best_case=[at]) for at in rivals)
        lows = [max(0.0, -gap.low) for gap in gaps if gap]
        smaller = [at for at in choice.usable if choice.is_smaller(at, chosen)]
        advice, commands = self._could_be_smaller(smaller)
        return Recommendation(
            outcome="recommended",
            model=self._name(chosen),
            reason=" ".join(sentences),
            chance_close=chance,
            could_be_worse_by=max(lows, default=0.0 if len(choice.fitting) > 1 else None),
            advice=advice,
            next_step=commands,
        )

    def _could_be_smaller(self, smaller: Sequence[int]) -> tuple[str, str]:
        """Names a smaller model that lacks only evidence, with any commands that would give it."""
        choice = self._choice
        for at in smaller:
            if at in self._with_gaps and choice.qualifies(at, "for"):
                return f"{self._name(at)} is smaller, and might do.", self._fill_gaps([at])
        for at in smaller:
            if choice.chance_close(at) >= 0.5 and (more := self._more(at, "against")):
                return f"{self._name(at)} is smaller, and might do. {self._play_more(more)}", ""
        return "", ""

    def _unsettled(self) -> Recommendation:
        """Why no model qualifies. The reason follows the sentence that names the leader."""
        choice = self._choice
        if not any(choice.reaches_bar(at, "for") for at in choice.contenders):
            return self._under_the_bar()
        hopeful = [at for at in choice.usable if choice.reaches_bar(at, "for")]
        if hopeful:
            first = hopeful[0]
            more = self._more(first, "against")
            if self._with_gaps and (
                any(choice.qualifies(at, "for") for at in hopeful)
                or self._more(first, "for") != more
            ):
                return self._open(first)
            if more:
                return Recommendation(
                    outcome="too_few",
                    reason=self._doubt(first),
                    more_scenarios=more,
                    advice=self._play_more(more),
                )
        if not choice.barred:
            # Only a model that is right at the bar, or at the margin, is left.
            step = f"Play many more scenarios: {self._how()}."
            return Recommendation(outcome="too_few", reason=self._doubt(hopeful[0]), advice=step)
        rest = [at for at in choice.fitting if at not in choice.barred]
        reason = ""
        if rest:
            reason = f"The best that is not ruled out, {self._name(rest[0])}, is "
            reason += f"behind at {self._rate(rest[0])}." if hopeful else f"under {self._bar}."
        models = self._leaderboard.models
        is_forbidden = any(models[at].checks.get(FORBIDDEN) for at in choice.barred)
        cure = "guard those tools in your app" if is_forbidden else "mend the prompt"
        step = f"More scenarios would not help. Try another model, or {cure}."
        return Recommendation(outcome="barred", reason=reason, advice=step)

    def _doubt(self, at: int) -> str:
        chance = self._choice.chance_close(at)
        if chance >= SURE_ENOUGH:
            return f"There are too few scenarios to show that {self._name(at)} is over {self._bar}."
        whose = "Its" if at == self._choice.fitting[0] else f"For {self._name(at)}, the"
        return (
            f"{whose} chance of being {_CLOSE} of the best is {math.floor(chance * 100)}%, "
            f"and {percent(SURE_ENOUGH)} is needed."
        )

    def _open(self, first: int) -> Recommendation:
        count = sum(self._leaderboard.success[at].gaps for at in self._with_gaps)
        step = self._fill_gaps(self._with_gaps)
        gaps: Gaps = "failed" if self._choice.reaches_bar(first) else "for"
        more = None if self._choice.qualifies(first, gaps) else self._more(first, gaps)
        advice = f"It may also take about {counted(more, 'more scenario')}." if more else ""
        are_open = sum(self._leaderboard.success[at].open for at in self._with_gaps)
        word = "open" if are_open == count else "unscored or open" if are_open else "unscored"
        reason = f"{counted(count, f'{word} conversation')} could change the answer."
        return Recommendation(
            outcome="gaps", reason=reason, advice=advice, next_step=step, more_scenarios=more
        )

    def _fill_gaps(self, some: Sequence[int]) -> str:
        commands = []
        for at in sorted(some):
            model, gaps = self._leaderboard.models[at], self._leaderboard.success[at].gaps
            unplayed = sum(entry.unplayed for entry in self._leaderboard.tallies[at].plain)
            if model.is_exported:
                continue
            if unplayed or model.scorer.judges:
                commands.append(f"tooljudge resume {model.side.run}")
            if gaps > unplayed and not model.scorer.judges:
                commands.append(f"tooljudge judge {model.side.run} --judge MODEL")
        if not commands:
            return "Finish the run in its own store, and export it again."
        return f"To score the rest: {'; '.join(dict.fromkeys(commands))}"

    def _under_the_bar(self) -> Recommendation:
        leader = self._choice.fitting[0]
        sample = self._leaderboard.sample(leader, [leader])
        reason = f"Its success is under {self._bar}."
        # Where calls do not get through, the set-up is the first thing to change.
        is_lost = self._leaderboard.models[leader].checks.get(undelivered_call.name)
        larger = "" if is_lost else "Try a larger model."
        more, step = None, f"More scenarios would not help. {larger}".strip()
        if sample and sample.mean < self._choice.bar <= (high := sample.bound(1.0)):
            times = ((high - sample.mean) / (self._choice.bar - sample.mean)) ** 2
            more = self._added(leader, times)
            step = f"It could still reach the bar. {self._play_more(more)}"
        return Recommendation(
            outcome="not_good_enough", reason=reason, advice=step, more_scenarios=more
        )

    def _none_fits(self) -> Recommendation:
        ranked = self._leaderboard.best_first(self._leaderboard.ranked)
        known = {at: size for at in ranked if (size := self._choice.memory(at))}
        sentences = [f"No model is known to fit{self._within}."]
        step = "Leave out --max-memory, as the server does not tell their memory."
        if known:
            least = min(known, key=known.__getitem__)
            sentences += [f"The smallest, {self._name(least)}, takes {memory_text(known[least])}."]
            step = "Run a smaller model or quantisation, or raise --max-memory."
        paired = [at for at in ranked if at in self._leaderboard.paired]
        sentences += [self._leads(paired[0], paired)] if len(paired) == len(ranked) else []
        return Recommendation(outcome="none_fits", reason=" ".join(sentences), advice=step)

    def _more(self, at: int, gaps: Gaps) -> int | None:
        times = self._choice.times_needed(at, gaps)
        return self._added(at, times) if times else None

    def _added(self, at: int, times: float) -> int:
        """The scenarios to add, rounded up, as the forecast is rough."""
        more = max(self._leaderboard.scenarios(at) * (times - 1), 1)
        step = 5 if more < 50 else 10 ** math.floor(math.log10(more * 2)) // 10
        return int(math.ceil(round(more / step, 6)) * step)

    def _play_more(self, more: int) -> str:
        return f"About {more:,} more scenarios would settle it: {self._how()}."

    def _play_the_rest(self) -> str:
        models = (self._leaderboard.models[at] for at in sorted(self._choice.contenders))
        runs = dict.fromkeys(m.side.run for m in models if m.stopped_early and not m.is_exported)
        commands = "; ".join(f"tooljudge resume {run}" for run in runs)
        return commands and f"To play the rest: {commands}"

    def _how(self) -> str:
        contenders, limits = self._choice.contenders, self._choice.limits
        if self._play_the_rest():
            return "play the rest"
        # A limit that the suite did not reach has held nothing back.
        if limits.limit and any(
            self._leaderboard.scenarios(at) >= limits.limit for at in contenders
        ):
            return "raise --limit"
        if limits.tags or limits.scenarios:
            return f"leave out {'--tag' if limits.tags else '--scenario'}"
        is_played = all("suite" in self._leaderboard.models[at].settings for at in contenders)
        return "add another --suite, or write more" if is_played else "import more"

    def _passed_over(self) -> Iterator[str]:
        """The barred models that a reader would otherwise expect to be chosen."""
        choice, chosen = self._choice, self._choice.chosen
        expected = [
            at
            for at in choice.contenders
            if at in choice.barred
            and (
                at == choice.fitting[0]
                or (choice.qualifies(at) and (chosen is None or choice.is_smaller(at, chosen)))
            )
        ]
        for at in expected[:_MOST_NAMES]:
            yield f"{self._name(at)} is ruled out, as it {choice.barred[at]}."

    def _left_out(self, leader: int) -> Iterator[str]:
        leaderboard = self._leaderboard
        ranked = leaderboard.best_first(leaderboard.ranked)
        out = [at for at in ranked if at not in self._choice.fitting]
        if unknown := [at for at in out if not self._choice.memory(at)]:
            yield f"Not considered, as their memory is unknown: {self._names(unknown)}."
        sized = [at for at in out if at not in unknown]
        if better := [at for at in sized if leaderboard.beats(at, leader, [leader])]:
            yield f"Better, but too large: {self._names(better)}."

    def _rate(self, at: int) -> str:
        found = self._leaderboard.success[at]
        scenarios = counted(self._leaderboard.scenarios(at), "scenario")
        if found.gaps:
            return f"{percent(found.worst or 0)} to {percent(found.best or 0)} of {scenarios}"
        return f"{percent(found.mean or 0)} of {scenarios}"

    def _name(self, at: int) -> str:
        return self._leaderboard.models[at].name

    def _names(self, some: Sequence[int]) -> str:
        names = [self._name(at) for at in some[:_MOST_NAMES]]
        if len(some) > _MOST_NAMES:
            names.append(f"{len(some) - _MOST_NAMES} more")
        return listed(names)
