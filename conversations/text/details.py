"""Reads the ids, numbers and dates in a text, so that two texts can be compared by value."""

import re
from calendar import day_name
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Self

from tooljudge.conversations.text.dates import Moment, moments_in, respelled
from tooljudge.conversations.text.months import with_english_months
from tooljudge.conversations.text.numbers import numbers_in
from tooljudge.conversations.text.words import fold

_ID = re.compile(
    r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
    r"|(?<![a-z\d])(?!(?:x|usd|eur|gbp|no|nr)\d)[a-z]+[-_]?\d[a-z\d]*(?:[-_][a-z\d]*\d[a-z\d]*)*"
    r"|(?<![a-z\d.,])(?:\d+[a-z]+\d[a-z\d]*|\d+[a-f]\b|\d(?:[ ()-]{0,2}\d){6,})"
)
DAY_NAME = re.compile(rf"\b(?:{'|'.join(day_name)}|tomorrow)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Details:
    """A text's dates, ids and numbers. Digits in a date or an id are not listed as numbers."""

    text: str
    """Folded, and with its dates respelled."""
    moments: list[tuple[str, list[Moment]]]
    """Each date or time as it was written, with every way to read it."""
    ids: list[str]
    numbers: list[tuple[str, set[Decimal]]]
    """Each number as it was written, with every value that it may mean, without its sign."""

    @classmethod
    def of(cls, text: str, id_pattern: re.Pattern[str] = _ID) -> Self:
        """By default, email addresses and telephone numbers count as ids."""
        text = rest = respelled(fold(with_english_months(text)))
        moments = [(found[0], ways) for found, ways in moments_in(text) if ways]
        for written, _ in moments:
            rest = rest.replace(written, " ; ", 1)
        ids, rest = id_pattern.findall(rest), id_pattern.sub(" ; ", rest)
        numbers = [(rest[n.start : n.end], set(map(abs, n.values))) for n in numbers_in(rest)]
        return cls(text, moments, ids, numbers)

    @property
    def readings(self) -> list[Moment]:
        return [moment for _, ways in self.moments for moment in ways]

    @property
    def all_numbers(self) -> set[Decimal]:
        """Includes the parts of ids, dates and times, which a person may give alone."""
        found = {Decimal(digits) for digits in re.findall(r"\d+", self.text)}
        hours = {Decimal(one.clock.hour % 12 or 12) for one in self.readings if one.clock}
        return found.union(hours, *(values for _, values in self.numbers))

    @property
    def days(self) -> set[str]:
        dated = (date(one.year, *one.day) for one in self.readings if one.year and one.day)
        return {*DAY_NAME.findall(self.text), *(day_name[one.weekday()].lower() for one in dated)}

    def has_number(self, values: set[Decimal]) -> bool:
        """Hours may be told as minutes, and the reverse."""
        return any({value, value * 60, value / 60} & self.all_numbers for value in values)

    def has_id(self, id_: str) -> bool:
        """Spacing is ignored. A telephone number may gain or lose its dialling code."""
        if "@" in id_:
            return id_ in self.ids
        signs = re.sub(r"[\W_]", "", id_)
        if signs.isdigit():
            return signs[-7:] in re.sub(r"[\W_]", "", self.text)
        spaced = r"[\W_]{0,2}".join(signs)
        return bool(re.search(rf"(?<![a-z\d]){spaced}(?!\d)", self.text))

    def mentions_id(self, id_: str) -> bool:
        digits = {Decimal(run) for run in re.findall(r"\d+", id_)}
        return self.has_id(id_) or bool(digits and digits <= self.all_numbers)

    def has_moment(self, moment: Moment) -> bool:
        dated = [one for one in self.readings if one.day]
        has_day = moment.day is None or any(map(moment.shares_day, dated))
        # "The 14th" and "at 7" are read as numbers.
        bare = {value for _, values in self.numbers for value in values}
        has_day = has_day or bool(moment.day and moment.day[1] in bare)
        if not (clock := moment.clock):
            return has_day
        clocks = {(one.clock.hour % 12, one.clock.minute) for one in self.readings if one.clock}
        clocks |= {(int(hour) % 12, 0) for hour in bare if hour < 24}
        return has_day and (clock.hour % 12, clock.minute) in clocks
