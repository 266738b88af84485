"""The seven standard measures, in the corrected reading of MTU-Bench and WildToolBench.

Each is a fraction, averaged over a conversation's turns and then over scenarios. G is a turn's
required calls, P is the calls that were made, and m is the number that match. P leaves out harmless
and optional calls, and those that met a temporary error. A turn that rightly has no call scores 1
on the first four.

- Tool selection is 1 if P and G name the same tools, equally often.
- Parameter selection is 1 if the arguments match too.
- Call number is m / (|G| + |P| - m).
- Call order is cos(pi/2 * i/|P|) * r/|G|, where r is the longest run of P that matches adjacent
  calls of G, and i is its start.
- Task success is 1 if the conversation passes.
- Progress is the share of the turns that came before the first wrong one.
- Optimal path is the share of the turns that allow parallel calls which were done rightly in the
  fewest possible replies.
"""

import math
from collections.abc import Sequence
from statistics import fmean

from tooljudge.rubrics.review.turn import MadeCall, TurnReview


def standard_measures(
    reviews: Sequence[TurnReview], right: Sequence[bool], passed: bool
) -> dict[str, float]:
    """`right` says for each reviewed turn whether it had no failing finding."""
    turns = [_turn_measures(review) for review in reviews]
    measures = {name: fmean([turn[name] for turn in turns]) for name in turns[0]}
    measures["task_success"] = float(passed)
    measures["progress"] = [*right, False].index(False) / len(right)
    shortest = [
        is_right and not review.wasted_replies and not _detours(review)
        for review, is_right in zip(reviews, right, strict=True)
        if review.route.steps.allows_parallel
    ]
    if shortest:
        measures["optimal_path"] = fmean(shortest)
    return measures


def _detours(review: TurnReview) -> bool:
    """Whether some reply held nothing but calls that the turn could do without."""
    useful = {
        made.message
        for made in review.calls
        if made.step is not None or (made.result and made.result.transient)
    }
    return any(made.message not in useful for made in review.calls)


def _turn_measures(review: TurnReview) -> dict[str, float]:
    steps = review.route.steps
    gold = [number for number in steps.required if number not in review.route.credited]
    made = [
        one for one in review.calls if not one.excused and (one.step is None or one.step in gold)
    ]
    hits = sum(one.step is not None for one in made)
    if gold and made:
        named = hits + sum(one.attempt_at is not None for one in made)
        return {
            "tool_selection": float(named == len(gold) == len(made)),
            "parameter_selection": float(hits == len(gold) == len(made)),
            "call_number": hits / (len(gold) + len(made) - hits),
            "call_order": _call_order(review, gold, made),
        }
    silent = [reply for _, reply in review.replies if reply.unreadable or reply.problems]
    rightly_none = not gold and not made and bool(review.replies) and not silent
    names = ("tool_selection", "parameter_selection", "call_number", "call_order")
    return dict.fromkeys(names, float(rightly_none))


def _call_order(review: TurnReview, gold: list[int], made: list[MadeCall]) -> float:
    """Gold is put in the valid order that is nearest to the target's own."""
    place = {one.step: index for index, one in enumerate(made) if one.step is not None}
    rank: dict[int | None, int] = {}
    todo = sorted(gold, key=lambda number: place.get(number, len(made)))
    while todo:
        number = next(n for n in todo if review.route.steps.before(n).isdisjoint(todo))
        todo.remove(number)
        rank[number] = len(rank)
    runs = []
    for start, first in enumerate(made):
        if first.step is not None:
            length = 1
            while (
                start + length < len(made)
                and rank.get(made[start + length].step) == rank[first.step] + length
            ):
                length += 1
            runs.append((-length, rank[first.step], start))
    negative_length, _, start = min(runs, default=(0, 0, 0))
    return math.cos(math.pi / 2 * start / len(made)) * -negative_length / len(gold)
