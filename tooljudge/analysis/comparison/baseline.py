"""An `export` file as a side, so that a baseline can be kept in git without a store."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tooljudge.analysis.comparison.schema import Side
from tooljudge.analysis.comparison.sides import Facets, Source, facets_in, settings_of, target_of
from tooljudge.analysis.failures import first_failure
from tooljudge.analysis.scorer import JudgeIdentity, Scorer, scorer_of
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.record import JsonObject, Record
from tooljudge.rubrics.assessment import Finding
from tooljudge.runner.endpoints.base import ModelInfo
from tooljudge.runs.exports.lines import Line
from tooljudge.runs.exports.reading import explained, read_lines
from tooljudge.store import Store
from tooljudge.store.records import BaseResult, Result, Run


class Stamp(Record):
    """The `baseline` field of an exported line: what else a comparison needs to know."""

    label: str = ""
    settings: JsonObject = {}
    scorer: Scorer | None = None
    facets: Facets | None = None
    cluster: str = ""
    error_kinds: tuple[str, ...] = ()
    truncated: int = 0
    provably_failed: bool = False
    to_read: tuple[str, ...] = ()


def stamper(store: Store, run: Run) -> Callable[[Result], JsonObject]:
    scorer = scorer_of(store, run)
    facets = facets_in(store, run)
    return lambda result: Stamp(
        label=run.setup.label,
        settings=settings_of(run, target_of(run, result.model)),
        scorer=scorer,
        facets=facets(result.scenario_digest),
        cluster=result.cluster,
        error_kinds=result.error_kinds,
        truncated=result.truncated,
        provably_failed=result.provably_failed,
        to_read=result.to_read,
    ).model_dump(mode="json")


class _Stamped(NamedTuple):
    line: Line
    stamp: Stamp


def _result(line: Line, stamp: Stamp) -> BaseResult:
    return BaseResult(
        id=line.id,
        suite=line.suite,
        scenario=line.scenario,
        scenario_digest=f"line {line.id}",
        cluster=stamp.cluster or f"{line.suite}/{line.scenario}",
        variant=line.variant,
        tags=line.tags,
        played=line.played,
        passed=line.passed,
        succeeded=line.succeeded if "succeeded" in line.model_fields_set else line.passed,
        label=line.label,
        reward=line.reward,
        passed_coerced=line.passed_coerced,
        well_formed=line.is_well_formed if line.played else None,
        scores=line.scores,
        distrusted_rubrics=stamp.scorer.distrusted if stamp.scorer else (),
        error_kinds=stamp.error_kinds,
        truncated=stamp.truncated,
        provably_failed=stamp.provably_failed,
        to_read=stamp.to_read,
    )


def exported_sides(path: Path) -> dict[str, Source]:
    """By model."""
    models: dict[str, dict[int, _Stamped]] = defaultdict(dict)
    for number, line in read_lines(path):
        with explained(path, number):
            stamp = Stamp.model_validate(line.baseline)
        lines = models[line.model]
        if line.id in lines or (lines and next(iter(lines.values())).line.run != line.run):
            problem = f"{line.model} is in this file more than once"
            raise InputError(problem, "Keep one run in each file.", file=path, line=number)
        lines[line.id] = _Stamped(line.replace(stored=None, tools=None), stamp)
    return {model: _source(path, lines) for model, lines in models.items()}


def _source(path: Path, lines: dict[int, _Stamped]) -> Source:
    first, stamp = next(iter(lines.values()))
    facets = {f"line {number}": one.stamp.facets for number, one in lines.items()}
    judges = sorted({judge for line, _ in lines.values() for judge in line.verdicts})

    def failure(conversation: int) -> Finding | None:
        line = lines[conversation].line
        return first_failure(line.findings, line.scores, line.verdicts, line.overrides)

    return Source(
        side=Side(run=first.run, model=first.model, label=stamp.label, file=str(path)),
        name=first.model,
        info=ModelInfo(name=first.model),
        settings=stamp.settings or {"model": first.model},
        scorer=stamp.scorer or Scorer(judges=tuple(JudgeIdentity(name=one) for one in judges)),
        rubrics={rubric for line, _ in lines.values() for rubric in line.scores},
        results=lambda: (_result(*one) for one in lines.values()),
        facets=facets.__getitem__,
        failure=failure,
    )
