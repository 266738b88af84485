"""tau2's reward. The state's part of it is kept in the transcript, and the rest is found here."""

from collections.abc import Iterator
from itertools import pairwise

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.model.message import Call
from tooljudge.conversations.model.transcript import DONE, Transcript
from tooljudge.rubrics.benchmarks.scorer import (
    MetricValues,
    Scorer,
    Shortfall,
    keeps_the_rule,
    matches_by_value,
)


def _shortfalls(transcript: Transcript) -> Iterator[Shortfall]:
    assert transcript.scenario.benchmark
    criteria = transcript.scenario.benchmark.details["criteria"]
    if transcript.ended.reason != DONE:
        yield Shortfall(0, f"it was cut short: {transcript.ended.reason}")
    calls = list(_calls(transcript))
    for action in criteria["actions"] or () if "ACTION" in criteria["reward_basis"] else ():
        if not any(_does(action, call) for call in calls):
            who = "the user" if action["requestor"] == "user" else "the agent"
            called = f"{action['name']}({jsontext.dumps(action['arguments'])})"
            yield Shortfall(0, f"{called} was due from {who}, and was never called")
    said = [
        (message.content if transcript.source else message.text).lower().replace(",", "")
        for message in transcript.messages
        if message.role == "assistant"
    ]
    for fact in criteria["communicate_info"] or ():
        if "COMMUNICATE" in criteria["reward_basis"] and all(fact.lower() not in s for s in said):
            yield Shortfall(0, f"the user was never told {jsontext.dumps(fact)}")
    yield from (Shortfall(0, f"this does not hold: {one}") for one in transcript.unmet_assertions)


def _calls(transcript: Transcript) -> Iterator[Call]:
    """Those of either side that reached the tools."""
    for reply, following in pairwise(transcript.messages):
        if following.results:
            yield from reply.calls
    yield from (made.call for made in transcript.user_calls)


def _does(action: JsonObject, call: Call) -> bool:
    """Unless the action names the arguments to compare, they are the ones that the call gives."""
    names = call.arguments if action["compare_args"] is None else action["compare_args"]
    wanted, given = (
        {key: value for key, value in arguments.items() if key in names}
        for arguments in (action["arguments"], call.arguments)
    )
    return bool(action["name"] == call.name and wanted == given)


def _score(transcript: Transcript) -> tuple[bool, dict[str, MetricValues]]:
    passed = keeps_the_rule(transcript, _shortfalls(transcript))
    return passed, {"paper": {"pass^1": int(passed)}}


SCORER = Scorer(
    metrics=("pass^1",),
    matches=matches_by_value,
    score=_score,
    shortfalls=_shortfalls,
    over_trials="pass^1",
)
