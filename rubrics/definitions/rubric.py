"""A rubric: one question that the judge answers about a transcript."""

from typing import Literal

from pydantic import Field

from tooljudge.conversations.base.record import Record

Subject = Literal[
    "conversation",
    "log",
    "reply",
    "answer",
    "talk",
    "question",
    "clash",
    "swap",
    "detail",
    "claim",
    "fact",
    "setback",  # A refusal is due, or a tool failed and no later call made up for it.
    "error",
    "recovery",
]


class Question(Record):
    """What the questions method asks about each passage of one kind. docs/judge.md lists them."""

    ask: str
    """Yes is the good behaviour. `{}` stands for the words that a passage points at."""
    about: Subject = "conversation"
    score: int = Field(default=2, ge=0, le=4)
    """The most that the rubric can get after a no."""
    threshold: float = Field(default=0.5, gt=0, lt=1)
    """A lower probability of yes is a no, until the judge's audit finds a better figure."""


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
