"""Takes a judge through an exam, and collects the results."""

from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from tooljudge.conversations.base.record import digest_of
from tooljudge.conversations.model.message import Usage, total_usage
from tooljudge.judge.audit.cases import AuditCase
from tooljudge.judge.audit.exams import Exam, Stage
from tooljudge.judge.audit.result import Audit, CaseResult
from tooljudge.judge.audit.tally import attainable, case_result, tally
from tooljudge.judge.methods.questions.calibration import AnsweredCase, among, calibrate
from tooljudge.judge.methods.questions.judging import (
    QuestionJudge,
    judge_by_questions,
    questions_key,
)
from tooljudge.judge.methods.verdict import ATTEMPTS, judge_transcript, verdict_key
from tooljudge.judge.verdict import FAILING_SCORE, Method, Verdict
from tooljudge.rubrics.assessment import RUBRIC_IDS, WORDING_RUBRICS
from tooljudge.rubrics.definitions.rubric import Rubric
from tooljudge.rubrics.rules import assess
from tooljudge.runner.endpoints.base import Reply, Request

ForEach = Callable[[Sequence[AuditCase], Callable[[AuditCase], Awaitable[None]]], Awaitable[None]]
"""Works through cases, several at once if it likes. It decides what a failed request means."""

_CASES_BETWEEN_LOOKS = 8
_LEAST_PROMISE = 0.25
"""Catches less false alarms, as a share of the faults, on the cases that set the thresholds."""


def rubrics_digest(rubrics: Sequence[Rubric], method: Method = "verdict") -> str:
    """Covers the method's version and the eight rubrics' texts, but not users' new rubrics."""
    key = verdict_key if method == "verdict" else questions_key
    return digest_of(*sorted(key(each) for each in rubrics if each.id in RUBRIC_IDS))


def steps_of(exam: Exam, method: Method) -> int:
    """The most cases that the judge is given."""
    if method == "verdict":
        return len(exam.cases)
    return sum(len(stage.calibration) + len(stage.cases) for stage in exam.stages)


class Auditor:
    """One judge in one exam."""

    def __init__(
        self,
        judge: QuestionJudge,
        exam: Exam,
        rubrics: Sequence[Rubric],
        method: Method = "verdict",
        attempts: int = ATTEMPTS,
    ) -> None:
        self._model = judge.model
        self._judge = replace(judge, model=self, thresholds={})
        self._exam = exam
        self._rubrics = rubrics
        self._method = method
        self._attempts = attempts
        self._verdicts: dict[AuditCase, dict[str, Verdict]] = {}
        self._results: dict[AuditCase, CaseResult] = {}
        self._calibrated: set[str] = set()
        self._usages: list[Usage] = []

    async def complete(self, request: Request) -> Reply:
        reply = await self._model.complete(request)
        self._usages.append(reply.usage)
        return reply

    async def audit(self, for_each: ForEach) -> Audit:
        for stage in self._exam.stages:
            if not self._still_open():
                break
            if self._method == "verdict":
                cases = [case for case in stage.cases if case not in self._results]
            elif await self._calibrate(stage, for_each):
                cases = list(stage.cases)
            else:
                break
            await for_each(cases, partial(self._judge_case, stage))
        order = {case: number for number, case in enumerate(self._exam.cases)}
        judged = sorted(self._results, key=lambda case: order.get(case, -1))
        results = [self._results[case] for case in judged]
        digest = rubrics_digest(self._rubrics, self._method)
        return tally(self._judge.label, self._exam, results, digest).replace(
            usage=total_usage(self._usages),
            method=self._method,
            calibration=dict(self._judge.thresholds),
        )

    def _still_open(self) -> set[str]:
        if not self._exam.stops_early:
            return set(RUBRIC_IDS)
        return attainable(self._exam, list(self._results.values()))

    async def _calibrate(self, stage: Stage, for_each: ForEach) -> bool:
        """Sets the thresholds that no earlier stage has. False if the judge plainly fails."""
        answered: dict[AuditCase, list[Verdict]] = {}
        thresholds = earlier = self._judge.thresholds

        async def ask(case: AuditCase) -> None:
            answered[case] = await self._ask(case, stage.rubrics)

        for start in range(0, len(stage.calibration), _CASES_BETWEEN_LOOKS):
            await for_each(stage.calibration[start : start + _CASES_BETWEEN_LOOKS], ask)
            chosen = calibrate(
                [
                    AnsweredCase(case.faulty, [one for each in given for one in each.answers])
                    for case in stage.calibration
                    if (given := answered.get(case))
                    and all(each.score is not None for each in given)
                ]
            )
            new = {name: value for name, value in chosen.items() if name not in self._calibrated}
            thresholds = {**new, **earlier}
            is_look = self._exam.stops_early and len(answered) >= _CASES_BETWEEN_LOOKS
            if is_look and self._is_hopeless(answered, thresholds):
                return False
        # Only now, because `calibrate` gives what differs from the thresholds that were in use.
        self._judge = replace(self._judge, thresholds=thresholds)
        verdicts = (verdict for given in answered.values() for verdict in given)
        self._calibrated |= {answer.name for verdict in verdicts for answer in verdict.answers}
        return True

    def _is_hopeless(
        self, answered: Mapping[AuditCase, Sequence[Verdict]], thresholds: Mapping[str, float]
    ) -> bool:
        """Fitted thresholds flatter a judge, so one that fails even so would fail on new cases."""
        results = {
            case: case_result(case, [_under(thresholds, one) for one in verdicts])
            for case, verdicts in answered.items()
        }
        outcomes = [result.outcome for result in results.values()]
        lead = outcomes.count("caught") - outcomes.count("false_alarm")
        if lead >= _LEAST_PROMISE * sum(case.faulty for case in answered):
            return False
        self._results = results
        return True

    async def _judge_case(self, stage: Stage, case: AuditCase) -> None:
        still_open = self._still_open()
        wanted = still_open.intersection(stage.rubrics, case.should_fall or case.rubrics)
        if wanted:
            given = await self._ask(case, tuple(wanted))
            verdicts = self._verdicts.setdefault(case, {})
            verdicts |= {verdict.rubric: verdict for verdict in given}
            self._results[case] = case_result(case, verdicts.values())

    async def _ask(self, case: AuditCase, wanted: Sequence[str]) -> list[Verdict]:
        transcript, attempts = case.transcript, self._attempts
        if self._method == "verdict":
            asked = [rubric for rubric in self._rubrics if rubric.id in case.rubrics]
            return await judge_transcript(self, transcript, asked, attempts=attempts, partial=False)
        # Each question stands alone, so those that are not tallied need not be asked.
        tallied = set(wanted).intersection(case.should_fall or case.rubrics)
        asked = [rubric for rubric in self._rubrics if rubric.id in tallied]
        assessment = assess(transcript)
        if case.faulty and tallied.isdisjoint(WORDING_RUBRICS):
            # A proven fault brings further questions, which a clean case would never have to pass.
            assessment = assessment.replace(findings=())
        return await judge_by_questions(
            self._judge, transcript, assessment, asked, attempts=attempts
        )


def _under(thresholds: Mapping[str, float], verdict: Verdict) -> Verdict:
    """Whether the same answers would have been a failure under other thresholds."""
    if verdict.score is None:
        return verdict
    counts = Counter(answer.name for answer in verdict.answers)
    is_sound = all(
        one.yes >= among(thresholds[one.name], counts[one.name])
        if one.name in thresholds
        else one.passed
        for one in verdict.answers
    )
    return verdict.replace(score=5 if is_sound else FAILING_SCORE)
