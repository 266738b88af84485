"""Puts a judge on trial."""

import asyncio
import time
from collections.abc import Callable, Sequence

from conversations.message import Usage
from conversations.record import digest_of
from judge.audit_cases import AuditCase, audit_cases
from judge.audit_markdown import render_audit
from judge.audit_result import Audit, CaseResult
from judge.audit_tally import case_result, tally
from judge.judging import ATTEMPTS, MAX_TOKENS, judge_transcript, verdict_key
from rubrics.assessment import RUBRIC_IDS
from rubrics.rubric import Rubric
from runner.endpoints.base import Model, Reply, Request

__all__ = ["Audit", "AuditCase", "audit_cases", "render_audit", "rubrics_digest", "run_audit"]


def rubrics_digest(rubrics: Sequence[Rubric]) -> str:
    """An audit speaks only for runs with the same digest. Users' new rubrics are no part of it."""
    return digest_of(*sorted(verdict_key(each) for each in rubrics if each.id in RUBRIC_IDS))


async def run_audit(
    model: Model,
    cases: Sequence[AuditCase],
    rubrics: Sequence[Rubric],
    *,
    concurrency: int = 1,
    on_case: Callable[[CaseResult], None] | None = None,
    judge: str = "",
    attempts: int = ATTEMPTS,
    max_tokens: int = MAX_TOKENS,
) -> Audit:
    """`judge` names the model in the result.

    Raises EndpointError if a request fails: the server's fault says nothing about the judge.
    """
    metered = _Metered(model)
    waiting = iter(enumerate(cases))
    results: dict[int, CaseResult] = {}

    async def work() -> None:
        for number, case in waiting:
            asked = [rubric for rubric in rubrics if rubric.id in case.rubrics]
            verdicts = await judge_transcript(
                metered,
                case.transcript,
                asked,
                attempts=attempts,
                max_tokens=max_tokens,
                partial=False,
            )
            results[number] = case_result(case, verdicts)
            if on_case:
                on_case(results[number])

    started = time.monotonic()
    workers = [asyncio.create_task(work()) for _ in range(max(1, min(concurrency, len(cases))))]
    try:
        await asyncio.gather(*workers)
    finally:
        for worker in workers:
            worker.cancel()
        await asyncio.gather(*workers, return_exceptions=True)
    audit = tally(judge, [results[number] for number in sorted(results)], rubrics_digest(rubrics))
    return audit.replace(usage=metered.usage(time.monotonic() - started))


class _Metered:
    """A model that adds up its usage."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._usages: list[Usage] = []

    async def complete(self, request: Request) -> Reply:
        reply = await self._model.complete(request)
        self._usages.append(reply.usage)
        return reply

    def usage(self, seconds: float) -> Usage:
        totals = {}
        for name in ("prompt_tokens", "completion_tokens", "cost"):
            known = [value for each in self._usages if (value := getattr(each, name)) is not None]
            totals[name] = sum(known) if known else None
        return Usage(seconds=seconds, **totals)
