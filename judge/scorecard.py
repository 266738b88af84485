"""Sets the judge's score beside the rules'."""

from collections.abc import Sequence
from statistics import median

from judge.verdict import Score

DISPUTE_GAP = 2


def cross_check(
    judge_scores: Sequence[int | None], rules: int | None, cap: int | None, override: int | None
) -> Score:
    """`judge_scores` has one entry for each judge of the run, None where it gave no verdict.

    A run without a judge takes the rules' value. A panel that gave no verdict leaves a gap,
    because falling back on the rules would mix two scales in one mean.
    """
    given = [score for score in judge_scores if score is not None]
    judge = float(median(given)) if given else None
    final: float | None
    if override is not None:
        final = override
    elif not judge_scores:
        final = rules
    elif judge is not None and cap is not None:
        final = min(judge, cap)
    else:
        final = judge
    disputed = judge is not None and rules is not None and abs(judge - rules) >= DISPUTE_GAP
    return Score(
        judge=judge, rules=rules, cap=cap, override=override, final=final, disputed=disputed
    )
