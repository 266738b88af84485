"""Accuracy turn by turn, which tells apart models that get no whole conversation right."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from tooljudge.analysis.statistics.column import Column
from tooljudge.analysis.statistics.tally import ScenarioEntry, average
from tooljudge.analysis.summary.schema import TurnAccuracy
from tooljudge.store.records import Result


class Turns:
    def __init__(self) -> None:
        self._all, self._whole = Column(), Column()
        self._by_turn: dict[int, Column] = defaultdict(Column)
        self._by_behaviour: dict[str, Column] = defaultdict(Column)

    def add(self, row: int, result: Result) -> None:
        if result.variant:
            return
        turns = result.turns or (None,) * len(result.turn_tags)
        tagged: dict[str, list[bool | None]] = defaultdict(list)
        for tags, right in zip(result.turn_tags, turns, strict=False):
            for tag in tags:
                tagged[tag].append(right)
        parts = [
            (self._all, turns),
            *((self._by_turn[number], [right]) for number, right in enumerate(turns, 1)),
            *((self._by_behaviour[tag], rights) for tag, rights in tagged.items()),
        ]
        for column, rights in parts:
            scored = [right for right in rights if right is not None]
            if scored and (result.played or len(scored) == len(rights)):
                column.add(row, fmean(scored))
            elif not result.played:
                column.add(row, None)
        if not result.played or any(right is not None for right in turns):
            self._whole.add(row, result.passed)

    def accuracy(self, plain: Sequence[ScenarioEntry]) -> TurnAccuracy | None:
        """None where no scenario has a second turn or a behaviour, so that it would add nothing."""
        if len(self._by_turn) < 2 and not self._by_behaviour:
            return None
        return TurnAccuracy(
            turns=average(self._all, plain),
            conversations=average(self._whole, plain),
            by_turn={key: average(one, plain) for key, one in sorted(self._by_turn.items())},
            by_behaviour={
                key: average(one, plain) for key, one in sorted(self._by_behaviour.items())
            },
        )
