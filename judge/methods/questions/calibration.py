"""Thresholds: how they apply to a conversation, and how they are chosen from labelled cases."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from tooljudge.judge.verdict import Answer

BLEMISH = "blemish"
"""The name of the threshold for calling a fault a mere blemish. At 1 that is never asked."""
BLEMISH_THRESHOLD = 0.9
FALSE_ALARM_COST = 2
"""In missed faults, because a pass allows half as many false alarms as misses."""
_MOST_CHANCES = 8
_MARGIN = 1.0
"""In log odds. The next clean case may well fall a little below those that were seen."""
_MOST_EXCUSED = 0.25


class AnsweredCase(NamedTuple):
    faulty: bool
    answers: Sequence[Answer]


def among(threshold: float, count: int) -> float:
    """The threshold for each of `count` answers to one question in one conversation.

    Each is a further chance of a false alarm, so a no among several must be that much surer.
    """
    return threshold if count < 2 else _share(_logit(threshold) - _allowance(count))


def calibrate(cases: Sequence[AnsweredCase]) -> dict[str, float]:
    """By question, the thresholds that best tell these faulty conversations from the clean ones.

    The answers may have been given under any thresholds. Those that are 0 or 1 move none.
    """
    lowest = [_lowest(case.answers) for case in cases]
    usual = {
        answer.name: _logit(answer.threshold) + _allowance(count)
        for case in cases
        for answer, count in _counted(case.answers)
        if 0 < answer.yes < 1
    }
    clean = [one for one, case in zip(lowest, cases, strict=True) if not case.faulty]
    faulty = [one for one, case in zip(lowest, cases, strict=True) if case.faulty]
    # All start where they raise no false alarm, as one noisy question would hide the others' worth.
    chosen = {
        name: min([now, *(one[name] - 2 * _MARGIN for one in clean if name in one)])
        for name, now in usual.items()
    }

    def cost(thresholds: Mapping[str, float]) -> int:
        def alarms(one: Mapping[str, float]) -> bool:
            return any(yes < thresholds.get(name, 0) for name, yes in one.items())

        return FALSE_ALARM_COST * sum(map(alarms, clean)) + len(faulty) - sum(map(alarms, faulty))

    while moves := [
        (cost(chosen | {name: value}), value - now, name, value)
        for name, now in chosen.items()
        for value in _candidates(name, clean, faulty)
        if value > now
    ]:
        least, _, name, value = min(moves)
        if least >= cost(chosen):
            break
        chosen[name] = value
    moved = {name: _share(value) for name, value in chosen.items() if value != usual[name]}
    blemish = _blemish_threshold(cases)
    return moved | ({} if blemish == BLEMISH_THRESHOLD else {BLEMISH: blemish})


def _counted(answers: Sequence[Answer]) -> list[tuple[Answer, int]]:
    counts = Counter(answer.name for answer in answers)
    return [(answer, counts[answer.name]) for answer in answers]


def _lowest(answers: Sequence[Answer]) -> dict[str, float]:
    """For each question, the log odds that decide the conversation."""
    ranked = sorted(_counted(answers), key=lambda pair: -pair[0].yes)
    return {answer.name: _logit(answer.yes) + _allowance(count) for answer, count in ranked}


def _candidates(
    name: str, clean: Sequence[Mapping[str, float]], faulty: Sequence[Mapping[str, float]]
) -> list[float]:
    """Halfway between a faulty case and the next clean one, where they are clearly apart."""
    labelled = sorted(
        (one[name], is_faulty)
        for is_faulty, group in ((False, clean), (True, faulty))
        for one in group
        if name in one
    )
    return [
        (low + high) / 2
        for (low, is_faulty), (high, _) in pairwise(labelled)
        if is_faulty and any(yes >= high and not bad for yes, bad in labelled)
        if all(bad or not 0 <= yes - (low + high) / 2 < _MARGIN / 2 for yes, bad in labelled)
    ]


def _blemish_threshold(cases: Sequence[AnsweredCase]) -> float:
    """Above what it said of known failures, or 1 if it often took them for blemishes."""
    said = [
        [answer.blemish for answer in case.answers if answer.blemish is not None]
        for case in cases
        if case.faulty
    ]
    least = [min(values) for values in said if values]
    if sum(value > 0.5 for value in least) > _MOST_EXCUSED * len(least):
        return 1.0
    return max([BLEMISH_THRESHOLD, *(_share(_logit(one) + _MARGIN) for one in least if one < 1)])


def _allowance(count: int) -> float:
    return math.log(min(count, _MOST_CHANCES))


def _logit(share: float) -> float:
    share = min(max(share, 1e-9), 1 - 1e-9)
    return math.log(share / (1 - share))


def _share(logit: float) -> float:
    return 1 / (1 + math.exp(-logit))
