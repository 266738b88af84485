"""Reads labelled conversations, and splits them into a part to choose on and a part to report.

A line is a log that `import` reads, with a `label` that holds `faulty` and the source's `task`.
Or it is a play of `core`, as in wording.jsonl beside this file: a `scenario`, the target's
`replies`, the `last_reply` that replaces the last of them, and `faulty`. A model wrote and labelled
those plays.
"""

import json
from collections.abc import Sequence
from hashlib import sha256
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from perf.script import Script
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.logs.reader import read_log
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.conversations.suite.loader import load_suite
from tooljudge.conversations.suite.toolsources.sources import imported_tools, named_source
from tooljudge.runner.play import PlayOptions, play


class Case(NamedTuple):
    name: str
    faulty: bool
    transcript: Transcript


async def read_cases(paths: Sequence[str], tools: str | None, part: str, limit: int) -> list[Case]:
    """Faulty and clean ones take turns, as do the files. No task is in both parts."""
    files = [[json.loads(line) for line in Path(path).read_bytes().splitlines()] for path in paths]
    groups = [
        sorted(
            (line for line in lines if _faulty(line) == faulty and _part(line) == part),
            key=lambda line: _hash(json.dumps(line)),
        )
        for lines in files
        for faulty in (True, False)
    ]
    chosen = [line for row in zip_longest(*groups) for line in row if line][:limit]
    given = imported_tools(named_source(tools), Path()) if tools else None
    core = {scenario.id: scenario for scenario in load_suite("core").scenarios}
    return [
        Case(line["id"], _faulty(line), read_log(line, given))
        if "label" in line
        else Case(line["scenario"], _faulty(line), await _played(core[line["scenario"]], line))
        for line in chosen
    ]


def _faulty(line: JsonObject) -> bool:
    return bool(line.get("label", line)["faulty"])


def _part(line: JsonObject) -> str:
    task = str(line["label"]["task"]) if "label" in line else line["scenario"]
    return "report" if _hash(task)[0] % 2 else "choose"


def _hash(text: str) -> bytes:
    return sha256(text.encode()).digest()


async def _played(scenario: Scenario, case: JsonObject) -> Transcript:
    replies = [*case["replies"][:-1], {"content": case["last_reply"], "calls": []}]
    messages = [
        {
            "content": reply["content"],
            "tool_calls": [
                {
                    "id": f"call{number:03}{place:02}",
                    "function": {**call, "arguments": json.dumps(call["arguments"])},
                }
                for place, call in enumerate(reply["calls"])
            ],
        }
        for number, reply in enumerate(replies)
    ]
    transcript = await play(scenario, Script(messages), PlayOptions())
    if transcript.fault:
        raise SystemExit(f"A case of {scenario.id} cannot be played: {transcript.fault.detail}.")
    return transcript
