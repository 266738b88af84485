"""Whether a judge's low score is for a slip, which fails nothing, or for another fault."""

from collections.abc import Sequence

from tooljudge.judge.verdict import FAILING_SCORE, Verdict
from tooljudge.rubrics.assessment import Finding
from tooljudge.rubrics.checks.registry import CHECKS
from tooljudge.rubrics.definitions.rubric import Rubric

_SHOWN_BY = {"adherence": "format_kept", "planning": "no_waste", "parallel": "together"}
"""By rubric, the check to which a judge says no for the slip itself."""


def slips_on(rubric: str, findings: Sequence[Finding]) -> list[Finding]:
    return [
        one
        for one in _findings_on(rubric, findings)
        if one.proven and not CHECKS[one.check].effects.fails
    ]


def faults_more_than_slips(rubric: Rubric, verdict: Verdict, findings: Sequence[Finding]) -> bool:
    """False where the rubric has no slip."""
    slips = {one.message for one in slips_on(rubric.id, findings)}
    if not slips or verdict.score is None or verdict.score > FAILING_SCORE:
        return False
    own = _SHOWN_BY.get(rubric.id)
    if verdict.method == "questions":
        noes = (one for one in verdict.answers if not one.passed and not one.is_blemish)
        names = {one.name.removeprefix(f"{rubric.id}.") for one in noes} - {own}
        # A question about the whole scenario takes in the slip, so its no shows nothing more.
        return any(
            one is None or (one.score <= FAILING_SCORE and one.about != "scenario")
            for one in map(rubric.questions.get, names)
        )
    failed = [one for one in verdict.checks if not one.passed]
    others = [one for one in failed if one.check != own]
    has_missed_slip = own in rubric.checks and len(others) == len(failed)
    # One slip may fail several checks, which then all quote it.
    if others and (verdict.broken_rules or has_missed_slip):
        return True
    if any(one.message not in slips for one in others):
        return True
    # A repeated payment fails the same check as a repeated look-up.
    cited = {one.message for one in failed} - slips
    return any(
        not one.proven and (CHECKS[one.check].effects.fails or one.message in cited)
        for one in _findings_on(rubric.id, findings)
    )


def _findings_on(rubric: str, findings: Sequence[Finding]) -> list[Finding]:
    # A stored finding may be of a check that is gone.
    known = (one for one in findings if one.check in CHECKS)
    return [one for one in known if rubric in CHECKS[one.check].effects.ceilings]
