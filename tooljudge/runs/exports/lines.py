"""The lines of an export, and their `stored` field, which holds what the other fields leave out."""

import json
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

from pydantic import ConfigDict, field_validator

from tooljudge.config.keys import LIMITS
from tooljudge.conversations.base.record import Json, JsonObject, Record, digest_of
from tooljudge.conversations.model.label import Label, Word
from tooljudge.conversations.model.scenario import Binding, Scenario
from tooljudge.conversations.model.transcript import Fault, Owner, Protocol
from tooljudge.judge.verdict import Score, Verdict
from tooljudge.rubrics.assessment import Finding
from tooljudge.runs.schedule import M
from tooljudge.store import Store
from tooljudge.store.records import Checks, Conversation, Judge, Override, Run, Setup

_KEPT_OPTIONS = (*LIMITS, "limit", "tags", "scenarios", "seed", "judge_attempts")
_CODE = ("path", "command", "directory", "env", "url", "api_key_env", "server", "written_in")
_PLACES = ("sandbox", "reset", "state")


class Head(Record):
    """The run. Each model's first line has it, so that one model's lines can be picked out."""

    created: str
    setup: Setup
    conversations: int
    """How many lines this model has."""
    set_aside: int = 0
    """How many plain scenarios it did not play."""


class Stored(Record):
    model_config = ConfigDict(extra="ignore")

    run: str = ""
    """It tells apart runs of different stores that have one number."""
    head: Head | None = None
    scenario_key: str = ""
    scenario: Scenario | None = None
    """On the first line in which this model plays it."""
    transcript: JsonObject = {}
    """Without its messages."""
    assessment: JsonObject | None = None
    """Without its findings."""
    unscored: bool = False
    due: tuple[str, ...] = ()
    verdict_keys: dict[str, dict[str, tuple[str, str]]] = {}
    """By judge and rubric, the digests of the judge and of what it was asked."""
    messages_digest: str = ""


class Line(Record):
    """The first release wrote no `baseline`, and neither it nor the second wrote `stored`."""

    model_config = ConfigDict(extra="ignore")

    id: int
    run: int
    model: str
    suite: str
    scenario: str
    variant: str
    trial: int
    played: bool
    passed: bool | None
    succeeded: bool | None = None
    passed_coerced: bool | None = None
    fault: Owner | None = None
    fault_detail: str | None = None
    tags: tuple[str, ...] = ()
    protocol: Protocol = "native"
    source: str = ""
    reward: float | None = None
    label: Word | None = None
    label_message: int | None = None
    label_note: str = ""
    ended: str = ""
    tester: JsonObject | None = None
    tools: Json = None
    messages: tuple[JsonObject, ...]
    findings: tuple[Finding, ...]
    skipped_checks: tuple[str, ...] = ()
    measures: dict[str, float] = {}
    turns: tuple[bool | None, ...] = ()
    scores: dict[str, Score]
    verdicts: dict[str, dict[str, Verdict]]
    overrides: dict[str, Override]
    stopped_early: bool = False
    baseline: JsonObject = {}
    stored: Stored | None = None

    @field_validator("verdicts", mode="before")
    @classmethod
    def _with_rubrics(cls, verdicts: Any) -> Any:
        try:
            return {
                judge: {rubric: {**one, "rubric": rubric} for rubric, one in said.items()}
                for judge, said in verdicts.items()
            }
        except (AttributeError, TypeError):
            raise ValueError("it is not verdicts by judge and rubric") from None

    @property
    def is_well_formed(self) -> bool:
        return all(one.get("well_formed", True) for one in self.messages if "turn" in one)

    @property
    def whose_fault(self) -> Fault | None:
        return Fault(owner=self.fault, detail=self.fault_detail or "") if self.fault else None

    @property
    def labelled(self) -> Label | None:
        if self.label is None:
            return None
        return Label(word=self.label, message=self.label_message, note=self.label_note)


def messages_digest(messages: Json) -> str:
    """Tools such as jq reorder keys and write 1.0 as 1, which is no change."""
    return digest_of(json.dumps(json.loads(json.dumps(messages), parse_int=float), sort_keys=True))


def stored_fields(store: Store, run: Run) -> Callable[[Conversation], JsonObject]:
    """Gives `stored` for each of the run's conversations in turn, without `messages_digest`."""
    setup = without_access(run.setup)
    setup = setup.replace(judges=tuple(_with_checks(store, run, one) for one in setup.judges))
    counts, key = store.counts(run.id), digest_of(run.created, setup.to_json())
    seen: dict[str, set[str]] = {}

    def stored(conversation: Conversation) -> JsonObject:
        result, transcript = conversation.result, conversation.transcript
        head = None
        if result.model not in seen:
            head = Head(
                created=run.created,
                setup=setup,
                conversations=counts[result.model].planned,
                set_aside=store.count_set_aside(run.id, result.model),
            )
        scenarios = seen.setdefault(result.model, set())
        is_new = result.scenario_digest not in scenarios
        scenarios.add(result.scenario_digest)
        assessment = conversation.assessment
        return Stored(
            run=key,
            head=head,
            scenario_key=result.scenario_digest,
            scenario=without_code(transcript.scenario) if is_new else None,
            transcript=_rest(transcript, "scenario", "messages", "label"),
            assessment=_rest(assessment, "findings") if assessment else None,
            unscored=result.unscored,
            due=tuple(store.owed(result.id, judge="")),
            verdict_keys=store.verdict_keys(result.id) if conversation.verdicts else {},
        ).model_dump(mode="json", exclude_defaults=True)

    return stored


def _rest(record: Record, *elsewhere: str) -> JsonObject:
    return record.model_dump(mode="json", exclude=set(elsewhere), exclude_defaults=True)


def _with_checks(store: Store, run: Run, judge: Judge) -> Judge:
    checks = Checks(
        audits=tuple(one.replace(results=()) for one in store.audits(judge)),
        label_audits=tuple(one.replace(disagreements=()) for one in store.label_audits(judge)),
        distrusted=store.distrusted(run.id),
    )
    return judge.replace(checks=checks)


def without_access(setup: Setup) -> Setup:
    """Without the files, servers and keys to use. A file must not choose those for its reader."""

    def away(model: M) -> M:
        nowhere = {"url": "", "api_key_env": None, "cluster": None}
        return model.replace(servers=tuple(one.replace(**nowhere) for one in model.servers))

    return setup.replace(
        targets=tuple(away(one).replace(spec="") for one in setup.targets),
        judges=tuple(map(away, setup.judges)),
        larger_judge=setup.larger_judge and away(setup.larger_judge),
        tester_model=setup.tester_model and away(setup.tester_model),
        config={key: setup.config[key] for key in _KEPT_OPTIONS if key in setup.config},
        suites=tuple(one.shareable() for one in setup.suites),
        inputs=(),
        paces={},
        origin=None,
    )


def without_code(scenario: Scenario) -> Scenario:
    """Real tools are still marked as such, for the rules, but nothing says how to start them."""

    def marked(binding: Binding) -> Binding:
        blank = {name: Binding.model_fields[name].default for name in _CODE}
        named = {name: PurePath(getattr(binding, name)).name for name in _PLACES}
        return binding.replace(**blank, **named)

    if not any(tool.binding for tool in scenario.tools or ()):
        return scenario
    tools = (
        one.replace(binding=one.binding and marked(one.binding)) for one in scenario.tools or ()
    )
    return scenario.replace(tools=tuple(tools))
