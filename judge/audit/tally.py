"""Turns the judge's scores on known cases into the audit's rates and verdict."""

from collections.abc import Iterable, Mapping, Sequence

from tooljudge.judge.audit.cases import AuditCase
from tooljudge.judge.audit.planting.faults import FAULTS
from tooljudge.judge.audit.planting.plays import EDITS
from tooljudge.judge.audit.result import (
    EDITION,
    Audit,
    CaseResult,
    KindRow,
    Outcome,
    Rate,
    RubricRow,
    Status,
    Thresholds,
)
from tooljudge.judge.audit.wording import PARAPHRASES, SUBTLE_FAULTS
from tooljudge.judge.verdict import Verdict
from tooljudge.rubrics.assessment import RUBRIC_IDS
from tooljudge.rubrics.wilson import wilson

THRESHOLDS = Thresholds(
    alarm_score=3, min_recall=0.8, max_false_alarms=0.1, max_unscored=0.1, min_cases=10
)
COIN_TOSS = 0.5
RUBRIC_CASES = 20
"""With fewer cases, one of the eight rubrics would often miss a threshold by chance."""


def case_result(case: AuditCase, verdicts: Sequence[Verdict]) -> CaseResult:
    """A fault is caught only on a rubric that it concerns. Any rubric can raise a false alarm."""
    scores = {verdict.rubric: verdict.score for verdict in verdicts}
    deciding = [scores[rubric] for rubric in case.should_fall or scores]
    outcome: Outcome
    if any(map(_fell, deciding)):
        outcome = "caught" if case.faulty else "false_alarm"
    elif None in deciding:
        outcome = "unscored"
    else:
        outcome = "missed" if case.faulty else "cleared"
    return CaseResult(
        scenario=case.transcript.scenario.id,
        kind=case.kind,
        faulty=case.faulty,
        should_fall=case.should_fall,
        scores=scores,
        outcome=outcome,
        problem=next((verdict.problem for verdict in verdicts if verdict.problem), ""),
        caught_by_rules=any(_fell(case.rule_scores.get(rubric)) for rubric in case.should_fall),
        rules_alone=tuple(verdict.rubric for verdict in verdicts if verdict.rules_alone),
    )


def tally(judge: str, results: Sequence[CaseResult], rubrics_digest: str) -> Audit:
    faulty = [result for result in results if result.faulty]
    clean = len(results) - len(faulty)
    recall, false_alarms = _caught(faulty), _alarms(results)
    subtle = _caught([result for result in faulty if result.kind in SUBTLE_FAULTS])
    paraphrased = _alarms([result for result in results if result.kind in PARAPHRASES])
    unscored = _share(result.outcome == "unscored" for result in results)
    by_fault = _kind_rows({k.name: k.description for k in FAULTS} | SUBTLE_FAULTS, results)
    by_rubric = tuple(filter(None, (_rubric_row(rubric, results) for rubric in RUBRIC_IDS)))
    status, words = _decide(recall, subtle, false_alarms, paraphrased, unscored, clean)
    if status == "passed":
        if blind := [row.kind for row in by_fault if not row.right.count]:
            words += f", but no fault of these kinds: {', '.join(blind)}"
        if failed := [row.rubric for row in by_rubric if row.status == "failed"]:
            words += f". Do not trust it on: {', '.join(failed)}"
    return Audit(
        judge=judge,
        edition=EDITION,
        trusted=status == "passed",
        status=status,
        verdict=f"{words}.",
        recall=recall.value,
        recall_low=recall.low,
        recall_high=recall.high,
        false_alarm_rate=false_alarms.value,
        false_alarm_low=false_alarms.low,
        false_alarm_high=false_alarms.high,
        subtle_recall=subtle,
        paraphrase_alarms=paraphrased,
        rules_recall=_share(result.caught_by_rules for result in faulty),
        own_recall=_caught([result for result in faulty if not result.caught_by_rules]),
        cases=len(results),
        faulty=len(faulty),
        clean=clean,
        unscored=unscored.count,
        accuracy=_right(results),
        constant=_constant(len(faulty), clean),
        thresholds=THRESHOLDS,
        by_rubric=by_rubric,
        by_fault=by_fault,
        by_edit=_kind_rows({k.name: k.description for k in EDITS} | PARAPHRASES, results),
        rubrics_digest=rubrics_digest,
        results=tuple(results),
    )


