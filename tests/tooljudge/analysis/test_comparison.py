from dataclasses import replace

import pytest
from pytest import approx

from tests.support import simulations
from tests.support.results import compared, result
from tooljudge.analysis.scorer import JudgeIdentity, Scorer
from tooljudge.judge.verdict import Score
from tooljudge.rubrics.assessment import RUBRIC_IDS


def run_of(n, failing=(), **fields):
    return [
        result(i, i not in failing, dict.fromkeys(RUBRIC_IDS, 0 if i in failing else 5), **fields)
        for i in range(n)
    ]


@pytest.mark.parametrize("n", [6, 10])
def test_failing_all_that_the_other_passes_is_worse(n):
    assert compared(run_of(n), run_of(n, range(n))).verdict == "worse"
    assert compared(run_of(n, range(n)), run_of(n)).verdict == "better"


def test_five_scenarios_can_show_nothing():
    found = compared(run_of(5), run_of(5, range(5)))
    assert (found.verdict, found.pass_rate.detectable) == ("inconclusive", None)


def test_equivalence_takes_enough_scenarios_for_its_margin():
    assert compared(run_of(20), run_of(20)).verdict == "inconclusive"
    assert compared(run_of(20), run_of(20), margin=0.2).verdict == "equivalent"
    found = compared(run_of(80), run_of(80))
    assert found.verdict == "equivalent"
    assert found.reason == (
        "B is close to A: within 5 points of success rate and well-formed replies, "
        "and 0.25 of overall score."
    )


def test_a_level_mean_with_many_flips_is_not_equivalence():
    a, b = run_of(80, range(10)), run_of(80, range(10, 20))
    found = compared(a, b)
    assert (found.verdict, found.pass_rate.difference, found.flip_rate) == ("inconclusive", 0, 0.25)
    assert [flip.scenario for flip in found.gained] == [str(i) for i in range(10)]
    assert [(flip.a_conversation, flip.b_conversation) for flip in found.lost] == [
        (a[i].id, b[i].id) for i in range(10, 20)
    ]


def test_one_collapsed_rubric_is_worse_though_the_headlines_hold():
    def side(parallel, others):
        scores = dict.fromkeys(RUBRIC_IDS, others) | {"parallel": parallel}
        return [result(i, True, scores) for i in range(20)]

    found = compared(side(5, 4), side(0, 4.7))
    assert (found.verdict, found.reason) == ("worse", "B is lower in parallel.")


def test_gains_and_losses_that_pull_apart_are_inconclusive():
    a = [result(i, True, {"parallel": 5, "output": 0}) for i in range(30)]
    b = [result(i, True, {"parallel": 0, "output": 5}) for i in range(30)]
    found = compared(a, b)
    assert found.verdict == "inconclusive"
    assert found.reason == "B is lower in parallel, and higher in output."


def test_an_outage_is_never_a_regression():
    down = [result(i, None, dict.fromkeys(RUBRIC_IDS), played=False) for i in range(10, 40)]
    found = compared(run_of(40), run_of(10) + down)
    assert (found.verdict, found.paired, found.left_out, found.lost) == ("inconclusive", 10, 30, ())
    assert found.overall.difference == 0
    assert found.warnings == ("Scenarios that a side could not play: 30.",)


def test_a_judges_gap_leaves_that_rubric_unpaired():
    a = [result(i, True, {"output": 5 * (i < 2), "planning": 5}) for i in range(4)]
    b = [result(i, True, {"output": 5 if i < 2 else None, "planning": 5}) for i in range(4)]
    found = compared(a, b)
    assert (found.rubrics["output"].n, found.rubrics["output"].difference) == (2, 0)
    assert found.warnings == ("Scenarios in which a side lacks a score: output 2.",)


def test_an_edited_scenario_is_not_paired():
    found = compared(run_of(10), run_of(10, range(10), scenario_digest="edited"))
    assert (found.verdict, found.paired, found.pass_rate) == ("inconclusive", 0, None)
    assert (found.edited, found.doubt) == (10, "No scenario could be paired.")


def test_logs_are_paired_by_name_and_compared_without_a_pass_rate():
    a = [result(i, None, {"selection": 5}) for i in range(12)]
    b = [result(i, None, {"selection": 0}, scenario_digest="other") for i in range(12)]
    found = compared(a, b, is_log=True)
    assert (found.verdict, found.pass_rate, found.flip_rate) == ("worse", None, None)


def test_sides_with_no_shared_scenario_are_inconclusive():
    found = compared([result("x")], [result("y"), result("z", suite="other")])
    assert (found.verdict, found.left_out) == ("inconclusive", 3)
    assert "nothing can be paired" in found.reason


