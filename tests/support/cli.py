"""The command line against a mock server: a small suite, models that play it, and a harness."""

import io
import json
import os
import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.support.endpoints import dead_url
from tests.support.judges import fixed_judge, is_judging, is_question
from tests.support.server import MockServer, calling
from tooljudge.cli import main
from tooljudge.conversations.suite.loader import load_suite
from tooljudge.conversations.syntaxes import render_calls
from tooljudge.conversations.worlds.reference import reference_messages
from tooljudge.runner.endpoints import retrying

ROOT = Path(__file__).parents[2]
CITIES = ("Oslo", "Lima", "Pune", "Cork", "Bern", "Doha", "Kobe", "Riga")
_TOOLS = """\
name: weather
tools:
  - name: get_weather
    description: The weather in a city.
    parameters: {type: object, properties: {city: {type: string}}, required: [city]}
    results:
      - result: {sky: drizzle}
scenarios:
"""
_SCENARIO = """\
  - id: {id}
    tags: [{tag}]
    turns:
      - {key}: What is the weather in {city}?
        expect:
          calls: [{{name: get_weather, arguments: {{city: {city}}}}}]
          mentions: [drizzle]
          answer: There is drizzle in {city}.
"""


def weather_suite(cities=CITIES[:3], key="user"):
    """Each scenario takes a call and an answer. With `key="goal"` the tester has to open it."""
    return _TOOLS + "".join(
        _SCENARIO.format(id=city.lower(), city=city, key=key, tag="north" if at == 0 else "south")
        for at, city in enumerate(cities)
    )


def perfect(scenarios):
    """A target that makes each scenario's reference play, under either protocol."""
    plays = {}
    for scenario in scenarios:
        opening, *rest = reference_messages(scenario)
        plays[opening.content] = [message for message in rest if message.role == "assistant"]

    def answer(body):
        opening = next(each["content"] for each in body["messages"] if each["role"] == "user")
        made = sum(each["role"] == "assistant" for each in body["messages"])
        # Urged to go on after a variant's fault, it says the same again.
        reply = plays[opening][min(made, len(plays[opening]) - 1)]
        if reply.calls and body.get("tools"):
            return calling(*((call.name, call.arguments) for call in reply.calls))
        return render_calls(reply.calls, "prompted") if reply.calls else reply.content

    return answer


def role_of(body):
    if is_judging(body) or is_question(body):
        return "judge"
    return "tester" if body["messages"][0]["content"].startswith("You play a") else "target"


def roles(requests):
    return Counter(map(role_of, requests))


def cast(scenarios):
    """`bad` never calls, and `harsh` gives 2. Any other model plays perfectly, and gives 5."""
    target = perfect(scenarios)

    def answer(body):
        if is_question(body):
            return "No" if body["model"] == "harsh" else "Yes"
        if role_of(body) == "judge":
            return fixed_judge(2 if body["model"] == "harsh" else 5)(body)
        if role_of(body) == "tester":
            situation = json.loads(body["messages"][1]["content"])
            line = "" if situation["dialogue"] else situation["goal"]
            return json.dumps({"message": line, "over": True})
        return "It is sunny." if body["model"].startswith("bad") else target(body)

    return answer


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Harness:
    """Works in a folder that holds `weather.yaml`. No address that it can reach is a real one."""

    def __init__(self, folder, monkeypatch, stack):
        self.folder = folder
        self.db = folder / "tooljudge.db"
        self._monkeypatch = monkeypatch
        self._stack = stack
        self.suite()
        self.answer = cast(load_suite(self.write("all.yaml", weather_suite(CITIES))).scenarios)

    def __call__(self, *words):
        out, err = io.StringIO(), io.StringIO()
        self._monkeypatch.setattr(sys, "argv", ["tooljudge", *map(str, words)])
        with redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as ended:
            main()
        return Outcome(ended.value.code or 0, out.getvalue(), err.getvalue())

    def ok(self, *words):
        outcome = self(*words)
        assert outcome.status == 0, outcome.err
        return outcome

    def run(self, *words):
        return self("run", "--suite", "weather.yaml", *words)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def suite(self, *args, **options):
        return self.write("weather.yaml", weather_suite(*args, **options))

    def serve(self, handler=None, models=(), *, default=True, **options):
        """A server, which becomes the one that bare model names mean."""
        server = self._stack.enter_context(MockServer(handler or self.answer, models, **options))
        if default:
            self._monkeypatch.setenv("OLLAMA_HOST", server.root)
        return server

    def export(self, *words):
        return [json.loads(line) for line in self.ok("export", *words).out.splitlines()]

    def models(self, *words):
        report = self.ok("report", "--format", "json", *words).json
        return {model["model"]: model for model in report["models"]}

    def stored_bytes(self):
        return b"".join(path.read_bytes() for path in self.folder.glob("tooljudge.db*"))

    def spawn(self, *words, first="", **options):
        """Another process. `first` is Python to run before the command."""
        if "--judge" in words:
            words = (*words, "--trust-judge")
        # A test run in the background inherits an ignored SIGINT.
        code = (
            "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
            f"{first}\nfrom tooljudge.cli import main; main()"
        )
        process = subprocess.Popen(
            [sys.executable, "-c", code, *map(str, words)],
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options,
            env=os.environ | {"PYTHONPATH": str(ROOT)},
        )
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process


def finished(process):
    out, err = process.communicate(timeout=180)
    return Outcome(process.returncode, out, err)


def wait_until(condition, *processes):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        for process in processes:
            assert process.poll() is None, finished(process)
        time.sleep(0.02)


@pytest.fixture
def cli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OLLAMA_HOST", dead_url())
    for name in ("TOOLJUDGE_DB", "TOOLJUDGE_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(retrying, "MAX_BACKOFF", 0.002)
    with ExitStack() as stack:
        yield Harness(tmp_path, monkeypatch, stack)
