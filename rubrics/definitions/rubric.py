"""A rubric: one question that the judge answers about a transcript."""

from pydantic import Field

from conversations.base.record import Record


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
