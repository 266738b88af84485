"""No command loses a user's file, and none passes on a key. The key and the card are made up."""

import json
import stat
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.support.cli import weather_suite
from tooljudge import Evaluator, InputError
from tooljudge.conversations.base.secrets import Masker
from tooljudge.store.locks import working_on
from tooljudge.store.records import Setup, SuiteInfo

KEY = "sk-proj-" + "Zq7Lm2Xv9Rt4_Bn6Kp1Wd8Hs3Fj5Gc0Ya7Ue2"
CARD = "4111111111111111"
FILES = ["r.md", "r.json", "r.csv", "r.html", "r.xml"]


def log(tool="pay", reward=1):
    arguments = json.dumps({"card": int(CARD), "login": KEY})
    call = {"id": "1", "type": "function", "function": {"name": tool, "arguments": arguments}}
    schema = {"card": {"type": "integer"}, "login": {"type": "string"}}
    pay = {"name": "pay", "parameters": {"type": "object", "properties": schema}}
    messages = [
        {"role": "user", "content": f"Please {tool} with 4111 1111 1111 1111. Use:\n{KEY}"},
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": json.dumps({"charged": CARD})},
        {"role": "assistant", "content": f"Paid with {CARD}, which ends in 1111."},
    ]
    tools = [{"type": "function", "function": pay}]
    return json.dumps({"model": "m:4b", "messages": messages, "tools": tools, "reward": reward})


@pytest.fixture
def imported(cli):
    Path("logs").mkdir()
    Path("logs/a.jsonl").write_text(f"{log()}\n{log('invented', 0)}\n")
    cli("import", "logs")
    return cli


@pytest.mark.parametrize("name", [*FILES, "r.jsonl"])
def test_only_its_own_file_is_replaced_unasked(imported, name):
    command, file = ("export" if name == "r.jsonl" else "report", "-o", name), Path(name)
    file.touch()
    assert imported(*command).status == imported(*command).status == 0
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert imported(*command).status == 0
    edited = [] if name in ("r.csv", "r.xml") else [file.read_text() + "My notes\n"]
    for mine in ("# My project\n", '{"messages": []}\n', *edited):
        file.write_text(mine)
        outcome = imported(*command)
        assert (outcome.status, file.read_text()) == (2, mine) and "--force" in outcome.err
    assert imported(*command, "--force").status == 0 and file.read_text() != mine


def test_an_input_is_never_replaced(imported, tmp_path, monkeypatch):
    imported("export", "-o", "old.jsonl")
    imported("import", "old.jsonl")
    Path("link.jsonl").symlink_to("logs/a.jsonl")
    before = {path: path.read_bytes() for path in map(Path, ("old.jsonl", "link.jsonl"))}
    for name in before:
        for command in (
            ["export", "-o"],
            ["report", "-o"],
            ["report", "--chart"],
            ["dataset", "1", "-o"],
        ):
            outcome = imported(*command, str(name), "--force")
            assert outcome.status == 2 and "also an input" in outcome.err
    assert "the store" in imported("export", "-o", "tooljudge.db-wal", "--force").err
    assert {path: path.read_bytes() for path in before} == before
    store = Path("tooljudge.db").resolve()
    monkeypatch.chdir("logs")
    with Evaluator(store) as evaluator, pytest.raises(InputError, match="also an input"):
        evaluator.save("a.jsonl", ["lost"], force=True)


def test_a_suite_that_is_reached_through_an_include_is_an_input(cli):
    Path("parts").mkdir()
    Path("parts/one.yaml").write_text(weather_suite())
    Path("all.yaml").write_text("include: [{suite: ./parts}]")
    with Evaluator() as evaluator, pytest.raises(InputError, match="also an input"):
        evaluator.dataset("all.yaml", "parts/one.yaml", force=True)


