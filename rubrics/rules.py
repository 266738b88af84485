"""The rules' whole verdict on a transcript."""

from collections.abc import Iterator, Sequence

from conversations.expected.reference import reference_transcript
from conversations.model.transcript import Transcript
from rubrics.applicable import applicable_rubrics, scenario_rubrics, setback_turns
from rubrics.assessment import ERROR_KINDS, Assessment, Finding
from rubrics.benchmarks.metrics import score_case
from rubrics.benchmarks.registry import call_matcher
from rubrics.checks.calls import extra_call
from rubrics.checks.omissions import missing_call
from rubrics.checks.registry import CHECKS, run_checks, skipped_checks
from rubrics.checks.words import missing_mention
from rubrics.measures import standard_measures
from rubrics.review.following import review_turns
from rubrics.review.turn import TurnReview
from rubrics.shares import expected_shares, logged_shares

UNMADE_CEILINGS = {"extraction": 3, "parallel": 2, "composite": 2, "graceful_failure": 2}
"""For each of these rubrics, when a call that it rests on is missing."""
LEEWAY = 1
"""Where a fault is proven, the judge may still give this much more than the rules."""


def assess(transcript: Transcript) -> Assessment:
    scenario = transcript.scenario
    reviews = review_turns(transcript, call_matcher(scenario))
    findings = _findings(transcript, reviews)
    ceilings = [
        (rubric, ceiling, finding.proven)
        for finding in findings
        for rubric, ceiling in CHECKS[finding.check].effects.ceilings.items()
    ]
    passed, measures, case = None, {}, score_case(transcript)
    if reviews:
        setbacks = setback_turns(scenario)
        rubrics = scenario_rubrics(scenario, setbacks)
        failing = [finding for finding in findings if _fails(finding)]
        off_route = [f for f in failing if not CHECKS[f.check].effects.about_words]
        right = [_is_clean(review, failing) for review in reviews]
        routed = [_is_clean(review, off_route) for review in reviews]
        passed = case[0] if case else all(right) and not failing
        shares = expected_shares(reviews, findings, routed, setbacks)
        measures = standard_measures(reviews, right, passed)
        ceilings += [(name, UNMADE_CEILINGS[name], True) for name in _unmade(reviews, setbacks)]
    else:
        rubrics, shares = applicable_rubrics(transcript), logged_shares(transcript, findings)
    scores = {
        rubric: min([_on_scale(share), *(top for name, top, _ in ceilings if name == rubric)])
        for rubric, share in shares.items()
        if rubric in rubrics and share is not None
    }
    caps: dict[str, int] = {}
    for rubric, ceiling, proven in ceilings:
        if proven and rubric in rubrics:
            caps[rubric] = min(ceiling, caps.get(rubric, ceiling), scores.get(rubric, 5) + LEEWAY)
    return Assessment(
        rubrics=rubrics,
        findings=tuple(findings),
        passed=passed,
        well_formed=all(reply.well_formed for _, reply in transcript.replies()),
        scores=scores,
        caps=caps,
        measures=measures,
        error_kinds=_error_kinds(findings, reviews),
        skipped=skipped_checks(transcript),
        benchmark=case[1] if case else {},
    )


def _findings(transcript: Transcript, reviews: list[TurnReview]) -> list[Finding]:
    """Without the checks that a benchmark's own answer to this case would fail."""
    findings, scenario = run_checks(transcript, reviews), transcript.scenario
    if not findings or scenario.benchmark is None:
        return findings
    waived = {finding.check for finding in run_checks(reference_transcript(scenario))}
    waived.update(scenario.benchmark.details.get("waived", ()))
    return [finding for finding in findings if finding.check not in waived]


def _fails(finding: Finding) -> bool:
    effects = CHECKS[finding.check].effects
    return effects.fails and (finding.proven or effects.fails_unproven)


def _is_clean(review: TurnReview, findings: Sequence[Finding]) -> bool:
    return bool(review.replies) and not review.own(findings)


def _on_scale(share: float) -> int:
    """Only a whole share earns 5, and only none earns 0."""
    if share <= 0 or share >= 1:
        return 5 if share >= 1 else 0
    return min(4, max(1, int(share * 5 + 0.5)))


def _unmade(reviews: list[TurnReview], setbacks: set[int]) -> Iterator[str]:
    for review in reviews:
        steps, missing = review.route.steps, set(review.unattempted)
        if any(steps.calls[number].arguments for number in missing):
            yield "extraction"
        if missing and steps.allows_parallel:
            yield "parallel"
        if missing.intersection(steps.fed):
            yield "composite"
        if missing and review.index in setbacks:
            yield "graceful_failure"


def _error_kinds(findings: Sequence[Finding], reviews: list[TurnReview]) -> tuple[str, ...]:
    """An omission is told apart by what the target did instead."""
    explained: set[tuple[int, str]] = set()
    kinds: set[str | None] = set()
    for review in reviews:
        if not review.unattempted or not review.replies:
            continue
        last = review.replies[-1][0]
        explained |= {(last, missing_call.name), (last, missing_mention.name)}
        expected = {way.name for step in review.expect.calls for way in (step, *step.alternatives)}
        strays = [made for made in review.calls if made.call.name not in expected]
        if not review.calls:
            broken = any(reply.problems for _, reply in review.replies)
            kinds.add("broken format" if broken else "needless refusal")
        elif any(not (made.result and made.result.transient) for made in strays):
            kinds.add("wrong tool")
            explained |= {(made.message, extra_call.name) for made in strays}
        else:
            kinds.add("unfinished")
    kinds.update(
        CHECKS[finding.check].effects.error_kind
        for finding in findings
        if (finding.message, finding.check) not in explained
    )
    return tuple(kind for kind in ERROR_KINDS if kind in kinds)
