"""One process works on a run at a time. The system frees the lock of a killed process."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from tooljudge.conversations.base.errors import InputError

IN_MEMORY = Path(":memory:")
"""SQLite's name for a database without a file, which no other process can reach."""
OWNER_ONLY = 0o600
_OUTLASTS_A_PROBE = 1.0


def _lock_file(store: Path, run: int) -> Path:
    return Path(f"{store.resolve()}-run{run}.lock")


@contextmanager
def working_on(store: Path, run: int) -> Iterator[None]:
    if store == IN_MEMORY:
        yield
        return
    path = _lock_file(store, run)
    lock = FileLock(path, timeout=_OUTLASTS_A_PROBE, mode=OWNER_ONLY)
    try:
        lock.acquire()
    except Timeout:
        problem = f"run {run} is being worked on by another process"
        raise InputError(problem, "Wait for it, or stop it first.", file=store) from None
    except OSError as error:
        problem = f"cannot lock run {run} ({error.strerror})"
        fix = "Free some space, or use a folder you can write to."
        raise InputError(problem, fix, file=path) from None
    try:
        yield
    finally:
        with suppress(OSError):
            path.unlink()
        lock.release()


def is_running(store: Path, run: int) -> bool:
    path = _lock_file(store, run)
    try:
        if path.exists():
            with FileLock(path, timeout=0, mode=OWNER_ONLY):
                return False
    except OSError as error:
        return isinstance(error, Timeout)
    return False
