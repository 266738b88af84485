"""Times the terminal interface on a store of 50,000 judged conversations.

Run `python perf/tui.py [STORE]`. The store is built unless it exists. Each figure runs from
the key, or from the start of a new Python process, until the screen is drawn with its content.
It exits with 1 if opening takes over 2 s, or moving to the next transcript over 0.1 s.
"""

import asyncio
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

MODELS = [f"gemma3:4b-it-{level}" for level in ("fp16", "q8_0", "q5_K_M", "q4_K_M", "q2_K")]
SCENARIOS = 10_000
MOVES = 50
MOST_SECONDS_TO_OPEN, MOST_SECONDS_TO_MOVE = 2.0, 0.1


def build(path: Path) -> None:
    """The shop suite's reference plays under new names, with seeded random verdicts."""
    from tooljudge.conversations.suite.loader import load_suite
    from tooljudge.conversations.worlds.reference import reference_transcript
    from tooljudge.judge.audit.trust import Trust
    from tooljudge.judge.verdict import Verdict
    from tooljudge.rubrics.definitions.loader import load_rubrics
    from tooljudge.rubrics.rules import assess
    from tooljudge.runner.endpoints.naming import info_from_name
    from tooljudge.runs.scoring import import_run, save_verdicts, verdict_keys
    from tooljudge.store import Store
    from tooljudge.store.records import Judge, Setup, Target

    chance = random.Random(0)
    plays = [(t, assess(t)) for t in map(reference_transcript, load_suite("shop").scenarios)]
    judge = Judge(label="qwen3:14b", spec="qwen3:14b", info=info_from_name("qwen3:14b"))
    judge = judge.replace(trust={"suites": Trust()}, is_vouched_for=True)
    targets = tuple(Target(label=name, info=info_from_name(name)) for name in MODELS)
    setup = Setup(targets=targets, judges=(judge,), rubrics=load_rubrics())
    scored = (
        (play.replace(model=model, scenario=play.scenario.replace(id=f"case-{n}")), assessment)
        for model in MODELS
        for n in range(SCENARIOS)
        for play, assessment in [plays[n % len(plays)]]
    )
    with Store(path) as store:
        run = import_run(store, setup, list(scored))
        for row in store.listing(run):
            verdicts = [
                Verdict(rubric=rubric, score=chance.choice((5, 5, 5, 5, 4, 3, 1)), reason="Drawn.")
                for rubric in row.scores
            ]
            save_verdicts(store, run, setup, row.id, judge, verdicts, verdict_keys(setup))


class Time(NamedTuple):
    wall: float
    cpu: float
    """Of all the process's threads. Unlike `wall`, it hardly grows on a busy machine."""


def now() -> Time:
    return Time(time.time(), time.process_time())


def median(times: list[Time]) -> Time:
    return Time(*map(statistics.median, zip(*times, strict=True)))


async def measure(path: str, launched: Time) -> int:
    from textual.events import Key

    from tooljudge.tui.app import TooljudgeApp, tune_interpreter

    tune_interpreter()
    app = TooljudgeApp(path)

    async def drawn(is_ready: Callable[[], object], start: Time, poll: float = 0.01) -> Time:
        while not is_ready():
            await asyncio.sleep(poll)
        refreshed = asyncio.Event()
        app.screen.call_after_refresh(refreshed.set)
        await refreshed.wait()
        return Time(now().wall - start.wall, now().cpu - start.cpu)

    async def key(name: str, watched: Callable[[], object]) -> Time:
        """Until what is watched has a new value."""
        before, start = watched(), now()
        app.post_message(Key(name, None))
        return await drawn(lambda: (value := watched()) and value != before, start)

    def has(name: str) -> Any:
        return getattr(app.screen, name, None)

    def conversation() -> object:
        return has("conversation") and has("conversation").result.id

    def cell() -> object:
        return has("scores") and has("scores").place

    async with app.run_test(size=(160, 50)):
        runs = app.screen
        figures = {"start to the list of runs": await drawn(lambda: runs.list.rows, launched)}
        opened = await drawn(lambda: not runs.is_fetching("means"), launched)
        figures["start to the list with its scores"] = opened
        figures["review, to the first transcript"] = await key("r", conversation)
        moves = [await key("j", conversation) for _ in range(MOVES)]
        figures[f"next transcript, median of {MOVES}"] = median(moves)
        figures["next transcript, slowest"] = max(moves)
        figures["dispute queue"] = await key("d", lambda: app.screen.evidence.current)
        start = now()
        figures["scoreboard, means"] = await key("s", cell)
        steps = [await key(name, cell) for name in ("right", "left") * 10]
        figures["a key meanwhile, median"] = median(steps)
        figures["scoreboard, intervals"] = await drawn(lambda: has("report"), start, poll=0.1)
    print(f"{'':<36}{'wall':>7}{'cpu':>9}")
    for name, taken in figures.items():
        print(f"{name:<36}{taken.wall:7.2f} s{taken.cpu:7.2f} s")
    return int(opened.wall > MOST_SECONDS_TO_OPEN or median(moves).wall > MOST_SECONDS_TO_MOVE)


def main(arguments: list[str]) -> int:
    if len(arguments) == 2:
        return asyncio.run(measure(arguments[0], Time(float(arguments[1]), 0)))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(arguments[0]) if arguments else Path(folder) / "large.db"
        if not path.exists():
            build(path)
        # With -P this file, whose name is the package's, stays off the import path.
        command = [sys.executable, "-P", __file__, str(path), str(time.time())]
        return subprocess.run(command).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
