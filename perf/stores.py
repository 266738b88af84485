"""A large store, made by copying a real run's rows. Playing it would take minutes."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

# What tells copy number `n` from the original. Every copy is a scenario of its own.
_CHANGES = {
    "scenarios": {name: f"{name} || '-' || n" for name in ("digest", "name", "cluster")},
    "conversations": {"id": "id + n * :size", "scenario": "scenario || '-' || n"},
    "transcripts": {"conversation": "conversation + n * :size"},
    "verdicts": {"conversation": "conversation + n * :size"},
}


def multiply(store: Path, times: int, destination: Path) -> None:
    shutil.copy(store, destination)
    with closing(sqlite3.connect(destination)) as db, db:
        (size,) = db.execute("SELECT max(id) FROM conversations").fetchone()
        db.execute("CREATE TEMP TABLE copies (n INTEGER)")
        db.executemany("INSERT INTO copies VALUES (?)", [(n,) for n in range(1, times)])
        for table, changes in _CHANGES.items():
            columns = [row[1] for row in db.execute(f"PRAGMA table_info({table})")]
            values = ", ".join(changes.get(column, column) for column in columns)
            query = f"INSERT INTO {table} SELECT {values} FROM copies CROSS JOIN {table}"
            db.execute(query, {"size": size})
