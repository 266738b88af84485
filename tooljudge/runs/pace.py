"""Measures wall-clock speed, including loading and queueing, to estimate the time left."""

import time
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from tooljudge.conversations.base.record import digest_of
from tooljudge.runs.schedule import lanes
from tooljudge.store.records import Judge, Pace, Setup, Target

_SECONDS_BETWEEN_ESTIMATES = 0.25


class TimeLeft(NamedTuple):
    seconds: float
    """For the models whose speed is known."""
    unmeasured: int


def pace_key(model: Judge | Target) -> str:
    """Models with one key are equally fast. A target's time includes its tester's."""
    role = model.method if isinstance(model, Judge) else "target"
    info, limits = model.info, [server.concurrency for server in model.servers]
    facts = (role, info.name, info.digest, info.endpoint, limits, model.settings.get("think"))
    return digest_of(repr(facts))[:16]


def seconds_for(model: Judge | Target, replies: float, paces: Mapping[str, Pace]) -> float | None:
    pace = paces.get(pace_key(model))
    return replies * pace.seconds / pace.replies if pace else None


def time_left(setup: Setup, replies: Mapping[str, float], paces: Mapping[str, Pace]) -> TimeLeft:
    """`replies` are those still to play or judge, by task. Lanes run side by side."""
    total, unmeasured = 0.0, 0
    playable = [target for target in setup.targets if target.spec]
    for phase in (lanes(playable), lanes(setup.judges)):
        times = [
            [seconds_for(one, left, paces) for one in lane if (left := replies.get(task_of(one)))]
            for lane in phase
        ]
        total += max((sum(filter(None, lane)) for lane in times), default=0)
        unmeasured += sum(lane.count(None) for lane in times)
    return TimeLeft(total, unmeasured)


def task_of(model: Judge | Target) -> str:
    return f"judge {model.label}" if isinstance(model, Judge) else model.label


class Stopwatch:
    """Times one command. Each conversation counts as the run's mean number of replies."""

    def __init__(self, measured: Mapping[str, Pace], earlier: Mapping[str, Pace]) -> None:
        self.measured = dict(measured)
        self.replies_each = 1.0
        self.left: Counter[str] = Counter()
        """Conversations, by task."""
        self._earlier = earlier
        self._last: dict[str, float] = {}
        self._time_left: TimeLeft | None = None
        self._worked_out = 0.0

    def tick(self, model: Judge | Target, *, done: int, is_answered: bool) -> None:
        """Call this when a model begins, and again after each conversation."""
        task, now = task_of(model), time.monotonic()
        seconds, self._last[task] = now - self._last.get(task, now), now
        if done <= 1 or now - self._worked_out > _SECONDS_BETWEEN_ESTIMATES:
            self._time_left = None
        if not done:
            return
        self.left[task] = max(self.left[task] - 1, 0)
        if is_answered:
            pace = self.measured.get(key := pace_key(model), Pace(seconds=0, replies=0))
            replies = pace.replies + self.replies_each
            self.measured[key] = Pace(seconds=pace.seconds + seconds, replies=replies)

    def time_left(self, setup: Setup) -> TimeLeft:
        if self._time_left is None:
            replies = {task: left * self.replies_each for task, left in self.left.items()}
            self._time_left = time_left(setup, replies, {**self._earlier, **self.measured})
            self._worked_out = time.monotonic()
        return self._time_left
