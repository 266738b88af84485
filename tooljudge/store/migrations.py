"""The schema, as append-only steps. A released step is never edited."""

import sqlite3
from collections.abc import Callable

MIGRATION_SET = "tooljudge"

_FIRST_SCHEMA = """
CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    created TEXT NOT NULL,
    setup TEXT NOT NULL,
    playing INTEGER
);
CREATE TABLE scenarios (
    digest TEXT PRIMARY KEY,
    suite TEXT NOT NULL,
    name TEXT NOT NULL,
    cluster TEXT NOT NULL,
    variant TEXT NOT NULL,
    tags TEXT NOT NULL,
    prefix TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE TABLE conversations (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    model TEXT NOT NULL,
    scenario TEXT NOT NULL REFERENCES scenarios (digest),
    trial INTEGER NOT NULL,
    played INTEGER NOT NULL DEFAULT 0,
    unscored INTEGER NOT NULL DEFAULT 1,
    fault_owner TEXT,
    fault_detail TEXT,
    passed INTEGER,
    well_formed INTEGER,
    summary TEXT NOT NULL DEFAULT '{}',
    scores TEXT NOT NULL DEFAULT '{}',
    judge_scores TEXT NOT NULL DEFAULT '{}'
);
CREATE INDEX conversations_by_model ON conversations (run, model);
CREATE INDEX conversations_by_state ON conversations (run, played, unscored);
CREATE TABLE transcripts (
    conversation INTEGER PRIMARY KEY REFERENCES conversations (id) ON DELETE CASCADE,
    body TEXT NOT NULL,
    assessment TEXT
);
CREATE TABLE verdicts (
    conversation INTEGER NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
    judge TEXT NOT NULL,
    judge_digest TEXT NOT NULL,
    rubric TEXT NOT NULL,
    rubric_key TEXT NOT NULL,
    in_force INTEGER NOT NULL,
    score INTEGER,
    problem TEXT NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (conversation, judge, judge_digest, rubric, rubric_key)
);
CREATE TABLE overrides (
    conversation INTEGER NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
    rubric TEXT NOT NULL,
    score INTEGER NOT NULL CHECK (score BETWEEN 0 AND 5),
    note TEXT NOT NULL,
    PRIMARY KEY (conversation, rubric)
);
CREATE TABLE journal (
    run INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    scope TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (run, scope, key)
) WITHOUT ROWID;
CREATE TABLE audits (
    id INTEGER PRIMARY KEY,
    created TEXT NOT NULL,
    judge TEXT NOT NULL,
    judge_digest TEXT NOT NULL,
    body TEXT NOT NULL
)"""


def _first_schema(database: sqlite3.Connection) -> None:
    # One by one, because executescript would commit the surrounding transaction.
    for statement in _FIRST_SCHEMA.split(";"):
        database.execute(statement)


def _audit_journal(database: sqlite3.Connection) -> None:
    """An audit belongs to no run, so its replies cannot go in `journal`."""
    database.execute(
        """CREATE TABLE audit_journal (
    scope TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (scope, key)
) WITHOUT ROWID"""
    )


STEPS: dict[str, Callable[[sqlite3.Connection], None]] = {
    "001_first_schema": _first_schema,
    "002_audit_journal": _audit_journal,
}


def applied_steps(connection: sqlite3.Connection) -> list[str]:
    """Without sqlite-utils, whose import loads numpy: most commands have nothing to migrate."""
    query = "SELECT name FROM sqlite_master WHERE name = '_sqlite_migrations'"
    if connection.execute(query).fetchone() is None:
        return []
    query = "SELECT name FROM _sqlite_migrations WHERE migration_set = ?"
    return [name for (name,) in connection.execute(query, [MIGRATION_SET])]


def migrate(connection: sqlite3.Connection) -> None:
    # The write lock comes first, so that of two new processes only one finds steps pending.
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        if applied_steps(connection):
            _upgrade(connection)
        else:
            _create(connection)


def _create(connection: sqlite3.Connection) -> None:
    """Records the steps as sqlite-utils does. Its import would cost a first run 14 MB and 0.2 s."""
    connection.execute(
        "CREATE TABLE _sqlite_migrations (id INTEGER PRIMARY KEY, migration_set TEXT, name TEXT, "
        "applied_at TEXT, UNIQUE (migration_set, name))"
    )
    for name, step in STEPS.items():
        step(connection)
        query = "INSERT INTO _sqlite_migrations VALUES (NULL, ?, ?, datetime('now'))"
        connection.execute(query, [MIGRATION_SET, name])


def _upgrade(connection: sqlite3.Connection) -> None:
    from sqlite_utils import Database, Migrations

    def register(name: str, step: Callable[[sqlite3.Connection], None]) -> None:
        migrations(name=name)(lambda database: step(database.conn))

    migrations = Migrations(MIGRATION_SET)
    for name, step in STEPS.items():
        register(name, step)
    migrations.apply(Database(connection, execute_plugins=False))
