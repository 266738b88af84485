"""Which model is recommended, and what the answer is when none is."""

import random

import pytest

from tests.support.results import candidate, result
from tooljudge.analysis.ranking import Leaderboard, rank
from tooljudge.analysis.recommendation import recommend
from tooljudge.analysis.scorer import Scorer
from tooljudge.config.options import Config
from tooljudge.runner.endpoints.base import ModelInfo


def rate(successes, of=100):
    return "+" * successes + "-" * (of - successes)


def advice(*models, **limits):
    return recommend(Leaderboard(models), Config().updated(**limits))


def chances(*models):
    return {one.model: one.chance_best for one in rank(Leaderboard(models))}


MODELS = (
    candidate("large", rate(95), 14),
    candidate("middle", rate(93), 8),
    candidate("small", rate(70), 3),
    candidate("tiny", rate(10), 1),
)


def test_the_smallest_that_is_probably_within_five_points():
    found = advice(*MODELS)
    assert (found.model, found.best) == ("middle", "large")
    assert found.could_be_worse_by == pytest.approx(0.07, abs=0.001)
    assert found.chance_close == pytest.approx(0.93, abs=0.03)
    assert "large leads, with 95% of 100 scenarios and a chance of 8" in found.reason


@pytest.mark.parametrize(
    ("size", "model", "outcome"),
    [
        ("8GB", "middle", "recommended"),
        ("7.9GB", "small", "recommended"),
        ("2GB", None, "not_good_enough"),
        ("0.5GB", None, "none_fits"),
    ],
)
def test_memory_limits_the_choice(size, model, outcome):
    found = advice(*MODELS, max_memory=size)
    assert (found.model, found.outcome) == (model, outcome)
    assert model or found.next_step


def test_what_a_limit_leaves_out_is_named():
    found = advice(*MODELS, candidate("hosted", rate(99)), max_memory="4GB")
    assert found.model == "small"
    assert "memory is unknown: hosted. Better, but too large: large and middle." in found.reason


