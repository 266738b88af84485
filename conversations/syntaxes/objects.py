"""Calls written as JSON objects that hold a name and arguments."""

import re

from tooljudge.conversations.base.jsontext import leaves
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.message import Call
from tooljudge.conversations.syntaxes.segment import (
    CUT_OFF,
    LINE_START,
    MOST_CALLS,
    NAME,
    UNREADABLE,
    Segment,
    Source,
    Syntax,
    joined,
    lost,
)
from tooljudge.conversations.syntaxes.unknown import UNKNOWN_SYNTAX
from tooljudge.conversations.syntaxes.values import NOT_JSON, Value, extent, read_value, strict_json

NO_ARGUMENTS = "A call has no arguments object."
NOT_AN_OBJECT = "A call's arguments are not an object."
NESTED_JSON = "A call's arguments are JSON inside a string."
_NAME_KEYS = ("function", "name", "tool", "tool_name", "function_name", "action")
_ARGUMENT_KEYS = ("arguments", "parameters", "args", "params", "input", "action_input")
_CALL_KEYS = {*_NAME_KEYS, *_ARGUMENT_KEYS, "id", "type", "index", "call_id", "tool_call_id"}
_WRAPPER_KEYS = ("tool_calls", "function_calls", "tool_call", "function_call")
_IDENTIFIER = re.compile(NAME)
_NAMED = re.compile(rf"\b(?:{'|'.join(_NAME_KEYS)})[\"']?\s*+:\s*+[\"']([^\"'\r\n]{{1,128}})")
_FIRST_KEY = re.compile(rf"[\[\s]*+\{{\s*+[\"']({NAME})[\"']\s*+:\s*+\{{")
_HAS_ARGUMENTS = re.compile(r"\b(?:arguments|parameters)[\"']?\s*+:")
_FUNCTION_LIKE = re.compile("[a-z][_.A-Z]")
_BETWEEN = re.compile(r"[\s,;]*+(?=\{)")


def call_id(written: Json) -> str:
    return str(written) if isinstance(written, str | int) else ""


def with_arguments(name: str, arguments: Json, identifier: str = "") -> Segment:
    """A named call whose arguments should have been an object. The caller sets `end`."""
    problems: tuple[str, ...] = ()
    if isinstance(arguments, str) and arguments.strip():
        decoded = strict_json(arguments)
        if decoded is None or not isinstance(decoded.data, dict):
            return lost(0, NOT_AN_OBJECT)
        arguments, problems = decoded.data, (NESTED_JSON,)
    elif not isinstance(arguments, dict):
        if arguments and not isinstance(arguments, str):
            return lost(0, NOT_AN_OBJECT)
        arguments, problems = {}, (NO_ARGUMENTS,)
    call = Call(id=identifier, name=name, arguments=arguments)
    return Segment("calls", 0, calls=(call,), problems=problems)


def with_value(name: str, value: Value, identifier: str = "") -> Segment:
    """A named call with its arguments as they were read, flaws and all."""
    if not value.readable:
        return lost(value.end, value.problem)
    segment = with_arguments(name, value.data, identifier)
    flaws = (value.problem,) if value.problem else ()
    return segment._replace(end=value.end, problems=flaws + segment.problems)


def _flat(item: JsonObject) -> JsonObject:
    """OpenAI's shape keeps the name and arguments one level down."""
    inner = item.get("function")
    return {"id": item.get("id"), **inner} if isinstance(inner, dict) else item


def _name(item: JsonObject) -> str:
    return next((item[key] for key in _NAME_KEYS if isinstance(item.get(key), str)), "")


def _items(data: Json) -> list[Json]:
    if isinstance(data, dict):
        data = next((data[key] for key in _WRAPPER_KEYS if key in data), data)
    items = data if isinstance(data, list) else [data]
    return [_flat(item) if isinstance(item, dict) else item for item in items]


def _read_item(source: Source, item: Json) -> Segment:
    if not isinstance(item, dict):
        return lost(0)
    name = _name(item)
    if not name:
        if len(item) == 1 and (name := next(iter(item))) in source.tools:
            keyed = with_arguments(name, item[name])
            return keyed._replace(problems=("A call has its tool's name as a key.",))
        return lost(0, "A call names no tool.")
    identifier = call_id(item.get("id"))
    for key in _ARGUMENT_KEYS:
        if key in item:
            return with_arguments(name, item[key], identifier)
    beside = {key: value for key, value in item.items() if key not in _CALL_KEYS}
    return with_arguments(name, beside, identifier)._replace(problems=(NO_ARGUMENTS,))


def calls_in(source: Source, value: Value) -> Segment:
    """The calls in a value that is known to be meant as calls."""
    if not value.readable:
        return lost(value.end, value.problem)
    if source.text.startswith("}", value.end):
        value = value._replace(problem=NOT_JSON)
    flaws = (value.problem,) if value.problem else ()
    segments = [_read_item(source, item) for item in _items(value.data)]
    segments.append(Segment("calls", value.end, problems=flaws, unreadable=value.partial))
    return joined(segments, "as bare JSON")


def _keyed(item: Json) -> Json:
    """`{name: arguments}` in the usual shape."""
    if isinstance(item, dict) and len(item) == 1:
        ((name, arguments),) = item.items()
        return {"name": name, "arguments": arguments}
    return item


