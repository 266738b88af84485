from statistics import fmean

import pytest

from tooljudge.conversations.model.message import Call
from tooljudge.conversations.suite.loader import load_suite
from tooljudge.conversations.worlds.reference import reference_transcript
from tooljudge.judge.scorecard import cross_check, scorecard
from tooljudge.judge.verdict import Score, Scorecard, Verdict
from tooljudge.rubrics.assessment import Assessment
from tooljudge.rubrics.definitions.loader import load_rubrics
from tooljudge.rubrics.rules import assess


@pytest.mark.parametrize(
    ("judges", "rules", "cap", "override", "expected"),
    [
        pytest.param([], 2, 2, None, (None, 2, False), id="no judge: the rules decide"),
        pytest.param([], None, None, None, (None, None, False), id="nobody can tell"),
        pytest.param([5], 1, 1, None, (5, 1, True), id="proof caps the judge"),
        pytest.param([5], 3, None, None, (5, 5, True), id="suspicion only disputes"),
        pytest.param([1], 2, 2, None, (1, 1, False), id="a cap never lifts"),
        pytest.param([0], 5, None, None, (0, 0, True), id="zero is a score"),
        pytest.param([5], 0, 0, None, (5, 0, True), id="zero is a cap"),
        pytest.param([5, 0, 4], None, None, None, (4, 4, False), id="a panel's median"),
        pytest.param([4, None, 3], 5, None, None, (3.5, 3.5, False), id="of those who scored"),
        pytest.param([None], 5, 5, None, (None, None, False), id="a failed judge leaves a gap"),
        pytest.param([None], 5, None, 0, (None, 0, False), id="an override fills it"),
        pytest.param([5], 1, 1, 4, (5, 4, True), id="an override beats the cap"),
    ],
)
def test_cross_check(judges, rules, cap, override, expected):
    score = cross_check(judges, rules, cap, override)
    assert (score.judge, score.final, score.disputed) == expected
    assert (score.rules, score.cap, score.override) == (rules, cap, override)


def card(panel, verdicts, overrides):
    """Of a transcript to which two rubrics apply, and whose selection the rules cap at 1."""
    assessment = Assessment(
        rubrics=("selection", "output"), scores={"selection": 1}, caps={"selection": 1}
    )
    said = {
        judge: {r: Verdict(rubric=r, score=score, problem="no JSON") for r, score in one.items()}
        for judge, one in verdicts.items()
    }
    scenario = load_suite("smoke").scenarios[0]
    return scorecard(
        load_rubrics(), scenario, assessment, panel=panel, verdicts=said, overrides=overrides
    )


def test_the_panel_owes_what_it_has_not_scored_and_an_earlier_judge_does_not_count():
    verdicts = {"earlier": {"output": 0}, "wise": {"selection": 5, "output": None}}
    assert card(["wise"], verdicts, {}) == Scorecard(
        due=("selection", "output"),
        scores={
            "selection": Score(judge=5, rules=1, cap=1, final=1, disputed=True),
            "output": Score(),
        },
        judge_scores={"earlier": {"output": 0}, "wise": {"selection": 5}},
        owed=(("wise", "output"),),
        problem="wise on output: no JSON",
    )


def test_an_override_settles_a_gap_and_may_score_a_rubric_that_is_not_due():
    settled = card(["wise"], {"wise": {"output": None}}, {"output": 0, "planning": 4})
    finals = {rubric: score.final for rubric, score in settled.scores.items()}
    assert finals == {"selection": None, "planning": 4, "output": 0}
    assert (settled.owed, settled.problem) == ((("wise", "selection"),), "")


def test_one_invented_call_keeps_any_bundled_scenario_under_3_with_a_flatterer():
    rubrics, means = load_rubrics(), []
    flattery = {"j": {rubric.id: Verdict(rubric=rubric.id, score=5) for rubric in rubrics}}
    for scenario in load_suite("core").scenarios:
        perfect = reference_transcript(scenario)
        at, reply = next(perfect.replies())
        messages = list(perfect.messages)
        messages[at] = reply.replace(calls=(*reply.calls, Call(id="x", name="invented")))
        assessment = assess(perfect.replace(messages=tuple(messages)))
        card = scorecard(
            rubrics, scenario, assessment, panel=["j"], verdicts=flattery, overrides={}
        )
        means.append(fmean(score.final for score in card.scores.values()))
    assert max(means) < 3
