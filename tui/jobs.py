"""Work that must stay off the interface's thread."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from tooljudge.evaluator import Evaluator
from tooljudge.runs.events import Event, Notice, Progress, Started
from tooljudge.store.records import Run
from tooljudge.tui.text import explained

T = TypeVar("T")
Work = Callable[[Evaluator], Coroutine[Any, Any, Run]]


async def read(evaluator: Evaluator, query: Callable[[], T]) -> T:
    """Runs on a daemon thread, so that quitting never waits for a slow report or server."""
    future: Future[T] = Future()

    def ask() -> None:
        if future.set_running_or_notify_cancel():
            try:
                with evaluator:
                    found = query()
            except Exception as error:
                future.set_exception(error)
            else:
                future.set_result(found)

    threading.Thread(target=ask, name="tooljudge read", daemon=True).start()
    return await asyncio.wrap_future(future)


class Job:
    """Plays or judges a run on a thread with its own event loop and its own connection."""

    def __init__(self, db: Path, work: Work, run: int | None, started: Callable[[], Any]) -> None:
        self.run = run
        """None until a new run has passed its preflight."""
        self.earlier_runs: set[int | None] = set()
        """What `run` was before. A run starts anew if a model turns out to lack native tools."""
        self.notices: list[str] = []
        self.check: Progress | None = None
        """How far a judge's check has got, while one is going on."""
        self.error = ""
        self.stopped = False
        self.ended: Future[Run | None] = Future()
        """The run, unless the job was stopped or failed."""
        self.ended.set_running_or_notify_cancel()
        self._db, self._work, self._started = db, work, started
        self._task: asyncio.Task[Any] | None = None
        threading.Thread(target=self._main, name="tooljudge run").start()

    @property
    def active(self) -> bool:
        return not self.ended.done()

    def stop(self) -> None:
        """Only once: a second cancellation would cut the clean-up short."""
        if self.stopped or not self.active:
            return
        self.stopped = True
        if self._task:
            # The loop may have closed this very moment.
            with suppress(RuntimeError):
                self._task.get_loop().call_soon_threadsafe(self._task.cancel)

    def _main(self) -> None:
        run = None
        try:
            run = asyncio.run(self._perform())
        except asyncio.CancelledError:
            pass
        except Exception as error:
            self.error = explained(error)
        finally:
            self.ended.set_result(run)

    async def _perform(self) -> Run | None:
        self._task = asyncio.current_task()
        if self.stopped:
            return None
        with Evaluator(self._db, on_event=self._on_event) as evaluator:
            return await self._work(evaluator)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, Started):
            self.earlier_runs.add(self.run)
            self.run = event.run
            self._started()
        elif isinstance(event, Notice):
            self.notices.append(event.text)
        else:
            self.check = event if event.is_check and event.done < event.total else None
