"""SIGTERM, with which CI systems and service managers stop a job."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from tooljudge.cli.status import INTERRUPTED, TERMINATED


@contextmanager
def stopping_cleanly() -> Iterator[None]:
    """Makes SIGTERM do what Ctrl-C does, so that copies and child processes are cleaned up."""
    if threading.current_thread() is not threading.main_thread():
        # Only the main thread may handle a signal.
        yield
        return
    is_terminated = False

    def interrupt(_: int, frame: FrameType | None) -> None:
        nonlocal is_terminated
        # `timeout` signals the process and then its group, which must not cut the clean-up short.
        if is_terminated:
            return
        is_terminated = True
        # A running event loop has its own handler, and a background job may have none.
        handler = signal.getsignal(signal.SIGINT)
        (handler if callable(handler) else signal.default_int_handler)(signal.SIGINT, frame)

    before = signal.signal(signal.SIGTERM, interrupt)
    try:
        yield
    except (KeyboardInterrupt, SystemExit) as stop:
        if is_terminated and getattr(stop, "code", INTERRUPTED) == INTERRUPTED:
            raise SystemExit(TERMINATED) from None
        raise
    finally:
        signal.signal(signal.SIGTERM, before)
