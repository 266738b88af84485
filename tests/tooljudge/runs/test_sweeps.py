import asyncio
from itertools import groupby

import pytest

from tests.support.cli import CITIES, role_of, roles
from tests.support.endpoints import dead_url
from tests.support.server import Raw

FAMILY = ["gem:1b", "gem:4b", "gem:4b-it-qat", "other:7b"]


def in_order(requests):
    return [key for key, _ in groupby((role_of(body), body["model"]) for body in requests)]


def gathering(cli, count):
    """Answers nobody until `count` requests have been waiting together."""
    waiting, full = [], asyncio.Event()

    async def answer(body):
        waiting.append(body)
        if len(waiting) >= count:
            await asyncio.sleep(0.02)
            full.set()
        await asyncio.wait_for(full.wait(), 60)
        return cli.answer(body)

    return answer


def test_a_glob_plays_each_model_in_turn_and_judges_afterwards(cli):
    server = cli.serve(models=FAMILY, ollama=True)
    assert cli.run("gem:*", "--judge", "other:7b").status == 0
    assert in_order(server.requests) == [
        *(("target", name) for name in FAMILY[:3]),
        ("judge", "other:7b"),
    ]
    assert [name for name, _ in server.loads] == FAMILY
    qat = cli.models()["gem:4b-it-qat"]
    assert (qat["family"], qat["size"], qat["qat"]) == ("gem", "4b", True)


def test_a_target_that_judges_plays_last_and_loads_once(cli):
    server = cli.serve(models=FAMILY, ollama=True)
    judging = ("--judge", "gem:1b", "--judge-method", "verdict")
    cli.run("gem:*", *judging, "--protocol", "native", "--protocol", "prompted")
    assert [name for name, _ in server.loads] == ["gem:4b", "gem:4b-it-qat", "gem:1b"]
    assert roles(server.requests) == {"target": 36, "judge": 18}


def test_a_config_holds_a_whole_matrix(cli):
    server = cli.serve(models=FAMILY, default=False)
    cli.write(
        "sweeps/matrix.yaml",
        f"""
        base_url: {server.url}
        endpoints: {{careful: {{concurrency: 1}}}}
        models:
          - {{name: "gem:4b", label: base, quantisation: F16, endpoints: careful}}
          - gem:1b
        suites: ../weather.yaml
        tags: north
        protocol: [native, prompted]
        sampling: [{{temperature: 0}}, {{temperature: 0.7}}]
        trials: 2
        """,
    )
    cli.ok("run", "--config", "sweeps/matrix.yaml", "--max-tokens", 99)
    models = cli.models()
    assert set(models) == {
        f"{name} ({protocol}, temperature {temperature})"
        for name in ("base", "gem:1b")
        for protocol in ("native", "prompted")
        for temperature in (0.0, 0.7)
    }
    assert models["base (native, temperature 0.7)"]["quantisation"] == "F16"
    assert len(server.requests) == 8 * 2 * 2
    assert {(b["temperature"], b["max_tokens"]) for b in server.requests} == {(0, 99), (0.7, 99)}


def test_a_model_named_on_the_command_line_keeps_its_entry_in_the_config(cli):
    server = cli.serve(default=False)
    cli.write(
        "c.yaml",
        f"endpoints: {{far: {{url: '{server.url}'}}}}\n"
        "models: [{name: a, endpoints: far, family: mine}, b]",
    )
    assert cli.run("a", "--config", "c.yaml").status == 0
    assert {name: model["family"] for name, model in cli.models().items()} == {"a": "mine"}


@pytest.mark.parametrize(
    ("words", "messages"),
    [
        (["gem:2b", "gem:9b"], ["no model 'gem:2b'", "ollama pull gem:9b"]),
        (["gem:1b", "--judge", "absent"], ["no model 'absent'"]),
        (["gem:1b", "--tester", "*"], ["the tester matches 2 models"]),
        (["qwen*"], ["matches 'qwen*'", "It has: gem:1b, plain"]),
        (["plain", "--protocol", "native"], ["not supported by plain", "--protocol prompted"]),
        (["gem:1b", "--base-url", dead_url()], ["Cannot reach", "ollama serve"]),
    ],
)
def test_the_preflight_stops_a_run_before_it_asks_or_stores(cli, words, messages):
    server = cli.serve(models={"gem:1b": {}, "plain": {"tools": False}}, ollama=True)
    refused = cli.run(*words)
    assert (refused.status, server.requests, cli.db.exists()) == (2, [], False)
    assert all(message in refused.err for message in messages), refused.err


def played(cli):
    return {(one["run"], one["model"], one["protocol"], one["passed"]) for one in cli.export()}


