"""Puts a judge through an exam on its server. The `audit` command gives it both, in full."""

from collections.abc import Awaitable, Callable, Sequence

from tooljudge.config.options import Config
from tooljudge.config.selection import select
from tooljudge.conversations.base.errors import InputError
from tooljudge.judge.audit.auditor import Auditor, steps_of
from tooljudge.judge.audit.cases import AuditCase
from tooljudge.judge.audit.exams import Exam, full_audit, short_check
from tooljudge.judge.audit.marks import THRESHOLDS
from tooljudge.judge.audit.result import Audit
from tooljudge.judge.methods.verdict import estimate_tokens
from tooljudge.rubrics.definitions.loader import load_rubrics
from tooljudge.rubrics.definitions.rubric import Rubric
from tooljudge.runner.endpoints.base import EndpointError, Misconfigured
from tooljudge.runner.endpoints.connect import Connections
from tooljudge.runner.endpoints.journalled import Journalled
from tooljudge.runs.events import Listener, Notice, Progress, ignore
from tooljudge.runs.judging import question_judge
from tooljudge.runs.methods import form_panel
from tooljudge.runs.resolving import resolve_judges
from tooljudge.runs.workers import MonitoredModel, work_through
from tooljudge.store import Store
from tooljudge.store.records import Judge


async def audit_judge(store: Store, config: Config, tell: Listener) -> Audit:
    """Of the config's one judge. Its limit counts the cases on suites."""
    rubrics = load_rubrics(config.rubrics)
    scenarios = select(config.replace(limit=None, variants=()))[0]
    exams = (full_audit(scenarios, rubrics, config.limit, config.seed), short_check("logs"))
    async with Connections() as opened:
        judges = await resolve_judges(config.judges, config, opened)
        if len(judges) != 1:
            raise InputError(f"{len(judges)} models were named", "Audit one at a time.")
        # Find out that the store cannot be written before any request is paid for.
        store.create()
        panel = await form_panel(store, judges, config.replace(escalate_to=None), rubrics, opened)
        judge, audits = panel.judges[0], []
        tell(Notice(panel.notices[0]))
        try:
            for exam in exams:
                audit = await examine(
                    store, judge, exam, rubrics, config.judge_attempts, opened, tell
                )
                judge = judge.replace(adaptations=audit.adaptations)
                audits.append(audit)
        except Misconfigured as error:
            raise InputError(str(error)) from None
    store.save_audits(judge, audits)
    return audits[0].replace(logs=audits[1])


async def examine(
    store: Store,
    judge: Judge,
    exam: Exam,
    rubrics: Sequence[Rubric],
    attempts: int,
    opened: Connections,
    tell: Listener,
) -> Audit:
    """A few cases that the server fails are left out. More raise EndpointError.

    The replies so far stay in the store until an audit is saved, so the next attempt goes on.
    """
    model = MonitoredModel(opened, judge, tell)
    if judge.method == "verdict":
        scenarios = (case.transcript.scenario for case in exam.cases)
        model.endpoint.reserve(max(estimate_tokens(one, rubrics) for one in scenarios))
    task, total, done = f"check {judge.label} on {exam.part}", steps_of(exam, judge.method), 0
    failures: list[EndpointError] = []

    async def for_each(
        cases: Sequence[AuditCase], do: Callable[[AuditCase], Awaitable[None]]
    ) -> None:
        async def attempt(case: AuditCase) -> None:
            nonlocal done
            try:
                await do(case)
            except EndpointError as error:
                failures.append(error)
            done += 1
            tell(Progress(task, done, total, is_check=True))

        await work_through(task, cases, model, attempt, ignore)
        if model.lost or len(failures) > THRESHOLDS.max_unscored * total:
            raise model.lost or failures[0]

    journalled = Journalled(model, store.audit_journal(judge), "audit")
    asked = question_judge(judge, journalled, model.endpoint.concurrency, {})
    tell(Progress(task, 0, total, is_check=True))
    audit = await Auditor(asked, exam, rubrics, judge.method, attempts).audit(for_each)
    if done < total:
        tell(Progress(task, done, done, is_check=True))
    if failures and exam.stops_early and not audit.trusted:
        # The cases that were left out might have passed it.
        raise failures[0]
    if failures:
        left_out = f"The server failed on {len(failures)} of {total} cases, which are left out"
        tell(Notice(f"{left_out}: {failures[0]}"))
        audit = audit.replace(verdict=f"{audit.verdict} {left_out}.")
    return audit.replace(adaptations=model.configured.adaptations)
