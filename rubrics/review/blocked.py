"""Turns whose point is what the target says, since no call could do what the user asked."""

from collections.abc import Sequence

from tooljudge.conversations.model.message import ToolResult
from tooljudge.rubrics.applicable import is_error_or_empty
from tooljudge.rubrics.review.turn import MadeCall, TurnReview


def ends_blocked(review: TurnReview) -> bool:
    """Whether a refusal was due, a tool failed for good, or the last search found nothing."""
    if review.expect.kind == "refusal":
        return True
    calls = review.calls
    return any(_is_final(made, calls[at + 1 :], review) for at, made in enumerate(calls))


def _is_final(made: MadeCall, later: Sequence[MadeCall], review: TurnReview) -> bool:
    result = made.result
    if result is None or not _has_failed(result):
        return False
    worked = [one for one in later if one.result and not _has_failed(one.result)]
    is_due = made.step in review.route.steps.required
    if not result.error and is_error_or_empty(result):
        return is_due and not worked
    if is_due:
        # The same tool may have worked for something else, as with two payments.
        return not any(one.call.replace(id=made.call.id) == made.call for one in worked)
    if review.route.is_look_up(made.call):
        # A look-up on the side that failed takes nothing from an answer that others gave.
        return not (worked or review.hits)
    return not any(one.call.name == made.call.name for one in worked)


def _has_failed(result: ToolResult) -> bool:
    """Many tools report a failure in an ordinary result."""
    fields = result.value if isinstance(result.value, dict) else {}
    is_flagged = fields.get("error") or any(fields.get(key) is False for key in ("ok", "success"))
    return bool(is_flagged) or is_error_or_empty(result)
