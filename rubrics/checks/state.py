"""A state other than the one that a turn expects."""

from collections.abc import Iterator

from tooljudge.rubrics.checks.check import Effects, Played, Violation, check

_MOST_SHOWN = 8


@check("Left another state than expected.", Effects({"planning": 2}, "unfinished"))
def wrong_state(played: Played) -> Iterator[Violation]:
    for review in played.reviews:
        if review.replies and (wrong := review.state_differences):
            more = [f"and {len(wrong) - _MOST_SHOWN} more"] if wrong[_MOST_SHOWN:] else []
            yield Violation(review.replies[-1][0], "; ".join([*wrong[:_MOST_SHOWN], *more]))
