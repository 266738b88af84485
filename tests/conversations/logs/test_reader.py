import json
from pathlib import Path

import pytest

from tests.support.shared import shared_data
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.logs.reader import model_in_name, read_logs
from tooljudge.conversations.model.message import Call, ToolResult
from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.model.schemas import Shape
from tooljudge.rubrics.checks.identifiers import identifiers_in
from tooljudge.rubrics.checks.registry import run_checks

TOOL = {"name": "get_order", "parameters": {"type": "object", "properties": {"order_id": {}}}}
FUNCTION = {"name": "get_order", "arguments": '{"order_id": "o-1"}'}
MESSAGES = [
    {"role": "system", "content": "Help."},
    {"role": "user", "content": [{"type": "text", "text": "Where is o-1?"}]},
    {"role": "assistant", "content": None, "tool_calls": [{"id": "a", "function": FUNCTION}]},
    {"role": "tool", "tool_call_id": "a", "content": '{"city": "Évora"}'},
    {"role": "assistant", "content": "In Évora."},
    {"role": "user", "content": "Thanks."},
    {"role": "assistant", "content": "Welcome."},
]
RECORD = {"model": "m", "tools": [{"type": "function", "function": TOOL}], "messages": MESSAGES}


def lines(*records):
    return "\n".join(each if isinstance(each, str) else json.dumps(each) for each in records)


@pytest.fixture
def imported(tmp_path):
    def read(text, name="log.json", encoding="utf-8", **options):
        (tmp_path / name).write_text(text, encoding, newline="")
        return list(read_logs([tmp_path / name], **options))

    return read


def test_openai_messages_keep_their_positions(imported):
    [log] = imported(json.dumps(RECORD))
    assert (log.model, log.protocol, log.source) == ("m", "native", "log.json")
    assert (log.scenario.id, log.scenario.suite) == ("log", "import")
    assert log.scenario.tools == (Tool(**TOOL),)
    assert [message.turn for message in log.messages] == [None, 0, 0, 0, 0, 1, 1]
    assert log.messages[1].content == "Where is o-1?"
    assert log.messages[2].calls == (Call(id="a", name="get_order", arguments={"order_id": "o-1"}),)
    assert log.messages[3].results == (
        ToolResult(call_id="a", name="get_order", value={"city": "Évora"}),
    )


def shouted(value):
    if isinstance(value, list):
        return [shouted(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key.upper(): item.title()
        if key == "role"
        else item
        if key == "parameters"
        else shouted(item)
        for key, item in value.items()
    }


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (json.dumps(RECORD, indent=1).replace("\n", "\r\n"), "utf-16"),
        ("\n\n" + json.dumps([RECORD], ensure_ascii=False) + "\n\n", "utf-8-sig"),
        (f"[\n{json.dumps(RECORD)}\n]", "utf-8"),
        (json.dumps(shouted(RECORD)), "utf-8"),
        (json.dumps({"conversations": [{**RECORD, "cost": float("nan")}]}), "utf-8"),
        (
            json.dumps(
                {
                    "request": {**RECORD, "messages": MESSAGES[:-1]},
                    "response": {"choices": [{"message": MESSAGES[-1]}]},
                }
            ),
            "utf-8",
        ),
    ],
)
def test_how_a_log_is_saved_makes_no_difference(imported, text, encoding):
    assert imported(text, encoding=encoding) == imported(json.dumps(RECORD))


def test_a_bare_list_and_one_message_a_line_are_one_conversation(imported):
    [log] = imported(lines(*MESSAGES))
    assert [log] == imported(json.dumps(MESSAGES))
    assert (log.model, log.scenario.tools, len(log.messages)) == ("log", None, 7)


def test_the_model_argument_wins_and_the_tools_argument_fills_in(imported):
    other = (Tool(name="other"),)
    with_own, without = imported(lines(RECORD, {"messages": MESSAGES}), tools=other, model="x")
    assert (with_own.model, with_own.scenario.tools) == ("x", (Tool(**TOOL),))
    assert without.scenario.tools == other


