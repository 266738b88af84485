"""Which of a run's conversations the review lists, and in what order."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tooljudge.store.reader import Listed

QUEUE = "queue"
STATES = {
    "": "All",
    "failed": "Failed",
    "disputed": "Disputed",
    "unscored": "Unscored",
    "passed": "Passed",
    QUEUE: "Dispute queue",
}
PLAIN = "plain"


@dataclass(frozen=True)
class Filter:
    """An empty field lets everything through."""

    state: str = ""
    model: str = ""
    rubric: str = ""
    tag: str = ""
    variant: str = ""
    search: str = ""


class Entry(NamedTuple):
    row: Listed
    rubric: str
    """The one under review. Empty where the entry is the whole conversation."""


def shown_score(entry: Entry) -> float | None:
    """The rubric's final score, or else the conversation's lowest."""
    if entry.rubric:
        score = entry.row.scores.get(entry.rubric)
        return score.final if score else None
    finals = [score.final for score in entry.row.scores.values() if score.final is not None]
    return min(finals, default=None)


def is_disputed(entry: Entry) -> bool:
    scores = entry.row.scores
    return any(score.disputed for key, score in scores.items() if entry.rubric in ("", key))


def entries(rows: Sequence[Listed], wanted: Filter, found: Container[int]) -> list[Entry]:
    """Worst first, or in the queue widest first. `found` has those whose text holds the search."""
    words = wanted.search.casefold()
    kept = (
        row
        for row in rows
        if wanted.model in ("", row.model)
        and (not wanted.rubric or wanted.rubric in row.scores)
        and (not wanted.tag or wanted.tag in row.tags)
        and wanted.variant in ("", row.variant or PLAIN)
        and (not words or row.id in found or words in row.scenario.casefold())
    )
    if wanted.state == QUEUE:
        disputes = [
            Entry(row, rubric)
            for row in kept
            for rubric, score in row.scores.items()
            if score.disputed and score.override is None and wanted.rubric in ("", rubric)
        ]
        return sorted(disputes, key=_gap, reverse=True)
    listed = (Entry(row, wanted.rubric) for row in kept)
    return sorted((entry for entry in listed if _is_in(wanted.state, entry)), key=_badness)


def _is_in(state: str, entry: Entry) -> bool:
    match state:
        case "failed" | "passed":
            return entry.row.passed is (state == "passed")
        case "disputed":
            return is_disputed(entry)
        case "unscored":
            return shown_score(entry) is None if entry.rubric else entry.row.unscored
    return True


def _badness(entry: Entry) -> tuple[bool, float, bool]:
    """No score is not a low score, so those come last."""
    score = shown_score(entry)
    return score is None, score or 0, entry.row.passed is not False


def _gap(entry: Entry) -> float:
    score = entry.row.scores[entry.rubric]
    return abs((score.judge or 0) - (score.rules or 0))
