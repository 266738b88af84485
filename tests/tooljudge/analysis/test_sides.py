"""`compare` across what a team changes, with its sides named in every way."""

import json

import pytest

from tests.support.cli import CITIES, weather_suite
from tests.support.server import Raw

SUITE = weather_suite(CITIES)


def broken(body):
    return "It is sunny."


def compared(cli, a, b):
    return cli.ok("compare", a, b, "--format", "json").json


def changes(found):
    return {change["what"]: change["detail"] for change in found["changes"]}


@pytest.fixture
def server(cli):
    """After a good run, which is labelled `before` and exported."""
    server = cli.serve()
    cli.write("weather.yaml", SUITE)
    cli.run("m", "--label", "before")
    cli.ok("export", "-o", "base.jsonl")
    return server


@pytest.mark.parametrize("base", ["1", "1/m", "before", "before/m", "base.jsonl", "base.jsonl/m"])
def test_scenarios_pair_across_a_change_of_prompt_tools_and_settings(cli, server, base):
    edited = SUITE.replace("The weather in", "Forecasts for").replace("Riga?", "Riga, please?")
    cli.write("weather.yaml", f"system: Be brief.\n{edited}")
    server.handler = broken
    cli.run("m", "--label", "feature/x", "--temperature", 0.5)
    found = compared(cli, base, "feature/x")
    assert changes(found) == {
        "temperature": "0.0 for A, 0.5 for B",
        "system prompt": "in 7 of 7 scenarios",
        "tool descriptions": "get_weather",
        "turns or expectations": "in 1 of 8 scenarios, which are left out",
    }
    assert [found[key] for key in ("verdict", "paired", "left_out", "edited")] == ["worse", 7, 1, 1]
    assert {flip["finding"]["check"] for flip in found["lost"]} == {"missing_call"}
    page = cli("compare", base, "feature/x/m", "--fail-on-worse")
    assert page.status == 1
    assert page.out.index("System prompt") < page.out.index("Verdict") < page.out.index("oslo")


def test_a_changed_expectation_is_left_out_and_no_pairs_open_no_gate(cli, server):
    cli.write("weather.yaml", SUITE.replace("[drizzle]", "[There]"))
    cli.run("m")
    done = cli("compare", "base.jsonl", "m", "--fail-on-worse", "--format", "json")
    assert (done.status, done.json["paired"], done.json["edited"]) == (3, 0, 8)


def test_an_export_says_what_its_run_says_and_needs_no_store(cli, server):
    server.handler = broken
    cli.run("m")
    cli.ok("export", "-o", "new.jsonl")
    stored = compared(cli, 1, 2)
    exported = cli.ok(
        "compare", "base.jsonl", "new.jsonl", "--format", "json", "--db", "no.db"
    ).json
    assert exported["a"]["file"] == "base.jsonl"
    assert exported | {"a": 0, "b": 0} == stored | {"a": 0, "b": 0}


def test_a_first_release_export_is_paired_by_name(cli, server):
    added = ("baseline", "succeeded", "passed_coerced")
    lines = [{key: line[key] for key in line if key not in added} for line in cli.export()]
    text = "".join(json.dumps(line) + "\r\n" for line in lines)
    (cli.folder / "old.jsonl").write_bytes(text.encode("utf-16"))
    server.handler = broken
    cli.run("m")
    found = compared(cli, "old.jsonl", "m")
    assert (found["verdict"], len(found["lost"])) == ("worse", 8)
    assert "paired by name alone" in found["warnings"][0]


def test_one_name_twice_means_its_last_two_runs(cli, server):
    for sides in (("m", "m"), ("1", "before"), ("before", "before")):
        refused = cli("compare", *sides)
        assert (refused.status, "both sides are m (run 1, before)" in refused.err) == (2, True)
    cli.run("m")
    cli.run("m", "bad")
    found = compared(cli, "m", "m")
    assert (found["a"]["run"], found["b"]["run"]) == (2, 3)
    assert compared(cli, "base.jsonl", 3)["b"]["model"] == "m"


@pytest.mark.parametrize(
    ("side", "text", "message"),
    [
        ("befor", None, "Did you mean 'before'?"),
        ("before/x", None, "run 1 has no model called 'x'"),
        ("7", None, "there is no run 7"),
        ("gone.jsonl", None, "gone.jsonl: no such file"),
        ("x" * 5000, None, "no run has a model or a label"),
        ("f.jsonl", "", "f.jsonl: it has no conversations"),
        ("f.jsonl", "LINES<<<<<<< HEAD\n", "f.jsonl:9: not valid JSON"),
        ("f.jsonl", "LINESLINES", "f.jsonl:9: m is in this file more than once"),
        ("f.jsonl", '{"messages": []}', "f.jsonl:1: this is not a line of an export"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_side_that_is_not_there_is_bad_input(cli, server, side, text, message):
    if text is not None:
        cli.write(side, text.replace("LINES", (cli.folder / "base.jsonl").read_text()))
    refused = cli("compare", side, "m")
    assert (refused.status, message in refused.err) == (2, True), refused.err


def test_a_run_can_play_chosen_scenarios_and_its_label_is_no_number(cli, server):
    cli.run("m", "--scenario", "lima", "--scenario", "oslo")
    assert [line["scenario"] for line in cli.export()] == ["oslo", "lima"]
    assert "Did you mean 'lima'?" in cli.run("m", "--scenario", "lime").err
    assert cli.run("m", "--label", "2").status == 2
    assert "1 before" in cli.ok("runs").out


def test_several_prompts_are_rows_of_one_run_and_outlast_their_files(cli):
    def answer(body):
        return broken(body) if "Guess" in body["messages"][0]["content"] else cli.answer(body)

    server = cli.serve(lambda body: Raw("no", 400))
    cli.write("weather.yaml", f"system: Use get_weather.\n{SUITE}")
    files = [cli.write("a.txt", "\ufeff{{system}} Be kind.\r\n"), cli.write("b.txt", "Guess.")]
    cli.run("m", "--system", "a.txt", "--system", "b.txt", "--variant", "masked")
    for file in files:
        file.unlink()
    server.handler = answer
    cli("resume")
    prompts = {
        (line["model"], line["messages"][0]["content"])
        for line in cli.export()
        if not line["variant"]
    }
    assert prompts == {
        ("m (system a.txt)", "Use get_weather. Be kind."),
        ("m (system b.txt)", "Guess."),
    }
    masked = next(line for line in cli.export() if line["variant"])
    assert masked["messages"][0]["content"] == f"Use {masked['tools'][0]['name']}. Be kind."
    found = compared(cli, "m (system a.txt)", "m (system b.txt)")
    assert (found["verdict"], changes(found)["system prompt"]) == ("worse", "in 8 of 8 scenarios")
    assert "a.txt: no such file" in cli.run("m", "--system", "a.txt").err


def test_one_model_under_two_labels_keeps_both_rows(cli):
    cli.serve()
    cli.write("c.yaml", "models: [{name: m, label: one}, {name: m, label: two}]")
    cli.run("--config", "c.yaml")
    assert list(cli.models()) == ["one", "two"]
    assert compared(cli, "one", "two")["paired"] == 3
