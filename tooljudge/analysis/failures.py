"""The one reason to give for a conversation that did not succeed."""

from collections.abc import Mapping, Sequence

from tooljudge.judge.causes import LABELLED_BAD, LOW_REWARD, Mistake, mistakes_in
from tooljudge.judge.verdict import Answer, CheckAnswer, Score, Verdict, failed_rubrics
from tooljudge.rubrics.assessment import Finding
from tooljudge.rubrics.checks.registry import CHECKS
from tooljudge.store.records import Conversation, Override


def first_failure(
    findings: Sequence[Finding],
    scores: Mapping[str, Score],
    verdicts: Mapping[str, Mapping[str, Verdict]],
    overrides: Mapping[str, Override],
) -> Finding | None:
    """The first finding that fails the conversation, or else one for its lowest failing score."""
    for finding in findings:
        check = CHECKS.get(finding.check)
        if not check or (check.effects.fails and (finding.proven or check.effects.fails_unproven)):
            return finding
    read = {rubric: scores[rubric].final or 0 for rubric in failed_rubrics(scores)}
    if not read:
        return next(iter(findings), None)
    rubric = min(read, key=read.__getitem__)
    given = (said[rubric] for said in verdicts.values() if rubric in said)
    lowest = min((one for one in given if one.score is not None), key=_score, default=None)
    if rubric in overrides or lowest is None:
        who, why, message = "A person", overrides[rubric].note if rubric in overrides else "", 0
    else:
        evidence: list[CheckAnswer | Answer] = [*lowest.checks, *lowest.answers]
        cited = (one.message for one in evidence if not one.passed)
        who, why, message = "The judge", lowest.reason, next(cited, 0) or 0
    detail = f"{who} gave {read[rubric]:g}. {why}".strip()
    return Finding(check=rubric, message=message, detail=detail, proven=False)


def _score(verdict: Verdict) -> int:
    return verdict.score or 0


def mistakes_of(one: Conversation) -> list[Mistake]:
    """Why it failed, the best founded reason first. Empty unless it did."""
    if one.result.succeeded is not False:
        return []
    notes = {rubric: override.note for rubric, override in one.overrides.items()}
    scores = one.result.scores
    return mistakes_in(one.transcript, one.findings, scores, one.verdicts, notes, one.label)


def failure_of(conversation: Conversation) -> Finding | None:
    for one in mistakes_of(conversation)[:1]:
        if one.name in (LABELLED_BAD, LOW_REWARD):
            return Finding(check=one.name, message=one.message or 0, detail=one.reason)
    findings, scores = conversation.findings, conversation.result.scores
    return first_failure(findings, scores, conversation.verdicts, conversation.overrides)
