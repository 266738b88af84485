"""Keys stay out of everything, and a model's text stays text."""

import json
from base64 import b64encode

import pytest

from tests.support.judges import is_judging, verdicts
from tests.support.server import Raw, calling
from tooljudge.report import FORMATS

KEY = "sk-test-0123456789abcdef"
NASTY = "\x1b]0;title\x07\x1b[2J\x9b31m\x00\r\u202e\ud83d {{ 1 / 0 }} [/red] '; DROP TABLE runs;--"


def everything(cli, *outcomes):
    """What the given commands printed, and every way of reading the store."""
    reads = [["runs"], ["show"], ["export"], *(["report", "--format", one] for one in FORMATS)]
    return "".join(one.out + one.err for one in [*outcomes, *(cli.ok(*words) for words in reads)])


def echoing(cli):
    """A server that repeats its request's credentials, in a reply and in an error."""

    def answer(body):
        echo = f"you sent {server.headers[-1].get('Authorization')} to {server.seen[-1][1]}"
        if "Lima" in str(body["messages"]):
            return Raw({"error": echo}, 400)
        return cli.answer(body) if is_judging(body) else echo

    server = cli.serve(answer, default=False)
    return server


def test_a_key_reaches_its_own_endpoint_and_nothing_else(cli, monkeypatch):
    monkeypatch.setenv("TOOLJUDGE_API_KEY", KEY)
    monkeypatch.setenv("OTHER_KEY", "other-0123456789")
    own, other, keyless = echoing(cli), echoing(cli), echoing(cli)
    cli.write("c.yaml", f"endpoints: {{other: {{url: '{other.url}', api_key_env: OTHER_KEY}}}}")
    words = ["a", f"b@{other.url}", "--judge", f"j@{keyless.url}", "--base-url", own.url]
    shown = everything(cli, cli.run(*words, "--config", "c.yaml"), cli("resume"))
    sent = [{head.get("Authorization") for *_, head in one.seen} for one in (own, other, keyless)]
    assert sent == [{f"Bearer {KEY}"}, {"Bearer other-0123456789"}, {None}]
    assert "you sent Bearer [hidden]" in shown
    assert "0123456789" not in shown + cli.stored_bytes().decode("latin-1")


@pytest.mark.parametrize("form", [["m@{}"], ["m", "--base-url", "{}"]])
def test_credentials_in_an_address_are_sent_and_never_kept(cli, form):
    server = echoing(cli)
    url = server.url.replace("//", "//ana:open-sesame@") + f"?key={KEY}"
    words = [word.format(url) for word in form]
    outcomes = [
        cli.run(*words, "--dry-run"),
        cli.run(*words, "--judge", f"j@{url}"),
        cli("resume", "--base-url", url),
        cli("judge", "--judge", "k", "--base-url", url),
        cli("doctor", "--base-url", url),
    ]
    basic = b64encode(b"ana:open-sesame").decode()
    assert {headers["Authorization"] for headers in server.headers} == {f"Basic {basic}"}
    kept = everything(cli, *outcomes) + cli.stored_bytes().decode("latin-1")
    assert [secret for secret in ("open-sesame", basic, KEY) if secret in kept] == []


@pytest.mark.parametrize("key", [KEY, "hf_" + "aB3" * 10])
def test_a_key_given_in_place_of_its_variables_name_is_not_repeated(cli, key):
    cli.serve()
    cli.write("top.yaml", f"api_key_env: {key}")
    cli.write("inner.yaml", f"endpoints:\n  e:\n    api_key_env: {key}")
    for option in (["--api-key-env", key], ["--config", "top.yaml"], ["--config", "inner.yaml"]):
        refused = cli.run("m", *option)
        assert (refused.status, key in refused.err, "MY_KEY" in refused.err) == (2, False, True)


@pytest.mark.parametrize("protocol", ["native", "prompted"])
def test_no_reply_can_crash_a_command_or_act_on_the_terminal(cli, protocol):
    def nested(depth):
        return '{"city": ' + "[" * depth + "]" * depth + "}"

    def fenced(arguments):
        return f'```function_call\n{{"function": "get_weather", "parameters": {arguments}}}\n```'

    arguments = [nested(50), nested(190), nested(5000), '{"city": NaN}', '{"city": 1e999}']
    arguments += ['{"city": ' + "9" * digits + "}" for digits in (400, 5000)]
    arguments.append(json.dumps({NASTY: NASTY}))
    replies = [
        NASTY,
        "word " * 60_000,
        {"content": None, "reasoning": NASTY},
        {"content": [{"text": NASTY}, 5], "tool_calls": [None, {"id": 7, "function": 3}]},
        calling((NASTY, {}), content=NASTY),
        Raw({"error": NASTY}, 400),
        *(calling(("get_weather", one)) for one in arguments),
        *map(fenced, arguments),
    ]

    def hostile(body):
        if is_judging(body):
            reply = verdicts(body, lambda rubric: 5)
            return json.dumps({key: one | {"reason": NASTY} for key, one in reply.items()})
        is_first = not any(message["role"] == "assistant" for message in body["messages"])
        return replies[body["seed"]] if is_first else NASTY

    cli.serve(hostile, ["m\x1b[2J", "j"])
    cli.write("c.yaml", f"sampling: {{seed: 0}}\ntrials: {len(replies)}\ntags: north")
    done = cli.run("m*", "--judge", "j", "--protocol", protocol, "--config", "c.yaml")
    assert [line["fault"] for line in cli.export() if line["fault"]] == ["server"]
    cli.ok("export", "-o", "out.jsonl")
    compared = [cli.ok("compare", "out.jsonl", 1, "--format", format) for format in ("md", "json")]
    shown = everything(cli, done, cli("doctor"), *compared)
    assert list(cli.models()) == ["m\x1b[2J"]
    imported = cli("import", "out.jsonl")
    assert (len(cli.export()), "Left out" in imported.err) == (len(replies), False)
    assert set(shown + imported.out + imported.err) & set("\x1b\x07\x9b\x00\u202e\ud83d") == set()
