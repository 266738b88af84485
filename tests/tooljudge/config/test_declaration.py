"""Every option survives every form: flag, key, argument, reproduced command and stored run."""

import json
import shlex
from unittest.mock import Mock

import pytest
from pydantic.fields import FieldInfo

from tests.support.judges import is_judging
from tooljudge import Config, Evaluator, load_config
from tooljudge.config.declaration import Option
from tooljudge.config.keys import GATES, OPTIONS, SAMPLING_OPTIONS

UNUSUAL = {
    "models": ["a model", "b"],
    "judges": ["j", "k"],
    "judge_method": "questions",
    "escalate_to": "large",
    "tester": "none",
    "suites": ["smoke", "shop"],
    "tags": ["x", "y"],
    "limit": 2,
    "long_tokens": 500,
    "until_settled": True,
    "trust_judge": True,
    "budget": "1h 30m",
    "variants": ["masked", "flaky"],
    "protocol": ["native", "prompted"],
    "trials": 2,
    "seed": -7,
    "judge_attempts": 1,
    "rubrics": ["r.yaml"],
    "prompt": "p.txt",
    "base_url": "http://127.0.0.1:9/v1",
    "api_key_env": "MY_KEY",
    "concurrency": 3,
    "timeout": 1.5,
    "context": 4096,
    "cluster": "tcp://127.0.0.1:9",
    "fail_under": 0,
    "min_pass_rate": 0.5,
    "max_memory": "8GB",
    "must_pass": ["x", "y"],
    "forbid": ["loop"],
    "scenarios": ["x", "y"],
    "label": "v 2",
    "systems": ["a.txt", "b.txt"],
    "temperature": 0.5,
    "top_p": 0.9,
    "max_tokens": 64,
    "think": ["on", "off"],
    "top_k": 20,
    "min_p": 0.1,
}
FLAGGED = [key for key, option in OPTIONS.items() if option.commands]


class Reached(Exception):
    pass


def test_every_key_is_declared():
    assert set(OPTIONS) == {*Config.model_fields, *SAMPLING_OPTIONS}


@pytest.mark.parametrize("key", FLAGGED)
def test_a_key_an_argument_and_the_stored_form_agree(cli, key):
    config = Config().updated(**{key: UNUSUAL[key]})
    written = {key: UNUSUAL[key]}
    cli.write("c.yaml", json.dumps({"sampling": written} if key in SAMPLING_OPTIONS else written))
    assert config != Config()
    assert load_config("c.yaml") == Config.model_validate_json(config.to_json()) == config


@pytest.mark.parametrize("command", ["run", "resume", "judge", "audit", "doctor"])
def test_the_reproduced_command_brings_every_option_to_the_evaluator(cli, monkeypatch, command):
    def reached(self, *arguments, config=None, execute_tools=False, **options):
        raise Reached(Config().updated(**options))

    monkeypatch.setattr(Evaluator, {"doctor": "diagnose"}.get(command, command), reached)
    # The names in the gates are looked up in the stored run first.
    monkeypatch.setattr(Evaluator, "gates", Mock())
    monkeypatch.setattr(Evaluator, "stored_run", Mock())
    words = shlex.split(Config().updated(**UNUSUAL).command(verb=command))[1:]
    with pytest.raises(Reached) as raised:
        cli(*words, *(["j"] if command == "audit" else []))
    taken = {key: UNUSUAL[key] for key in FLAGGED if command in OPTIONS[key].commands}
    if command != "run":
        # The command applies the gates itself.
        taken = {key: value for key, value in taken.items() if key not in GATES}
    assert raised.value.args == (Config().updated(**taken),)


def test_a_switch_becomes_a_flag_without_a_value(cli, monkeypatch):
    def reached(self, **options):
        raise Reached(options["go_on"])

    switch = Option("", "Goes on.").of("go_on", FieldInfo(annotation=bool, default=False))
    monkeypatch.setitem(OPTIONS, "go_on", switch)
    monkeypatch.setattr(Evaluator, "run", reached)
    with pytest.raises(Reached, match="True"):
        cli("run", *switch.words(True), "m")


@pytest.mark.parametrize("method", ["resume", "judge"])
def test_a_stored_run_takes_what_may_be_revised(cli, method):
    cli.serve()
    cli.run("good", "--judge", "wise", "--limit", 1)
    revised = {key: UNUSUAL[key] for key in FLAGGED if OPTIONS[key].revisable}
    with Evaluator() as evaluator:
        assert getattr(evaluator, method)(**revised).setup.config.items() >= revised.items()


@pytest.mark.parametrize(
    ("command", "attempts"),
    [
        ("judge", 1),
        ("resume", 1),
        ("judge --config two.yaml", 2),
        ("judge --judge k --config two.yaml", 2),
        ("judge --judge-attempts 3", 3),
        ("resume --judge-attempts 2", 2),
    ],
)
def test_a_judge_has_the_runs_attempts_until_it_is_given_others(cli, command, attempts):
    server = cli.serve(lambda body: "Fine." if is_judging(body) else cli.answer(body))
    cli.run("m", "--judge", "j", "--limit", 1, "--judge-attempts", 1)
    cli.write("two.yaml", "judge_attempts: 2")
    server.requests.clear()
    assert (cli(*command.split()).status, len(server.requests)) == (3, attempts)


def test_a_report_reproduces_a_return_to_the_default(cli):
    cli.serve()
    cli.run("good", "--judge", "wise", "--limit", 1, "--judge-attempts", 1)
    cli.ok("judge", "--judge-attempts", 3)
    assert " && tooljudge judge --judge-attempts 3\n" in cli.ok("report", "--full").out


def test_an_audit_allows_the_attempts_that_it_is_given(cli):
    server = cli.serve(lambda body: "Fine.")
    cli.write("c.yaml", "judge_attempts: 1")
    audit = cli(
        "audit", "j", "--suite", "shop", "--limit", 4, "--config", "c.yaml", "--format", "json"
    )
    assert len(server.requests) == audit.json["cases"] + audit.json["logs"]["cases"] > 0
