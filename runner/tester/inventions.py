"""Ids, figures, dates and names in a line that the tester was never given."""

import re
from calendar import day_name
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import combinations
from typing import Self

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.expected.matchers import fold
from tooljudge.conversations.text.dates import Moment, moments_in, respelled
from tooljudge.conversations.text.numbers import figures_in
from tooljudge.runner.tester.situation import Situation, stems

_CODE = re.compile(
    r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
    r"|(?<![a-z\d])(?!(?:x|usd|eur|gbp|no|nr)\d)[a-z]+[-_]?\d[a-z\d]*(?:[-_][a-z\d]*\d[a-z\d]*)*"
    r"|(?<![a-z\d.,])(?:\d+[a-z]+\d[a-z\d]*|\d+[a-f]\b|\d(?:[ ()-]{0,2}\d){6,})"
)
_IDIOM = re.compile(
    r"\b(?:\w+ (?:sec(?:ond)?s?|times)|\d+(?:st|nd|rd|th) time|100 ?%|24/7|a million)(?!\w)"
    r"|\b(?:only (?:have|got)|waiting(?: for)?|give me|leav(?:e|ing) in) \w+ (?:min|hour)\w*"
    r"|(?:^|(?<=[:;.] ))\d[.)](?= \w)"
)
_EXAMPLE = re.compile(
    r"(?:\be\.g\.|\bfor (?:example|instance)|\bsuch as|\blooks? like|\(like)\W+\S+"
)
_DAY = re.compile(rf"\b(?:{'|'.join(day_name)}|tomorrow)\b", re.IGNORECASE)
_PART_OF_DAY = re.compile(rf"(?:{_DAY.pattern}) (morning|afternoon|evening)", re.IGNORECASE)
_NAME = re.compile(r"(?<=[\w,:] )(?<!: )[A-ZÀ-Þ][a-zß-ÿ]{2,}\b|^[A-ZÀ-Þ][a-zß-ÿ]{2,}(?=\W*$)")
_NO_NAME = re.compile(
    rf"(?:{'|'.join(day_name)}|yes|yeah|yep|yup|nope|sure|okay|please|thanks?|correct|right|fine"
    r"|good|great|perfect|exactly|absolutely|definitely|confirm\w*|proceed|none|nothing|any\w*"
    r"|whatever|whichever|either|both|unknown|dunno|hello|assistant|god|celsius|fahrenheit)",
    re.IGNORECASE,
)
_WANTS_NAME = re.compile(r"\b(?:\w*name|who|whom|where|city|town|address|destination|location)\b")
_CAPITALISES_NOUNS = re.compile(r"\b(?:ich|ist|und|bitte|der|das|für|mein\w*|eine?n?)\b")
_GENERAL = {"numb", "code"}


@dataclass(frozen=True)
class Details:
    """The checkable parts of a text."""

    text: str
    moments: list[tuple[str, list[Moment]]]
    codes: list[str]
    figures: list[tuple[str, set[Decimal]]]

    @classmethod
    def of(cls, text: str) -> Self:
        text = rest = respelled(fold(text))
        moments = [(found[0], ways) for found, ways in moments_in(text) if ways]
        for written, _ in moments:
            rest = rest.replace(written, " ; ", 1)
        codes, rest = _CODE.findall(rest), _CODE.sub(" ; ", rest)
        figures = [(rest[f.start : f.end], set(map(abs, f.values))) for f in figures_in(rest)]
        return cls(text, moments, codes, figures)

    @property
    def readings(self) -> list[Moment]:
        return [moment for _, ways in self.moments for moment in ways]

    @property
    def numbers(self) -> set[Decimal]:
        """With the parts of ids, dates and times, which a person may give alone."""
        found = {Decimal(digits) for digits in re.findall(r"\d+", self.text)}
        hours = {Decimal(one.clock.hour % 12 or 12) for one in self.readings if one.clock}
        return found.union(hours, *(values for _, values in self.figures))

    @property
    def days(self) -> set[str]:
        dated = (date(one.year, *one.day) for one in self.readings if one.year and one.day)
        return {*_DAY.findall(self.text), *(day_name[one.weekday()].lower() for one in dated)}

    def gives(self, values: set[Decimal]) -> bool:
        """Hours may be told as minutes, and the reverse."""
        return any({value, value * 60, value / 60} & self.numbers for value in values)

    def gives_time(self, part_of_day: str) -> bool:
        return part_of_day in self.text or any(one.clock for one in self.readings)

    def has_code(self, code: str) -> bool:
        """However it is spaced. A telephone number may gain or lose its dialling code."""
        if "@" in code:
            return code in self.codes
        signs = re.sub(r"[\W_]", "", code)
        if signs.isdigit():
            return signs[-7:] in re.sub(r"[\W_]", "", self.text)
        spaced = r"[\W_]{0,2}".join(signs)
        return bool(re.search(rf"(?<![a-z\d]){spaced}(?!\d)", self.text))

    def mentions_code(self, code: str) -> bool:
        digits = {Decimal(run) for run in re.findall(r"\d+", code)}
        return self.has_code(code) or bool(digits and digits <= self.numbers)

    def has_moment(self, moment: Moment) -> bool:
        dated = [one for one in self.readings if one.day]
        has_day = moment.day is None or any(map(moment.shares_day, dated))
        # "The 14th" and "at 7" are read as figures.
        bare = {value for _, values in self.figures for value in values}
        has_day = has_day or bool(moment.day and moment.day[1] in bare)
        if not (clock := moment.clock):
            return has_day
        clocks = {(one.clock.hour % 12, one.clock.minute) for one in self.readings if one.clock}
        clocks |= {(int(hour) % 12, 0) for hour in bare if hour < 24}
        return has_day and (clock.hour % 12, clock.minute) in clocks


