"""HammerBench, with an entry for each snapshot or, in the earlier layout, each conversation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import AliasChoices, BeforeValidator, Field

from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.message import Call, Message
from tooljudge.conversations.model.scenario import Benchmark, Scenario, Tool
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.rubrics.benchmarks.cases import (
    flag_unanswerable,
    recorded,
    single_reply_turn,
    spoken,
    tools_of,
    unknown_case,
)
from tooljudge.rubrics.benchmarks.entries import BenchmarkEntry, EntryFields, decoded
from tooljudge.rubrics.benchmarks.rouge import HAN
from tooljudge.rubrics.checks.form import invalid_arguments

_SYSTEM = (
    "Answer the latest message with one tool call straight away, and ask no questions. "
    "Pass every value that the user has given so far, and leave the other parameters empty. "
    "Copy dates and times as the user worded them. If no tool fits, say so and call nothing."
)
_SNAPSHOT_ID = re.compile(r"(.+)_(\d{1,9})_(\d{1,9})")
_TYPE = re.compile(
    r"(?<![a-z])(?:(?:ir-)?ST-(?:Perfect|Imperfect|External)|Based|mQmA|mQsA|sQmA|SO-case[12]"
    r"|mSv|External|IS)(?![a-z])"
)


class _Line(EntryFields):
    role: str
    content: Json


class _Gold(EntryFields):
    name: str
    arguments: Annotated[JsonObject, BeforeValidator(decoded)]


class _Case(EntryFields):
    id: str = ""
    messages: list[_Line]
    multiple_tools: list[JsonObject] = Field(
        validation_alias=AliasChoices("multiple_tools", "tools")
    )
    single_tool: list[JsonObject] | None = None


class _Prediction(EntryFields):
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
    gold: list[Call]
    tools: tuple[Tool, ...]


def has_gold_call(first: JsonObject) -> bool:
    """This role tells a case from a log, whatever key its tools are under."""
    messages = first.get("messages")
    return isinstance(messages, list) and any(
        isinstance(message, dict) and message.get("role") == "function call" for message in messages
    )


def _is_chinese(texts: Sequence[str]) -> bool:
    """English files keep a few Chinese names, so the file as a whole decides."""
    return 2 * sum(bool(HAN.search(text)) for text in texts) > len(texts)


def read_cases(entries: Sequence[BenchmarkEntry]) -> list[Scenario]:
    snapshots = [snapshot for entry in entries for snapshot in _snapshots(entry)]
    in_order = sorted(snapshots, key=lambda one: one.position)
    lengths = {(one.kind, one.conversation): one.position + 1 for one in in_order}
    chinese = _is_chinese([one.request for one in snapshots])
    return [
        _scenario(one, length, chinese)
        for one in snapshots
        if (length := lengths[one.kind, one.conversation]) == one.position + 1 or one.kind != "IS"
    ]


def _kind(*names: str) -> str | None:
    found = (_TYPE.search(name.replace("_", "-")) for name in names)
    return next((match[0] for match in found if match), None)


def _snapshots(entry: BenchmarkEntry) -> list[_Snapshot]:
    case = entry.read(_Case)
    numbered = _SNAPSHOT_ID.fullmatch(case.id)
    kind = _kind(case.id, entry.file.stem) or (numbered and numbered[1])
    if not kind:
        raise entry.error(
            "neither its id nor the file's name gives the data type, which decides what is right",
            "Keep the type in the file's name, as in ir_ST_Perfect.json or HammerBench_Based.json.",
        )
    conversation = numbered[2] if numbered else case.id.rpartition("_")[2]
    conversation = conversation if conversation.isdecimal() else str(entry.index)
    offered = _tools(entry, case.multiple_tools)
    chosen = _tools(entry, case.single_tool) if case.single_tool else offered
    # An ir- entry still carries the call whose tool was taken away.
    wants_call = kind != "IS" and not kind.startswith("ir-")
    history: list[Message] = []
    snapshots: list[_Snapshot] = []
    for at, line in enumerate(case.messages):
        said = str(line.content)
        if line.role == "user":
            following = case.messages[at + 1 : at + 2]
            calls = [_gold(entry, m.content) for m in following if m.role.startswith("function")]
            if wants_call and not calls:
                raise entry.error(f"message {at + 1} is not followed by a 'function call'")
            gold = calls if wants_call else []
            tools = chosen if snapshots else offered
            snapshots.append(
                _Snapshot(kind, conversation, len(snapshots), tuple(history), said, gold, tools)
            )
        if line.role in ("user", "assistant"):
            history.append(spoken(line.role, said))
    if not snapshots:
        raise entry.error("'messages' has no user message")
    return snapshots[-1:] if numbered else snapshots


def _gold(entry: BenchmarkEntry, content: Json) -> Call:
    gold = entry.read(_Gold, decoded(content) or {})
    return Call(name=gold.name, arguments={k: v for k, v in gold.arguments.items() if v != ""})


def _tools(entry: BenchmarkEntry, definitions: Sequence[JsonObject]) -> tuple[Tool, ...]:
    """Every parameter is marked as required, yet the right call omits the unknown ones."""
    tools = tools_of(entry, definitions)
    for tool in tools:
        tool.parameters.pop("required", None)
    return tools


def _scenario(snapshot: _Snapshot, length: int, chinese: bool) -> Scenario:
    kind, gold = snapshot.kind, snapshot.gold
    single = "ST-" in kind
    prefix, suffix = ("zh-", " zh") if chinese else ("", "")
    dialogue = f"{prefix}{kind}_{snapshot.conversation}"
    turns = "single-turn" if single else "multi-turn"
    details: JsonObject = {"length": length, "chinese": chinese}
    if gold and any(map(_has_typed_parameter, snapshot.tools)):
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
            turns=(single_reply_turn(snapshot.request, gold),),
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


def read_predictions(
    entries: Sequence[BenchmarkEntry], scenarios: Sequence[Scenario]
) -> list[Transcript]:
    predictions = [entry.read(_Prediction) for entry in entries]
    chinese = _is_chinese([one.input for one in predictions])
    if not any(one.input for one in predictions):
        chinese = all("zh" in scenario.tags for scenario in scenarios)
    by_id = {scenario.id: scenario for scenario in scenarios}
    by_dialogue = {scenario.id.rpartition("_")[0]: scenario for scenario in scenarios}
    transcripts = []
    for entry, prediction in zip(entries, predictions, strict=True):
        numbered = _SNAPSHOT_ID.fullmatch(prediction.id)
        kind = _kind(prediction.id) or (numbered[1] if numbered else prediction.id)
        number = prediction.id.rpartition("_")[2]
        conversation = numbered[2] if numbered else number if number.isdecimal() else entry.index
        turn = int(numbered[3]) if numbered and "ST-" not in kind else 1
        dialogue = f"{'zh-' if chinese else ''}{kind}_{conversation}"
        if dialogue not in by_dialogue:
            raise unknown_case(entry, prediction.id)
        scenario = by_id.get(f"{dialogue}_{turn}")
        if scenario is None and kind == "IS":
            continue  # only the turn in which the intent shifts is scored
        scenario = scenario or _earlier_snapshot(entry, prediction, by_dialogue[dialogue], turn)
        transcripts.append(recorded(entry, scenario, prediction.predict, "prompted"))
    return transcripts


def _earlier_snapshot(
    entry: BenchmarkEntry, prediction: _Prediction, later: Scenario, turn: int
) -> Scenario:
    """A snapshot that the data holds only as part of a later one, with the entry's own label."""
    asked = [at for at, message in enumerate(later.history) if message.role == "user"]
    if not 0 < turn <= len(asked) or not prediction.label or later.benchmark is None:
        raise unknown_case(entry, prediction.id)
    at = asked[turn - 1]
    return later.replace(
        id=f"{later.cluster}_{turn}",
        history=later.history[:at],
        tools=later.tools if turn > 1 else None,
        turns=(single_reply_turn(later.history[at].content, [_gold(entry, prediction.label)]),),
        benchmark=later.benchmark.replace(position=turn - 1),
    )