def test_a_legacy_call_is_paired_with_its_error(imported):
    call = {"role": "assistant", "function_call": FUNCTION}
    error = {"role": "function", "name": "get_order", "content": "Error: not found"}
    [log] = imported(json.dumps([MESSAGES[1], call, error]))
    [made], [result] = log.messages[1].calls, log.messages[2].results
    assert made.id
    assert (result.call_id, result.error) == (made.id, True)


def test_fenced_tools_are_read_leniently_and_results_start_no_turn(imported):
    texts = {
        "system": '```function\nthe specification\n```\n```function\n{"name": "a",}\n```',
        "user": "Go.",
        "assistant": '```function_call\n{"id": "1", "function": "a", "parameters": {}}\n```',
        "human": '```function_output\n{"id": "mistyped", "error": "No"}\n```',
    }
    [log] = imported(json.dumps([{"role": role, "content": text} for role, text in texts.items()]))
    assert (log.protocol, log.scenario.tools) == ("prompted", (Tool(name="a"),))
    assert log.messages[3].turn == 0
    assert log.messages[3].results == (ToolResult(call_id="1", name="a", value="No", error=True),)


def test_runs_of_one_tau_task_are_trials_of_one_scenario(imported):
    run = {"task_id": 0, "trial": 0, "traj": MESSAGES}
    logs = imported(json.dumps([run, {**run, "trial": 1}, {**run, "model": "other"}]))
    assert [(log.scenario.id, log.trial) for log in logs] == [
        ("task-0", 1),
        ("task-0", 2),
        ("task-0", 1),
    ]


def test_models_that_were_told_the_same_share_a_scenario(imported):
    shorter = {**RECORD, "model": "n", "messages": MESSAGES[:5]}
    logs = imported(lines(RECORD, {**RECORD, "model": "n"}, shorter))
    assert [log.scenario.id for log in logs] == ["log-1", "log-1", "log-3"]


def test_an_export_comes_back_whole(imported):
    [first] = imported(json.dumps(RECORD))
    messages = [
        {**each.model_dump(mode="json", exclude_defaults=True), "content": each.content}
        | ({"well_formed": True} if each.role == "assistant" else {})
        for each in first.messages
    ]
    line = {"model": "m", "scenario": "s", "trial": 3, "tools": [TOOL], "messages": messages}
    [again] = imported(json.dumps(line))
    assert (again.messages, again.scenario.id, again.trial) == (first.messages, "s", 3)


def test_a_minimal_export_is_taken_at_its_word(imported):
    reply = {"role": "assistant", "content": "", "well_formed": False, "calls": [{"name": "f"}]}
    [log] = imported(json.dumps({"scenario": "s", "messages": [MESSAGES[5], reply]}))
    assert [call.name for call in log.messages[1].calls] == ["f"]
    assert [finding.check for finding in run_checks(log)] == ["malformed_call"]


def test_an_unscored_conversation_stays_unscored(imported):
    line = {"scenario": "s", "fault": "server", "findings": [], "messages": MESSAGES[:2]}
    assert imported(json.dumps(line))[0].fault.owner == "server"


@pytest.mark.parametrize(
    ("bad", "problem"),
    [
        ('{"messages": [', "not valid JSON"),
        ("7", "not a conversation"),
        ('{"messages": "hi"}', "not a list"),
        ('{"messages": [{"role": "robot", "content": ""}]}', "message 0 has the role 'robot'"),
        ('{"messages": [{"role": "user", "text": "hi"}]}', "message 0 has no content"),
        ('{"messages": []}', "no assistant message"),
        ('{"messages": [{"role": "assistant", "calls": [7]}]}', "not valid"),
        ('{"messages": [], "tools": [{}]}', "has no name"),
        ('{"messages": ' + "[" * 5000, "nested too deeply"),
    ],
    ids=lambda text: text[:30],
)
@pytest.mark.parametrize("position", [0, 1])
def test_a_bad_record_is_named_and_the_rest_go_on(imported, bad, problem, position):
    records = [RECORD, RECORD]
    records.insert(position, bad)
    logs = imported(lines(*records))
    error = logs.pop(position)
    assert (error.line, problem in error.problem) == (position + 1, True)
    assert [log.model for log in logs] == ["m", "m"]


