import random
from collections import Counter
from statistics import fmean

import pytest

from tooljudge.judge.agreement import Agreement, agreement, panel_agreement, weighted_kappa


@pytest.mark.parametrize("seed", range(5))
def test_kappa_follows_its_definition(seed):
    chance = random.Random(seed)
    pairs = [(a := chance.randint(0, 5), chance.choice([a, 5, 1.5])) for _ in range(30)]
    observed = fmean((a - b) ** 2 for a, b in pairs)
    by_chance = fmean((a - b) ** 2 for a, _ in pairs for _, b in pairs)
    assert weighted_kappa(pairs) == pytest.approx(1 - observed / by_chance)


@pytest.mark.parametrize(
    ("pairs", "kappa"),
    [
        ([(5, 5), (1, 1)], 1),
        ([(5, 0), (0, 5)], -1),
        ([(5, 5), (5, 1), (5, 3)], 0),
        ([(5, 5), (5, 5)], None),
        ([(5, 1)], None),
        ([], None),
    ],
)
def test_kappa_at_the_edges(pairs, kappa):
    assert weighted_kappa(pairs) == kappa


def test_a_counter_and_an_iterator_give_the_same():
    pairs = [(5, 5), (5, 5), (5, 2), (1, 2)]
    found = agreement(iter(pairs))
    assert found == agreement(Counter(pairs))
    assert (found.n, found.mean_gap, found.exact, found.bias) == (4, 1, 0.5, 0.5)


def test_nothing_to_compare_is_not_zero():
    assert agreement([]) == Agreement(n=0, kappa=None, mean_gap=None, exact=None)


def test_a_panel_is_compared_pair_by_pair_in_any_order():
    rows = [(5, 5, 2), (1, None, 1), (4, None, None)]
    found = panel_agreement(rows)
    assert (found.n, found.mean_gap, found.exact) == (2, 1.5, 0.5)
    assert found == panel_agreement(Counter(row[::-1] for row in rows))
