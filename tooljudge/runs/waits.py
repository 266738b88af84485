"""Tells a conversation that hangs from one that is merely under way."""

import time
from collections import defaultdict
from collections.abc import Iterator

_PATIENCE = 2
"""A conversation hangs once it has taken this many times its model's longest finished one."""


class Waits:
    def __init__(self) -> None:
        self._begun: dict[int, tuple[str, float]] = {}
        self._longest: dict[str, float] = defaultdict(float)

    def begin(self, conversation: int, model: str) -> None:
        self._begun[conversation] = (model, time.monotonic())

    def end(self, conversation: int, *, is_finished: bool) -> None:
        """One that ended in a fault, such as a time-out, says nothing of how long they take."""
        model, began = self._begun.pop(conversation)
        if is_finished:
            self._longest[model] = max(self._longest[model], time.monotonic() - began)

    def hung(self) -> Iterator[tuple[int, float]]:
        """Each conversation that hangs, with its seconds so far."""
        now = time.monotonic()
        for conversation, (model, began) in self._begun.items():
            if now - began > _PATIENCE * self._longest[model]:
                yield conversation, now - began