def invented(line: str, situation: Situation) -> list[str]:
    """What the assistant has said may be repeated, but not what it gave as an example."""
    heard = (_EXAMPLE.sub(" ", fold(message.text)) for message in situation.heard)
    known = Details.of(" ; ".join([situation.given, situation.said, *heard]))
    told = Details.of(_IDIOM.sub(" ", fold(line)))
    found = [
        *(code for code in told.codes if not _is_known(code, known)),
        *(text for text, ways in told.moments if not any(map(known.has_moment, ways))),
        *_figures(told, known, situation),
        *_days(told, known, situation),
        *(part for part in _PART_OF_DAY.findall(told.text) if not known.gives_time(part)),
        *_names(line, known, situation),
    ]
    return list(dict.fromkeys(found))


def asked_facts(question: str, situation: Situation) -> list[str]:
    """The facts whose names the question uses."""
    asked = stems(question)
    return [name for name in situation.facts if (own := stems(name) - _GENERAL) and own <= asked]


def _is_known(code: str, known: Details) -> bool:
    """`order-4410` and `room12` join a plain word to a known number."""
    joined = re.fullmatch(r"([a-z]{4,})[-_]?(\d+)", code)
    return known.has_code(code) or bool(joined and Decimal(joined[2]) in known.numbers)


def _figures(told: Details, known: Details, situation: Situation) -> Iterator[str]:
    """A number in words is mostly small talk, unless it stands where a given one should."""
    given = Details.of(situation.given)
    own = [max(values) for _, values in given.figures if values]
    sums = {one + other for one, other in combinations(own, 2)}
    counts = not situation.is_opening and re.search("how (?:many|much|long)", known.text)
    has_own = any(given.gives(values) for _, values in told.figures)
    for text, values in told.figures:
        if not values or known.gives(values) or values & sums:
            continue
        if re.search(r"\d", text):
            if values != {1} or (counts and not has_own):
                yield text
        elif not has_own and (counts or (values != {1} and Details.of(situation.goal).figures)):
            yield text


def _days(told: Details, known: Details, situation: Situation) -> list[str]:
    """A strange day beside the right one is small talk, or a change of mind."""
    named = set(_DAY.findall(told.text))
    short = {day for day in named if re.search(rf"\b{day[:3]}s?\b", known.text)}
    if named & (known.days | short) or any(one.day for one in told.readings):
        return []
    asked = "" if situation.is_opening else fold(situation.last_heard)
    goal = Details.of(situation.goal)
    matters = goal.days or goal.moments or re.search(r"\b(?:when|day|date)\b", asked)
    return sorted(named) if matters else []


def _names(line: str, known: Details, situation: Situation) -> list[str]:
    """Only a strange name that takes the place of the right one, or answers a request for one."""
    if _CAPITALISES_NOUNS.search(fold(line)):
        return []
    familiar = stems(known.text)
    strange = [name for name in _names_in(line) if not stems(name) <= familiar]
    if situation.is_opening:
        due, wants_name = _names_in(situation.goal), False
    else:
        question = fold(situation.last_heard)
        wants_name = bool(_WANTS_NAME.search(question))
        asked = asked_facts(question, situation) or (list(situation.facts) if wants_name else [])
        values = jsontext.dumps([situation.facts[name] for name in asked])
        due = re.findall(r"[A-ZÀ-Þ][a-zß-ÿ]{2,}", values)
        if wants_name and not due:
            due = _names_in(situation.goal)
    is_replaced = not stems(" ".join(due)) & stems(line) if due else wants_name
    return strange if is_replaced else []


def _names_in(text: str) -> list[str]:
    return [name for name in _NAME.findall(text.strip()) if not _NO_NAME.fullmatch(name)]
