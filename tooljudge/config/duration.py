"""A length of time, as people type it."""

import re
from typing import Any

from pydantic_core import PydanticCustomError

_UNITS = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3600),
    **dict.fromkeys(("d", "day", "days"), 86_400),
}
_PART = r"([0-9]{1,9}(?:\.[0-9]{1,9})?)\s*([a-z]+)\s*"


def seconds_in(text: str) -> float:
    """Returns zero if the text is not a duration."""
    if not re.fullmatch(f"(?:{_PART})+", text := text.lower()):
        return 0
    parts = re.findall(_PART, text)
    if any(unit not in _UNITS for _, unit in parts):
        return 0
    return sum(float(number) * _UNITS[unit] for number, unit in parts)


def checked_duration(given: Any) -> str:
    """Requires a unit, because a bare 2 could be hours or seconds."""
    if seconds_in(text := str(given).strip()):
        return text
    raise PydanticCustomError("duration", "Give a time with its unit, such as 2h, 1h30m or 90s")
