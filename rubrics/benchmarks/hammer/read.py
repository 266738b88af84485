"""Hammer's test sets, converted by its authors from API-Bank, Seal-Tools and ToolAlpaca."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import BeforeValidator, Field

from tooljudge.conversations.base.jsontext import loads
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.message import Call, Message
from tooljudge.conversations.model.scenario import Benchmark, FixedPrompt, Scenario
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.rubrics.benchmarks.cases import (
    Line,
    exchange,
    flag_unanswerable,
    recorded,
    single_reply_turn,
    spoken,
    tools_of,
)
from tooljudge.rubrics.benchmarks.entries import BenchmarkEntry, EntryFields, decoded, read_literal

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


class _Tool(EntryFields):
    name: str
    description: str | None = None
    parameters: JsonObject | None = None
    required: tuple[str, ...] = ()


def _as_lines(query: Json) -> Json:
    return [{"role": "user", "content": query}] if isinstance(query, str) else query


class _Case(EntryFields):
    query: Annotated[list[Line], BeforeValidator(_as_lines), Field(min_length=1)]
    tools: Annotated[list[_Tool], BeforeValidator(decoded)]
    answers: Annotated[list[Json], BeforeValidator(decoded)]


class _Prediction(EntryFields):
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


def _calls(listed: Json) -> list[Call] | None:
    if not isinstance(listed, list) or not all(isinstance(call, dict) for call in listed):
        return None
    calls = []
    for call in listed:
        name = call.get("name", call.get("tool"))
        arguments = call.get("arguments", call.get("parameters", {}))
        if not isinstance(name, str) or not isinstance(arguments, dict):
            return None
        calls.append(Call(name=name, arguments=arguments))
    return calls


def read_cases(entries: Sequence[BenchmarkEntry]) -> list[Scenario]:
    scenarios = []
    for entry in entries:
        case = entry.read(_Case)
        gold = _calls(case.answers)
        if gold is None:
            raise entry.error("each of 'answers' needs a 'name' and an object of 'arguments'")
        *earlier, last = case.query
        request = last.content
        if last.role != "user":  # API-Bank's cue to call can follow any speaker
            said = last.content.removesuffix(_CUE).rstrip()
            earlier, request = [*earlier, Line(role=last.role, content=said)], _CUE
        tools = tools_of(entry, map(_definition, case.tools))
        scenario = _scenario(entry, request, gold).replace(tools=tools, history=_history(earlier))
        scenarios.append(flag_unanswerable(scenario))
    return scenarios


def _scenario(entry: BenchmarkEntry, request: str, gold: Sequence[Call]) -> Scenario:
    return Scenario(
        id=f"{entry.file.stem}_{entry.index}",
        suite="hammer",
        tags=(entry.file.stem,),
        tools=None,
        turns=(single_reply_turn(request, gold),),
        prompt=_PROMPT,
        benchmark=Benchmark(name="hammer", slices={"set": entry.file.stem}),
    )


def _definition(tool: _Tool) -> JsonObject:
    properties = tool.parameters or {}
    marked = [key for key, v in properties.items() if isinstance(v, dict) and v.get("required")]
    schema = {"properties": properties, "required": [*tool.required, *marked]}
    return {"name": tool.name, "description": tool.description, "parameters": schema}


def _history(lines: Sequence[Line]) -> tuple[Message, ...]:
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


def read_predictions(
    entries: Sequence[BenchmarkEntry], scenarios: Sequence[Scenario]
) -> list[Transcript]:
    """Having no ids, they take the tools and requests of a set whose answers they all repeat."""
    predictions = [entry.read(_Prediction) for entry in entries]
    cases = []
    for entry, prediction in zip(entries, predictions, strict=True):
        gold = read_call_list(prediction.label)
        if gold is None:
            raise entry.error("'label' is not a JSON list of calls")
        cases.append(_scenario(entry, prediction.prompt or "(The request was not recorded.)", gold))
    sets: dict[str, list[Scenario]] = {}
    for scenario in scenarios:
        sets.setdefault(scenario.id.rpartition("_")[0], []).append(scenario)
    labels = [case.turns[0].expect for case in cases]
    for whole in sets.values():
        if [scenario.turns[0].expect for scenario in whole] == labels:
            cases = whole
    return [
        recorded(entry, case, prediction.predict, "json_list")
        for entry, case, prediction in zip(entries, cases, predictions, strict=True)
    ]
