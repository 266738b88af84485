"""Works out arithmetic on constants, where a benchmark's own code would call `eval`."""

import ast
import operator
from collections.abc import Callable

from tooljudge.conversations.base.record import Json

_OPERATORS: dict[type[ast.operator], Callable[[Json, Json], Json]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.BitXor: operator.xor,
}
_LIMIT = 1000
"""On exponents, repetitions and an operand's written length, so that arithmetic ends quickly."""


def worked_out(node: ast.expr) -> Json:
    match node:
        case ast.UnaryOp(ast.USub(), operand):
            return -worked_out(operand)
        case ast.UnaryOp(ast.UAdd(), operand):
            return +worked_out(operand)
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            one, other = worked_out(left), worked_out(right)
            if _could_run_away(one, sign, other):
                raise ValueError("too large")
            return _OPERATORS[type(sign)](one, other)
    return ast.literal_eval(node)


def _could_run_away(one: Json, sign: ast.operator, other: Json) -> bool:
    if max(len(repr(one)), len(repr(other))) > _LIMIT:
        return True
    numbers = [value for value in (one, other) if isinstance(value, int | float)]
    if len(numbers) == 2:
        return isinstance(sign, ast.Pow) and bool(other > _LIMIT)
    return isinstance(sign, ast.Mod) or any(number > _LIMIT for number in numbers)
