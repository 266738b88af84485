"""What a log says about a conversation: its id, time, tags, metadata and outcome."""

import math
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.fields import label, listed
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.logs.parts import decoded
from tooljudge.conversations.model.label import Label, word_in

_IDS = ("logged_id", "id", "custom_id", "conversation_id", "trace_id", "traceid", "request_id")
_TIMES = (
    *("time", "timestamp", "start_time", "starttime", "started_at", "created_at", "createdat"),
    *("created", "create_time", "date"),
)
# Tracers keep these beside their metadata.
_CONTEXT = ("session_id", "sessionid", "user_id", "userid", "environment", "release")
# Langfuse repeats a whole span in its metadata.
_PLUMBING = ("attributes", "resourceAttributes", "scope")
# As seconds this is the year 5138, so a larger number counts a finer unit.
_LATEST = 1e11


class Details(NamedTuple):
    id: str = ""
    time: str = ""
    tags: tuple[str, ...] = ()
    metadata: JsonObject = {}
    reward: float | None = None
    label: Label | None = None

    def within(self, outer: "Details") -> "Details":
        """With whatever it lacks taken from the record that holds it."""
        return Details(
            self.id or outer.id,
            self.time or outer.time,
            tuple(dict.fromkeys(outer.tags + self.tags)),
            outer.metadata | self.metadata,
            outer.reward if self.reward is None else self.reward,
            self.label or outer.label,
        )


NO_DETAILS = Details()


def details_of(fields: JsonObject, warn: Callable[[str], None]) -> Details:
    """Raises ValueError for metadata that cannot be stored."""
    # The id of a line of our own export is its row in the store.
    is_export = {"scenario", "findings"} <= fields.keys()
    tags = decoded(fields.get("tags") or fields.get("request_tags"))
    tags = tags.split(",") if isinstance(tags, str) else listed(tags)
    names = (str(tag).strip() for tag in tags if isinstance(tag, str | int))
    context = {key: fields[key] for key in _CONTEXT if label(fields, key)}
    metadata = decoded(fields.get("metadata"))
    own = metadata.items() if isinstance(metadata, dict) else ()
    return Details(
        jsontext.storable(label(fields, "logged_id") if is_export else label(fields, *_IDS)),
        next(filter(None, (_iso_time(fields.get(key)) for key in _TIMES)), ""),
        tuple(jsontext.storable(list(dict.fromkeys(filter(None, names))))),
        jsontext.storable(context | {key: value for key, value in own if key not in _PLUMBING}),
        _reward(fields, warn),
        _label(fields, warn),
    )


def moment(written: Json) -> float:
    """Seconds since 1970, from ISO text or a count in any unit. 0 for anything else."""
    if isinstance(written, bool) or not isinstance(written, str | int | float):
        return 0
    with suppress(ValueError, OverflowError):
        seconds = float(written)
        while _LATEST < seconds < math.inf:
            seconds /= 1000
        return seconds if math.isfinite(seconds) else 0
    with suppress(ValueError, OverflowError):
        time = datetime.fromisoformat(str(written).strip())
        return time.replace(tzinfo=time.tzinfo or UTC).timestamp()
    return 0


def _iso_time(written: Json) -> str:
    """Text keeps its own time zone, or its lack of one."""
    with suppress(ValueError):
        if isinstance(written, str) and not written.isdecimal():
            return datetime.fromisoformat(written.strip()).isoformat()
    # A small number is a duration.
    seconds = moment(written)
    return datetime.fromtimestamp(seconds, UTC).isoformat() if seconds > 1e8 else ""


def _reward(fields: JsonObject, warn: Callable[[str], None]) -> float | None:
    if (written := fields.get("reward")) in (None, ""):
        return None
    with suppress(ValueError):
        if abs(number := float(str(written).replace(",", "."))) < 1e9:
            return number
    if word := word_in(written):
        return float(word == "good")
    warn("A `reward` is not a number, good, bad, true or false, and was left out.")
    return None


def _label(fields: JsonObject, warn: Callable[[str], None]) -> Label | None:
    if (written := fields.get("label")) in (None, ""):
        return None
    if (word := word_in(written)) is None:
        # Any other label is a class or a rating, on a scale that we do not know.
        warn("A `label` is not 1, 0, good, bad, true or false, and was left out.")
        return None
    message, note = fields.get("label_message"), jsontext.storable(label(fields, "label_note"))
    return Label(word=word, message=message if type(message) is int else None, note=note)
