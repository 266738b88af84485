from dataclasses import replace

import pytest
from pytest import approx

from tests.support import simulations
from tests.support.results import JUDGED, result
from tests.support.simulations import estimate
from tooljudge.analysis.scorer import Scorer
from tooljudge.analysis.statistics import Estimate
from tooljudge.analysis.statistics.paired import difference, holm
from tooljudge.analysis.statistics.tally import Tally, average
from tooljudge.judge.verdict import Score
from tooljudge.rubrics.wilson import wilson

RULES = Scorer()


def pass_rate(results):
    tally = Tally(results, RULES)
    return average(tally.passed, list(tally.entries.values()))


def flipped(lost, gained, same):
    pairs = [(1, 0)] * lost + [(0, 1)] * gained + [(1, 1)] * same
    return difference([[(i, a, b) for i, (a, b) in enumerate(pairs)]], 1.0, len(pairs))


@pytest.mark.parametrize(("passes", "n"), [(0, 1), (1, 1), (0, 10), (7, 10), (10, 10), (3, 400)])
def test_a_rate_gets_wilsons_interval(passes, n):
    found = estimate([1] * passes + [0] * (n - passes), top=1)
    assert (found.low, found.high) == approx(wilson(passes, n), abs=1e-5)


@pytest.mark.parametrize("score", [0, 3, 5])
@pytest.mark.parametrize("n", [1, 10, 1000])
def test_identical_scores_still_leave_an_interval(score, n):
    found = estimate([score] * n)
    assert 0 <= found.low <= score <= found.high <= 5
    assert found.high - found.low > 5 / (n + 4)


def test_no_values_give_no_mean():
    assert estimate([]) == Estimate(mean=None, low=None, high=None, n=0)


def test_a_large_sample_gets_the_usual_interval():
    found = estimate([1, 4] * 5000)
    assert (found.low, found.high) == approx((2.5 - 0.0294, 2.5 + 0.0294), abs=1e-4)


def test_trials_are_averaged_before_scenarios():
    found = pass_rate([*(result("a", True, trial=t) for t in range(9)), result("b", False)])
    assert (found.mean, found.n) == (0.5, 2)


def test_repeating_a_scenario_or_its_cluster_does_not_narrow_the_interval():
    once = pass_rate(result(i, i < 7) for i in range(10))
    trials = pass_rate(result(i, i < 7, trial=t) for i in range(10) for t in range(5))
    snapshots = pass_rate(result((i, t), i < 7, cluster=i) for i in range(10) for t in range(5))
    assert trials == once
    assert (snapshots.low, snapshots.high, snapshots.n) == approx((once.low, once.high, 50))


def test_an_outage_is_counted_and_is_not_a_failure():
    found = pass_rate([result("a"), result("b", None, played=False)])
    assert (found.mean, found.n, found.left_out) == (1.0, 1, 1)


def test_overall_leaves_out_no_conversation_for_a_rubric_that_only_a_judge_can_score():
    tally = Tally([result(i, scores={"selection": 5, "output": None}) for i in range(4)], RULES)
    found = tally.overall(list(tally.entries.values()))
    assert (found.mean, found.left_out, found.gaps, found.worst, found.best) == (5, 0, 0, 2.5, 5)


def test_a_gap_is_counted_at_its_proven_ceiling():
    scores = [Score(judge=5, final=5), Score(cap=1), Score()]
    tally = Tally([replace(result(i), scores={"output": s}) for i, s in enumerate(scores)], JUDGED)
    found = average(tally.rubrics["output"], list(tally.entries.values()))
    assert (found.mean, found.upper_bound, found.gaps, found.left_out) == (3, True, 2, 1)
    assert (found.worst, found.best, found.ranking_value) == (5 / 3, 11 / 3, 5 / 3)


@pytest.mark.parametrize(
    ("judged", "scores", "mean", "left_out"),
    [
        (False, [Score(cap=1), Score(), Score()], None, 3),
        (True, [Score(cap=1), Score(), Score()], None, 3),
        (False, [Score(cap=1), Score(), Score(rules=4, final=4)], 4, 2),
        (False, [Score(cap=1), Score(rules=4, final=4)], 2.5, 0),
    ],
)
def test_the_ceilings_of_failures_do_not_speak_for_the_rest(judged, scores, mean, left_out):
    results = [replace(result(i), scores={"output": s}) for i, s in enumerate(scores)]
    tally = Tally(results, JUDGED if judged else RULES)
    found = average(tally.rubrics["output"], list(tally.entries.values()))
    assert (found.mean, found.left_out) == (mean, left_out)


def test_overall_weighs_rubrics_alike_however_often_they_apply():
    results = [result(i, scores={"selection": 5}) for i in range(9)]
    tally = Tally([*results, result(9, scores={"parallel": 1, "output": None})], JUDGED)
    found = tally.overall(list(tally.entries.values()))
    assert (found.mean, found.n, found.left_out) == (3.0, 10, 1)
    assert found.high - found.low > 2, "half of it rests on one scenario"


def test_pass_hat_k_leaves_out_scenarios_with_too_few_scored_trials():
    outcomes = {"a": [True, True, False], "b": [True] * 3, "c": [True, None, None]}
    results = (
        result(name, passed, played=passed is not None)
        for name, trials in outcomes.items()
        for passed in trials
    )
    tally = Tally(results, RULES)
    found = tally.pass_hat(2, list(tally.entries.values()))
    assert (found.mean, found.n, found.left_out) == (approx((1 / 3 + 1) / 2), 2, 3)


def test_paired_passes_get_mcnemars_test():
    assert flipped(20, 5, 75).p == approx(0.0027, abs=1e-4)  # z = 15 / sqrt(25)


@pytest.mark.parametrize("counts", [(3, 0, 20), (4, 0, 20), (9, 3, 50), (10, 3, 50), (2, 9, 0)])
def test_an_interval_excludes_zero_just_when_its_test_rejects(counts):
    found = flipped(*counts)
    assert (found.low > 0 or found.high < 0) == (found.p < 0.05)


def test_sides_that_never_disagree_cannot_detect_every_gap():
    assert flipped(0, 0, 5).detectable is None
    assert 0.05 < flipped(0, 0, 160).detectable < flipped(16, 16, 128).detectable < 0.15


def test_holm_steps_down():
    assert holm([0.01, 0.04, 0.03, 0.005], [1] * 4) == approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.03, 0.02], [3, 1]) == approx([0.04, 0.04])


@pytest.mark.parametrize("n", [6, 30])
@pytest.mark.parametrize("shape", simulations.SHAPES)
def test_intervals_cover_the_true_score(shape, n):
    assert 0.92 <= simulations.score_coverage(shape, n, 600) <= (0.98 if n > 10 else 1)


@pytest.mark.parametrize("n", [8, 40])
@pytest.mark.parametrize(
    "coverage",
    [simulations.cluster_coverage, simulations.overall_coverage, simulations.difference_coverage],
)
def test_intervals_cover_clustered_overall_and_paired_means(coverage, n):
    assert 0.92 <= coverage(n, 400) <= (0.985 if n > 10 else 1)