def test_all_that_is_shared_has_the_same_stand_ins(imported):
    commands = [
        ("export", "-o", "e.jsonl"),
        ("dataset", "1", "-o", "d.jsonl"),
        ("draft", "--from-logs", "logs", "-o", "s.yaml"),
        ("report", "-o", "r.html"),
    ]
    for command in commands:
        assert "Masked 2 keys or card numbers." in imported(*command).err, command
        text = Path(command[-1]).read_text()
        assert Masker()(KEY) in text and Masker()(CARD) in text
    for name in FILES:
        assert imported("report", "-o", name).status == 0
    for name in (*FILES, *(command[-1] for command in commands)):
        text = Path(name).read_text()
        assert not any(part in text for part in (KEY[8:18], KEY[-10:], CARD, "4111 1111")), name
    ElementTree.parse("r.xml")
    call = json.loads(Path("d.jsonl").read_text())["messages"][1]["tool_calls"][0]["function"]
    assert call["arguments"] == {"card": int(Masker()(CARD)), "login": Masker()(KEY)}
    assert imported("check", "s.yaml").status == 0
    # The store is private, and keeps the evidence as it came.
    assert CARD in imported("show").out


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
def test_the_store_and_its_side_files_are_for_the_owner_alone(tmp_path):
    with Evaluator(tmp_path / "s.db") as evaluator, working_on(evaluator.path, 1):
        evaluator.store.create()
        modes = {one.name: stat.S_IMODE(one.stat().st_mode) for one in tmp_path.glob("s.db*")}
    assert modes == dict.fromkeys(["s.db", "s.db-wal", "s.db-shm", "s.db-run1.lock"], 0o600)


def test_a_key_in_an_agents_exception_is_never_stored(cli, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "from-the-environment")
    source = f"""
import os
API_KEY = "written-in-the-file"
def run(messages, tools):
    raise RuntimeError(f"no: {{API_KEY}} {{os.environ['SHOP_TOKEN']}} {KEY} /v1?sig=in-the-address")
"""
    cli.write("bot.py", source)
    cli.suite()
    outcome = cli.run("agent:bot.py:run")
    stored = b"".join(path.read_bytes() for path in Path().glob("tooljudge.db*")).decode("latin-1")
    assert "RuntimeError: no: masked-key-" in stored
    for secret in ("from-the-environment", "written-in-the-file", KEY, "in-the-address"):
        assert secret not in stored + outcome.out + outcome.err


def test_what_an_agent_prints_is_masked_even_if_it_comes_in_pieces(cli):
    source = f"""
import time
def run(messages, tools):
    print("using {KEY[:14]}", end="", flush=True)
    time.sleep(0.05)
    print("{KEY[14:]}\\ncard {CARD}.", end="", flush=True)
    return "Drizzle."
"""
    cli.write("bot.py", source)
    cli.suite(["Oslo"])
    said = cli.run("agent:bot.py:run").err
    assert said.count(Masker()(KEY)) == said.count(Masker()(CARD)) > 0
    assert KEY[14:] not in said and CARD not in said


def test_a_key_that_a_later_conversation_names_is_masked_in_an_earlier_one(cli):
    key = "Xv9Rt4Bn6Kp1Wd8Hs3Fj"
    logs = (
        {"messages": [{"role": "user", "content": said}, {"role": "assistant", "content": "Yes."}]}
        for said in (f"Try {key}.", f"api_key={key}", f"Again {key}.")
    )
    cli.ok("import", cli.write("logs.jsonl", "\n".join(map(json.dumps, logs))))
    lines = [json.dumps(line) for line in cli.export()]
    assert [key not in line and "masked-key-" in line for line in lines] == [True] * 3


def test_a_held_out_suite_that_was_run_can_be_written_again(cli):
    cli.suite()
    command = ("dataset", "weather.yaml", "--holdout", "0.4", "-o", "t.jsonl", "--force")
    cli.ok(*command)
    with Evaluator() as evaluator:
        inputs = (str(Path("t.test.yaml").resolve()),)
        evaluator.store.add_run(
            Setup(suites=(SuiteInfo(name="t", digest="", scenarios=1, source=inputs[0]),)), []
        )
    cli.ok(*command)
    assert "also an input" in cli("export", "-o", "t.test.yaml", "--force").err
