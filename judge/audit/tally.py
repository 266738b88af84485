"""Turns the judge's scores on known cases into the audit's rates and verdict."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from tooljudge.judge.audit.cases import AuditCase
from tooljudge.judge.audit.exams import CALL_RUBRICS, Exam
from tooljudge.judge.audit.logs import ANSWER_FAULTS, CLEAN_LOGS, CONDUCT_FAULTS
from tooljudge.judge.audit.marks import THRESHOLDS, Count, allowed
from tooljudge.judge.audit.planting.faults import FAULTS
from tooljudge.judge.audit.planting.plays import EDITS
from tooljudge.judge.audit.result import (
    EDITION,
    Audit,
    CaseResult,
    KindRow,
    Outcome,
    Part,
    Rate,
    RubricRow,
    Status,
)
from tooljudge.judge.audit.wording import PARAPHRASES, SUBTLE_FAULTS
from tooljudge.judge.verdict import BLEMISH_SCORE, Verdict
from tooljudge.rubrics.assessment import RUBRIC_IDS, WORDING_RUBRICS
from tooljudge.rubrics.wilson import wilson

DECIDING_RUBRICS: dict[Part, tuple[str, ...]] = {"suites": WORDING_RUBRICS, "logs": RUBRIC_IDS}
"""These pass or fail together, and a judge with them. It would add nothing to the rules else."""
_READERS_FAULTS = SUBTLE_FAULTS | ANSWER_FAULTS | CONDUCT_FAULTS
_READERS_CLEAN = PARAPHRASES | CLEAN_LOGS
_BLEMISHES = ("loop", "broken_format", "one_by_one")
"""The user got what they asked, so a judge has seen these if it takes off any mark."""


def case_result(case: AuditCase, verdicts: Collection[Verdict]) -> CaseResult:
    """A fault is caught only on a rubric that it concerns. Any rubric can raise a false alarm."""
    scores = {verdict.rubric: verdict.score for verdict in verdicts}
    deciding = [scores[rubric] for rubric in case.should_fall or scores if rubric in scores]
    outcome: Outcome
    if any(_fell(score, case.kind) for score in deciding):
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
    )


def attainable(exam: Exam, results: Sequence[CaseResult]) -> set[str]:
    """The rubrics that the judge could still earn, if it got every further case right."""
    cases = exam.cases
    best = _deciding_count(exam.part, results)._replace(
        faulty=sum(case.kind in _READERS_FAULTS for case in cases),
        clean=sum(case.kind in _READERS_CLEAN for case in cases),
    )
    if best.status != "passed" or _lopsided(results) or _unreadable(results, len(cases)):
        return set()

    def is_open(rubric: str) -> bool:
        count = _rubric_count(rubric, results)._replace(
            faulty=sum(rubric in case.should_fall for case in cases),
            clean=sum(not case.faulty and rubric in case.rubrics for case in cases),
        )
        return count.further_status == "passed"

    return {*DECIDING_RUBRICS[exam.part], *filter(is_open, CALL_RUBRICS)}


def tally(judge: str, exam: Exam, results: Sequence[CaseResult], rubrics_digest: str) -> Audit:
    faulty = [result for result in results if result.faulty]
    clean = len(results) - len(faulty)
    recall, false_alarms = _caught(faulty), _alarms(results)
    count = _deciding_count(exam.part, results)
    status, words = _decide(exam, count, results)
    by_fault = _kind_rows({k.name: k.description for k in FAULTS} | _READERS_FAULTS, results)
    by_rubric = _rubric_rows(status, results) if exam.part == "suites" else ()
    if status == "passed":
        blind = [row.kind for row in by_fault if not row.right.count]
        if blind and not exam.stops_early:
            words += f", but no fault of these kinds: {', '.join(blind)}"
        earned = [row.rubric for row in by_rubric if row.status == "passed"]
        if by_rubric and len(earned) < len(RUBRIC_IDS):
            words += f". Its word counts on {', '.join(earned)}, and the rules score the rest"
    edits = {kind.name: kind.description for kind in EDITS} | _READERS_CLEAN
    return Audit(
        judge=judge,
        part=exam.part,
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
        subtle_recall=_rate(count.faulty - count.missed, count.faulty),
        paraphrase_alarms=_rate(count.alarms, count.clean),
        rules_recall=_share(result.caught_by_rules for result in faulty),
        own_recall=_caught([result for result in faulty if not result.caught_by_rules]),
        cases=len(results),
        faulty=len(faulty),
        clean=clean,
        unscored=sum(result.outcome == "unscored" for result in results),
        accuracy=_right(results),
        constant=_constant(len(faulty), clean),
        thresholds=THRESHOLDS,
        by_rubric=by_rubric,
        by_fault=by_fault,
        by_edit=_kind_rows(edits, results),
        rubrics_digest=rubrics_digest,
        results=tuple(results),
    )


def _decide(exam: Exam, count: Count, results: Sequence[CaseResult]) -> tuple[Status, str]:
    status = count.status
    did = (
        f"it caught {count.faulty - count.missed} of {count.faulty} faults that take a reader, "
        f"and marked down {count.alarms} of {count.clean} right answers"
    )
    unscored = sum(result.outcome == "unscored" for result in results)
    alarms = _alarms_on(DECIDING_RUBRICS[exam.part], results)
    if _unreadable(results, len(results)):
        status, did = "failed", f"it gave no valid verdict on {unscored} of {len(results)} cases"
    elif status != "failed" and alarms.count > allowed(alarms.n, THRESHOLDS.max_false_alarms):
        status, did = "failed", f"it marked down {alarms.count} of {alarms.n} right answers"
    elif _lopsided(results) or (exam.stops_early and status != "passed"):
        # A check has all the cases that a pass takes, and stops short only of a lost cause.
        status = "failed"
    outcome = {"passed": "passed", "failed": "failed", "too_few_cases": "had too few cases in"}
    return status, f"The judge {outcome[status]} its check on {exam.part}: {did}"


def _unreadable(results: Sequence[CaseResult], cases: int) -> bool:
    unscored = sum(result.outcome == "unscored" for result in results)
    return unscored > allowed(cases, THRESHOLDS.max_unscored)


def _lopsided(results: Sequence[CaseResult]) -> bool:
    """Reading answers well must not make up for being blind to conduct, or the other way round."""
    missed = [one.kind for one in results if one.faulty and one.outcome != "caught"]
    most = allowed(0, 1 - THRESHOLDS.min_recall) // 2
    return any(
        sum(kind in sort for kind in missed) > most for sort in (ANSWER_FAULTS, CONDUCT_FAULTS)
    )


def _deciding_count(part: Part, results: Sequence[CaseResult]) -> Count:
    caught = _caught([result for result in results if result.kind in _READERS_FAULTS])
    reworded = [result for result in results if result.kind in _READERS_CLEAN]
    alarms = _alarms_on(DECIDING_RUBRICS[part], reworded)
    return Count(caught.n, caught.n - caught.count, alarms.n, alarms.count)


def _rubric_count(rubric: str, results: Sequence[CaseResult]) -> Count:
    """A fault that concerns other rubrics says nothing here: it may or may not spill over.

    Nor does one that the judge charged to another of its rubrics, since it is told to charge once.
    """
    fell = [
        _fell(each.scores[rubric], each.kind)
        for each in results
        if rubric in each.should_fall and rubric in each.scores
        if each.outcome != "caught" or _fell(each.scores[rubric], each.kind)
    ]
    alarms = _alarms_on([rubric], results)
    return Count(len(fell), fell.count(False), alarms.n, alarms.count)


def _alarms_on(rubrics: Collection[str], results: Sequence[CaseResult]) -> Rate:
    given = (
        [score for rubric, score in each.scores.items() if rubric in rubrics and score is not None]
        for each in results
        if not each.faulty
    )
    return _share(any(map(_fell, scores)) for scores in given if scores)


def _rubric_rows(whole: Status, results: Sequence[CaseResult]) -> tuple[RubricRow, ...]:
    """False alarms add up, so a rubric is earned only while those of all earned ones stay low."""
    counts = {rubric: _rubric_count(rubric, results) for rubric in RUBRIC_IDS}
    statuses = dict.fromkeys(RUBRIC_IDS, whole)
    earned = list(WORDING_RUBRICS)
    for rubric in sorted(CALL_RUBRICS, key=lambda one: counts[one].alarms):
        if whole == "passed":
            together = _alarms_on([*earned, rubric], results)
            is_noisy = together.count > allowed(together.n, THRESHOLDS.max_false_alarms)
            statuses[rubric] = "failed" if is_noisy else counts[rubric].further_status
        if statuses[rubric] == "passed":
            earned.append(rubric)
    return tuple(
        RubricRow(
            rubric=rubric,
            status=statuses[rubric],
            caught=_rate(faulty - missed, faulty),
            false_alarms=_rate(alarms, clean),
            accuracy=_rate(faulty - missed + clean - alarms, faulty + clean),
            constant=_constant(faulty, clean),
            unscored=sum(each.scores.get(rubric, 0) is None for each in results),
        )
        for rubric, (faulty, missed, clean, alarms) in counts.items()
        if faulty or clean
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


def _fell(score: int | None, kind: str = "") -> bool:
    most = BLEMISH_SCORE if kind in _BLEMISHES else THRESHOLDS.alarm_score
    return score is not None and score <= most


def _share(hits: Iterable[bool]) -> Rate:
    found = list(hits)
    return _rate(sum(found), len(found))


def _rate(count: int, n: int) -> Rate:
    low, high = wilson(count, n)
    return Rate(count=count, n=n, value=count / n if n else None, low=low, high=high)


def _constant(faulty: int, clean: int) -> float | None:
    return max(faulty, clean) / (faulty + clean) if faulty + clean else None
