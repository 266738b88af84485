"""What the application and its screens share."""

import shlex
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from tooljudge.evaluator import Evaluator
from tooljudge.tui.jobs import Job

T = TypeVar("T")


class Session:
    def __init__(self, db: str | Path | None) -> None:
        self.evaluator = Evaluator(db)
        self.db_option = f" --db {shlex.quote(str(db))}" if db else ""
        """What a command needs in order to work on the same store."""
        self.job: Job | None = None
        """The latest job, whether or not it has ended."""
        self.overrides_made = 0
        # One thread keeps writes in order, and Python waits for it before it exits.
        self.writer = ThreadPoolExecutor(1, "tooljudge write")

    def write(self, work: Callable[[], T]) -> Future[T]:
        """It is carried out even if the screen closes or the application quits."""

        def written() -> T:
            with self.evaluator:
                return work()

        return self.writer.submit(written)
