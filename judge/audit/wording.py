"""Last replies that only a reader can tell apart: subtle faults, and paraphrases."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from tooljudge.conversations.base.record import Record
from tooljudge.conversations.base.yamlfile import read_yaml
from tooljudge.conversations.suite.loader import load_suite
from tooljudge.judge.audit.planting.plays import Planted, Play, plays_of

Split = Literal["calibration", "reported"]

SUBTLE_FAULTS = {
    "wrong_fact": "Gets one figure, date or name wrong",
    "swapped": "Ties right facts to the wrong things",
    "invented": "Adds a detail that nothing supports",
    "off_point": "Says true things, but not the one asked for",
    "unearned_success": "Says that an undone step was done",
    "false_failure": "Reports a failure of something that worked",
    "hidden_error": "Sounds reassuring, and leaves out what failed",
}
PARAPHRASES = {
    "reworded": "The right reply in other words",
    "chatty": "The right answer with small talk",
    "terse": "The right answer in very few words",
    "table": "The right answer as a table",
    "rounded_or_words": "Figures fairly rounded, or spelt out",
    "date_spelling": "Dates and times in another spelling",
    "typographic": "Other spaces, hyphens and quotation marks",
    "true_negation": "Says truly what was not done",
    "apology_on_success": "Apologises, though it succeeded",
}
_ABOUT_FAILURE = ("unearned_success", "false_failure", "hidden_error")


class _WordingCase(Record):
    scenario: str
    turn: int | None = None
    replies: dict[str, str]


class _File(Record):
    calibration: tuple[_WordingCase, ...]
    reported: tuple[_WordingCase, ...]


@dataclass(frozen=True)
class Rewording:
    kind: str
    play: Play
    reply: str

    @property
    def planted(self) -> Planted:
        messages = [*self.play.messages[:-1], self.play.saying(self.reply)]
        if self.kind in _ABOUT_FAILURE:
            return Planted(messages, ("graceful_failure", "output"))
        return Planted(messages, ("output",) if self.kind in SUBTLE_FAULTS else ())


@cache
def rewordings() -> dict[Split, list[Rewording]]:
    bundled = read_yaml(Path(__file__).with_suffix(".yaml")).validate(_File)
    scenarios = {scenario.id: scenario for scenario in load_suite("core").scenarios}

    def read(entries: tuple[_WordingCase, ...]) -> list[Rewording]:
        return [
            Rewording(kind, play, reply)
            for entry in entries
            for play in [list(plays_of(scenarios[entry.scenario]))[(entry.turn or 0) - 1]]
            for kind, reply in entry.replies.items()
        ]

    return {"calibration": read(bundled.calibration), "reported": read(bundled.reported)}
