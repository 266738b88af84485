"""The runs that this service works on, one at a time, so that no two compete for a model."""

import asyncio
import logging
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any

from tooljudge.conversations.base.errors import InputError
from tooljudge.evaluator import Evaluator
from tooljudge.runs.events import Event, Notice, Started
from tooljudge.service import limits
from tooljudge.service.guard import busy

Work = Callable[[Evaluator], Awaitable[object]]
_SECONDS_TO_STOP = 10


class Job:
    """Has a thread and an event loop of its own, so that its scoring holds up no request."""

    def __init__(self, db: Path, work: Work, ahead: list["Job"]) -> None:
        self.run: int | None = None
        self.is_queued = False
        self.notices: list[str] = []
        self.error: str | None = None
        self.stored: Future[int] = Future()
        """The run's id, once it has passed its preflight and is in the store."""
        self.ended: Future[None] = Future()
        for future in (self.stored, self.ended):
            future.set_running_or_notify_cancel()
        self._ahead = ahead
        self._wake = threading.Event()
        self._is_cancelled = False
        self._task: asyncio.Task[Any] | None = None
        threading.Thread(target=self._main, args=[db, work], daemon=True).start()

    async def cancel(self) -> None:
        """Cancels only once, because a second cancellation would interrupt the clean-up."""
        if not self._is_cancelled and self._task:
            with suppress(RuntimeError):
                self._task.get_loop().call_soon_threadsafe(self._task.cancel)
        self._is_cancelled = True
        self._wake.set()
        await asyncio.wait([asyncio.wrap_future(self.ended)], timeout=_SECONDS_TO_STOP)

    def _main(self, db: Path, work: Work) -> None:
        async def perform() -> None:
            self._task = asyncio.current_task()
            with Evaluator(db, on_event=self._hear) as evaluator:
                await work(evaluator)

        failure: Exception = InputError("the run was cancelled")
        try:
            asyncio.run(perform())
        except asyncio.CancelledError:
            pass
        except Exception as error:
            failure, self.error = error, str(error)
            if not isinstance(error, InputError):
                logging.exception("Run %s stopped", self.run)
        if not self.stored.done():
            self.stored.set_exception(failure)
        self.ended.set_result(None)

    def _hear(self, event: Event) -> None:
        if isinstance(event, Notice):
            self.notices.append(event.text)
        elif isinstance(event, Started):
            self.run = event.run
            if not self.stored.done():
                self._await_turn(event.run)

    def _await_turn(self, run: int) -> None:
        """Waits only after the run is stored, so that a queued run survives a restart."""
        self.is_queued = any(not job.ended.done() for job in self._ahead)
        self.stored.set_result(run)
        while self._ahead and not self._is_cancelled:
            ended = self._ahead.pop().ended
            self._wake.clear()
            ended.add_done_callback(lambda _: self._wake.set())
            if not self._is_cancelled:
                self._wake.wait()
        self.is_queued = False
        if self._is_cancelled:
            raise asyncio.CancelledError


class Queue:
    def __init__(self, db: Path) -> None:
        self._db = db
        self._open: list[Job] = []
        self.jobs: dict[int, Job] = {}
        """The latest job of each run."""

    async def add(self, work: Work) -> int:
        """Returns the run's id, or raises the error of its preflight."""
        self._open = [job for job in self._open if not job.ended.done()]
        if len(self._open) >= limits.OPEN_RUNS:
            raise busy(f"{limits.OPEN_RUNS} runs")
        job = Job(self._db, work, list(self._open))
        self._open.append(job)
        run = await asyncio.wrap_future(job.stored)
        self.jobs[run] = job
        return run

    def working_on(self, run: int) -> Job | None:
        return next((job for job in self._open if job.run == run and not job.ended.done()), None)

    async def close(self) -> None:
        # Cancel the last job first, or each would start when the one before it stops.
        await asyncio.gather(*(job.cancel() for job in reversed(self._open)))
