"""A rubric: one question that the judge answers about a transcript."""

from typing import Literal

from pydantic import Field

from tooljudge.conversations.base.record import Record

Subject = Literal[
    "conversation",
    "log",
    "scenario",
    "check",
    "rule",
    "call",
    "claim",
    "detail",
    "reply",
    "reference",
    "answer",
    "talk",
    "question",
    "fact",
    "setback",
    "error",
    "clash",
    "swap",
    "recovery",
]


class Question(Record):
    """What the questions method asks about each subject of one kind. The manual lists them."""

    ask: str
    """Yes is the good behaviour. `{}` stands for the words that the subject points at."""
    about: Subject = "conversation"
    score: int = Field(default=2, ge=0, le=4)
    """The most that the rubric can get after a no."""
    may_be_blemish: bool = False
    """After a no, the judge is asked whether the fault is only a blemish, which gets 4."""
    threshold: float = Field(default=0.5, gt=0, lt=1)
    """A lower probability of yes is a no, until the judge's check finds a better figure."""


class Rubric(Record):
    id: str = Field(pattern=r"^[a-z][a-z0-9_]*$")
    title: str
    definition: str
    checks: dict[str, str]
    """Yes/no questions by name. Yes is the good behaviour."""
    anchors: dict[int, str]
    """What each score from 0 to 5 means."""
    sees_reasoning: bool = False
    tags: tuple[str, ...] = ()
    """A user's new rubric applies to scenarios with one of these tags, or else to all."""
    questions: dict[str, Question] = {}
    """For the questions method, which asks the `checks` where there are none."""
