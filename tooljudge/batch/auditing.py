"""Audits a judge, and keeps the result for every report that names it."""

import time
from collections.abc import Sequence

from conversations.errors import InputError
from conversations.message import Usage
from judge.audit import run_audit
from judge.audit_cases import AuditCase, audit_cases
from judge.audit_result import Audit
from judge.audit_tally import THRESHOLDS, tally
from judge.judging import estimate_tokens
from rubrics.loader import load_rubrics
from runner.endpoints.base import EndpointError, Misconfigured
from runner.endpoints.journalled import Journalled
from tooljudge.batch.events import Listener, Notice
from tooljudge.batch.lineup import line_up
from tooljudge.batch.selection import select
from tooljudge.batch.workers import Watched, work_through
from tooljudge.cluster import connections
from tooljudge.config import Config
from tooljudge.store import Store
from tooljudge.store.rows import total_usage


async def audit_judge(store: Store, config: Config, tell: Listener) -> Audit:
    """Of the config's one judge. Its limit counts cases.

    A few cases that the server fails are left out. More raise EndpointError, and the replies so
    far are kept for the next attempt.
    """
    rubrics = load_rubrics(config.rubrics)
    scenarios = select(config.replace(limit=None, variants=()))[0]
    cases = audit_cases(scenarios, rubrics, config.limit, config.seed)
    if not cases:
        raise InputError("no fault can be planted in these scenarios", "Name another --suite.")
    parts: dict[int, Audit] = {}
    failures: list[EndpointError] = []
    async with connections() as opened:
        judges = await line_up(config.judges, config, opened)
        if len(judges) != 1:
            raise InputError(f"{len(judges)} models were named", "Audit one at a time.")
        # A store that cannot be written is better found before the requests than after them.
        store.create()
        judge = judges[0]
        model = Watched(opened.endpoint(judge.spec, judge.servers), judge.info)
        model.endpoint.reserve(max(estimate_tokens(c.transcript.scenario, rubrics) for c in cases))
        journalled = Journalled(model, store.audit_journal(judge), "audit")

        async def hear(numbered: tuple[int, AuditCase]) -> None:
            try:
                parts[numbered[0]] = await run_audit(journalled, [numbered[1]], rubrics)
            except EndpointError as error:
                failures.append(error)

        started = time.monotonic()
        await work_through(f"audit {judge.label}", list(enumerate(cases)), model, hear, tell)
    if isinstance(model.lost, Misconfigured):
        raise InputError(str(model.lost))
    if model.lost or len(failures) > THRESHOLDS.max_unscored * len(cases):
        raise model.lost or failures[0]
    audit = _joined(judge.label, [parts[n] for n in sorted(parts)], time.monotonic() - started)
    if failures:
        left_out = f"The server failed on {len(failures)} of {len(cases)} cases, which are left out"
        tell(Notice(f"{left_out}: {failures[0]}"))
        audit = audit.replace(verdict=f"{audit.verdict} {left_out}.")
    store.save_audit(judge, audit)
    return audit


def _joined(judge: str, parts: Sequence[Audit], seconds: float) -> Audit:
    results = [result for part in parts for result in part.results]
    usage = Usage(**total_usage([part.usage for part in parts]) | {"seconds": seconds})
    return tally(judge, results, parts[0].rubrics_digest).replace(usage=usage)
