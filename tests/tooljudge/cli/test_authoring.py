import json

from tests.support.cli import cast, weather_suite
from tooljudge.conversations.suite.loader import load_suite


def test_the_starter_runs_as_it_stands_from_another_folder(cli):
    assert "tooljudge run MODEL --config mine/tooljudge.yaml" in cli.ok("init", "mine").err
    assert cli.ok("check", "mine/suite.yaml")[1:] == (
        "mine/suite.yaml: valid, with 5 scenarios.\n",
        "",
    )
    cli.serve(cast(load_suite("mine/suite.yaml").scenarios))
    cli.ok("run", "good", "--config", "mine/tooljudge.yaml")
    assert [line["passed"] for line in cli.export()] == [True] * 5
    assert cli("init", "mine").status == 2
    assert cli.ok("schema").json == json.loads((cli.folder / "mine/suite.schema.json").read_text())


def test_check_gives_every_mistake_with_its_line_and_goes_on(cli):
    cli.write("broken.yaml", weather_suite().replace("mentions", "mentoins"))
    checked = cli("check", "broken.yaml", "smoke")
    assert (checked.status, checked.out) == (2, "smoke: valid, with 4 scenarios.\n")
    assert [line.split()[1] for line in checked.err.splitlines()] == [
        f"broken.yaml:{line}:" for line in (15, 23, 31)
    ]
    assert "Did you mean 'mentions'?" in checked.err


def test_check_warns_of_a_scenario_that_no_target_could_pass(cli):
    cli.write("odd.yaml", weather_suite(["Oslo"]).replace("There is drizzle", "It is wet"))
    assert "oslo: even in the expected play" in cli.ok("check", "odd.yaml").err


def test_doctor_lists_the_models_and_asks_them_nothing(cli):
    server = cli.serve(models={"a:1b": {}, "b:2b": {"tools": False}}, ollama=True)
    seen = cli.ok("doctor").out
    assert "No native tools: b:2b" in seen
    assert (server.requests, cli.db.exists()) == ([], False)
    server.stop()
    down = cli("doctor")
    assert (down.status, "ollama serve" in down.out) == (2, True)


def test_every_command_has_help(cli):
    listed = cli.ok("--help").out.partition("Commands:")[2]
    commands = [line.split()[0] for line in listed.strip().splitlines()]
    contract = "demo run resume judge import report export compare audit check runs show doctor tui"
    assert set(contract.split()) <= set(commands)
    assert all(f"tooljudge {name}" in cli.ok(name, "--help").out for name in commands)
    assert cli.ok("--version").out.startswith("tooljudge ")
