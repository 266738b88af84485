import pytest

from judge.scorecard import cross_check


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
