import re
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.support.cli import ROOT, cast, roles
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.report import FORMATS
from tooljudge.store import Store, StoreError
from tooljudge.store.migrations import MIGRATIONS

MANUAL = (ROOT / "docs/store.md").read_text(encoding="utf-8")
READS = (["runs"], ["show"], ["report"], ["export"], ["resume"])


def sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement).fetchall()


@pytest.fixture
def first_version(cli):
    return shutil.copy(ROOT / "tests/fixtures/store-v1.db", cli.db)


def add_step(monkeypatch, step):
    monkeypatch.setattr(MIGRATIONS, "_migrations", list(MIGRATIONS._migrations))
    MIGRATIONS(name="999_test")(step)


def test_a_store_of_the_first_version_opens_whole(cli, first_version):
    lines = cli.export()
    assert [(line["scenario"], line["passed"], line["fault"]) for line in lines] == [
        ("orders-by-email", None, "server"),
        ("stock-of-two", True, "judge"),
        ("coupon-fallback", True, None),
        ("which-order", True, None),
    ]
    assert [line["scores"]["output"]["final"] for line in lines] == [None, None, 3, 5]
    assert lines[2]["overrides"] == {"output": {"score": 3, "note": "Curt."}}
    assert lines[3]["verdicts"]["wise"]["output"]["reason"] == "A mock judge gave 5."
    assert [message["role"] for message in lines[0]["messages"]][-2:] == ["assistant", "tool"]
    assert all("good:4b" in cli.ok("report", "--format", one).out for one in FORMATS)
    assert "Curt." in cli.ok("show").out
    with Store(cli.db) as store:
        (audit,) = store.audits(store.run().setup.judges[0])
    assert (audit.cases, audit.recall, audit.trusted) == (6, 0, False)


def test_a_store_of_the_first_version_resumes(cli, first_version):
    with Store(cli.db) as store:
        server = cli.serve(cast(list(store.scenarios(1))))
    cli.ok("resume", "--base-url", server.url, "--trust-judge")
    assert roles(server.requests) == {"target": 2, "judge": 4}
    assert [line["scores"]["output"]["final"] for line in cli.export()] == [5, 5, 3, 5]
    assert sql(cli.db, "SELECT count(*) FROM journal") == [(0,)]


def test_a_new_step_is_applied_whole_or_not_at_all(cli, first_version, monkeypatch):
    def step(database):
        database.execute("ALTER TABLE runs ADD COLUMN extra")
        database.execute(statement)

    add_step(monkeypatch, step)
    statement = "SELECT nonsense"
    assert cli("runs").status == 2
    statement = "UPDATE runs SET extra = 7"
    assert len(cli.export()) == 4
    assert sql(cli.db, "SELECT extra FROM runs") == [(7,)]


def test_a_store_made_today_takes_a_later_step(cli, monkeypatch):
    with Store(cli.db) as store:
        store.create()
    add_step(monkeypatch, lambda db: db.execute("CREATE TABLE t (a)"))
    cli.ok("runs")
    assert sql(cli.db, "SELECT count(*) FROM t") == [(0,)]
    applied = sql(cli.db, "SELECT name FROM _sqlite_migrations ORDER BY id")
    assert applied == [(step.name,) for step in MIGRATIONS._migrations]


def test_an_upgraded_store_has_the_schema_of_a_new_one(cli, first_version):
    with Store("new.db") as store:
        store.create()
    cli.ok("runs")
    query = "SELECT sql FROM sqlite_master WHERE tbl_name != '_sqlite_migrations' AND sql NOT NULL"
    assert set(sql(cli.db, query)) == set(sql("new.db", query))


def test_the_manual_has_every_field_of_an_export(cli, first_version):
    rows = MANUAL.partition("## Export")[2].partition("\n## ")[0]
    fields = re.findall(r"`(\w+)`", "".join(re.findall(r"^\|[^|]*", rows, re.MULTILINE)))
    optional = "source reward logged_id time metadata label label_message label_note"
    optional += " turns tester user_calls"
    assert set(fields) == {*cli.export()[0], *optional.split()}


def newer(path):
    shutil.copy(ROOT / "tests/fixtures/store-v1.db", path)
    sql(path, "UPDATE _sqlite_migrations SET name = '999_later' WHERE name LIKE '002%'")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: path.write_text("my notes\n" * 500), "not a tooljudge store"),
        (lambda path: path.write_text("x"), "not a tooljudge store"),
        (lambda path: sql(path, "CREATE TABLE runs (miles)"), "not a tooljudge store"),
        (newer, "a newer tooljudge"),
    ],
    ids=["text", "one byte", "another database", "newer"],
)
def test_a_file_that_is_not_this_versions_store_is_left_untouched(cli, make, message):
    server = cli.serve()
    make(cli.db)
    before = cli.stored_bytes()
    for words in (*READS, ["run", "m", "--suite", "weather.yaml"]):
        refused = cli(*words)
        assert (refused.status, message in refused.err) == (2, True)
    assert (cli.stored_bytes(), server.requests) == (before, [])


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(path.read_bytes()[:20_000]),
        lambda path: path.write_bytes(path.read_bytes()[:4096].ljust(path.stat().st_size, b"\xff")),
        lambda path: sql(path, "UPDATE runs SET setup = '{'"),
        lambda path: sql(path, "UPDATE conversations SET summary = '[]', scores = '[]'"),
        lambda path: sql(path, "UPDATE transcripts SET body = 'x'"),
        lambda path: sql(path, "UPDATE scenarios SET body = CAST(x'ff' AS TEXT)"),
        lambda path: sql(path, "DROP TABLE verdicts"),
    ],
    ids=["cut short", "overwritten", "setup", "row", "transcript", "scenario", "table"],
)
def test_a_damaged_store_is_reported_as_one(cli, first_version, damage):
    damage(cli.db)
    for words in (["export"], ["show"], ["resume", "--base-url", cli.serve(lambda _: "No.").url]):
        refused = cli(*words)
        assert (refused.status, "the store is damaged" in refused.err) == (2, True), refused.err


def test_a_write_does_not_hide_a_lost_table(cli, first_version):
    sql(cli.db, "DROP TABLE transcripts")
    with Store(cli.db) as store, pytest.raises(StoreError, match="no such table: transcripts"):
        store.save_transcript(1, Transcript(scenario=next(store.scenarios(1))), None)


def test_a_damaged_reply_in_the_journal_is_asked_for_again(cli, first_version):
    sql(cli.db, "UPDATE journal SET value = '{'")
    with Store(cli.db) as store:
        server = cli.serve(cast(list(store.scenarios(1))))
    cli.ok("resume", "--base-url", server.url)
    assert roles(server.requests)["target"] == 3


def test_a_search_reads_what_was_said_and_not_how_it_is_stored(cli):
    cli.serve()
    cli.run("m")
    with Store(cli.db) as store:
        found = [store.search(1, text) for text in ("LIMA", "get_weather", "role", "assistant")]
    assert found == [{2}, {1, 2, 3}, set(), set()]
