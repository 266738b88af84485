"""A program that follows the released manual keeps working.

`offered.json` lists the flags, API names and output fields that the manual of 09f8ca8 shows.
Removing one needs an upgrade step in the changelog.
"""

import inspect
import json
from functools import partial
from operator import attrgetter
from pathlib import Path

import pytest
import typer

import tooljudge
from tooljudge.cli.app import build_app
from tooljudge.judge.prompt.request import PROMPT_VERSION

OFFERED = json.loads(Path(__file__).with_name("offered.json").read_text("utf-8"))
COMMANDS = {
    "report": "report 1 2 --format json",
    "compare": "compare shop:4b-q8_0 shop:4b-q4_0 --format json",
    "export": "export 1",
}


def missing(offered, names_in):
    """For each owner in `offered`, the names that it no longer has."""
    gone = {owner: set(names.split()) - set(names_in(owner)) for owner, names in offered.items()}
    return {owner: names for owner, names in gone.items() if names}


def keys_at(value, path):
    """The keys of the objects at a dotted path. A list stands for all of its items."""
    if isinstance(value, list):
        return {key for item in value for key in keys_at(item, path)}
    if not isinstance(value, dict):
        return set()
    first, _, rest = path.partition(".")
    return keys_at(value.get(first), rest) if first else set(value)


def test_every_flag_is_still_there():
    commands = typer.main.get_command(build_app()).commands
    found = {
        name: {flag for parameter in command.params for flag in parameter.opts}
        for name, command in commands.items()
    }
    assert missing(OFFERED["flags"], found.__getitem__) == {}


def public(name):
    return tooljudge if name == "tooljudge" else attrgetter(name)(tooljudge)


def test_every_public_name_and_attribute_is_still_there():
    def attributes(name):
        owner = public(name)
        declared = ("__all__", "model_fields", "__dataclass_fields__")
        return set(dir(owner)).union(*(getattr(owner, one, ()) for one in declared))

    assert missing(OFFERED["attributes"], attributes) == {}


def test_every_argument_is_still_there():
    def arguments(name):
        return inspect.signature(public(name)).parameters

    assert missing(OFFERED["arguments"], arguments) == {}


@pytest.mark.parametrize("output", COMMANDS)
def test_every_json_field_is_still_there(released, output):
    text = released(*COMMANDS[output].split()).out
    found = [json.loads(line) for line in (text.splitlines() if output == "export" else [text])]
    assert missing(OFFERED[output], partial(keys_at, found)) == {}


def test_every_csv_column_is_still_there(released):
    header = released("report", 1, "--format", "csv").out.splitlines()[0]
    assert set(OFFERED["csv"].split()) - set(header.split(",")) == set()


def test_stored_verdicts_stand_until_the_run_is_judged_by_todays_prompt(released):
    def versions():
        verdicts = (line["verdicts"].get("wise:27b", {}) for line in released.export(1))
        return {one["prompt_version"] for said in verdicts for one in said.values() if one["score"]}

    server = released.serve(models=["wise:27b"], ollama=True)
    assert versions() == {"1"}
    released("judge", 1, "--base-url", server.url)
    assert versions() == {PROMPT_VERSION}
