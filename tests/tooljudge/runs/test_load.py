"""What a run keeps of each model's memory and speed."""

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
