import json

import pytest

from tests.support.cli import CITIES, cast, roles
from tests.support.judges import is_judging, rubrics_asked
from tests.support.server import Raw, calling
from tooljudge.conversations.suite.loader import load_suite
from tooljudge.rubrics.assessment import RUBRIC_IDS


@pytest.mark.parametrize("protocol", ["native", "prompted"])
def test_the_main_job_gives_eight_scores_for_each_model(cli, protocol):
    server = cli.serve(cast(load_suite("smoke").scenarios), ["good:4b-it-qat", "bad", "wise"])
    models = ["good:4b-it-qat", "bad"]
    done = cli.ok("run", *models, "--suite", "smoke", "--judge", "wise", "--protocol", protocol)
    assert all(name in done.out for name in (*models, "wise"))
    assert "judge wise: 8/8" in done.err
    assert "8/8," not in done.out
    played = [body for body in server.requests if body["model"] in models]
    assert {"tools" in body for body in played} == {protocol == "native"}
    good, bad = map(cli.models().get, models)
    assert (good["family"], good["size"], good["qat"], good["overall"]) == ("good", "4b", True, 5)
    assert {rubric: one["mean"] for rubric, one in good["rubrics"].items()} == dict.fromkeys(
        RUBRIC_IDS, 5
    )
    assert {"mean", "low", "high", "n"} <= good["rubrics"]["output"].keys()
    assert {"benchmark", "mode", "slice", "name", "value"} <= good["metrics"][0].keys()
    assert "quantisation" in good
    assert bad["overall"] < 5
    assert [line["passed"] for line in cli.export()] == [True] * 4 + [False] * 4


def test_an_export_line_has_the_contracts_fields(cli):
    def invents(body):
        if is_judging(body):
            return cli.answer(body)
        return "Sorry." if len(body["messages"]) > 1 else calling(("find_sky", {}))

    cli.serve(invents)
    assert cli.run("m", "--judge", "wise", "--tag", "north").status == 0
    (line,) = cli.export()
    head = [line[key] for key in ("run", "model", "scenario", "trial", "passed", "fault")]
    assert head == [1, "m", "oslo", 1, False, None]
    assert line["messages"][0]["content"] == "What is the weather in Oslo?"
    assert line["messages"][1]["calls"] == [{"name": "find_sky", "arguments": {}}]
    assert line["messages"][1]["well_formed"] is True
    assert ("unknown_tool", 1) in [(one["check"], one["message"]) for one in line["findings"]]
    selection = line["scores"]["selection"]
    assert (selection["judge"], selection["disputed"]) == (5, True)
    assert selection["final"] == selection["cap"] < 3


def test_without_a_judge_the_rules_score_and_the_run_says_so(cli):
    server = cli.serve()
    done = cli.run("good")
    assert (done.status, roles(server.requests)) == (0, {"target": 6})
    assert "scored by the rules" in done.out
    scores = cli.export()[0]["scores"]["selection"]
    assert (scores["judge"], scores["rules"], scores["final"]) == (None, 5, 5)


def test_run_always_plays_afresh(cli):
    server = cli.serve()
    cli.run("good")
    cli.run("good")
    assert (len(server.requests), cli.export()[0]["run"], cli.export(1)[0]["run"]) == (12, 2, 1)


@pytest.mark.parametrize(
    ("options", "tester"), [(["--judge", "wise"], "wise"), (["--tester", "actor"], "actor")]
)
def test_the_tester_writes_each_opening_once_for_all_targets(cli, options, tester):
    server = cli.serve()
    cli.suite(key="goal")
    assert cli.run("one", "two", *options).status == 0
    openings = [body for body in server.requests if '"dialogue": []' in str(body["messages"])]
    assert [body["model"] for body in openings] == [tester] * 3
    assert {line["messages"][0]["author"] for line in cli.export()} == {"tester"}


