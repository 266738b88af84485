"""A driver for the application, and a server whose models play the shop suite."""

import asyncio
import threading
from contextlib import asynccontextmanager, suppress

import pytest
from textual.worker import WorkerCancelled

from tests.support.fairness import openai_message, reference_replies
from tests.support.judges import fixed_judge, is_judging, is_question
from tests.support.server import MockServer
from tooljudge.conversations.suite.loader import load_suite
from tooljudge.store import Store
from tooljudge.tui.app import JOB, TooljudgeApp

GOOD, LAZY, JUDGE = "gemma3:4b-it-q8_0", "gemma3:4b-it-q4_K_M", "qwen3:14b"
PATIENCE_SECONDS = 120


class Models:
    """GOOD takes the reference route, LAZY never calls a tool, and JUDGE finds no fault."""

    def __init__(self):
        self.routes = {
            scenario.turns[0].user: reference_replies(scenario)
            for scenario in load_suite("smoke").scenarios
        }
        self.hold_after = None
        """Requests beyond this many get no answer."""
        self.holding = threading.Event()
        self.answered = 0

    async def __call__(self, body):
        if self.hold_after is not None and self.answered >= self.hold_after:
            self.holding.set()
            await asyncio.Event().wait()
        self.answered += 1
        if is_question(body):
            return "Yes"
        if is_judging(body):
            return fixed_judge(5)(body)
        if body["model"] == LAZY:
            return "I would rather not."
        opening = next(one["content"] for one in body["messages"] if one["role"] == "user")
        replies = sum(one["role"] == "assistant" for one in body["messages"])
        _, calls, text = self.routes[opening][replies]
        return openai_message(calls, text, "native")


@pytest.fixture(autouse=True)
def server(monkeypatch):
    """It is the default server too, so that no test can reach a real one."""
    models = {GOOD: {"quantisation": "Q8_0"}, LAZY: {}, JUDGE: {}}
    with MockServer(Models(), models, ollama=True) as server:
        monkeypatch.setenv("OLLAMA_HOST", server.root)
        for name in ("TOOLJUDGE_API_KEY", "TEXTUAL_THEME", "NO_COLOR"):
            monkeypatch.delenv(name, raising=False)
        yield server


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TOOLJUDGE_DB", "tooljudge.db")
    with Store() as store:
        yield store


class Driver:
    """Each step returns once the application has nothing left to do but play a run."""

    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def screen(self):
        return self.app.screen

    @property
    def notices(self):
        return [notice.message for notice in self.app._notifications]

    async def settle(self, jobs=False):
        calm = 0
        async with asyncio.timeout(PATIENCE_SECONDS):
            while calm < 2:
                await self.pilot.pause(0)
                busy = [w for w in self.app.workers if not w.is_finished]
                busy = [worker for worker in busy if jobs or worker.group != JOB]
                calm = 0 if busy or self.screen._callbacks else calm + 1
                for worker in busy:
                    with suppress(WorkerCancelled):
                        await worker.wait()

    async def finish(self):
        await self.settle(jobs=True)

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def type(self, text):
        self.app.focused.insert_text_at_cursor(text)
        await self.settle()

    async def click(self, *target, **options):
        await self.pilot.click(*target, **options)
        await self.settle()

    async def wait_for(self, event):
        assert await asyncio.to_thread(event.wait, PATIENCE_SECONDS)

    async def until(self, words):
        """Polls as the screen's own timer would, until it shows the words."""
        async with asyncio.timeout(PATIENCE_SECONDS):
            while words not in self.text():
                self.screen.load()
                await self.settle()

    def text(self):
        """What the terminal shows."""
        strips = self.screen._compositor.render_strips()
        return "\n".join(strip.text.rstrip() for strip in strips)


@pytest.fixture
def drive(store):
    @asynccontextmanager
    async def driving(size=(140, 40), **options):
        app = TooljudgeApp()
        app.animation_level = "none"
        async with app.run_test(size=size, **options) as pilot:
            driver = Driver(app, pilot)
            await driver.settle()
            yield driver

    return driving
