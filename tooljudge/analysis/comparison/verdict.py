"""Decides a comparison's verdict, which must hold however unscored conversations turn out."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tooljudge.analysis.comparison.schema import Outcome
from tooljudge.analysis.statistics.column import Column
from tooljudge.analysis.statistics.intervals import TOP_SCORE
from tooljudge.analysis.statistics.paired import HEADLINE_SHARE, Difference, holm
from tooljudge.analysis.statistics.tally import Case, ScenarioEntry, Tally, paired
from tooljudge.rubrics.assessment import in_rubric_order

SUCCESS, PASS_RATE = "success rate", "pass rate"
OVERALL, WELL_FORMED = "overall score", "well-formed replies"
_ROUNDING = 1e-9
_UNPAIRED = "No scenario could be paired."


class Test(NamedTuple):
    columns: Sequence[tuple[Column, Column]]
    share: float
    """This test's share of the family-wise error rate."""
    leads: bool
    """It decides the direction before any other, and must lie within the margin."""


class Conclusion(NamedTuple):
    outcome: Outcome
    reason: str
    tests: dict[str, Difference]
    """By test name. A rubric's test is named by its id, which alone has no space in it."""


class Decision(NamedTuple):
    verdict: Conclusion
    """Its tests leave out unscored conversations, and also give the worst and the best case."""
    worst: Outcome
    best: Outcome
    doubt: str


def decide(
    left: Tally, right: Tally, pairs: Sequence[tuple[ScenarioEntry, ScenarioEntry]], margin: float
) -> Decision:
    family, sides = _family(left, right), (left, right)
    observed = _conclude(family, pairs, "observed", margin)
    gaps = [sum(side.gaps(two[at]) for two in pairs) for at, side in enumerate(sides)]
    if not (left.has_overall or right.has_overall):
        # Unread logs have no success to compare, so being open is no gap in what is compared.
        gaps = [sum(side.unscored[two[at].row] for two in pairs) for at, side in enumerate(sides)]
    if not any(gaps):
        doubt = _doubt(observed, family, margin, "B is")
        return Decision(observed, observed.outcome, observed.outcome, doubt)

    worst = _conclude(family, pairs, "worst", margin)
    best = _conclude(family, pairs, "best", margin)
    tests = {
        name: test.replace(
            worst=low.difference,
            best=high.difference,
            finding=low.finding if low.finding == high.finding else None,
        )
        for name, test in observed.tests.items()
        for low, high in [(worst.tests[name], best.tests[name])]
    }
    lack = "unscored or open" if left.has_open or right.has_open else "unscored"
    unscored = f"{lack} conversations ({gaps[0]} of A's, {gaps[1]} of B's)"
    if not observed.tests:
        return Decision(observed, worst.outcome, best.outcome, _UNPAIRED)
    if worst.outcome != best.outcome:
        reason = (
            f"The {unscored} could decide it: "
            f"{worst.outcome} if they all fell against B, {best.outcome} if they all fell for it."
        )
        verdict = Conclusion("inconclusive", reason, tests)
    elif worst.outcome == "inconclusive":
        reason = f"No verdict holds, with the {unscored} against B or for it."
        verdict = Conclusion("inconclusive", reason, tests)
    else:
        harder = best if worst.outcome == "worse" else worst
        verdict = Conclusion(
            worst.outcome, f"{harder.reason} That holds for any {unscored}.", tests
        )
    doubt = _doubt(worst._replace(outcome=verdict.outcome), family, margin, "At worst B may be")
    return Decision(verdict, worst.outcome, best.outcome, doubt)


def success_differs(left: Tally, right: Tally) -> bool:
    """Whether success is more than the rules' pass, so that each gets a test."""
    return any(side.is_read or side.has_open for side in (left, right))