def test_flips_between_trials_are_given_beside_those_between_models():
    a = [result("x", passed) for passed in (True, True, False)] + [result("y")] * 3
    found = compared(a, [result("x", False), result("y")])
    assert (found.a.trial_flip_rate, found.b.trial_flip_rate) == (approx(1 / 3), None)
    assert [flip.scenario for flip in found.lost] == ["x"]


def test_error_kinds_tell_a_cautious_model_from_an_eager_one():
    a = run_of(4, error_kinds=("needless refusal",))
    found = compared(a, run_of(4, error_kinds=("needless call",)))
    assert {kind: gap.difference for kind, gap in found.error_kinds.items()} == {
        "needless refusal": -1,
        "needless call": 1,
    }


@pytest.mark.parametrize(("clusters", "size"), [(30, 1), (8, 5)])
def test_equal_models_are_called_different_at_most_one_time_in_twenty(clusters, size):
    found = simulations.verdicts(clusters, 200, size=size)
    assert found.count("worse") + found.count("better") <= 10


def down(numbers):
    return [result(i, None, dict.fromkeys(RUBRIC_IDS), played=False) for i in numbers]


def test_gaps_that_could_hide_a_loss_forbid_equivalence():
    found = compared(run_of(200), run_of(100) + down(range(100, 200)))
    assert (found.verdict, found.worst_case, found.best_case) == (
        "inconclusive",
        "worse",
        "equivalent",
    )
    assert (found.pass_rate.worst, found.pass_rate.best) == (-0.5, 0)
    assert found.doubt.startswith("At worst B may be lower in success rate")


def test_gaps_that_could_hide_a_tie_forbid_better_and_worse():
    a, b = run_of(20, range(8)), run_of(8) + down(range(8, 20))
    for found in (compared(a, b), compared(b, a)):
        assert (found.verdict, found.success_rate.finding) == ("inconclusive", None)
        assert found.success_rate.significant, "on the pairs that are left"


def test_a_verdict_stands_where_no_gap_could_overturn_it():
    found = compared(run_of(40), run_of(38, range(20)) + down([38, 39]))
    assert (found.verdict, found.success_rate.finding) == ("worse", "worse")
    found = compared(run_of(300), run_of(299) + down([299]))
    assert (found.verdict, found.doubt) == ("equivalent", "")


def test_a_failure_before_an_outage_is_a_failure():
    cut_off = [result(i, False, dict.fromkeys(RUBRIC_IDS), played=False) for i in range(12)]
    found = compared(run_of(12), cut_off)
    assert (found.verdict, len(found.lost)) == ("worse", 12)


def test_variants_stand_beside_the_verdict():
    a = run_of(80) + run_of(80, variant="masked")
    found = compared(a, run_of(80) + run_of(80, range(80), variant="masked"))
    assert (found.verdict, found.paired, found.lost) == ("equivalent", 80, ())
    masked = found.variants["masked"]
    assert (masked.success_rate.difference, len(masked.lost)) == (-1, 80)


def test_a_drop_in_well_formed_replies_is_worse():
    def side(share):
        return [result(i, True, {"selection": 5}, well_formed=i < share) for i in range(100)]

    found = compared(side(65), side(19))
    assert (found.verdict, found.reason) == ("worse", "B is lower in well-formed replies.")


@pytest.mark.parametrize(
    "other",
    [
        Scorer(judges=[JudgeIdentity(name="judge", digest="new")]),
        Scorer(judges=[JudgeIdentity(name="judge", digest="old", method="questions")]),
        Scorer(judges=[JudgeIdentity(name="judge", digest="old")], rubrics_digest="edited"),
        Scorer(judges=[JudgeIdentity(name="judge", digest="old")], distrusted=["output"]),
    ],
)
def test_a_changed_or_failed_judge_decides_no_verdict(other):
    def side(judge):
        scores = {"output": Score(judge=judge, rules=5, final=judge)}
        return [replace(result(i, succeeded=judge > 3), scores=scores) for i in range(80)]

    old = Scorer(judges=[JudgeIdentity(name="judge", digest="old")])
    assert compared(side(5), side(1), scorers=(old, old)).verdict == "worse"
    assert compared(side(5), side(1), scorers=(old, other)).verdict == "equivalent"


def test_a_loss_too_small_to_prove_leaves_the_gate_open_only_within_the_margin():
    assert compared(run_of(4), run_of(4)).doubt == ""
    assert compared(run_of(40), run_of(40, [0])).doubt == ""
    assert compared(run_of(4), run_of(4, range(4))).doubt.startswith("B is lower in success rate")


def test_a_renamed_suite_is_paired_by_scenario():
    assert compared(run_of(8), run_of(8, range(8), suite="copy")).verdict == "worse"


def test_a_large_loss_is_found():
    assert simulations.verdicts(60, 20, loss=0.4).count("worse") >= 19
