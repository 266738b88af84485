"""Launching, watching, stopping and resuming, against a server on loopback."""

import asyncio
import json
import re
import threading
from pathlib import Path

import pytest

from tests.support.server import MockServer, Raw
from tooljudge.conversations.suite.loader import Suite, load_suite
from tooljudge.evaluator import Evaluator
from tooljudge.store.records import Stop
from tooljudge.tui.pace import EtaEstimator, duration

GOOD, LAZY, JUDGE = "gemma3:4b-it-q8_0", "gemma3:4b-it-q4_K_M", "qwen3:14b"


@pytest.fixture(autouse=True)
def suites_read(monkeypatch):
    """What the screen reads for its tags. The default suite is large, so a small one stands in."""
    read, real = [], Evaluator.suites

    def suites(self, *sources):
        read.extend(sources)
        if sources == ("core",):
            return {"core": Suite(name="core", scenarios=load_suite("smoke").scenarios[:1])}
        return real(self, *sources)

    monkeypatch.setattr(Evaluator, "suites", suites)
    return read


async def fill(user, **values):
    for key, value in values.items():
        user.screen.settings.fields[key].value = value
    await user.settle()


async def plan_smoke(user):
    """Both builds of gemma3 on the smoke suite, by keyboard."""
    await user.press("n", "tab", "tab", "tab", "space", *["down"] * 3, "space")
    await user.press("shift+tab", "shift+tab", "shift+tab", "space")


async def played(*models, **options):
    with Evaluator() as evaluator:
        return await evaluator.run_async(models, suites="smoke", **options)


async def test_an_empty_store_shows_how_to_start_and_is_not_created(drive, store):
    async with drive((80, 24)) as user:
        assert "Press n to pick models" in user.text()
        await user.press("s")
        assert user.notices == ["There is no run yet. Press n to start one."]
    assert not store.path.exists()


async def test_a_run_is_planned_launched_and_scored(drive, store, server):
    async with drive() as user:
        await plan_smoke(user)
        command = f"tooljudge run {GOOD} {LAZY} --suite smoke"
        assert f"$ {command}" in user.text()
        assert "8 conversations, about " in user.text()
        assert not server.requests
        await user.press("ctrl+r")
        await user.finish()
        assert "Done. 8 of 8 conversations played." in user.text()
        assert store.run().setup.command == command
        await user.press("s")
        rows = user.screen.scores.board.tiles
        assert [row["=success"].text for row in rows.values()] == ["75–100%", "0%"]


async def test_every_setting_reaches_the_command(drive):
    async with drive() as user:
        for name in ("a b.txt", "c.txt"):
            Path(name).write_text("Be brief.")
        await plan_smoke(user)
        screen = user.screen
        await user.click("#variants", offset=(2, 1))
        await user.click("#tags", offset=(2, 1))
        tag = screen.tags.chosen[0]
        values = {
            "judges": GOOD,
            "judge_method": "questions",
            "trust_judge": "yes",
            "escalate_to": JUDGE,
            "tester": "none",
            "protocol": "prompted",
            "think": "off",
            "systems": "a b.txt, c.txt,",
            "trials": "3",
            "limit": "9",
            "temperature": "0.5",
            "max_tokens": "64",
            "until_settled": "yes",
            "budget": "2h",
            "label": "v2, short",
            "max_memory": "8GB",
            "min_pass_rate": "0.9",
            "must_pass": tag,
            "forbid": "loop,forbidden_call",
            "fail_under": "0",
            "long_tokens": "500",
        }
        assert list(values) == list(screen.settings.fields)
        await fill(user, **values)
        assert (
            f"--judge {GOOD} --judge-method questions --trust-judge --escalate-to {JUDGE} "
            "--tester none "
            f"--suite smoke --tag {tag} --limit 9 --until-settled --budget 2h --variant masked "
            "--long-tokens 500 --protocol prompted --think off --trials 3 "
            "--system 'a b.txt' --system c.txt "
            "--label 'v2, short' --fail-under 0.0 --min-pass-rate 0.9 --max-memory 8GB "
            f"--must-pass {tag} --forbid loop --forbid forbidden_call "
            "--temperature 0.5 --max-tokens 64"
        ) in " ".join(line.plain.strip() for line in screen.plan.lines)


async def test_only_ticked_suites_are_read(drive, suites_read):
    async with drive() as user:
        await plan_smoke(user)
        assert "[ ] wild" in user.text()
        assert suites_read == ["core", "smoke"]


