"""How far models agree with logs, on the scenarios that were drafted from their steps."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from tooljudge.analysis.recommendation import Recommendation
from tooljudge.analysis.statistics import Estimate
from tooljudge.analysis.statistics.intervals import mean_of_means
from tooljudge.conversations.base.record import Record
from tooljudge.conversations.expected.route import Route
from tooljudge.conversations.model.scenario import LOGGED_STEP, UNCHECKED
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.store import Store


class StepAgreement(Record):
    """Each share is of the steps that agree on the one before it."""

    model: str
    whether_to_call: Estimate
    tool: Estimate
    values: Estimate


class LogAgreement(Record):
    """Where logs stand in for the right answers, so that `success_rate` is agreement with them."""

    scenarios: int
    steps: int
    unchecked: int
    models: tuple[StepAgreement, ...]


def agreement_of(store: Store, rows: Sequence[tuple[str, int, str]]) -> LogAgreement | None:
    """`rows` has each model's name in the report, its run and its label there."""
    tags = {
        one.scenario: one.tags
        for run in {run for _, run, _ in rows}
        for one in store.listing(run)
        if not one.variant
    }
    steps, unchecked = (
        sum(tag in one for one in tags.values()) for tag in (LOGGED_STEP, UNCHECKED)
    )
    if not (steps or unchecked):
        return None
    models = tuple(_of_model(store, *row) for row in rows) if steps else ()
    return LogAgreement(scenarios=len(tags), steps=steps, unchecked=unchecked, models=models)


def as_agreement(advice: Recommendation) -> Recommendation:
    reason = advice.reason.replace("succeeded in", "agreed with the logs in")
    return advice.replace(reason=reason.replace("Its success", "Its agreement"))


def _of_model(store: Store, name: str, run: int, label: str) -> StepAgreement:
    found: dict[str, list[tuple[Hashable, float]]] = defaultdict(list)
    for result in store.results(run, label):
        if result.played and LOGGED_STEP in result.tags and not result.variant:
            for measure, agrees in _agrees(store.conversation(result).transcript):
                found[measure].append((result.cluster, float(agrees)))
    shares = {
        measure: mean_of_means([found[measure]], 1.0, len(found[measure]), 0)
        for measure in ("whether_to_call", "tool", "values")
    }
    return StepAgreement(model=name, **shares)


def _agrees(transcript: Transcript) -> Iterator[tuple[str, bool]]:
    expect = transcript.scenario.turns[0].expect
    reply = next((one for _, one in transcript.replies()), None)
    if expect is None or reply is None:
        return
    logged = expect.required_calls
    yield "whether_to_call", bool(reply.calls or reply.unreadable) == bool(logged)
    if not (logged and (reply.calls or reply.unreadable)):
        return
    is_same = {call.name for call in reply.calls} == {call.name for call in logged}
    yield "tool", is_same
    if is_same:
        paired = Route(transcript.scenario, expect, None).pair(reply.calls)
        yield "values", len(paired) == min(len(reply.calls), len(logged))
