"""Which runs of a report can be ranked together, and on which scenarios."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

from tooljudge.analysis.comparison.sides import Source, facets_in
from tooljudge.analysis.footprint import Footprint
from tooljudge.analysis.recommendation import Recommendation
from tooljudge.analysis.statistics import Estimate
from tooljudge.plaintext import counted, listed
from tooljudge.store import Store
from tooljudge.store.records import Run, Target

_LEAST_SHARED = 0.5
"""The least share of its scenarios on which a run is still ranked."""
_NO_SPEED = {"tokens_per_second": None, "speed_includes_prompt": False}
_OTHER_SCENARIOS = "played other scenarios"

Tests = dict[tuple[str, str], Hashable]
"""By suite and id, what makes each plain scenario the test that it is."""


class Footing(NamedTuple):
    apart: dict[int, str]
    """The runs that are left out of the ranking, each with why."""
    shared: dict[int, set[tuple[str, str]]]
    """The scenarios to rank on, for each ranked run that has others too."""
    machine: Hashable
    """The one whose speeds are shown."""

    def is_elsewhere(self, run: Run, target: Target) -> bool:
        return _machine(run, target) != self.machine

    def are_alike(self, one: int, other: int) -> bool:
        return one == other or not (one in self.apart or other in self.apart)

    def ranked(self, run: Run, target: Target, source: Source) -> Source:
        """The model as the ranking is to see it."""
        if self.is_elsewhere(run, target):
            source = replace(source, footprint=_untimed(source.footprint))
        if run.id in self.apart:
            return replace(source, is_apart=True)
        if (shared := self.shared.get(run.id)) is None:
            return source
        every = source.results
        return replace(
            source,
            results=lambda: (one for one in every() if (one.suite, one.scenario) in shared),
            tally=None,
            turn_accuracy=Estimate(),
        )


def footing_of(store: Store, runs: Sequence[Run]) -> Footing:
    """Those that can be ranked with the most models are ranked. The order given does not count."""
    own = next((run for run in runs if not run.setup.origin and run.setup.kind == "run"), runs[0])
    machine = _machine(own, own.setup.targets[0]) if own.setup.targets else None
    if len(runs) == 1:
        return Footing({}, {}, machine)
    tests = _tests(store, runs)

    def weight(group: Sequence[Run]) -> tuple[object, ...]:
        first, models = group[0], sum(len(run.setup.targets) for run in group)
        return first.setup.rules_version, models, not first.setup.origin, len(tests[first.id])

    by_size = sorted(runs, key=lambda run: (-len(tests[run.id]), -run.id))
    group = max((_group(first, by_size, tests) for first in by_size), key=weight)
    common = set.intersection(*(set(tests[run.id].values()) for run in group))
    rules, ranked = group[0].setup.rules_version, {run.id for run in group}
    return Footing(
        apart={
            run.id: _OTHER_SCENARIOS if run.setup.rules_version == rules else "had older rules"
            for run in runs
            if run.id not in ranked
        },
        shared={
            run.id: {name for name, test in tests[run.id].items() if test in common}
            for run in group
            if set(tests[run.id].values()) != common
        },
        machine=machine,
    )


def _group(first: Run, runs: Sequence[Run], tests: dict[int, Tests]) -> list[Run]:
    group, common = [first], set(tests[first.id].values())
    for run in runs:
        if run is not first and run.setup.rules_version == first.setup.rules_version:
            left = common.intersection(tests[run.id].values())
            if all(len(left) >= _LEAST_SHARED * len(tests[one.id]) for one in (*group, run)):
                group, common = [*group, run], left
    return group


def _tests(store: Store, runs: Sequence[Run]) -> dict[int, Tests]:
    if all(run.setup.kind == "import" for run in runs):
        # Logs have no scenarios, and each model's rate is that of its own traffic.
        return {run.id: {} for run in runs}
    # Where every run has the same models, the prompt and the tools are what is being tried.
    is_trial = len({frozenset(one.info.name for one in run.setup.targets) for run in runs}) == 1
    names_prompts = any(one.system for run in runs for one in run.setup.targets)
    found: dict[int, Tests] = {}
    for run in runs:
        facets, found[run.id] = facets_in(store, run), {}
        for digest, suite, name in store.plain_scenarios(run.id):
            parts = facets(digest)
            if parts is None:
                test: Hashable = (suite, name)
            elif is_trial:
                test = (name, parts.task)
            else:
                system = "" if names_prompts else parts.system
                test = (name, parts.task, parts.world, system, *sorted(parts.tools.items()))
            found[run.id][suite, name] = test
    return found


def _machine(run: Run, target: Target) -> Hashable:
    """Two machines can have one description, so an export is never taken for this machine's."""
    return run.id if run.setup.origin else target.hardware or run.setup.hardware


def _untimed(footprint: Footprint) -> Footprint:
    return footprint.replace(**_NO_SPEED, seconds_per_conversation=None)


def scales(footing: Footing, runs: Sequence[Run], models: Sequence[Source]) -> dict[int, int]:
    """For each run, the first whose scores are on its scale: same scenarios, rules and judge."""
    scorers = {one.side.run: one.scorer for one in models}
    ids = [run.id for run in runs if run.id in scorers]

    def is_alike(one: int, other: int) -> bool:
        is_whole = one == other or not (one in footing.shared or other in footing.shared)
        return (
            is_whole
            and footing.are_alike(one, other)
            and not scorers[one].change_to(scorers[other])
        )

    return {one: next(other for other in ids if is_alike(one, other)) for one in ids}


def footing_notes(footing: Footing, untimed: Sequence[str]) -> list[str]:
    notes = []
    if footing.shared:
        count = len(next(iter(footing.shared.values())))
        notes.append(
            f"The ranking and success are on the {counted(count, 'scenario')} that every ranked "
            "run has. Other figures are each model's own."
        )
    if untimed:
        names = listed(untimed)
        notes.append(f"No speed is shown for what may have run on another machine: {names}.")
    return notes


def with_rows_apart(
    advice: Recommendation, footing: Footing, models: Sequence[Source]
) -> Recommendation:
    """No model is recommended over one that it was never compared with."""
    if not footing.apart:
        return advice
    sentences, steps = [], []
    for why in dict.fromkeys(footing.apart.values()):
        names = [one.name for one in models if footing.apart.get(one.side.run) == why]
        sentences.append(f"{listed(names)} {why}, and cannot be ranked with the rest.")
        steps.append(
            "Run them on the same scenarios: tooljudge run MODEL --add-to RUN"
            if why == _OTHER_SCENARIOS
            else "Score them alike, in the store that has them: tooljudge rescore RUN"
        )
    return Recommendation(
        outcome="unpaired",
        reason=" ".join(sentences),
        advice=" ".join(steps),
        next_step=" ".join(steps),
        max_memory_bytes=advice.max_memory_bytes,
        good_enough=advice.good_enough,
        notes=advice.notes,
    )
