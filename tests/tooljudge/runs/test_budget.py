"""What each round plays when the time is limited."""

import random
from collections import Counter
from itertools import groupby

import pytest

from tooljudge.runs.budget import Budget, Cluster

READING_A_PREFIX = 3


def rounds_of(seconds, prefixes, size, seed=0):
    """A conversation takes a second, and each round reads its prefixes anew."""
    waiting = [Cluster(f"{p}-{n}", f"p{p}", 1) for p in range(prefixes) for n in range(size)]
    random.Random(seed).shuffle(waiting)
    budget, spent, rounds = Budget(seconds), 0, []
    while waiting and (chosen := budget.next_round(waiting, spent)):
        spent += len(chosen) + READING_A_PREFIX * len({one.prefix for one in chosen})
        waiting = [one for one in waiting if one not in chosen]
        rounds.append(chosen)
    return rounds, spent


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("seconds", [120, 200, 9999])
def test_a_run_visits_each_tool_list_once(seconds, seed):
    rounds, spent = rounds_of(seconds, prefixes=5, size=40, seed=seed)
    played = [one.prefix for chosen in rounds for one in chosen]
    assert len(list(groupby(played))) == len(set(played)) == 5
    assert min(Counter(played).values()) >= 5
    assert len(played) == 200 or seconds * 2 / 3 < spent <= seconds


def test_rounds_grow_while_the_speed_is_uncertain():
    rounds, _ = rounds_of(9999, prefixes=1, size=200)
    assert list(map(len, rounds)) == [1, 8, 191]


def test_without_shared_tools_the_sample_is_the_start_of_the_order():
    rounds, _ = rounds_of(200, prefixes=100, size=1)
    played = [one for chosen in rounds for one in chosen]
    whole = [one for chosen in rounds_of(9999, prefixes=100, size=1)[0] for one in chosen]
    assert 40 < len(played) <= 50
    assert played == whole[: len(played)]


def test_what_is_finished_already_costs_no_round():
    done, new = Cluster("a", "p", 0), Cluster("b", "p", 1)
    assert Budget(60).next_round([new, done], 0) == [done]
