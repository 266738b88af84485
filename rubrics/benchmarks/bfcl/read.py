"""BFCL's single-turn Python categories, whose answers sit in a `possible_answer` folder."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

from pydantic import Field

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.message import Call
from tooljudge.conversations.model.scenario import (
    Benchmark,
    CallPattern,
    Expect,
    ExpectedCall,
    Scenario,
    Tool,
    Turn,
)
from tooljudge.conversations.model.schemas import properties_of
from tooljudge.rubrics.benchmarks.bfcl.python_calls import ToolWithTuples
from tooljudge.rubrics.benchmarks.cases import (
    Line,
    flag_unanswerable,
    single_reply_turn,
    spoken,
    tools_of,
)
from tooljudge.rubrics.benchmarks.entries import BenchmarkEntry, EntryFields, read_entries

CASE_KEYS = [{"question", "function"}, {"question", "involved_classes"}]
PREDICTION_KEYS = [{"id", "result"}]
NON_LIVE = ("simple_python", "multiple", "parallel", "parallel_multiple")
_LIVE = ("live_simple", "live_multiple", "live_parallel", "live_parallel_multiple")
SINGLE_TURN = (*NON_LIVE, *_LIVE, "irrelevance", "live_irrelevance", "live_relevance")


class _Case(EntryFields):
    id: str
    question: list[Annotated[list[Line], Field(min_length=1)]] = Field(min_length=1, max_length=1)
    function: list[JsonObject]


class _GroundTruth(EntryFields):
    id: str
    ground_truth: list[dict[str, dict[str, list[Json]]]]


def _category_of(case: Json) -> str | None:
    """None for the multi-turn, agentic, Java and JavaScript cases."""
    category = str(case).rpartition("_")[0]
    if category == "simple":  # its name before version 4
        return "simple_python"
    return category if category in SINGLE_TURN else None


def is_unsupported(first: JsonObject) -> bool:
    if "result" in first and str(first.get("id")).startswith("multi_turn_"):
        return False
    is_bfcl = any(keys <= first.keys() for keys in CASE_KEYS + PREDICTION_KEYS)
    return is_bfcl and "id" in first and _category_of(first["id"]) is None


def read_cases(entries: Sequence[BenchmarkEntry]) -> list[Scenario]:
    answers: dict[str, _GroundTruth] | None = None
    scenarios = []
    for entry in entries:
        case = entry.read(_Case)
        category = _category_of(case.id)
        if category is None:
            raise entry.error(f"'{case.id}' is in none of the categories {', '.join(SINGLE_TURN)}")
        tools = tuple(_with_tuples(tool, case.function) for tool in tools_of(entry, case.function))
        system = [line.content for line in case.question[0] if line.role == "system"]
        lines = [line for line in case.question[0] if line.role != "system"]
        if not lines:  # all that there is to answer
            system, lines = [], [Line(role="user", content="\n\n".join(system))]
        *earlier, request = lines
        gold: list[Call] = []
        if not category.endswith("relevance"):
            answers = _read_answers(entry.file) if answers is None else answers
            if case.id not in answers:
                raise entry.error(f"the file in possible_answer has no answer to '{case.id}'")
            gold = _gold(answers[case.id], tools)
        turn = single_reply_turn(request.content, gold)
        scenario = Scenario(
            id=case.id,
            suite="bfcl",
            tags=(category,),
            system="\n\n".join(system),
            tools=tools,
            history=tuple(spoken(line.role, line.content) for line in earlier),
            turns=(_any_call(turn, tools) if category == "live_relevance" else turn,),
            benchmark=Benchmark(
                name="bfcl",
                slices={"category": category} | ({"group": "live"} if category in _LIVE else {}),
            ),
        )
        scenarios.append(flag_unanswerable(scenario, _impossibility(scenario, gold)))
    return scenarios


def _with_tuples(tool: Tool, definitions: Sequence[JsonObject]) -> Tool:
    written = next((one for one in definitions if one.get("name") == tool.name), {})
    tuples = frozenset(
        key
        for key, schema in properties_of(written.get("parameters")).items()
        if isinstance(schema, dict) and schema.get("type") == "tuple"
    )
    return ToolWithTuples(**dict(tool), tuples=tuples) if tuples else tool


def _read_answers(file: Path) -> dict[str, _GroundTruth]:
    source = file.parent / "possible_answer" / file.name
    if not source.is_file():
        raise InputError(
            f"its answers are missing: there is no {source}",
            "Keep BFCL's possible_answer folder beside the file.",
            file=file,
        )
    answers = (entry.read(_GroundTruth) for entry in read_entries(source))
    return {answer.id: answer for answer in answers}


def _gold(answer: _GroundTruth, tools: Sequence[Tool]) -> list[Call]:
    declared = {tool.name: tool.parameters["properties"] for tool in tools}
    return [
        Call(name=name, arguments=_arguments(candidates, declared.get(name, {})))
        for call in answer.ground_truth
        for name, candidates in call.items()
    ]


def _arguments(candidates: dict[str, list[Json]], declared: JsonObject) -> JsonObject:
    """A parameter that can only be omitted is left out, so that the gold call is a right one."""
    arguments = {}
    for key, options in candidates.items():
        kind = declared.get(key, {}).get("type")
        if any(option != "" for option in options):
            if key in declared or "" not in options:
                arguments[key] = _matcher([_by_key(option, _matcher) for option in options])
        elif options and kind in ("string", "array"):
            arguments[key] = {"$optional": "" if kind == "string" else []}
    return arguments


def _matcher(candidates: Json) -> Json:
    options = candidates if isinstance(candidates, list) else [candidates]
    values = [option for option in options if option != ""] or [""]
    matcher = values[0] if len(values) == 1 else {"$any_of": values}
    return {"$optional": matcher} if "" in options else matcher


def _by_key(value: Json, convert: Callable[[Json], Json]) -> Json:
    """In an object, and in each object of an array, every key has candidates of its own."""
    if isinstance(value, list):
        return [_by_key(item, convert) if isinstance(item, dict) else item for item in value]
    if isinstance(value, dict):
        return {key: convert(item) for key, item in value.items()}
    return value


def candidates_of(expected: Json) -> list[Json]:
    """BFCL's list of candidates for an expected argument, with "" if it may be omitted."""
    return [_by_key(option, _options) for option in _options(expected)]


def _options(expected: Json) -> list[Json]:
    if isinstance(expected, dict) and expected.keys() == {"$optional"}:
        return [*_options(expected["$optional"]), ""]
    if isinstance(expected, dict) and expected.keys() == {"$any_of"}:
        return list(expected["$any_of"])
    return [expected]


def _impossibility(scenario: Scenario, gold: Sequence[Call]) -> str:
    for call in gold:
        tool = scenario.tool(call.name)
        for key in tool.parameters.get("required", ()) if tool else ():
            if key not in call.arguments:
                return f"no value of the required parameter {key} is accepted"
    return ""


def _any_call(turn: Turn, tools: Sequence[Tool]) -> Turn:
    patterns = tuple(CallPattern(name=tool.name) for tool in tools)
    calls = tuple(ExpectedCall(name=one.name, alternatives=patterns[1:]) for one in patterns[:1])
    return turn.replace(expect=Expect(calls=calls, harmless=patterns))
