import pytest

from tooljudge.conversations.expected.matchers import (
    arguments_match,
    example_of,
    matcher_problem,
    value_matches,
)
from tooljudge.conversations.expected.pairing import pair_up
from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.model.schemas import argument_problems
from tooljudge.conversations.text.dates import clock_line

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
        ({"$date": "17:30"}, "FIVE THIRTY PM", True),
        ({"$date": "17:00"}, "FİVE PM", False),
        ({"$date": "17:00"}, "five thırty pm", False),
        ({"$date": "05:00"}, "half paſt five", False),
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


def fits(expected, actual, schema, **root):
    tool = Tool(name="act", parameters={"type": "object", "properties": {"at": schema}, **root})
    given = {"at": actual}
    return arguments_match({"at": expected}, given, tool) and not argument_problems(tool, given)


TEXT = {"type": "string"}


@pytest.mark.parametrize(
    ("expected", "schema", "right", "wrong"),
    [
        ("09:30", TEXT, ["9:30", "9:30 AM", "09:30:00", "9.30 a.m."], ["9:30 PM", "930", "9"]),
        ("3 pm", TEXT, ["15:00", "3PM", "3:00 p.m."], ["3:00", "3 am", "2026-03-11T15:00"]),
        ("00:00", TEXT, ["midnight", "12 am"], ["noon", "March 5"]),
        (
            "2026-03-05",
            TEXT,
            [
                "Thursday, March 5, 2026",
                "Thu 5 Mar 2026",
                "the 5th of March, 2026",
                "05.03.2026",
                "2026/3/5",
                "2026-03-05T00:00:00",
                "March 5, 2026 (Thursday)",
            ],
            [
                "Friday, March 5, 2026",
                "03/05/2026",
                "March 5",
                "March 2026",
                "2026-05-03",
                "not March 5, 2026",
                "2026-03-05T09:00",
                "Thursday",
            ],
        ),
        ("2026-03-25", TEXT, ["03/25/2026", "25/03/2026", "3/25/26"], ["03/25/2025", "03/32/2026"]),
        (
            "2026-03-11T15:00:00Z",
            TEXT,
            [
                "March 11, 2026 at 3 PM UTC",
                "3pm on 11 March 2026",
                "2026-03-11 16:00 UTC+1",
                "Wed, 11 Mar 2026 15:00:00 GMT",
                "11 March 2026 10:00 EST",
                "20260311T150000Z",
            ],
            ["2026-03-11 14:00 UTC+1", "March 11, 2026 3 PM EST", "2026-03-11", "15:00"],
        ),
        (
            "2026-03-11T15:00:00Z",
            TEXT | {"format": "date-time"},
            ["2026-03-11T15:00:00+00:00", "2026-03-11T15:00:00.000Z", "2026-03-12T00:00:00+09:00"],
            ["2026-03-11T15:00:00+01:00", "March 11, 2026 3 PM UTC", "2026-03-11T15:00"],
        ),
        ("15:00:00Z", TEXT | {"format": "time"}, ["16:00:00+01:00"], ["15:00:00+01:00"]),
        ("09:30", TEXT | {"pattern": r"^\d\d:\d\d(:\d\d)?$"}, ["09:30:00"], ["9:30"]),
        ("15:00", TEXT | {"description": "24-hour HH:MM"}, ["15:00:00"], ["3 PM"]),
        ("1.10", TEXT, [], ["1.1", "1:10"]),
        ({"$any": "x"}, {"type": ["string", "null"]}, [None, "y"], []),
        ({"$any": "x"}, {"anyOf": [TEXT, {"type": "null"}]}, [None], [5]),
        ({"$any": "x"}, {"enum": ["x"], "type": "string", "nullable": True}, [None], ["y"]),
        ({"$any": "x"}, TEXT, ["y"], [None]),
        (None, {"type": ["integer", "null"], "default": 10}, [None], [10]),
        ({"$greater_than": 5}, {}, [5.1, 6], [5, "6", True, None]),
        ({"$less_than": 5}, {}, [4, -1], [5]),
        ({"$at_least": 2, "$at_most": 4}, {}, [2, 3.5, 4], [1.9, 5]),
        ({"$at_most": "2026-03-11"}, {}, ["2026-03-11T18:00", "1 March 2026"], ["2026-03-12", 5]),
        ({"$at_least": "13:00"}, {}, ["1 pm", "2026-03-11T14:00"], ["9:00", "2026-03-11"]),
        ({"$pattern": r"ev-\d+"}, {}, ["ev-12"], ["ev-12x", "EV-12", 12]),
    ],
)
def test_a_value_passes_in_any_allowed_spelling_and_a_look_alike_fails(
    expected, schema, right, wrong
):
    assert [value for value in right + wrong if fits(expected, value, schema)] == right


BOX = {"$ref": "#/$defs/Box"}
DEFINITIONS = {
    "Box": {
        "type": "object",
        "required": ["label"],
        "properties": {
            "label": TEXT,
            "note": TEXT,
            "copies": {"type": "integer", "default": 1},
            "glossy": {"$ref": "#/$defs/Yes"},
            "size": {"$ref": "#/$defs/Size", "default": "s"},
            "inner": BOX,
        },
    },
    "Yes": {"type": "boolean", "default": True},
    "Size": {"enum": ["s", "m"]},
}


@pytest.mark.parametrize(
    ("schema", "wrap"),
    [
        (BOX, lambda box: box),
        ({"allOf": [BOX]}, lambda box: box),
        ({"anyOf": [BOX, {"type": "null"}], "default": None}, lambda box: box),
        (BOX | {"nullable": True}, lambda box: box),
        ({"type": "array", "items": BOX}, lambda box: [box]),
        ({"type": "object", "additionalProperties": BOX}, lambda box: {"first": box}),
        (BOX, lambda box: {"label": "outer", "inner": box}),
    ],
)
def test_defaults_and_nulls_are_seen_behind_references(schema, wrap):
    def passes(expected, actual):
        boxes = (wrap({"label": "Eggs", **fields}) for fields in (expected, actual))
        return fits(*boxes, schema, **{"$defs": DEFINITIONS})

    assert passes({}, {"copies": 1, "glossy": True, "size": "s", "note": None})
    assert passes({"copies": 1, "size": "s"}, {})
    assert not passes({}, {"glossy": False})
    assert not passes({}, {"copies": 2})
    assert not passes({"size": "m"}, {})


def test_a_required_argument_takes_null_only_where_it_is_nullable():
    assert fits(None, None, TEXT | {"nullable": True}, required=["at"])
    assert not fits(None, None, TEXT | {"nullable": False}, required=["at"])
    assert not fits(5, 5, TEXT | {"nullable": True}, required=["at"])


def test_the_default_is_that_of_the_chosen_branch():
    def pet(kind, legs):
        return {"properties": {"kind": {"const": kind}, "legs": {"default": legs}}}

    schema = {"oneOf": [pet("cat", 4), pet("hen", 2)]}
    assert fits({"kind": "hen"}, {"kind": "hen", "legs": 2}, schema)
    assert not fits({"kind": "hen"}, {"kind": "hen", "legs": 4}, schema)
