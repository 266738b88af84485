"""A reply in the Python syntax that BFCL's prompt asks for, read as its harness reads it.

That is stricter than our own reader about what surrounds the calls, and looser about values.
Nothing is executed.
"""

import ast
from collections.abc import Sequence

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.message import Call
from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.syntaxes.values import python_expression
from tooljudge.rubrics.benchmarks.arithmetic import worked_out


class ToolWithTuples(Tool):
    """JSON Schema has only arrays, so a stored tool does not tell which of them are tuples."""

    tuples: frozenset[str]


def python_calls(text: str, tools: Sequence[Tool]) -> tuple[Call, ...]:
    """There are none unless the whole text is a list of calls, with or without its brackets."""
    inside = text.strip("`\n ").removeprefix("[").removesuffix("]")
    listed = python_expression(f"[{inside}]")
    if not isinstance(listed, ast.List):
        return ()
    tuples = {tool.name: tool.tuples for tool in tools if isinstance(tool, ToolWithTuples)}
    calls = []
    try:
        for node in listed.elts:
            if not isinstance(node, ast.Call):
                return ()
            name = _name(node.func)
            arguments = _arguments(node, tuples.get(name, frozenset()))
            calls.append(Call(name=name, arguments=jsontext.loads(jsontext.dumps(arguments))))
    except (ValueError, TypeError, ArithmeticError, RecursionError):
        return ()
    return tuple(calls)


def _name(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        return f"{_name(node.value)}.{node.attr}".removeprefix(".")
    return node.id if isinstance(node, ast.Name) else ""


def _arguments(call: ast.Call, tuples: frozenset[str] = frozenset()) -> JsonObject:
    """Positional arguments are dropped."""
    arguments = {}
    for keyword in call.keywords:
        node = keyword.value
        if isinstance(node, ast.Tuple) and keyword.arg in tuples:
            node = ast.List(node.elts)
        arguments[keyword.arg or "**"] = _value(node)
    return arguments


def _value(node: ast.expr | None) -> Json:
    match node:
        case ast.Constant(value):
            return "..." if value is ... else value
        case ast.UnaryOp(operand=ast.Constant(int() | float() as number)):
            return -number  # whatever the sign was
        case ast.List(items):
            return [_value(item) for item in items]
        case ast.Dict(keys, values):
            return dict(zip(map(_value, keys), map(_value, values), strict=True))
        case ast.BinOp():
            return worked_out(node)
        case ast.Call(keywords=[_, *_]):
            return {_name(node.func): _arguments(node)}
        case ast.Name() | ast.Subscript() | ast.Call() | ast.Tuple():
            # So `true` is text and no boolean, and a tuple is no array.
            return ast.unparse(node)
    raise ValueError("not a value")
