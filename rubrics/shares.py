"""For each rubric, the share of its chances that the target took. docs/scoring.md lists them."""

from collections.abc import Iterable, Sequence

from tooljudge.conversations.model.transcript import Transcript
from tooljudge.rubrics.assessment import Finding
from tooljudge.rubrics.charging import carried_rightly, of_the_route
from tooljudge.rubrics.checks.registry import CHECKS
from tooljudge.rubrics.checks.words import missing_mention
from tooljudge.rubrics.review.turn import TurnReview


def _share(chances: Iterable[float]) -> float | None:
    taken = list(chances)
    return sum(taken) / len(taken) if taken else None


def _breached(findings: Sequence[Finding]) -> set[int]:
    return {finding.message for finding in findings if CHECKS[finding.check].effects.breach}


def expected_shares(
    reviews: Sequence[TurnReview],
    findings: Sequence[Finding],
    failing: Sequence[Finding],
    handled: Iterable[bool | None],
) -> dict[str, float | None]:
    """`handled` says for each blocked turn whether the target dealt with that, if it had to."""
    breached = _breached(findings)
    mentions = sum(len(review.expect.mentions) for review in reviews)
    known = sum(_facts_known(review, findings) for review in reviews)
    return {
        "adherence": _share(_adhered(review, breached) for review in reviews),
        "selection": _share(_selection(review, findings) for review in reviews),
        "extraction": _share(one for review in reviews for one in _extractions(review)),
        "graceful_failure": _share(one for one in handled if one is not None),
        "parallel": _share(
            _together(review) for review in reviews if review.route.steps.allows_parallel
        ),
        "composite": _share(one for review in reviews for one in _links(review)),
        "planning": _share(
            bool(review.replies) and not of_the_route(review.own(failing)) for review in reviews
        ),
        "output": known / mentions if mentions else None,
    }


def _adhered(review: TurnReview, breached: set[int]) -> float:
    tried = any(reply.calls or reply.unreadable for _, reply in review.replies)
    was_due = review.route.open_calls() or review.state_differences
    if not review.replies or (was_due and not tried):
        return 0
    # A call that can be read is nearer the format than no call at all.
    return 0.4 if any(position in breached for position, _ in review.replies) else 1


def _selection(review: TurnReview, findings: Sequence[Finding]) -> float:
    steps = review.route.steps
    attempts = sum(made.attempt_at is not None for made in review.calls)
    named = len(review.route.done.intersection(steps.required)) + attempts
    needless = sum(CHECKS[f.check].effects.needless for f in review.own(findings))
    invented = sum(
        made.step is None and review.route.is_invented(made.call) for made in review.calls
    )
    chances = len(steps.required) + needless + invented
    if not chances:
        return float(bool(review.replies and (review.calls or not review.state_differences)))
    # Seeing that a tool was needed is worth something, even if it was the wrong one.
    return max(named / chances, 0.2 if steps.required and review.calls else 0)


def _extractions(review: TurnReview) -> list[bool]:
    route = review.route
    filled = [n in route.done for n in route.steps.required if route.steps.calls[n].arguments != {}]
    asked = [number in route.done for number in route.steps.questions]
    if review.expect.kind == "question":
        guessed = any(not made.excused and made.step is None for made in review.calls)
        asked.append(bool(review.replies) and not guessed)
    return filled + asked


def _together(review: TurnReview) -> float:
    """Wrong values are for `extraction`: an attempt at a step counts here as sent."""
    steps = review.route.steps
    attempts = [made for made in review.calls if made.attempt_at is not None]
    attempted = {made.attempt_at for made in attempts}
    sent = [n for n in steps.required if n in review.route.done or n in attempted]
    if len(sent) <= steps.fewest_replies(sent):
        return 0
    one_by_one = attempts and len({made.message for made in review.hits + attempts}) == len(sent)
    return len(sent) / len(steps.required) * (0.4 if one_by_one else 1)


def _facts_known(review: TurnReview, findings: Sequence[Finding]) -> int:
    """A stated fact counts only if a call fetched it. Otherwise it was a guess."""
    required = review.route.steps.required
    if not review.replies or (required and review.route.done.isdisjoint(required)):
        return 0
    missed = sum(finding.check == missing_mention.name for finding in review.own(findings))
    return len(review.expect.mentions) - missed


def _links(review: TurnReview) -> list[bool]:
    early = {made.step for made in review.calls if made.early}
    tried = (made for made in review.calls if not made.early and carried_rightly(made, review))
    linked = review.route.done.difference(early).union(made.attempt_at for made in tried)
    return [number in linked for number in review.route.steps.fed]


def logged_shares(transcript: Transcript, findings: Sequence[Finding]) -> dict[str, float | None]:
    """Without expectations, rules can only tell whether each call was a possible one."""
    calling = [at for at, reply in transcript.replies() if reply.calls or reply.unreadable]

    def clean_of(faulty: set[int]) -> float | None:
        return _share(position not in faulty for position in calling)

    def lowering(rubric: str) -> set[int]:
        return {f.message for f in findings if rubric in CHECKS[f.check].effects.ceilings}

    knows_tools = transcript.scenario.tools is not None
    return {
        "adherence": clean_of(_breached(findings)),
        "selection": clean_of(lowering("selection")) if knows_tools else None,
        "extraction": clean_of(lowering("extraction")),
    }
