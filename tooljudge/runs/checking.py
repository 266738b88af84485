"""Checks a run's judges before their word counts, and drops those that fail."""

import asyncio
import threading
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from tooljudge.config.options import Config
from tooljudge.conversations.base.errors import InputError
from tooljudge.judge.audit.auditor import rubrics_digest
from tooljudge.judge.audit.exams import short_check
from tooljudge.judge.audit.result import Part
from tooljudge.judge.audit.trust import Trust
from tooljudge.judge.methods.verdict import ATTEMPTS
from tooljudge.runner.endpoints.base import EndpointError
from tooljudge.runner.endpoints.connect import Connections
from tooljudge.runs.auditing import examine
from tooljudge.runs.builds import is_another_build
from tooljudge.runs.due_checks import announcement, due_checks, known_trust, parts_of
from tooljudge.runs.events import Listener, Notice
from tooljudge.runs.schedule import is_same_model
from tooljudge.runs.scoring import save_panel
from tooljudge.store import Store
from tooljudge.store.records import Judge, Setup

SHARE_OF_BUDGET = 0.5
"""The rest is kept for the targets, so that a run with a budget always has a result."""
_SECONDS_BETWEEN_TRIES = 0.1
_TURNS: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


async def check_judges(
    store: Store, run: int, setup: Setup, asked: Config, opened: Connections, tell: Listener
) -> tuple[Setup, Config]:
    """Puts the checked judges in force. The config that is returned has the budget that is left."""
    if not setup.judges:
        return setup, asked
    began, budget = time.monotonic(), asked.budget_seconds
    parts = parts_of(store.scenarios(run))
    checked = await _Checking(store, setup, parts, opened, tell).checked(budget)
    if checked != setup:
        save_panel(store, run, checked)
    if budget:
        left = max(budget - (time.monotonic() - began), budget * (1 - SHARE_OF_BUDGET))
        asked = asked.replace(budget=f"{left:.3f}s")
    return checked, asked


async def replace_judges(
    store: Store, run: int, proposed: Setup, opened: Connections, tell: Listener
) -> Setup | None:
    """Puts the proposed judges in force, if any passes. None if the run keeps its earlier ones."""
    earlier, parts = store.run(run).setup, parts_of(store.scenarios(run))
    # An earlier release's verdicts could not be put back in force.
    can_undo = all(judge.trust is not None for judge in earlier.judges)
    if can_undo and any(due_checks(store, proposed, parts)):
        # With the panel stored, `resume` finishes a check that is interrupted.
        save_panel(store, run, proposed)
    checked = await _Checking(store, proposed, parts, opened, tell).checked()
    untouched = {judge.label for judge in earlier.judges}.isdisjoint(checked.failed_judges)
    if earlier.judges and untouched and not checked.judges:
        if can_undo:
            save_panel(store, run, earlier)
        return None
    save_panel(store, run, checked)
    return checked


class _Checking:
    """Gives each judge of a setup the checks that it lacks, on the parts that the run has."""

    def __init__(
        self, store: Store, setup: Setup, parts: Sequence[Part], opened: Connections, tell: Listener
    ) -> None:
        self._store, self._setup, self._parts = store, setup, parts
        self._opened, self._tell = opened, tell
        self._deadline: float | None = None

    async def checked(self, budget_seconds: float | None = None) -> Setup:
        """The setup with each judge's trust. A judge that could not be reached stays, with none."""
        setup = self._setup
        if budget_seconds:
            self._deadline = asyncio.get_running_loop().time() + SHARE_OF_BUDGET * budget_seconds
        tried = [await self._with_trust(judge) for judge in setup.judges]
        judges = tuple(judge for judge in tried if judge and not judge.has_failed)
        if judges and setup.larger_judge:
            tried.append(larger := await self._with_trust(setup.larger_judge))
        else:
            larger = None
        failed = [judge.label for judge in tried if judge and judge.has_failed]
        return setup.replace(
            judges=judges,
            larger_judge=None if larger is None or larger.has_failed else larger,
            failed_judges=(*setup.failed_judges, *failed),
        )

    async def _with_trust(self, judge: Judge) -> Judge | None:
        """None if the budget ran out first."""
        trust: dict[Part, Trust] = {}
        for part in self._parts:
            try:
                async with asyncio.timeout_at(self._deadline), _turn_of(judge):
                    judge = await self._check(judge, part)
            except EndpointError as error:
                self._say(f"The check of the judge {judge.label} has no result yet: {error}")
                return judge.replace(trust={})
            except TimeoutError:
                self._say(
                    f"The budget has no more room for the check of the judge {judge.label}, so it "
                    f"is left out. To go on with it later: tooljudge judge --judge {judge.spec}"
                )
                return None
            if known := known_trust(self._store, judge, part, self._setup.rubrics):
                trust[part] = known
        return judge.replace(trust=trust, thresholds={})

    async def _check(self, judge: Judge, part: Part) -> Judge:
        """Returns the judge with what the check has learnt of its server."""
        store, setup = self._store, self._setup
        if judge.is_vouched_for:
            return judge
        audit = store.audit(judge, part, rubrics_digest(setup.rubrics, judge.method))
        if audit is None:
            await self._make_sure_of(judge)
            self._say(announcement(judge, part))
            attempts, exam = setup.config.get("judge_attempts", ATTEMPTS), short_check(part)
            audit = await examine(
                store, judge, exam, setup.rubrics, attempts, self._opened, self._tell
            )
            store.save_audits(judge, [audit])
            judge = judge.replace(adaptations=audit.adaptations)
            await self._make_room(judge)
        elif audit.trusted:
            return judge
        said = audit.verdict.replace("The judge", f"The judge {judge.label}", 1)
        self._say(said if audit.trusted else f"{said} {_advice(judge)}")
        return judge

    async def _make_sure_of(self, judge: Judge) -> None:
        """A resumed run may find another build under the name, whose result is not this one's."""
        try:
            found = await self._opened.endpoint(judge.spec, judge.servers).describe()
        except InputError as error:
            raise EndpointError(error.problem) from None
        if is_another_build(judge.info, found):
            raise EndpointError("it has changed since the run began")

    async def _make_room(self, judge: Judge) -> None:
        """Frees the judge's memory for the targets, which play before it is needed again."""
        setup = self._setup
        playing = [one for one in (*setup.targets, setup.tester_model) if one and one.spec]
        if playing and not any(is_same_model(judge, one) for one in playing):
            await self._opened.endpoint(judge.spec, judge.servers).release()

    def _say(self, text: str) -> None:
        self._tell(Notice(text))


def _advice(judge: Judge) -> str:
    other = "Try --judge-method questions, or name" if judge.method == "verdict" else "Name"
    return f"It decides nothing. {other} a larger model with --judge."


@asynccontextmanager
async def _turn_of(judge: Judge) -> AsyncIterator[None]:
    """The service's threads would each pay for the same check. Waiting must not block the loop."""
    lock = _TURNS[judge.identity]
    while not lock.acquire(blocking=False):
        await asyncio.sleep(_SECONDS_BETWEEN_TRIES)
    try:
        yield
    finally:
        lock.release()
