import json

import pytest

from tests.support.benchmarks import answered, hammer_row, load, metrics_of, passes, table

CLASSES = ("correct", "reject error", "function error", "parameter error", "unreadable")


def listed(*calls):
    return json.dumps([{"name": name, "arguments": arguments} for name, arguments in calls])


@pytest.fixture
def case_of(tmp_path):
    return lambda *gold: load("hammer", tmp_path / "set.json", [hammer_row(*gold)])[0]


def f1(case, reply, mode):
    figures = table([answered(case, reply)], "set", mode)
    return figures["F1 func name"], figures["F1 func+args"]


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        (listed(("f", {"x": "a", "y": 40.7, "z": ""})), "correct"),
        ("```json\n" + listed(("f", {"x": "a", "y": "40.7"})) + "\n```", "correct"),
        ('{"tool_calls": [{"name": "f", "arguments": {"x": "a", "y": 40.7}}]}', "correct"),
        (listed(("f", {"x": "A", "y": 40.7})), "parameter error"),
        (listed(("g", {"x": "a", "y": 40.7})), "function error"),
        (listed(*[("f", {"x": "a", "y": 40.7})] * 2), "function error"),
        ("```\n[]\n```", "reject error"),
        ("I would call f.", "unreadable"),
        ('[{"name": "f", "arguments": 3}]', "unreadable"),
    ],
)
def test_each_reply_has_one_error_class(case_of, reply, verdict):
    case = case_of(("f", {"x": "a", "y": "40.7"}))
    figures = table([answered(case, reply)], "set")
    assert [name for name in CLASSES if figures[name]] == [verdict]
    assert passes(case, reply) == (verdict == "correct")


def test_duplicates_all_score_in_paper_mode_only(case_of):
    case, reply = case_of(("f", {"x": "a"}), ("g", {"x": "b"})), listed(*[("f", {"x": "a"})] * 2)
    assert f1(case, reply, "paper") == (1, 1)
    assert f1(case, reply, "corrected") == (0.5, 0.5)


def test_corrected_mode_finds_the_best_pairing(case_of):
    gold = [("f", {"x": "a", "y": 1}), ("f", {"x": "a", "y": 2})]
    assert f1(case_of(*gold), listed(*gold), "paper") == (1, 0.75)
    assert f1(case_of(*gold), listed(*gold), "corrected") == (1, 1)
    # Both gold calls like the first prediction best; the second has more to gain from it.
    assert f1(case_of(*gold), listed(gold[1], ("f", {"x": "b", "y": 3})), "corrected") == (1, 0.5)


def test_an_unreadable_reply_is_one_wrong_call(case_of):
    case = case_of(("f", {"x": "a"}))
    figures = table(
        [answered(case, listed(("f", {"x": "a"}))), answered(case.replace(id="b"), "?")], "set"
    )
    assert (figures["F1 func name"], figures["F1 func+args"]) == (0.5, 0.5)


def test_a_paper_score_above_one_has_no_interval(case_of):
    gold = [("f", {}), ("g", {"x": "a"})]
    metric = metrics_of([answered(case_of(*gold), listed(*gold))])[1]
    assert (metric.mode, metric.name, metric.value, metric.low) == (
        "paper",
        "F1 func+args",
        2,
        None,
    )


@pytest.mark.parametrize(
    ("reply", "share"),
    [("[]", 1), ("No tool fits.", 1), (listed(("g", {})), 0), ("Sure: " + listed(("g", {})), 0)],
)
def test_without_gold_calls_only_irrelevance_is_reported(case_of, reply, share):
    assert table([answered(case_of(), reply)], "set") == {"irrelevance": share}
