import asyncio
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.support.cli import CITIES, ROOT, role_of, roles
from tests.support.server import Raw
from tooljudge.evaluator import Evaluator
from tooljudge.store import Store
from tooljudge.store.records import Stop


@pytest.fixture
def server(cli):
    server = cli.serve()
    words = ("--judge", "wise", "--trials", 2, "--temperature", 0.5, "--label", "family")
    assert cli.run("good", *words).status == 0
    server.requests.clear()
    return server


def played(cli, model):
    lines = [line for line in cli.export(1) if line["model"] == model]
    return [(line["scenario"], line["variant"], line["trial"], line["played"]) for line in lines]


def test_only_the_new_model_plays_the_stored_scenarios_with_the_stored_settings(cli, server):
    cli.suite(CITIES[4:])
    shown = cli.ok("run", "other", "--add-to", "family")
    targets = [body for body in server.requests if role_of(body) == "target"]
    assert {(body["model"], body["temperature"]) for body in targets} == {("other", 0.5)}
    assert roles(server.requests) == {"target": 12, "judge": 6}
    assert played(cli, "other") == played(cli, "good")
    assert "good" in shown.out
    assert list(cli.models(1)) == ["good", "other"]


def test_variants_and_system_prompts_are_played_too(cli):
    cli.serve()
    prompts = [word for name in "ab" for word in ("--system", cli.write(f"{name}.txt", name))]
    cli.run("bad", "--variant", "crowded", *prompts)
    cli.ok("run", "bad2", "--add-to", 1)
    assert played(cli, "bad2 (system b.txt)") == played(cli, "bad (system a.txt)") != []


def test_a_model_that_is_there_is_not_played_again(cli, server):
    assert "already in run 1" in cli.ok("run", "good", "--add-to", 1).err
    assert (server.requests, list(cli.models())) == ([], ["good"])


@pytest.mark.parametrize(
    "words",
    [
        ("--suite", "core"),
        ("--trials", 1),
        ("--temperature", 0),
        ("--judge", "harsh"),
        ("--limit", 2),
    ],
)
def test_an_option_that_contradicts_the_run_is_refused(cli, server, words):
    refused = cli("run", "other", "--add-to", 1, *words)
    assert (refused.status, server.requests, list(cli.models())) == (2, [], ["good"])
    assert words[0] in refused.err


def test_the_runs_own_options_may_be_repeated(cli, server):
    words = ("--judge", "wise", "--trials", 2, "--temperature", 0.5)
    assert cli.run("good", "other", "--add-to", 1, *words).status == 0


def test_a_dry_run_counts_the_new_models_alone(cli, server):
    with Evaluator() as evaluator:
        assert evaluator.forecast("other", add_to=1).conversations == 6
    assert (server.requests, list(cli.models())) == ([], ["good"])


def test_the_judge_stays_on_its_server(cli, server):
    second = cli.serve(default=False)
    cli.ok("run", "other", "--add-to", 1, "--base-url", second.url)
    assert (roles(second.requests), roles(server.requests)) == ({"target": 12}, {"judge": 6})


def test_a_model_that_the_server_refuses_leaves_no_row(cli):
    missing = Raw({"error": {"message": "model 'typo' not found"}}, 404)
    cli.serve(lambda body: missing if body["model"] == "typo" else cli.answer(body))
    cli.run("good")
    before = cli.export()
    assert cli("run", "typo", "--add-to", 1).status == 2
    assert [line["id"] for line in cli.export()] == [line["id"] for line in before]
    assert list(cli.models()) == ["good"]


def test_an_interrupted_addition_goes_on_and_leaves_other_gaps_alone(cli, server):
    def stop(event):
        if getattr(event, "done", 0):
            while started:
                started.pop().cancel()

    async def interrupted(evaluator):
        started.append(asyncio.current_task())
        await evaluator.run_async("other", add_to=1)

    started = []

    with closing(sqlite3.connect(cli.db)) as db, db:
        db.execute("UPDATE conversations SET played = 0, unscored = 1 WHERE id = 1")
    with Evaluator(on_event=stop) as evaluator, pytest.raises(asyncio.CancelledError):
        asyncio.run(interrupted(evaluator))
    assert cli("run", "other", "--add-to", 1).status == 3
    assert [one[3] for one in played(cli, "other")] == [True] * 6
    assert "good" not in {body["model"] for body in server.requests}


def test_in_a_run_that_stopped_early_the_new_model_goes_as_far(cli):
    cli.serve()
    cli.run("good")
    with Store() as store:
        setup = store.run().setup
        store.set_aside([3])
        stopped = setup.targets[0].replace(stopped=Stop(reason="budget", set_aside=1))
        store.save_setup(1, setup.replace(targets=(stopped,)))
    cli.ok("run", "other", "--add-to", 1)
    assert [one[0] for one in played(cli, "other")] == ["oslo", "lima"]
    cli.ok("resume")
    assert len(played(cli, "other")) == len(played(cli, "good")) == 3


def test_a_released_run_is_scored_by_todays_rules_first(cli):
    shutil.copy(ROOT / "tests/e2e/released/store-509fdc7.db", cli.db)
    server = cli.serve(lambda _: "No.")
    assert "scored again first" in cli("run", "new", "--add-to", 2, "--base-url", server.url).err
    assert len({one["conversations"] for one in cli.models(2).values()}) == 1
    assert "new" in cli.models(2)
    assert "holds logs" in cli("run", "new", "--add-to", 3).err
    assert "was imported" in cli("run", "new", "--add-to", 4).err


def test_real_tools_run_only_when_asked_and_an_export_cannot_start_them(cli):
    code = 'def get_weather(city: str) -> str:\n    """The weather."""\n    return "hail"\n'
    cli.write("sky.py", code)
    scenarios = "[{id: a, turns: [{user: 'What is the weather in Oslo?'}]}]"
    cli.write("weather.yaml", f"tools_from: [{{python: sky.py}}]\nscenarios: {scenarios}")
    cli.serve()
    cli.run("good", "--execute-tools")
    assert "--execute-tools" in cli("run", "other", "--add-to", 1).err
    cli.ok("run", "other", "--add-to", 1, "--execute-tools")
    assert [line["messages"][2]["content"] for line in cli.export()] == ["hail", "hail"]
    assert "sky.py" not in str(cli.export())


def test_verdicts_from_an_older_prompt_are_asked_for_again(cli, server):
    with closing(sqlite3.connect(cli.db)) as db, db:
        db.execute("UPDATE verdicts SET body = json_set(body, '$.prompt_version', '2')")
    assert "older prompt" in cli.ok("run", "other", "--add-to", 1).err
    assert roles(server.requests) == {"target": 12, "judge": 12}
    versions = {line["verdicts"]["wise"]["output"]["prompt_version"] for line in cli.export()}
    assert len(versions) == 1