def read_keyed(source: Source, start: int) -> Segment | None:
    """Apertus's list, in which a tool's name is the only key of each item."""
    if not source.text.startswith(("{", "["), start):
        return None
    value = read_value(source, start)
    items = value.data if isinstance(value.data, list) else [value.data]
    return calls_in(source, value._replace(data=[_keyed(item) for item in items]))


def _read_objects(source: Source, start: int) -> Segment | None:
    """One or more values after a marker that announces calls."""
    if not source.text.startswith(("{", "["), start):
        return None
    segments = [calls_in(source, read_value(source, start))]
    while len(segments) <= MOST_CALLS and (
        between := _BETWEEN.match(source.text, segments[-1].end)
    ):
        segments.append(calls_in(source, read_value(source, between.end())))
    return joined(segments, "as bare JSON")


def _is_call(source: Source, item: Json, stands_alone: bool) -> bool:
    """Whether JSON without a marker is a call, and not data or a tool's definition."""
    if not isinstance(item, dict):
        return False
    name = _name(item)
    if not name and len(item) == 1 and (key := next(iter(item))) in source.tools:
        # Results may be listed by tool as well, but not under the names of its parameters.
        return isinstance(item[key], dict) and item[key].keys() <= {*source.shape(key).names}
    arguments = next((item[key] for key in _ARGUMENT_KEYS if key in item), None)
    if isinstance(arguments, dict) and "properties" in arguments and "description" in item:
        return False
    has_arguments = any(key in item for key in _ARGUMENT_KEYS)
    only_call_keys = item.keys() <= _CALL_KEYS
    if name in source.tools:
        return has_arguments or (only_call_keys and stands_alone)
    if not (stands_alone and only_call_keys and has_arguments and name):
        return False
    if source.protocol == "json_list":
        return True
    # A product may have a name and parameters too, so the name must look like a function's.
    call_words = "arguments" in item or "function" in item or item.get("type") == "function"
    return _IDENTIFIER.fullmatch(name) is not None and (
        call_words or (isinstance(arguments, dict) and _FUNCTION_LIKE.search(name) is not None)
    )


def _is_unknown_call(source: Source, start: int, end: int) -> bool:
    """JSON on lines of its own that holds, under any keys, only a tool's name and arguments."""
    if not (source.tools and source.starts_line(start) and source.ends_line(end)):
        return False
    value = strict_json(source.text[start:end])
    items = _items(value.data) if value else []
    if not items or any(_is_call(source, item, True) for item in items):
        return False
    found = list(leaves(items[0]))
    names = (leaf.rpartition(".")[2] for _, leaf in found[:3] if isinstance(leaf, str))
    name = next((name for name in names if name in source.tools), None)
    parameters = {*source.shape(name).names} if name else set()
    # A result or a definition has more in it than that.
    others = [
        leaf
        for path, leaf in found
        if parameters.isdisjoint(path) and not _CALL_KEYS.issuperset(path[-1:])
    ]
    has_arguments = any(not parameters.isdisjoint(path) and "type" not in path for path, _ in found)
    only_name = all(str(leaf).rpartition(".")[2] == name for leaf in others)
    return has_arguments and only_name and not source.is_illustration(start)


def _read_bare(source: Source, start: int) -> Segment:
    start = source.skip_space(start)
    span = extent(source.text, start)
    written = source.text[start : span.end]
    innocent = Segment("text", span.end)
    as_list = source.protocol == "json_list"
    keyed = _FIRST_KEY.match(written)
    named = keyed if keyed and keyed[1] in source.tools else _NAMED.search(written)
    if _is_unknown_call(source, start, span.end):
        return lost(span.end, UNKNOWN_SYNTAX)
    if named is None:
        refusal = strict_json(written) if as_list else None
        if refusal and not _items(refusal.data):
            return Segment("calls", span.end, protocol="json_list")
        return innocent
    offered = named[1] in source.tools
    if not (offered or _HAS_ARGUMENTS.search(written) or written[0] == "[" or as_list):
        return innocent
    # A broken value has no sure end, so the prose after it says nothing.
    opens_broken = start < 40 and not source.text[:start].strip() and strict_json(written) is None
    is_in_prose = not (source.ends_line(span.end) or opens_broken)
    if not as_list and (is_in_prose or source.is_illustration(start)):
        return innocent
    stands_alone = as_list or source.has_called or source.starts_line(start)
    value = read_value(source, start, span)
    if not value.readable:
        is_function = _FUNCTION_LIKE.search(named[1]) and '"description"' not in written
        has_arguments = '"arguments"' in written or (is_function and _HAS_ARGUMENTS.search(written))
        shaped = _IDENTIFIER.fullmatch(named[1]) and has_arguments
        meant = as_list or (stands_alone and shaped) or (offered and '"description"' not in written)
        return lost(span.end, CUT_OFF if span.unclosed else UNREADABLE) if meant else innocent
    if not any(_is_call(source, item, stands_alone) for item in _items(value.data)):
        return innocent
    return calls_in(source, value)._replace(protocol="json_list")


BARE_JSON = Syntax(
    rf"(?:\[\s*+)?\{{\s*+(?:[\"']|\w{{1,20}}:)|{LINE_START}\[\s*+\]|(?<=```)\[\]",
    _read_bare,
    read_body=_read_objects,
)
