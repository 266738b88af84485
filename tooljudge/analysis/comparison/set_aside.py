"""Where a judge's word must stay out of a ranking or a comparison, and why."""

from collections.abc import Callable, Collection, Sequence
from itertools import permutations
from typing import NamedTuple

from tooljudge.analysis.comparison.sides import Source
from tooljudge.analysis.statistics.tally import Tally, average
from tooljudge.rubrics.assessment import in_rubric_order

_ROUNDING = 1e-9


class SetAside(NamedTuple):
    rubrics: frozenset[str] = frozenset()
    """Those on which the rules' score is used in place of a judge's."""
    why: str = ""


def set_aside(
    models: Sequence[Source],
    tally_of: Callable[[Source, Collection[str]], Tally],
    *,
    out_of_reach: float = 1.0,
) -> SetAside:
    """`tally_of` tallies a model without the judge's word on some rubrics.

    A rival that leads the judge by more than `out_of_reach` wins whatever the judge has gained.
    """
    scorers = [one.scorer for one in models]
    everything = frozenset(rubric for one in models for rubric in one.rubrics)
    # A change of judge, or its mistakes, would otherwise pass for a difference between models.
    if change := next(filter(None, (scorers[0].change_to(other) for other in scorers[1:])), ""):
        return SetAside(everything, change)
    uneven = frozenset(key for key in everything if len({key in one.barred for one in scorers}) > 1)
    rubrics = uneven.union(*(one.distrusted for one in scorers))
    kinship = [one.scorer.kinship(one.info) for one in models]
    if len(set(kinship)) > 1:
        read = [_success(tally_of(one, rubrics)) for one in models]
        ruled = [_success(tally_of(one, everything)) for one in models]
        for own, rival in permutations(range(len(models)), 2):
            lead = read[own] - read[rival]
            gains = lead > ruled[own] - ruled[rival] + _ROUNDING
            if kinship[own] > kinship[rival] and gains and lead >= -out_of_reach:
                why = f"The judge is a build of {models[own].name}, which its verdicts would lift."
                return SetAside(everything, why)
    where = "" if rubrics >= everything else f" on {', '.join(in_rubric_order(rubrics))}"
    return SetAside(rubrics, f"The judge has not passed its check{where}." if rubrics else "")


def _success(tally: Tally) -> float:
    return average(tally.succeeded, tally.plain).worst or 0