def test_a_missing_file_an_empty_file_and_an_empty_folder_are_errors(tmp_path, imported):
    errors = [*read_logs([tmp_path / "absent.json", tmp_path]), *imported("")]
    assert [type(error) for error in errors] == [InputError] * 3


@pytest.mark.parametrize(
    ("name", "model"),
    [
        ("2025-06-14-00-32-51-gemma3-12b-it-qat.json", "gemma3:12b-it-qat"),
        ("qwen2.5-coder-0.5b_20250614T0032.jsonl", "qwen2.5-coder:0.5b"),
        ("gpt-4o-2024-08-06.json", "gpt-4o-2024-08-06"),
        ("tool-calling-gpt-4o-0.0_range_0--1_user-gpt-4o-llm_0614.json", "gpt-4o"),
    ],
)
def test_a_file_name_gives_the_model(name, model):
    assert model_in_name(Path(name)) == model


def test_the_gemma_logs_have_their_known_faults_and_no_others():
    logs = list(read_logs([shared_data("logs/gemma3")]))
    assert (len(logs), len({log.model for log in logs})) == (16, 8)
    found = {}
    for log in logs:
        for finding in run_checks(log):
            found.setdefault(finding.check, []).append(f"{log.source[11:19]}:{finding.message}")
    assert {check: " ".join(places) for check, places in found.items()} == {
        "unknown_tool": "23-34-34:19 23-34-34:21 23-34-34:27",
        "ungrounded_argument": "23-19-26:3 23-34-34:15 00-32-51:3 00-40-59:15 02-02-53:22",
        "invalid_arguments": "23-21-38:3",
        "malformed_call": "23-21-38:3 23-44-43:21 23-46-17:3",
        "fabricated_result": "00-05-47:7",
        "repeated_call": "23-19-26:9 23-19-26:11 23-19-26:13 23-19-26:15 23-19-26:21",
        "empty_reply": "23-19-26:23",
    }


def test_the_react_runs_have_their_calls_results_and_rewards():
    logs = list(read_logs([shared_data("logs/tau-bench/react-Qwen2.5-7B-Instruct__retail.json")]))
    messages = [message for log in logs for message in log.messages]
    assert {len(log.scenario.tools) for log in logs} == {16}
    assert sum(bool(result.name) for each in messages for result in each.results) == 1454
    assert "respond" not in {call.name for each in messages for call in each.calls}
    assert sum(log.reward for log in logs) == 10


def test_the_agentrx_runs_import_without_a_finding():
    logs = list(read_logs([shared_data("logs/agentrx/tau_dataset_failed.json")]))
    assert len({log.scenario.id for log in logs}) == 29
    assert [finding for log in logs for finding in run_checks(log)] == []


def test_a_wrong_digit_planted_in_an_agentrx_identifier_is_found():
    planted = caught = 0
    for log in read_logs([shared_data("logs/agentrx/tau_dataset_failed.json")]):
        position, reply = [(at, each) for at, each in log.replies() if each.calls][-1]
        for identifier in identifiers_in(reply.calls[0].arguments, Shape(), masked=False):
            old = identifier.value
            new = old[:-1] + ("1" if old[-1] == "0" else "0")
            call = Call.model_validate_json(reply.calls[0].to_json().replace(old, new))
            messages = (*log.messages[:position], reply.replace(calls=(call,)))
            findings = run_checks(log.replace(messages=messages))
            planted += 1
            caught += any(finding.quote == new for finding in findings)
    assert (caught, planted) == (60, 60)
