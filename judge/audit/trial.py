"""Puts a judge on trial."""

from collections.abc import Sequence

from conversations.base.record import digest_of
from conversations.model.message import Usage, total_usage
from judge.audit.cases import AuditCase
from judge.audit.result import Audit, CaseResult
from judge.audit.tally import case_result, tally
from judge.methods.verdict import ATTEMPTS, judge_transcript, verdict_key
from rubrics.assessment import RUBRIC_IDS
from rubrics.definitions.rubric import Rubric
from runner.endpoints.base import Model, Reply, Request


def rubrics_digest(rubrics: Sequence[Rubric]) -> str:
    """An audit speaks only for runs with the same digest. Users' new rubrics are no part of it."""
    return digest_of(*sorted(verdict_key(each) for each in rubrics if each.id in RUBRIC_IDS))


class Trial:
    """One judge's audit. Cases may be heard in any order, and several at once."""

    def __init__(self, model: Model, rubrics: Sequence[Rubric], attempts: int = ATTEMPTS) -> None:
        self._model = model
        self._attempts = attempts
        self._rubrics = rubrics
        self._results: dict[int, CaseResult] = {}
        self._usages: list[Usage] = []

    async def hear(self, number: int, case: AuditCase) -> None:
        """Raises EndpointError if a request fails, which says nothing about the judge."""
        asked = [rubric for rubric in self._rubrics if rubric.id in case.rubrics]
        verdicts = await judge_transcript(
            self, case.transcript, asked, attempts=self._attempts, partial=False
        )
        self._results[number] = case_result(case, verdicts)

    async def complete(self, request: Request) -> Reply:
        reply = await self._model.complete(request)
        self._usages.append(reply.usage)
        return reply

    def result(self, judge: str) -> Audit:
        results = [self._results[number] for number in sorted(self._results)]
        audit = tally(judge, results, rubrics_digest(self._rubrics))
        return audit.replace(usage=total_usage(self._usages))
