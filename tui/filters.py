"""Which of a run's conversations the review lists, and in what order."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tooljudge.conversations.base.record import digest_of
from tooljudge.judge.verdict import Score
from tooljudge.store.reader import Listed

QUEUE, SAMPLE = "queue", "sample"
STATES = {
    "": "All",
    "failed": "Failed",
    "disputed": "Disputed",
    "open": "Open",
    "unscored": "Unscored",
    "passed": "Succeeded",
    QUEUE: "Dispute queue",
    SAMPLE: "Sample to label",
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
    conversation: int | None = None
    """Where the cursor starts."""


class ReviewEntry(NamedTuple):
    listed: Listed
    rubric: str
    """The rubric under review. Empty where the entry is the whole conversation."""

    @property
    def scores(self) -> list[Score]:
        """The rubric's score, or else all of the conversation's scores."""
        return [score for key, score in self.listed.scores.items() if self.rubric in ("", key)]

    @property
    def lowest(self) -> float | None:
        return min((score.final for score in self.scores if score.final is not None), default=None)

    @property
    def is_disputed(self) -> bool:
        return any(score.disputed for score in self.scores)


def entries(listing: Sequence[Listed], wanted: Filter, found: Container[int]) -> list[ReviewEntry]:
    """Lowest score first, or widest dispute first. `found` holds the matches of the search."""
    words = wanted.search.casefold()
    kept = (
        listed
        for listed in listing
        if wanted.model in ("", listed.model)
        and (not wanted.rubric or wanted.rubric in listed.scores)
        and (not wanted.tag or wanted.tag in listed.tags)
        and wanted.variant in ("", listed.variant or PLAIN)
        and (not words or listed.id in found or words in listed.scenario.casefold())
    )
    if wanted.state == QUEUE:
        disputes = [
            ReviewEntry(listed, rubric)
            for listed in kept
            for rubric, score in listed.scores.items()
            if score.disputed and score.override is None and wanted.rubric in ("", rubric)
        ]
        return sorted(disputes, key=_gap, reverse=True)
    if wanted.state == SAMPLE:
        return [ReviewEntry(one, "") for one in sorted(kept, key=_lot) if one.played]
    whole = (ReviewEntry(listed, wanted.rubric) for listed in kept)
    return sorted((entry for entry in whole if _is_in(wanted.state, entry)), key=_badness)


def _lot(listed: Listed) -> str:
    """The same in every session, and blind to the scores, so that any start is a fair sample."""
    return digest_of(listed.model, listed.scenario, listed.variant, str(listed.trial))


def _is_in(state: str, entry: ReviewEntry) -> bool:
    match state:
        case "failed" | "passed":
            return entry.listed.succeeded is (state == "passed")
        case "disputed":
            return entry.is_disputed
        case "open":
            return entry.listed.succeeded is None and not entry.listed.unscored
        case "unscored":
            return entry.lowest is None if entry.rubric else entry.listed.unscored
    return True


def _badness(entry: ReviewEntry) -> tuple[bool, float, bool]:
    """A missing score is not a low score, so unscored conversations come last."""
    score = entry.lowest
    return score is None, score or 0, entry.listed.succeeded is not False


def _gap(entry: ReviewEntry) -> float:
    score = entry.listed.scores[entry.rubric]
    return abs((score.judge or 0) - (score.rules or 0))
