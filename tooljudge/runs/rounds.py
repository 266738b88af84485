"""Plays a run in a few large rounds, until its answer is settled or its time is up."""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from tooljudge.config.options import Config
from tooljudge.conversations.base.record import digest_of
from tooljudge.conversations.model.transcript import Fault
from tooljudge.plaintext import clock
from tooljudge.runs.budget import Budget, Cluster
from tooljudge.runs.events import Listener, Notice
from tooljudge.runs.execution import Execution
from tooljudge.store import Store
from tooljudge.store.records import Judge, Stop, Target

LOOKS = (1 / 8, 1 / 4, 2 / 5, 2 / 3)
"""The shares of the clusters after which an interim analysis, or look, takes place."""
LEAST_CLUSTERS = 16
"""A look at fewer clusters could decide almost nothing, but would still spend error rate."""


class Look(NamedTuple):
    run: int
    clusters: frozenset[str]
    """The clusters of the rounds so far."""
    running: Sequence[str]
    share: float
    """The share of the run's clusters that they make up."""
    looks: int
    """How many looks the run has in all."""


Rule = Callable[[Look], dict[str, Stop]]
"""Says which of the running targets to stop, by label."""


def looks_at(clusters: int) -> list[int]:
    """The looks are fixed before anything is played, or the error bounds would not hold."""
    sizes = {max(round(clusters * share), LEAST_CLUSTERS) for share in LOOKS}
    return sorted(size for size in sizes if size <= round(clusters * LOOKS[-1]))


class Rounds:
    """Every running target plays the same clusters, which come in a seeded random order."""

    def __init__(
        self, store: Store, run: int, execution: Execution, asked: Config, tell: Listener
    ) -> None:
        self._store, self._run, self._execution, self._tell = store, run, execution, tell
        self._asked = asked
        self._rows = defaultdict(list)
        for row in store.outstanding(run):
            self._rows[row.cluster].append(row)
        seed = str(execution.setup.config.get("seed", 0))
        self._prefixes = store.clusters(run)
        self._order = sorted(self._prefixes, key=lambda one: digest_of("rounds", seed, one))
        self._running = [target.label for target in execution.setup.targets]
        self._reach = 0
        """How many clusters the running targets have played."""
        self._kept: set[int] = set()
        """The conversations that count although their round was cut off."""

    async def play(self, targets: Sequence[Target], judges: Sequence[Judge], rule: Rule) -> None:
        total, budget = len(self._order), self._asked.budget_seconds
        looks = looks_at(total) if self._asked.until_settled else []
        if self._asked.until_settled and not looks:
            self._tell(Notice("There are too few scenarios to settle anything early."))
        began, number, plan = time.monotonic(), 0, Budget(budget) if budget else None
        while self._running and self._reach < total:
            end = next((look for look in looks if look > self._reach), total)
            spent, clusters = time.monotonic() - began, list(self._waiting(end))
            if plan:
                clusters = plan.next_round(clusters, spent)
                self._bring_forward(clusters)
            if not clusters:
                break
            end = self._reach + len(clusters)
            if any(one.work for one in clusters):
                number += 1
                playing = [target for target in targets if target.label in self._running]
                self._tell(Notice(self._heading(number, end, spent)))
                try:
                    async with asyncio.timeout(budget - spent if budget else None) as limit:
                        await self._round(playing, judges, end)
                except TimeoutError:
                    if not limit.expired():
                        raise
                    self._cut_off(playing, end)
                    break
            self._reach = end
            if end in looks:
                if plan:
                    plan.start_over()
                played = frozenset(self._order[:end])
                self._stop(rule(Look(self._run, played, self._running, end / total, len(looks))))
        self._stop(dict.fromkeys(self._running, Stop(reason="budget")))

    def _waiting(self, end: int) -> Iterator[Cluster]:
        for name in self._order[self._reach : end]:
            left = Counter(row.model for row in self._rows[name])
            yield Cluster(name, self._prefixes[name], max(left[label] for label in self._running))

    def _bring_forward(self, clusters: Sequence[Cluster]) -> None:
        names = {one.name for one in clusters}
        later = self._order[self._reach :]
        self._order[self._reach :] = sorted(later, key=lambda name: name not in names)

    def _heading(self, number: int, end: int, spent: float) -> str:
        count = len(self._running)
        text = f"Round {number}: {count} in the running, to {end:,} of {len(self._order):,}"
        if budget := self._asked.budget_seconds:
            return f"{text} dialogues, with {clock(budget - spent)} of the budget left."
        return f"{text} dialogues."

    async def _round(self, targets: Sequence[Target], judges: Sequence[Judge], end: int) -> None:
        execution = self._execution
        rows = (row for one in self._order[self._reach : end] for row in self._rows[one])
        execution.only = {row.conversation for row in rows if row.model in self._running}
        await execution.play(targets)
        await execution.judge(judges)

    def _cut_off(self, playing: Sequence[Target], end: int) -> None:
        if self._execution.is_round_decided(playing):
            self._reach = end
            return
        if not self._reach:
            self._tell(Notice("The budget ran out before one scenario was finished."))
            self._reach = end
        self._keep_hangs(end)

    def _keep_hangs(self, end: int) -> None:
        """Keeps the faults and hangs of a round that was cut off as their model's gaps.

        They are the likeliest reason that it overran, so setting them aside would reward them.
        Whatever any model finished of the clusters that such a model reached is kept beside them.
        """
        for conversation, seconds in self._execution.waits.hung():
            detail = f"it had hung for {clock(seconds)} when the budget ran out"
            self._store.save_fault([conversation], Fault(owner="server", detail=detail))
        clusters = set(self._order[self._reach : end])
        results = [
            one
            for label in self._running
            for one in self._store.results(self._run, label)
            if one.cluster in clusters
        ]
        failed = {one.id: one.model for one in results if one.fault and not one.played}
        unfinished = {row.conversation for row in self._store.outstanding(self._run)}
        if not self._execution.setup.judges:
            unfinished = {one.id for one in results if not one.played}
        done = [one for one in results if one.id in failed or one.id not in unfinished]
        models = set(failed.values())
        reached = {one.cluster for one in done if one.model in models}
        self._kept = {one.id for one in done if one.cluster in reached}

    def _stop(self, stops: dict[str, Stop]) -> None:
        """Sets aside only what had not been tried before this command.

        Earlier failures stay gaps.
        """
        rows = (row for one in self._order[self._reach :] for row in self._rows[one])
        later = [row for row in rows if row.conversation not in self._kept]
        for label, stop in stops.items():
            if aside := [row.conversation for row in later if row.model == label and row.is_new]:
                self._execution.stop(label, stop, aside)
        self._running = [label for label in self._running if label not in stops]
