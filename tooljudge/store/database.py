"""The SQLite file: opening it, transactions, and its failures in plain words."""

import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from sqlite_utils.db import Database, Table

from tooljudge.conversations.base.errors import InputError
from tooljudge.store.locks import IN_MEMORY, OWNER_ONLY
from tooljudge.store.migrations import MIGRATIONS

BUSY_SECONDS = 60
_SMALLEST_PAGE = 512

Parameters = Sequence[object] | dict[str, Any]


class StoreError(InputError):
    """The store cannot be read or written."""


class _MigratedTable(Table):
    """Skips sqlite-utils' look-up of the columns on each write, as migrations fixed them."""

    @cached_property
    def pks(self) -> list[str]:
        return super().pks

    def exists(self) -> bool:
        """Always true, or an insert would recreate a dropped table and hide the damage."""
        return True


class _Migrated(Database):
    def __init__(self, connection: sqlite3.Connection) -> None:
        super().__init__(connection, execute_plugins=False)
        self._tables: dict[str, Table] = {}

    def table(self, table_name: str, **options: Any) -> Table:
        if table_name not in self._tables:
            self._tables[table_name] = _MigratedTable(self, table_name, **options)
        return self._tables[table_name]


class StoreFile:
    """Each thread has its own connection, opened on first use."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()

    def close(self) -> None:
        """Closes this thread's connection. Those of other threads end with them."""
        if db := vars(self._local).pop("db", None):
            db.close()

    def rows(self, sql: str, parameters: Parameters = ()) -> Iterator[dict[str, Any]]:
        """A store that does not exist yet has no rows, and reading does not create it."""
        if hasattr(self._local, "db") or self.path.exists():
            try:
                yield from self._database().query(sql, parameters)
            except sqlite3.DatabaseError as error:
                raise self._explained(error) from None

    def values(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        """The values of a query that selects one column."""
        return [value for row in self.rows(sql, parameters) for value in row.values()]

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        return next(iter(self.values(sql, parameters)), None)

    @contextmanager
    def writing(self) -> Iterator[Database]:
        try:
            db = self._database()
            with nullcontext() if db.conn.in_transaction else _write_lock(db):
                yield db
        except sqlite3.DatabaseError as error:
            raise self._explained(error) from None

    @contextmanager
    def decoding(self) -> Iterator[None]:
        """Reports a stored value that cannot be decoded as damage to the store."""
        try:
            yield
        except (ValueError, TypeError, AttributeError) as error:
            raise self._damaged(error) from None

    def _database(self) -> Database:
        db: Database | None = getattr(self._local, "db", None)
        if db is None:
            # SQLite takes a file of one byte for an empty one, and would write over it.
            if self.path.is_file() and 0 < self.path.stat().st_size < _SMALLEST_PAGE:
                raise self._foreign()
            _create_private(self.path)
            connection = sqlite3.connect(self.path, timeout=BUSY_SECONDS, isolation_level=None)
            try:
                self._prepare(Database(connection, execute_plugins=False))
            except BaseException:
                connection.close()
                raise
            db = self._local.db = _Migrated(connection)
        return db

    def _prepare(self, db: Database) -> None:
        # Read in one transaction, because another process may be creating the store right now.
        with db.atomic():
            applied, pending, schema = MIGRATIONS.applied(db), MIGRATIONS.pending(db), db.schema
        # sqlite-utils has no list of all steps, but an empty database lacks them all.
        with Database(memory=True, execute_plugins=False) as empty:
            known = {step.name for step in MIGRATIONS.pending(empty)}
        if any(step.name not in known for step in applied):
            problem = "the store was written by a newer tooljudge"
            raise StoreError(problem, "Upgrade, or name another file with --db.", file=self.path)
        if schema and not applied:
            raise self._foreign()
        db.execute("PRAGMA foreign_keys = ON")
        # With WAL this survives a killed process. Only a power cut can lose the last replies.
        db.execute("PRAGMA synchronous = NORMAL")
        if pending:
            _turn_on_wal(db)
            # The lock comes first, so that of two new processes only one finds steps pending.
            with _write_lock(db):
                MIGRATIONS.apply(db)

    def _damaged(self, cause: Exception) -> StoreError:
        fix = "Restore a copy, rescue it with sqlite3's .recover, or name a new file with --db."
        reason = str(cause).splitlines()[0]
        return StoreError(f"the store is damaged ({reason})", fix, file=self.path)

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
            return self._damaged(error)
        return StoreError(f"the store cannot be used ({error})", fix, file=self.path)


def _create_private(path: Path) -> None:
    """A store holds logs as they came. SQLite gives its side files the same permissions."""
    # SQLite says what is wrong with a path that cannot be written.
    with suppress(OSError):
        if path != IN_MEMORY and not path.exists():
            path.touch(OWNER_ONLY)
        elif path.is_file() and not path.stat().st_size:
            path.chmod(OWNER_ONLY)


@contextmanager
def _write_lock(db: Database) -> Iterator[None]:
    """Not `db.atomic()`: a transaction that starts by reading cannot wait for another writer."""
    db.execute("BEGIN IMMEDIATE")
    with db.conn:
        yield


def _turn_on_wal(db: Database) -> None:
    """Retries while the file is busy, because SQLite does not wait for this pragma."""
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            db.enable_wal()
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
