"""Audits a judge, and keeps the result for every report that names it."""

from itertools import count

from conversations.errors import InputError
from judge.audit import run_audit
from judge.audit_cases import audit_cases
from judge.audit_result import Audit
from judge.judging import estimate_tokens
from rubrics.loader import load_rubrics
from runner.endpoints.base import Misconfigured
from tooljudge.batch.events import Listener, Progress
from tooljudge.batch.lineup import line_up
from tooljudge.batch.selection import select
from tooljudge.cluster import connections
from tooljudge.config import Config
from tooljudge.store import Store


async def audit_judge(store: Store, config: Config, tell: Listener) -> Audit:
    """Of the config's one judge. Its limit counts cases. Raises EndpointError in an outage."""
    rubrics = load_rubrics(config.rubrics)
    scenarios = select(config.replace(limit=None, variants=()))[0]
    cases = audit_cases(scenarios, rubrics, config.limit, config.seed)
    # A store that cannot be written is better found before the requests than after them.
    store.create()
    async with connections() as opened:
        judges = await line_up(config.judges, config, opened)
        if len(judges) != 1:
            raise InputError(f"{len(judges)} models were named", "Audit one at a time.")
        judge, done = judges[0], count(1)
        endpoint = opened.endpoint(judge.spec, judge.servers)
        endpoint.reserve(max(estimate_tokens(c.transcript.scenario, rubrics) for c in cases))
        task = f"audit {judge.label}"
        tell(Progress(task, 0, len(cases)))
        try:
            audit = await run_audit(
                endpoint,
                cases,
                rubrics,
                judge=judge.label,
                concurrency=endpoint.concurrency,
                on_case=lambda *_: tell(Progress(task, next(done), len(cases))),
            )
        except Misconfigured as error:
            raise InputError(str(error)) from None
    store.save_audit(judge, audit)
    return audit
