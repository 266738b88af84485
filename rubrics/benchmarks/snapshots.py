"""The parts from which every benchmark's scenarios and recorded transcripts are built."""

from collections.abc import Iterable, Sequence

from conversations.base.errors import InputError
from conversations.base.record import Json, JsonObject
from conversations.expected.reference import opening_messages, result_message
from conversations.model.message import Call, Message, ToolResult
from conversations.model.scenario import Expect, ExpectedCall, Scenario, Tool, Turn
from conversations.model.transcript import Protocol, Transcript
from conversations.syntaxes import read_reply
from rubrics.benchmarks.rows import Row, Shape

_TYPE_NAMES = {
    "object": ("object", "dict"),
    "array": ("array", "list", "tuple", "set"),
    "number": ("number", "float", "double"),
    "integer": ("integer", "int"),
    "boolean": ("boolean", "bool"),
    "null": ("null", "none"),
}
_TYPES = {alias: name for name, aliases in _TYPE_NAMES.items() for alias in aliases}
_BRANCHES = ("anyOf", "oneOf", "allOf")
_KEYWORD_TYPES = {
    "required": list,
    "enum": list,
    "examples": list,
    "items": dict,
    "properties": dict,
    "description": str,
    "format": str,
    "pattern": str,
} | dict.fromkeys(_BRANCHES, list)


class ToolShape(Shape):
    name: str
    description: str | None = None
    parameters: JsonObject | None = None


def json_schema(source: Json) -> JsonObject:
    """A JSON Schema from one that uses Python's type names, or none."""
    if not isinstance(source, dict):
        return {"type": "string"}
    schema: JsonObject = {
        key: value
        for key, value in source.items()
        if isinstance(value, _KEYWORD_TYPES.get(key, object))
    }
    if "properties" in schema:
        schema["properties"] = {key: json_schema(v) for key, v in schema["properties"].items()}
    if "items" in schema:
        schema["items"] = json_schema(schema["items"])
    if "required" in schema:
        schema["required"] = list(dict.fromkeys(map(str, schema["required"])))
    branches = [key for key in _BRANCHES if key in schema]
    for key in branches:
        schema[key] = [json_schema(branch) for branch in schema[key]]
    declared = schema.get("type")
    if isinstance(declared, list):
        schema["type"] = list(dict.fromkeys(map(_type_name, declared)))
    elif declared or not branches:
        schema["type"] = _type_name(declared or ("object" if "properties" in schema else "string"))
    return schema


def _type_name(source: Json) -> str:
    """Of `list(str)`, `List[int]` or `int, optional`, the first word counts."""
    words = "".join(c if c.isalpha() else " " for c in str(source).lower()).split()
    return _TYPES.get(words[0], "string") if words else "string"


def tool_of(row: Row, name: str, description: str | None, parameters: JsonObject | None) -> Tool:
    if not name:
        raise row.error("a tool has no name")
    schema = json_schema({"type": "object", "properties": {}} | (parameters or {}))
    return Tool(name=name, description=description or "", parameters=schema)


def distinct(tools: Iterable[Tool]) -> tuple[Tool, ...]:
    by_name: dict[str, Tool] = {}
    for tool in tools:
        by_name.setdefault(tool.name, tool)
    return tuple(by_name.values())


def spoken(role: str, text: str) -> Message:
    """A line of gold history by the user or, under any other role, the assistant."""
    if role == "user":
        return Message(role="user", content=text)
    return Message(role="assistant", content=text, text=text)


def exchange(calls: Sequence[Call], values: Sequence[Json], position: int) -> list[Message]:
    """Gold calls and the results that are known, for a history that is `position` long so far."""
    named = [call.replace(id=f"past_{position}_{at}") for at, call in enumerate(calls)]
    results = tuple(
        ToolResult(call_id=call.id, name=call.name, value=value)
        for call, value in zip(named, values, strict=False)
    )
    asked = Message(role="assistant", calls=tuple(named))
    return [asked, *(result_message(result, None) for result in results)]


def snapshot_turn(user: str, gold: Sequence[Call], *, refusal: bool = True) -> Turn:
    """One reply is due: these calls or, if there are none, a refusal or plain talk."""
    calls = tuple(ExpectedCall(name=call.name, arguments=call.arguments) for call in gold)
    expect = Expect(
        kind="answer" if calls else "refusal" if refusal else "talk", calls=calls, strict=True
    )
    return Turn(user=user, single_reply=True, expect=expect)


def flag_unanswerable(scenario: Scenario, reason: str = "") -> Scenario:
    """Tags a case that cannot be passed fairly. It still counts, as in the published figures."""
    expect = scenario.turns[0].expect
    absent = [c.name for c in (expect.calls if expect else ()) if scenario.tool(c.name) is None]
    if absent and scenario.tools is not None:
        reason = f"the expected tool {absent[0]} is not offered"
    if not reason:
        return scenario
    return scenario.replace(
        tags=(*scenario.tags, "unanswerable"), description=f"Unanswerable: {reason}."
    )


def recorded(
    row: Row, scenario: Scenario, message: JsonObject, protocol: Protocol, model: str = ""
) -> Transcript:
    """The transcript of a reply that was recorded elsewhere."""
    reply = read_reply({"role": "assistant", **message}, scenario.tools, protocol)
    if protocol == "prompted" and reply.calls and not reply.unreadable:
        # It answered another harness's prompt, so it never owed us our own call syntax.
        reply = reply.replace(problems=())
    calls = tuple(c.replace(id=c.id or f"call_{at}") for at, c in enumerate(reply.calls, start=1))
    request = Message(role="user", content=scenario.turns[0].user, turn=0, author="script")
    return Transcript(
        scenario=scenario,
        model=model,
        protocol=protocol,
        messages=(*opening_messages(scenario), request, reply.replace(turn=0, calls=calls)),
        source=row.file.name,
    )


def unknown_case(row: Row, case: str) -> InputError:
    return row.error(
        f"the benchmark's data has no case '{case}'",
        "Give --suite the file or folder that these predictions answer.",
    )
