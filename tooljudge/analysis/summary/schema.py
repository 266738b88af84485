"""The data of a report. `report --format json` is this tree; docs/reports.md describes it."""

from typing import Literal

from pydantic import Field

from tooljudge.analysis.comparison import Comparison
from tooljudge.analysis.ranking import Ranked
from tooljudge.analysis.recommendation import Recommendation
from tooljudge.analysis.statistics import Estimate
from tooljudge.analysis.summary.agreement import LogAgreement
from tooljudge.analysis.summary.logs import LogsReport
from tooljudge.conversations.base.record import JsonObject, Record
from tooljudge.conversations.model.transcript import Protocol
from tooljudge.judge.agreement import Agreement
from tooljudge.judge.audit.result import Audit, LabelAudit
from tooljudge.judge.verdict import Answer, CheckAnswer, Method, Score
from tooljudge.rubrics.assessment import Finding, Metric
from tooljudge.runner.endpoints.base import Adaptation, ModelInfo, Sampling
from tooljudge.store.records import Stop, SuiteInfo


class Place(Record):
    """Which conversation something is about."""

    conversation: int
    model: str
    scenario: str
    variant: str
    trial: int


class Justification(Record):
    judge: str
    score: int | None
    reason: str
    evidence: tuple[CheckAnswer, ...]
    """The failed checks, with their quotes."""
    answers: tuple[Answer, ...] = ()
    """The questions that got a no, with their passages."""


class Example(Record):
    """A model's lowest score on a rubric, with the reasons for it."""

    rubric: str
    place: Place
    score: Score
    justifications: tuple[Justification, ...]
    findings: tuple[Finding, ...]
    override_note: str


class Typical(Record):
    """A conversation that shows a model's commonest mistake on a rubric."""

    place: Place
    message: int
    asked: str
    said: str
    """The reply's words. Empty where the mistake is in the calls, which `called` then holds."""
    called: str
    reason: str


class Mistakes(Record):
    """Counts of a model's plain conversations that have a score on one rubric."""

    conversations: int
    wrong: int
    serious: int
    """Of the wrong ones, those that scored 3 or less."""
    knock_on: int
    """The others that lost marks, through a mistake that belongs to another rubric."""
    cause: str = ""
    """The commonest: a check, or else `judge`, `person` or `rules`."""
    with_cause: int = 0
    typical: Typical | None = None


class Drop(Record):
    """The plain value minus the variant's, on the scenarios that were scored in both forms."""

    plain: float
    varied: float
    drop: float
    low: float
    high: float
    n: int
    upper_bound: bool = False
    """Whether `plain` or `varied` is only an upper bound."""


class VariantResult(Record):
    variant: str
    scenarios: int
    left_out: int
    """Of its scenarios, those that were not played in both forms."""
    pass_rate: Drop | None
    overall: Drop | None
    metrics: tuple[Metric, ...]


class TagResult(Record):
    pass_rate: Estimate
    overall: Estimate


class Spending(Record):
    """The target's own usage, over all variants. None where the server reported nothing."""

    replies: int
    rewritten: int
    truncated: int
    median_seconds: float | None
    """The median of each conversation's mean reply time. `p90_seconds` is its 90th percentile."""
    p90_seconds: float | None
    prompt_tokens: int | None
    completion_tokens: int | None
    cost: float | None
    unmeasured: dict[str, int]
    """For each kind of usage that is reported, how many played conversations it leaves out."""
    reasoning_tokens: int | None
    """None if no reply showed any."""
    cut_off_thinking: int
    """Of the truncated replies, those that were still thinking."""


class Gap(Record):
    """Conversations left unplayed or unjudged by the fault of one party, such as the server."""

    owner: str
    conversations: int
    example: str


class TesterFaults(Record):
    """How the tester did as this model's user, in every variant."""

    __test__ = False

    conversations: int
    """The conversations in which it spoke."""
    voided: int
    voided_rate: float
    lines: int
    asked_again: int
    """Lines whose first reply was turned down, whether or not a later one was taken."""
    fault_rate: float
    kinds: dict[str, int]
    """Every reply that was turned down, by what was wrong with it."""


class Failure(Record):
    """One way in which a model's plain conversations failed. One may fail in several."""

    cause: str
    """A check, or the rubric on which a judge or a person found the failure."""
    meaning: str
    conversations: int
    example: Place


class TurnAccuracy(Record):
    """By the rules. Each scenario weighs the same, however many turns it has."""

    turns: Estimate
    conversations: Estimate
    """The share of conversations that are right in every turn."""
    by_turn: dict[int, Estimate]
    """By the turn's number, counted from 1."""
    by_behaviour: dict[str, Estimate]
    """By the turns' tags."""


