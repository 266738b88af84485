"""What a run keeps of each model's memory and speed."""

import pytest

from tests.support.cli import role_of
from tests.support.server import Raw

TWO = {"a:latest": {"memory": 3_000_000_000}, "b": {"memory": 1_500_000_000}}


def memories(cli):
    return {name: row["info"]["memory_bytes"] for name, row in cli.models().items()}


def looks(server):
    return sum(path == "/api/ps" for _, path, _ in server.seen)


def test_each_models_memory_is_read_once_while_it_is_loaded(cli):
    server = cli.serve(cli.answer, TWO, ollama=True)
    cli.run("a", "b", "--limit", 2)
    assert memories(cli) == {"a": 3_000_000_000, "b": 1_500_000_000}
    assert looks(server) == 2


def test_another_models_memory_is_not_taken_for_it(cli):
    others = {"/api/ps": {"models": [{"name": "b", "size": 7}]}}
    server = cli.serve(cli.answer, TWO, ollama=True, routes=others)
    cli.run("a", "--limit", 3)
    assert memories(cli) == {"a": None}
    assert looks(server) == 3


def test_a_server_that_does_not_tell_memory_costs_no_conversation(cli):
    cli.serve(cli.answer, TWO, ollama=True, routes={"/api/ps": Raw(disconnect=True)})
    assert cli.run("b", "--limit", 1).status == 0
    assert memories(cli) == {"b": None}


GB = 10**9
LLAMA = {
    "general.architecture": "llama",
    "llama.block_count": 28,
    "llama.embedding_length": 3072,
    "llama.attention.head_count": 24,
    "llama.attention.head_count_kv": 8,
}


def ollama(cli, version, builds, handler=None, show=None):
    """`builds` gives each file's size, and the `size` and `size_vram` for a context."""

    def running(_):
        name, context = server.loads[-1]
        size, on_gpu = builds[name][1](context)
        return {"models": [{"name": name, "size": size, "size_vram": on_gpu}]}

    tags = [{"name": name, "size": file} for name, (file, _) in builds.items()]
    routes = {"/api/version": {"version": version}, "/api/tags": {"models": tags}}
    routes |= {"/api/ps": running} | ({"/api/show": show} if show else {})
    server = cli.serve(handler or cli.answer, list(builds), ollama=True, routes=routes)
    return server


def ranked(cli):
    ranking = cli("report", "--format", "json").json["ranking"]
    return [(one["model"], one["memory_bytes"]) for one in ranking]


def test_a_repacked_copy_does_not_make_the_smaller_build_the_larger(cli):
    builds = {
        "q5": (24 * GB // 10, lambda _: (32 * GB // 10, 0)),
        "q4": (2 * GB, lambda _: (4 * GB, 0)),
    }
    server = ollama(cli, "0.32.1", builds, show={"model_info": LLAMA})
    assert "spilled" not in cli.run("q5", "q4", "--limit", 1).out
    cache = 28 * 8 * 256 * 2 * server.loads[0][1]
    assert ranked(cli) == [("q4", 2 * GB + cache), ("q5", 24 * GB // 10 + cache)]


def test_a_size_wholly_in_video_memory_stands_and_a_spill_is_said(cli):
    builds = {
        "fits": (2 * GB, lambda _: (3 * GB, 3 * GB)),
        "part": (8 * GB, lambda _: (10 * GB, 6 * GB)),
        "none": (9 * GB, lambda _: (12 * GB, 0)),
    }
    ollama(cli, "0.32.1", builds)
    cli.run(*builds, "--limit", 1)
    assert ranked(cli) == [("fits", 3 * GB), ("part", 8 * GB), ("none", 9 * GB)]
    report = cli("report").out
    assert "part spilled from the GPU, which held 60% of it" in report
    assert "none spilled" in report and "fits spilled" not in report


@pytest.mark.parametrize("words", ["--judge a --judge-method verdict", "--think on"])
def test_a_target_that_later_needs_more_context_is_measured_at_the_others(cli, words):
    def needy(body):
        is_second = len(body["messages"]) > 1
        is_needy = role_of(body) == "judge" or (body.get("think") and is_second)
        if is_needy and body["options"]["num_ctx"] < 8000:
            return Raw({"error": "the input length exceeds the context length"}, 400)
        return cli.answer(body)

    builds = dict.fromkeys("ab", (GB, lambda context: (GB + context * 10**5, 0)))
    server = ollama(
        cli, "0.24.0", builds, needy, {"capabilities": ["completion", "tools", "thinking"]}
    )
    cli.run("a", "b", "--limit", 2, *words.split())
    assert max(context for _, context in server.loads) > 8000
    assert {size for _, size in ranked(cli)} == {GB + 6144 * 10**5}
