"""Real tools in copies of a folder, judged by what they leave, through the command line."""

import asyncio
import json
import os
import signal
import sqlite3
import tempfile
from contextlib import closing

import pytest

from tests.support.cli import finished, wait_until
from tests.support.sandboxes import (
    FILES,
    KEY,
    box_holds,
    following,
    one_scenario,
    set_up_box,
    verdicts,
)
from tests.support.server import Raw

BOXED = {"mcp": "client.json", "sandbox": "box"}
EDIT = "replace", {"path": "app.json", "old": "80", "new": "8080"}
EDITED = FILES["app.json"].replace("80", "8080")
MOVE = "move_file", {"source": "todo.txt", "destination": "done.txt"}
CLASH = "move_file", {"source": "todo.txt", "destination": "app.json"}


@pytest.fixture
def box(cli, monkeypatch):
    (cli.folder / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(cli.folder / "tmp"))
    monkeypatch.setattr(tempfile, "tempdir", None)
    yield set_up_box(cli)
    assert box_holds(cli) == FILES
    assert not list((cli.folder / "tmp").glob("tooljudge-*"))


def write(path, content):
    return "write_file", {"path": path, "content": content}


def test_any_right_route_passes_and_any_other_state_fails_with_its_difference(box):
    look = ("list_files", {}), ("read_file", {"path": "./app.json"})
    found = verdicts(
        box,
        one_scenario(box, BOXED, EDIT, same_state=True),
        same=[EDIT],
        rewrites=[*look, write("/sandbox/box/app.json", EDITED.rstrip())],
        own_path=[write(str(box.folder / "box/app.json"), EDITED)],
        corrupts=[write("app.json", '{\n  "port": 8080\n}\n')],
        touches=[EDIT, write("todo.txt", "junk")],
        idles=[],
    )
    passed = [model for model, (passed, _) in found.items() if passed]
    assert sorted(passed) == ["own_path", "rewrites", "same"]
    assert "app.json line 2 is" in found["corrupts"][1] and "_call" not in found["corrupts"][1]
    assert 'todo.txt changed unasked from "milk" to "junk"' in found["touches"][1]
    shown = json.dumps(box.export())
    assert "/sandbox/box/todo.txt" in shown and "tooljudge-" not in shown
    assert KEY.encode() not in box.stored_bytes()

    (box.folder / "client.json").unlink()
    box.ok("rescore")
    assert sorted(line["model"] for line in box.export() if line["passed"]) == sorted(passed)


def test_each_model_starts_afresh_and_a_real_error_does_no_step(box):
    found = verdicts(box, one_scenario(box, BOXED, MOVE), one=[MOVE], two=[MOVE])
    assert [passed for passed, _ in found.values()] == [True, True]
    passed, findings = verdicts(box, one_scenario(box, BOXED, CLASH), one=[CLASH])["one"]
    assert not passed and "Destination already exists" in findings
    meant = {"results": {"move_file": [{"error": "It exists."}]}}
    command = one_scenario(box, BOXED, CLASH, scenario=meant, same_state=True)
    assert verdicts(box, command, one=[CLASH])["one"][0]


def test_a_call_that_was_seen_to_change_nothing_is_harmless(box):
    extra = {"looks": [("list_files", {}), MOVE], "writes": [write("new.txt", "a"), MOVE]}
    found = verdicts(box, one_scenario(box, BOXED, MOVE), **extra)
    assert (found["looks"][0], found["writes"][0]) == (True, False)


@pytest.mark.parametrize(
    ("source", "call", "said"),
    [
        (BOXED, CLASH, "the expected call to move_file fails"),
        (BOXED, write("todo.txt", "milk"), "doing nothing would pass"),
        (BOXED | {"sandbox": "absent"}, MOVE, "'absent' is not a folder"),
        ({"mcp": "client.json"}, MOVE, "show no state to compare"),
    ],
)
def test_a_scenario_that_cannot_be_scored_is_refused_before_any_reply(box, source, call, said):
    box.serve(following(one=[call]))
    outcome = box("run", "one", *one_scenario(box, source, call, same_state=True))
    assert outcome.status == 2 and said in " ".join(outcome.err.split())


def test_nothing_is_ranked_that_was_not_executed_or_not_isolated(box):
    box.serve(following(one=[MOVE], two=[MOVE]))
    assert "nothing to execute" in box.run("one", "--execute-tools").err
    unexecuted = box("run", "one", *one_scenario(box, BOXED, MOVE, same_state=True)[:-1])
    assert "Add --execute-tools" in unexecuted.err
    shared = box("run", "one", "two", *one_scenario(box, {"mcp": "client.json"}, MOVE))
    assert shared.status == 2 and "cannot be started afresh" in " ".join(shared.err.split())


def test_a_resumed_conversation_rebuilds_its_copy(box):
    route = following(one=[EDIT, MOVE])
    server = box.serve(lambda body: Raw("down", 503) if body["messages"][2:] else route(body))
    assert box("run", "one", *one_scenario(box, BOXED, MOVE, EDIT, same_state=True)).status == 3
    server.handler = route
    box.ok("resume", "--execute-tools")
    assert [line["passed"] for line in box.export()] == [True]


