"""A transcript as it would read to tools that take "5" for 5."""

from contextlib import suppress

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.record import Json
from tooljudge.conversations.model.message import Call, Message, ToolResult
from tooljudge.conversations.model.schemas import Shape, argument_problems
from tooljudge.conversations.model.transcript import Transcript

_TYPES = {
    bool: {"boolean"},
    int: {"integer", "number"},
    float: {"number"},
    list: {"array"},
    dict: {"object"},
    type(None): {"null"},
}


def with_types_coerced(transcript: Transcript) -> Transcript | None:
    """None if no argument changes. A mended call keeps its error, so a retry stays fair."""
    mended: set[str] = set()

    def coerced(call: Call) -> Call:
        mended.discard(call.id)
        if (tool := transcript.scenario.tool(call.name)) is None:
            return call
        arguments = _coerced(call.arguments, Shape.of(tool.parameters))
        if arguments != call.arguments and not argument_problems(tool, arguments):
            mended.add(call.id)
        return call.replace(arguments=arguments)

    def accepted(result: ToolResult) -> ToolResult:
        return result.replace(rejected=False) if result.call_id in mended else result

    def read_again(message: Message) -> Message:
        calls, results = map(coerced, message.calls), map(accepted, message.results)
        return message.replace(calls=tuple(calls), results=tuple(results))

    messages = tuple(map(read_again, transcript.messages))
    return None if messages == transcript.messages else transcript.replace(messages=messages)


def _coerced(value: Json, shape: Shape) -> Json:
    types = shape.types
    if isinstance(value, str) and "string" not in types:
        with suppress(ValueError):
            read = jsontext.loads(value.lower() if value.isalpha() else value)
            if isinstance(read, float) and read.is_integer():
                read = int(read)
            if not _TYPES.get(type(read), set()).isdisjoint(types):
                value = read
    elif type(value) in (int, float) and "string" in types and not {"integer", "number"} & types:
        return str(value)
    if isinstance(value, dict):
        return {key: _coerced(item, shape.member(key)) for key, item in value.items()}
    if isinstance(value, list):
        return [_coerced(item, shape.item(at)) for at, item in enumerate(value)]
    return value
