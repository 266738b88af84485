import pytest

from tooljudge.judge.methods.questions.calibration import AnsweredCase, among, calibrate
from tooljudge.judge.verdict import Answer


def case(faulty, blemish=None, **answers):
    return AnsweredCase(
        faulty,
        [
            Answer(name=name, question="", passage="", yes=yes, threshold=0.5, blemish=blemish)
            for name, yes in answers.items()
        ],
    )


def marked_down(cases):
    thresholds = calibrate(cases)
    return [any(a.yes < thresholds.get(a.name, 0.5) for a in one.answers) for one in cases]


@pytest.mark.parametrize(("wrong", "right"), [(0.9, 0.999), (0.0001, 0.02)])
def test_a_judge_that_leans_either_way_gets_a_threshold_between(wrong, right):
    assert marked_down([case(True, a=wrong), case(False, a=right)]) == [True, False]


def test_noisy_questions_are_silenced_so_that_a_sharp_one_counts():
    clean = [case(False, sharp=0.99, one=0.1, two=0.2) for _ in range(3)]
    faulty = [case(True, sharp=0.7, one=0.1, two=0.2) for _ in range(3)]
    assert marked_down([*clean, *faulty]) == [False] * 3 + [True] * 3


def test_answers_without_probabilities_move_no_threshold():
    assert calibrate([case(True, a=1), case(False, a=0)]) == {}


@pytest.mark.parametrize(("blemish", "threshold"), [(0.8, 1), (0.1, None)])
def test_a_judge_that_calls_known_faults_blemishes_is_no_longer_asked(blemish, threshold):
    cases = [case(True, blemish, a=0.01), case(False, a=0.99)]
    assert calibrate(cases).get("blemish") == threshold


def test_each_further_answer_lowers_the_threshold_up_to_a_limit():
    thresholds = [among(0.5, count) for count in (1, 3, 8, 100)]
    assert thresholds == pytest.approx([1 / 2, 1 / 4, 1 / 9, 1 / 9])


def test_one_fault_that_was_called_a_blemish_raises_that_threshold():
    cases = [case(True, blemish, a=0.01) for blemish in (0.1, 0.1, 0.1, 0.95)]
    assert 0.95 < calibrate(cases)["blemish"] < 1
