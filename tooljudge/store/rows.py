"""A conversation's row, which holds all that a table of scores needs."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from conversations.base.record import JsonObject
from conversations.model.message import Usage, total_usage
from conversations.model.transcript import Fault, Transcript
from judge.verdict import Score
from rubrics.assessment import Assessment
from tooljudge.store.records import Result

RESULT_QUERY = """
SELECT c.id, c.run, c.model, s.suite, s.name, s.digest, s.cluster, s.variant, s.tags, c.trial,
       c.played, c.fault_owner, c.fault_detail, c.passed, c.well_formed, c.summary, c.scores,
       c.judge_scores
FROM conversations c JOIN scenarios s ON s.digest = c.scenario
"""


def summary_of(transcript: Transcript, assessment: Assessment) -> JsonObject:
    replies = [reply for _, reply in transcript.replies()]
    usages = [reply.usage or Usage() for reply in replies]
    summary = {
        "rubrics": assessment.rubrics,
        "rules": assessment.scores,
        "caps": assessment.caps,
        "measures": assessment.measures,
        "error_kinds": assessment.error_kinds,
        "checks": sorted({finding.check for finding in assessment.findings}),
        "skipped": assessment.skipped,
        "benchmark": assessment.benchmark,
        "replies": len(replies),
        "rewritten": sum(bool(reply.rewritten) for reply in replies),
        "truncated": sum(reply.truncated for reply in replies),
        "usage": total_usage(usages).model_dump(),
    }
    return {key: value for key, value in summary.items() if value}


def scores_text(scores: dict[str, Score]) -> str:
    return json.dumps(
        {
            rubric: [one.judge, one.rules, one.cap, one.override, one.final, one.disputed]
            for rubric, one in scores.items()
        }
    )


@lru_cache(maxsize=4096)
def _score_of(*values: Any) -> Score:
    names = ("judge", "rules", "cap", "override", "final", "disputed")
    return Score(**dict(zip(names, values, strict=True)))


def scores_of(text: str) -> dict[str, Score]:
    return {rubric: _score_of(*values) for rubric, values in json.loads(text).items()}


@lru_cache(maxsize=4096)
def tags_of(text: str) -> tuple[str, ...]:
    return tuple(json.loads(text))


def result_of(row: Sequence[Any]) -> Result:
    (id_, run, model, suite, name, digest, cluster, variant, tags, trial) = row[:10]
    (played, owner, detail, passed, well_formed, summary_text, scores, judge_scores) = row[10:]
    summary = json.loads(summary_text)
    return Result(
        id=id_,
        run=run,
        model=model,
        suite=suite,
        scenario=name,
        scenario_digest=digest,
        cluster=cluster,
        variant=variant,
        tags=tags_of(tags),
        trial=trial,
        played=bool(played),
        fault=Fault(owner=owner, detail=detail) if owner else None,
        passed=None if passed is None else bool(passed),
        well_formed=None if well_formed is None else bool(well_formed),
        scores=scores_of(scores),
        judge_scores=json.loads(judge_scores),
        measures=summary.get("measures", {}),
        error_kinds=tuple(summary.get("error_kinds", ())),
        checks=tuple(summary.get("checks", ())),
        skipped=tuple(summary.get("skipped", ())),
        benchmark=summary.get("benchmark", {}),
        replies=summary.get("replies", 0),
        rewritten=summary.get("rewritten", 0),
        truncated=summary.get("truncated", 0),
        usage=Usage(**summary.get("usage", {})),
    )
