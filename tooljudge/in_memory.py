"""Scores one conversation and keeps nothing."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

from platformdirs import user_cache_path
from pydantic_core import to_jsonable_python

from tooljudge.config.options import Config
from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.record import Json
from tooljudge.conversations.logs.expectations import expected_scenario
from tooljudge.conversations.logs.log import logged_tools
from tooljudge.conversations.logs.matching import Matcher
from tooljudge.conversations.logs.reader import read_log
from tooljudge.conversations.model.effort import is_checkable
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.judge.audit.result import Audit, Part
from tooljudge.judge.audit.trust import failure_line
from tooljudge.judge.scorecard import scorecard
from tooljudge.judge.verdict import Score
from tooljudge.rubrics.assessment import Finding
from tooljudge.rubrics.definitions.loader import load_rubrics
from tooljudge.rubrics.rules import assess
from tooljudge.runner.endpoints.naming import info_from_name
from tooljudge.runs.events import Listener
from tooljudge.runs.importing import as_play, offered_tools
from tooljudge.runs.lifecycle import judge_run
from tooljudge.runs.scoring import import_run
from tooljudge.store import Store
from tooljudge.store.columns import unstored_result
from tooljudge.store.journal import StoredJournal
from tooljudge.store.locks import IN_MEMORY
from tooljudge.store.records import Conversation, Judge, Setup, Target


@dataclass(frozen=True, slots=True)
class Scored:
    conversation: Conversation
    """All the evidence. Its result's `id` and `run` are 0, since it is in no store."""
    warnings: tuple[str, ...] = ()
    """What the log holds that was not imported, and any judge that failed its check."""

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.conversation.findings

    @property
    def scores(self) -> dict[str, Score]:
        return self.conversation.result.scores

    @property
    def passed(self) -> bool | None:
        return self.conversation.result.passed

    @property
    def succeeded(self) -> bool | None:
        return self.conversation.result.succeeded


def read_conversation(
    log: object, tools: object, expect: object, scenarios: Sequence[Scenario], model: str | None
) -> tuple[Transcript, tuple[str, ...]]:
    """The transcript and its warnings. It is checked against `expect`, or else its scenario."""
    if expect is not None and scenarios:
        raise InputError("both expectations and a suite were given", "Keep one of them.")
    if isinstance(log, str | bytes):
        raise InputError("the messages are text", "Give a list of messages, or a decoded log.")
    given = logged_tools(_as_json(tools, "tools", jsontext.storable))
    if given is None and scenarios:
        given = offered_tools(scenarios)
    warnings: list[str] = []
    transcript = read_log(_as_json(log, "messages"), given, model, warnings.append)
    _refuse_endless_checks(transcript)
    if expect is not None:
        scenarios = [
            expected_scenario(transcript, _as_json(expect, "expectations", jsontext.storable))
        ]
    if scenarios:
        transcript = as_play(transcript, Matcher(scenarios))
    return transcript, tuple(warnings)


def _refuse_endless_checks(transcript: Transcript) -> None:
    for call in (call for message in transcript.messages for call in message.calls):
        tool = transcript.scenario.tool(call.name)
        if tool and not is_checkable(tool.parameters, call.arguments):
            problem = f"the references in the schema of {call.name[:80]} multiply or go in a circle"
            raise InputError(problem, "Simplify the schema.")


def _as_json(value: object, what: str, then: Callable[[Json], Json] = lambda json: json) -> Json:
    """An SDK's messages are pydantic models or dataclasses."""
    try:
        return then(to_jsonable_python(value, inf_nan_mode="null"))
    except ValueError as error:
        raise InputError(f"the {what} are not JSON: {error}", "Give lists and dicts.") from None


def by_rules(transcript: Transcript, config: Config) -> Conversation:
    assessment, rubrics = assess(transcript), load_rubrics(config.rubrics)
    card = scorecard(rubrics, transcript.scenario, assessment, panel=(), verdicts={}, overrides={})
    return Conversation(
        unstored_result(transcript, assessment, card), transcript, assessment, {}, {}
    )


class _MemoryStore(Store):
    """A store in memory whose judges' checks are kept in another, so that each is paid for once."""

    def __init__(self, checks: Store) -> None:
        super().__init__(IN_MEMORY)
        self._checks = checks

    def audit(self, judge: Judge, part: Part, rubrics_digest: str) -> Audit | None:
        return self._checks.audit(judge, part, rubrics_digest)

    def audit_journal(self, judge: Judge) -> StoredJournal:
        self._checks.path.parent.mkdir(parents=True, exist_ok=True)
        return self._checks.audit_journal(judge)

    def save_audits(self, judge: Judge, audits: Iterable[Audit]) -> None:
        self._checks.save_audits(judge, audits)


async def by_judges(
    transcript: Transcript, config: Config, checks: Store | None, tell: Listener
) -> Scored:
    """Judges it as a run of one conversation, so that its scores equal those of `judge`.

    Without a store for `checks`, they are kept in the user's cache folder.
    """
    target = Target(label=transcript.model, info=info_from_name(transcript.model))
    setup = Setup(kind="import", targets=(target,), rubrics=load_rubrics(config.rubrics))
    with ExitStack() as stack:
        checks = checks or stack.enter_context(Store(user_cache_path("tooljudge") / "checks.db"))
        store = stack.enter_context(_MemoryStore(checks))
        run = import_run(store, setup, [(transcript, assess(transcript))])
        failed = (await judge_run(store, run, config, tell, command="")).setup.failed_judges
        judged = store.conversation(store.listing(run)[0].id)
    warnings = tuple(map(failure_line, failed))
    return Scored(replace(judged, result=replace(judged.result, id=0, run=0)), warnings)
