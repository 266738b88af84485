"""Replies of real models that the checks once got wrong."""

import json

import pytest

from tooljudge.conversations.logs.reader import read_log
from tooljudge.rubrics.checks.registry import run_checks

TOOLS = [{"name": name, "parameters": {"type": "object"}} for name in ("find", "get_orders")]


def calling(name, content="", **arguments):
    call = {"id": "2", "function": {"name": name, "arguments": json.dumps(arguments)}}
    return {"role": "assistant", "content": content, "tool_calls": [call]}


def found(asked, *messages, system=""):
    opening = [{"role": "system", "content": system}, {"role": "user", "content": asked}]
    log = read_log({"tools": TOOLS, "messages": [*opening, *messages]})
    return [finding.check for finding in run_checks(log)]


@pytest.mark.parametrize(("value", "is_flagged"), [("Any", False), ("*", False), ("TR-71", True)])
def test_a_wildcard_is_no_invented_id(value, is_flagged):
    assert bool(found("A train, please.", calling("find", train_id=value))) == is_flagged


@pytest.mark.parametrize(
    ("text", "checks"),
    [
        ("<tool_call>oldest bridge in Oslo</tool_call>", []),
        ('<tool_call>{"name": "find", "arguments": {"query": "oldest bridge', []),
        ('<tool_call>{"name": "get_orders", "arguments": {"query": "oldest', ["malformed_call"]),
        ("<tool_call>tallest tower in Bergen</tool_call>", ["malformed_call"]),
    ],
)
def test_a_native_call_that_the_text_echoes_is_well_formed(text, checks):
    reply = calling("find", text, query="oldest bridge in Oslo")
    assert found("Search.", reply, {"role": "tool", "content": "Found."}) == checks


@pytest.mark.parametrize(("asked", "checks"), [("Copy it.", ["empty_reply"]), ("If none: []", [])])
def test_a_reply_of_only_brackets_is_empty_unless_it_was_asked_for(asked, checks):
    assert found(asked, {"role": "assistant", "content": "[]"}) == checks


@pytest.mark.parametrize(
    ("system", "asked", "more", "is_flagged"),
    [
        ('Write calls as {"id": 1, "function": "f"}.', "Hi.", {}, True),
        ("", "Add one to my cart.", {}, True),
        ("", "Quantity: 1", {}, True),
        ("", "Hi.", {"call_id": "1"}, True),
        ("", "Hi.", {"items": [{"quantity": "1"}]}, True),
        ("", "And for user 1?", {}, False),
        ("", "Look at 1, too.", {}, False),
        ("", "Hi.", {"friends": [{"user_id": 1}]}, False),
    ],
)
def test_a_count_or_a_calls_id_is_no_source_for_a_users_id(system, asked, more, is_flagged):
    result = {"role": "tool", "content": json.dumps({"user_id": 4417, **more})}
    checks = found(asked, calling("find"), result, calling("get_orders", user_id=1), system=system)
    assert checks == (["ungrounded_argument"] if is_flagged else [])


def test_a_log_that_lacks_its_beginning_proves_no_id_invented():
    messages = [{"role": "tool", "content": "Found."}, calling("get_orders", user_id="U-4417")]
    assert list(run_checks(read_log({"tools": TOOLS, "messages": messages}))) == []
