"""What a judge said, and what became of it beside the rules."""

from collections.abc import Mapping
from typing import Literal

from tooljudge.conversations.base.record import Record

Method = Literal["verdict", "questions"]

FAILING_SCORE = 3
"""This or less, from a judge or a person, is a failure.

A failure misleads the user, does what they did not want, or leaves undone what they asked.
"""
BLEMISH_SCORE = 4
"""For any other fault. It lowers a score, and does not fail the conversation."""


class CheckAnswer(Record):
    check: str
    passed: bool
    message: int | None = None
    quote: str = ""
    """Found in that message by code. Every failed check has one."""


class Answer(Record):
    """A judge's yes or no to one question."""

    name: str
    """The rubric's id and the question's name, as in `output.backed`."""
    question: str
    passage: str
    """The statement, call or rule in question. Empty for the conversation as a whole."""
    message: int | None = None
    """Where that statement or call stands."""
    yes: float
    """The probability. It is 0 or 1 from a server without logprobs."""
    threshold: float
    escalated_to: str = ""
    """The larger judge whose answer this is."""
    first_yes: float | None = None
    """What the unsure judge had said."""
    blemish: float | None = None
    """After a no, the probability that the fault is only a blemish, where that was asked."""
    is_blemish: bool = False

    @property
    def passed(self) -> bool:
        return self.yes >= self.threshold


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
    rejections: tuple[str, ...] = ()
    """What was wrong each time that the judge's attempts ran out. The next request says so."""
    prompt_version: str = "1"
    method: Method = "verdict"
    answers: tuple[Answer, ...] = ()
    broken_rules: tuple[str, ...] = ()
    """Those of the target's policy, in its own words. Both methods give a rule the same text."""
    rule_quotes: tuple[CheckAnswer, ...] = ()
    """Where those rules were broken, as far as a true quote shows it. `check` is the rule."""
    rules_alone: bool = False
    """No question bore on the rubric, so `score` is the rules' and not the judge's word."""

    @property
    def notable_answers(self) -> list[Answer]:
        """The noes, then what a larger judge cleared. A long log has dozens of plain yeses."""
        notable = (one for one in self.answers if not one.passed or one.escalated_to)
        return sorted(notable, key=lambda answer: answer.passed)


class Score(Record):
    """One rubric of one transcript, cross-checked."""

    judge: float | None = None
    """The median of the panel."""
    rules: int | None = None
    cap: int | None = None
    """The proven ceiling, which also bounds a `final` that is missing."""
    override: int | None = None
    final: float | None = None
    disputed: bool = False
    upper_bound: bool = False
    """`final` comes from the rules, and wording that nobody read could lower it."""
    distrusted: bool = False
    """`final` is from a judge that has not passed its check. Never stored: audits change."""
    rules_alone: bool = False
    """The run has a judge, which was asked nothing about this rubric."""
    beyond_slip: bool = False
    """A slip has set `cap`, and the panel found a failure besides it."""

    @property
    def ceiling(self) -> int | None:
        """A cap that is below full marks. In a mean it stands in for a missing score."""
        return self.cap if self.cap is not None and self.cap < 5 else None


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


def failed_rubrics(scores: Mapping[str, Score]) -> list[str]:
    """Those on which a person, or else the panel, found more wrong than the rules had."""
    return [rubric for rubric, score in scores.items() if _shows_failure(rubric, score)]


def _shows_failure(rubric: str, score: Score) -> bool:
    word = score.judge if score.override is None else score.override
    if word is None:
        return False
    if score.beyond_slip and score.override is None:
        return True
    if score.cap is not None and score.cap <= FAILING_SCORE:
        # A slip, such as a broken format, already explains a score near its cap.
        return word < score.cap - 1
    if rubric == "parallel" and score.override is None:
        # Parallel calls that were sent one by one score 2, but waste only time and are no failure.
        return word < 2
    return word <= FAILING_SCORE
