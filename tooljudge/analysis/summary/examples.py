"""The evidence that a report quotes for a model's failures, and for each of its rubrics."""

from collections import Counter
from collections.abc import Sequence

from tooljudge.analysis.statistics import TOP_SCORE
from tooljudge.analysis.summary.schema import Example, Failure, Justification, Place
from tooljudge.conversations.model.label import word_of_reward
from tooljudge.judge.causes import LABELLED_BAD, LOW_REWARD
from tooljudge.judge.verdict import failed_rubrics
from tooljudge.rubrics.assessment import Finding, in_rubric_order
from tooljudge.rubrics.checks.registry import CHECKS
from tooljudge.rubrics.definitions.rubric import Rubric
from tooljudge.store import Store
from tooljudge.store.records import Conversation, Result, Run

MOST_FAILURES = 3


def place_of(result: Result) -> Place:
    where = {name: getattr(result, name) for name in ("model", "scenario", "variant", "trial")}
    return Place(conversation=result.id, **where)


class FailureCounter:
    """Counts the ways in which plain conversations failed, and keeps the clearest of each."""

    def __init__(self, rubrics: Sequence[Rubric]) -> None:
        self._titles = {rubric.id: rubric.title for rubric in rubrics}
        self._counts: Counter[tuple[str, str]] = Counter()
        self._clearest: dict[tuple[str, str], tuple[int, Place]] = {}

    def add(self, result: Result) -> None:
        if result.variant or result.succeeded is not False:
            return
        found = (CHECKS[name] for name in result.checks if name in CHECKS and not result.passed)
        causes = [(check.name, check.meaning) for check in found if check.effects.fails]
        for rubric in () if causes else failed_rubrics(result.scores):
            if not (score := result.scores[rubric]).distrusted:
                who = "The judge" if score.override is None else "A person"
                causes.append((rubric, f"{who} faulted its {self._titles.get(rubric, rubric)}."))
        if not causes and result.label:
            causes.append((LABELLED_BAD, "Was labelled bad."))
        if not causes and result.passed is False:
            causes.append(("failed", "Did not give the expected answer."))
        if not causes and result.passed is None and word_of_reward(result.reward) == "bad":
            causes.append((LOW_REWARD, "Got a low reward for no known reason."))
        self._counts.update(causes)
        for cause in causes:
            if cause not in self._clearest or len(result.checks) < self._clearest[cause][0]:
                self._clearest[cause] = (len(result.checks), place_of(result))

    def failures(self) -> tuple[Failure, ...]:
        return tuple(
            Failure(cause=key[0], meaning=key[1], conversations=n, example=self._clearest[key][1])
            for key, n in self._counts.most_common(MOST_FAILURES)
        )


class LowestScores:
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
            _example(store.conversation(self._lowest[rubric][1]), rubric, run)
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
    """The findings that bear on the rubric. If none explains a low score, all of them."""
    bearing = {name for name, check in CHECKS.items() if rubric in check.effects.ceilings}
    own = tuple(finding for finding in conversation.findings if finding.check in bearing)
    rules = conversation.result.scores[rubric].rules
    return own or (conversation.findings if rules is not None and rules < TOP_SCORE else ())
