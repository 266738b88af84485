"""An `export` file as a side, so that a baseline can be kept in git without a store."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, Field, ValidationError, field_validator

from tooljudge.analysis.comparison.schema import Side
from tooljudge.analysis.comparison.sides import Facets, Source, facets_of, settings_of, target_of
from tooljudge.analysis.failures import first_failure
from tooljudge.analysis.scorer import JudgeIdentity, Scorer, scorer_of
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.jsonfile import read_json_items
from tooljudge.conversations.base.record import JsonObject, Record
from tooljudge.conversations.model.label import Word
from tooljudge.judge.verdict import Score, Verdict
from tooljudge.rubrics.assessment import Finding
from tooljudge.runner.endpoints.base import ModelInfo
from tooljudge.store import Store
from tooljudge.store.records import BaseResult, Override, Result, Run

_FIX = "Write it again with: tooljudge export RUN -o FILE"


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
    facets = cache(lambda digest: facets_of(store.scenario(digest)))
    return lambda result: Stamp(
        label=run.setup.label,
        settings=settings_of(run, target_of(run, result.model)),
        scorer=scorer,
        facets=None if run.setup.kind == "import" else facets(result.scenario_digest),
        cluster=result.cluster,
        error_kinds=result.error_kinds,
        truncated=result.truncated,
        provably_failed=result.provably_failed,
        to_read=result.to_read,
    ).model_dump(mode="json")


class _Line(Record):
    """The first release wrote neither `succeeded` nor `baseline`."""

    model_config = ConfigDict(extra="ignore")

    id: int
    run: int
    model: str
    suite: str
    scenario: str
    variant: str
    trial: int
    played: bool
    passed: bool | None
    succeeded: bool | None = None
    label: Word | None = None
    reward: float | None = None
    passed_coerced: bool | None = None
    well_formed: bool = Field(validation_alias="messages")
    findings: tuple[Finding, ...]
    scores: dict[str, Score]
    verdicts: dict[str, dict[str, Verdict]]
    overrides: dict[str, Override]
    baseline: Stamp = Stamp()

    @field_validator("well_formed", mode="before")
    @classmethod
    def _of_every_reply(cls, messages: Any) -> bool:
        if not isinstance(messages, list) or not all(isinstance(one, dict) for one in messages):
            raise ValueError("it is not a list of messages")
        return all(one.get("well_formed", True) for one in messages if "turn" in one)

    @field_validator("verdicts", mode="before")
    @classmethod
    def _with_rubrics(cls, verdicts: Any) -> Any:
        try:
            return {
                judge: {rubric: {**one, "rubric": rubric} for rubric, one in said.items()}
                for judge, said in verdicts.items()
            }
        except (AttributeError, TypeError):
            raise ValueError("it is not verdicts by judge and rubric") from None

    def result(self) -> BaseResult:
        stamp = self.baseline
        return BaseResult(
            id=self.id,
            suite=self.suite,
            scenario=self.scenario,
            scenario_digest=f"line {self.id}",
            cluster=stamp.cluster or f"{self.suite}/{self.scenario}",
            variant=self.variant,
            played=self.played,
            passed=self.passed,
            succeeded=self.succeeded if "succeeded" in self.model_fields_set else self.passed,
            label=self.label,
            reward=self.reward,
            passed_coerced=self.passed_coerced,
            well_formed=self.well_formed if self.played else None,
            scores=self.scores,
            distrusted_rubrics=stamp.scorer.distrusted if stamp.scorer else (),
            error_kinds=stamp.error_kinds,
            truncated=stamp.truncated,
            provably_failed=stamp.provably_failed,
            to_read=stamp.to_read,
        )


def exported_sides(path: Path) -> dict[str, Source]:
    """By model."""
    models: dict[str, dict[int, _Line]] = defaultdict(dict)
    for item in read_json_items(path, _FIX):
        try:
            line = _Line.model_validate(item.data)
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"])) or "the line"
            problem = f"this is not a line of an export ({place}: {first['msg']})"
            raise InputError(problem, _FIX, file=path, line=item.line) from None
        lines = models[line.model]
        if line.id in lines or next(iter(lines.values()), line).run != line.run:
            problem = f"{line.model} is in this file more than once"
            raise InputError(problem, "Keep one run in each file.", file=path, line=item.line)
        lines[line.id] = line
    if not models:
        raise InputError("it has no conversations", _FIX, file=path)
    return {model: _source(path, lines) for model, lines in models.items()}


def _source(path: Path, lines: dict[int, _Line]) -> Source:
    first = next(iter(lines.values()))
    facets = {f"line {number}": line.baseline.facets for number, line in lines.items()}
    judges = sorted({judge for line in lines.values() for judge in line.verdicts})

    def failure(conversation: int) -> Finding | None:
        line = lines[conversation]
        return first_failure(line.findings, line.scores, line.verdicts, line.overrides)

    return Source(
        side=Side(run=first.run, model=first.model, label=first.baseline.label, file=str(path)),
        name=first.model,
        info=ModelInfo(name=first.model),
        settings=first.baseline.settings or {"model": first.model},
        scorer=first.baseline.scorer
        or Scorer(judges=tuple(JudgeIdentity(name=one) for one in judges)),
        rubrics={rubric for line in lines.values() for rubric in line.scores},
        results=lambda: (line.result() for line in lines.values()),
        facets=facets.__getitem__,
        failure=failure,
    )