def test_a_goal_without_a_tester_is_the_scenarios_fault_and_resume_is_not_offered(cli):
    server = cli.serve()
    cli.suite(key="goal")
    done = cli.run("good", "--judge", "wise", "--tester", "none")
    assert (done.status, server.requests) == (3, [])
    assert "name a --tester" in done.err
    assert "resume" not in done.err
    assert {(line["fault"], line["passed"]) for line in cli.export()} == {("scenario", None)}


def test_a_dry_run_counts_the_requests_and_neither_asks_nor_stores(cli):
    server = cli.serve()
    cli.write("c.yaml", "models: [{name: good, input_price: 1000, output_price: 0}, free]")
    options = ["--config", "c.yaml", "--judge", "wise", "--trials", 2]
    plan = cli.run(*options, "--dry-run")
    assert (plan.status, server.requests, cli.db.exists()) == (0, [], False)
    assert "12 conversations take about 36 requests" in plan.out
    rows = {row.split()[1]: row.split()[-1] for row in plan.out.splitlines() if "http" in row}
    assert 1 < float(rows["good"].removeprefix("$")) < 10
    assert rows["free"] == "unknown"
    cli.run(*options)
    assert len(server.requests) == 36
    usage = cli.export()[0]["messages"][1]["usage"]
    assert usage["cost"] == pytest.approx(usage["prompt_tokens"] / 1000)


def test_a_limit_is_a_seeded_sample_that_a_larger_one_holds(cli):
    cli.serve()
    cli.suite(CITIES)

    def sample(*options):
        cli.run("good", *options)
        return {line["scenario"] for line in cli.export()}

    three = sample("--limit", 3)
    assert len(three) == 3
    assert three == sample("--limit", 3) < sample("--limit", 5)
    assert three != sample("--limit", 3, "--seed", 1)


def test_trials_and_variants_multiply_the_conversations(cli):
    server = cli.serve(lambda body: "No.")
    cli.write("c.yaml", "sampling: {seed: 7}")
    done = cli.run(
        "m", "--tag", "north", "--trials", 2, "--variant", "Masked", "--config", "c.yaml"
    )
    assert "At temperature 0" in done.err
    assert [(line["variant"], line["trial"]) for line in cli.export()] == [
        ("", 1),
        ("", 2),
        ("masked", 1),
        ("masked", 2),
    ]
    assert sorted(body["seed"] for body in server.requests) == [7] * 4 + [8] * 4


def test_a_users_rubric_is_judged_beside_the_eight(cli):
    server = cli.serve()
    anchors = json.dumps({score: f"worth {score}" for score in range(6)})
    cli.write(
        "tone.yaml",
        f"id: tone\ntitle: Tone\ndefinition: Kind?\nchecks: {{kind: Is it}}\nanchors: {anchors}",
    )
    assert cli.run("good", "--judge", "wise", "--rubric", "tone.yaml").status == 0
    assert "tone" in rubrics_asked(server.requests[-1])
    assert cli.models()["good"]["rubrics"]["tone"]["mean"] == 5


def test_a_users_prompt_replaces_the_instructions(cli):
    server = cli.serve()
    cli.write("prompt.txt", "Mine: {% for tool in tools %}{{ tool.name }}{% endfor %}")
    assert cli.run("good", "--protocol", "prompted", "--prompt", "prompt.txt").status == 0
    assert server.requests[0]["messages"][0]["content"] == "Mine: get_weather"
    cli.write("prompt.txt", "{{ nonsense }}")
    refused = cli.run("good", "--protocol", "prompted", "--prompt", "prompt.txt")
    assert (refused.status, "prompt.txt" in refused.err) == (2, True)


