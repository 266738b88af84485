import shlex

import pytest

from tests.support.server import Raw, completion

THOUGHT = 3000


def settings(body):
    options = body.get("options", body)
    return options.get("temperature"), options.get("num_predict") or options["max_tokens"]


def thinker(cli, way="apart"):
    """It loops at temperature 0, and otherwise thinks for 3,000 tokens."""

    def answer(body):
        temperature, cap = settings(body)
        if temperature == 0 or cap < THOUGHT:
            start = {"apart": {"content": "", "reasoning_content": "Hm"}, "tagged": "<think>Hm"}
            return Raw(completion(start.get(way, "Hm" if way == "opened" else ""), "length"))
        said = cli.answer(body)
        message = {"content": said} if isinstance(said, str) else said
        if way == "apart":
            return message | {"reasoning_content": "Hm."}
        thought = {"tagged": "<think>Hm.</think>", "opened": "Hm.</think>", "hidden": ""}[way]
        return message | {"content": thought + message["content"]}

    return answer


@pytest.mark.parametrize("way", ["apart", "tagged", "opened", "hidden"])
def test_a_reply_shows_that_a_model_thinks_and_one_request_is_lost(cli, way):
    server = cli.serve(thinker(cli, way))
    assert cli.run("m", "--concurrency", 1).status == 0
    assert [line["passed"] for line in cli.export()] == [True] * 3
    assert list(map(settings, server.requests)) == [(0, 2048), *[(None, 16384)] * 6]


def test_what_ollama_says_is_used_from_the_start_and_for_that_row_alone(cli):
    server = cli.serve(models={"m": {"thinking": True}, "n": {}}, ollama=True)
    cli.run("m", "n", "--limit", 1)
    cli.run("m", "--limit", 1, "--think", "off")
    assert list(map(settings, server.requests))[::2] == [(None, 16384), (0, 2048), (0, 2048)]


@pytest.mark.parametrize(
    ("words", "sent"),
    [
        ("--temperature 0", (0, 16384)),
        ("--max-tokens 2048", (None, 2048)),
        ("--config shared.yaml", (0, 2048)),
        ("--config own.yaml", (0.6, 16384)),
    ],
)
def test_what_the_user_sets_holds_and_is_in_the_command_that_repeats_the_run(cli, words, sent):
    cli.write("shared.yaml", "sampling: {temperature: 0, max_tokens: 2048}")
    cli.write("own.yaml", "models: [{name: m, sampling: {temperature: 0.6}}]")
    server = cli.serve(thinker(cli))
    cli.run("m", "--limit", 1, "--think", "on", *words.split())
    cli(*shlex.split(cli("report", "--format", "json").json["runs"][0]["command"])[1:])
    assert set(map(settings, server.requests)) == {sent}


def test_a_model_that_only_runs_on_gets_the_longer_limit_once_and_keeps_its_settings(cli):
    server = cli.serve(lambda body: Raw(completion("and so on", "length")))
    cli.run("m", "--concurrency", 1)
    assert [settings(body)[1] for body in server.requests] == [2048, 16384, 2048, 2048]
    assert cli.models()["m"]["adaptations"] == []


def test_a_resumed_run_remembers_that_the_model_thinks(cli):
    down, answer = ["Lima"], thinker(cli)
    server = cli.serve(lambda b: Raw("no", 400) if down and "Lima" in str(b) else answer(b))
    assert cli.run("m", "--concurrency", 1).status == 3
    down.clear()
    server.requests.clear()
    cli.ok("resume")
    assert set(map(settings, server.requests)) == {(None, 16384)}
