import json

import pytest

from tests.support.authors import call, logged
from tests.support.cli import CITIES
from tests.support.fairness import documented_world
from tooljudge.conversations.suite.loader import load_suite


def rows_in(cli, name="out.jsonl"):
    return [json.loads(line) for line in (cli.folder / name).read_text("utf-8").splitlines()]


def made(cli, *words):
    cli.ok("dataset", *words, "-o", "out.jsonl", "--force")
    return rows_in(cli)


def calls_in(row):
    return [one["function"] for message in row["messages"] for one in message.get("tool_calls", ())]


def names_in(row):
    return {tool["function"]["name"] for tool in row["tools"]}


@pytest.fixture
def two_tools(cli):
    text = cli.suite(CITIES).read_text()
    other = "tools:\n  - {name: set_alarm, description: Sets an alarm.}\n"
    cli.write("weather.yaml", text.replace("tools:\n", other))
    return cli


def test_a_row_has_the_form_that_trl_reads(cli):
    outcome = cli.ok("dataset", "weather.yaml", "-o", "out.jsonl")
    assert "can no longer be measured" in outcome.err
    function = {"name": "get_weather", "arguments": {"city": "Oslo"}}
    schema = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
    tool = {"name": "get_weather", "description": "The weather in a city.", "parameters": schema}
    assert rows_in(cli)[0] == {
        "messages": [
            {"role": "user", "content": "What is the weather in Oslo?"},
            {
                "role": "assistant",
                "content": "",
                "tool_calls": [{"id": "call00001", "type": "function", "function": function}],
            },
            {
                "role": "tool",
                "tool_call_id": "call00001",
                "name": "get_weather",
                "content": '{"sky": "drizzle"}',
            },
            {"role": "assistant", "content": "There is drizzle in Oslo."},
        ],
        "tools": [{"type": "function", "function": tool}],
    }


def test_that_share_of_rows_is_masked_throughout(two_tools):
    rows = made(two_tools, "weather.yaml", "--mask", 0.25)
    hidden = [row for row in rows if "get_weather" not in json.dumps(row)]
    assert (len(rows), len(hidden)) == (8, 2)
    for row in hidden:
        (function,) = calls_in(row)
        tool = next(
            t["function"] for t in row["tools"] if t["function"]["name"] == function["name"]
        )
        assert list(function["arguments"]) == tool["parameters"]["required"] != ["city"]
        assert row["messages"][2]["name"] == function["name"]


def test_irrelevant_rows_lack_the_tool_and_call_nothing(two_tools):
    rows = made(two_tools, "weather.yaml", "--irrelevant", 0.5)
    assert [len(calls_in(row)) for row in rows] == [1] * 8 + [0] * 4
    assert [names_in(row) for row in rows[8:]] == [{"set_alarm"}] * 4


def test_a_share_that_cannot_be_reached_is_reported(cli):
    outcome = cli.ok("dataset", "weather.yaml", "--irrelevant", 1, "-o", "out.jsonl")
    assert "Only 0 of 3 irrelevant rows" in outcome.err


def test_the_seed_decides_everything(two_tools):
    words = ("weather.yaml", "--mask", 0.5, "--irrelevant", 0.5, "--holdout", 0.25, "--seed")
    assert made(two_tools, *words, 1) == made(two_tools, *words, 1) != made(two_tools, *words, 2)


def test_held_out_scenarios_are_in_no_row_and_make_a_suite(two_tools):
    rows = made(two_tools, "weather.yaml", "--holdout", 0.25, "--irrelevant", 1)
    held = [one.turns[0].user for one in load_suite("out.test.yaml").scenarios]
    assert [row["messages"][0]["content"] for row in rows_in(two_tools, "out.test.jsonl")] == held
    assert (len(held), len(rows)) == (2, 12)
    assert not any(request in json.dumps(rows) for request in held)


@pytest.mark.parametrize("protocol", ["native", "prompted"])
def test_a_run_gives_its_successes_once_each(cli, protocol):
    cli.serve()
    cli.run("good", "bad", "--trials", 2, "--protocol", protocol)
    assert made(cli, 1) == made(cli, "weather.yaml")
    assert "nothing to learn" in cli("dataset", 1, "--model", "bad", "-o", "bad.jsonl").err


def test_of_imported_logs_only_the_rewarded_are_taken(cli):
    logs = [
        logged(f"Read {id}.", [call("get_order", "open", order_id=id)], "Open.") | extra
        for id, extra in (("o-11", {"reward": 1}), ("o-12", {"reward": 0}), ("o-13", {}))
    ]
    cli.ok("import", cli.write("logs.jsonl", "\n".join(map(json.dumps, logs))))
    plain, refused = made(cli, 1, "--irrelevant", 1)
    assert calls_in(plain) == [{"name": "get_order", "arguments": {"order_id": "o-11"}}]
    assert calls_in(refused) == [] and "get_order" not in names_in(refused)


def test_a_world_gives_the_results_that_its_scripts_compute(cli):
    path = cli.write("world.yaml", documented_world())
    rows = made(cli, "world.yaml")
    assert len(rows) == len(load_suite(path).scenarios)
    results = [m["content"] for row in rows for m in row["messages"] if m["role"] == "tool"]
    assert results and '{"status": "ok"}' not in results


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--mask", 2, "-o", "new.jsonl"), "from 0 to 1"),
        (("--irrelevant", "nan", "-o", "new.jsonl"), "from 0 to 1"),
        (("--holdout", 1, "-o", "new.jsonl"), "every scenario"),
        (("-o", "all.yaml"), "--force"),
        (("-o", "weather.yaml", "--force"), "also an input"),
    ],
)
def test_a_bad_request_writes_nothing(cli, words, message):
    before = {path: path.read_bytes() for path in cli.folder.iterdir()}
    outcome = cli("dataset", "weather.yaml", *words)
    assert outcome.status == 2 and message in outcome.err
    assert {path: path.read_bytes() for path in cli.folder.iterdir()} == before


@pytest.mark.parametrize("source", ["weather.yaml", 1])
def test_the_store_is_never_replaced(cli, source):
    cli.write("logs.json", json.dumps(logged("Hi", "Hello.") | {"reward": 1}))
    cli.ok("import", "logs.json", "--db", "runs.db")
    outcome = cli("dataset", source, "--db", "runs.db", "-o", "runs.db", "--force")
    assert outcome.status == 2 and "also an input" in outcome.err
    assert "done" in cli.ok("runs", "--db", "runs.db").out
