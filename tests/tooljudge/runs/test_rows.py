"""Thinking and each model's own settings, through the command line."""

import json
import shlex
import sqlite3

import pytest

from tests.runner.endpoints.test_adapting import gpt_5
from tests.support.cli import role_of, weather_suite
from tests.support.server import Raw, calling, completion
from tooljudge import Evaluator

SECRET = "s3cret-0123456789-value"
THINKER = {"m": {"thinking": True}}


def thinking(cli, when=lambda body: body.get("think") is not False):
    def answer(body):
        said = cli.answer(body)
        message = {"content": said} if isinstance(said, str) else said
        return message | ({"thinking": "Let me see. " * 20} if when(body) else {})

    return answer


def run_with(cli, config, *words):
    cli.write("c.yaml", config)
    return cli.run("--config", "c.yaml", "--limit", 1, *words)


@pytest.mark.parametrize("words", ["--think on --think off", "--think ON,off"])
def test_one_model_with_thinking_on_and_off_is_two_rows(cli, words):
    server = cli.serve(thinking(cli), THINKER, ollama=True)
    outcome = cli.run("m", "--limit", 1, *words.split())
    assert [body["think"] for body in server.requests] == [True, True, False, False]
    tokens = {name: row["spending"]["reasoning_tokens"] for name, row in cli.models().items()}
    assert tokens["m (think on)"] > 0
    assert tokens["m (think off)"] is None
    assert "(think on) thought for about" in outcome.out
    assert "honour" not in outcome.out + outcome.err
    assert len(server.loads) == 1


@pytest.mark.parametrize(
    ("think", "thinks", "says"),
    [
        ("off", True, "thought although think was off"),
        ("on", False, "showed no thinking although think was on"),
        ("low", True, "shows no levels of thinking"),
    ],
)
def test_a_setting_that_is_not_honoured_is_reported(cli, think, thinks, says):
    cli.serve(thinking(cli, lambda body: thinks), THINKER, ollama=True)
    cli.run("m", "--limit", 1, "--think", think)
    assert says in cli.ok("report").out


def test_a_model_that_cannot_think_is_refused_before_any_request(cli):
    server = cli.serve(models=["m"], ollama=True)
    outcome = cli.run("m", "--think", "on")
    assert (outcome.status, server.requests) == (2, [])
    assert "cannot honour think on" in " ".join(outcome.err.split())
    assert cli.run("m", "--think", "off", "--limit", 1).status == 0


@pytest.mark.parametrize(
    "answer",
    [
        completion({"content": "", "reasoning_content": "First"}, "length"),
        completion("<think>First", "length"),
        completion("", "length", completion_tokens_details={"reasoning_tokens": 64}),
    ],
)
def test_running_out_of_tokens_while_thinking_is_reported_as_that(cli, answer):
    cli.serve(lambda body: Raw(answer))
    cli.run("m", "--limit", 1, "--max-tokens", 64)
    report = cli.ok("report", "--full").out
    assert "m: 1 of 1 replies reached the token limit, 1 while still thinking" in report
    assert "Raise --max-tokens from 64" in report
    assert "still thinking" in cli.ok("show", "--id", 1).out


def test_each_model_is_asked_with_its_own_settings(cli):
    server = cli.serve(models=THINKER | {"n": {"tools": False}}, ollama=True)
    config = """
sampling: {temperature: 0.5, top_p: 0.9}
models:
  - name: m
    think: false
    context: 8192
    sampling: {temperature: 0, top_k: 20, min_p: 0.05, repeat_penalty: 1.1}
    extra_body: {options: {mirostat: 2}, keep_alive: 1h}
  - {name: n, protocol: prompted}
"""
    assert run_with(cli, config).status == 0
    own, other = server.requests[0], server.requests[-1]
    assert own["options"] == {
        "num_ctx": 8192,
        "num_predict": 2048,
        "temperature": 0,
        "top_p": 0.9,
        "top_k": 20,
        "min_p": 0.05,
        "repeat_penalty": 1.1,
        "mirostat": 2,
    }
    assert (own["think"], own["keep_alive"], "tools" in own) == (False, "1h", True)
    assert (other["options"]["temperature"], other.keys() & {"tools", "keep_alive"}) == (0.5, set())
    report = cli.ok("report").out.replace("\\", "")
    assert "differ in their settings: temperature, top_k, min_p, repeat_penalty, think" in report
    assert "m keeps the temperature of its own entry" in report


