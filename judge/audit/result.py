"""What an audit found out about a judge."""

from typing import Literal

from tooljudge.conversations.base.record import Record
from tooljudge.conversations.model.label import Word
from tooljudge.conversations.model.message import Usage
from tooljudge.judge.verdict import Method
from tooljudge.runner.endpoints.base import Adaptation

Outcome = Literal["caught", "missed", "cleared", "false_alarm", "unscored"]
Status = Literal["passed", "failed", "too_few_cases"]
Part = Literal["suites", "logs"]
EDITION = 3
"""Raise it when the cases or the marks change. Every judge is then checked again."""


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
    """With fewer faulty or clean transcripts, as many errors are allowed as with this number."""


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
    status: Status | None = None
    """The judge's word counts only where this is `passed`. None in the first edition."""


class KindRow(Record):
    """One kind of planted fault, or of harmless edit."""

    kind: str
    description: str
    right: Rate
    """Faults caught, or clean transcripts cleared."""
    unscored: int
    caught_by_rules: int | None = None
    """How many of these the rules catch without a judge. None in the first edition."""


class CaseResult(Record):
    scenario: str
    kind: str
    faulty: bool
    should_fall: tuple[str, ...]
    scores: dict[str, int | None]
    outcome: Outcome
    problem: str = ""
    """Why a verdict is missing."""
    caught_by_rules: bool = False
    rules_alone: tuple[str, ...] = ()
    """The rubrics about which the second edition asked the judge nothing."""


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
    edition: int = 1
    """The first has none of the rates below."""
    subtle_recall: Rate | None = None
    """Of the faults that only a reader can see, those caught. This and the next rate decide."""
    paraphrase_alarms: Rate | None = None
    """Of the clean cases, those marked down: on suites for their wording, on logs for anything."""
    rules_recall: Rate | None = None
    """Of all faults, those that the rules catch without a judge."""
    own_recall: Rate | None = None
    """Of the faults that the rules miss, those that the judge caught."""
    method: Method = "verdict"
    calibration: dict[str, float] = {}
    """By question, the thresholds that suited this judge better on cases that are not reported."""
    adaptations: tuple[Adaptation, ...] = ()
    """What was changed in the requests for this judge's server."""
    part: Part = "suites"
    logs: "Audit | None" = None
    """The part for logs, where `audit` gives both. Each part is stored on its own."""


class Kappa(Record):
    """With its 95% interval. None unless there are both good and bad conversations."""

    value: float | None = None
    low: float | None = None
    high: float | None = None


class LabelledCase(Record):
    conversation: int
    scenario: str
    label: Word
    note: str
    judge_failed: bool | None
    """None where it gave no valid verdict."""
    reason: str
    rules_failed: bool


class LabelAudit(Record):
    """A judge's own verdicts against the labels and rewards of one run."""

    judge: str
    run: int
    part: Part
    method: Method
    rubrics_digest: str
    trusted: bool
    """Whether it met the marks. That is shown beside its scores, and its check still decides."""
    status: Status
    cases: int
    rewards: int
    """Of the cases, those in which a reward stands in for a label."""
    unscored: int
    caught: Rate
    false_alarms: Rate
    kappa: Kappa
    caught_with_rules: Rate
    false_alarms_with_rules: Rate
    disagreements: tuple[LabelledCase, ...]
    thresholds: dict[str, float] | None = None
    """By question, where this audit set them."""
    tuned_on: tuple[int, ...] = ()
    """The conversations that set the thresholds in use. They are not among the cases."""