class ModelReport(Record):
    """One row of the score table. Its means cover the plain scenarios alone."""

    model: str
    run: int
    name: str
    """The model, and its run if the report has it more than once."""
    family: str | None
    size: str | None
    quantisation: str | None
    qat: bool
    overall: float | None
    overall_estimate: Estimate
    overall_lacks: tuple[str, ...]
    """Rubrics that apply and are wholly unscored, so that `overall` is not comparable."""
    rubrics: dict[str, Estimate]
    success_rate: Estimate
    pass_rate: Estimate
    pass_rate_coerced: Estimate
    """With values of the wrong type read as they were meant, such as "5" for 5."""
    pass_rate_with_format: Estimate
    well_formed: Estimate
    pass_hat_k: dict[int, Estimate]
    measures: dict[str, Estimate]
    metrics: tuple[Metric, ...]
    variants: tuple[VariantResult, ...]
    tags: dict[str, TagResult]
    error_kinds: dict[str, Estimate]
    scenarios: int
    scenarios_digest: str
    """A digest of the scenarios' suites and ids. Rows that differ in it took different tests."""
    conversations: int
    """This count and those below include every variant."""
    unscored: tuple[Gap, ...]
    findings: dict[str, int]
    """By check, the conversations in which it found something."""
    skipped_checks: dict[str, int]
    spending: Spending
    tester: TesterFaults | None
    examples: tuple[Example, ...]
    protocol: Protocol
    sampling: Sampling
    settings: JsonObject
    """Every setting that the row was played with. Empty for a row that was not played here."""
    adaptations: tuple[Adaptation, ...]
    info: ModelInfo
    failures: tuple[Failure, ...] = ()
    """The few commonest ways in which it failed."""
    mistakes: dict[str, Mistakes] = {}
    """By rubric."""
    accuracy: TurnAccuracy | None = None
    stopped: Stop | None = None
    """Set where it was stopped early. Its results then cover only what it played."""


class BaseComparison(Record):
    base: str
    model: str
    comparison: Comparison


class Dispute(Record):
    place: Place
    rubric: str
    score: Score


class JudgeReport(Record):
    judge: str
    audit: Audit | None
    """Its check or its audit, without the results of single cases."""
    method: Method = "verdict"
    standing: Literal["checked", "vouched_for", "unchecked"] = "checked"
    """`unchecked` is a judge whose check is still to come, or one of an earlier release's run."""
    against_labels: LabelAudit | None = None
    """Its latest audit against this run's labels, or else against those of other logs."""


class Judging(Record):
    judges: tuple[JudgeReport, ...]
    """Empty for a run that is scored by the rules."""
    against_rules: dict[str, Agreement]
    """By rubric, as is `panel`."""
    panel: dict[str, Agreement]
    overrides: int
    against_overrides: dict[str, Agreement]
    """By judge, including judges that have since been replaced."""
    disputed: int
    disputes: tuple[Dispute, ...]
    """The few disputes in which the judge and the rules differ most."""
    larger_judge: str | None = None
    """It answered where a judge was unsure."""
    failed: tuple[str, ...] = ()
    """The judges that were named, and failed their check."""
    rules_alone: dict[str, float] = {}
    """By rubric, the share of its scores about which no judge was asked."""


class LoggedOutcomes(Record):
    """A model's imported logs by their own outcome, and in how many we found a failure."""

    model: str
    successes: int
    successes_flagged: int
    failures: int
    failures_flagged: int
    agreement: float


class RunReport(Record):
    id: int
    label: str
    created: str
    kind: str
    status: str
    command: str
    version: str
    hardware: str
    suites: tuple[SuiteInfo, ...]
    variants: tuple[str, ...]
    trials: int
    tester: str | None
    notes: tuple[str, ...]
    judging: Judging
    logged_outcomes: tuple[LoggedOutcomes, ...]
    settings: dict[str, JsonObject]
    """The settings of the judges and the tester, by role. `adaptations` has the same keys."""
    adaptations: dict[str, tuple[Adaptation, ...]]
    file: str = Field(default="", exclude=True)
    """The export that it came from. JSON leaves it out, and so equals that of the run's store."""
    scale: int = Field(default=0, exclude=True)
    """Equal for runs whose scores can stand in one table."""


class Report(Record):
    models: tuple[ModelReport, ...]
    rubrics: dict[str, str]
    """The title of each, by id."""
    base_comparisons: tuple[BaseComparison, ...]
    runs: tuple[RunReport, ...]
    warnings: tuple[str, ...]
    remedies: dict[str, str] = {}
    """By warning, a sentence that ends in the command which would remove it."""
    ranking: tuple[Ranked, ...]
    recommended: str | None
    recommended_reason: str
    recommendation: Recommendation
    logs: LogsReport | None = None
    """Where every run is one of imported logs."""
    agreement: LogAgreement | None = None

    @property
    def measure(self) -> str:
        """What to call `success_rate`."""
        return "Agreement" if self.agreement else "Success"
