import pytest

from tests.support.benchmarks import (
    answered,
    closing,
    load,
    metrics_of,
    node,
    passes,
    question,
    session_row,
    table,
)

MIXED = [node("search"), node("details", 0), node("create"), node("write", 1, 2), closing(3)]
SINGLE = ("Single-Tool", [node("search"), closing(0)])
CHAT = ("Chat", [closing()])


@pytest.fixture
def tasks_of(tmp_path):
    return lambda *tasks: load("wildtoolbench", tmp_path / "w.jsonl", [session_row(*tasks)])


def steps(path):
    return [[(name, {}) for name in step.split("+")] for step in path.split()]


@pytest.mark.parametrize(
    ("path", "optimal"),
    [
        ("search+create details write", 1),
        ("search details+create write", 1),
        ("search details create write", 0),
        ("search create details write", 0),
        ("create search details write", 0),
    ],
)
def test_all_five_paths_succeed_and_two_are_optimal(tasks_of, path, optimal):
    [task] = tasks_of(("Mixed Multi-Tool", MIXED))
    figures = table([answered(task, *steps(path), "Done.")], "Mixed Multi-Tool")
    assert figures == {"task accuracy": 1, "OP rate": optimal, "AP rate": 1}


@pytest.mark.parametrize(
    ("replies", "done"),
    [
        ([*steps("search create details"), [("write", {"q": "wrong"})]], 3),
        (steps("search+details"), 1),
        (steps("search search"), 1),
        ([*steps("search"), "Done."], 1),
        ([*steps("search+create details write"), " "], 4),
        (steps("search+create details write"), 4),
    ],
)
def test_progress_counts_the_nodes_done_before_a_failure(tasks_of, replies, done):
    [task] = tasks_of(("Mixed Multi-Tool", MIXED))
    figures = table([answered(task, *replies)], "Mixed Multi-Tool")
    assert figures == {"task accuracy": 0, "OP rate": 0, "AP rate": done / 5}


def test_paper_mode_counts_replies_as_progress(tasks_of):
    [task] = tasks_of(("Mixed Multi-Tool", MIXED))
    played = [answered(task, *steps("search+create details write"), "Done.")]
    assert table(played, "all", "paper")["AP rate"] == 0.8


def test_ten_independent_calls_may_come_in_any_grouping(tasks_of):
    nodes = [*(node("search", n=n) for n in range(10)), closing(*range(10))]
    [task] = tasks_of(("Parallel Multi-Tool", nodes))
    calls = [("search", {"n": n}) for n in (3, 9, 0, 1, 8, 2, 7, 4, 6, 5)]
    assert table([answered(task, calls, "Done.")], "all")["OP rate"] == 1
    in_two = table([answered(task, calls[:4], calls[4:], "Done.")], "all")
    assert (in_two["task accuracy"], in_two["OP rate"]) == (1, 0)


def test_a_question_must_come_before_the_call_that_needs_it(tasks_of):
    [task] = tasks_of(("Clarify", [question(), node("search", 0, q="Oslo"), closing(1)]))
    call = [("search", {"q": "Oslo"})]
    assert passes(task, "Any wording will do.", call, "Done.")
    assert not passes(task, call, "Done.")
    assert not passes(task, "Where?", "Where, though?")


@pytest.mark.parametrize(
    ("gold", "given", "right"),
    [
        ({"q": "new york"}, {"q": "NewYork"}, True),
        ({"q": "Paris"}, {"q": "Pariss"}, False),
        ({"q": "cheap hotels in Oslo"}, {"q": "the cheap hotels in Oslo"}, True),
        ({"q": "cheap hotels in Oslo"}, {"q": "The Cheap Hotels in oslo"}, False),
        ({"q": "北京明天的天气怎么样呢"}, {"q": "北京明天的天气怎么样"}, True),
        ({"n": 5}, {"n": 5.0}, True),
        ({"n": 1}, {"n": True}, False),
        ({"n": 5}, {"n": "5"}, False),
        ({"n": 5}, {"n": 5, "q": ""}, False),
        ({"undeclared": 5}, {"undeclared": 5}, False),
    ],
)
def test_arguments_must_fit_the_schema_and_gold(tasks_of, gold, given, right):
    [task] = tasks_of(("Single-Tool", [node("search", **gold), closing(0)]))
    assert passes(task, [("search", given)], "Done.") == right


def test_sessions_1111_and_1011(tmp_path):
    rows = [session_row(SINGLE, SINGLE, SINGLE, SINGLE, number=number) for number in (0, 1)]
    tasks = load("wildtoolbench", tmp_path / "w.jsonl", rows)
    played = [
        answered(task, *steps("search" if result == "1" else "write"), "Done.")
        for task, result in zip(tasks, "11111011", strict=True)
    ]
    assert table(played, "all") == {"task accuracy": 0.875, "session accuracy": 0.5}
    assert table(played, "task 2") == {"task accuracy": 0.5}
    assert {m.slice for m in metrics_of(played) if m.name == "session accuracy"} == {"all"}


def test_slices_give_type_intent_and_transitions(tasks_of):
    slices = [
        task.benchmark.slices
        for task in tasks_of(SINGLE, ("Mixed Multi-Tool", MIXED), CHAT, SINGLE)
    ]
    assert [one["transitions"][-1] for one in slices] == list("0012")
    assert [one["intent"] for one in slices[:2]] == ["First Turn", "Partial Information"]
    assert [one.get("group") for one in slices] == [None, "Multi-Tool", None, None]
