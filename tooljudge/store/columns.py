"""How a conversation is written into columns, and read back as a `Result`."""

import json
from collections.abc import Collection
from functools import lru_cache
from typing import Any, TypedDict

from pydantic import TypeAdapter

from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.model.label import Word
from tooljudge.conversations.model.message import Usage, total_usage
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.model.transcript import Fault, Transcript
from tooljudge.judge.success import succeeded
from tooljudge.judge.verdict import Score, Scorecard
from tooljudge.rubrics.assessment import WORDING_RUBRICS, Assessment
from tooljudge.store.records import Result

RESULT_QUERY = """
SELECT c.*, s.suite, s.name, s.digest AS scenario_digest, s.cluster, s.variant, s.tags,
l.word AS label
FROM conversations c JOIN scenarios s ON s.digest = c.scenario
LEFT JOIN labels l ON l.conversation = c.id
"""
_RESULT = TypeAdapter(Result)
_SCORE_FIELDS = (
    *("judge", "rules", "cap", "override", "final", "disputed"),
    *("upper_bound", "rules_alone", "beyond_slip"),
)


class _Summary(TypedDict):
    """The fields of a `Result` that are stored together, in the column `summary`."""

    provably_failed: bool
    to_read: tuple[str, ...]
    measures: dict[str, float]
    turns: tuple[bool | None, ...]
    turn_tags: tuple[tuple[str, ...], ...]
    error_kinds: tuple[str, ...]
    checks: tuple[str, ...]
    skipped: tuple[str, ...]
    benchmark: JsonObject
    replies: int
    rewritten: int
    truncated: int
    cut_off_thinking: int
    usage: Usage
    reward: float | None


def fault_columns(fault: Fault | None) -> JsonObject:
    return {"fault_owner": fault and fault.owner, "fault_detail": fault and fault.detail}


def _cluster(scenario: Scenario) -> str:
    return f"{scenario.suite}/{scenario.unit}"


def scenario_columns(scenario: Scenario) -> JsonObject:
    return {
        "suite": scenario.suite,
        "name": scenario.id,
        "cluster": _cluster(scenario),
        "variant": scenario.variant,
        "tags": json.dumps(scenario.tags),
    }


def outcome_columns(transcript: Transcript, assessment: Assessment) -> JsonObject:
    return {
        "played": not transcript.fault,
        "passed": assessment.passed,
        "well_formed": None if transcript.fault else assessment.well_formed,
        "summary": _summary_text(transcript, assessment),
        **fault_columns(transcript.fault),
    }


def _summary(transcript: Transcript, assessment: Assessment) -> _Summary:
    replies = [reply for _, reply in transcript.replies()]
    tags = tuple(turn.tags for turn in transcript.scenario.turns)
    return _Summary(
        provably_failed=assessment.provably_failed,
        to_read=assessment.to_read,
        measures=assessment.measures,
        turns=assessment.turns,
        turn_tags=tags if any(tags) else (),
        error_kinds=assessment.error_kinds,
        checks=tuple(sorted({finding.check for finding in assessment.findings})),
        skipped=assessment.skipped,
        benchmark=assessment.benchmark,
        replies=len(replies),
        rewritten=sum(bool(reply.rewritten) for reply in replies),
        truncated=sum(reply.truncated for reply in replies),
        cut_off_thinking=sum(reply.cut_off_thinking for reply in replies),
        usage=total_usage([reply.usage or Usage() for reply in replies]),
        reward=None if transcript.fault else transcript.reward,
    )


def _summary_text(transcript: Transcript, assessment: Assessment) -> str:
    fields = _summary(transcript, assessment)
    summary = {
        **fields,
        "usage": fields["usage"].model_dump(),
        "tester": transcript.tester and transcript.tester.model_dump(exclude_defaults=True),
        "rubrics": assessment.rubrics,
        "rules": assessment.scores,
        "caps": assessment.caps,
    }
    kept = {key: value for key, value in summary.items() if value}
    if fields["reward"] is not None:
        kept["reward"] = fields["reward"]
    return json.dumps(kept | {"passed_coerced": assessment.passed_coerced})


