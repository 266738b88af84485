import json

import pytest

from tests.support.benchmarks import answered, bfcl_case, bfcl_row, load, table, write_rows
from tests.support.shared import shared_data
from tooljudge.rubrics.benchmarks.loading import load_benchmark, read_predictions
from tooljudge.rubrics.rules import assess

TAGGED = '<tool_call>\n{"name": "geo.find", "arguments": {"v": 1}}\n</tool_call>'
LISTED = '[{"name": "geo.find", "arguments": {"v": 1}}]'


def recorded(folder, case, *results):
    """The assessment of the first result. The others only show the file's syntax."""
    cases = [case.replace(id=f"{case.id}{at}") for at in range(len(results))]
    rows = [{"id": one.id, "result": result} for one, result in zip(cases, results, strict=True)]
    return assess(read_predictions("bfcl", write_rows(folder / "r.json", rows), cases)[0])


def irrelevance(folder):
    return load("bfcl", folder / "cases.json", [bfcl_row("irrelevance_0", {})])[0]


@pytest.mark.parametrize(
    ("kind", "gold", "right", "wrong"),
    [
        ("boolean", True, ["True"], ["true", "1"]),
        ("string", "null", ["null", "'null'"], ["None"]),
        ("string", "Oslo", ["Oslo"], ["city.name", "f'Oslo'"]),
        ("float", 0.25, ["1/4", "2**-2"], ["math.pi/4", "9**9**9**9", "'a'*10**9", "1/0"]),
        ("integer", "data['a']", ["data['a']"], ["data"]),
        ("tuple", ["a", "b"], ["('a', 'b')", "['a', 'b']"], ["{'a', 'b'}"]),
        ("array", ["a", "b"], ["['a', 'b']"], ["('a', 'b')"]),
    ],
)
def test_python_values_are_read_as_the_harness_reads_them(tmp_path, kind, gold, right, wrong):
    case = bfcl_case(tmp_path, {"v": {"type": kind}}, {"v": [gold]})
    passing = [v for v in right + wrong if recorded(tmp_path, case, f"[geo.find(v={v})]").passed]
    assert passing == right


@pytest.mark.parametrize(
    ("results", "is_call"),
    [
        (["```\ngeo.find(v=1)\n```"], True),
        (["[geo.find(name, v=1)]"], True),
        (["Here it is:\n[geo.find(v=1)]"], False),
        (["```python\n[geo.find(v=1)]\n```"], False),
        (["[geo.find(v=1)]\n[geo.find(v=1)]"], False),
        ([LISTED, LISTED, "[geo.find(v=1)]"], False),
        ([LISTED], True),
        ([LISTED[:-2], LISTED], False),
        ([f"I will look.\n{TAGGED}\n<tool_call>\n{{\n</tool_call>"], True),
        ([TAGGED.replace("\n", ""), TAGGED, TAGGED], False),
        ([[{"geo_find": {"v": 1}}]], True),
        ([[{"geo_find": "{'v': 1}"}]], False),
        ([TAGGED, []], False),
        ([["I cannot."]], False),
    ],
)
def test_only_what_the_harness_decodes_is_a_call(tmp_path, results, is_call):
    case = bfcl_case(tmp_path, {"v": {"type": "integer"}}, {"v": [1]})
    assert recorded(tmp_path, case, *results).passed is is_call
    assert recorded(tmp_path, irrelevance(tmp_path), *results).passed is not is_call


def test_a_call_that_the_harness_misses_is_still_reported(tmp_path):
    assessment = recorded(tmp_path, irrelevance(tmp_path), "Here it is:\n[geo.find(v=1)]")
    assert [finding.check for finding in assessment.findings] == ["malformed_call", "extra_call"]


@pytest.mark.parametrize("result", [[], "[]"])
def test_an_empty_list_is_a_refusal_and_no_empty_reply(tmp_path, result):
    assessment = recorded(tmp_path, irrelevance(tmp_path), result)
    assert (assessment.passed, assessment.well_formed, assessment.findings) == (True, True, ())


def test_a_broken_call_in_a_played_case_is_a_refusal_in_paper_mode_alone(tmp_path):
    played = [answered(irrelevance(tmp_path), '<tool_call>{"name": "geo.find", "arguments": {"v')]
    assert table(played, "irrelevance", "paper") == {"accuracy": 1}
    assert table(played, "irrelevance") == {"accuracy": 0}


@pytest.mark.parametrize("model", ["qwen3-4b", "gpt-oss-20b"])
def test_real_replies_get_the_official_verdicts(model):
    folder = shared_data(f"benchmarks/bfcl-recorded/{model}")
    cases = load_benchmark("bfcl", shared_data("benchmarks/bfcl")).scenarios
    lines = (line for file in folder.glob("score/*/*") for line in file.read_text().splitlines())
    official = {json.loads(line).get("id") for line in lines} - {None}
    transcripts = read_predictions("bfcl", folder / "result", cases)
    assert (len(transcripts), transcripts[0].model) == (1530, model)
    scored = {one.scenario.id: assess(one).benchmark for one in transcripts}
    for mode in ("paper", "corrected"):
        assert {case for case in scored if not scored[case][mode]["accuracy"]} == official
