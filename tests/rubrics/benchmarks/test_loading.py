import json

import pytest

from tests.support.benchmarks import (
    bfcl_case,
    bfcl_row,
    closing,
    hammer_row,
    hammerbench_row,
    load,
    mtu_row,
    node,
    question,
    session_row,
    write_rows,
)
from tooljudge.conversations.base.errors import InputError
from tooljudge.rubrics.benchmarks.loading import (
    load_benchmark,
    read_predictions,
)

ROWS = {
    "mtu": mtu_row("S-S_0", {"A": {"v": "é"}}),
    "wildtoolbench": session_row(("Chat", [closing()])),
    "hammerbench": hammerbench_row({"city": "Oslo"}, id="Based_0_1"),
    "hammer": hammer_row(("f", {"x": "a"})),
    "bfcl": bfcl_row("irrelevance_0", {}),
}


def problem(action, *arguments):
    with pytest.raises(InputError) as raised:
        action(*arguments)
    return str(raised.value)


def outline(messages):
    return [(m.role, m.content or [call.name for call in m.calls]) for m in messages]


@pytest.mark.parametrize("format", ROWS)
def test_a_file_of_another_benchmark_is_named_as_such(tmp_path, format):
    file = write_rows(tmp_path / "data.json", [ROWS[format]])
    assert len(load_benchmark(format, file).scenarios) == 1
    for other in set(ROWS) - {format}:
        assert f"--suite {format}:PATH" in problem(load_benchmark, other, file)
        assert f"--suite {format}:PATH" in problem(load_benchmark, other, tmp_path)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("name: shop\nscenarios:\n  - id: a\n", "looks like a tooljudge suite"),
        ('[{"role": "user", "content": "Hi"}]', "looks like a conversation log"),
        ('{"messages": [], "tools": []}', "looks like a conversation log"),
        ('{"id": "S-S_0", "response": ""}', "looks like MTU-Bench predictions"),
        ('{"id": "multiple_0", "ground_truth": []}', "looks like BFCL's answers"),
        ('{"id": "simple_java_0", "question": [], "function": []}', "not supported"),
        ("version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("", "found no MTU-Bench data"),
        ("[3]", "found no MTU-Bench data"),
        ("<html>", "not valid JSON"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_other_files_are_told_apart(tmp_path, text, said):
    (file := tmp_path / "data").write_text(text)
    assert said in problem(load_benchmark, "mtu", file)


def test_a_missing_file_and_an_unknown_format_are_input_errors(tmp_path):
    assert "no such file" in problem(load_benchmark, "mtu", tmp_path / "absent")
    assert "Use mtu, wildtoolbench" in problem(load_benchmark, "tau", tmp_path)


@pytest.mark.parametrize("format", ROWS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_arrays_and_lines_read_alike_however_they_are_saved(tmp_path, format, encoding):
    expected = load(format, tmp_path / "data.json", [ROWS[format]])
    for text in (json.dumps([ROWS[format]], indent=2), f"\n{json.dumps(ROWS[format])}\n\n"):
        (tmp_path / "data.json").write_text(text, encoding=encoding, newline="\r\n")
        assert load_benchmark(format, tmp_path).scenarios == expected


@pytest.mark.parametrize("format", ROWS)
@pytest.mark.parametrize("value", [None, 3, "x", [], [3], [{}], [[]], {}, {"a": 1}])
def test_a_field_of_any_shape_loads_or_is_an_input_error(tmp_path, format, value):
    for key in ROWS[format]:
        file = write_rows(tmp_path / "Based.json", [ROWS[format] | {key: value}])
        try:
            scenarios = load_benchmark(format, file).scenarios
        except InputError as error:
            assert error.file == str(file)
        else:
            assert len(scenarios) == 1


def test_a_bad_record_is_named_by_line_and_field(tmp_path):
    file = write_rows(tmp_path / "a.jsonl", [ROWS["mtu"], {"id": "S-S_1", "question": ""}])
    assert problem(load_benchmark, "mtu", file).startswith(f"{file}:2: record 2: 'answer' is miss")


@pytest.mark.parametrize("cut", [-1, -10])
def test_a_cut_off_file_in_a_folder_is_not_skipped(tmp_path, cut):
    write_rows(tmp_path / "whole.json", [ROWS["hammer"]])
    (tmp_path / "cut.json").write_text(json.dumps([ROWS["hammer"]])[:cut])
    assert "cut.json" in problem(load_benchmark, "hammer", tmp_path)


def test_a_folder_is_searched_for_that_format_alone(tmp_path):
    write_rows(tmp_path / "deep/benchmark/a.jsonl", [ROWS["mtu"]])
    write_rows(tmp_path / ".ipynb_checkpoints/a.jsonl", [ROWS["mtu"]])
    write_rows(tmp_path / "responses/a.jsonl", [{"id": "S-S_0", "response": ""}])
    (tmp_path / "settings.json").write_text("// not JSON")
    assert [case.id for case in load_benchmark("mtu", tmp_path).scenarios] == ["S-S_0"]
    write_rows(tmp_path / "copy.jsonl", [ROWS["mtu"]])
    assert "'S-S_0' is already in" in problem(load_benchmark, "mtu", tmp_path)


def test_an_mtu_prompt_is_kept_whole_and_taken_apart_for_the_judge(tmp_path):
    dialogue = (
        "History Dialog: \nuser: Hi\nfunction: \nThought: so\nAction: A\n"
        'Action Input: {"v": 1}\nobservation: : {"ok": true}\nassistant: : Done\nUser: Again'
    )
    row = mtu_row("M-S_0_1", {" A": '{"v": 2}'}, tools="A", dialogue=dialogue)
    [case] = load("mtu", tmp_path / "a.jsonl", [row])
    assert case.prompt.text == row["question"]
    assert outline(case.history) == [
        ("user", "Hi"),
        ("assistant", ["A"]),
        ("tool", '{"ok": true}'),
        ("assistant", "Done"),
    ]
    assert (case.turns[0].user, case.turns[0].expect.calls[0].arguments) == ("Again", {"v": 2})
    assert case.tool("A").parameters["properties"] == {"v": {}}


def test_repeated_mtu_ids_form_another_dialogue_and_pair_up_in_order(tmp_path):
    ids = ["M-M_19_1", "M-M_19_0", "M-M_19_0"]
    cases = load("mtu", tmp_path / "a.jsonl", [mtu_row(case, {}) for case in ids])
    assert [case.cluster for case in cases] == ["M-M_19", "M-M_19", "M-M_19.2"]
    rows = [{"id": case, "model": "m", "response": str(at)} for at, case in enumerate(ids)]
    recorded = read_predictions("mtu", write_rows(tmp_path / "r.jsonl", rows), cases)
    assert [one.scenario.id for one in recorded] == ["M-M_19_1", "M-M_19_0", "M-M_19.2_0"]
    assert {(one.model, one.source) for one in recorded} == {("m", "r.jsonl")}


@pytest.mark.parametrize(
    ("ids", "said"), [(["S-S_9"], "no case 'S-S_9'"), (["S-S_0"] * 2, "answered again")]
)
def test_a_prediction_without_a_case_of_its_own_is_refused(tmp_path, ids, said):
    cases = load("mtu", tmp_path / "a.jsonl", [ROWS["mtu"]])
    file = write_rows(tmp_path / "r.jsonl", [{"id": case, "response": ""} for case in ids])
    assert said in problem(read_predictions, "mtu", file, cases)


def test_hammer_reads_both_answer_spellings_and_api_banks_dialogues(tmp_path):
    query = [
        {"role": "user", "content": "Log in"},
        {"role": "agent", "content": "Sure"},
        {"role": "assistant", "content": '```[{"name": "g", "arguments": {}}]```'},
        {"role": "tool", "content": "{'token': 't1'}\nGenerate API Request:"},
    ]
    row = hammer_row(query=query) | {"answers": [{"tool": "f", "parameters": {"x": "t1"}}]}
    [case] = load("hammer", tmp_path / "a.json", [row])
    assert outline(case.history)[2:] == [("assistant", ["g"]), ("tool", '{"token": "t1"}')]
    assert case.turns[0].expect.calls[0].arguments == {"x": "t1"}
    assert case.tool("f").parameters == {
        "type": "object",
        "properties": {"x": {"type": "string"}, "y": {"type": "number"}},
        "required": ["x"],
    }


def test_hammer_predictions_take_the_requests_of_the_set_that_they_answer(tmp_path):
    cases = load("hammer", tmp_path / "a.json", [ROWS["hammer"]])
    label = json.dumps(ROWS["hammer"]["answers"])
    file = write_rows(tmp_path / "p.jsonl", [{"label": label, "predict": "[]"}])
    assert read_predictions("hammer", file, cases)[0].scenario == cases[0]
    assert load_benchmark("hammer", file).scenarios == ()
    assert read_predictions("hammer", file, ())[0].scenario.tools is None


def test_hammerbenchs_two_layouts_give_the_same_snapshots(tmp_path):
    gold = [{}, {"city": "Oslo", "day": ""}]
    earlier = load("hammerbench", tmp_path / "X_SO_case1.json", [hammerbench_row(*gold, id=7)])
    rows = [hammerbench_row(*gold[:turn], id=f"SO-case1_7_{turn}") for turn in (1, 2)]
    assert load("hammerbench", tmp_path / "multi-turn.json", rows) == earlier
    assert [len(case.tools) for case in earlier] == [2, 1]
    assert outline(earlier[1].history) == [("user", "Book a table"), ("assistant", "And?")]
    assert "required" not in earlier[0].tools[0].parameters


def test_an_intent_shift_is_one_case_that_wants_no_call(tmp_path):
    row = hammerbench_row({}, {}, id=0)
    row["messages"][-1] = {"role": "assistant", "content": "Sorry, no."}
    [case] = load("hammerbench", tmp_path / "HammerBench_IS.json", [row])
    assert (len(case.history), case.turns[0].expect.kind) == (2, "refusal")


def test_a_hammerbench_file_without_its_type_is_refused(tmp_path):
    assert "data type" in problem(load, "hammerbench", tmp_path / "a.json", [hammerbench_row({})])


def test_bfcl_needs_its_answers(tmp_path):
    rows = [bfcl_row("multiple_0", {})]
    assert "possible_answer" in problem(load, "bfcl", tmp_path / "a.json", rows)


@pytest.mark.parametrize("result", [[{"geo_find": '{"v": 1}'}], "[geo.find(v=1)]"])
def test_bfcl_results_are_read_from_either_kind_of_model(tmp_path, result):
    case = bfcl_case(tmp_path, {"v": {"type": "integer"}}, {"v": [1]})
    write_rows(tmp_path / "result/acme/non_live/r.json", [{"id": case.id, "result": result}])
    [recorded] = read_predictions("bfcl", tmp_path, [case])
    reply = recorded.messages[-1]
    assert [(call.name, call.arguments) for call in reply.calls] == [("geo.find", {"v": 1})]
    assert (recorded.model, reply.well_formed) == ("acme", True)


def test_an_outage_in_bfcl_results_is_the_servers(tmp_path):
    case = bfcl_case(tmp_path, {}, {})
    row = {"id": case.id, "result": "Error during inference: timed out"}
    [recorded] = read_predictions("bfcl", write_rows(tmp_path / "r.json", [row]), [case])
    assert recorded.fault.owner == "server"


def test_earlier_wildtoolbench_tasks_are_replayed_along_a_shortest_path(tmp_path):
    nodes = [node("create"), question(), node("search", 1), closing(0, 2)]
    row = session_row(("Clarify", nodes), ("Chat", [closing()])) | {"new_field": 1}
    _, chat = load("wildtoolbench", tmp_path / "w.jsonl", [row])
    assert outline(chat.history) == [
        ("user", "Request 1"),
        ("assistant", "Which city?"),
        ("user", "Oslo"),
        ("assistant", ["create", "search"]),
        ("tool", '{"from": "create"}'),
        ("tool", '{"from": "search"}'),
        ("assistant", "All done."),
    ]
    assert (chat.system, chat.turns[0].expect.kind) == ("Current Date: 2026-03-10 Tuesday", "talk")


@pytest.mark.parametrize(
    ("task", "said"),
    [
        (("Chat", []), "needs one 'prepare_to_answer'"),
        (("Small talk", [closing()]), "task type 'Small talk'"),
        (("Single-Tool", [node("search", 5), closing(0)]), "cannot come before it"),
        (("Single-Tool", [node("search", 1), node("write", 0), closing(0)]), "circle"),
        (("Clarify", [question() | {"user_input": None}, closing(0)]), "no 'user_input'"),
    ],
)
def test_a_broken_wildtoolbench_task_is_named(tmp_path, task, said):
    assert said in problem(load, "wildtoolbench", tmp_path / "w.jsonl", [session_row(task)])
