"""From the judge's scores on known cases to the audit's figures and verdict."""

from collections.abc import Sequence

from judge.audit.cases import AuditCase
from judge.audit.planting.faults import FAULTS
from judge.audit.planting.plays import EDITS, Kind
from judge.audit.result import (
    Audit,
    CaseResult,
    KindRow,
    Outcome,
    Rate,
    RubricRow,
    Status,
    Thresholds,
)
from judge.verdict import Verdict
from rubrics.assessment import RUBRIC_IDS
from rubrics.wilson import wilson

THRESHOLDS = Thresholds(
    alarm_score=3, min_recall=0.8, max_false_alarms=0.2, max_unscored=0.1, min_cases=10
)
COIN_TOSS = 0.5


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
    )


def tally(judge: str, results: Sequence[CaseResult], rubrics_digest: str) -> Audit:
    outcomes: list[str] = [result.outcome for result in results]
    faulty = sum(result.faulty for result in results)
    clean = len(results) - faulty
    caught, cleared, alarms = map(outcomes.count, ("caught", "cleared", "false_alarm"))
    # An unreadable verdict lowers recall, and must not lower the false alarms.
    recall, false_alarms = _rate(caught, faulty), _rate(alarms, alarms + cleared)
    unscored = _rate(outcomes.count("unscored"), len(results))
    by_fault = _kind_rows(FAULTS, results)
    status, words = _decide(recall, false_alarms, unscored, enough=min(faulty, clean))
    if status == "passed" and (blind := [row.kind for row in by_fault if not row.right.count]):
        words += f", but no fault of these kinds: {', '.join(blind)}"
    return Audit(
        judge=judge,
        trusted=status == "passed",
        status=status,
        verdict=f"{words}.",
        recall=recall.value,
        recall_low=recall.low,
        recall_high=recall.high,
        false_alarm_rate=false_alarms.value,
        false_alarm_low=false_alarms.low,
        false_alarm_high=false_alarms.high,
        cases=len(results),
        faulty=faulty,
        clean=clean,
        unscored=unscored.count,
        accuracy=_rate(caught + cleared, len(results)),
        constant=_constant(faulty, clean),
        thresholds=THRESHOLDS,
        by_rubric=tuple(filter(None, (_rubric_row(rubric, results) for rubric in RUBRIC_IDS))),
        by_fault=by_fault,
        by_edit=_kind_rows(EDITS, results),
        rubrics_digest=rubrics_digest,
        results=tuple(results),
    )


def _decide(recall: Rate, alarms: Rate, unscored: Rate, enough: int) -> tuple[Status, str]:
    """On a small sample a judge fails only where the whole interval misses a threshold."""
    limits = THRESHOLDS
    small = enough < limits.min_cases
    caught = f"caught {recall.count} of {recall.n} planted faults"
    faulted = f"marked down {alarms.count} of {alarms.n} clean transcripts"
    shortfalls = []
    if (unscored.low if small else unscored.value or 0) > limits.max_unscored:
        shortfalls.append(
            f"gave no valid verdict on {unscored.count} of {unscored.n} cases "
            f"(at most {limits.max_unscored:.0%} allowed)"
        )
    if (recall.high if small else recall.value or 0) < limits.min_recall:
        shortfalls.append(f"{caught} ({limits.min_recall:.0%} needed)")
    if (alarms.low if small else alarms.value or 0) > limits.max_false_alarms:
        shortfalls.append(f"{faulted} (at most {limits.max_false_alarms:.0%} allowed)")
    if shortfalls:
        return "failed", f"Do not trust this judge: it {' and '.join(shortfalls)}"
    too_few = f"There are too few cases to trust this judge: it {caught} and {faulted}"
    if small:
        return "too_few_cases", f"{too_few}, but a pass takes at least {limits.min_cases} of each"
    if recall.low <= COIN_TOSS or alarms.high >= COIN_TOSS:
        return "too_few_cases", f"{too_few}, which could still be luck"
    return "passed", f"This judge passed its audit: it {faulted} and {caught}"


def _rubric_row(rubric: str, results: Sequence[CaseResult]) -> RubricRow | None:
    """A fault that concerns other rubrics says nothing here: it may or may not spill over."""
    faulty = [each.scores[rubric] for each in results if rubric in each.should_fall]
    clean = [each.scores[rubric] for each in results if not each.faulty and rubric in each.scores]
    if not faulty and not clean:
        return None
    caught, alarms = sum(map(_fell, faulty)), sum(map(_fell, clean))
    scored = len(clean) - clean.count(None)
    return RubricRow(
        rubric=rubric,
        caught=_rate(caught, len(faulty)),
        false_alarms=_rate(alarms, scored),
        accuracy=_rate(caught + scored - alarms, len(faulty) + len(clean)),
        constant=_constant(len(faulty), len(clean)),
        unscored=faulty.count(None) + clean.count(None),
    )


def _kind_rows(kinds: Sequence[Kind], results: Sequence[CaseResult]) -> tuple[KindRow, ...]:
    return tuple(
        KindRow(
            kind=kind.name,
            description=kind.description,
            right=_rate(outcomes.count("caught") + outcomes.count("cleared"), len(outcomes)),
            unscored=outcomes.count("unscored"),
        )
        for kind in kinds
        if (outcomes := [result.outcome for result in results if result.kind == kind.name])
    )


def _fell(score: int | None) -> bool:
    return score is not None and score <= THRESHOLDS.alarm_score


def _rate(count: int, n: int) -> Rate:
    low, high = wilson(count, n)
    return Rate(count=count, n=n, value=count / n if n else None, low=low, high=high)


def _constant(faulty: int, clean: int) -> float | None:
    return max(faulty, clean) / (faulty + clean) if faulty + clean else None