def _family(left: Tally, right: Tally) -> dict[str, Test]:
    """A test that cannot be made keeps its share, so that no other test grows laxer."""
    ids = in_rubric_order(left.rubrics.keys() & right.rubrics.keys())
    rubrics = {rubric: (left.rubrics[rubric], right.rubrics[rubric]) for rubric in ids}
    differs = success_differs(left, right)
    overall = list(rubrics.values()) if left.has_overall and right.has_overall else []
    success = [(left.succeeded, right.succeeded)] if left.has_overall or right.has_overall else []
    details = ({PASS_RATE: (left.passed, right.passed)} if differs else {}) | rubrics
    rest = (1 - 2 * HEADLINE_SHARE) / 2
    return {
        SUCCESS: Test(success, HEADLINE_SHARE, True),
        OVERALL: Test(overall, HEADLINE_SHARE, True),
        WELL_FORMED: Test(
            [(left.well_formed, right.well_formed)], rest * (1 if details else 2), True
        ),
        **{name: Test([two], rest / len(details), False) for name, two in details.items()},
    }


def _conclude(
    family: Mapping[str, Test],
    pairs: Sequence[tuple[ScenarioEntry, ScenarioEntry]],
    case: Case,
    margin: float,
) -> Conclusion:
    raw = {name: paired(test.columns, pairs, case) for name, test in family.items()}
    adjusted = holm(
        [gap.p if gap else 1.0 for gap in raw.values()], [t.share for t in family.values()]
    )
    tests = {
        name: _corrected(gap, p)
        for (name, gap), p in zip(raw.items(), adjusted, strict=True)
        if gap
    }
    leading = {name: gap for name, gap in tests.items() if family[name].leads}
    if found := {name: gap for name, gap in tests.items() if gap.significant}:
        lower = ", ".join(name for name, gap in found.items() if gap.difference < 0)
        higher = ", ".join(name for name, gap in found.items() if gap.difference > 0)
        moves = filter(None, (lower and f"lower in {lower}", higher and f"higher in {higher}"))
        reason = f"B is {', and '.join(moves)}."
        deciding = [gap for gap in leading.values() if gap.significant] or found.values()
        directions = {gap.difference > 0 for gap in deciding}
        if len(directions) > 1:
            return Conclusion("inconclusive", reason, tests)
        return Conclusion("better" if directions.pop() else "worse", reason, tests)
    if not leading.keys() - {WELL_FORMED}:
        lack = "has a score on both sides" if leading else "was played alike by both sides"
        return Conclusion("inconclusive", f"No scenario {lack}, so nothing can be paired.", tests)
    wide = [name for name, gap in leading.items() if max(-gap.low, gap.high) > _limit(name, margin)]
    if wide:
        gaps = _in_words(wide, margin, "or")
        reason = f"No difference is shown, but a gap of over {gaps} is not ruled out."
        return Conclusion("inconclusive", reason, tests)
    limits = _in_words(list(leading), margin, "and")
    return Conclusion("equivalent", f"B is close to A: within {limits}.", tests)


def _corrected(gap: Difference, p: float) -> Difference:
    gap = gap.replace(adjusted_p=float(f"{p:.5g}"))
    finding = "better" if gap.difference > 0 else "worse"
    return gap.replace(finding=finding) if gap.significant else gap


def _doubt(worst: Conclusion, family: Mapping[str, Test], margin: float, opening: str) -> str:
    """An inconclusive run passes a gate only if B, at its worst, does not even look worse."""
    if worst.outcome != "inconclusive":
        return ""
    if not worst.tests.keys() - {WELL_FORMED}:
        return _UNPAIRED
    lower = [
        name
        for name, gap in worst.tests.items()
        if (gap.significant and gap.difference < 0)
        or (family[name].leads and gap.difference < -_limit(name, margin) - _ROUNDING)
    ]
    lower = [name for name in lower if family[name].leads] or lower
    return f"{opening} lower in {', '.join(lower)}, which the run cannot settle." if lower else ""


def _limit(name: str, margin: float) -> float:
    return margin * TOP_SCORE if name == OVERALL else margin


def _in_words(names: Sequence[str], margin: float, joint: str) -> str:
    rates = f" {joint} ".join(name for name in names if name != OVERALL)
    limits = [
        f"{margin * 100:g} points of {rates}" if rates else "",
        f"{margin * TOP_SCORE:g} of {OVERALL}" if OVERALL in names else "",
    ]
    return f", {joint} ".join(filter(None, limits))
