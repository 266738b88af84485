"""Chooses a judge's thresholds from its answers on cases whose labels are known."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from tooljudge.judge.verdict import Answer

FALSE_ALARM_COST = 2
"""A false alarm costs this many missed faults, since an audit allows half as many of them."""
GAIN_OVER_PRESET = 3
"""A few dozen cases are noisy, so no single one overturns a threshold that was measured."""


class AnsweredCase(NamedTuple):
    faulty: bool
    answers: Sequence[Answer]


def calibrate(cases: Sequence[AnsweredCase], preset: Mapping[str, float]) -> dict[str, float]:
    """The preset, and any threshold that does better than the one that answers were given with."""
    usual = {answer.name: answer.threshold for case in cases for answer in case.answers}
    chosen: dict[str, float] = {}
    least_gain = GAIN_OVER_PRESET if preset else 1
    while True:
        moves = [
            (
                _cost(cases, usual | chosen | {name: value}),
                abs(_logit(value) - _logit(now)),
                name,
                value,
            )
            for name, now in usual.items()
            if name not in chosen
            for value in _candidates(cases, name)
        ]
        if not moves or min(moves)[0] > _cost(cases, usual | chosen) - least_gain:
            return {**preset, **chosen}
        *_, name, value = min(moves)
        chosen[name] = value


def _cost(cases: Sequence[AnsweredCase], thresholds: Mapping[str, float]) -> int:
    alarms = [any(one.yes < thresholds[one.name] for one in case.answers) for case in cases]
    return sum(
        int(not alarm) if case.faulty else FALSE_ALARM_COST * alarm
        for case, alarm in zip(cases, alarms, strict=True)
    )


def _candidates(cases: Sequence[AnsweredCase], name: str) -> list[float]:
    """Halfway, in odds, between each two neighbouring answers."""
    given = {_logit(one.yes) for case in cases for one in case.answers if one.name == name}
    return [1 / (1 + math.exp(-(low + high) / 2)) for low, high in pairwise(sorted(given))]


def _logit(share: float) -> float:
    share = min(max(share, 1e-9), 1 - 1e-9)
    return math.log(share / (1 - share))
