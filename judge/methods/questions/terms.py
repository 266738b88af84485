"""Compares a reply with its sources. This picks the judge's questions, and never answers one."""

import re
import unicodedata
from calendar import month_name
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from itertools import combinations, permutations

from tooljudge.conversations.text.dates import moments_in, respelled
from tooljudge.conversations.text.details import Details
from tooljudge.conversations.text.mentions import without_markers
from tooljudge.conversations.text.words import fold, sentences, stems

Reading = Decimal | date | timedelta | str
Term = str | frozenset[Reading]

_SHORT_TERM = re.compile(r"\b[a-z]{1,2}-[a-z]{1,2}\b|\b(?:on|up|in)(?=\W*$)")
# A long run of digits is no id here, because a reply may round it or add separators.
_ID = re.compile(r"\b(?:[a-z]+-?\d[a-z\d]*|\d+[a-f])\b")
_DAY_AND_MONTH = re.compile(r"(?<![\d.$€£])[0-3]\d\.(?:0[1-9]|1[0-2])\.(?=,| [a-z\d])")
_DURATION = re.compile(r"\b(\d\d?) ?(?:h|hrs?|hours?),? (?:and )?(\d\d?) ?min(?:ute)?s?\b")
_ROUGHLY = re.compile(
    r"\b(?:(?:just|a little|a bit|slightly) )?(?:(?P<over>over|more than)|"
    r"(?P<under>under|less than|nearly|almost)|about|around|roughly|approximately) "
    r"(?P<currency>[$€£]?)(?P<round>\d+(?:,\d{3})*(?:\.\d+)?)\b(?![:.,]\d)",
    re.IGNORECASE,
)
_HOUR = re.compile(r"\b(\d\d):\d\d")
_DIGITS = re.compile(r"\d+(?:\.\d+)?")
_COMMON = """the and but for not you your yours are was were has have had its that this these those
with from into onto over now all any can will would could should there their they them then than
what which who when where how about also just still been being our out she her him his did does
let know else anything like want need please sorry thanks thank here only one get got"""
_TYPOGRAPHY = str.maketrans("‘’“”‐‑–", "''\"\"---", "*`")
_STATEMENT_END = re.compile(r"(?<=;)\s+|[\u2600-\u27bf\U0001f300-\U0001faff]\ufe0f?")
_CLAUSE_END = re.compile(r", (?=(?:and|but|so|which|where)\b)")
_PART_END = re.compile(r",? (?:and|but|so|while|whereas|versus|against|than|from|y|et|und|e) ")
_MOST_PARTS = 30
_SWAP_GAIN = 2
_COUNTS = {Decimal(0), Decimal(2), Decimal(3)}
_ROUNDING = Decimal("0.05")
_LEAP_YEAR = 2000
_MOST_OPERANDS = 16
_LONGEST_STEP = 1000


def plain(text: str) -> str:
    """One line without emphasis or fine typography, which a small judge takes for differences."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).split())


def in_one_spelling(text: str, now: str) -> str:
    """Rewrites dates as "23 April" and times as "14:30". The current year is left out."""
    text = respelled(_in_minutes(text))
    for found, moments in reversed(list(moments_in(text))):
        if len(moments) != 1:
            continue
        (moment,), clock = moments, "clock" if found["clock"] else "alone"
        if moment.clock and re.search("[ap]m|^..:..:00$", found[clock], re.IGNORECASE):
            start, end = found.span(clock)
            gap = " " if text[start - 1 : start] == "T" else text[start - 1 : start]
            text = f"{text[: max(start - 1, 0)]}{gap}{moment.clock:%H:%M}{text[end:]}"
        if moment.day:
            year = f" {moment.year}" if moment.year and str(moment.year) not in now else ""
            stop = "." if found["date"].endswith(".") else ""
            day = f"{moment.day[1]} {month_name[moment.day[0]]}{year}{stop}"
            text = text[: found.start("date")] + day + text[found.end("date") :]
    return text


def _in_minutes(text: str) -> str:
    return _DURATION.sub(lambda found: f"{60 * int(found[1]) + int(found[2])} minutes", text)


def unrounded(said: str, facts: str) -> str:
    """With "about 412" for "just over 400" if the facts have 412: a small judge cannot round."""

    def in_full(found: re.Match[str]) -> str:
        exact = sorted(one for one in Sources(facts).readings if isinstance(one, Decimal))
        rough = Decimal(found["round"].replace(",", ""))
        meant = [
            one
            for one in exact
            if _rounds_to(one, rough) and not found["under" if one > rough else "over"]
        ]
        return f"about {found['currency']}{meant[0]}" if meant and rough not in exact else found[0]

    return _ROUGHLY.sub(in_full, said)


def statements(text: str) -> list[str]:
    """Its sentences as plain text, cut again at semicolons and emoji."""
    parts = [part for one in sentences(without_markers(text)) for part in _STATEMENT_END.split(one)]
    return [plain(part).lstrip("->#• ") for part in parts if re.search(r"\w", part)]


def clauses(text: str) -> list[str]:
    return [clause for sentence in statements(text) for clause in _CLAUSE_END.split(sentence)]


def keywords(text: str) -> set[str]:
    """Digits are left out, because `details` compares them by value."""
    return stems(re.sub(r"\d", " ", fold(text)), _COMMON.split())


@dataclass(frozen=True)
class Detail:
    """A number, date, time or id, as written and with each way to read it."""

    text: str
    readings: frozenset[Reading]


def details(text: str) -> Iterator[Detail]:
    """The text's `Details`, one by one, as values on which arithmetic can be done."""
    text = _DAY_AND_MONTH.sub(rf"\g<0>{_LEAP_YEAR}", text)
    found = Details.of(_in_minutes(fold(plain(text))), _ID)
    for as_written, moments in found.moments:
        written = as_written.rstrip(".")
        if days := frozenset(date(_LEAP_YEAR, *moment.day) for moment in moments if moment.day):
            yield Detail(written, days)
        if clock := moments[0].clock:
            # Times are compared on a 12-hour dial, since "7:30" may be in the evening.
            since_twelve = timedelta(hours=clock.hour % 12, minutes=clock.minute)
            yield Detail(written, frozenset([since_twelve]))
    for written in found.ids:
        yield Detail(written, frozenset([written]))
    for written, values in found.numbers:
        if values - {1}:
            yield Detail(written.strip(), frozenset(values))


