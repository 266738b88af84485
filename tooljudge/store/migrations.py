"""The schema, as append-only steps. A released step is never edited."""

from sqlite_utils import Database, Migrations

MIGRATIONS = Migrations("tooljudge")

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


@MIGRATIONS(name="001_first_schema")
def _first_schema(database: Database) -> None:
    database.executescript(_FIRST_SCHEMA)


@MIGRATIONS(name="002_audit_journal")
def _audit_journal(database: Database) -> None:
    """An audit belongs to no run, so its replies cannot go in `journal`."""
    database.execute(
        """CREATE TABLE audit_journal (
    scope TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (scope, key)
) WITHOUT ROWID"""
    )


@MIGRATIONS(name="003_set_aside")
def _set_aside(database: Database) -> None:
    """Marks what a run skipped by stopping early. It is not a gap, and `resume` plays it."""
    database.execute("ALTER TABLE conversations ADD COLUMN set_aside INTEGER NOT NULL DEFAULT 0")
    database.execute("DROP INDEX conversations_by_state")
    database.execute(
        "CREATE INDEX conversations_by_state ON conversations (run, played, unscored, set_aside)"
    )


@MIGRATIONS(name="004_labels")
def _labels(database: Database) -> None:
    """A person's word on whole conversations, and the audits of judges against it."""
    database.execute(
        """CREATE TABLE labels (
    conversation INTEGER PRIMARY KEY REFERENCES conversations (id) ON DELETE CASCADE,
    word TEXT NOT NULL CHECK (word IN ('good', 'bad')),
    message INTEGER,
    note TEXT NOT NULL
)"""
    )
    database.execute(
        """CREATE TABLE label_audits (
    id INTEGER PRIMARY KEY,
    judge_digest TEXT NOT NULL,
    body TEXT NOT NULL
)"""
    )