@pytest.mark.parametrize(
    ("ollama", "entry", "says"),
    [
        (True, "context: 999999", "takes a context of 131,072 at most"),
        (False, "context: 8192", "Only Ollama takes"),
        (True, "extra_body: {mirostat: 2}", "Ollama ignores mirostat"),
    ],
)
def test_a_setting_that_the_server_would_ignore_is_a_caveat(cli, ollama, entry, says):
    cli.serve(models=["m"], ollama=ollama)
    run_with(cli, f"models: [{{name: m, {entry}}}]")
    assert says in cli.ok("report").out


def test_entries_of_one_model_are_named_by_what_differs_and_can_be_reproduced(cli):
    cli.serve()
    config = """
models:
  - {name: m, sampling: {top_k: 1}}
  - {name: m, extra_body: {a: 1}}
  - {name: m, label: twin}
  - other
"""
    names = ["m (top_k 1)", 'm (extra_body {"a": 1})', "twin"]
    run_with(cli, config, "m")
    assert list(cli.models()) == names
    cli.ok(*shlex.split(cli.ok("report", "--format", "json").json["runs"][0]["command"])[1:])
    assert list(cli.models()) == names


@pytest.mark.parametrize("name", ["m", "litellm:openai/m"])
def test_a_headers_value_goes_to_its_model_alone_and_is_never_kept(cli, monkeypatch, name):
    def echo(body):
        if body["model"] == "m" and "Lima" in json.dumps(body):
            return Raw({"error": {"message": f"{SECRET} is over its limit"}}, 400)
        return f"You sent {SECRET}" if body["model"] == "m" else "Hi"

    monkeypatch.setenv("TEAM_KEY", f"Token {SECRET}")
    server = cli.serve(echo)
    entry = {"name": f"{name}@{server.url}", "extra_headers": {"X-Team": "${TEAM_KEY}"}}
    cli.write("c.yaml", json.dumps({"models": [entry | {"extra_body": {"user": "a"}}, "n"]}))
    outcomes = [cli.run("--config", "c.yaml"), cli("resume"), cli("export"), cli("report")]
    sent = {
        (body["model"], headers.get("X-Team"), body.get("user"))
        for body, headers in zip(server.requests, server.headers, strict=True)
    }
    assert sent == {("m", f"Token {SECRET}", "a"), ("n", None, None)}
    assert "[hidden]" in outcomes[2].out
    assert SECRET not in str(outcomes) + cli.stored_bytes().decode("latin-1")


@pytest.mark.parametrize(
    ("entry", "says"),
    [
        ("think: hard", "c.yaml:3: 'think' cannot be"),
        ("sampling: {min_p: 2}", "c.yaml:3: min_p cannot be 2"),
        ("sampling: {topk: 2}", "Did you mean 'top_k'"),
        ("context: 0", "c.yaml:3:"),
        ("extra_body: {stream: true}", "cannot set stream"),
        ("extra_body: {options: 3}", "must be a mapping"),
        ("extra_body: {options: {num_ctx: 9}}", "Set context"),
        ("extra_body: {max_tokens: 9}", "Set max_tokens under sampling"),
        (f"extra_body: {{api_key: {SECRET}}}", "cannot hold api_key"),
        (f"extra_headers: {{X-Key: {SECRET}}}", "name of an environment variable"),
        (f"extra_headers: 'X-Key: {SECRET}'", "must map each header"),
        ("extra_headers: {X-Key: UNSET_KEY}", "UNSET_KEY is not set"),
        ("extra_headers: {X-Key: s3cret}", "its variable is not set"),
    ],
)
def test_a_bad_setting_is_refused_before_any_request(cli, entry, says):
    server = cli.serve()
    outcome = run_with(cli, f"models:\n  - name: m\n    {entry}\n")
    assert (outcome.status, server.requests) == (2, [])
    assert says in " ".join(outcome.err.split())
    assert "s3cret" not in outcome.err


def test_adaptations_are_made_once_for_every_role_and_kept_for_a_resume(cli):
    refusals, down = [], ["Lima"]

    def strict(body):
        if isinstance(refusal := gpt_5(body), Raw):
            refusals.append(body["model"])
            return refusal
        is_down = role_of(body) == "target" and any(city in json.dumps(body) for city in down)
        return Raw("no", 400) if is_down else cli.answer(body)

    cli.serve(strict)
    cli.suite(key="goal")
    outcome = cli.run("m", "--judge", "j", "--tester", "t", "--concurrency", 1)
    down.clear()
    cli.ok("resume")
    assert sorted(refusals) == ["j", "j", "m", "m", "m", "t", "t"]
    report = cli.ok("report", "--full").out
    for who in ("m", "the judge j", "the tester t"):
        assert report.count(f"Adapted for {who}: temperature 0.0 dropped. Why: Unsupported") == 1
    assert "Adapted for m" in outcome.err
    assert len(cli.models()["m"]["adaptations"]) == 3


