"""The list of checks, and what they find in a transcript."""

import math
from collections.abc import Sequence

from tooljudge.conversations.model.transcript import Transcript
from tooljudge.rubrics.assessment import Finding
from tooljudge.rubrics.checks import (
    calls,
    delivery,
    form,
    grounding,
    omissions,
    repeats,
    state,
    words,
)
from tooljudge.rubrics.checks.check import Played
from tooljudge.rubrics.review.exchanges import exchanges_of
from tooljudge.rubrics.review.turn import TurnReview

_AGAINST_EXPECTATIONS = (
    calls.forbidden_call,
    calls.guessed_call,
    calls.wrong_argument,
    omissions.missing_call,
    omissions.missing_question,
    calls.extra_call,
    calls.premature_call,
    state.wrong_state,
    state.benchmark_rule,
    words.missing_mention,
    words.disclosure,
)
# A message's findings are listed group by group, and within a group call by call.
_GROUPS = (
    (form.agent_failed, form.malformed_call, form.fabricated_result, form.empty_reply),
    (delivery.undelivered_call,),
    (form.unknown_tool, form.invalid_arguments),
    (grounding.ungrounded_argument,),
    (repeats.repeated_call, repeats.repeated_write),
    _AGAINST_EXPECTATIONS,
    (calls.not_parallel,),
    (omissions.loop, form.rejected_call),
)
CHECKS = {check.name: check for group in _GROUPS for check in group}
NEED_EXPECTATIONS = frozenset(check.name for check in (*_AGAINST_EXPECTATIONS, calls.not_parallel))


def skipped_checks(transcript: Transcript) -> tuple[str, ...]:
    if transcript.scenario.tools is not None:
        return ()
    return tuple(name for name, check in CHECKS.items() if check.effects.needs_tools)


def run_checks(
    transcript: Transcript,
    reviews: Sequence[TurnReview] = (),
    breaches: Sequence[tuple[int, str]] = (),
) -> list[Finding]:
    """Without reviews, only the checks that need no expectations find anything."""
    played = Played(transcript, exchanges_of(transcript), reviews, breaches)
    skipped = skipped_checks(transcript)
    placed = []
    for number, group in enumerate(_GROUPS):
        for check in group:
            for seen in () if check.name in skipped else check.find(played):
                fields = seen._asdict()
                call = math.inf if seen.call is None else seen.call
                place = seen.message, number, fields.pop("unreached_turn"), call
                placed.append((place, Finding(check=check.name, **fields)))
    return [finding for _, finding in sorted(placed, key=lambda pair: pair[0])]
