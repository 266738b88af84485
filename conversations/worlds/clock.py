"""Times that a tool took from the clock, which differ from one play to the next."""

import re
from contextlib import suppress
from datetime import UTC, datetime

from tooljudge.conversations.base.record import Json

NOW = "(now)"
_TIME = re.compile(
    r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?"
    r"|\b\d{10}(?:\d{3}|\.\d+)?\b"
)
_LEEWAY_SECONDS = 61
"""A time may have been cut to whole minutes."""


def without_clock(value: Json, began: float, ended: float) -> Json:
    """With `NOW` for each time between these two, in ISO 8601 or as a Unix time."""

    def is_now(*seconds: float) -> bool:
        return any(began - _LEEWAY_SECONDS <= one <= ended + 1 for one in seconds)

    def in_text(match: re.Match[str]) -> str:
        with suppress(ValueError, OverflowError, OSError):
            if "-" not in match[0]:
                return NOW if is_now(float(match[0]), float(match[0]) / 1000) else match[0]
            moment = datetime.fromisoformat(match[0])
            in_utc = moment.replace(tzinfo=moment.tzinfo or UTC)
            return NOW if is_now(moment.timestamp(), in_utc.timestamp()) else match[0]
        return match[0]

    if isinstance(value, dict):
        return {key: without_clock(item, began, ended) for key, item in value.items()}
    if isinstance(value, list):
        return [without_clock(item, began, ended) for item in value]
    if isinstance(value, str):
        return _TIME.sub(in_text, value)
    return NOW if type(value) in (int, float) and is_now(value, value // 1000) else value
