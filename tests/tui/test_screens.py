"""Whole screens, and text that must stay text on all of them."""

import re
import subprocess
import sys

import pytest

from tests.support.reports import played, stored, sweep
from tests.support.stores import store_verdicts
from tooljudge.conversations.suite.loader import Suite
from tooljudge.judge.verdict import CheckAnswer, Verdict

HOSTILE = "[/b][@click=app.quit]\x1b]0;x\x07"
SHOWN = "[/b][@click=app.quit]\\x1b]0;x\\x07"
_KEYS = {
    "live": ["l"],
    "scoreboard": ["s"],
    "scores": ["v"],
    "grid": ["i", "f", "enter"],
    "review": ["r", "e"],
    "disputes": ["d"],
    "compare": ["c"],
    "launch": ["n"],
}


def steady(text):
    """Without the time and the port."""
    text = re.sub(r"\d{4}-\d\d-\d\d \d\d:\d\d", "YYYY-MM-DD hh:mm", text)
    return re.sub(r"127\.0\.0\.1:\d+", "127.0.0.1:PORT", text)


@pytest.mark.parametrize("size", [(80, 24), (160, 50)], ids=["small", "large"])
async def test_the_main_screens(drive, store, snapshot, size, monkeypatch):
    # The bundled suites grow, which should move no picture.
    scenario = played("m", "s", tags=["hard"])[0].scenario
    suites = {"core": Suite(name="core", scenarios=(scenario,))}
    monkeypatch.setattr("tooljudge.evaluator.Evaluator.suites", lambda self, source: suites)
    sweep(store)
    async with drive(size) as user:
        assert steady(user.text()) == snapshot(name="runs")
        for name, keys in _KEYS.items():
            await user.press(*keys)
            assert steady(user.text()) == snapshot(name=name)


async def test_markup_and_escape_codes_stay_text_everywhere(drive, store, server):
    a, b = f"{HOSTILE}a", f"{HOSTILE}b"
    server.models[a] = {}
    plays = [played(model, HOSTILE, model == a, city=HOSTILE, tags=[HOSTILE]) for model in (a, b)]
    run = stored(store, plays, [HOSTILE], command=HOSTILE, notes=[HOSTILE])
    check = CheckAnswer(check=HOSTILE, passed=False, message=3, quote=HOSTILE)
    verdict = lambda _, __, rubric: Verdict(rubric=rubric, score=3, reason=HOSTILE, checks=[check])  # noqa: E731
    store_verdicts(store, run, verdict)
    journeys = [[], *_KEYS.values(), ["r", "t"], ["escape", "m"], ["escape", "s", "J"]]
    async with drive((200, 50), notifications=True) as user:
        for keys in journeys:
            await user.press(*keys)
            assert SHOWN in user.text(), keys
            assert not re.search("[\x07\x1b]", user.text()), keys
        await user.press("escape")
        user.app.notify(f"toast {HOSTILE}")
        await user.until(f"toast {SHOWN}")


@pytest.mark.parametrize("size", [(20, 6), (60, 16)])
async def test_a_cramped_terminal_in_the_light_theme_breaks_nothing(drive, store, size):
    sweep(store)
    async with drive(size) as user:
        await user.press("T")
        for keys in _KEYS.values():
            await user.press(*keys)
        await user.press("pagedown")
        assert not user.app.current_theme.dark
        assert [page.problems for page in user.app.pages] == [{}] * 7


async def test_help_lists_the_keys_that_the_footer_has_no_room_for(drive, store):
    sweep(store)
    async with drive() as user:
        await user.press("r", "question_mark")
        assert re.search(r"\by +Copy the conversation as text", user.text())


async def test_zoom_gives_a_pane_the_whole_screen(drive, store):
    sweep(store)
    async with drive((80, 24)) as user:
        await user.press("r", "enter", "z")
        assert user.screen.transcript.outer_size == (80, 22)
        await user.press("escape")
        assert "Evidence" in user.text()


def test_without_a_terminal_it_says_so_and_never_loads_textual(store):
    code = (
        "import atexit, sys; from tooljudge.cli import main; sys.argv[1:] = ['tui'];"
        "atexit.register(lambda: print('textual' in sys.modules)); main()"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "False\n")
    assert "`tooljudge tui` needs a terminal" in done.stderr


async def test_a_small_screen_scrolls_through_many_runs_and_models(drive, store):
    for _ in range(20):
        stored(store, [played("first", "s")])
    stored(store, [played(f"model-{number:02}", "s") for number in range(12)])
    async with drive((80, 24)) as user:
        await user.press("end")
        assert "▌1 " in user.text()
        await user.press("home", "enter", "v", "pagedown", "pagedown", "pagedown")
        assert "▸model-11" in user.text()
        await user.press("l")
        assert user.screen.progress.show_vertical_scrollbar