def test_real_tools_run_only_when_asked_and_never_twice(cli):
    cli.write(
        "tools.py",
        'def get_weather(city: str) -> str:\n    """The weather."""\n'
        '    with open("calls.log", "a") as log:\n        log.write(city)\n    return "hail"\n',
    )
    turns = "[{user: 'What is the weather in Oslo?'}]"
    cli.write(
        "weather.yaml",
        f"tools_from: [{{python: tools.py}}]\nscenarios: [{{id: a, turns: {turns}}}]",
    )
    server, log = cli.serve(), cli.folder / "calls.log"
    assert (cli.run("good").status, log.exists()) == (0, False)
    server.handler = lambda body: Raw("no", 400) if body["messages"][1:] else cli.answer(body)
    assert "tooljudge resume 2 --execute-tools" in cli.run("good", "--execute-tools").out
    server.handler = cli.answer
    assert cli("resume").status == 2
    cli.ok("resume", "--execute-tools")
    assert (log.read_text(), cli.export()[0]["messages"][2]["content"]) == ("Oslo", "hail")


def test_the_gate_names_each_model_under_it(cli):
    cli.serve()
    failed = cli.run("good", "bad", "bad2", "--fail-under", 4.5)
    assert failed.status == 1
    assert [line.split()[0] for line in failed.err.splitlines() if "under 4.5" in line] == [
        "bad",
        "bad2",
    ]
    assert [cli("report", "--fail-under", x).status for x in (4.5, 0, "nan")] == [1, 0, 2]
    assert cli("resume").status == 1
    assert cli.run("good", "--judge", "wise", "--fail-under", 5).status == 0


def test_the_gate_cannot_tell_where_a_judge_left_a_whole_rubric_unscored(cli):
    def mute_on_output(body):
        answer = cli.answer(body)
        return answer.replace('"output"', '"other"') if is_judging(body) else answer

    cli.serve(mute_on_output)
    done = cli.run("good", "--judge", "wise", "--fail-under", 4)
    assert (done.status, cli("report", "--fail-under", 4).status) == (3, 3)
    assert "good scored between 3.75 and 5, and needs 4" in done.err
    assert cli.run("good", "--judge", "harsh", "--fail-under", 4).status == 1, "2.75 at best"


def test_a_rubric_that_the_rules_cannot_score_leaves_the_gate_open_if_it_could_close_it(cli):
    cli.serve()
    path = cli.suite()
    path.write_text(path.read_text().replace("          mentions: [drizzle]\n", ""))
    done = cli.run("good", "--fail-under", 4)
    assert (done.status, "Name a --judge" in done.err) == (3, True)
    assert cli("report", "--fail-under", 3.75, "--min-pass-rate", 1).status == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "no model was named"),
        (["m", "--trials", "0"], "bad value for trials"),
        (["m", "--variant", "odd"], "'masked'"),
        (["m", "--protocol", "odd"], "'native'"),
        (["m", "--tag", "nroth"], "Did you mean 'north'?"),
        (["m", "--suite", "absent.yaml"], "absent.yaml: no such file"),
        (["m", "--timeout", "inf"], "cannot be endless"),
        (["m", "--temperature", "nan"], "temperature"),
        (["m", "--base-url", "ftp://127.0.0.1"], "not a valid http"),
        (["m", "--config", "absent.yaml"], "absent.yaml"),
        (["m", "--db", "absent/x.db"], "a folder that exists"),
        (["m", "--db", "."], "a folder that exists"),
        (["m\udcff"], "bad value for models"),
        (["m", "--no-such-option"], "No such option"),
    ],
)
def test_bad_input_is_explained_before_any_request(cli, words, message):
    server = cli.serve()
    refused = cli.run(*words)
    assert (refused.status, refused.out, server.requests, cli.db.exists()) == (2, "", [], False)
    assert message in refused.err


def test_the_store_is_the_option_then_the_variable(cli, monkeypatch):
    cli.serve()
    monkeypatch.setenv("TOOLJUDGE_DB", "variable.db")
    cli.run("good")
    cli.run("good", "--db", "é option.db")
    assert sorted(path.name for path in cli.folder.glob("*.db*")) == ["variable.db", "é option.db"]
