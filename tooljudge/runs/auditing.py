"""Audits a judge, and keeps the result for every report that names it."""

from contextlib import suppress

from tooljudge.config.options import Config
from tooljudge.config.selection import select
from tooljudge.conversations.base.errors import InputError
from tooljudge.judge.audit.auditor import Auditor
from tooljudge.judge.audit.cases import AuditCase, audit_cases, calibration_cases
from tooljudge.judge.audit.result import Audit
from tooljudge.judge.audit.tally import THRESHOLDS
from tooljudge.judge.methods.verdict import estimate_tokens
from tooljudge.rubrics.definitions.loader import load_rubrics
from tooljudge.runner.endpoints.base import EndpointError, Misconfigured
from tooljudge.runner.endpoints.connect import Connections
from tooljudge.runner.endpoints.journalled import Journalled
from tooljudge.runs.events import Listener, Notice
from tooljudge.runs.methods import form_panel
from tooljudge.runs.resolving import resolve_judges
from tooljudge.runs.workers import MonitoredModel, work_through
from tooljudge.store import Store


async def audit_judge(store: Store, config: Config, tell: Listener) -> Audit:
    """Of the config's one judge. Its limit counts cases.

    A few cases that the server fails are left out. More raise EndpointError, and the replies so
    far are kept for the next attempt.
    """
    rubrics = load_rubrics(config.rubrics)
    scenarios = select(config.replace(limit=None, variants=()))[0]
    cases = audit_cases(scenarios, rubrics, config.limit, config.seed)
    failures: list[EndpointError] = []
    async with Connections() as opened:
        judges = await resolve_judges(config.judges, config, opened)
        if len(judges) != 1:
            raise InputError(f"{len(judges)} models were named", "Audit one at a time.")
        # Find out that the store cannot be written before any request is paid for.
        store.create()
        panel = await form_panel(store, judges, config.replace(escalate_to=None), rubrics, opened)
        judge = panel.judges[0]
        tell(Notice(panel.notices[0]))
        model = MonitoredModel(opened, judge, tell)
        journalled = Journalled(model, store.audit_journal(judge), "audit")
        auditor = Auditor(journalled, rubrics, config.judge_attempts, judge.method)

        async def judge_calibration_case(case: AuditCase) -> None:
            with suppress(EndpointError):
                await auditor.judge_calibration_case(case)

        if judge.method == "questions":
            practice = calibration_cases(rubrics)[: config.limit]
            await work_through(
                f"calibrate {judge.label}", practice, model, judge_calibration_case, tell
            )
            auditor.calibrate()
        else:
            longest = max(estimate_tokens(case.transcript.scenario, rubrics) for case in cases)
            model.endpoint.reserve(longest)

        async def judge_case(numbered: tuple[int, AuditCase]) -> None:
            try:
                await auditor.judge_case(*numbered)
            except EndpointError as error:
                failures.append(error)

        await work_through(f"audit {judge.label}", list(enumerate(cases)), model, judge_case, tell)
    if isinstance(model.lost, Misconfigured):
        raise InputError(str(model.lost))
    if model.lost or len(failures) > THRESHOLDS.max_unscored * len(cases):
        raise model.lost or failures[0]
    audit = auditor.result(judge.label).replace(adaptations=model.configured.adaptations)
    if failures:
        left_out = f"The server failed on {len(failures)} of {len(cases)} cases, which are left out"
        tell(Notice(f"{left_out}: {failures[0]}"))
        audit = audit.replace(verdict=f"{audit.verdict} {left_out}.")
    store.save_audit(judge, audit)
    return audit
