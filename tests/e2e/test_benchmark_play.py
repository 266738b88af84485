"""Each benchmark through the one runner, against a server on loopback."""

import json

import pytest

from tests.support.benchmarks import (
    bfcl_case,
    closing,
    hammer_row,
    hammerbench_row,
    load,
    mtu_row,
    node,
    question,
    session_row,
    table,
)
from tests.support.server import MockServer, calling, in_turn
from tooljudge.conversations.variants import apply_variant
from tooljudge.rubrics.benchmarks.registry import call_matcher
from tooljudge.rubrics.rules import assess
from tooljudge.runner.endpoints.connect import Connections
from tooljudge.runner.endpoints.settings import EndpointSettings
from tooljudge.runner.play import PlayOptions, play


async def played(scenario, *answers):
    with MockServer(in_turn(*answers)) as server:
        async with Connections() as connections:
            target = connections.endpoint("mock", [EndpointSettings(url=server.url)])
            transcript = await play(
                scenario, target, PlayOptions(call_matcher=call_matcher(scenario))
            )
    return transcript, server.requests


def verdict(transcript):
    assessment = assess(transcript)
    return assessment.passed, [finding.check for finding in assessment.findings]


@pytest.mark.parametrize(
    ("gold", "reply"),
    [
        ({"A": {"v": "2"}}, 'Thought: so.\nAction: A\nAction Input: {"v": 2}'),
        ({"": {}}, "Thought: no tool is needed."),
    ],
)
async def test_mtus_prompt_is_sent_unchanged_and_alone(tmp_path, gold, reply):
    row = mtu_row("S-S_0", gold)
    transcript, [request] = await played(*load("mtu", tmp_path / "a.jsonl", [row]), reply)
    assert request["messages"] == [{"role": "user", "content": row["question"]}]
    assert "tools" not in request
    assert verdict(transcript) == (True, [])


async def test_hammer_is_scored_plain_masked_and_irrelevant(tmp_path):
    cases = load("hammer", tmp_path / "set.json", [hammer_row(("f", {"x": "a"}), query="Use a.")])
    plain = json.dumps([{"name": "f", "arguments": {"x": "a"}}])
    transcript, [request] = await played(cases[0], plain)
    assert request["messages"][0]["content"].endswith("user: Use a.")
    assert verdict(transcript) == (True, [])

    [masked] = apply_variant("masked", cases, 0)
    gold = masked.turns[0].expect.calls[0]
    renamed = json.dumps([{"name": gold.name, "arguments": gold.arguments}])
    transcript, [request] = await played(masked, renamed)
    assert gold.name in request["messages"][0]["content"]
    assert table([transcript], "set")["F1 func+args"] == 1
    assert table([(await played(masked, plain))[0]], "set")["F1 func name"] == 0

    [irrelevant] = apply_variant("irrelevant", cases, 0)
    transcript, _ = await played(irrelevant, "[]")
    assert (table([transcript], "set"), verdict(transcript)) == ({"irrelevance": 1}, (True, []))
    assert table([(await played(irrelevant, plain))[0]], "set") == {"irrelevance": 0}


async def test_dotted_names_are_scored_as_the_benchmark_has_them(tmp_path):
    rows = [hammerbench_row({"city": "Oslo"}, request="Book in Oslo")]
    [booking] = load("hammerbench", tmp_path / "ST_Perfect.json", rows)
    transcript, _ = await played(booking, calling(("Food_book", {"city": "oslo", "day": ""})))
    assert verdict(transcript) == (True, [])
    finding = bfcl_case(tmp_path, {"v": {"type": "float"}}, {"v": [2.0]})
    transcript, _ = await played(finding, calling(("geo_find", {"v": 2})))
    assert verdict(transcript) == (True, [])


async def test_a_wildtoolbench_task_is_asked_answered_and_closed(tmp_path):
    nodes = [question(), node("search", 0, q="Oslo"), node("create", 0), closing(1, 2)]
    row = session_row(("Single-Tool", [node("write"), closing(0)]), ("Clarify", nodes))
    _, task = load("wildtoolbench", tmp_path / "w.jsonl", [row])
    both = calling(("create", {}), ("search", {"q": "oslo"}))
    transcript, requests = await played(task, "Where?", both, "Done.")
    assert [(sent["role"], sent["content"]) for sent in requests[-1]["messages"]] == [
        ("system", "Current Date: 2026-03-10 Tuesday"),
        ("user", "Request 1"),
        ("assistant", ""),
        ("tool", '{"from": "write"}'),
        ("assistant", "All done."),
        ("user", "Request 2"),
        ("assistant", "Where?"),
        ("user", "Oslo"),
        ("assistant", ""),
        ("tool", '{"from": "create"}'),
        ("tool", '{"from": "search", "q": "Oslo"}'),
    ]
    assert verdict(transcript) == (True, [])


async def test_a_wildtoolbench_task_ends_at_a_call_that_is_not_ready(tmp_path):
    row = session_row(("Sequential Multi-Tool", [node("search"), node("write", 0), closing(1)]))
    [task] = load("wildtoolbench", tmp_path / "w.jsonl", [row])
    transcript, requests = await played(task, calling(("search", {}), ("write", {})), "Done.")
    assert len(requests) == 1
    assert table([transcript], "all")["AP rate"] == 1 / 3


@pytest.mark.parametrize(("size", "optimal"), [(10, 1), (1, 0)])
async def test_ten_independent_calls_play_together_or_singly(tmp_path, size, optimal):
    nodes = [*(node("search", n=n) for n in range(10)), closing(*range(10))]
    [task] = load(
        "wildtoolbench", tmp_path / "w.jsonl", [session_row(("Parallel Multi-Tool", nodes))]
    )
    calls = [("search", {"n": n}) for n in reversed(range(10))]
    replies = [calling(*calls[at : at + size]) for at in range(0, 10, size)]
    figures = table([(await played(task, *replies, "Done."))[0]], "all")
    assert (figures["task accuracy"], figures["OP rate"]) == (1, optimal)


async def test_a_retry_under_the_flaky_variant_keeps_to_the_optimal_path(tmp_path):
    row = session_row(("Mixed Multi-Tool", [node("search"), closing(0)]))
    [task] = apply_variant("flaky", load("wildtoolbench", tmp_path / "w.jsonl", [row]), 0)
    call = calling(("search", {}))
    retried = table([(await played(task, call, call, "Done."))[0]], "Mixed Multi-Tool")
    assert retried == {"task accuracy": 1, "OP rate": 1, "AP rate": 1}
    assert not assess((await played(task, call, "Done."))[0]).passed
