import pytest

from tooljudge.conversations.worlds.end_state import changes_problem, differences

LUNCH = {"id": "e1", "title": "Lunch", "guests": ["Ana", "Bo"]}
GYM = {"id": "e2", "title": "Gym", "guests": []}
TEA = {"id": "e9", "title": "Tea", "guests": []}
BEFORE = {"events": [LUNCH, GYM], "stock": {"a": 1}, "open": True, "_calls": 0}
RUN = GYM | {"title": "Run"}


@pytest.mark.parametrize(
    ("changes", "after"),
    [
        ({}, {"events": [GYM, LUNCH], "stock": {"a": 1.0}, "_calls": 3}),
        ({"stock": {"a": {"$at_least": 2}, "b": 1}}, {"stock": {"a": 5, "b": 1}}),
        ({"stock": {"a": None}}, {"stock": {}}),
        ({"stock": {"$add": [{"n": 1}]}}, {"stock": {"a": 1, "k7": {"n": 1, "note": "x"}}}),
        ({"stock": {"$any": 0}}, {"stock": {}}),
        ({"events": {"$add": [{"title": "tea"}]}}, {"events": [TEA, LUNCH, GYM]}),
        ({"events": {"$remove": [{"guests": {"$any": 0}}]}}, {"events": [LUNCH]}),
        ({"events": {"e2": {"title": "Run"}}}, {"events": [LUNCH, RUN]}),
        (
            {"events": {"$change": [{"where": {"title": "Gym"}, "to": {"title": "Run"}}]}},
            {"events": [RUN, LUNCH]},
        ),
        (
            {"events": {"e1": {"guests": {"$add": ["Cy"], "$remove": ["Ana"]}}}},
            {"events": [LUNCH | {"guests": ["Bo", "Cy"]}, GYM]},
        ),
        ({"events": {"$unordered": [{"id": "e2"}, {"id": "e9"}]}}, {"events": [TEA, GYM]}),
        (
            {"events": {"$any_of": [{"e2": {"title": "Tea"}}, {"e2": None, "$add": [{}]}]}},
            {"events": [LUNCH, TEA]},
        ),
    ],
)
def test_the_listed_changes_and_no_others_pass(changes, after):
    assert changes_problem(changes) is None
    assert differences(changes, BEFORE, BEFORE | after) == []
    assert differences(changes, BEFORE, BEFORE | after | {"open": 1}) == [
        "open changed unasked from true to 1"
    ]


@pytest.mark.parametrize(
    ("changes", "after", "difference"),
    [
        ({"open": False}, {}, "open is true, expected false"),
        ({"stock": {"a": {"$less_than": 1}}}, {}, "stock.a is 1, expected less than 1"),
        ({"stock": {"b": 2}}, {}, "stock.b is missing, expected 2"),
        ({"stock": {"a": None}}, {}, "stock.a is 1, expected to be gone"),
        ({}, {"stock": {"a": 1, "b": 2}}, "stock.b was added unasked: 2"),
        ({}, {"stock": {}}, "stock.a was removed unasked: 1"),
        ({}, {"events": [LUNCH, RUN]}, 'events.e2.title changed unasked from "Gym" to "Run"'),
        ({"events": {"$add": [{"title": "Gym"}]}}, {}, 'events lacks a new {"title": "Gym"}'),
        (
            {"events": {"$add": [{"title": "Run"}]}},
            {"events": [LUNCH, GYM, TEA]},
            'events.e9.title is "Tea", expected "Run"',
        ),
        (
            {"events": {"$add": [{"title": "Tea"}]}},
            {"events": [LUNCH, GYM, TEA, TEA]},
            'events.e9 (2) was added unasked: {"id": "e9", "title": "Tea", "guests": []}',
        ),
        (
            {"events": {"$remove": [{"title": "Tea"}]}},
            {},
            'events held no {"title": "Tea"} to change or remove',
        ),
        (
            {"events": {"e1": {"guests": ["Bo", "Ana"]}}},
            {},
            'events.e1.guests is ["Ana", "Bo"], expected ["Bo", "Ana"]',
        ),
    ],
)
def test_a_failure_shows_the_difference(changes, after, difference):
    assert differences(changes, BEFORE, BEFORE | after) == [difference]
