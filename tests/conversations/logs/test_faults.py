"""The logs that earlier releases misread, each with the right reading."""

import json
from pathlib import Path

import pytest

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.logs.reader import read_log, read_logs
from tooljudge.rubrics.checks.registry import run_checks

FAULTS = Path(__file__).parents[2] / "fixtures" / "faults"
INDEX = json.loads((FAULTS / "index.json").read_text("utf-8"))
CASES = [case for case in INDEX if case["how"] in ("import", "warning")]


def value_of(case):
    text = (FAULTS / case["file"]).read_text("utf-8")
    is_lines = case["file"].endswith(".jsonl")
    return [json.loads(line) for line in text.splitlines()] if is_lines else json.loads(text)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_a_log_is_read_as_labelled(case):
    warnings = []
    logs = list(read_logs([FAULTS / case["file"]], warn=warnings.append))
    calls = [call for log in logs for _, reply in log.replies() for call in reply.calls]
    got = {
        "exit": 0,
        "conversations": len(logs),
        "calls": [{"name": call.name, "arguments": call.arguments} for call in calls],
        "tools": [tool.name for tool in logs[0].scenario.tools or ()],
        "findings": [finding.check for log in logs for finding in run_checks(log)],
        "model": logs[0].model,
        "read_or_warned": bool(calls or warnings),
    }
    assert {key: got[key] for key in case["expected"]} == case["expected"]
    if calls:
        results = [each for log in logs for message in log.messages for each in message.results]
        made = [(call.id, call.name) for call in calls]
        assert [(each.call_id, each.name) for each in results] == made[: len(results)]
        assert (logs[0].messages[-1].turn, warnings) == (0, [])
        assert results or logs[0].messages[-1].calls


TEXT_CASES = [case for case in CASES if not case["file"].endswith(".eval")]


@pytest.mark.parametrize("case", TEXT_CASES, ids=lambda case: case["kind"])
def test_a_log_in_memory_is_read_as_its_file_is(case):
    log, *others = read_logs([FAULTS / case["file"]])
    if others:
        with pytest.raises(InputError, match="conversations"):
            read_log(value_of(case))
    else:
        assert read_log(value_of(case)).messages == log.messages


def damaged(value):
    """The value with each part of it replaced by junk, one at a time."""
    yield from (None, 7, "x", [], {}, [[7]], {"type": []})
    for key in (
        range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ()
    ):
        for junk in damaged(value[key]):
            copy = value.copy()
            copy[key] = junk
            yield copy


@pytest.mark.parametrize("case", TEXT_CASES, ids=lambda case: case["kind"])
def test_a_damaged_log_is_read_or_refused_but_crashes_nothing(case):
    refused = 0
    values = list(damaged(value_of(case)))
    # Every part of a small log is tried, and an even sample of a large one.
    for value in values[:7] + values[7 :: len(values) // 150 + 1]:
        try:
            read_log(value).to_json()
        except InputError:
            refused += 1
    assert refused >= 7
