"""The evidence that a report quotes for each of a model's rubrics."""

from rubrics.assessment import Finding, in_rubric_order
from rubrics.checks.registry import CHECKS
from tooljudge.analysis.figures.schema import Example, Justification, Place
from tooljudge.analysis.statistics import TOP_SCORE
from tooljudge.analysis.trust import marked_result
from tooljudge.store import Store
from tooljudge.store.records import Conversation, Result, Run


def place_of(result: Result) -> Place:
    where = {name: getattr(result, name) for name in ("model", "scenario", "variant", "trial")}
    return Place(conversation=result.id, **where)


class Lowest:
    """Finds the plain conversation with the lowest score on each rubric."""

    def __init__(self) -> None:
        self._lowest: dict[str, tuple[tuple[float, bool, int], int]] = {}

    def add(self, result: Result) -> None:
        if result.variant or not result.played:
            return
        for rubric, score in result.scores.items():
            if score.final is None:
                continue
            # Of equal scores, the clearest case: undisputed, and with the fewest other faults.
            rank = (score.final, score.disputed, len(result.checks))
            if rubric not in self._lowest or rank < self._lowest[rubric][0]:
                self._lowest[rubric] = (rank, result.id)

    def examples(self, store: Store, run: Run) -> tuple[Example, ...]:
        return tuple(
            _example(store.conversation(marked_result(store, self._lowest[rubric][1])), rubric, run)
            for rubric in in_rubric_order(self._lowest)
        )


def _example(conversation: Conversation, rubric: str, run: Run) -> Example:
    score = conversation.result.scores[rubric]
    override = conversation.overrides.get(rubric)
    return Example(
        rubric=rubric,
        place=place_of(conversation.result),
        score=score,
        justifications=tuple(
            Justification(
                judge=judge.label,
                score=verdict.score,
                reason=verdict.reason or verdict.problem,
                evidence=tuple(check for check in verdict.checks if not check.passed),
                answers=tuple(answer for answer in verdict.answers if not answer.passed),
            )
            for judge in run.setup.judges
            if (verdict := conversation.verdicts.get(judge.label, {}).get(rubric))
            and not verdict.rules_alone
        ),
        findings=_findings(conversation, rubric),
        override_note=override.note if override else "",
    )


def _findings(conversation: Conversation, rubric: str) -> tuple[Finding, ...]:
    """Those that bear on the rubric or, where the rules lowered it without one, all."""
    findings = conversation.assessment.findings if conversation.assessment else ()
    bearing = {name for name, check in CHECKS.items() if rubric in check.effects.ceilings}
    own = tuple(finding for finding in findings if finding.check in bearing)
    rules = conversation.result.scores[rubric].rules
    return own or (findings if rules is not None and rules < TOP_SCORE else ())
