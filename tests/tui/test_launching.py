"""What the launch screen can start beyond a plain run."""

import asyncio
import json
import threading
from pathlib import Path

from tests.support.sandboxes import files_server, following
from tests.tui.conftest import GOOD, JUDGE, LAZY
from tooljudge.conversations.base.errors import InputError
from tooljudge.evaluator import Evaluator
from tooljudge.runs.events import Progress
from tooljudge.tui.messages import Start


def small_suites(monkeypatch):
    """The default suite is large, and a benchmark would be fetched."""
    real = Evaluator.suites

    def suites(self, source):
        if source.startswith("tau2:"):
            raise InputError("tau2 is not installed", "Install it.")
        return {source: real(self, "smoke")["smoke"]} if source == "core" else real(self, source)

    monkeypatch.setattr(Evaluator, "suites", suites)


async def test_a_model_is_added_to_a_run_with_that_runs_settings(drive, store, monkeypatch):
    small_suites(monkeypatch)
    with Evaluator() as evaluator:
        await evaluator.run_async(LAZY, suites="smoke", limit=1)
    async with drive((80, 24)) as user:
        await user.press("n")
        user.screen.add_to.value = "1"
        await user.press("down", "space")
        assert f"$ tooljudge run {GOOD} --add-to 1" in user.text()
        assert user.screen.settings.fields["limit"].disabled
        await user.press("ctrl+r")
        await user.finish()
        assert "Done. 2 of 2 conversations played." in user.text()
    assert [[one.label for one in run.setup.targets] for run in store.runs()] == [[LAZY, GOOD]]


async def test_a_benchmark_is_offered_and_its_problem_goes_with_its_tick(drive, monkeypatch):
    small_suites(monkeypatch)
    async with drive((80, 24)) as user:
        await user.press("n")
        user.screen.suites.focus()
        await user.press("end", "space")
        assert user.screen.suites.chosen == ["core", "tau2:telecom"]
        assert "tau2 is not installed" in user.text()
        await user.press("space")
        assert "tau2 is not installed" not in user.text()


async def test_real_tools_are_executed_in_a_copy_and_a_resume_asks_first(
    drive, store, server, monkeypatch
):
    small_suites(monkeypatch)
    Path("box").mkdir()
    Path("box/todo.txt").write_text("milk\n")
    config = {"mcpServers": {"files": files_server(Path("box").resolve())}}
    Path("client.json").write_text(json.dumps(config))
    right, wrong = ({"path": "todo.txt", "content": text} for text in ("eggs\n", "junk\n"))
    expect = {"calls": [{"name": "write_file", "arguments": right}], "same_state": True}
    scenario = {"id": "a", "turns": [{"user": "Make it eggs.", "expect": expect}]}
    suite = {"tools_from": [{"mcp": "client.json", "sandbox": "box"}], "scenarios": [scenario]}
    Path("suite.yaml").write_text(json.dumps(suite))
    models = server.handler
    models.hold_after = 0
    async with drive((80, 24)) as user:
        await user.press("n", "down", "space")
        user.screen.suites.focus()
        await user.press("space")
        user.screen.query_one("#more-suites").focus()
        await user.settle()
        await user.type("suite.yaml")
        await user.press("enter")
        assert user.screen.start.disabled
        user.screen.settings.real_tools.value = "yes"
        await user.until("1 conversation, about")
        await user.press("ctrl+r")
        await user.wait_for(models.holding)
        await user.press("x")
        await user.finish()
        server.handler = following(**{GOOD: [("write_file", wrong)]})
        await user.press("R")
        assert "Run 1 executes real tools" in user.text()
        await user.press("enter")
        await user.finish()
        await user.press("i", "enter")
        shown = " ".join(one.plain.strip("│ ") for one in user.screen.pair.readers[0].lines)
        assert "✗ wrong_state todo.txt" in shown
    assert Path("box/todo.txt").read_text() == "milk\n"


async def test_the_progress_of_a_judges_check_is_shown(drive):
    told = threading.Event()

    async def work(evaluator):
        evaluator._tell(Progress(f"check {JUDGE}", 6, 24, is_check=True))
        told.set()
        await asyncio.Event().wait()

    async with drive((80, 24)) as user:
        user.app.post_message(Start(work))
        await user.wait_for(told)
        await user.until(f"Checking the judge. {'━' * 5}{'─' * 15} 6 of 24 cases.")
