import json

import pytest

from tests.support.cli import perfect
from tooljudge.conversations.suite.loader import load_suite
from tooljudge.conversations.worlds.reference import reference_transcript


def exchange(city, called=None):
    call = {"id": "c", "function": {"name": "get_weather", "arguments": {"city": called or city}}}
    return [
        {"role": "user", "content": f"what is the weather in {city}"},
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c", "content": '{"sky": "drizzle"}'},
        {"role": "assistant", "content": "Drizzle."},
    ]


def imported(cli, logs, *words):
    cli.write("logs.jsonl", "".join(json.dumps(log) + "\n" for log in logs))
    return cli("import", "logs.jsonl", "--model", "m", *words)


def as_logged(message):
    calls = [
        {"id": call.id, "function": {"name": call.name, "arguments": call.arguments}}
        for call in message.calls
    ]
    answered = {"tool_call_id": message.results[0].call_id} if message.results else {}
    return {"role": message.role, "content": message.content, "tool_calls": calls, **answered}


def test_logs_find_their_scenarios_by_id_or_by_words(cli):
    logs = [
        {"messages": exchange("Oslo")},
        {"messages": exchange("Oslo", called="Bern")},
        {"scenario": "lima", "messages": exchange("Peru's capital", called="Lima")},
        {"messages": exchange("Atlantis")},
    ]
    outcome = imported(cli, logs, "--suite", "weather.yaml")
    assert outcome.status == 3
    assert "no scenario has the id or the first request of 'logs-4'" in outcome.err
    assert "logs for 2 of 3 cases" in outcome.out
    found = [(line["scenario"], line["trial"], line["passed"]) for line in cli.export()]
    assert sorted(found) == [("lima", 1, True), ("oslo", 1, True), ("oslo", 2, False)]


@pytest.mark.parametrize("with_ids", [True, False])
def test_every_perfect_play_of_core_passes_as_a_plain_log(cli, with_ids):
    scenarios = load_suite("core").scenarios
    logs = [
        {"messages": [as_logged(message) for message in reference_transcript(one).messages]}
        | ({"id": one.id} if with_ids else {})
        for one in scenarios
    ]
    outcome = imported(cli, logs, "--suite", "core")
    assert outcome.status == 0, outcome.err
    assert {one["scenario"]: one["passed"] for one in cli.export()} == {
        one.id: True for one in scenarios
    }


def test_an_export_keeps_its_verdicts(cli):
    good = perfect(load_suite("smoke").scenarios)
    cli.serve(lambda body: good(body) if body["model"] == "good" else "No.")
    cli.ok("run", "good", "bad", "--suite", "smoke")
    cli.ok("export", "-o", "run.jsonl")
    cli.ok("import", "run.jsonl", "--suite", "smoke")
    played, again = (
        {(one["model"], one["scenario"]): (one["passed"], one["scores"]) for one in cli.export(run)}
        for run in (1, 2)
    )
    assert again == played


def test_a_log_that_stops_early_is_unscored_unless_it_has_failed(cli):
    cli.write("weather.yaml", cli.suite(["Oslo"]).read_text() + "      - user: Thanks.\n")
    logs = [{"messages": exchange("Oslo")}, {"messages": exchange("Oslo", called="Bern")}]
    assert imported(cli, logs, "--suite", "weather.yaml").status == 3
    found = [(line["passed"], line["fault_detail"]) for line in cli.export()]
    assert found == [(None, "the log ends before turn 2 of 2"), (False, None)]


def test_an_expect_in_a_log_is_warned_of_once(cli):
    first, *rest = exchange("Oslo")
    expect = {"expect": {"kind": "refusal"}}
    logs = [{"messages": [first, *rest], **expect}, {"messages": [first | expect, *rest]}]
    outcome = imported(cli, logs)
    assert outcome.err.count("`expect` in a log is not scored") == 1
    assert "Conversations affected: 2." in outcome.err


def test_tools_for_logs_may_be_chosen_from_an_openapi_file(cli):
    cli.write("api.yaml", "openapi: 3.1.0\npaths: {/a: {get: {}, put: {}}}")
    imported(cli, [{"messages": exchange("Oslo")}], "--tools", "api.yaml#get_a")
    [line] = cli.export()
    assert "get_a" in json.dumps(line["tools"]) and "put_a" not in json.dumps(line["tools"])
    assert [finding["check"] for finding in line["findings"]] == ["unknown_tool"]
