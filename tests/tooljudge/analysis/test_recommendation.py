"""Which model is recommended, and when none is."""

import pytest

from tests.support.results import candidate, result
from tooljudge.analysis.ranking import Leaderboard
from tooljudge.analysis.recommendation import recommend
from tooljudge.runner.endpoints.base import ModelInfo


def rate(successes, of=100):
    return "+" * successes + "-" * (of - successes)


def advice(*candidates, **limits):
    return recommend(Leaderboard(candidates), **limits)


MODELS = (
    candidate("large", rate(95), 14),
    candidate("middle", rate(93), 8),
    candidate("small", rate(70), 3),
    candidate("tiny", rate(10), 1),
)


def test_the_smallest_that_is_not_shown_worse_with_how_much_worse_it_could_be():
    found = advice(*MODELS)
    assert (found.model, found.best) == ("middle", "large")
    assert found.could_be_worse_by == pytest.approx(0.07, abs=0.001)
    assert found.reason == (
        "It is the smallest model that is not shown to be worse than the best, large. "
        "It succeeded in 93% of 100 scenarios. It could be up to 8 points worse than large."
    )


@pytest.mark.parametrize(
    ("gigabytes", "model", "outcome"),
    [
        (8, "middle", "recommended"),
        (7.9, "small", "recommended"),
        (2, None, "not_good_enough"),
        (0.5, None, "none_fits"),
    ],
)
def test_memory_limits_the_choice(gigabytes, model, outcome):
    found = advice(*MODELS, max_memory=int(gigabytes * 1e9))
    assert (found.model, found.outcome) == (model, outcome)
    assert model or found.next_step


def test_what_a_limit_leaves_out_is_named():
    found = advice(*MODELS, candidate("hosted", rate(99)), max_memory=4 * 10**9)
    assert found.model == "small"
    assert "memory is unknown: hosted. Better, but too large: large and middle." in found.reason


def test_a_tie_on_few_scenarios_recommends_no_useless_model():
    for count in range(1, 12):
        for passes in range((count + 1) // 2):
            found = advice(candidate("a", "+" * count, 9), candidate("b", rate(passes, count), 1))
            assert found.model == ("a" if count >= 6 else None)


def test_a_tie_that_hides_a_wide_gap_recommends_nothing():
    found = advice(candidate("a", rate(10, 10), 9), candidate("b", rate(6, 10), 1))
    assert (found.model, found.outcome) == (None, "too_few")
    assert "could be up to 69 points worse than a" in found.reason
    assert found.next_step.startswith("Run b and a on more scenarios")


def test_the_best_of_a_bad_field_is_not_recommended_unless_the_bar_is_lowered():
    models = (candidate("a", rate(40), 2), candidate("b", rate(5), 1))
    assert advice(*models).outcome == "not_good_enough"
    assert advice(*models, good_enough=0.3).model == "a"
    assert advice(*MODELS, good_enough=0.94).model == "large"


def test_gaps_that_could_change_the_answer_leave_it_open():
    found = advice(candidate("large", rate(95), 9), candidate("small", "+" * 60 + "?" * 40, 2))
    assert (found.model, found.outcome) == (None, "gaps")
    assert found.next_step == "Finish them: tooljudge resume 1"
    rival_with_gaps = candidate("large", "+" * 70 + "?" * 30, 9)
    assert advice(rival_with_gaps, candidate("small", rate(70), 2)).outcome == "gaps"


def test_gaps_that_cannot_change_it_do_not():
    hopeless = candidate("small", "-" * 60 + "?" * 40, 2)
    assert advice(candidate("large", "+" * 99 + "?", 9), hopeless).model == "large"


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


def test_models_on_other_scenarios_or_on_none_get_no_recommendation():
    elsewhere = candidate("b", [result(f"other{at}") for at in range(50)], 1)
    assert advice(candidate("a", rate(90), 2), elsewhere).outcome == "unpaired"
    assert advice(candidate("log", [result(0, None)])).outcome == "no_success"