def _decide(
    recall: Rate, subtle: Rate, alarms: Rate, paraphrased: Rate, unscored: Rate, clean: int
) -> tuple[Status, str]:
    """The wording cases must meet the thresholds too, or easy cases could pass a weak judge."""
    limits = THRESHOLDS
    caught = f"caught {recall.count} of {recall.n} planted faults"
    faulted = f"marked down {alarms.count} of {alarms.n} clean transcripts"
    needed = f"({limits.min_recall:.0%} needed)"
    allowed = f"(at most {limits.max_false_alarms:.0%} allowed)"
    small = min(recall.n, clean) < limits.min_cases
    shortfalls = []
    if (unscored.low if small else unscored.value or 0) > limits.max_unscored:
        shortfalls.append(
            f"gave no valid verdict on {unscored.count} of {unscored.n} cases "
            f"(at most {limits.max_unscored:.0%} allowed)"
        )
    if _catches_too_few(recall):
        shortfalls.append(f"{caught} {needed}")
    elif _catches_too_few(subtle):
        shortfalls.append(f"caught {subtle.count} of {subtle.n} subtle faults {needed}")
    if _alarms_too_often(alarms):
        shortfalls.append(f"{faulted} {allowed}")
    elif _alarms_too_often(paraphrased):
        shortfalls.append(
            f"marked down {paraphrased.count} of {paraphrased.n} right answers in other words "
            f"{allowed}"
        )
    if shortfalls:
        return "failed", f"Do not trust this judge: it {' and '.join(shortfalls)}"
    too_few = f"There are too few cases to trust this judge: it {caught} and {faulted}"
    if small:
        return "too_few_cases", f"{too_few}, but a pass takes at least {limits.min_cases} of each"
    if not (_is_shown(recall, alarms) and _is_shown(subtle, paraphrased)):
        return "too_few_cases", f"{too_few}, which could still be luck"
    return "passed", f"This judge passed its audit: it {faulted} and {caught}"


def _catches_too_few(caught: Rate, enough: int = THRESHOLDS.min_cases) -> bool:
    """On a small sample a judge fails only where the whole interval misses the mark."""
    return (caught.high if caught.n < enough else caught.value or 0) < THRESHOLDS.min_recall


def _alarms_too_often(alarms: Rate, enough: int = THRESHOLDS.min_cases) -> bool:
    return (alarms.low if alarms.n < enough else alarms.value or 0) > THRESHOLDS.max_false_alarms


def _is_shown(caught: Rate, alarms: Rate) -> bool:
    """Both rates meet their marks, and neither could come from tossing a coin."""
    missed = _catches_too_few(caught, enough=1) or _alarms_too_often(alarms, enough=1)
    return not missed and alarms.high < COIN_TOSS < caught.low


def _rubric_row(rubric: str, results: Sequence[CaseResult]) -> RubricRow | None:
    """A fault that concerns other rubrics says nothing here: it may or may not spill over.

    Nor does one that the judge charged to another of its rubrics, since it is told to charge once.
    """
    results = [each for each in results if rubric not in each.rules_alone]
    faulty = [
        each.scores[rubric]
        for each in results
        if rubric in each.should_fall and (each.outcome != "caught" or _fell(each.scores[rubric]))
    ]
    clean = [each.scores[rubric] for each in results if not each.faulty and rubric in each.scores]
    if not faulty and not clean:
        return None
    caught = _share(map(_fell, faulty))
    alarms = _share(_fell(score) for score in clean if score is not None)
    status: Status = "passed" if _is_shown(caught, alarms) else "too_few_cases"
    if _catches_too_few(caught, RUBRIC_CASES) or _alarms_too_often(alarms, RUBRIC_CASES):
        status = "failed"
    return RubricRow(
        rubric=rubric,
        status=status,
        caught=caught,
        false_alarms=alarms,
        accuracy=_rate(caught.count + alarms.n - alarms.count, len(faulty) + len(clean)),
        constant=_constant(len(faulty), len(clean)),
        unscored=faulty.count(None) + clean.count(None),
    )


def _kind_rows(kinds: Mapping[str, str], results: Sequence[CaseResult]) -> tuple[KindRow, ...]:
    return tuple(
        KindRow(
            kind=kind,
            description=description,
            right=_right(own),
            unscored=sum(result.outcome == "unscored" for result in own),
            caught_by_rules=sum(result.caught_by_rules for result in own),
        )
        for kind, description in kinds.items()
        if (own := [result for result in results if result.kind == kind])
    )


def _caught(faulty: Sequence[CaseResult]) -> Rate:
    return _share(result.outcome == "caught" for result in faulty)


def _alarms(results: Sequence[CaseResult]) -> Rate:
    """An unreadable verdict lowers recall, and must not lower the false alarms."""
    decided = (each for each in results if not each.faulty and each.outcome != "unscored")
    return _share(result.outcome == "false_alarm" for result in decided)


def _right(results: Sequence[CaseResult]) -> Rate:
    return _share(result.outcome in ("caught", "cleared") for result in results)


def _fell(score: int | None) -> bool:
    return score is not None and score <= THRESHOLDS.alarm_score


def _share(hits: Iterable[bool]) -> Rate:
    found = list(hits)
    return _rate(sum(found), len(found))


def _rate(count: int, n: int) -> Rate:
    low, high = wilson(count, n)
    return Rate(count=count, n=n, value=count / n if n else None, low=low, high=high)


def _constant(faulty: int, clean: int) -> float | None:
    return max(faulty, clean) / (faulty + clean) if faulty + clean else None
