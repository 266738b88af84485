"""The order of models, their ties and the frontier."""

import random

import pytest

from tests.support.results import JUDGED, candidate, result
from tooljudge.analysis.comparison import compare
from tooljudge.analysis.ranking import Leaderboard, rank
from tooljudge.analysis.scorer import JudgeIdentity, Scorer
from tooljudge.analysis.statistics import Estimate
from tooljudge.judge.verdict import Score
from tooljudge.runner.endpoints.naming import info_from_name


def ranked(*candidates):
    return {one.model: one for one in rank(Leaderboard(candidates))}


def places(*candidates):
    return [(name, one.rank, one.tied_with) for name, one in ranked(*candidates).items()]


def test_a_tie_does_not_carry_over_from_neighbour_to_neighbour():
    assert places(
        candidate("low", "+" * 30 + "-" * 10),
        candidate("top", "+" * 40),
        candidate("middle", "+" * 35 + "-" * 5),
    ) == [("top", 1, ("middle",)), ("middle", 2, ("top", "low")), ("low", 3, ("middle",))]


def test_exact_equals_share_a_rank_and_the_smaller_stands_first():
    assert places(candidate("big", "++-", 8), candidate("small", "-++", 2)) == [
        ("small", 1, ("big",)),
        ("big", 1, ("small",)),
    ]


def test_gaps_lift_no_model_and_keep_it_tied_with_those_that_they_could_pass():
    assert places(candidate("holed", "+" * 4 + "?" * 16), candidate("whole", "+" * 18 + "--")) == [
        ("whole", 1, ("holed",)),
        ("holed", 2, ("whole",)),
    ]
    assert not ranked(candidate("holed", "-" * 18 + "??"), candidate("a", "+" * 20))["a"].tied


def test_a_judge_that_failed_its_audit_decides_no_rank():
    failed = JUDGED.replace(distrusted=("output",))

    def judged(name, passes, word):
        scores = {"output": Score(judge=word, final=word)}
        results = [result(at, at < passes, succeeded=at < passes and word > 3) for at in range(20)]
        for one in results:
            one.scores.update(scores)
        return candidate(name, results, scorer=failed)

    assert places(judged("flattered", 5, 5), judged("blamed", 20, 1)) == [
        ("blamed", 1, ()),
        ("flattered", 2, ()),
    ]


@pytest.mark.parametrize(
    ("own", "facts"),
    [("copy", {"digest": "d1"}), ("gemma3:4b-it-q4_0", {"digest": "d2"}), ("gemma3:4b", {})],
)
@pytest.mark.parametrize(("to_itself", "to_rival", "order"), [(5, 1, [1, 1]), (1, 5, [2, 1])])
def test_a_judges_own_verdicts_count_against_it_and_never_for_it(
    own, facts, to_itself, to_rival, order
):
    scorer = Scorer(judges=[JudgeIdentity(name="gemma3:4b", digest="d1", model="gemma3 4b")])

    def judged(name, word, **told):
        results = [result(at, succeeded=word > 3) for at in range(20)]
        for one in results:
            one.scores["output"] = Score(judge=word, final=word)
        return candidate(name, results, scorer=scorer, info=info_from_name(name).replace(**told))

    sides = judged("qwen3:4b", to_rival, digest="d3"), judged(own, to_itself, **facts)
    found = ranked(*sides)
    assert [found[own].rank, found["qwen3:4b"].rank] == order
    assert (compare(*sides).verdict == "worse") == (to_itself < to_rival)
    assert compare(*sides).verdict != "better"


def test_turns_order_models_that_finish_no_conversation():
    found = ranked(
        candidate("lost", "----", 1, turn_accuracy=Estimate(mean=0.1, n=4)),
        candidate("close", "----", 2, turn_accuracy=Estimate(mean=0.7, n=4)),
    )
    assert [(name, one.rank, one.tied) for name, one in found.items()] == [
        ("close", 1, True),
        ("lost", 2, True),
    ]


def test_a_model_stopped_early_is_compared_on_what_both_played():
    # The first scenarios are the easy ones, so its own 70% is above the leader's 60%.
    leader = candidate("leader", "+" * 60 + "-" * 40)
    stopped = candidate("stopped", "+" * 28 + "-" * 12 + "." * 60, stopped_early=True)
    assert places(stopped, leader) == [("leader", 1, ()), ("stopped", 2, ())]
    found = ranked(stopped, leader)["stopped"]
    assert (found.stopped_early, found.success_rate.n, found.success_rate.gaps) == (True, 40, 0)


def test_an_outage_stays_a_gap_in_a_model_stopped_early():
    assert ranked(candidate("m", "+?..", stopped_early=True))["m"].success_rate.worst == 0.5


def test_a_log_without_a_judge_has_no_rank():
    log = candidate("log", [result(0, None)], 1)
    assert places(log, candidate("m", "-")) == [("m", 1, ()), ("log", None, ())]


def test_the_frontier_holds_what_nothing_outdoes():
    found = ranked(
        candidate("best", "++++", 9),
        candidate("bloated", "++++", 12),
        candidate("small", "++--", 2),
        candidate("poor", "+---", 3),
        candidate("useless", "----", 1),
        candidate("unsized", "++++"),
    )
    assert [name for name, one in found.items() if one.on_frontier] == ["best", "small"]


def test_one_of_equal_models_is_seldom_set_below_another():
    chance, wronged = random.Random(1), 0
    for _ in range(100):
        plays = ["".join(chance.choices("+-", (3, 1), k=40)) for _ in range(6)]
        leaderboard = Leaderboard([candidate(f"m{at}", play) for at, play in enumerate(plays)])
        wronged += any(leaderboard.beats(other, 0) for other in range(1, 6))
    assert wronged <= 5
