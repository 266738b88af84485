"""What a judge said, and what became of it beside the rules."""

from conversations.base.record import Record


class CheckAnswer(Record):
    check: str
    passed: bool
    message: int | None = None
    quote: str = ""
    """Found in that message by code. Every failed check has one."""


class Verdict(Record):
    """One judge on one rubric of one transcript."""

    rubric: str
    score: int | None = None
    """None where the judge gave no valid verdict: a gap, never a zero."""
    reason: str = ""
    checks: tuple[CheckAnswer, ...] = ()
    problem: str = ""
    """Why there is no score."""
    raw: str = ""
    """The last reply, kept when there is no score."""


class Score(Record):
    """One rubric of one transcript, cross-checked."""

    judge: float | None = None
    """The median of the panel."""
    rules: int | None = None
    cap: int | None = None
    override: int | None = None
    final: float | None = None
    disputed: bool = False


class Scorecard(Record):
    """One transcript's final scores, and what they still wait for."""

    due: tuple[str, ...]
    """The rubrics that apply."""
    scores: dict[str, Score]
    """For each rubric that is due or overridden."""
    judge_scores: dict[str, dict[str, int]]
    """By judge, earlier ones too, then by rubric."""
    owed: tuple[tuple[str, str], ...]
    """Each judge of the panel and rubric with neither a score nor an override."""
    problem: str
    """Why the first of them that was tried has no score."""
