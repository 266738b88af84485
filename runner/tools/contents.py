"""What a folder holds, as a state that can be compared: texts, rows and commits."""

import hashlib
import os
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from tooljudge.conversations.base.files import MEGABYTE
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.suite.toolsources.sandbox import is_sqlite, walk
from tooljudge.conversations.worlds.changes import Rows
from tooljudge.runner.tools.repository import Repository

FOLDER = "(a folder)"
_SIDE_FILES = ("-wal", "-shm", "-journal")
_SETTLED_SECONDS = 2
"""A file that is younger may change again and keep its time."""


class Contents:
    """Reads again only the files that may have changed."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._read: dict[Path, tuple[object, Json]] = {}
        self._repositories: dict[Path, Repository] = {}

    def read(self) -> JsonObject:
        """By path. The path of a folder ends in a slash."""
        state: JsonObject = {}
        for entry in walk(self._folder, skip=".git") if self._folder.is_dir() else ():
            path = Path(entry.path)
            name = os.fsencode(path.relative_to(self._folder).as_posix()).decode(errors="replace")
            with suppress(FileNotFoundError):
                if entry.is_symlink():
                    state[name] = f"(a link to {path.readlink()})"
                elif entry.name == ".git" and entry.is_dir():
                    if path not in self._repositories:
                        self._repositories[path] = Repository(path, content_of)
                    state[name] = self._repositories[path].read()
                elif entry.is_dir():
                    state[f"{name}/"] = FOLDER
                elif entry.is_file() and not _belongs_to_database(path):
                    state[name] = self._file(path)
        return state

    def _file(self, path: Path) -> Json:
        facts = [one.stat() for one in (path, Path(f"{path}-wal")) if one.exists()]
        version = [(one.st_size, one.st_mtime_ns, one.st_ctime_ns, one.st_ino) for one in facts]
        if (known := self._read.get(path)) and known[0] == version:
            return known[1]
        value = _value(path)
        if all(time.time() - one.st_mtime > _SETTLED_SECONDS for one in facts):
            self._read[path] = version, value
        return value


def _belongs_to_database(path: Path) -> bool:
    main = Path(str(path).rpartition("-")[0])
    return path.name.endswith(_SIDE_FILES) and main.is_file() and is_sqlite(main)


def _value(path: Path) -> Json:
    try:
        if is_sqlite(path):
            with suppress(sqlite3.Error):
                return _tables(path)
        return content_of(path.read_bytes())
    except PermissionError:
        return "(unreadable)"


def content_of(data: bytes) -> str:
    """Exact but for a last line break, on which neither editors nor requests agree."""
    data = data.removesuffix(b"\r\n" if data.endswith(b"\r\n") else b"\n")
    if len(data) <= MEGABYTE and b"\0" not in data:
        with suppress(UnicodeDecodeError):
            return data.decode()
    return _digest(data)


def _digest(data: bytes) -> str:
    return f"({len(data):,} bytes, sha256 {hashlib.sha256(data).hexdigest()[:16]})"


def _tables(path: Path) -> JsonObject:
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, timeout=2)) as db:
        db.text_factory = lambda data: data.decode(errors="replace")
        # A full-text index keeps its workings in shadow tables, which vary with the route.
        listed = db.execute("PRAGMA main.table_list").fetchall()
        return {
            name: _rows(db, name)
            for _, name, kind, *_ in sorted(listed)
            if kind in ("table", "virtual") and not name.startswith("sqlite_")
        }


def _rows(db: sqlite3.Connection, table: str) -> Rows:
    cursor = db.execute('SELECT * FROM "{}"'.format(table.replace('"', '""')))
    columns = [column[0] for column in cursor.description]
    return Rows(
        {c: _digest(v) if isinstance(v, bytes) else v for c, v in zip(columns, row, strict=True)}
        for row in cursor
    )