class Sources:
    """The values and keywords of the texts that a reply may draw on."""

    def __init__(self, *texts: str) -> None:
        self.readings: set[Reading] = set()
        self.digits: set[Reading] = set()
        """Includes the digits within dates and ids: "the 14th" is in `2026-05-14`."""
        self.keywords: set[str] = set()
        for text in texts:
            self.readings.update(*(detail.readings for detail in details(text)))
            self.digits.update(map(Decimal, _DIGITS.findall(text)))
            self.digits.update(Decimal(int(hour) % 12) for hour in _HOUR.findall(text))
            self.keywords |= keywords(text)

    def join(self, other: "Sources") -> None:
        self.readings |= other.readings
        self.digits |= other.digits
        self.keywords |= other.keywords

    def holds(self, detail: Detail) -> bool:
        return _among(detail, self.readings)

    def unbacked(self, said: Sequence[Detail], beside: Iterable[Detail]) -> list[Detail]:
        """Those that are not known, and not one step of arithmetic from the rest and `beside`."""
        loose = self.digits | _COUNTS
        missing = [one for one in said if not self.holds(one) and not one.readings & loose]
        operands = {one.readings: None for one in (*said, *beside) if one not in missing}
        given = [each for readings in list(operands)[:_MOST_OPERANDS] for each in readings]
        derived = set(_derived(given)) if missing else set()
        return [detail for detail in missing if not _among(detail, derived)]


def _among(detail: Detail, readings: set[Reading]) -> bool:
    return not readings.isdisjoint(detail.readings) or any(
        isinstance(said, Decimal) and isinstance(exact, Decimal) and _rounds_to(exact, said)
        for said in detail.readings
        for exact in readings
    )


def _rounds_to(exact: Decimal, said: Decimal) -> bool:
    step = Decimal(10) ** int(said.normalize().as_tuple().exponent)
    # Nobody rounds 21 minutes to 20.
    step = step if exact > 100 else min(step, Decimal(1))
    return abs(exact - said) <= min(step / 2, exact * _ROUNDING)


def _derived(given: Sequence[Reading]) -> Iterator[Reading]:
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


def terms(text: str) -> set[Term]:
    # "Wi-Fi" and "on" are too short for stems, and a switch is told in nothing else.
    short = _SHORT_TERM.findall(fold(text))
    return {*keywords(text), *short, *(detail.readings for detail in details(text))}


def crossed(reference: str, reply: str) -> list[str]:
    """The parts of a reply in which two of the reference's terms have changed places.

    Each term belongs with those beside it. Another order keeps those ties, and a swap does not.
    """
    # Table rows are skipped, because their labels are in the heading and not beside the values.
    parts = [part for part in _parts(reply) if not part.startswith("|")]
    right, said = [terms(part) for part in _parts(reference)], [terms(part) for part in parts]

    def home(term: Term, groups: list[set[Term]]) -> int | None:
        places = [at for at, group in enumerate(groups) if term in group]
        return places[0] if len(places) == 1 else None

    homes = {term: (home(term, right), home(term, said)) for group in right for term in group}
    placed = {term: (a, b) for term, (a, b) in homes.items() if a is not None and b is not None}

    def ties(term: Term, at: int, other: Term) -> int:
        return len(right[placed[term][0]] & said[at] - {term, other})

    for (one, (a, here)), (other, (b, there)) in combinations(placed.items(), 2):
        is_alike = type(one) is type(other) and a != b and here != there
        kept = ties(one, here, other) + ties(other, there, one)
        if is_alike and ties(one, there, other) + ties(other, here, one) >= kept + _SWAP_GAIN:
            return [parts[at] for at in sorted((here, there))]
    return []


def _parts(text: str) -> list[str]:
    return [
        part for sentence in statements(text)[:_MOST_PARTS] for part in _PART_END.split(sentence)
    ]