async def test_a_slow_suite_leaves_the_keys_working(drive, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(Evaluator, "suites", lambda self, source: release.wait())
    try:
        async with drive() as user:
            await user.pilot.press("n")
            assert "[✓] core" in user.text()
            assert "reading…" in user.text()
            await user.pilot.press("question_mark")
            assert type(user.screen).__name__ == "HelpDialog"
    finally:
        release.set()


async def test_a_finished_run_shows_its_label_and_its_gates(drive):
    async with drive((80, 24)) as user:
        await plan_smoke(user)
        await fill(user, label="[b]v2", min_pass_rate="0.7", forbid="loop")
        await user.press("ctrl+r")
        await user.finish()
        for key in "ls":
            await user.press(key)
            assert "done [b]v2" in user.text()
            assert re.search(r"Gates failed: --min-pass-rate *$", user.text(), re.MULTILINE)
        advice = " ".join(line.plain.strip() for line in user.screen.recommendation.advice.lines)
        assert f"--min-pass-rate failed: {LAZY} succeeded at a rate of 0, under 0.7." in advice
        assert f"--min-pass-rate passed: {GOOD} " in advice
        await user.click("#tab-runs")
        assert f"[b]v2: {GOOD}" in user.text()


async def test_a_judge_that_fails_its_check_is_named_and_the_run_goes_on(drive, store, checks):
    async with drive() as user:
        await plan_smoke(user)
        await fill(user, judges=JUDGE)
        await user.press("ctrl+r")
        await user.finish()
        await user.press("l")
        assert f"The judge {JUDGE} failed its check" in user.text()
    assert (store.run().status, store.run().setup.judges) == ("done", ())


async def test_a_model_that_was_stopped_early_is_named_and_leaves_its_gate_open(drive, store):
    run = await played(GOOD, LAZY, forbid="loop")
    good, lazy = run.setup.targets
    lazy = lazy.replace(stopped=Stop(reason="worse", than=GOOD))
    store.save_setup(run.id, run.setup.replace(targets=(good, lazy)))
    async with drive() as user:
        assert f"{LAZY} (clearly worse than {GOOD})" in user.text()
        await user.press("l")
        assert re.findall(r"(gemma3\S+) .* stopped early", user.text()) == [LAZY]
        await user.press("s")
        assert "Gates undecided: --forbid loop" in user.text()
        assert f"{LAZY} (clearly worse" in user.text()


async def test_a_bad_setting_is_explained_and_cannot_be_started(drive, store):
    async with drive() as user:
        await plan_smoke(user)
        await user.click("#trials")
        await user.type("many")
        assert "bad value for trials" in user.text()
        await user.press("ctrl+r")
        assert (user.app.session.job, store.runs()) == (None, [])


async def test_a_missing_suite_is_explained(drive):
    async with drive() as user:
        await user.press("n")
        await user.click("#more-suites")
        await user.type("nowhere.yaml")
        await user.press("enter")
        assert "nowhere.yaml" in user.screen.problems["suite"]


async def test_an_unreachable_server_gives_its_reason_and_takes_another_address(drive, server):
    server.stop()
    with MockServer(models=["mistral:7b"], ollama=True) as other:
        async with drive((80, 24)) as user:
            await user.press("n")
            assert f"127.0.0.1:{server.port}" in user.screen.problems["models"]
            assert "Type another address" in user.text()
            await user.type(other.url)
            await user.press("enter")
            assert "mistral:7b" in user.text()
            assert not user.screen.problems


async def test_a_silent_server_leaves_the_keys_working(drive, server):
    server.routes["/api/version"] = server.routes["/v1/models"] = Raw(hang=True)
    async with drive() as user:
        await user.pilot.press("n", "question_mark")
        assert type(user.screen).__name__ == "HelpDialog"
        assert user.app.pages[-1].is_fetching("models")


async def test_stopping_keeps_every_reply_and_resuming_asks_for_none_twice(drive, store, server):
    models = server.handler
    await played(GOOD, LAZY)
    needed, models.answered, models.hold_after = models.answered, 0, 5
    async with drive() as user:
        await plan_smoke(user)
        await user.press("ctrl+r")
        await user.wait_for(models.holding)
        await user.until("Running.")
        await user.press("x")
        await user.finish()
        assert "Stopped." in user.text()
        assert store.run(2).status == "incomplete"
        models.hold_after = None
        await user.press("R")
        await user.finish()
        assert (store.run(2).status, models.answered) == ("done", needed)


async def test_quitting_during_a_run_asks_and_then_stops_it(drive, store, server):
    server.handler.hold_after = 2
    async with drive() as user:
        await plan_smoke(user)
        await user.press("ctrl+r")
        await user.wait_for(server.handler.holding)
        await user.press("ctrl+c", "escape")
        assert user.app.session.job.active
        await user.press("q")
        await user.pilot.press("enter")
    assert (user.app.session.job.stopped, user.app.session.job.error) == (True, "")
    assert store.run().status == "incomplete"


async def test_a_run_started_elsewhere_is_watched_but_not_stopped(drive, server):
    server.handler.hold_after = 1
    elsewhere = asyncio.create_task(played(GOOD, concurrency=1))
    assert await asyncio.to_thread(server.handler.holding.wait, 120)
    async with drive() as user:
        await user.press("enter")
        await user.until("] assistant")
        assert "Another process is playing it." in user.text()
        await user.press("x")
        assert user.notices == ["Another process is playing this run. Stop it there, with Ctrl+C."]
        elsewhere.cancel()
        await asyncio.wait([elsewhere])
        await user.until("Incomplete.")


async def test_faults_are_listed_with_their_owner(drive, server):
    server.handler = lambda body: Raw({"error": "no [b]room[/b] \x1b[2J"}, 400)
    async with drive() as user:
        await plan_smoke(user)
        await user.press("ctrl+r")
        await user.finish()
        assert "8 of 8 unscored" in user.text()
        assert "× server" in user.text()
        assert "[b]room[/b]" in user.text()
        assert "\x1b" not in user.text()


async def test_a_run_that_fails_its_preflight_says_why(drive, store, server):
    async with drive() as user:
        await plan_smoke(user)
        del server.models[LAZY]
        await user.press("ctrl+r")
        await user.finish()
        assert LAZY in user.screen.problems["job"]
        assert store.runs() == []
        await user.press("escape", "escape", "n")
        assert user.screen.models.chosen == [GOOD, LAZY]


async def test_a_stored_run_is_judged_without_calling_its_targets(drive, store, server):
    await played(LAZY)
    server.requests.clear()
    async with drive() as user:
        await user.press("J", "tab", "end", "enter", "enter")
        await user.finish()
        assert [judge.label for judge in store.run().setup.judges] == [JUDGE]
        assert {request["model"] for request in server.requests} == {JUDGE}
        assert f"judge {JUDGE}" in user.text()
        assert store.run().status == "done"


async def test_a_stored_run_is_judged_with_a_larger_judge_to_escalate_to(drive, store):
    await played(LAZY)
    async with drive((80, 24)) as user:
        await user.press("J")
        assert "Cancel" in user.text()
        await user.type(GOOD)
        await user.press("shift+tab")
        await user.type(JUDGE)
        await user.press("enter")
        await user.finish()
        setup = store.run().setup
        assert (setup.judges[0].label, setup.larger_judge.label) == (GOOD, JUDGE)
        assert store.run().status == "done"


async def test_an_export_asks_before_it_replaces_a_file(drive, store):
    await played(LAZY)
    file = Path("run-1.jsonl")
    file.write_text("mine")
    async with drive() as user:
        await user.press("E", "enter")
        assert file.read_text() == "mine"
        await user.press("enter")
        assert user.notices == ["Wrote run-1.jsonl."]
    assert [json.loads(line)["model"] for line in file.read_text().splitlines()] == [LAZY] * 4


async def test_an_export_never_replaces_the_store(drive, store):
    await played(LAZY)
    async with drive() as user:
        await user.press("E", "backspace")
        await user.type("tooljudge.db")
        await user.press("enter", "enter")
        assert "this is the store" in user.notices[0]
    assert store.run().played == 4


def test_time_left_leaves_out_the_wait_and_grows_in_a_stall():
    pace = EtaEstimator()
    for now, done in [(0, 0), (500, 0), (600, 1)]:
        pace.see(done, now)
    assert pace.seconds_left(13, 600) is None
    pace.see(3, 620)
    assert pace.seconds_left(13, 620) == 100
    assert pace.seconds_left(13, 690) == 300
    assert [duration(seconds) for seconds in (0, 100, 3900)] == ["1 s", "2 min", "1 h 05 min"]
