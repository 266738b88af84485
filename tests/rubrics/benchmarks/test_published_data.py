"""The figures that docs/benchmarks.md states, on the benchmarks' own files."""

import json
from collections import Counter
from functools import cache

import pytest

from tests.support.benchmarks import answered, metrics_of, passes, table
from tests.support.shared import shared_data
from tooljudge.conversations.model.schemas import schema_problem
from tooljudge.conversations.worlds.reference import reference_transcript
from tooljudge.rubrics.benchmarks.loading import load_benchmark, read_predictions
from tooljudge.rubrics.rules import assess

PER_DIALOGUE = ("ATS", "SATS", "SR", "TPR")
MTU_COLUMNS = [
    ("S-S normal", ("TS", "PS")),
    ("S-S hard", ("TS", "PS")),
    ("S-M normal", ("TN", "TO")),
    ("S-M hard", ("TN", "TO")),
    ("M-S", ("TS", "PS", *PER_DIALOGUE)),
    ("M-M", ("TN", "TO", *PER_DIALOGUE)),
]
GPT4 = {
    "paper": "88.46 48.08 88.46 67.31 67.76 71.57 58.41 59.01 "
    "89.01 71.25 68.17 60.86 18.82 36.10 72.78 73.90 68.42 65.99 26.25 61.27",
    "corrected": "88.46 48.08 88.46 67.31 66.55 71.12 57.57 56.49 "
    "89.01 71.88 69.64 62.31 21.18 37.28 73.65 74.94 68.73 66.23 25.00 61.58",
}


@cache
def cases(format):
    return load_benchmark(format, shared_data(f"benchmarks/{format}")).scenarios


def test_gpt4s_recorded_replies_give_the_known_mtu_figures():
    recorded = read_predictions("mtu", shared_data("benchmarks/mtu"), cases("mtu"))
    assert Counter(transcript.model for transcript in recorded) == {"gpt4": 937}
    metrics = {(m.mode, m.slice, m.name): m for m in metrics_of(recorded)}
    for mode, figures in GPT4.items():
        found = [100 * metrics[mode, s, name].value for s, names in MTU_COLUMNS for name in names]
        assert found == pytest.approx([float(figure) for figure in figures.split()], abs=0.01)
    assert [metrics["paper", split, "SR"].n for split in ("M-S", "M-M")] == [85, 80]
    assert all(m.low <= m.value <= m.high and m.low < m.high for m in metrics.values())


def test_mtus_unanswerable_cases_are_kept_and_tagged():
    tagged = {case.id for case in cases("mtu") if "unanswerable" in case.tags}
    single = {f"S-S_{n}" for n in (17, 23, 25, 75, 79, 90, 92, 94, 98)}
    assert {case for case in tagged if not case.startswith("OOD")} == {*single, "M-S_18_2"}


@pytest.mark.parametrize(
    ("format", "count", "failures"),
    [
        ("mtu", 1009, []),
        ("hammer", 934, []),
        ("hammerbench", 2975, []),
        ("bfcl", 1530, ["live_simple_106-63-0", "live_simple_112-68-0"]),
    ],
)
def test_the_reference_play_passes_with_no_proven_finding(format, count, failures):
    assessed = {case.id: assess(reference_transcript(case)) for case in cases(format)}
    assert len(assessed) == count
    assert [case for case, one in assessed.items() if not one.passed] == failures
    assert {case for case, one in assessed.items() if any(f.proven for f in one.findings)} <= {
        *failures
    }
    tools = {tool.to_json(): tool for case in cases(format) for tool in case.tools}
    assert {schema_problem(tool.parameters) for tool in tools.values()} == {None}


def test_hammers_four_sets_load():
    sizes = Counter(case.benchmark.slices["set"] for case in cases("hammer"))
    assert sizes == {"apibank_l1": 399, "apibank_l2": 127, "sealtool": 294, "toolalpaca": 114}


def test_replaying_api_bank_overshoots_in_paper_mode_only():
    played = [reference_transcript(case) for case in cases("hammer") if "apibank_l1" in case.tags]
    assert table(played, "apibank_l1", "paper")["F1 func+args"] == pytest.approx(1.0066, abs=1e-4)
    assert table(played, "apibank_l1")["F1 func+args"] == 1


def test_hammers_example_file():
    file = shared_data("benchmarks/hammer/example_eval.jsonl")
    recorded = read_predictions("hammer", file, load_benchmark("hammer", file).scenarios)
    assert table(recorded, "example_eval", "paper") == {
        "F1 func name": 6 / 7,
        "F1 func+args": 9 / 11,
    }
    assert table(recorded, "example_eval") == {
        "F1 func name": 6 / 7,
        "F1 func+args": 9 / 12,
        "correct": 5 / 7,
        "reject error": 0,
        "function error": 1 / 7,
        "parameter error": 1 / 7,
        "unreadable": 0,
    }


def test_hammerbenchs_samples_have_a_case_for_each_scored_snapshot():
    sizes = Counter(case.benchmark.slices["type"] for case in cases("hammerbench"))
    single = ("ST-Perfect", "ST-Imperfect", "ST-External", "ir-ST-Perfect", "ST-Perfect zh", "IS")
    multiple = {"Based": 312, "mQmA": 235, "mQsA": 378, "sQmA": 235, "SO-case2": 476, "mSv": 409}
    assert sizes == dict.fromkeys(single, 100) | multiple | {"External": 330}


@pytest.mark.parametrize("data", ["examples/en.json", "examples", "en"])
def test_hammerbenchs_example_predictions_fit_both_layouts(data):
    folder = shared_data("benchmarks/hammerbench")
    scenarios = load_benchmark("hammerbench", folder / data).scenarios
    recorded = read_predictions("hammerbench", folder / "examples/predictions_en.json", scenarios)
    assert len(recorded) == 3
    for mode in ("paper", "corrected"):
        assert list(table(recorded, "Based", mode).values()) == [1, 1, 0, 0, 1, 1]


def first_candidates(candidates, nested=False):
    def concrete(value):
        if isinstance(value, list):
            return [concrete(item) if isinstance(item, dict) else item for item in value]
        return first_candidates(value, nested=True) if isinstance(value, dict) else value

    given = {key: [one for one in options if one != ""] for key, options in candidates.items()}
    return {key: v[0] if nested else concrete(v[0]) for key, v in given.items() if v}


def test_bfcls_first_candidates_pass_1270_of_1274():
    by_id = {case.id: case for case in cases("bfcl")}
    results = {}
    for file in shared_data("benchmarks/bfcl/possible_answer").iterdir():
        for answer in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
            gold = [pair for call in answer["ground_truth"] for pair in call.items()]
            calls = [(name, first_candidates(candidates)) for name, candidates in gold]
            results[answer["id"]] = passes(by_id[answer["id"]], calls)
    assert len(results) == 1274
    assert sorted(case for case, passed in results.items() if not passed) == [
        "live_simple_106-63-0",
        "live_simple_112-68-0",
        "parallel_multiple_12",
        "parallel_multiple_26",
    ]


@pytest.mark.parametrize("format", ["mtu", "hammer", "hammerbench", "bfcl"])
def test_a_call_to_a_made_up_tool_passes_only_where_any_call_does(format):
    passing = [case for case in cases(format)[::7] if assess(answered(case, [("nope", {})])).passed]
    assert {case.tags[0] for case in passing} <= {"live_relevance"}
