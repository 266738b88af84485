"""Scripted and live state, through the command line."""

import json
import sys

import pytest

from tests.support.cli import perfect
from tests.support.fairness import documented_world
from tests.support.server import Raw, calling
from tooljudge.conversations.suite.loader import load_suite

CART = '''
from . import store

def add(item: str) -> int:
    """Add an item, and return how many the cart holds."""
    store.items.append(item)
    return len(store.items)
'''
SERVER = '''
from mcp.server.mcpserver import MCPServer

server, items = MCPServer("cart"), []

@server.tool()
def add(item: str) -> int:
    """Add an item, and return how many the cart holds."""
    items.append(item)
    return len(items)

server.run()
'''
SOURCES = {"python": "cart.py", "mcp": [sys.executable, "server.py"]}


def failing_after(replies, answer):
    """A server that is down for every conversation that has got this far."""

    def flaky(body):
        so_far = sum(message["role"] == "assistant" for message in body["messages"])
        return Raw("down", 503) if so_far >= replies and flaky.is_down else answer(body)

    flaky.is_down = True
    return flaky


def test_the_state_and_each_turn_survive_a_resume(cli):
    path = cli.write("shop.yaml", documented_world())
    assert "even in the expected play" not in cli.ok("check", path).err
    server = failing_after(5, perfect(load_suite(path).scenarios))
    cli.serve(server)
    assert cli("run", "good", "--suite", path).status == 3
    assert [line["passed"] for line in cli.export()] == [None]
    server.is_down = False
    cli.ok("resume")
    assert [(line["passed"], line["turns"]) for line in cli.export()] == [(True, [True, True])]


def shopper(body):
    results = [message["content"] for message in body["messages"] if message["role"] == "tool"]
    if len(results) < 2:
        return calling(("add", {"item": ("tea", "jam")[len(results)]}))
    return f"The cart holds {results[-1]}."


def live_cart(cli, kind, **options):
    for name, text in {"cart.py": CART, "store.py": "items = []", "server.py": SERVER}.items():
        cli.write(name, text)
    calls = [{"name": "add", "arguments": {"item": item}} for item in ("tea", "jam")]
    turn = {"user": "Add tea and jam.", "expect": {"calls": calls, "mentions": ["2"]}}
    source = {kind: SOURCES[kind], **options}
    cli.write(
        "cart.yaml", json.dumps({"tools_from": source, "scenarios": {"id": "a", "turns": turn}})
    )
    return "run", "good", "--suite", "cart.yaml", "--execute-tools"


@pytest.mark.parametrize(("kind", "trials"), [("python", 32), ("mcp", 2)])
def test_each_conversation_starts_afresh_also_after_a_resume(cli, kind, trials):
    server = failing_after(1, shopper)
    cli.serve(server)
    command = live_cart(cli, kind)
    first = cli(*command, "--trials", trials, "--concurrency", trials)
    assert first.status == 3
    server.is_down = False
    cli.ok("resume", "--execute-tools")
    assert [line["passed"] for line in cli.export()] == [True] * trials


def test_one_process_for_all_is_refused_unless_the_user_says_that_it_is_safe(cli):
    cli.serve(shopper)
    refused = cli(*live_cart(cli, "python", per_conversation=False), "--trials", 2)
    assert refused.status == 2 and "add may write to one process" in refused.err
    command = live_cart(cli, "python", per_conversation=False, shared=True)
    cli.ok(*command, "--trials", 2, "--concurrency", 1)
    assert [line["passed"] for line in cli.export()] == [True, False]