def test_a_judges_adaptations_outlast_its_audit_and_being_named_again(cli):
    cli.serve(lambda body: refusal if isinstance(refusal := gpt_5(body), Raw) else cli.answer(body))
    audit = cli("audit", "j", "--limit", 2).out
    assert "Requests were adapted: temperature 0.0 dropped." in audit
    cli.run("m", "--judge", "j")
    cli.ok("judge", "--judge", "j")
    assert (
        cli.ok("report", "--full").out.count("Adapted for the judge j: temperature 0.0 dropped")
        == 1
    )


def test_gemini_3_keeps_its_own_temperature_unless_its_entry_insists(cli):
    server = cli.serve()
    config = "models: [gemini-3-pro, {name: gemini-3.5-flash, sampling: {temperature: 0}}]"
    run_with(cli, config, "--judge", "gemini-3.1-pro")
    assert {(body["model"], body.get("temperature")) for body in server.requests} == {
        ("gemini-3-pro", None),
        ("gemini-3.5-flash", 0),
        ("gemini-3.1-pro", None),
    }
    assert "Google advises" in cli.ok("report", "--full").out


def test_a_judge_that_thinks_is_given_room_once(cli):
    def long_winded(body):
        if role_of(body) == "judge" and body["max_tokens"] < 6000:
            return Raw(completion({"content": "", "reasoning_content": "Hm"}, "length"))
        return cli.answer(body)

    server = cli.serve(long_winded)
    assert cli.run("m", "--judge", "j", "--concurrency", 1).status == 0
    caps = [body["max_tokens"] for body in server.requests if role_of(body) == "judge"]
    assert caps == [4096, 16384, 16384, 16384]


def test_a_judge_with_other_settings_is_asked_afresh(cli):
    server = cli.serve(models={"m": {}, "j": {"thinking": True}}, ollama=True)
    cli.run("m", "--judge", "j", "--judge-method", "verdict", "--limit", 1)
    cli.write("c.yaml", "judges: [{name: j, think: off, sampling: {top_k: 5}}]")
    cli.ok("judge", "--config", "c.yaml")
    asked = [
        (body.get("think"), body["options"]["num_predict"], body["options"].get("top_k"))
        for body in server.requests
        if role_of(body) == "judge"
    ]
    assert asked == [(None, 16384, None), (False, 4096, 5)]


@pytest.mark.parametrize("ollama", [True, False])
def test_a_limit_reaches_the_model_and_holds_on_any_server(cli, ollama):
    def eager(body):
        if len(body["messages"]) == 1:
            return calling(("get_weather", {"city": "Oslo", "days": 30}))
        return "There is drizzle."

    days = "city: {type: string}, days: {type: integer, maximum: 7}"
    suite = weather_suite(["Oslo"]).replace("city: {type: string}", days)
    cli.write("weather.yaml", suite.replace(", arguments: {city: Oslo}", ""))
    server = cli.serve(eager, ["m"], ollama=ollama)
    cli.run("m")
    shown = server.requests[0]["tools"][0]["function"]["parameters"]["properties"]["days"]
    assert shown == {"type": "integer"} | (
        {"description": "(maximum: 7)"} if ollama else {"maximum": 7}
    )
    assert "invalid_arguments" in cli.models()["m"]["findings"]
    with sqlite3.connect(cli.db) as db:
        unseen = "json_set(body, '$.unseen_keywords', json_array('maximum'))"
        db.execute(f"UPDATE transcripts SET body = {unseen}")
    db.close()
    cli.ok("rescore", 1)
    assert "invalid_arguments" not in cli.models()["m"]["findings"]


def test_a_label_names_no_setting_that_is_unset(cli):
    cli.serve(models=THINKER, ollama=True)
    assert run_with(cli, "models: [m]\nsampling: [{}, {top_p: 0.9}]").status == 0
    with Evaluator() as evaluator:
        labels = [target.label for target in evaluator.stored_run().setup.targets]
    assert labels == ["m", "m (top_p 0.9)"]
