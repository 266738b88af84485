"""Dates and times by value. dateutil reads them; the patterns here only say where they stand."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone
from functools import lru_cache
from typing import NamedTuple

from dateutil import parser

from tooljudge.conversations.text.months import with_english_months
from tooljudge.conversations.text.numbers import NUMBER_WORDS

_NAMES = parser.parserinfo()
_MONTH = rf"(?:{'|'.join(name for names in _NAMES.MONTHS for name in names)})\b\.?"
_WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?(?![\d:]|[.,]\d\d?\b| ?[ap]m\b)"
_DATE = (
    rf"(?:(?P<weekday>{_WEEKDAY}),? )?(?:the )?"
    r"(?P<date>\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d"
    rf"|(?:{_DAY}(?:\.? | of |-){_MONTH}(?! {_DAY}\b(?! [a-z]))|{_MONTH} (?:the )?{_DAY})"
    r"(?:(?:, ?| |-)\d{4})?)"
    rf"(?: \((?P<after>{_WEEKDAY})\))?"
)
_ZONES = {
    "z": 0,
    "utc": 0,
    "gmt": 0,
    "cet": 1,
    "cest": 2,
    "eet": 2,
    "eest": 3,
    "jst": 9,
    "est": -5,
    "edt": -4,
    "cdt": -5,
    "mst": -7,
    "mdt": -6,
    "pst": -8,
    "pdt": -7,
}
_CLOCK = r"\d\d?(?::\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m\b)?| ?[ap]m\b|h\d\d)"
_ZONE = rf"(?: ?(?:utc|gmt)(?=[+-]\d))?[+-]\d\d?(?::?\d\d)?| ?\(?(?:{'|'.join(_ZONES)})\b\)?"
_IN_TEXT = re.compile(
    rf"(?<![a-z\d])(?<!\d[.:/])(?:{_DATE}(?:(?:t|,? |,? at )(?P<clock>{_CLOCK})"
    # Behind a clock in prose, `-16:00` is the end of a range and no offset.
    rf"(?P<zone>(?<=:\d\d:\d\d)-\d\d:?\d\d|(?!-){_ZONE})?)?"
    rf"|(?P<alone>{_CLOCK})(?P<its_zone>(?!-)(?:{_ZONE}))?)(?!\d)",
    re.IGNORECASE,
)
_WHOLE = re.compile(
    rf"(?:{_DATE})?(?:(?:^|t|,? |,? at )(?P<clock>{_CLOCK})(?P<zone> ?(?:{_ZONE}))?)?",
    re.IGNORECASE,
)
# These words are looked up, so `(?a:` keeps `ı`, `İ` and `ſ` from matching as `i` and `s`.
_HOUR = f"(?a:{'|'.join(word for word, value in NUMBER_WORDS.items() if 1 <= value <= 12)})"
_MINUTES = {"half past": 30, "quarter past": 15, "quarter to": -15}
_MINUTES |= {"fifteen": 15, "thirty": 30, "forty-five": 45}


def _spoken_clock(found: re.Match[str]) -> str:
    hour = int(NUMBER_WORDS.get(found["hour"].lower(), found["hour"]))
    hours, minutes = divmod(60 * hour + _MINUTES.get((found["minutes"] or "").lower(), 0), 60)
    return f"{hours or 12}:{minutes:02}"


_RESPELLINGS = (
    (
        r"\b(?:a )?(?P<minutes>(?a:half past|quarter (?:past|to))) "
        rf"(?P<hour>{_HOUR}|1[0-2]|[1-9])\b",
        _spoken_clock,
    ),
    (
        rf"\b(?P<hour>{_HOUR})(?:[ -](?P<minutes>(?a:fifteen|thirty|forty-five)))?"
        r"(?: o'clock|(?= [ap]\.?m\b| in the (?:morning|afternoon|evening)\b))",
        _spoken_clock,
    ),
    (r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]", r" \1-\2-\3 "),
    (r"(?<=\d)( ?[ap])\. ?m\b\.?", r"\1m"),
    (r"(?<=\d) o'clock", ":00"),
    (r"\b(?:12(?::00)? )?(?:noon|midday)\b", "12:00 pm"),
    (r"\b(?:12(?::00)? )?midnight\b", "12:00 am"),
    (r"(?<=\d) in the morning\b", " am"),
    (r"(?<=\d) (?:in the|this) (?:afternoon|evening)\b|(?<=:\d\d) tonight\b", " pm"),
    (r"\b(\d\d?)\.(\d\d)(?= ?(?:[ap]m|uhr)\b)", r"\1:\2"),
    (rf"^({_CLOCK}(?:{_ZONE})?)(?:,| on)? (.*\d{{4}})$", r"\2 \1"),
    (rf"\b({_MONTH}) (\d\d?)-(\d\d?)\b(?!:| ?[ap]m)(, \d{{4}})?", r"\1 \2\4 to \1 \3\4"),
    (rf"(?<![\d:-])(\d\d?)-(\d\d?) ({_MONTH}(?: \d{{4}})?)", r"\1 \3 to \2 \3"),
    # In "3:30-4:30 pm" the first is in the afternoon too, and in "11-1 pm" it is not.
    (
        r"(?<![\d:-])(\d\d?)(:\d\d)?( ?- ?| to | and )(?=(\d\d?)(?::\d\d)? ?([ap]m)\b)",
        lambda m: f"{m[1]}{m[2] or ''} {m[5]} - " if int(m[1]) % 12 <= int(m[4]) % 12 else m[0],
    ),
)
# A field was written if it parses alike under both. Every day and month is valid in both.
_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 2))


class Moment(NamedTuple):
    """As much of a date and time as was written."""

    year: int | None = None
    day: tuple[int, int] | None = None
    """The month, and the day in it."""
    clock: time | None = None
    offset: timedelta | None = None

    def same_as(self, other: "Moment") -> bool:
        """Where either side has no offset, both are read as local time."""
        if (self.day is None, self.year is None) != (other.day is None, other.year is None):
            return False
        if self.offset is None or other.offset is None or None in (self.clock, other.clock):
            return self._local() == other._local()
        return self._local() - self.offset == other._local() - other.offset

    def shares_day(self, other: "Moment") -> bool:
        """The years are compared only if both give one."""
        return self.day == other.day and len({self.year, other.year} - {None}) < 2

    @property
    def instant(self) -> datetime:
        """For putting dates and times in order."""
        return self._local().replace(tzinfo=None if self.offset is None else timezone(self.offset))

    def _local(self) -> datetime:
        day = date(self.year or _DEFAULTS[0].year, *(self.day or (1, 1)))
        return datetime.combine(day, self.clock or time())


def respelled(text: str) -> str:
    """With "p.m.", "noon" and the like in the one form that the readers here know."""
    for pattern, plain in _RESPELLINGS:
        text = re.sub(pattern, plain, text, flags=re.IGNORECASE)
    return text


@lru_cache(maxsize=4096)
def read_moment(text: str) -> Moment | None:
    """None for anything else, and for `01/02/2026`, which is two different days."""
    if len(text) > 60:
        return None
    if re.match(r"\d{4}-\d\d-\d\d[T ]\d\d|\d{8}T\d\d", text.strip()):
        with suppress(ValueError):
            exact = parser.isoparse(text.strip())
            return Moment(exact.year, (exact.month, exact.day), exact.time(), exact.utcoffset())
    text = " ".join(text.split())
    found = _WHOLE.fullmatch(respelled(text).strip())
    if not found and re.match(r"\d", text):
        found = _WHOLE.fullmatch(respelled(with_english_months(text)).strip())
    readings = _readings(found, found["clock"], found["zone"]) if found and found[0] else []
    return readings[0] if len(readings) == 1 else None


def moments_in(text: str) -> Iterator[tuple[re.Match[str], list[Moment]]]:
    """Each date or time in `respelled` prose, with every way to read it."""
    for found in _IN_TEXT.finditer(text):
        clock, zone = found["clock"] or found["alone"], found["zone"] or found["its_zone"]
        yield found, _readings(found, clock, zone)


def _readings(found: re.Match[str], clock: str | None, zone: str | None) -> list[Moment]:
    try:
        moment = Moment(clock=parser.parse(clock).time(), offset=_offset(zone)) if clock else None
        days = _days(found["date"]) if found["date"] else [Moment()]
    except (ValueError, OverflowError):
        return []
    if weekday := found["weekday"] or found["after"]:
        named = _NAMES.weekday(weekday[:3])
        days = [day for day in days if day.year is None or day._local().weekday() == named]
    return [moment._replace(year=day.year, day=day.day) if moment else day for day in days]


def _days(text: str) -> list[Moment]:
    """Dots are written day first everywhere, and slashes either way."""
    is_numeric = re.fullmatch(r"\d\d?([-/.])\d\d?[-/.]\d+", text)
    orders = (False,) if not is_numeric else (True,) if is_numeric[1] == "." else (False, True)
    days = []
    for dayfirst in orders:
        one, other = (parser.parse(text, default=each, dayfirst=dayfirst) for each in _DEFAULTS)
        if one.day == other.day:
            days.append(Moment(one.year if one.year == other.year else None, (one.month, one.day)))
    return list(dict.fromkeys(days))


def _offset(zone: str | None) -> timedelta | None:
    """Not left to dateutil, which reads `UTC+1` as west of Greenwich, and names by the machine."""
    if not zone:
        return None
    name = zone.lower().strip(" ()")
    if name in _ZONES:
        return timedelta(hours=_ZONES[name])
    return parser.parse(f"00:00 {name.lstrip('utcgm')}").utcoffset()


def same_moment(expected: str, actual: str) -> bool:
    first, second = read_moment(expected), read_moment(actual)
    return first is not None and second is not None and first.same_as(second)


def clock_line(now: str) -> str:
    """How the target is told a scenario's fixed clock."""
    moment = read_moment(now)
    if moment is None or moment.year is None:
        return f"The current date and time: {now}."
    weekday = _NAMES.WEEKDAYS[moment.instant.weekday()][-1]
    day, clock = moment.instant.isoformat(timespec="minutes").split("T")
    if moment.clock is None:
        return f"Today is {weekday} {day}."
    return f"Today is {weekday} {day}, and the time is {clock}."
