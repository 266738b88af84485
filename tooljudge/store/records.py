"""What the store gives back."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.record import JsonObject, Record, digest_of
from tooljudge.conversations.model.label import Label, Word
from tooljudge.conversations.model.message import Usage
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.model.transcript import Conduct, Fault, Protocol, Transcript
from tooljudge.judge.audit.result import Audit, LabelAudit, Part
from tooljudge.judge.audit.trust import Trust, part_of
from tooljudge.judge.success import succeeded, without_judge
from tooljudge.judge.verdict import Method, Score, Verdict
from tooljudge.rubrics.assessment import RULES_VERSION, Assessment, Finding
from tooljudge.rubrics.definitions.rubric import Rubric
from tooljudge.runner.endpoints.base import Adaptation, ModelInfo, Sampling
from tooljudge.runner.endpoints.settings import EndpointSettings


class Stop(Record):
    """Why a target was stopped before it had played everything."""

    reason: Literal["worse", "too_large", "settled", "budget", "unknown"]
    than: str | None = None
    """The label of a target that is clearly better."""
    set_aside: int = 0
    """How many conversations it did not play."""

    @property
    def why(self) -> str:
        return {
            "worse": f"clearly worse than {self.than}",
            "too_large": "not known to fit in --max-memory",
            "settled": "the answer is settled",
            "budget": "the budget is spent",
            "unknown": "its export does not say why",
        }[self.reason]


class Pace(Record):
    """Wall-clock seconds for conversations whose reference plays have this many replies."""

    seconds: float
    replies: float


class ResolvedModel(Record):
    """A model that was found on its servers, before it is given a role."""

    label: str
    """Unique in its role. The model's name, and its settings where a run has several."""
    spec: str
    """The name by which `servers` know it."""
    servers: tuple[EndpointSettings, ...] = ()
    info: ModelInfo


class Target(ResolvedModel):
    """A model under test, with its settings: one row of the score table."""

    spec: str = ""
    """Empty for imported logs and recorded predictions."""
    protocol: Protocol = "native"
    sampling: Sampling = Sampling()
    system: str | None = None
    """The file whose text is the system prompt of this row's stored scenarios."""
    automatic: tuple[str, ...] = ()
    """Those of `protocol`, `temperature` and `max_tokens` that the user left for us to choose."""
    adaptations: tuple[Adaptation, ...] = ()
    stopped: Stop | None = None
    hardware: str = ""
    """Set where it was added to its run from another machine."""

    @property
    def adapted_sampling(self) -> Sampling:
        """With what was changed for a model that thinks."""
        own = {
            one.field: one.to
            for one in self.adaptations
            if one.field in self.automatic and one.change in ("raised", "dropped")
        }
        return self.sampling.replace(**own)

    @property
    def settings(self) -> JsonObject:
        """Its request settings, with None for those not set. They tell labels apart."""
        # An agent samples its model as it likes.
        sampling = {} if self.info.endpoint == "agent" else dict(self.sampling)
        return {
            "protocol": self.protocol,
            "system": self.system,
            **sampling,
            **_own(self.servers),
        }


def _own(servers: tuple[EndpointSettings, ...]) -> JsonObject:
    server = servers[0] if servers else EndpointSettings()
    headers = [f"{name}=${variable}" for name, variable in server.extra_headers.items()]
    return {
        "context": server.context,
        "extra_body": jsontext.dumps(server.extra_body) if server.extra_body else None,
        "extra_headers": " ".join(headers) or None,
    }


class Checks(Record):
    """What another store knew of a judge. It holds for the run that it came with, and no other."""

    audits: tuple[Audit, ...] = ()
    label_audits: tuple[LabelAudit, ...] = ()
    distrusted: tuple[str, ...] = ()


