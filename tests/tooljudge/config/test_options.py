import re
import shlex

import pytest

from tests.support.cli import ROOT
from tooljudge import Config, InputError, load_config
from tooljudge.config.keys import ModelEntry
from tooljudge.runner.endpoints.base import Sampling

MANUAL = (ROOT / "docs/cli.md").read_text(encoding="utf-8").partition("## Options")[2]
CLEAN = "models: [gemma3:4b]\nsuites: [smoke]\nprotocol: [native]\nfail_under: 4.0\ntrials: 2\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n\r\n").encode("utf-16"),
        b"Models: gemma3:4b\nSUITES: Smoke\nprotocol: Native\nFail-Under: '4'\ntrials: 2\ntags:\n",
    ],
)
def test_a_config_reads_the_same_however_it_was_saved(cli, saved):
    (cli.folder / "é.yaml").write_bytes(saved)
    assert load_config("é.yaml") == load_config(cli.write("clean.yaml", CLEAN))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("judge: big", "Did you mean 'judges'?"),
        ("trials: 0", "greater than or equal to 1"),
        ("trials: many", "valid integer"),
        ("fail_under: 80", "less than or equal to 5"),
        ("variants: [masket]", "Did you mean 'masked'?"),
        ("sampling: {temperature: -1}", "temperature cannot be -1.0. Give a number from 0"),
        ("sampling: [{}, {max_tokens: 0}]", "max_tokens cannot be 0"),
        ("models: [{name: m, endpoints: [gpu]}]", "there is no endpoint 'gpu'"),
        ("models: [{label: m}]", "has no 'name'"),
        ("models: ['litellm:']", "name is missing"),
        ("base_url: ftp://ana:secret@127.0.0.1", "Write it like"),
        ("endpoints: {a: {url: 'ftp://ana:secret@127.0.0.1'}}", "Write it like"),
        ("endpoints: {a: {timeout: inf}}", "timeout cannot be endless"),
        ("endpoints: {a: {api_key: secret}}", "Did you mean 'api_key_env'?"),
        ("execute_tools: true", "unknown key"),
    ],
)
def test_a_bad_value_is_given_with_its_file_line_and_fix(cli, text, message):
    cli.write("c.yaml", f"# A sweep\nseed: 1\n{text}\nlimit: 2\n")
    refused = cli("run", "--config", "c.yaml")
    assert (refused.status, refused.err[:17]) == (2, "Error: c.yaml:3: ")
    assert (message in refused.err, "secret" in refused.err) == (True, False)


def test_paths_are_relative_to_the_file(cli):
    text = "suites: [core, a.yaml, 'MTU:data']\nrubrics: r.yaml\nprompt: p.txt"
    cli.write("sub/c.yaml", text)
    config = load_config("sub/c.yaml")
    assert (config.suites, config.rubrics, config.prompt) == (
        ("core", "sub/a.yaml", "mtu:sub/data"),
        ("sub/r.yaml",),
        "sub/p.txt",
    )


def test_an_unknown_option_is_refused_with_the_nearest():
    with pytest.raises(InputError, match="Did you mean 'judges'"):
        Config().updated(judge="m")


def test_the_stored_command_makes_the_same_run(cli):
    server = cli.serve(default=False)
    cli.write("c.yaml", "suites: weather.yaml\nsampling: {top_p: 0.9}\ntrials: 2")
    options = "--tester none --tag south --limit 1 --seed 3 --temperature 0.5 --protocol prompted"
    cli.ok("run", "my model", "--config", "c.yaml", "--base-url", server.url, *options.split())
    first = list(server.requests)
    command = next(
        x for x in cli.ok("report", "--full").out.splitlines() if x.startswith("tooljudge run")
    )
    cli.ok(*shlex.split(command)[1:])
    assert sorted(map(str, server.requests[len(first) :])) == sorted(map(str, first))


def test_the_manual_lists_every_key():
    rows = "".join(re.findall(r"^\|[^|]*", MANUAL, re.MULTILINE))
    keys = {*Config.model_fields, *ModelEntry.model_fields, *Sampling.model_fields}
    assert set(re.findall(r"`(\w+)`", rows)) == keys


def test_the_manuals_matrix_runs(cli, monkeypatch):
    monkeypatch.setenv("GATEWAY_KEY", "a-key-for-the-gateway")
    models = ["gemma3:4b", "gemma3:27b", "qwen3-8b", "house-model"]
    example = MANUAL.partition("```yaml\n")[2].partition("```")[0]

    def mocked(address):
        return cli.serve(
            lambda body: cli.answer(body | {"model": "bad"}), models, default=False
        ).url

    cli.write("sweep.yaml", re.sub(r"https?://[^\s\"]+", mocked, example))
    assert cli.run("--config", "sweep.yaml", "--limit", 1, "--trials", 1).status == 0
    rows = cli.models()
    assert len(rows) == 4 * 2 * 2
    assert "qwen3-8b (prompted, temperature 0.3)" in rows
    assert rows["house-12b (native, temperature 1.0)"]["qat"] is True
