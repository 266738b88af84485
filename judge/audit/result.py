"""What an audit found out about a judge."""

from typing import Literal

from conversations.base.record import Record
from conversations.model.message import Usage

Outcome = Literal["caught", "missed", "cleared", "false_alarm", "unscored"]
Status = Literal["passed", "failed", "too_few_cases"]


class Rate(Record):
    """A share, with its 95% Wilson interval. `value` is None where there were no cases."""

    count: int
    n: int
    value: float | None
    low: float
    high: float


class Thresholds(Record):
    """What a judge must reach. They are stored, so that an old audit keeps its meaning."""

    alarm_score: int
    """A score at or below this says that the transcript is faulty."""
    min_recall: float
    max_false_alarms: float
    max_unscored: float
    min_cases: int
    """Of faulty transcripts, and of clean ones."""


class RubricRow(Record):
    rubric: str
    caught: Rate
    """Of the faulty transcripts on which this rubric should fall, those on which it did."""
    false_alarms: Rate
    """Of the clean transcripts to which it applies, those on which it fell."""
    accuracy: Rate
    """Right answers on both. An unreadable verdict is a wrong one."""
    constant: float | None
    """The accuracy of the better constant answer: always praise, or always condemn."""
    unscored: int


class KindRow(Record):
    """One kind of planted fault, or of harmless edit."""

    kind: str
    description: str
    right: Rate
    """Faults caught, or clean transcripts cleared."""
    unscored: int


class CaseResult(Record):
    scenario: str
    kind: str
    faulty: bool
    should_fall: tuple[str, ...]
    scores: dict[str, int | None]
    outcome: Outcome
    problem: str = ""
    """Why a verdict is missing."""


class Audit(Record):
    judge: str
    trusted: bool
    status: Status
    verdict: str
    """One plain sentence."""
    recall: float | None
    """The share of planted faults caught. None only if none was planted."""
    recall_low: float
    recall_high: float
    false_alarm_rate: float | None
    """The share of clean transcripts on which some rubric fell."""
    false_alarm_low: float
    false_alarm_high: float
    cases: int
    faulty: int
    clean: int
    unscored: int
    """Cases left undecided by an unreadable verdict: neither a catch nor praise."""
    accuracy: Rate
    """Faults caught and clean transcripts cleared, of all cases."""
    constant: float | None
    """The accuracy of the better constant answer."""
    thresholds: Thresholds
    by_rubric: tuple[RubricRow, ...]
    by_fault: tuple[KindRow, ...]
    by_edit: tuple[KindRow, ...]
    rubrics_digest: str
    """`judge.audit.rubrics_digest` of the rubric texts and the prompt that were audited."""
    results: tuple[CaseResult, ...] = ()
    usage: Usage = Usage()
