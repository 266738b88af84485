"""Dates by value, where their spelling leaves no doubt."""

import re
from datetime import date, datetime

_ORDINAL = re.compile(r"(?<=\d)(st|nd|rd|th)\b")
_SPELLINGS = ("%Y/%m/%d", "%d %B %Y", "%B %d %Y", "%d %b %Y", "%b %d %Y")
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_YEAR = re.compile(r"\b\d{4}\b")


def read_moment(text: str) -> date | datetime | None:
    """None for anything else, and for `01/02/2026`, which is two different days."""
    text = text.strip()
    if len(text) > 40 or not _YEAR.search(text):
        return None
    if _ISO_DAY.match(text):
        try:
            return date.fromisoformat(text) if len(text) == 10 else datetime.fromisoformat(text)
        except ValueError:
            return None
    plain = " ".join(_ORDINAL.sub("", text).replace(",", " ").split())
    for spelling in _SPELLINGS:
        try:
            return datetime.strptime(plain, spelling).date()
        except ValueError:
            continue
    return None


def same_moment(expected: str, actual: str) -> bool:
    """Where either side has no offset, both are read as local time."""
    first, second = read_moment(expected), read_moment(actual)
    if first is None or second is None:
        return False
    if isinstance(first, datetime) and isinstance(second, datetime):
        if first.tzinfo is None or second.tzinfo is None:
            return first.replace(tzinfo=None) == second.replace(tzinfo=None)
        return first == second
    return _as_day(first) == _as_day(second)


def _as_day(moment: date | datetime) -> date | datetime:
    midnight = isinstance(moment, datetime) and moment.time() == datetime.min.time()
    return moment.date() if isinstance(moment, datetime) and midnight else moment


def clock_line(now: str) -> str:
    """How the target is told a scenario's fixed clock."""
    moment = read_moment(now)
    if moment is None:
        return f"The current date and time: {now}."
    weekday = ("Mon", "Tues", "Wednes", "Thurs", "Fri", "Satur", "Sun")[moment.weekday()] + "day"
    if not isinstance(moment, datetime):
        return f"Today is {weekday} {moment.isoformat()}."
    day, time = moment.isoformat(timespec="minutes").split("T")
    return f"Today is {weekday} {day}, and the time is {time}."
