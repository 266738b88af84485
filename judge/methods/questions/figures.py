"""Finds the figures in a statement that the conversation does not hold.

That only ever adds a question. It never decides an answer.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from itertools import permutations
from typing import NamedTuple

from tooljudge.conversations.text.details import Details
from tooljudge.conversations.text.mentions import without_markers

Value = Decimal | date | timedelta | str

# A long run of digits is no id here, because a reply may round it or add separators.
_ID = re.compile(r"\b(?:[a-z]+-?\d[a-z\d]*|\d+[a-f])\b")
_DIGITS = re.compile(r"\d{1,20}(?:\.\d{1,8})?")
_HOUR = re.compile(r"(?<!\d)(\d\d):\d")
_SMALL_COUNTS: set[Value] = set(map(Decimal, range(4)))
_ROUNDING = Decimal("0.05")
_LEAP_YEAR = 2000
_MOST_OPERANDS = 16
_LONGEST_STEP = 1000
_LARGEST = Decimal(10) ** 18


class Figure(NamedTuple):
    """A number, date, time or id, as written and with each way to read it."""

    text: str
    values: frozenset[Value]


def figures_in(text: str) -> Iterator[Figure]:
    found = Details.of(text.replace("*", ""), _ID)
    for written, moments in found.moments:
        if days := frozenset(date(_LEAP_YEAR, *moment.day) for moment in moments if moment.day):
            yield Figure(written.rstrip("."), days)
        if clock := moments[0].clock:
            # Times are compared on a 12-hour dial, since "7:30" may be in the evening.
            since_twelve = timedelta(hours=clock.hour % 12, minutes=clock.minute)
            yield Figure(written.rstrip("."), frozenset([since_twelve]))
    for written in found.ids:
        yield Figure(written, frozenset([written]))
    for written, values in found.numbers:
        if usable := frozenset(value for value in values if value < _LARGEST):
            yield Figure(written.strip(), usable)


def gives_rounded(text: str, fact: str) -> bool:
    """Whether the fact is a number, and the text has a fair rounding of it."""
    exact = list(figures_in(fact))
    near = {one for figure in exact for value in figure.values for one in _rounded(value)}
    return len(exact) == 1 and any(near & figure.values for figure in figures_in(text))


class Sources:
    """The values in the texts that a reply may draw on."""

    def __init__(self) -> None:
        self._values = set(_SMALL_COUNTS)
        self._unread: list[str] = []

    def add(self, text: str) -> None:
        """The text is read only once a statement has a figure to look for."""
        self._unread.append(text)

    def lacking(self, statement: str, beside: str = "") -> list[str]:
        """Its figures that are not held, nor one step of arithmetic from the rest and `beside`."""
        said = list(figures_in(without_markers(statement)))
        while said and self._unread:
            self._read(self._unread.pop())
        missing = [one for one in said if self._values.isdisjoint(one.values)]
        if not missing:
            return []
        operands = {one.values: None for one in (*said, *figures_in(beside)) if one not in missing}
        given = [value for values in list(operands)[:_MOST_OPERANDS] for value in values]
        derived = {near for value in _derived(given) for near in _rounded(value)}
        return [one.text for one in missing if derived.isdisjoint(one.values)]

    def _read(self, text: str) -> None:
        values = [value for figure in figures_in(text) for value in figure.values]
        self._values.update(near for value in values for near in _rounded(value))
        # "The 14th" is in `2026-05-14`, and "at 7" is in `19:00`.
        self._values.update(map(Decimal, _DIGITS.findall(text)))
        self._values.update(Decimal(int(hour) % 12) for hour in _HOUR.findall(text))


def _rounded(value: Value) -> Iterator[Value]:
    """The value itself, and the round figures that may fairly stand for it."""
    yield value
    if not isinstance(value, Decimal) or not 0 < value < _LARGEST:
        return
    # Nobody rounds 21 minutes to 20.
    for power in range(-2, value.adjusted() + 1 if value > 100 else 1):
        for way in (ROUND_HALF_UP, ROUND_DOWN):
            near = value.quantize(Decimal(1).scaleb(power), way)
            if abs(near - value) <= value * _ROUNDING:
                yield near


def _derived(given: Sequence[Value]) -> Iterator[Value]:
    yield sum((each for each in given if isinstance(each, Decimal)), Decimal(0))
    for one, other in permutations(given, 2):
        if isinstance(one, Decimal) and isinstance(other, Decimal):
            yield from (one + other, one - other, one * other, one / (other or 1))
        elif isinstance(one, timedelta) and isinstance(other, Decimal) and other < _LONGEST_STEP:
            minutes = timedelta(minutes=float(other))
            yield from ((one + step) % timedelta(hours=12) for step in (minutes, minutes * 60))
        elif isinstance(one, date) and isinstance(other, Decimal) and other < _LONGEST_STEP:
            yield one + timedelta(days=int(other))
        elif isinstance(one, date) and isinstance(other, date):
            yield Decimal((one - other).days)
        elif isinstance(one, timedelta) and isinstance(other, timedelta):
            yield Decimal((one - other) // timedelta(minutes=1))
    for one in given:
        if isinstance(one, date):
            yield from (one - timedelta(days=1), one + timedelta(days=1))
        elif isinstance(one, Decimal):
            yield from (one / 1000, one * 1000)
