"""Hammer's test sets, converted by its authors from API-Bank, Seal-Tools and ToolAlpaca."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import BeforeValidator, Field

from conversations.base.jsontext import loads
from conversations.base.record import Json
from conversations.model.message import Call, Message
from conversations.model.scenario import Benchmark, FixedPrompt, Scenario, Tool
from conversations.model.transcript import Transcript
from rubrics.benchmarks.rows import Row, Shape, decoded, read_literal
from rubrics.benchmarks.snapshots import (
    ToolShape,
    distinct,
    exchange,
    flag_unanswerable,
    recorded,
    snapshot_turn,
    spoken,
    tool_of,
)

_CUE = "Generate API Request:"
_PROMPT = FixedPrompt(
    text="""\
Choose the tool calls that serve the request at the end of the conversation.

Tools:
{tools}

Reply with one JSON list and no other text, with an object for each call:
[{"name": "tool_name", "arguments": {"parameter_name": "value"}}]
If no tool fits, or a required value is missing, reply with the empty list: []

Conversation:
{dialogue}""",
    syntax="json_list",
    fill=True,
)


class _Line(Shape):
    role: str
    content: str


class _Tool(ToolShape):
    required: tuple[str, ...] = ()


def _as_lines(query: Json) -> Json:
    return [{"role": "user", "content": query}] if isinstance(query, str) else query


class _Case(Shape):
    query: Annotated[list[_Line], BeforeValidator(_as_lines), Field(min_length=1)]
    tools: Annotated[list[_Tool], BeforeValidator(decoded)]
    answers: Annotated[list[Json], BeforeValidator(decoded)]


class _Prediction(Shape):
    label: str
    predict: str | None
    prompt: str = ""


def read_call_list(text: str) -> list[Call] | None:
    """The calls of a reply that is one JSON list, bare or fenced. None for any other reply."""
    body = text.strip().strip("`").strip()
    try:
        value = loads(body[4:] if body[:4].lower() == "json" else body)
    except ValueError:
        return None
    if isinstance(value, dict) and "tool_calls" in value:
        value = value["tool_calls"]
    return [] if value is None else _calls(value)


def _calls(entries: Json) -> list[Call] | None:
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        return None
    calls = []
    for entry in entries:
        name = entry.get("name", entry.get("tool"))
        arguments = entry.get("arguments", entry.get("parameters", {}))
        if not isinstance(name, str) or not isinstance(arguments, dict):
            return None
        calls.append(Call(name=name, arguments=arguments))
    return calls


def read_cases(rows: Sequence[Row]) -> list[Scenario]:
    scenarios = []
    for row in rows:
        case = row.read(_Case)
        gold = _calls(case.answers)
        if gold is None:
            raise row.error("each of 'answers' needs a 'name' and an object of 'arguments'")
        *earlier, last = case.query
        request = last.content
        if last.role != "user":  # API-Bank's cue to call can follow any speaker
            said = last.content.removesuffix(_CUE).rstrip()
            earlier, request = [*earlier, _Line(role=last.role, content=said)], _CUE
        tools = distinct(_tool(row, tool) for tool in case.tools)
        scenario = _scenario(row, request, gold).replace(tools=tools, history=_history(earlier))
        scenarios.append(flag_unanswerable(scenario))
    return scenarios


def _scenario(row: Row, request: str, gold: Sequence[Call]) -> Scenario:
    return Scenario(
        id=f"{row.file.stem}_{row.index}",
        suite="hammer",
        tags=(row.file.stem,),
        tools=None,
        turns=(snapshot_turn(request, gold),),
        prompt=_PROMPT,
        benchmark=Benchmark(name="hammer", slices={"set": row.file.stem}),
    )


def _tool(row: Row, tool: _Tool) -> Tool:
    properties = tool.parameters or {}
    marked = [key for key, v in properties.items() if isinstance(v, dict) and v.get("required")]
    schema = {"properties": properties, "required": [*tool.required, *marked]}
    return tool_of(row, tool.name, tool.description, schema)


def _history(lines: Sequence[_Line]) -> tuple[Message, ...]:
    history: list[Message] = []
    answered = -1
    for at, line in enumerate(lines):
        if line.role == "assistant" and (calls := read_call_list(line.content)):
            results = [read_literal(n.content) for n in lines[at + 1 : at + 2] if n.role == "tool"]
            history += exchange(calls, results, len(history))
            answered = at + len(results)
        elif at != answered:
            history.append(spoken(line.role, line.content))
    return tuple(history)


def read_predictions(rows: Sequence[Row], scenarios: Sequence[Scenario]) -> list[Transcript]:
    """Rows have no ids. They take the tools and requests of a set whose answers they all repeat."""
    predictions = [row.read(_Prediction) for row in rows]
    cases = []
    for row, prediction in zip(rows, predictions, strict=True):
        gold = read_call_list(prediction.label)
        if gold is None:
            raise row.error("'label' is not a JSON list of calls")
        cases.append(_scenario(row, prediction.prompt or "(The request was not recorded.)", gold))
    sets: dict[str, list[Scenario]] = {}
    for scenario in scenarios:
        sets.setdefault(scenario.id.rpartition("_")[0], []).append(scenario)
    labels = [case.turns[0].expect for case in cases]
    for whole in sets.values():
        if [scenario.turns[0].expect for scenario in whole] == labels:
            cases = whole
    return [
        recorded(row, case, {"content": prediction.predict or ""}, "json_list")
        for row, case, prediction in zip(rows, cases, predictions, strict=True)
    ]
