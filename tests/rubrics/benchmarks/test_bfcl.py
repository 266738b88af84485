import pytest

from tests.support.benchmarks import answered, bfcl_case, bfcl_row, load, passes, table
from tooljudge.conversations.worlds.reference import reference_transcript
from tooljudge.rubrics.benchmarks.metrics import score_case

TEXT = {"type": "string"}
FLOATS = {"type": "array", "items": {"type": "float"}}
OBJECTS = {"type": "array", "items": {"type": "dict"}}


def found(**arguments):
    return [("geo.find", arguments)]


def test_accuracy_of_one_right_answer_in_three(tmp_path):
    gold = {"location": ["Boston, MA"], "unit": ["", "fahrenheit"]}
    case = bfcl_case(tmp_path, {"location": TEXT, "unit": TEXT}, gold)
    replies = [
        found(location="boston ma"),
        found(location="Boston"),
        found(location="boston ma", unit="celsius"),
    ]
    assert [passes(case, reply) for reply in replies] == [True, False, False]
    played = [answered(case.replace(id=str(at)), reply) for at, reply in enumerate(replies)]
    assert table(played, "simple_python") == {"accuracy": 1 / 3}


@pytest.mark.parametrize(
    ("schema", "candidates", "right", "wrong"),
    [
        ({"type": "integer"}, [1], [1], [1.0, True, "1"]),
        ({"type": "float"}, [5.0], [5, 5.0], ["5", 10**400]),
        ({"type": "integer"}, ["count_a"], ["count_a"], ["Count A"]),
        ({"type": "any"}, ["a-b"], ["A B"], [["a-b"]]),
        (FLOATS, [[1.0, 2.0]], [[1.0, 2.0]], [[1, 2], [2.0, 1.0], [1.0]]),
        (FLOATS, ["", [1.0]], [[], [1]], [[2.0]]),
        (FLOATS, [""], [[]], [[1.0], ""]),
        (TEXT, [""], [""], ["a"]),
        (
            {"type": "dict"},
            [{"a": ["x y", "z"], "b": ["", 2]}],
            [{"a": "XY"}, {"a": "z", "b": 2}],
            [{"b": 2}, {"a": "z", "c": 1}, {"a": "z", "b": 3}],
        ),
        (
            OBJECTS,
            [[{"a": [1]}, {"a": [2]}]],
            [[{"a": 1}, {"a": 2}]],
            [[{"a": 2}, {"a": 1}], [1, 2]],
        ),
    ],
)
def test_values_pass_by_type_and_candidate(tmp_path, schema, candidates, right, wrong):
    case = bfcl_case(tmp_path, {"v": schema}, {"v": candidates})
    assert [value for value in right + wrong if passes(case, found(v=value))] == right
    assert score_case(reference_transcript(case))[0]


def test_a_required_parameter_cannot_be_omitted_whatever_gold_says(tmp_path):
    case = bfcl_case(tmp_path, {"v": TEXT}, {"v": ["", "a"]}, required=["v"])
    assert (passes(case, found()), passes(case, found(v="a"))) == (False, True)


def test_a_case_that_nothing_can_pass_is_tagged(tmp_path):
    assert "unanswerable" in bfcl_case(tmp_path, {"v": TEXT}, {"v": []}, required=["v"]).tags


def test_greedy_pairing_rejects_a_valid_answer_in_paper_mode(tmp_path):
    case = bfcl_case(tmp_path, {"v": TEXT}, {"v": ["a", "b"]}, {"v": ["a"]}, case="parallel_0")
    played = [answered(case, found(v="a") + found(v="b"))]
    assert table(played, "parallel", "paper") == {"accuracy": 0}
    assert table(played, "parallel") == {"accuracy": 1}
    assert not passes(case, found(v="b") * 2)
    assert not passes(case, found(v="a") * 3)


def test_relevance_wants_any_call_and_irrelevance_none(tmp_path):
    rows = [bfcl_row("live_relevance_0-0-0", {}), bfcl_row("irrelevance_0", {})]
    cases = load("bfcl", tmp_path / "cases.json", rows)
    assert [passes(case, [("other", {"x": 1})]) for case in cases] == [True, False]
    assert [passes(case, "I cannot.") for case in cases] == [False, True]


def test_live_is_weighted_by_cases_and_non_live_is_not(tmp_path):
    def play(case, value):
        return answered(bfcl_case(tmp_path, {"v": TEXT}, {"v": ["a"]}, case=case), found(v=value))

    played = [play(f"{kind}_{n}", "a") for kind in ("multiple", "live_multiple") for n in range(3)]
    played += [play("parallel_0", "b"), play("live_parallel_0", "b")]
    assert table(played, "non-live") == {"accuracy": 0.5}
    assert table(played, "live") == {"accuracy": 0.75}