def scores_text(scores: dict[str, Score]) -> str:
    return json.dumps(
        {rubric: [getattr(one, name) for name in _SCORE_FIELDS] for rubric, one in scores.items()}
    )


@lru_cache(maxsize=4096)
def _score_of(rubric: str, *values: Any) -> Score:
    return with_upper_bound(rubric, Score(**dict(zip(_SCORE_FIELDS, values, strict=False))))


def with_upper_bound(rubric: str, score: Score) -> Score:
    if "upper_bound" in score.model_fields_set:
        return score
    # The first release stored no such mark.
    is_unread = rubric in WORDING_RUBRICS and score.judge is None and score.override is None
    return score.replace(upper_bound=is_unread and bool(score.final))


def scores_of(text: str, distrusted: Collection[str] = ()) -> dict[str, Score]:
    """Marks the judge's scores on the `distrusted` rubrics. An override is a person's score."""
    scores = {rubric: _score_of(rubric, *values) for rubric, values in json.loads(text).items()}
    for rubric, score in scores.items():
        if rubric in distrusted and score.judge is not None and score.override is None:
            scores[rubric] = score.replace(distrusted=True)
    return scores


@lru_cache(maxsize=4096)
def success_of(
    passed: int | None,
    failed: int | None,
    to_read: tuple[str, ...],
    scores: str,
    distrusted: tuple[str, ...],
    unscored: int,
    label: Word | None,
    reward: float | None,
) -> bool | None:
    """Success is worked out when a row is read, because a later audit can change it."""
    return succeeded(
        None if passed is None else bool(passed),
        scores_of(scores, distrusted),
        provably_failed=bool(failed),
        to_read=to_read,
        unscored=bool(unscored),
        label=label,
        reward=reward,
    )


@lru_cache(maxsize=4096)
def tags_of(text: str) -> tuple[str, ...]:
    return tuple(json.loads(text))


def result_of(row: JsonObject, distrusted: tuple[str, ...]) -> Result:
    owner, summary = row["fault_owner"], json.loads(row["summary"])
    by_rules = row["passed"], summary.get("provably_failed"), tuple(summary.get("to_read", ()))
    given = row["label"], summary.get("reward")
    decoded = {
        "scenario": row["name"],
        "tags": tags_of(row["tags"]),
        "fault": Fault(owner=owner, detail=row["fault_detail"]) if owner else None,
        "scores": scores_of(row["scores"], distrusted),
        "distrusted_rubrics": distrusted,
        "judge_scores": json.loads(row["judge_scores"]),
        "succeeded": success_of(*by_rules, row["scores"], distrusted, row["unscored"], *given),
        "passed_coerced": row["passed"] or summary.get("passed_coerced"),
    }
    return _RESULT.validate_python(summary | row | decoded)


def unstored_result(transcript: Transcript, assessment: Assessment, card: Scorecard) -> Result:
    """The result of a conversation that is in no store, and that no judge has seen."""
    scenario, fault = transcript.scenario, transcript.fault
    label = transcript.label.word if transcript.label and not fault else None
    return Result(
        id=0,
        run=0,
        model=transcript.model,
        suite=scenario.suite,
        scenario=scenario.id,
        scenario_digest=scenario.fingerprint(),
        cluster=_cluster(scenario),
        variant=scenario.variant,
        tags=scenario.tags,
        trial=transcript.trial,
        played=not fault,
        fault=fault,
        passed=assessment.passed,
        passed_coerced=assessment.passed or assessment.passed_coerced,
        succeeded=succeeded(
            assessment.passed,
            card.scores,
            provably_failed=assessment.provably_failed,
            to_read=assessment.to_read,
            unscored=bool(fault),
            label=label,
            reward=None if fault else transcript.reward,
        ),
        label=label,
        well_formed=None if fault else assessment.well_formed,
        scores=card.scores,
        tester=transcript.tester,
        **_summary(transcript, assessment),
    )
