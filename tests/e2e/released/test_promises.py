"""What a release offered is still there. `offered.json` may gain entries, and never lose one."""

import inspect
import json
from pathlib import Path

import pytest
import typer

import tooljudge
from tests.support.judges import is_judging
from tooljudge.cli.app import build_app

OFFERED = json.loads(Path(__file__).with_name("offered.json").read_text("utf-8"))


def key_paths(value, within=""):
    if isinstance(value, list):
        return {path for one in value for path in key_paths(one, within)}
    if not isinstance(value, dict):
        return set()
    paths = {f"{within}.{key}": inner for key, inner in value.items()}
    return set(paths).union(*(key_paths(inner, path) for path, inner in paths.items()))


def output_fields(cli, command):
    text = cli(*command.split()).out
    lines = text.splitlines() if command.startswith("export") else [text]
    return key_paths([json.loads(line) for line in lines])


def flags():
    commands = typer.main.get_command(build_app()).commands
    return {
        f"{name} {flag}"
        for name, command in commands.items()
        for parameter in command.params
        for flag in parameter.opts
        if flag.startswith("-")
    }


def api():
    """Public names, the fields of their records, and the Evaluator's methods and arguments."""
    names = set(tooljudge.__all__)
    for name in tooljudge.__all__:
        public = getattr(tooljudge, name)
        fields = getattr(public, "model_fields", getattr(public, "__dataclass_fields__", ()))
        names |= {f"{name}.{field}" for field in fields}
    for name, method in inspect.getmembers(tooljudge.Evaluator, inspect.isfunction):
        if not name.startswith("_"):
            names |= {f"Evaluator.{name}({one})" for one in inspect.signature(method).parameters}
    return names


def test_no_flag_is_gone():
    assert set(OFFERED["flags"]) - flags() == set()


def test_no_public_name_field_or_argument_is_gone():
    assert set(OFFERED["api"]) - api() == set()


@pytest.mark.parametrize("command", OFFERED["fields"])
def test_no_output_field_is_gone(released, command):
    assert set(OFFERED["fields"][command]) - output_fields(released, command) == set()


def test_stored_verdicts_still_count_when_the_run_is_judged_again(released):
    server = released.serve(models=["wise:27b"], ollama=True)
    before = [line["verdicts"] for line in released.export(1)]
    released("judge", 1, "--base-url", server.url)
    after = [line["verdicts"] for line in released.export(1)]
    scored = [
        (old["wise:27b"][rubric], new["wise:27b"][rubric])
        for old, new in zip(before, after, strict=True)
        for rubric, verdict in old.get("wise:27b", {}).items()
        if verdict["score"] is not None
    ]
    assert scored
    assert all(old == new for old, new in scored)
    assert sum(map(is_judging, server.requests)) == 1
