"""Has a judge score the audit's cases, and collects the results."""

from collections.abc import Sequence

from tooljudge.conversations.base.record import digest_of
from tooljudge.conversations.model.message import Usage, total_usage
from tooljudge.judge.audit.cases import AuditCase
from tooljudge.judge.audit.result import Audit, CaseResult
from tooljudge.judge.audit.tally import case_result, tally
from tooljudge.judge.methods.questions.calibration import AnsweredCase, calibrate
from tooljudge.judge.methods.questions.judging import (
    QuestionJudge,
    judge_by_questions,
    questions_key,
)
from tooljudge.judge.methods.verdict import ATTEMPTS, judge_transcript, verdict_key
from tooljudge.judge.verdict import Method, Verdict
from tooljudge.rubrics.assessment import RUBRIC_IDS
from tooljudge.rubrics.definitions.rubric import Rubric
from tooljudge.rubrics.rules import assess
from tooljudge.runner.endpoints.base import Model, Reply, Request


def rubrics_digest(rubrics: Sequence[Rubric], method: Method = "verdict") -> str:
    """An audit applies only to runs with the same digest, which ignores users' new rubrics."""
    key = verdict_key if method == "verdict" else questions_key
    return digest_of(*sorted(key(each) for each in rubrics if each.id in RUBRIC_IDS))


class Auditor:
    """One judge's audit. Cases may be judged in any order, and several at once."""

    def __init__(
        self,
        model: Model,
        rubrics: Sequence[Rubric],
        attempts: int = ATTEMPTS,
        method: Method = "verdict",
    ) -> None:
        self._method = method
        self._calibration_cases: list[AnsweredCase] = []
        self._thresholds: dict[str, float] = {}
        self._model = model
        self._attempts = attempts
        self._rubrics = rubrics
        self._results: dict[int, CaseResult] = {}
        self._usages: list[Usage] = []

    async def judge_calibration_case(self, case: AuditCase) -> None:
        """Judges a case that is not reported, for `calibrate`."""
        verdicts = await self._verdicts(case)
        if all(verdict.score is not None for verdict in verdicts):
            answers = [answer for verdict in verdicts for answer in verdict.answers]
            self._calibration_cases.append(AnsweredCase(case.faulty, answers))

    def calibrate(self) -> None:
        self._thresholds = calibrate(self._calibration_cases)

    async def judge_case(self, number: int, case: AuditCase) -> None:
        """Raises EndpointError if a request fails, which says nothing about the judge."""
        self._results[number] = case_result(case, await self._verdicts(case))

    async def _verdicts(self, case: AuditCase) -> list[Verdict]:
        transcript, attempts = case.transcript, self._attempts
        if self._method == "verdict":
            asked = [rubric for rubric in self._rubrics if rubric.id in case.rubrics]
            return await judge_transcript(self, transcript, asked, attempts=attempts, partial=False)
        # Each question stands alone, so those that are not tallied need not be asked.
        asked = [each for each in self._rubrics if each.id in (case.should_fall or case.rubrics)]
        judge = QuestionJudge(self, self._thresholds)
        return await judge_by_questions(
            judge, transcript, assess(transcript), asked, attempts=attempts
        )

    async def complete(self, request: Request) -> Reply:
        reply = await self._model.complete(request)
        self._usages.append(reply.usage)
        return reply

    def result(self, judge: str) -> Audit:
        results = [self._results[number] for number in sorted(self._results)]
        audit = tally(judge, results, rubrics_digest(self._rubrics, self._method))
        return audit.replace(
            usage=total_usage(self._usages), method=self._method, calibration=self._thresholds
        )
