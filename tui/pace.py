"""Estimates the time left from progress counts that are polled now and then."""

from collections import deque

_MOVES_KEPT = 60


class EtaEstimator:
    """Timing starts at the first progress, which leaves out queueing and loading the model."""

    def __init__(self) -> None:
        self._done: int | None = None
        self._moves: deque[tuple[float, int]] = deque(maxlen=_MOVES_KEPT)

    @property
    def moving(self) -> bool:
        return bool(self._moves)

    def see(self, done: int, now: float) -> None:
        if self._done is not None and done < self._done:
            self._moves.clear()
        elif self._done is not None and done > self._done:
            self._moves.append((now, done))
        self._done = done

    def seconds_left(self, total: int, now: float) -> float | None:
        if len(self._moves) < 2:
            return None
        (start, first), (last, done) = self._moves[0], self._moves[-1]
        # A stall counts once it has outlasted a usual step.
        each = max((last - start) / (done - first), (now - start) / (done - first + 1))
        return each * (total - done)


def duration(seconds: float) -> str:
    if seconds < 60:
        return f"{max(round(seconds), 1)} s"
    minutes = round(seconds / 60)
    return f"{minutes} min" if minutes < 60 else f"{minutes // 60} h {minutes % 60:02} min"