class Judge(ResolvedModel):
    """A model that judges, or that helps as the tester or the author of drafts."""

    sampling: JsonObject = {}
    """The keys of `Sampling` that its entry sets."""
    adaptations: tuple[Adaptation, ...] = ()
    method: Method = "verdict"
    thresholds: dict[str, float] = {}
    """Only in runs that were stored before judges were checked. They are now in `trust`."""
    trust: dict[Part, Trust] | None = None
    """What it has earned, without any part whose check is still to come. None in such runs."""
    is_vouched_for: bool = False
    """With --trust-judge."""
    checks: Checks | None = None
    """Only for a judge that came in an export."""

    def trust_on(self, scenario: Scenario) -> Trust | None:
        return (self.trust or {}).get(part_of(scenario))

    @property
    def has_failed(self) -> bool:
        return bool(self.trust) and not any(one.passed for one in (self.trust or {}).values())

    @property
    def identity(self) -> str:
        """Its server, build and settings. Without a digest, all that is told of it must match."""
        info = self.info
        told = (self.spec, info.server, info.size, info.quantisation, info.file_bytes)
        build = info.digest or repr((*told, info.max_context))
        return digest_of(info.endpoint, build, str(self.settings))

    @property
    def settings(self) -> JsonObject:
        """The settings of its entry that can change its answers."""
        own = _own(self.servers) | {"context": None}
        return self.sampling | {name: value for name, value in own.items() if value}


class SuiteInfo(Record):
    name: str
    digest: str
    scenarios: int
    source: str = ""
    """Where it was loaded from."""

    def shareable(self) -> "SuiteInfo":
        """The path would tell a reader the user's name and folders."""
        return self.replace(source="")


class Origin(Record):
    """The export that a run was read from."""

    file: str
    set_aside: dict[str, int] = {}
    """By model, the plain scenarios that it did not play, which an export has no lines for."""


class Setup(Record):
    """Everything about a run that is not a result."""

    kind: Literal["run", "import", "predictions"] = "run"
    command: str = ""
    label: str = ""
    version: str = ""
    hardware: str = ""
    suites: tuple[SuiteInfo, ...] = ()
    variants: tuple[str, ...] = ()
    trials: int = 1
    targets: tuple[Target, ...] = ()
    judges: tuple[Judge, ...] = ()
    """The panel in force. Verdicts of earlier judges are kept, but not in the scores."""
    larger_judge: Judge | None = None
    """Answers the questions on which a judge of the panel is unsure."""
    failed_judges: tuple[str, ...] = ()
    """The labels of those that were named, and failed their check."""
    tester: str | None = None
    tester_model: Judge | None = None
    template: str | None = None
    """The user's replacement for the prompted protocol's instructions."""
    executes_tools: bool = False
    rubrics: tuple[Rubric, ...] = ()
    config: JsonObject = {}
    notes: tuple[str, ...] = ()
    """Caveats that every report of the run repeats."""
    inputs: tuple[str, ...] = ()
    """The files that it was made from, which no output may replace."""
    unreadable: int = 0
    """Files or records that an import had to leave out."""
    rules_version: int = 1
    paces: dict[str, Pace] = {}
    """The measured speed of its targets and judges, for time estimates."""
    origin: Origin | None = None

    @property
    def has_older_scores(self) -> bool:
        return self.rules_version < RULES_VERSION


class Run(Record):
    id: int
    created: str
    setup: Setup
    status: Literal["running", "done", "incomplete"]
    planned: int
    played: int
    unscored: int
    """Conversations that are unplayed, or lack a verdict that the panel owes."""

    @property
    def set_aside(self) -> int:
        """Conversations that it left out by stopping early. They are not among `planned`."""
        return sum(target.stopped.set_aside for target in self.setup.targets if target.stopped)

    @property
    def warnings(self) -> list[str]:
        """Warnings to show wherever its scores are shown."""
        if not self.setup.has_older_scores:
            return []
        return [
            f"Run {self.id} was scored by older rules, which can be too kind or too harsh. "
            f"To correct it without calling a model: tooljudge rescore {self.id}"
        ]


