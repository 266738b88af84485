import pytest

from tests.support.benchmarks import answered, load, metrics_of, mtu_row, passes, table
from tooljudge.rubrics.benchmarks.metrics import score_case
from tooljudge.rubrics.benchmarks.mtu.score import parse_calls


def react(*names, arguments="{}"):
    return "Thought: so.\n" + "".join(f"Action: {n}\nAction Input: {arguments}\n" for n in names)


@pytest.mark.parametrize(
    ("text", "calls"),
    [
        ('Action: "A".\nActionInput:{"v": {"w": "}"}} and {more}', [("A", {"v": {"w": "}"}})]),
        ("Action: A\n\nAction Input: {'v': True}", [("A", {"v": True})]),
        ('Action: A\nAction Input: {"v": "Tom\'s"}', [("A", {"v": "Tom's"})]),
        ('Action: A\nAction Input: {"v": \nAction: B\nAction Input: {}', [("A", None), ("B", {})]),
        ("Action: A\nAction Input: {1, 2}", [("A", None)]),
        ("Action: None\nAction Input: {}", []),
        ("Action: no call\nAction Input: {}", []),
        ("Action: A\nAction Input: None", []),
    ],
)
def test_replies_are_parsed_by_the_benchmarks_rule(text, calls):
    assert [(call.name, call.arguments) for call in parse_calls(text)] == calls


@pytest.mark.parametrize("tail", ["{" * 50_000, '{"' * 50_000, "{" + "[" * 9_000 + "}"])
def test_endless_arguments_leave_the_call_standing(tail):
    assert [call.arguments for call in parse_calls("Action: A\nAction Input: " + tail)] == [None]


@pytest.mark.parametrize(
    ("names", "corrected", "paper"),
    [
        ("ABC", (1, 1), (1, 1)),
        ("XBC", (0.5, 0.577), (0.667, 0.667)),
        ("CBA", (1, 0.167), (1, 1)),
        ("AABC", (0.75, 0.471), (1, 1)),
        ("X", (0, 0), (0, 0)),
        ("", (0, 0), (0, 0)),
    ],
)
def test_number_and_order(tmp_path, names, corrected, paper):
    [case] = load("mtu", tmp_path / "a.jsonl", [mtu_row("S-M_0", {"A": {}, " B": {}, "C.": {}})])
    for mode, expected in (("corrected", corrected), ("paper", paper)):
        figures = table([answered(case, react(*names))], "S-M", mode)
        assert (figures["TN"], figures["TO"]) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("split", "gold", "given", "paper", "corrected"),
    [
        ("S-S", "1", "10", 1, 0),
        ("S-S", "2", "Two people", 1, 1),
        ("S-S", "my Monday list", "today list", 1, 1),
        ("S-M", "Paris", "", 1, 0),
        ("S-M", "Paris", "Paris, France", 0, 1),
        ("S-M", "FindProvider.name", "BookAppointment.name", 1, 1),
    ],
)
def test_values_match_by_mode(tmp_path, split, gold, given, paper, corrected):
    [case] = load("mtu", tmp_path / "a.jsonl", [mtu_row(f"{split}_0", {"A": {"v": gold}})])
    _, figures = score_case(answered(case, react("A", arguments={"v": given})))
    name = "PS" if split == "S-S" else "TN"
    assert (figures["paper"][name], figures["corrected"][name]) == (paper, corrected)


def test_a_call_inside_reasoning_is_no_call(tmp_path):
    [case] = load("mtu", tmp_path / "a.jsonl", [mtu_row("S-S_0", {"": {}})])
    assert passes(case, f"<think>{react('A')}</think>Thought: nothing fits.")
    assert not passes(case, react("A"))


@pytest.fixture
def dialogue(tmp_path):
    return load("mtu", tmp_path / "a.jsonl", [mtu_row(f"M-S_0_{n}", {"A": {}}) for n in range(4)])


def test_dialogue_metrics_of_right_wrong_right_right(dialogue):
    played = [answered(case, react(name)) for case, name in zip(dialogue, "AXAA", strict=True)]
    assert table(played[::-1], "M-S") == pytest.approx(
        {"TS": 0.75, "PS": 0.75, "SR": 0, "ATS": 0.75, "SATS": 0.624, "TPR": 0.25}, abs=1e-3
    )


@pytest.mark.parametrize("lost", [0, 1, 3])
def test_a_dialogue_with_a_lost_turn_has_no_dialogue_metrics(dialogue, lost):
    played = [answered(case, react("A")) for case in dialogue if case is not dialogue[lost]]
    assert table(played, "M-S") == {"TS": 1, "PS": 1}


def test_trials_are_separate_dialogues_and_are_averaged_first(dialogue):
    played = [answered(case, react("A")) for case in dialogue]
    played += [answered(case, react("X"), trial=2) for case in dialogue]
    played += [answered(dialogue[0], react("X"), trial=3)]
    found = {m.name: (m.value, m.n) for m in metrics_of(played) if m.mode == "paper"}
    assert found["SR"] == (0.5, 1)
    assert found["TS"] == (pytest.approx((1 / 3 + 3 / 2) / 4), 4)


def test_turns_that_rise_and_fall_together_count_as_one(tmp_path):
    def interval(ids):
        cases = load("mtu", tmp_path / "a.jsonl", [mtu_row(case, {"A": {}}) for case in ids])
        played = [answered(case, react("AX"[at >= 20])) for at, case in enumerate(cases)]
        metric = metrics_of(played)[0]
        return metric.low, metric.high

    together = interval(f"M-S_{n // 10}_{n % 10}" for n in range(40))
    apart = interval(f"M-S_{n}_0" for n in range(40))
    assert together == pytest.approx((0.150, 0.850), abs=1e-3)  # Wilson's, for 2 of 4
    assert apart == pytest.approx((0.352, 0.648), abs=1e-3)  # and for 20 of 40
