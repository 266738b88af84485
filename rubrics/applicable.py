"""Which rubrics apply. The scenario decides, so a missed chance is a low score and not N/A."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from tooljudge.conversations.base.identity import ByIdentity
from tooljudge.conversations.expected.steps import Steps
from tooljudge.conversations.model.message import ToolResult
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.conversations.worlds.reference import reference_messages
from tooljudge.rubrics.assessment import RUBRIC_IDS
from tooljudge.rubrics.definitions.rubric import Rubric


def applicable_rubrics(transcript: Transcript) -> tuple[str, ...]:
    """The built-in rubrics that apply. Without expectations, the transcript itself decides."""
    scenario = transcript.scenario
    if scenario.rubrics is not None or scenario.has_expectations:
        return scenario_rubrics(scenario)
    calling = [reply for _, reply in transcript.replies() if reply.calls]
    turns = {reply.turn for _, reply in transcript.replies()}
    return _chosen(
        extraction=bool(calling),
        graceful_failure=any(
            result.error for message in transcript.messages for result in message.results
        ),
        parallel=any(len(reply.calls) > 1 for reply in calling),
        composite=any(n > 1 for n in Counter(reply.turn for reply in calling).values()),
        planning=len(calling) > 1 or len(turns) > 1,
    )


def scenario_rubrics(scenario: Scenario, blocked: set[int] | None = None) -> tuple[str, ...]:
    if scenario.rubrics is not None:
        return tuple(rubric for rubric in RUBRIC_IDS if rubric in scenario.rubrics)
    expects = [turn.expect for turn in scenario.turns if turn.expect]
    graphs = [Steps(expect) for expect in expects]
    calls = [call for expect in expects for call in expect.required_calls]
    # A bare list of calls has no words with which to answer or to decline.
    has_words = not (scenario.prompt and scenario.prompt.syntax == "json_list")
    return _chosen(
        extraction=any(call.arguments != {} for call in calls)
        or any(expect.kind == "question" or expect.questions for expect in expects),
        graceful_failure=has_words
        and bool(blocked_turns(scenario) if blocked is None else blocked),
        parallel=any(graph.allows_parallel for graph in graphs),
        composite=any(graph.fed for graph in graphs),
        planning=len(calls) > 1 or len(scenario.turns) > 1 or bool(scenario.history),
        output=has_words and not all(turn.ends_with_calls for turn in scenario.turns),
    )


def rubrics_due(
    rubrics: Sequence[Rubric], built_in: Sequence[str], scenario: Scenario
) -> list[str]:
    """Adds the user's own rubrics to those of the eight that apply."""

    def due(rubric: Rubric) -> bool:
        if rubric.id in RUBRIC_IDS:
            return rubric.id in built_in
        if scenario.rubrics is not None:
            return rubric.id in scenario.rubrics
        return not rubric.tags or not set(rubric.tags).isdisjoint(scenario.tags)

    return [rubric.id for rubric in rubrics if due(rubric)]


def blocked_turns(scenario: Scenario) -> set[int]:
    """Turns in which no tool can help, or the right route meets an error or an empty result."""
    return set(_blocked_turns(ByIdentity(scenario)))


# This plays the whole reference route, and each transcript of a scenario would ask anew.
@lru_cache(maxsize=32)
def _blocked_turns(key: ByIdentity[Scenario]) -> set[int]:
    scenario = key.value
    expects = enumerate(turn.expect for turn in scenario.turns)
    refusals = {index for index, expect in expects if expect and expect.kind == "refusal"}
    return refusals | {
        message.turn
        for message in reference_messages(scenario)
        if message.turn is not None and any(map(is_error_or_empty, message.results))
    }


def is_error_or_empty(result: ToolResult) -> bool:
    if result.error or result.value == []:
        return True
    if not isinstance(result.value, dict):
        return False
    values = list(result.value.values())
    return len(values) <= 2 and [] in values and all(not value for value in values)


def _chosen(**applies: bool) -> tuple[str, ...]:
    return tuple(rubric for rubric in RUBRIC_IDS if applies.get(rubric, True))
