"""The route that scores one log."""

import json
from collections.abc import Callable
from functools import partial
from typing import Annotated

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Query, Request, Response

from tooljudge.config.options import Config
from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.record import Json
from tooljudge.evaluator import Evaluator
from tooljudge.report.formats.export import exported
from tooljudge.service import limits
from tooljudge.service.allowlist import Allowlist
from tooljudge.service.bodies import body_schema, json_of, validated
from tooljudge.service.guard import busy
from tooljudge.service.schemas import ExportLine, Log

Later = Callable[[], Response]
"""What is left to do when a judge is to be asked."""
_OURS = ("expect", "judge")


def scoring_routes(evaluator: Evaluator, allowlist: Allowlist) -> APIRouter:
    routes = APIRouter()
    # Judged requests get their own threads, so that they cannot starve the other requests.
    ruling, judging = CapacityLimiter(4), CapacityLimiter(limits.JUDGINGS_AT_ONCE)
    waiting_for_judges = 0

    def line(log: Json, expect: Json, config: Config, suite: str | None) -> Response:
        against = None if suite is None else allowlist.suite(suite)
        with evaluator:
            scored = evaluator.score(log, expect=expect, suite=against, config=config)
        fields = exported(scored.conversation) | {"warnings": scored.warnings}
        return Response(json.dumps(fields), media_type="application/json")

    def answer(request: Request, judges: list[str] | None, suite: str | None) -> Response | Later:
        log = json_of(request)
        ours = {key: log.pop(key) for key in _OURS if key in log} if isinstance(log, dict) else {}
        asked = validated(Log, ours)
        # Python cannot interrupt a regular expression, and one can take years.
        if any("$pattern" in path for path, _ in jsontext.leaves(asked.expect)):
            raise InputError("`expect` cannot hold a $pattern", "Put it in a suite of the service.")
        config = allowlist.judging(judges or asked.judge)
        work = partial(line, log, asked.expect, config, suite)
        return work if config.judges else work()

    @routes.post("/v1/score", response_model=ExportLine, openapi_extra=body_schema(Log))
    async def score(
        request: Request,
        judge: Annotated[list[str] | None, Query(description="`none`, or configured ones.")] = None,
        suite: Annotated[str | None, Query(description="Holds the log's scenario.")] = None,
    ) -> Response:
        """Scores one log. Nothing is stored."""
        nonlocal waiting_for_judges
        work = await to_thread.run_sync(answer, request, judge, suite, limiter=ruling)
        if isinstance(work, Response):
            return work
        if waiting_for_judges >= limits.OPEN_JUDGINGS:
            raise busy(f"{limits.OPEN_JUDGINGS} requests for a judge")
        waiting_for_judges += 1
        try:
            return await to_thread.run_sync(work, limiter=judging, abandon_on_cancel=True)
        finally:
            waiting_for_judges -= 1

    return routes
