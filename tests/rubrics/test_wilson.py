import pytest

from tooljudge.rubrics.wilson import wilson


@pytest.mark.parametrize(
    ("successes", "n", "low", "high"),
    [
        (81, 263, 0.2553, 0.3662),
        (15, 148, 0.0624, 0.1605),
        (0, 20, 0, 0.1611),
        (1, 29, 0.0061, 0.1718),
    ],
)
def test_known_intervals(successes, n, low, high):
    assert wilson(successes, n) == pytest.approx((low, high), abs=5e-5)


def test_a_perfect_rate_keeps_its_width():
    assert wilson(10, 10) == (pytest.approx(0.7225, abs=5e-5), 1)


def test_fractional_successes_lie_between_their_neighbours():
    assert wilson(2, 10)[0] < wilson(2.5, 10)[0] < wilson(3, 10)[0]


def test_rounding_in_a_sum_is_no_error():
    assert wilson(0.1 + 0.2, 0.3)[1] == 1


def test_no_cases_say_nothing():
    assert wilson(0, 0) == (0, 1)


@pytest.mark.parametrize("successes", [-1, 4, float("nan")])
def test_an_impossible_count_is_refused(successes):
    with pytest.raises(ValueError, match="successes"):
        wilson(successes, 3)
