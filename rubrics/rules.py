"""The rules' whole verdict on a transcript."""

from collections.abc import Iterator, Sequence

from conversations.expected.reference import reference_transcript
from conversations.model.scenario import Scenario
from conversations.model.transcript import Transcript
from rubrics.applicable import applicable_rubrics, scenario_rubrics, setback_turns
from rubrics.assessment import ERROR_KINDS, Assessment, Finding
from rubrics.benchmarks.metrics import score_case
from rubrics.benchmarks.registry import call_matcher
from rubrics.checks.conduct import conduct_findings, skipped_checks
from rubrics.checks.effects import EFFECTS, UNMADE_CEILINGS
from rubrics.checks.expectations import breakdown_findings, pace_findings, review_turns
from rubrics.checks.review import TurnReview
from rubrics.measures import standard_measures
from rubrics.shares import expected_shares, logged_shares

_ABOUT_WORDS = ("missing_mention", "disclosure")
LEEWAY = 1
"""Where a fault is proven, the judge may still give this much more than the rules."""


def assess(transcript: Transcript) -> Assessment:
    scenario = transcript.scenario
    reviews = review_turns(transcript, call_matcher(scenario))
    findings = _findings(transcript, reviews)
    ceilings = [
        (rubric, ceiling, finding.proven)
        for finding in findings
        for rubric, ceiling in EFFECTS[finding.check].ceilings.items()
    ]
    passed, measures, case = None, {}, score_case(transcript)
    if reviews:
        setbacks = setback_turns(scenario)
        rubrics = scenario_rubrics(scenario, setbacks)
        failing = [finding for finding in findings if _fails(finding)]
        off_route = [finding for finding in failing if finding.check not in _ABOUT_WORDS]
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
    # Values that the scenario itself expects at that point can be derived from what was shown.
    vouched = {
        (made.message, made.index)
        for review in reviews
        for made in review.calls
        if made.step is not None
        and review.route.steps.calls[made.step].arguments
        and _followed_its_sources(review, made.step, made.message)
    }
    findings = [
        finding
        for finding in conduct_findings(transcript)
        if finding.check != "ungrounded_argument" or (finding.message, finding.call) not in vouched
    ]
    findings += [finding for review in reviews for finding in review.findings]
    findings += pace_findings(reviews) + breakdown_findings(transcript)
    waived = _waived_checks(transcript.scenario) if findings else frozenset()
    return sorted((f for f in findings if f.check not in waived), key=lambda f: f.message)


def _waived_checks(scenario: Scenario) -> frozenset[str]:
    """The checks that a benchmark's own answer to this case would fail."""
    if scenario.benchmark is None:
        return frozenset()
    failed = {finding.check for finding in conduct_findings(reference_transcript(scenario))}
    return frozenset(failed.union(scenario.benchmark.details.get("waived", ())))


def _followed_its_sources(review: TurnReview, step: int, message: int) -> bool:
    earlier = {made.step for made in review.calls if made.message < message} | review.route.credited
    steps = review.route.steps
    return all(other in earlier for other in steps.before(step) if other in steps.calls)


def _fails(finding: Finding) -> bool:
    is_suspicion = finding.check == "ungrounded_argument" and not finding.proven
    return EFFECTS[finding.check].fails and not is_suspicion


def _is_clean(review: TurnReview, findings: Sequence[Finding]) -> bool:
    positions = {position for position, _ in review.replies}
    return bool(positions) and not any(finding.message in positions for finding in findings)


def _on_scale(share: float) -> int:
    """Only a whole share earns 5, and only none earns 0."""
    if share <= 0 or share >= 1:
        return 5 if share >= 1 else 0
    return min(4, max(1, int(share * 5 + 0.5)))


def _unmade(reviews: list[TurnReview], setbacks: set[int]) -> Iterator[str]:
    for review in reviews:
        steps = review.route.steps
        attempted = {made.attempt_at for made in review.calls}
        missing = set(review.route.open_calls()) - attempted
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
        checks = {finding.check for finding in review.findings}
        if "missing_call" not in checks or not review.replies:
            continue
        last = review.replies[-1][0]
        explained |= {(last, "missing_call"), (last, "missing_mention")}
        expected = {way.name for step in review.expect.calls for way in (step, *step.alternatives)}
        strays = [made for made in review.calls if made.call.name not in expected]
        if not review.calls:
            broken = any(reply.problems for _, reply in review.replies)
            kinds.add("broken format" if broken else "needless refusal")
        elif any(not (made.result and made.result.transient) for made in strays):
            kinds.add("wrong tool")
            explained |= {(made.message, "extra_call") for made in strays}
        else:
            kinds.add("unfinished")
    kinds.update(
        EFFECTS[finding.check].error_kind
        for finding in findings
        if (finding.message, finding.check) not in explained
    )
    return tuple(kind for kind in ERROR_KINDS if kind in kinds)