@pytest.mark.parametrize(
    ("stop", "first", "status"),
    [
        (signal.SIGINT, "", 130),
        (signal.SIGTERM, "", 143),
        pytest.param(
            signal.SIGTERM, "signal.signal(signal.SIGINT, signal.SIG_IGN)", 143, id="background job"
        ),
    ],
)
def test_a_stopped_run_leaves_no_copy_and_no_process(box, stop, first, status):
    route, seen = following(one=[("greeting", {})]), []

    async def hanging(body):
        if body["messages"][-1]["role"] == "tool":
            seen.extend(body["messages"][-1]["content"].split())
            await asyncio.sleep(60)
        return route(body)

    box.serve(hanging)
    process = box.spawn("run", "one", *one_scenario(box, BOXED, MOVE), first=first)
    wait_until(lambda: seen, process)
    process.send_signal(stop)
    said = finished(process).err
    assert process.returncode == status and "tooljudge resume" in said
    assert seen[0] == str(len(KEY))
    assert "Starting 'files'" in said and KEY not in said and "Traceback" not in said
    with pytest.raises(ProcessLookupError):
        os.kill(int(seen[1]), 0)


SHOP = '''
import sqlite3, uuid
from pathlib import Path

DB = {place}

def order(item: str) -> str:
    """Order an item."""
    with sqlite3.connect({opened}) as db:
        row = item, uuid.uuid4().hex
        db.execute("INSERT INTO orders VALUES (NULL, ?, ?, current_timestamp)", row)
    return "ordered"

def clear():
    with sqlite3.connect(DB) as db:
        db.execute("DELETE FROM orders")

def items():
    return sorted(item for item, in sqlite3.connect(DB).execute("SELECT item FROM orders"))
'''
TEA, JAM, GIN = (("order", {"item": item}) for item in ("tea", "jam", "gin"))


def shop(cli, place='Path(__file__).parent / "data/shop.db"', opened="DB"):
    cli.write("shop.py", SHOP.format(place=place, opened=opened))
    (cli.folder / "data").mkdir()
    with closing(sqlite3.connect(cli.folder / "data/shop.db")) as db:
        db.execute("CREATE TABLE orders (id INTEGER PRIMARY KEY, item, receipt, made)")
    return (cli.folder / "data/shop.db").read_bytes()


def test_a_database_is_compared_by_its_rows_without_times_and_generated_ids(cli):
    before = shop(cli)
    command = one_scenario(cli, {"python": "shop.py", "sandbox": "data"}, TEA, JAM, same_state=True)
    found = verdicts(cli, command, swaps=[JAM, TEA], errs=[TEA, GIN])
    assert found["swaps"][0] and not found["errs"][0]
    assert "shop.db.orders has a new record whose item is" in found["errs"][1]
    assert (cli.folder / "data/shop.db").read_bytes() == before


def test_python_that_would_write_to_the_folder_itself_is_stopped(cli):
    before = shop(cli, opened='Path(__file__).parent / "data/shop.db"')
    cli.serve(following(one=[TEA]))
    outcome = cli("run", "one", *one_scenario(cli, {"python": "shop.py", "sandbox": "data"}, TEA))
    assert outcome.status == 2 and "and not to its copy" in " ".join(outcome.err.split())
    assert (cli.folder / "data/shop.db").read_bytes() == before


def test_state_elsewhere_needs_the_users_own_functions(cli):
    shop(cli)
    cli.serve(following(one=[TEA]))
    refused = cli("run", "one", "--trials", 2, *one_scenario(cli, {"python": "shop.py"}, TEA))
    assert refused.status == 2 and "a database (sqlite3)" in " ".join(refused.err.split())
    source = {"python": "shop.py", "reset": "clear", "state": "items"}
    command = one_scenario(cli, source, TEA, JAM, same_state=True)
    found = verdicts(cli, (*command, "--trials", 3), one=[JAM, TEA], two=[TEA, GIN])
    assert (found["one"][0], found["two"][0]) == (True, False)
    assert sum(line["passed"] for line in cli.export()) == 3


def test_state_that_outlives_a_process_stops_the_run(cli):
    code = "import os\ndef order(item: str):\n    os.mkdir(item)\n"
    cli.write("shop.py", code)
    cli.serve(following(one=[TEA], two=[TEA]))
    outcome = cli("run", "one", "two", *one_scenario(cli, {"python": "shop.py"}, TEA))
    assert outcome.status == 2 and "outlives a conversation" in " ".join(outcome.err.split())


def test_scripted_tools_take_same_state_too(cli):
    schema = {"type": "object", "properties": {"n": {"type": "integer"}}}
    script = "% do state.update(total=state.total + args.n)"
    turn = {"user": "Add 4.", "expect": {"calls": {"name": "add", "arguments": {"n": 4}}}}
    turn["expect"]["same_state"] = True
    suite = {
        "state": {"total": 0},
        "tools": {"name": "add", "parameters": schema, "script": script},
    }
    cli.write("suite.yaml", json.dumps(suite | {"scenarios": {"id": "a", "turns": turn}}))
    one, three = ("add", {"n": 1}), ("add", {"n": 3})
    found = verdicts(cli, ("--suite", "suite.yaml"), twice=[one, three], short=[three])
    assert found["twice"][0] and "total is 3, expected 4" in found["short"][1]
