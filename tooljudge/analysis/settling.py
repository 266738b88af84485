"""When to stop a model: once the rest of the run is most unlikely to change the answer."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from statistics import NormalDist

from tooljudge.analysis.choice import SURE_ENOUGH, Choice, limits_of
from tooljudge.analysis.comparison.sides import stored_side
from tooljudge.analysis.footprint import UsageMeter
from tooljudge.analysis.ranking import CLOSE, Leaderboard
from tooljudge.analysis.statistics.paired import ALPHA
from tooljudge.runs.rounds import Look
from tooljudge.store import Store
from tooljudge.store.records import Result, Stop

_DROP = 0.02
"""The chance, shared among the looks, below which a model is out of the running."""


def stops_at(store: Store, look: Look) -> dict[str, Stop]:
    """The rule of `--until-settled`, on a stored run."""
    run = store.run(look.run)

    def results(label: str) -> Iterator[Result]:
        return (one for one in store.results(look.run, label) if one.cluster in look.clusters)

    models = []
    for target in run.setup.targets:
        meter, checks = UsageMeter(), Counter[str]()
        for result in results(target.label):
            checks.update(set(result.checks))
            if result.played and not result.variant:
                meter.add(result.usage)
        models.append(
            replace(
                stored_side(store, look.run, target.label),
                results=partial(results, target.label),
                stopped_early=target.label not in look.running,
                footprint=meter.footprint(target.info),
                checks=checks,
            )
        )
    choice = Choice(Leaderboard(models), limits_of([run]))
    found = stops(choice, look.looks)
    if choice.chosen is not None and (name := models[choice.chosen].name) in found:
        # One forbidden call would overturn the choice, and no sample can rule that out.
        later = (one for one in store.results(look.run, name) if one.cluster not in look.clusters)
        scenarios = map(store.scenario, {one.scenario_digest for one in later})
        if any(turn.expect and turn.expect.forbidden for one in scenarios for turn in one.turns):
            del found[name]
    return found


def stops(choice: Choice, looks: int) -> dict[str, Stop]:
    """Which of the running models to stop, at one of `looks` looks. Gaps count against stopping."""
    leaderboard, models = choice.leaderboard, choice.leaderboard.models
    running = [at for at in leaderboard.ranked if not models[at].stopped_early]
    found = {
        at: Stop(reason="too_large")
        for at in running
        # One that has gaps may never have been loaded.
        if at not in choice.fitting and (choice.memory(at) or at not in leaderboard.with_gaps)
    }
    rivals = [at for at in choice.fitting if at in running and at not in choice.unpaired]
    for at in rivals[1:]:
        if _is_out(choice, at, rivals[0], looks):
            found[at] = Stop(reason="worse", than=models[rivals[0]].name)
    left = [at for at in running if at not in found]
    if left and set(left) <= set(rivals) and _is_settled(choice, left, looks):
        found |= dict.fromkeys(left, Stop(reason="settled"))
    return {models[at].name: stop for at, stop in found.items()}


def _is_out(choice: Choice, at: int, leader: int, looks: int) -> bool:
    # A model that is a little behind matters only if it could be chosen in the leader's place.
    could_replace = leader in choice.barred or choice.is_smaller(at, leader)
    margin = CLOSE if could_replace and at not in choice.barred else 0.0
    return choice.leaderboard.chances.within(margin, at, [leader], "for") < _DROP / looks


def _is_settled(choice: Choice, left: list[int], looks: int) -> bool:
    """Each look could stop on a lucky streak, so the looks and the end share the allowed doubt."""
    if (chosen := choice.chosen) is None:
        return len(left) == 1 and _is_clear_of_bar(choice, left[0], looks, is_over=False)
    could_replace = (
        at
        for at in left
        if (choice.is_smaller(at, chosen) or _gaps_could_lift(choice, at, chosen))
        and at not in choice.barred
        and not _is_clear_of_bar(choice, at, looks, is_over=False)
    )
    return (
        choice.chance_close(chosen) >= 1 - (1 - SURE_ENOUGH) / (looks + 1)
        and _is_clear_of_bar(choice, chosen, looks, is_over=True)
        and next(could_replace, None) is None
    )


def _gaps_could_lift(choice: Choice, at: int, chosen: int) -> bool:
    """Whether its gaps could hide a model of the same size that is as good."""
    leaderboard = choice.leaderboard
    return (
        at != chosen
        and at in leaderboard.with_gaps
        and not choice.is_smaller(chosen, at)
        and leaderboard.ranking_value(at, [at]) >= leaderboard.ranking_value(chosen)
    )


def _is_clear_of_bar(choice: Choice, at: int, looks: int, *, is_over: bool) -> bool:
    sample = choice.leaderboard.sample(at, [] if is_over else [at])
    if sample is None or (sample.mean > choice.bar) != is_over:
        return False
    return sample.rejects(choice.bar, 0.0 if is_over else 1.0, -NormalDist().inv_cdf(ALPHA / looks))
