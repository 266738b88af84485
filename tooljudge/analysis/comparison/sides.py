"""What a comparison or a ranking needs to know of a model, wherever its results are kept."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache

from pydantic import ValidationError

from tooljudge.analysis.comparison.schema import Side
from tooljudge.analysis.failures import failure_of
from tooljudge.analysis.footprint import Footprint
from tooljudge.analysis.scorer import Scorer, scorer_of
from tooljudge.analysis.statistics import Estimate
from tooljudge.analysis.statistics.tally import Tally
from tooljudge.conversations.base.errors import InputError, suggest
from tooljudge.conversations.base.record import JsonObject, Record, digest_of
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.plaintext import short_digest
from tooljudge.rubrics.assessment import Finding
from tooljudge.runner.endpoints.base import ModelInfo
from tooljudge.store import Store
from tooljudge.store.records import BaseResult, Run, Target

RULES = "version of the rules"
_LABELS = {"turns": {"__all__": {"tags"}}}


class Facets(Record):
    """A short digest of each part of a scenario, so that a comparison can say what changed."""

    task: str
    """Its turns and expectations. Scenarios that differ here are different tests."""
    system: str
    world: str
    """Its clock and its state at the start."""
    tools: dict[str, tuple[str, str, str]]
    """By name: the description, the parameters and the scripted results."""


@dataclass(frozen=True)
class Source:
    """One model's results in one run or export."""

    side: Side
    name: str
    """The model, and its run where a report has it more than once."""
    info: ModelInfo
    settings: JsonObject
    """The settings under readable names. Only those that both sides state are compared."""
    scorer: Scorer
    rubrics: Collection[str]
    results: Callable[[], Iterable[BaseResult]]
    facets: Callable[[str], Facets | None]
    """Takes a result's `scenario_digest`. Gives None if only the scenario's name is known."""
    failure: Callable[[int], Finding | None]
    """Takes a result's id, and gives the reason that it failed."""
    stopped_early: bool = False
    """Conversations that it never began are not gaps, since the run skipped them on purpose."""
    is_exported: bool = False
    """Its run came from an export, so no command here can finish it."""
    is_apart: bool = False
    """It cannot be ranked with the other models of its report."""
    footprint: Footprint = field(default_factory=Footprint)
    """This and the rest are for a ranking, and are set by whoever has read the results."""
    turn_accuracy: Estimate = field(default_factory=Estimate)
    checks: Mapping[str, int] = field(default_factory=dict)
    """By check, the conversations in which it found something, in any variant, finished or not."""
    tally: Tally | None = None
    """A tally of all its results, so that they are not read twice."""


def facets_of(scenario: Scenario) -> Facets:
    def digest(record: Record, *fields: str) -> str:
        text = record.model_dump_json(include=set(fields), exclude=_LABELS, exclude_defaults=True)
        return digest_of(text)[:12]

    return Facets(
        task=digest(scenario, "history", "turns", "benchmark"),
        system=digest(scenario, "system", "prompt"),
        world=digest(scenario, "now", "state"),
        tools={
            tool.name: (
                digest(tool, "description"),
                digest(tool, "parameters"),
                digest(tool, "results"),
            )
            for tool in scenario.tools or ()
        },
    )


def facets_in(store: Store, run: Run) -> Callable[[str], Facets | None]:
    """Takes the digest of one of the run's scenarios."""

    @cache
    def facets(digest: str) -> Facets | None:
        # A log's scenario is rebuilt from the log, so it differs with every reply.
        if run.setup.kind == "import":
            return None
        if not run.setup.origin:
            return facets_of(store.scenario(digest))
        try:
            return Facets.model_validate(store.facets_journal(run.id).recall(digest))
        except ValidationError:
            return None

    return facets


def settings_of(run: Run, target: Target) -> JsonObject:
    setup, info = run.setup, target.info
    if setup.kind != "run":
        return {"model": info.name, "protocol": target.protocol}
    template = setup.template if target.protocol == "prompted" else None
    return {
        "model": info.name,
        "agent's code" if info.endpoint == "agent" else "weights": short_digest(info.digest),
        "quantisation": info.quantisation,
        "server": " ".join(filter(None, (info.server, info.server_version))),
        "cache": info.cache_type,
        **target.settings,
        "protocol's instructions": template and digest_of(template)[:12],
        "suite": ", ".join(sorted(suite.name for suite in setup.suites)),
        "trials": setup.trials,
        "tester": setup.tester,
        "version of tooljudge": setup.version,
        RULES: setup.rules_version,
    }


def target_of(run: Run, label: str) -> Target:
    targets = {target.label: target for target in run.setup.targets}
    if label not in targets:
        raise InputError(f"run {run.id} has no model called '{label}'", suggest(label, targets))
    return targets[label]


def stored_side(store: Store, run_id: int, label: str) -> Source:
    run = store.run(run_id)
    target = target_of(run, label)
    return Source(
        side=Side(run=run.id, model=label, label=run.setup.label),
        name=label,
        info=target.info,
        settings=settings_of(run, target),
        scorer=scorer_of(store, run),
        rubrics=[rubric.id for rubric in run.setup.rubrics],
        results=lambda: store.results(run.id, label),
        facets=facets_in(store, run),
        failure=lambda conversation: failure_of(store.conversation(conversation)),
        stopped_early=bool(target.stopped),
        is_exported=bool(run.setup.origin),
    )
