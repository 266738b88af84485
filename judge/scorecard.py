"""From the rules' values, the verdicts and the overrides to final scores. Nothing else decides."""

from collections.abc import Collection, Mapping, Sequence
from statistics import median

from tooljudge.conversations.model.scenario import Scenario
from tooljudge.judge.slips import faults_more_than_slips
from tooljudge.judge.verdict import BLEMISH_SCORE, FAILING_SCORE, Score, Scorecard, Verdict
from tooljudge.rubrics.applicable import rubrics_due
from tooljudge.rubrics.assessment import Assessment
from tooljudge.rubrics.definitions.rubric import Rubric

DISPUTE_GAP = 2
CAP_AFTER_FAILURE = 4
"""No rubric gets full marks from a judge in a conversation that provably failed."""


def scorecard(
    rubrics: Sequence[Rubric],
    scenario: Scenario,
    assessment: Assessment,
    *,
    panel: Sequence[str],
    verdicts: Mapping[str, Mapping[str, Verdict]],
    overrides: Mapping[str, int],
    barred: Collection[tuple[str, str]] = (),
) -> Scorecard:
    """`verdicts` is by judge, then by rubric. Only those of the `panel` count.

    `barred` holds each judge and rubric on which it has not earned trust. A rubric that no judge
    has earned is scored as in a run without one.
    """
    due = rubrics_due(rubrics, assessment.rubrics, scenario)
    given: dict[str, dict[str, int]] = {}
    problems: dict[tuple[str, str], str] = {}
    for judge, said in verdicts.items():
        for rubric, verdict in said.items():
            if verdict.score is None:
                problems[judge, rubric] = f"{judge} on {rubric}: {verdict.problem}"
            elif not verdict.rules_alone:
                given.setdefault(judge, {})[rubric] = verdict.score
    unasked = {
        (judge, rubric)
        for judge, said in verdicts.items()
        for rubric, verdict in said.items()
        if verdict.rules_alone
    }
    alone = {rubric for rubric in due if panel and all((one, rubric) in unasked for one in panel)}
    counted = {one.id: [j for j in panel if (j, one.id) not in barred] for one in rubrics}
    other_cap = CAP_AFTER_FAILURE if assessment.provably_failed else None

    def is_beyond_slip(rubric: Rubric) -> bool:
        """The panel's median, once a score for the slips alone is taken as a blemish."""
        marks = [
            score
            if faults_more_than_slips(rubric, verdicts[judge][rubric.id], assessment.findings)
            else max(score, BLEMISH_SCORE)
            for judge in counted[rubric.id]
            if (score := given.get(judge, {}).get(rubric.id)) is not None
        ]
        return bool(marks) and median(marks) <= FAILING_SCORE

    scores = {
        one.id: cross_check(
            [given.get(judge, {}).get(one.id) for judge in counted[one.id] if one.id not in alone],
            assessment.scores.get(one.id),
            assessment.caps.get(one.id, other_cap if counted[one.id] else None),
            overrides.get(one.id),
            unread=one.id in assessment.unread and one.id not in alone,
        ).replace(
            rules_alone=one.id in alone or bool(panel and not counted[one.id]),
            beyond_slip=is_beyond_slip(one),
        )
        for one in rubrics
        if one.id in due or one.id in overrides
    }
    owed = tuple(
        (judge, rubric)
        for judge in panel
        for rubric in due
        if rubric not in given.get(judge, ()) and rubric not in overrides
        if (judge, rubric) not in unasked and (judge, rubric) not in barred
    )
    problem = next((problems[gap] for gap in owed if gap in problems), "")
    return Scorecard(due=tuple(due), scores=scores, judge_scores=given, owed=owed, problem=problem)


def cross_check(
    judge_scores: Sequence[int | None],
    rules: int | None,
    cap: int | None,
    override: int | None,
    *,
    unread: bool = False,
) -> Score:
    """`judge_scores` has one entry for each judge of the run, None where it gave no verdict.

    A run without a judge takes the rules' value. A panel that gave no verdict leaves a gap,
    because falling back on the rules would mix two scales in one mean.
    """
    given = [score for score in judge_scores if score is not None]
    judge = float(median(given)) if given else None
    final = judge if judge_scores else rules
    if override is not None:
        final = override
    elif final is not None and cap is not None:
        final = min(final, cap)
    return Score(
        judge=judge,
        rules=rules,
        cap=cap,
        override=override,
        final=final,
        disputed=judge is not None and rules is not None and abs(judge - rules) >= DISPUTE_GAP,
        upper_bound=unread and bool(final) and not judge_scores and override is None,
    )