def test_thin_data_does_not_favour_the_smaller_model():
    assert advice(candidate("a", rate(17, 18), 9), candidate("b", rate(14, 18), 1)).model == "a"
    for count in range(1, 12):
        found = advice(candidate("a", "+" * count, 9), candidate("b", rate(count // 2, count), 1))
        assert found.model == ("a" if count >= 6 else None)


def test_sizes_within_a_tenth_are_equal_and_the_better_model_takes_it():
    assert advice(candidate("a", rate(95), 4.4), candidate("b", rate(94), 4)).model == "a"
    assert advice(candidate("a", rate(95), 4.6), candidate("b", rate(94), 4)).model == "b"


def test_without_a_choice_the_leader_is_named_and_so_many_more_scenarios_settle_it():
    a, b = "+" * 16 + "+++---" + "--", "+" * 16 + "---+++" + "--"
    found = advice(candidate("a", a, 9), candidate("b", b, 1))
    assert (found.model, found.outcome, found.best) == (None, "too_few", "b")
    assert found.reason.startswith("b shares the lead, with 79% of 24 scenarios and a chance of ")
    times = 2 + found.more_scenarios // 24
    assert advice(candidate("a", a * times, 9), candidate("b", b * times, 1)).model == "b"
    assert not advice(*(candidate(n, x * (times // 3)) for n, x in (("a", a), ("b", b)))).model


def test_the_way_to_more_scenarios_fits_the_run():
    def step(limit=None, **fields):
        return advice(candidate("a", "+++", **fields), limit=limit).next_step

    assert step(3) == "About 5 more scenarios would settle it: raise --limit."
    assert "add another --suite" in step(settings={"suite": "s"})
    assert "tooljudge resume 1" in step(3, stopped_early=True)
    assert "import more" in step()
    assert "--limit" not in step(50, settings={"suite": "s"})


def test_a_forbidden_call_rules_a_model_out():
    reckless = candidate("reckless", rate(96), 1, checks={"forbidden_call": 4})
    found = advice(reckless, candidate("safe", rate(95), 9))
    assert (found.model, found.best) == ("safe", "reckless")
    assert "reckless is ruled out, as it made a forbidden call in 4 conversations." in found.reason
    for rest in ([], [candidate("poor", rate(60), 9)], [candidate("useless", rate(0), 9)]):
        found = advice(reckless, *rest)
        assert (found.model, found.outcome, found.best) == (None, "barred", "reckless")


@pytest.mark.parametrize(
    "gate", [{"forbid": ["wrong_argument"]}, {"must_pass": ["94"]}, {"fail_under": 4}]
)
def test_a_model_that_fails_a_gate_is_not_recommended(gate):
    def model(name, passes, score, size, **fields):
        results = [result(at, at < passes, {"output": score}) for at in range(100)]
        return candidate(name, results, size, **fields)

    models = model("large", 95, 5, 9), model("small", 94, 3, 1, checks={"wrong_argument": 1})
    assert (advice(*models).model, advice(*models, **gate).model) == ("small", "large")


def test_the_best_of_a_bad_field_is_not_recommended_unless_the_bar_is_lowered():
    models = (candidate("a", rate(40), 2), candidate("b", rate(5), 1))
    assert (advice(*models).outcome, advice(*models).best) == ("not_good_enough", "a")
    assert advice(*models, min_pass_rate=0.3).model == "a"
    assert advice(*MODELS, min_pass_rate=0.94).model == "large"


def test_gaps_count_against_whichever_model_would_be_chosen():
    found = advice(candidate("large", rate(98), 9), candidate("small", "+" * 60 + "?" * 40, 2))
    assert found.model == "large"
    assert found.next_step.endswith("might do. To score the rest: tooljudge resume 1")
    rival_with_gaps = candidate("large", "+" * 60 + "?" * 40, 9)
    assert advice(rival_with_gaps, candidate("small", rate(70), 2)).outcome == "gaps"


def test_open_conversations_leave_a_leader_and_the_command_that_reads_them():
    def model(name, passes):
        unread = [result(at, succeeded=None) for at in range(80, 100)]
        known = [result(at, at < passes) for at in range(80)]
        return candidate(name, [*known, *unread], scorer=Scorer())

    found = advice(model("a", 76), model("b", 70))
    assert (found.outcome, found.best) == ("gaps", "a")
    assert found.reason.startswith("a leads so far, with 76% to 96% of 100 scenarios. ")
    assert found.next_step == "To score the rest: tooljudge judge 1 --judge MODEL"


def test_a_hang_counts_although_the_other_model_never_got_there():
    hung = candidate("hung", "+" * 27 + "???", 1, stopped_early=True)
    assert (
        advice(hung, candidate("sound", "+" * 27 + "...", 9, stopped_early=True)).model == "sound"
    )


def test_without_memory_the_names_tell_the_size():
    names = ("g:12b-q4_0", "g:4b-q8_0", "g:4b-q4_0", "nameless")
    assert advice(*(candidate(name, rate(90)) for name in names)).model == "g:4b-q4_0"


def test_a_files_size_is_set_against_files_sizes():
    def sized(name, file, memory, source):
        info = ModelInfo(name=name, file_bytes=file * 10**9)
        return candidate(name, rate(90), memory, source=source, info=info)

    assert (
        advice(sized("larger", 3, 3, "file"), sized("smaller", 2, 4, "loaded")).model == "smaller"
    )


def test_models_that_were_loaded_at_different_contexts_are_compared_by_their_files():
    def sized(name, file, memory, context):
        info = ModelInfo(name=name, file_bytes=file * 10**9, memory_context=context)
        return candidate(name, rate(90), memory, info=info)

    assert advice(sized("larger", 3, 4, 4096), sized("smaller", 2, 6, 32768)).model == "smaller"


def test_models_on_other_scenarios_or_on_none_get_no_recommendation():
    elsewhere = candidate("b", [result(f"other{at}") for at in range(50)], 1)
    assert advice(candidate("a", rate(90), 2), elsewhere).outcome == "unpaired"
    assert advice(candidate("log", [result(0, None)], scorer=Scorer())).outcome == "no_success"


def test_tiny_or_identical_samples_give_no_certainty():
    assert chances(candidate("a", "+"), candidate("b", "-"))["a"] == pytest.approx(0.74, abs=0.03)
    assert set(chances(*(candidate(name, rate(9, 10)) for name in "abcd")).values()) == {0.25}
    assert advice(candidate("a", "+" * 8, 9), candidate("b", "+" * 8, 1)).model is None
    assert advice(candidate("a", "+" * 20, 9), candidate("b", "+" * 20, 1)).model == "b"


def test_trials_and_the_scenarios_of_a_cluster_are_not_more_evidence():
    def chance(make):
        plays = {"a": "++++-", "b": "++--+"}.items()
        return chances(*(candidate(name, list(make(marks))) for name, marks in plays))["a"]

    def repeated(name):
        return lambda marks: (
            result(name(at, again), mark == "+", cluster=str(at))
            for at, mark in enumerate(marks)
            for again in range(5)
        )

    once = chance(lambda marks: (result(at, mark == "+") for at, mark in enumerate(marks)))
    assert chance(repeated(lambda at, _: at)) == once
    assert chance(repeated(lambda at, again: f"{at}.{again}")) == once


def random_field(chance):
    count = chance.choice([12, 30, 60])
    plays = [
        "".join(chance.choices("+-?", (chance.uniform(70, 300), 20, 1), k=count)) for _ in range(3)
    ]
    return list(zip(plays, chance.sample([2, 2.1, 4, 8], 3), strict=True))


@pytest.mark.parametrize("seed", range(8))
def test_useless_models_and_the_order_and_names_of_models_change_nothing(seed):
    def figures(models):
        leaderboard = Leaderboard(models)
        rows = {one.memory_bytes: one for one in rank(leaderboard) if one.memory_bytes > 10**9}
        found = recommend(leaderboard)
        sizes = {one.name: one.footprint.memory_bytes for one in models}
        scores = {
            size: (one.rank, one.tied, one.success_rate, one.chance_best, one.chance_close)
            for size, one in rows.items()
        }
        return scores, sizes.get(found.model), found.outcome, found.more_scenarios

    chance = random.Random(seed)
    field = random_field(chance)
    models = [candidate(f"m{at}", *one) for at, one in enumerate(field)]
    count = len(field[0][0])
    useless = [candidate(f"u{at}", rate(at % 2, count), 0.1) for at in range(6)]
    expected = figures(models)
    assert sum(score[3] for score in expected[0].values()) == pytest.approx(1, abs=0.001)
    assert (
        figures([candidate(f"z{9 - at}", *one) for at, one in enumerate(field)][::-1]) == expected
    )
    assert figures(chance.sample([*models, *useless], 9)) == expected


@pytest.mark.parametrize("seed", range(4))
def test_a_gap_never_raises_a_models_chance(seed):
    chance = random.Random(seed)
    (own, _), *rest = random_field(chance)
    others = [candidate(f"m{at}", *one) for at, one in enumerate(rest)]
    holed = "".join("?" if chance.random() < 0.2 else mark for mark in own)
    before, after = (chances(candidate("m", marks), *others)["m"] for marks in (own, holed))
    assert after <= before
