"""What each benchmark's scorer provides, and the pieces that they share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.expected.matchers import arguments_match
from tooljudge.conversations.model.message import Call, Message
from tooljudge.conversations.model.scenario import CallPattern, ExpectedCall, Scenario
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.conversations.syntaxes import split_reasoning

MODES = ("paper", "corrected")

MetricValues = dict[str, float | list[float]]
"""By metric name: a fraction, or a numerator and a denominator that are summed apart."""


class Shortfall(NamedTuple):
    """A breach of a live benchmark's own rule, other than a wrong state."""

    turn: int
    detail: str
    is_unplayed: bool = False


@dataclass(frozen=True)
class Scorer:
    metrics: tuple[str, ...]
    """The names to report, in order. Other values only feed `score_dialogue`."""
    matches: Callable[[Scenario, CallPattern, Call], bool]
    score: Callable[[Transcript], tuple[bool, dict[str, MetricValues]]]
    """Whether the case passes in corrected mode, and its values by mode."""
    score_dialogue: Callable[[Sequence[JsonObject], str], MetricValues] | None = None
    """From the stored cases of one whole dialogue, in order, and a mode."""
    only_on: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For a metric that does not suit every slice, the keys of those that it does."""
    means_of: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Slices that are the plain mean of others."""
    shortfalls: Callable[[Transcript], Iterable[Shortfall]] = lambda _: ()
    """Asked only of a case that has a harness."""
    over_trials: str = ""
    """The metric of passes from which pass^k is given, where there are several trials."""


def keeps_the_rule(transcript: Transcript, shortfalls: Iterable[Shortfall]) -> bool:
    return not any(transcript.state_differences.values()) and not any(shortfalls)


def matches_by_value(scenario: Scenario, gold: CallPattern, call: Call) -> bool:
    """For the evidence alone, where the state decides."""
    tool = scenario.tool(call.name)
    return gold.name == call.name and arguments_match(gold.arguments, call.arguments, tool)


def gold_calls(scenario: Scenario) -> tuple[ExpectedCall, ...]:
    expect = scenario.turns[0].expect if scenario.turns else None
    return expect.calls if expect else ()


def first_reply(transcript: Transcript) -> Message:
    return next((reply for _, reply in transcript.replies()), Message(role="assistant"))


def written_text(transcript: Transcript) -> str | None:
    """The first reply without its reasoning. None if its calls did not come as text."""
    reply = first_reply(transcript)
    if reply.calls and (transcript.protocol == "native" or not reply.content.strip()):
        return None
    return split_reasoning(reply.content)[1]


def share_before_failure(passes: Sequence[bool]) -> float:
    return (passes.index(False) if False in passes else len(passes)) / len(passes)
