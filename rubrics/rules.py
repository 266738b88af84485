"""The rules' whole verdict on a transcript."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.conversations.worlds.reference import reference_transcript
from tooljudge.rubrics.applicable import applicable_rubrics, blocked_turns, scenario_rubrics
from tooljudge.rubrics.assessment import (
    ERROR_KINDS,
    FAILURE_RUBRIC,
    WORDING_RUBRICS,
    Assessment,
    Finding,
)
from tooljudge.rubrics.benchmarks.metrics import score_case
from tooljudge.rubrics.benchmarks.registry import breaches, call_matcher
from tooljudge.rubrics.charging import handled_error, of_the_route
from tooljudge.rubrics.checks.calls import extra_call
from tooljudge.rubrics.checks.delivery import as_delivered, undelivered_call
from tooljudge.rubrics.checks.omissions import missing_call, missing_question
from tooljudge.rubrics.checks.registry import CHECKS, run_checks, skipped_checks
from tooljudge.rubrics.checks.state import wrong_state
from tooljudge.rubrics.checks.words import missing_mention
from tooljudge.rubrics.coercion import with_types_coerced
from tooljudge.rubrics.measures import standard_measures
from tooljudge.rubrics.review.blocked import ends_blocked
from tooljudge.rubrics.review.following import review_turns
from tooljudge.rubrics.review.turn import TurnReview
from tooljudge.rubrics.shares import expected_shares, logged_shares

UNMADE_CEILINGS = {"extraction": 3, "parallel": 2, "composite": 2, "graceful_failure": 2}
"""For each of these rubrics, when a call that it rests on is missing."""
LEEWAY = 1
"""After a proven minor mistake, the judge may give this much more than the rules."""
FAILED_CAP = 2
"""For the rubrics that a proven failure touches."""
OUTCOME_CAP = 1
"""For `output` after any proven failure, since the user did not get the answer that was due, and
for `planning` after a failure of the route."""
_OMISSIONS = (missing_call.name, missing_question.name, missing_mention.name, wrong_state.name)


def assess(transcript: Transcript) -> Assessment:
    """Of a transcript that a fault cut off, only what was found before the fault."""
    transcript = transcript.as_seen()
    if transcript.fault:
        return _before_fault(transcript)
    strict = _assess_whole(transcript)
    coerced = with_types_coerced(transcript) if strict.passed is False else None
    return strict.replace(passed_coerced=(_assess_whole(coerced) if coerced else strict).passed)


def _assess_whole(transcript: Transcript) -> Assessment:
    scenario = transcript.scenario
    reviews = review_turns(transcript, call_matcher(scenario))
    if scenario.harness:  # It may end at its first failed turn, and the rest is then not owed.
        reviews = [review for review in reviews if review.replies] or reviews[:1]
    findings = _findings(transcript, reviews)
    failing = [finding for finding in findings if _fails(finding)]
    proof = [finding for finding in failing if finding.proven]
    passed, measures, case = None, {}, score_case(as_delivered(transcript))
    unmade: dict[str, int] = {}
    touched = set()
    if reviews:
        blocked = blocked_turns(scenario)
        rubrics = scenario_rubrics(scenario, blocked)
        right = [_is_clean(review, failing) for review in reviews]
        blocked_reviews = [review for review in reviews if review.index in blocked]
        # A crash or a lost call leaves no call, which a benchmark may take for the right answer.
        crashed = any(reply.failure for _, reply in transcript.replies())
        is_lost = any(one.check == undelivered_call.name for one in proof)
        is_broken = (crashed or is_lost) and not scenario.harness
        passed = case[0] if case and not is_broken else all(right) and not failing
        handled = [handled_error(review, failing) for review in blocked_reviews]
        shares = expected_shares(reviews, findings, failing, handled)
        measures = standard_measures(reviews, right, passed)
        unmade = {name: UNMADE_CEILINGS[name] for name in _unmade(reviews, blocked)}
        if any(one.own(proof) and handled_error(one, proof) is False for one in blocked_reviews):
            touched.add("graceful_failure")
    else:
        rubrics, shares = applicable_rubrics(transcript), logged_shares(transcript, findings)
    ceilings = _lowest(_ceilings(findings), unmade)
    scores = {
        rubric: min(_on_scale(share), ceilings.get(rubric, 5))
        for rubric, share in shares.items()
        if rubric in rubrics and share is not None
    }
    # A benchmark's own scorer has the last word on its cases.
    provably_failed = bool(proof) and not passed
    proven = _lowest(_ceilings(f for f in findings if f.proven), unmade)
    caps = {name: min(top, scores.get(name, 5) + LEEWAY) for name, top in proven.items()}
    if provably_failed:
        held = _failure_caps(proof, touched.union(unmade))
        # Suspicions lower the rules' `output`, and they cap nothing.
        caps = _lowest(caps, held, {n: scores[n] for n in held if n in scores and n != "output"})
    return Assessment(
        rubrics=rubrics,
        findings=tuple(findings),
        passed=passed,
        provably_failed=provably_failed,
        to_read=() if case or proof else _to_read(rubrics, reviews, failing),
        well_formed=all(reply.well_formed for _, reply in transcript.replies()),
        scores=scores,
        unread=_unread(rubrics, reviews),
        caps={name: top for name, top in caps.items() if name in rubrics},
        measures=measures,
        turns=_turn_results(scenario, reviews, failing),
        error_kinds=_error_kinds(findings, reviews),
        skipped=skipped_checks(transcript),
        benchmark=case[1] if case else {},
    )


def _before_fault(transcript: Transcript) -> Assessment:
    """What the last turn still lacks is no finding, as the target had no chance to give it."""
    scenario, messages = transcript.scenario, transcript.messages
    rubrics = scenario_rubrics(scenario)
    if scenario.benchmark or not any(transcript.replies()):
        return Assessment(rubrics=rubrics)
    reviews = review_turns(transcript, None)
    findings = [
        finding
        for finding in _findings(transcript, reviews)
        if finding.check not in _OMISSIONS or messages[finding.message].turn != messages[-1].turn
    ]
    failing = [finding for finding in findings if _fails(finding)]
    proof = [finding for finding in failing if finding.proven]
    caps = _lowest(_ceilings(f for f in findings if f.proven), _failure_caps(proof))
    ended = [one for one in reviews if one.index < (messages[-1].turn or 0) or one.own(failing)]
    return Assessment(
        rubrics=rubrics,
        findings=tuple(findings),
        passed=False if failing and reviews else None,
        provably_failed=bool(proof),
        caps={name: top for name, top in caps.items() if name in rubrics},
        error_kinds=_error_kinds(findings, []),
        turns=_turn_results(scenario, ended, failing),
    )


def _turn_results(
    scenario: Scenario, reviews: Sequence[TurnReview], failing: Sequence[Finding]
) -> tuple[bool | None, ...]:
    if not reviews or scenario.benchmark:
        return ()
    right = {review.index: _is_clean(review, failing) for review in reviews}
    return tuple(map(right.get, range(len(scenario.turns))))


def _lowest(*ceilings: Mapping[str, int]) -> dict[str, int]:
    names = sorted({name for one in ceilings for name in one})
    return {name: min(one[name] for one in ceilings if name in one) for name in names}


def _ceilings(findings: Iterable[Finding]) -> dict[str, int]:
    return _lowest(*(CHECKS[name].effects.ceilings for name in {f.check for f in findings}))


def _failure_caps(proof: Sequence[Finding], touched: Iterable[str] = ()) -> dict[str, int]:
    if not proof:
        return {}
    outcome = ["output", "planning"] if of_the_route(proof) else ["output"]
    own = dict.fromkeys([*_ceilings(proof), *touched], FAILED_CAP)
    return own | dict.fromkeys(outcome, OUTCOME_CAP)


def _unread(rubrics: Sequence[str], reviews: Sequence[TurnReview]) -> tuple[str, ...]:
    """The rubrics that the rules can only bound, since they cannot read what the target wrote."""
    if not reviews or any(map(_only_talked, reviews)):
        return tuple(rubrics)
    asks = any(review.expect.kind == "question" or review.expect.questions for review in reviews)
    return (*WORDING_RUBRICS, "extraction") if asks else WORDING_RUBRICS


def _to_read(
    rubrics: Sequence[str], reviews: Sequence[TurnReview], suspicions: Sequence[Finding]
) -> tuple[str, ...]:
    """A scenario whose own `rubrics` leave out both that are about wording has none to be read."""
    if not reviews or not all(review.replies for review in reviews):
        return ()
    is_worded = not set(WORDING_RUBRICS).isdisjoint(rubrics)
    worded = [FAILURE_RUBRIC] if is_worded and any(map(_needs_reader, reviews)) else []
    return (*_ceilings(suspicions), *worded)


def _needs_reader(review: TurnReview) -> bool:
    return review.expect.to_read or _only_talked(review) or ends_blocked(review)


def _only_talked(review: TurnReview) -> bool:
    """Any words avoid a wrong call, whether they ask a fair question or claim that all is done."""
    return review.expect.only_avoids and not (review.calls or review.expect.mentions)


def _findings(transcript: Transcript, reviews: list[TurnReview]) -> list[Finding]:
    """Without the checks that a benchmark's own answer to this case would fail."""
    findings, scenario = run_checks(transcript, reviews, breaches(transcript)), transcript.scenario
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
    """Only a share of 1 earns 5, and only a share of 0 earns 0."""
    if share <= 0 or share >= 1:
        return 5 if share >= 1 else 0
    return min(4, max(1, int(share * 5 + 0.5)))


def _unmade(reviews: list[TurnReview], blocked: set[int]) -> Iterator[str]:
    for review in reviews:
        steps, missing = review.route.steps, set(review.unattempted)
        if any(steps.calls[number].arguments for number in missing):
            yield "extraction"
        if missing and steps.allows_parallel:
            yield "parallel"
        if missing.intersection(steps.fed):
            yield "composite"
        if missing and review.index in blocked:
            yield "graceful_failure"


def _error_kinds(findings: Sequence[Finding], reviews: list[TurnReview]) -> tuple[str, ...]:
    """An omission is told apart by what the target did instead."""
    explained: set[tuple[int, str]] = set()
    kinds: set[str | None] = set()
    for review in reviews:
        if review.replies and any(made.meant or made.mistake for made in review.calls):
            explained.add((review.replies[-1][0], wrong_state.name))
        if not review.unattempted or not review.replies:
            continue
        last = review.replies[-1][0]
        explained |= {(last, check.name) for check in (missing_call, missing_mention, wrong_state)}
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