def test_auto_chooses_for_each_model(cli):
    cli.serve(models={"a": {}, "plain": {"tools": False}}, ollama=True)
    assert "not supported by plain" in " ".join(cli.run("a", "plain").err.split())
    assert played(cli) == {(1, "a", "native", True), (1, "plain", "prompted", True)}


@pytest.mark.parametrize("words", ["plain a", "a plain", "a plain --budget 10m"])
def test_auto_learns_from_a_bare_servers_refusal(cli, words):
    def answer(body):
        if body["model"] == "plain" and body.get("tools"):
            return Raw({"error": "plain does not support tools"}, 400)
        return cli.answer(body)

    server = cli.serve(answer)
    assert cli.run(*words.split(), "--judge", "wise").status == 0
    assert played(cli) == {(1, "a", "native", True), (1, "plain", "prompted", True)}
    assert [row["protocol"] for row in map(cli.models().get, ("a", "plain"))] == [
        "native",
        "prompted",
    ]
    assert roles(server.requests)["judge"] == 6
    assert cli.run("plain", "--protocol", "native").status == 2


def test_a_bare_server_without_the_only_model_is_bad_input_and_leaves_no_run(cli):
    cli.serve(lambda body: Raw({"error": "model 'm' not found"}, 404))
    refused = cli.run("m")
    assert (refused.status, "model 'm' not found" in refused.err) == (2, True)
    assert cli.ok("runs").out == ""


@pytest.mark.parametrize(
    "failure", [Raw({"error": "model requires more system memory"}, 500), Raw("crashed", 500)]
)
def test_one_models_failure_does_not_stop_the_others(cli, failure):
    server = cli.serve(lambda body: failure if body["model"] == "b" else cli.answer(body))
    cli.suite(CITIES)
    assert cli.run("a", "b", "c", "--judge", "wise").status == 3
    assert {name: model["overall"] for name, model in cli.models().items()} == {
        "a": 5,
        "b": None,
        "c": 5,
    }
    server.handler, before = cli.answer, len(server.requests)
    cli.ok("resume")
    assert roles(server.requests[before:]) == {"target": 16, "judge": 8}


def test_each_endpoint_has_its_own_concurrency(cli):
    narrow, wide = (cli.serve(gathering(cli, count), default=False) for count in (2, 5))
    cli.suite(CITIES)
    cli.write(
        "c.yaml",
        f"endpoints: {{narrow: {{url: '{narrow.url}', concurrency: 2}}}}\nconcurrency: 5\n"
        f"models: [{{name: m, endpoints: narrow}}, 'm@{wide.url}']",
    )
    assert cli.run("--config", "c.yaml").status == 0
    assert (narrow.most_at_once, wide.most_at_once) == (2, 5)
    assert set(cli.models()) == {f"m@127.0.0.1:{server.port}" for server in (narrow, wide)}


def test_one_model_is_spread_over_its_endpoints_and_outlives_one(cli):
    working = [cli.serve(default=False) for _ in range(2)]
    broken = cli.serve(lambda body: Raw("crashed", 500), default=False)
    cli.suite(CITIES)
    listed = "".join(
        f"  s{at}: {{url: '{server.url}', concurrency: 1}}\n"
        for at, server in enumerate([broken, *working])
    )
    cli.write("c.yaml", f"endpoints:\n{listed}models: [{{name: m, endpoints: [s0, s1, s2]}}]")
    assert cli.run("--config", "c.yaml").status == 0
    asked = [len(server.requests) for server in working]
    assert (sum(asked), min(asked) > 0, list(cli.models())) == (16, True, ["m"])


def test_a_hosted_model_is_played_judged_and_priced_through_litellm(cli):
    server = cli.serve(default=False)
    name = f"litellm:openai/gpt-4o-mini@{server.url}"
    assert "where prices are known" in cli.run(name, "--dry-run").out
    assert cli.run(name, "--judge", name).status == 0
    assert roles(server.requests) == {"target": 6, "judge": 3}
    line = cli.export()[0]
    assert (line["passed"], line["messages"][1]["usage"]["cost"] > 0) == (True, True)


def test_a_run_goes_through_a_cluster(cli):
    distributed = pytest.importorskip("distributed")
    server = cli.serve(models=["gem:1b", "wise"], default=False)
    with distributed.LocalCluster(
        n_workers=1, processes=False, protocol="tcp://", host="127.0.0.1", dashboard_address=None
    ) as workers:
        options = ["--cluster", workers.scheduler_address, "--base-url", server.url]
        done = cli.run("gem:*", "--judge", "wise", *options)
        tasks = workers.scheduler.n_tasks
    assert (done.status, tasks >= 9) == (0, True), done.err
    assert cli.models()["gem:1b"]["overall"] == 5
