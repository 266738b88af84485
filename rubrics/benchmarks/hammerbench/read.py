"""HammerBench, with a record for each snapshot or, in the earlier layout, each conversation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import AliasChoices, BeforeValidator, Field

from conversations.base.record import Json, JsonObject
from conversations.model.message import Call, Message
from conversations.model.scenario import Benchmark, Scenario, Tool
from conversations.model.transcript import Transcript
from rubrics.benchmarks.rows import Row, Shape, decoded
from rubrics.benchmarks.snapshots import (
    ToolShape,
    distinct,
    flag_unanswerable,
    recorded,
    snapshot_turn,
    spoken,
    tool_of,
    unknown_case,
)
from rubrics.checks.form import invalid_arguments

_SYSTEM = (
    "Answer the latest message with one tool call straight away, and ask no questions. "
    "Pass every value that the user has given so far, and leave the other parameters empty. "
    "Copy dates and times as the user worded them. If no tool fits, say so and call nothing."
)
_HAN = re.compile("[\u4e00-\u9fff]")
_SNAPSHOT_ID = re.compile(r"(.+)_(\d{1,9})_(\d{1,9})")
_TYPE = re.compile(
    r"(?<![a-z])(?:(?:ir-)?ST-(?:Perfect|Imperfect|External)|Based|mQmA|mQsA|sQmA|SO-case[12]"
    r"|mSv|External|IS)(?![a-z])"
)


class _Line(Shape):
    role: str
    content: Json


class _Gold(Shape):
    name: str
    arguments: Annotated[JsonObject, BeforeValidator(decoded)]


class _Record(Shape):
    id: str = ""
    messages: list[_Line]
    multiple_tools: list[ToolShape] = Field(
        validation_alias=AliasChoices("multiple_tools", "tools")
    )
    single_tool: list[ToolShape] | None = None


class _Prediction(Shape):
    id: str
    predict: str | None
    input: str = ""
    label: Json = None


@dataclass(frozen=True)
class _Snapshot:
    kind: str
    conversation: str
    position: int
    history: tuple[Message, ...]
    request: str
    gold: Call | None
    tools: tuple[Tool, ...] | None


def read_cases(rows: Sequence[Row]) -> list[Scenario]:
    snapshots = [snapshot for row in rows for snapshot in _snapshots(row)]
    lengths = _lengths(snapshots)
    # English files keep a few Chinese names, so the file as a whole decides.
    chinese = 2 * sum(bool(_HAN.search(one.request)) for one in snapshots) > len(snapshots)
    return [
        _scenario(one, length, chinese)
        for one in snapshots
        if (length := lengths[one.kind, one.conversation]) == one.position + 1 or one.kind != "IS"
    ]


def _lengths(snapshots: Sequence[_Snapshot]) -> dict[tuple[str, str], int]:
    in_order = sorted(snapshots, key=lambda one: one.position)
    return {(one.kind, one.conversation): one.position + 1 for one in in_order}


def _kind(*names: str) -> str | None:
    found = (_TYPE.search(name.replace("_", "-")) for name in names)
    return next((match[0] for match in found if match), None)


def _snapshots(row: Row) -> list[_Snapshot]:
    record = row.read(_Record)
    numbered = _SNAPSHOT_ID.fullmatch(record.id)
    kind = _kind(record.id, row.file.stem) or (numbered and numbered[1])
    if not kind:
        raise row.error(
            "neither its id nor the file's name gives the data type, which decides what is right",
            "Keep the type in the file's name, as in ir_ST_Perfect.json or HammerBench_Based.json.",
        )
    conversation = numbered[2] if numbered else record.id.rpartition("_")[2]
    conversation = conversation if conversation.isdecimal() else str(row.index)
    offered = _tools(row, record.multiple_tools)
    chosen = _tools(row, record.single_tool) if record.single_tool else offered
    history: list[Message] = []
    snapshots: list[_Snapshot] = []
    for at, line in enumerate(record.messages):
        if line.role not in ("user", "assistant"):
            continue
        if line.role == "user":
            following = record.messages[at + 1 : at + 2]
            calls = [one.content for one in following if one.role.startswith("function")]
            if not calls and kind != "IS" and not kind.startswith("ir-"):
                raise row.error(f"message {at + 1} is not followed by a 'function call'")
            gold = _gold(row, calls[0]) if calls else None
            position = len(snapshots)
            tools = chosen if position else offered
            said = str(line.content)
            snapshots.append(
                _Snapshot(kind, conversation, position, tuple(history), said, gold, tools)
            )
        history.append(spoken(line.role, str(line.content)))
    if not snapshots:
        raise row.error("'messages' has no user message")
    return snapshots[-1:] if numbered else snapshots


def _gold(row: Row, content: Json) -> Call:
    gold = row.read(_Gold, decoded(content) or {})
    return Call(name=gold.name, arguments={k: v for k, v in gold.arguments.items() if v != ""})


def _tools(row: Row, tools: Sequence[ToolShape]) -> tuple[Tool, ...]:
    """Every parameter is marked as required, yet the right call omits the unknown ones."""
    return distinct(
        tool_of(row, tool.name, tool.description, (tool.parameters or {}) | {"required": None})
        for tool in tools
    )


def _scenario(snapshot: _Snapshot, length: int, chinese: bool) -> Scenario:
    kind = snapshot.kind
    single = "ST-" in kind
    # An ir- record still carries the call whose tool was taken away.
    gold = [snapshot.gold] if snapshot.gold and kind != "IS" and not kind.startswith("ir-") else []
    prefix, suffix = ("zh-", " zh") if chinese else ("", "")
    dialogue = f"{prefix}{kind}_{snapshot.conversation}"
    turns = "single-turn" if single else "multi-turn"
    details: JsonObject = {"length": length, "chinese": chinese}
    if any(_has_typed_parameter(tool) for tool in snapshot.tools or () if gold):
        details["waived"] = [invalid_arguments.name]  # the prompt has "" stand for an open value
    return flag_unanswerable(
        Scenario(
            id=f"{dialogue}_{snapshot.position + 1}",
            suite="hammerbench",
            tags=(kind, turns, "zh" if chinese else "en"),
            cluster="" if single else dialogue,
            system=_SYSTEM,
            tools=snapshot.tools,
            history=snapshot.history,
            turns=(snapshot_turn(snapshot.request, gold),),
            # Where the right call has no arguments, inventing none is the test of extraction.
            rubrics=("adherence", "selection", "extraction") if gold else None,
            benchmark=Benchmark(
                name="hammerbench",
                slices={"type": kind + suffix, "turns": turns + suffix},
                position=snapshot.position,
                details=details,
            ),
        )
    )


def _has_typed_parameter(tool: Tool) -> bool:
    schemas = tool.parameters.get("properties", {}).values()
    return any(schema.get("type") != "string" or "enum" in schema for schema in schemas)


def read_predictions(rows: Sequence[Row], scenarios: Sequence[Scenario]) -> list[Transcript]:
    predictions = [row.read(_Prediction) for row in rows]
    chinese = 2 * sum(bool(_HAN.search(one.input)) for one in predictions) > len(predictions)
    if not any(one.input for one in predictions):
        chinese = all("zh" in scenario.tags for scenario in scenarios)
    by_id = {scenario.id: scenario for scenario in scenarios}
    by_dialogue = {scenario.id.rpartition("_")[0]: scenario for scenario in scenarios}
    transcripts = []
    for row, prediction in zip(rows, predictions, strict=True):
        numbered = _SNAPSHOT_ID.fullmatch(prediction.id)
        kind = _kind(prediction.id) or (numbered[1] if numbered else prediction.id)
        number = prediction.id.rpartition("_")[2]
        conversation = numbered[2] if numbered else number if number.isdecimal() else row.index
        turn = int(numbered[3]) if numbered and "ST-" not in kind else 1
        dialogue = f"{'zh-' if chinese else ''}{kind}_{conversation}"
        if dialogue not in by_dialogue:
            raise unknown_case(row, prediction.id)
        scenario = by_id.get(f"{dialogue}_{turn}")
        if scenario is None and kind == "IS":
            continue  # only the turn in which the intent shifts is scored
        scenario = scenario or _earlier_snapshot(row, prediction, by_dialogue[dialogue], turn)
        transcripts.append(
            recorded(row, scenario, {"content": prediction.predict or ""}, "prompted")
        )
    return transcripts


def _earlier_snapshot(row: Row, prediction: _Prediction, later: Scenario, turn: int) -> Scenario:
    """A snapshot that the data holds only as part of a later one, with the row's own label."""
    asked = [at for at, message in enumerate(later.history) if message.role == "user"]
    if not 0 < turn <= len(asked) or not prediction.label or later.benchmark is None:
        raise unknown_case(row, prediction.id)
    at = asked[turn - 1]
    return later.replace(
        id=f"{later.cluster}_{turn}",
        history=later.history[:at],
        tools=later.tools if turn > 1 else None,
        turns=(snapshot_turn(later.history[at].content, [_gold(row, prediction.label)]),),
        benchmark=later.benchmark.replace(position=turn - 1),
    )
