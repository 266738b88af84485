import pytest

from conversations.expected.dates import clock_line
from conversations.expected.matchers import (
    arguments_match,
    example_of,
    matcher_problem,
    value_matches,
)
from conversations.expected.pairing import pair_up
from conversations.model.scenario import Tool
from conversations.model.schemas import argument_problems

TOOL = Tool(
    name="search",
    free=("note",),
    parameters={
        "type": "object",
        "properties": {
            "query": {"type": "string"},
            "sort": {"enum": ["new", "top"], "default": "top"},
            "day": {"type": "string", "format": "date"},
            "limit": {"type": "integer"},
            "note": {"type": "string"},
        },
        "required": ["query"],
    },
)


@pytest.mark.parametrize(
    ("expected", "actual", "matches"),
    [
        ({"a": [5]}, {"a": [5.0]}, True),
        (1, True, False),
        (True, 1, False),
        (5, "5", False),
        ("007", 7, False),
        ("New  York", "new york", True),
        ("Zu\u0308rich", "Zürich", True),
        ("KD-41", "kd-41", False),
        ("Ana@example.com", "ana@example.com", True),
        ("2026-03-01", "1st March 2026", True),
        ("2026-02-01", "01/02/2026", False),
        ([1, 2], [2, 1], False),
        ({"$unordered": [{"$any_of": [1, 2]}, 1]}, [1, 2], True),
        ({"$unordered": [1, 1]}, [1, 2], False),
        ({"$number": 19.9, "$within": 0.1}, 20, True),
        ({"$number": 19.9, "$within": 0.05}, 10**400, False),
        ({"$date": "2026-03-11T15:00"}, "2026-03-11 15:00:00+01:00", True),
        ({"$date": "2026-03-11T15:00Z"}, "2026-03-11T16:00+01:00", True),
        ({"$date": "2026-03-11"}, "2026-03-11T09:00", False),
        ({"$text": "late bus", "$contains": [["late", "delay"], "bus"]}, "BUS delayed", True),
        ({"$text": "late bus", "$contains": ["late", "bus"]}, "late", False),
        ({"$any": 1}, None, False),
    ],
)
def test_values_match_by_meaning(expected, actual, matches):
    assert value_matches(expected, actual) is matches


@pytest.mark.parametrize(
    ("expected", "actual", "matches"),
    [
        ({"sort": "top"}, {}, True),
        ({}, {"sort": "top", "limit": None, "note": "anything"}, True),
        ({}, {"limit": 3}, False),
        ({}, {"limit": 0}, False),
        ({"sort": "new"}, {"sort": "NEW"}, False),
        ({"day": "2026-03-01"}, {"day": "1 March 2026"}, False),
        ({"limit": {"$optional": 3}}, {}, True),
        ({"limit": {"$optional": 3}}, {"limit": 4}, False),
        ({"note": "gift"}, {"note": "other"}, False),
        (None, {"limit": 3}, True),
    ],
)
def test_arguments_match_in_the_light_of_the_schema(expected, actual, matches):
    assert arguments_match(expected, actual, TOOL) is matches


def test_an_example_matches_its_own_matchers():
    expected = {"a": {"$optional": {"$any_of": [{"$number": 2}, 3]}}, "b": [{"$text": "hi"}]}
    assert example_of(expected) == {"a": 2, "b": ["hi"]}
    assert value_matches(expected, example_of(expected))


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ({"a": [{"$anyof": [1]}]}, "$anyof is not a matcher"),
        ({"$number": 1, "$contains": []}, "does not go with"),
        ({"$date": "01/02/2026"}, "ISO 8601"),
        ({"$text": "hi", "$contains": ["bye"]}, "does not hold"),
    ],
)
def test_a_bad_matcher_is_named(value, words):
    assert words in matcher_problem(value)


def test_a_schema_rejects_wrong_types_formats_and_undeclared_arguments():
    problems = argument_problems(TOOL, {"limit": "5", "day": "today", "colour": "red"})
    assert sorted(problem.split()[0] for problem in problems) == [
        '"query"',
        "colour",
        "day:",
        "limit:",
    ]
    assert argument_problems(TOOL, {"query": "x", "limit": None}) == []


def test_pairing_finds_what_a_greedy_pass_misses():
    assert pair_up({0: [0, 1], 1: [0]}) == {0: 1, 1: 0}


def test_the_clock_names_the_weekday():
    assert clock_line("2026-03-10T09:00") == "Today is Tuesday 2026-03-10, and the time is 09:00."