@dataclass(frozen=True, slots=True, kw_only=True)
class BaseResult:
    """What statistics need to know of a conversation. An export file holds this much too."""

    id: int
    suite: str
    scenario: str
    scenario_digest: str
    cluster: str
    """The unit of resampling: the scenario's cluster, else its id, with the suite's name."""
    variant: str
    """Empty for the plain scenario, whose suite and id its variants share."""
    tags: tuple[str, ...] = ()
    played: bool
    fault: Fault | None = None
    """What left it unplayed or, with owner `judge`, partly unjudged."""
    unscored: bool = False
    """It is unplayed, or lacks a verdict that the panel owes."""
    passed: bool | None
    """False even where it is unplayed, if it had failed before the fault."""
    passed_coerced: bool | None = None
    """`passed`, with "5" taken for 5. None too for a failure that older rules scored."""
    succeeded: bool | None = None
    """Whether the user's app would have worked. None for a gap."""
    label: Word | None = None
    """A person's word, which decides `succeeded`."""
    reward: float | None = None
    """The outcome that an imported log carries, where 1 is success."""
    provably_failed: bool = False
    to_read: tuple[str, ...] = ()
    """As in the assessment, like `provably_failed`."""
    well_formed: bool | None
    scores: dict[str, Score]
    """A key for each rubric that applies. `final` is None where it is unscored."""
    distrusted_rubrics: tuple[str, ...] = ()
    """The rubrics on which its run holds verdicts of a judge that has not passed its check."""
    measures: dict[str, float] = field(default_factory=dict)
    error_kinds: tuple[str, ...] = ()
    truncated: int = 0
    """How many replies were cut off at the token limit."""

    @property
    def is_open(self) -> bool:
        """Whether its success waits for a reader, and no judge of its run still owes a verdict."""
        return self.played and self.succeeded is None and not self.unscored

    @property
    def is_distrusted(self) -> bool:
        """Whether `succeeded` depends on a judge that has not passed its check."""
        if not self.distrusted_rubrics or self.succeeded is None:
            return False
        return self.succeeded != self.success_without(self.distrusted_rubrics)

    @property
    def failed_unlabelled(self) -> bool:
        """Whether the rules or a judge fail it, whatever its label and its reward say."""
        return replace(self, label=None, reward=None).success_without(()) is False

    def success_without(self, rubrics: Collection[str], *, unscored: bool = False) -> bool | None:
        """What `succeeded` would be if no judge had scored these rubrics."""
        return succeeded(
            self.passed,
            without_judge(self.scores, rubrics),
            provably_failed=self.provably_failed,
            to_read=self.to_read,
            unscored=unscored,
            label=self.label,
            reward=self.reward,
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Result(BaseResult):
    """One conversation without its text. It is a dataclass because reports read thousands."""

    run: int
    model: str
    """The target's label."""
    trial: int
    judge_scores: dict[str, dict[str, int]] = field(default_factory=dict)
    """By judge, including earlier judges, and then by rubric."""
    checks: tuple[str, ...] = ()
    """The names of the checks that found something."""
    skipped: tuple[str, ...] = ()
    benchmark: JsonObject = field(default_factory=dict)
    replies: int = 0
    rewritten: int = 0
    """How many of the replies the server changed."""
    cut_off_thinking: int = 0
    """How many of the truncated replies were still thinking."""
    usage: Usage = field(default_factory=Usage)
    """Summed over the target's replies."""
    tester: Conduct | None = None
    """None where no tester spoke."""
    turns: tuple[bool | None, ...] = ()
    """As in the assessment. Empty for a log, a benchmark's case, and what older rules scored."""
    turn_tags: tuple[tuple[str, ...], ...] = ()
    """The tags of each turn. Empty if none has any."""


class LogFacts(NamedTuple):
    """What an imported log says of itself."""

    logged_id: str
    time: str
    metadata: JsonObject
    reward: float | None


class Override(Record):
    score: int
    note: str = ""


@dataclass(frozen=True, slots=True)
class Conversation:
    """One conversation with all its evidence."""

    result: Result
    transcript: Transcript
    assessment: Assessment | None
    verdicts: dict[str, dict[str, Verdict]]
    """By judge, earlier ones too, then by rubric."""
    overrides: dict[str, Override]
    label: Label | None = None

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.assessment.findings if self.assessment else ()
