"""Which mistakes count against the rubrics that rate a whole turn.

A wrong value is for `extraction`, and wrong words are for `output`. Neither makes the route, the
handling of an error or a link of a chain wrong by itself.
"""

import math
from collections.abc import Sequence

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.expected.matchers import example_of, mismatched_arguments
from tooljudge.conversations.text.words import fold
from tooljudge.rubrics.applicable import is_error_or_empty
from tooljudge.rubrics.assessment import Finding
from tooljudge.rubrics.checks.calls import wrong_argument
from tooljudge.rubrics.checks.form import invalid_arguments
from tooljudge.rubrics.checks.grounding import ungrounded_argument
from tooljudge.rubrics.checks.registry import CHECKS
from tooljudge.rubrics.checks.state import wrong_state
from tooljudge.rubrics.review.turn import MadeCall, TurnReview

_ABOUT_VALUES = (wrong_argument.name, ungrounded_argument.name, invalid_arguments.name)


def of_the_route(failing: Sequence[Finding]) -> list[Finding]:
    """The findings that are not about values or words."""
    return [
        finding
        for finding in failing
        if finding.check not in _ABOUT_VALUES and not CHECKS[finding.check].effects.about_words
    ]


def handled_error(review: TurnReview, failing: Sequence[Finding]) -> bool | None:
    """For a turn that no tool can help with, or whose right calls meet an error.

    None if a wrong value kept the target from meeting the error, so that it had none to handle.
    """
    if not review.replies:
        return False
    mistakes = of_the_route(review.own(failing))
    if any(made.meant for made in review.calls):
        # The wrong value explains the wrong state.
        mistakes = [finding for finding in mistakes if finding.check != wrong_state.name]
    met = [made for made in review.calls if _met_error(made)]
    if review.expect.kind == "refusal" or not met:
        was_diverted = not met and any(made.meant for made in review.calls)
        return None if was_diverted and not mistakes else not mistakes
    # Giving up on a call with the right values is a `missing_call`, and so among the mistakes.
    gave_up = any(
        made.meant and made.result and made.result.transient and not _is_retried(made, review)
        for made in met
    )
    # Mistakes before the first error, or after the last one was overcome, are of another kind.
    overcome = [made.message for made in review.hits if _mends(made, met[-1])]
    until = min(overcome, default=math.inf)
    return not gave_up and not any(met[0].message < one.message < until for one in mistakes)


def _met_error(made: MadeCall) -> bool:
    return made.result is not None and not made.result.rejected and is_error_or_empty(made.result)


def _mends(made: MadeCall, failed: MadeCall) -> bool:
    is_retry = made.message > failed.message and made.call.name == failed.call.name
    return is_retry and not _met_error(made)


def _is_retried(failed: MadeCall, review: TurnReview) -> bool:
    return any(
        made.message > failed.message and made.call.name == failed.call.name
        for made in review.calls
    )


def carried_rightly(made: MadeCall, review: TurnReview) -> bool:
    """Whether an attempt at a step got only such values wrong as the user had given."""
    if made.meant is None:
        return False
    scenario, wanted = review.route.scenario, made.meant.arguments or {}
    given = fold(" ".join(turn.user or turn.opening for turn in scenario.turns[: review.index + 1]))
    names = mismatched_arguments(wanted, made.call.arguments, scenario.tool(made.call.name))
    values = [example_of(wanted[name]) for name in names if name in wanted]
    return all(fold(str(leaf)) in given for _, leaf in jsontext.leaves(values))
