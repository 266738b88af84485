"""The SQLite file: opening it, transactions, and its failures in plain words."""

import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from conversations.base.errors import InputError
from tooljudge.store.migrations import STEPS, applied_steps, migrate

BUSY_SECONDS = 60
_SMALLEST_PAGE = 512


class StoreError(InputError):
    """The store cannot be read or written."""


class Database:
    """Each thread has its own connection, opened on first use."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()

    def close(self) -> None:
        """Closes this thread's connection. Those of other threads end with them."""
        if connection := self._local.__dict__.pop("connection", None):
            connection.close()

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> Iterator[Any]:
        """A store that does not exist yet has no rows, and reading does not create it."""
        if "connection" in self._local.__dict__ or self.path.exists():
            try:
                # Yielding from the cursor itself would close it, which fails on a closed store.
                yield from iter(self._connection().execute(sql, parameters).fetchone, None)
            except sqlite3.DatabaseError as error:
                raise self._explained(error) from None

    def row(self, sql: str, parameters: Sequence[object] = ()) -> Any:
        return next(iter(list(self.rows(sql, parameters))), None)

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        try:
            connection = self._connection()
            if connection.in_transaction:
                yield connection
                return
            # A transaction that starts by reading cannot wait for another writer.
            connection.execute("BEGIN IMMEDIATE")
            with connection:
                yield connection
        except sqlite3.DatabaseError as error:
            raise self._explained(error) from None

    def damaged(self, cause: object) -> StoreError:
        fix = "Restore a copy, rescue it with sqlite3's .recover, or name a new file with --db."
        reason = str(cause).splitlines()[0]
        return StoreError(f"the store is damaged ({reason})", fix, file=self.path)

    def _connection(self) -> sqlite3.Connection:
        connection: sqlite3.Connection | None = self._local.__dict__.get("connection")
        if connection is None:
            # SQLite takes a file of one byte for an empty one, and would write over it.
            if self.path.is_file() and 0 < self.path.stat().st_size < _SMALLEST_PAGE:
                raise self._foreign()
            connection = sqlite3.connect(self.path, timeout=BUSY_SECONDS, isolation_level=None)
            try:
                self._prepare(connection)
            except BaseException:
                connection.close()
                raise
            self._local.connection = connection
        return connection

    def _prepare(self, connection: sqlite3.Connection) -> None:
        # One snapshot: another process may be creating the store at this moment.
        connection.execute("BEGIN")
        with connection:
            applied = applied_steps(connection)
            has_tables = connection.execute("SELECT 1 FROM sqlite_master").fetchone()
        if set(applied) - STEPS.keys():
            problem = "the store was written by a newer tooljudge"
            raise StoreError(problem, "Upgrade, or name another file with --db.", file=self.path)
        if has_tables and not applied:
            raise self._foreign()
        connection.execute("PRAGMA foreign_keys = ON")
        # With WAL this survives a killed process. Only a power cut can lose the last replies.
        connection.execute("PRAGMA synchronous = NORMAL")
        if len(applied) < len(STEPS):
            _turn_on_wal(connection)
            migrate(connection)

    def _foreign(self) -> StoreError:
        fix = "It was left as it is. Name another file with --db."
        return StoreError("this is not a tooljudge store", fix, file=self.path)

    def _explained(self, error: sqlite3.DatabaseError) -> StoreError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_NOTADB:
            return self._foreign()
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            fix = "If the disk is full, free some space. What was stored is kept for `resume`."
        elif code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            fix = "Another program is holding it. Close that program and try again."
        elif code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM):
            fix = "Name a file in a folder that exists and that you can write to, with --db."
        else:
            return self.damaged(error)
        return StoreError(f"the store cannot be used ({error})", fix, file=self.path)


def _turn_on_wal(connection: sqlite3.Connection) -> None:
    """SQLite does not wait for a busy file here, as it does everywhere else."""
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
