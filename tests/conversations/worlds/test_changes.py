import time
from datetime import UTC, datetime

import pytest

from tooljudge.conversations.worlds.changes import Rows, changes, compare, words_in
from tooljudge.conversations.worlds.clock import NOW, without_clock

ANA, BO = {"id": 1, "name": "Ana"}, {"id": 2, "name": "Bo"}
START = {"a.txt": "one\ntwo", "users": Rows([ANA, BO]), "queue": [ANA, BO]}


def differences(expected, actual, ignore=(), given=(), exact=False):
    made = (changes(START, START | one, ignore, exact=exact) for one in (expected, actual))
    return compare(*made, given=given)


def users(*more):
    return {"users": Rows([ANA, BO, *({"id": id, "name": name} for id, name in more)])}


@pytest.mark.parametrize(
    ("expected", "actual", "said"),
    [
        ({"a.txt": "one\n  2"}, {"a.txt": "one\n2"}, 'a.txt line 2 is "2", expected "  2"'),
        ({"b.txt": "x"}, {}, 'b.txt is missing, expected "x"'),
        ({}, {"b.txt": ""}, 'b.txt was added unasked: ""'),
        ({"users": Rows([ANA])}, {}, 'users still holds {"id": 2, "name": "Bo"}'),
        ({}, {"users": Rows([ANA, BO | {"name": "bo"}])}, 'users.2.name changed unasked from "Bo"'),
        (users((3, "Kit")), users((3, "Kat")), 'whose name is "Kat", expected "Kit"'),
        (users((3, "Kit")), users((3, "Kit"), (4, "Kit")), "users gained a record unasked"),
        ({"queue": [BO, ANA]}, {}, "queue.(order) item 1"),
        ({"on": True}, {"on": 1}, "on is 1, expected true"),
    ],
)
def test_a_difference_says_where_it_is(expected, actual, said):
    [line] = differences(expected, actual)
    assert said in line


def test_rows_have_no_order_and_new_ones_may_swap_numbers_unless_those_were_given():
    assert differences({}, {"users": Rows([BO, ANA])}) == []
    expected, swapped = users((3, "Kit"), (4, "Lu")), users((3, "Lu"), (4, "Kit"))
    assert differences(expected, swapped) == []
    assert differences(expected, swapped, given={("id", 3), ("id", 4)})
    assert differences(expected, swapped, exact=True)


@pytest.mark.parametrize(("pattern", "left"), [("id", 1), ("users.id", 1), ("*.txt", 1), ("d", 2)])
def test_ignore_names_a_file_a_column_or_a_column_of_one_table(pattern, left):
    actual = users((9, "Kit")) | {"logs/b.txt": "x"}
    assert len(differences(users((3, "Kit")), actual, [pattern])) == left


def test_only_the_words_that_a_tool_makes_up_are_left_open():
    def note(id, text):
        return changes({}, {f"{id}.txt": f"id: {id}\n{text}"})

    steady = words_in(note("a1f", "eggs")) & words_in(note("77c", "eggs"))
    assert compare(note("a1f", "eggs"), note("0b2", "eggs"), steady) == []
    assert compare(note("a1f", "eggs"), note("0b2", "milk"), steady)


def test_only_the_present_time_is_left_open():
    now = time.time()
    stamp = datetime.fromtimestamp(now, UTC).strftime("%Y-%m-%d %H:%M:%S")
    value = [f"{stamp} eggs", int(now * 1000), "2020-03-10T09:00", 1_500_000_000]
    assert without_clock(value, now, now) == [f"{NOW} eggs", NOW, *value[2:]]
