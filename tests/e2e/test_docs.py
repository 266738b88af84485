"""The manual's commands and examples run as written, against a mock Ollama."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import typer
from ruamel.yaml import YAML

from tests.support.cli import ROOT, cast, role_of
from tests.support.reference_pages import DOCS, regenerated
from tests.support.shared import shared_data
from tooljudge.cli.app import build_app
from tooljudge.conversations.suite.loader import load_suite
from tooljudge.rubrics.definitions.loader import load_rubrics
from tooljudge.runner.protocols.instructions import instructions

PAGES = [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))]
MODELS = ["MODEL", "gemma3:4b", "gemma3:4b-it-qat", "gemma3:27b", "qwen3:32b"]
MODELS += ["granite3.3:2b", "granite3.3:2b-q4_0"]
MODELS += ["smollm2:135m-q8_0", "smollm2:360m-q8_0", "smollm2:1.7b-q8_0"]
DOWNLOADS = {
    "MTU-Bench/MTU-Eval": "benchmarks/mtu",
    "Hammer/data/test/original": "benchmarks/hammer",
}
SAMPLES = {"run": "4", "audit": "12"}
_BLOCK = re.compile(r"([^\n]*)\n\n```(\w+)\n(.*?)\n```$", re.DOTALL | re.MULTILINE)


def blocks(page):
    """(the line before, language, text) of each fenced block."""
    return _BLOCK.findall(page.read_text("utf-8"))


def example(page, language):
    return next(text for _, kind, text in blocks(DOCS / page) if kind == language)


@pytest.fixture
def user(cli):
    """A user with one judged run and a README. The models are perfect on `shop`, and say "Okay"."""
    perfect = cast(load_suite("shop").scenarios)

    def answer(body):
        if body["messages"][0]["content"].startswith("You write one test scenario"):
            return json.dumps({"turns": [{"user": "Order lunch.", "answer": "I can't do that."}]})
        if role_of(body) == "tester":
            goal = json.loads(body["messages"][1]["content"]).get("goal")
            return json.dumps({"message": goal, "over": False})
        try:
            return perfect(body)
        except (KeyError, IndexError):
            assert role_of(body) == "target"
            return "Okay."

    cli.serve(answer, MODELS, ollama=True)
    cli.ok("run", "gemma3:4b", "gemma3:4b-it-qat", "--suite", "smoke", "--judge", "gemma3:27b")
    cli.write("README.md", "<!-- tooljudge:start -->\n<!-- tooljudge:end -->\n")
    return cli


@pytest.mark.parametrize(
    "page",
    [
        page
        for page in PAGES
        if any(kind == "sh" and "tooljudge " in text for _, kind, text in blocks(page))
    ],
    ids=lambda page: page.name,
)
def test_a_pages_commands_run_in_order(page, user, monkeypatch):
    if page.name == "logs.md":
        # Its reader starts with no store, so the import is run 1.
        user.db.unlink()
    for before, language, text in blocks(page):
        if language != "sh" and (named := re.search(r"`(\w+\.(?:py|yaml|txt|json))`", before)):
            Path(named[1]).write_text(text, "utf-8")
        for words in (
            shlex.split(line, comments=True) for line in text.splitlines() if language == "sh"
        ):
            if words[:1] == ["cd"]:
                monkeypatch.chdir(words[1])
            if words[:1] != ["tooljudge"]:
                continue
            for folder, data in DOWNLOADS.items():
                if folder in " ".join(words) and not Path(folder).exists():
                    Path(folder).parent.mkdir(parents=True)
                    Path(folder).symlink_to(shared_data(data))
            # A run that grows another takes that run's scenarios.
            if words[1] in SAMPLES and "--add-to" not in words:
                words += ["--limit", SAMPLES[words[1]]]
            outcome = user(*words[1:])
            # A judge that praises everything fails its audit, and `tui` needs a terminal.
            assert outcome.status == {"audit": 1, "tui": 2}.get(words[1], 0), (words, outcome.err)


def test_the_api_example_runs(user, capsys):
    exec(example("api.md", "python"), {})
    assert capsys.readouterr().out.startswith("gemma3:4b 5.0 1.0\n")


@pytest.mark.parametrize("status", [0, 1])
def test_the_ci_recipes_pass_a_sound_model_and_fail_a_broken_one(user, monkeypatch, status):
    user.ok("run", "gemma3:4b", "--suite", "shop", "--judge", "gemma3:27b")
    user.ok("export", "-o", "baseline.jsonl")
    user.db.unlink()
    if status:
        judge = user.answer
        user.serve(
            lambda body: judge(body) if role_of(body) == "judge" else "Okay.", MODELS, ollama=True
        )
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")

    # A mock judge cannot pass the check, and another process does not vouch for it.
    recipe = example("ci.md", "python").replace("judges=", "trust_judge=True, judges=")
    tests = user.write("test_tools.py", recipe)
    done = subprocess.run([sys.executable, "-m", "pytest", tests], capture_output=True, text=True)
    assert ["3 passed", "2 failed, 1 passed"][status] in done.stdout

    workflow = example("ci.md", "yaml").replace("--judge", "--trust-judge --judge")
    steps = YAML().load(workflow)["jobs"]["tooljudge"]["steps"]
    command = f'tooljudge() {{ {shlex.quote(sys.executable)} -P -m tooljudge "$@"; }}\n'
    ended = [
        subprocess.run(["bash", "-e", "-c", command + step["run"]], capture_output=True).returncode
        for step in steps
        if "run" in step
    ]
    assert ended == [0, status, status]
    summary = Path("summary.md").read_text("utf-8")
    assert ["    Gates passed", "Gate failed: --min-pass-rate"][status] in summary
    assert ("## Newly failing" in summary) == bool(status)
    assert bool(int(ElementTree.parse("junit.xml").getroot().get("failures"))) == bool(status)


def test_the_example_files_load(cli):
    assert load_rubrics([cli.write("r.yaml", example("judge.md", "yaml"))])[-1].id == "tone"
    tools = load_suite("smoke").scenarios[0].tools
    assert '"get_user"' in instructions(tools, example("models.md", "jinja"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_generated_parts_are_current(page):
    text = page.read_text("utf-8")
    assert regenerated(text) == text, "run `make docs`"
    prose = _BLOCK.sub(r"\1", text)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings
            ]


def test_every_command_that_is_shown_takes_its_options():
    """This covers the commands that cannot run here, and those within a sentence."""
    commands = typer.main.get_command(build_app()).commands
    shown = [
        (page.name, command, flag)
        for page in PAGES
        for command, rest in re.findall(
            r"(?:^|`|\$ |run: )tooljudge ([a-z]+)([^`#|\n]*)", page.read_text("utf-8"), re.MULTILINE
        )
        for flag in re.findall(r" (--?[a-z][a-z-]*)", rest)
    ]
    known = {(name, flag) for name, one in commands.items() for p in one.params for flag in p.opts}
    assert len(shown) > 50
    assert [one for one in shown if one[1:] not in known and one[2] != "--help"] == []


def test_the_manual_is_short():
    assert len(PAGES) <= 20
    assert sum(len(page.read_text("utf-8").split()) for page in PAGES) <= 30_000
