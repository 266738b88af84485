"""Chooses what each round plays when the time is limited.

The sample is the start of a random order. Played in that order, every round would read every tool
list again. So the run visits one tool list after another, and plays each one's share of the sample.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

_GROWTH = 8
"""A speed is trusted for this many times the work on which it was measured."""
_GROWTH_TO_FINISH = 24
"""It is trusted this far where that saves reading a prompt again."""
_SHARE_OF_TIME = 0.6
"""Of the time left, for one round, so that a round that is slower than the last still ends."""
_SHARE_TO_FINISH = 0.85
_WORTH_LOADING = 0.05
"""The least that a round must add to what was played."""
_WORTH_RETURNING = 1 / 3
"""With this share of the budget left, prompts that were read before are visited again."""


class Cluster(NamedTuple):
    name: str
    prefix: str
    """Equal for those whose prompts have the same system text and tools."""
    work: int
    """The most conversations that a target has left in it."""


class Budget:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._done = 0
        self._finished: set[str] = set()
        """The prefixes that have had their share."""
        self._current = ""
        self._last_round = (0, 0.0)
        """Its work, and the seconds that had been spent when it began."""

    def start_over(self) -> None:
        self._finished.clear()

    def next_round(self, waiting: Sequence[Cluster], spent: float) -> list[Cluster]:
        """`waiting` is in random order. Nothing is chosen once no round is worth its time."""
        if free := [one for one in waiting if not one.work]:
            return free
        chosen = self._chosen(waiting, spent) if self._done else list(waiting[:1])
        if not chosen and self._seconds - spent >= self._seconds * _WORTH_RETURNING:
            self.start_over()
            chosen = self._chosen(waiting, spent)
        if chosen:
            self._current, self._last_round = chosen[-1].prefix, (_work(chosen), spent)
            self._done += _work(chosen)
        return chosen

    def _chosen(self, waiting: Sequence[Cluster], spent: float) -> list[Cluster]:
        left, done = self._seconds - spent, self._done
        room = left * done / spent
        waiting = [one for one in waiting if one.prefix not in self._finished]
        shares = self._shares(waiting, spent)
        sample = [one for share in shares for one in share]
        is_last = len(sample) == len(waiting) or (len(shares) == 1 and bool(self._finished))
        if is_last and _work(sample) <= min(room * _SHARE_TO_FINISH, done * _GROWTH):
            most = float(_work(sample))
        elif shares and _work(shares[0]) <= min(room * _SHARE_OF_TIME, done * _GROWTH_TO_FINISH):
            most = max(min(room * _SHARE_OF_TIME, done * _GROWTH), _work(shares[0]))
        else:
            most = min(room * _SHARE_OF_TIME, max(done * _GROWTH, _work(sample[:1])))
        whole = shares[: _fitting([_work(share) for share in shares], most)]
        chosen = [one for share in whole for one in share]
        chosen = chosen or sample[: _fitting([one.work for one in sample], most)]
        if _work(chosen) < done * _WORTH_LOADING and len(chosen) < len(waiting):
            return []
        self._finished.update(share[0].prefix for share in whole)
        return chosen

    def _shares(self, waiting: Sequence[Cluster], spent: float) -> list[list[Cluster]]:
        """The sample that the time left should allow, by prefix, with the one in hand first."""
        work, began = self._last_round
        speed = max(self._done / spent, work / (spent - began))
        room = (self._seconds - spent) * speed * _SHARE_TO_FINISH
        size = _fitting([one.work for one in waiting], room)
        shares: dict[str, list[Cluster]] = {self._current: []}
        for at, one in enumerate(waiting):
            # The first round's time is mostly loading, so it says too little to size a share by.
            if at < size or (work == self._done and one.prefix == self._current):
                shares.setdefault(one.prefix, []).append(one)
        return [share for share in shares.values() if share]


def _work(clusters: Sequence[Cluster]) -> int:
    return sum(one.work for one in clusters)


def _fitting(amounts: Sequence[int], most: float) -> int:
    return sum(total <= most for total in accumulate(amounts))
