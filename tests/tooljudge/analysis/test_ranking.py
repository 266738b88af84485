"""The order of models, their ties and the frontier."""

import random

from tests.support.results import JUDGED, contender, result
from tooljudge.analysis.ranking import Field, rank
from tooljudge.analysis.statistics import Estimate
from tooljudge.judge.verdict import Score


def ranked(*contenders):
    return {one.model: one for one in rank(Field(contenders))}


def places(*contenders):
    return [(name, one.rank, one.tied_with) for name, one in ranked(*contenders).items()]


def test_a_tie_does_not_carry_over_from_neighbour_to_neighbour():
    assert places(
        contender("low", "+" * 30 + "-" * 10),
        contender("top", "+" * 40),
        contender("middle", "+" * 35 + "-" * 5),
    ) == [("top", 1, ("middle",)), ("middle", 2, ("top", "low")), ("low", 3, ("middle",))]


def test_exact_equals_share_a_rank_and_the_smaller_stands_first():
    assert places(contender("big", "++-", 8), contender("small", "-++", 2)) == [
        ("small", 1, ("big",)),
        ("big", 1, ("small",)),
    ]


def test_gaps_lift_no_model_and_keep_it_tied_with_those_that_they_could_pass():
    assert places(contender("holed", "+" * 4 + "?" * 16), contender("whole", "+" * 18 + "--")) == [
        ("whole", 1, ("holed",)),
        ("holed", 2, ("whole",)),
    ]
    assert not ranked(contender("holed", "-" * 18 + "??"), contender("a", "+" * 20))["a"].tied


def test_a_judge_that_failed_its_audit_decides_no_rank():
    failed = JUDGED.replace(distrusted=("output",))

    def judged(name, passes, word):
        scores = {"output": Score(judge=word, final=word)}
        results = [result(at, at < passes, succeeded=at < passes and word > 3) for at in range(20)]
        for one in results:
            one.scores.update(scores)
        return contender(name, results, scorer=failed)

    assert places(judged("flattered", 5, 5), judged("blamed", 20, 1)) == [
        ("blamed", 1, ()),
        ("flattered", 2, ()),
    ]


def test_turns_order_models_that_finish_no_conversation():
    found = ranked(
        contender("lost", "----", 1, turn_accuracy=Estimate(mean=0.1, n=4)),
        contender("close", "----", 2, turn_accuracy=Estimate(mean=0.7, n=4)),
    )
    assert [(name, one.rank, one.tied) for name, one in found.items()] == [
        ("close", 1, True),
        ("lost", 2, True),
    ]


def test_a_model_stopped_early_is_compared_on_what_both_played():
    # The first scenarios are the easy ones, so its own 70% is above the leader's 60%.
    leader = contender("leader", "+" * 60 + "-" * 40)
    stopped = contender("stopped", "+" * 28 + "-" * 12 + "." * 60, stopped_early=True)
    assert places(stopped, leader) == [("leader", 1, ()), ("stopped", 2, ())]
    found = ranked(stopped, leader)["stopped"]
    assert (found.stopped_early, found.success_rate.n, found.success_rate.gaps) == (True, 40, 0)


def test_an_outage_stays_a_gap_in_a_model_stopped_early():
    assert ranked(contender("m", "+?..", stopped_early=True))["m"].success_rate.worst == 0.5


def test_a_log_without_a_judge_has_no_rank():
    log = contender("log", [result(0, None)], 1)
    assert places(log, contender("m", "-")) == [("m", 1, ()), ("log", None, ())]


def test_the_frontier_holds_what_nothing_outdoes():
    found = ranked(
        contender("best", "++++", 9),
        contender("bloated", "++++", 12),
        contender("small", "++--", 2),
        contender("poor", "+---", 3),
        contender("useless", "----", 1),
        contender("unsized", "++++"),
    )
    assert [name for name, one in found.items() if one.on_frontier] == ["best", "small"]


def test_one_of_equal_models_is_seldom_set_below_another():
    chance, wronged = random.Random(1), 0
    for _ in range(100):
        plays = ["".join(chance.choices("+-", (3, 1), k=40)) for _ in range(6)]
        field = Field([contender(f"m{at}", play) for at, play in enumerate(plays)])
        wronged += any(field.beats(other, 0) for other in range(1, 6))
    assert wronged <= 5
