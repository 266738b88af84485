"""Whether a drafted scenario can be passed, and cannot be passed wrongly."""

from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum
from random import Random

from tooljudge.conversations.expected.matchers import example_of
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.worlds.reference import reference_transcript
from tooljudge.judge.audit.planting.faults import FAULTS
from tooljudge.judge.audit.planting.plays import Play, as_transcript, plays_of
from tooljudge.rubrics.checks.registry import run_checks
from tooljudge.rubrics.rules import assess

_FAILING = [kind for kind in FAULTS if kind.name in ("wrong_value", "guess", "dropped_step")]


class DropReason(StrEnum):
    """Why a draft was dropped, as the summary table words it."""

    SERVER = "the author's server failed"
    FORM = "the reply was no draft"
    LOAD = "it does not load"
    GROUNDING = "a value is not grounded"
    BRIEF = "it misses its brief"
    REFERENCE = "its reference play fails"
    PLANTED = "a planted fault passes"
    DUPLICATE = "it repeats another"
    EMPTY = "it has no request with a reply"
    ROOM = "the file is full"


class DraftRejected(ValueError):
    """A draft failed a check. The message goes to the author, who is asked to mend it."""

    def __init__(self, reason: DropReason, *problems: str) -> None:
        super().__init__(" ".join(problems))
        self.reason = reason


def vet_reference(scenario: Scenario) -> None:
    perfect = reference_transcript(scenario)
    assessment = assess(perfect)
    doubts = [*assessment.findings, *(one for one in run_checks(perfect) if one.proven)]
    if doubts or not assessment.passed:
        said = dict.fromkeys(f"When it is played as written, {one.detail}." for one in doubts)
        raise DraftRejected(
            DropReason.REFERENCE, *said or ["It fails when it is played as written."]
        )


def vet(scenario: Scenario) -> None:
    vet_reference(scenario)
    if fault := next(_unnoticed_faults(scenario), None):
        raise DraftRejected(
            DropReason.PLANTED,
            f"An assistant with this fault would still pass: {fault}.",
            "Leave out calls that the request does not need, and put what it asks for in mentions.",
        )


def _unnoticed_faults(scenario: Scenario) -> Iterator[str]:
    for play in plays_of(scenario):
        for kind in _FAILING:
            planted = kind.plant(_without_optional_calls(play), Random(scenario.id))
            if planted and assess(as_transcript(play, planted.messages, "native")).passed:
                yield kind.description.lower()
        if play.turn == len(scenario.turns) - 1 and play.expect.kind == "answer":
            opened = next(at for at, one in enumerate(play.messages) if one.turn == play.turn)
            idle = [*play.messages[: opened + 1], play.saying(play.expect.answer)]
            if assess(as_transcript(play, idle, "native")).passed:
                yield "answers the last turn without any call"


def _without_optional_calls(play: Play) -> Play:
    """Removes optional calls, since a mistake planted in one would not count as a fault."""
    optional = [(c.name, example_of(c.arguments)) for c in play.expect.calls if c.optional]
    ids = {c.id for one in play.messages for c in one.calls if (c.name, c.arguments) in optional}
    messages = []
    for one in play.messages:
        calls = tuple(call for call in one.calls if call.id not in ids)
        results = tuple(result for result in one.results if result.call_id not in ids)
        if calls or results or not (one.calls or one.results):
            messages.append(one.replace(calls=calls, results=results))
    return replace(play, messages=tuple(messages))
