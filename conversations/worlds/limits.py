"""A Jinja sandbox in which no script can take much time or memory.

The limits count work and never the clock, so that a script ends the same way when it is replayed.
One list can hold another many times over, so a value is measured where something reads all of it.
"""

import math
import re
from collections.abc import Callable, Iterable, Iterator, MappingView, Sized
from contextvars import ContextVar
from dataclasses import dataclass
from functools import wraps
from types import BuiltinMethodType, GeneratorType
from typing import Any

from jinja2 import nodes, pass_context
from jinja2.runtime import Context, Macro
from jinja2.sandbox import SandboxedEnvironment
from jinja2.utils import Namespace
from jinja2.visitor import NodeTransformer

MOST_STEPS = 200_000
"""Calls and rounds of loops in one run, and the items that one operator may add to a value."""
MOST_WORK = 30_000_000
"""The characters that one run may read or build. An item of a list or a record counts as ITEM."""
ITEM = 16
_MOST_BITS = 14_000
"""Python does not write out a longer number."""

_TEXT = str | bytes
_SEQUENCE = (str, bytes, list, tuple)
# These look at a value without going through it.
_GLANCING = {"length", "count", "first", "last", "default", "d", "defined", "undefined", "none"}
_GLANCING |= {"mapping", "sequence", "iterable", "number", "callable", "sameas"}
# These go through their first argument without looking into its items.
_SCANNING = {"list", "map", "select", "reject", "selectattr", "rejectattr", "reverse", "items"}
_SCANNING |= {"find", "where", "page"}
_PASSING = {"append", "require", "return", "fail", "Namespace"}
_PADDING = {"center", "ljust", "rjust", "zfill", "to_bytes", "batch", "slice"}
_QUADRATIC = {"wordwrap", "urlize", "striptags", "pprint", "encode", "decode"}


@dataclass(slots=True)
class _Allowance:
    steps: int
    work: float


_left: ContextVar[_Allowance] = ContextVar("left")


def allow(work: int) -> None:
    """Starts the count again."""
    _left.set(_Allowance(MOST_STEPS, work))


def spend(work: float, steps: int = 0) -> None:
    left = _left.get()
    left.work -= max(work, 0)
    left.steps -= steps
    if left.steps < 0:
        raise OverflowError(f"the script took more than {MOST_STEPS:,} steps")
    if left.work < 0:
        raise OverflowError("the script's values are too large, or are gone through too often")


def _measured(value: Any) -> int:
    """Spends the size of the value as it would be written out, and returns it."""
    size, waiting, most = 0, [value], _left.get().work
    while waiting and size <= most:
        one = waiting.pop()
        if isinstance(one, str):
            size += len(one)
        elif isinstance(one, int):
            size += _bits(one) // 3
        elif isinstance(one, dict):
            size += 2 * ITEM * len(one)
            waiting += one
            waiting += one.values()
        elif isinstance(one, list | tuple | set | MappingView | range):
            size += ITEM * len(one)
            waiting += one  # type: ignore[arg-type]
        elif isinstance(one, bytes):
            size += len(one)
        elif isinstance(one, Namespace):
            waiting.append(one._Namespace__attrs)
        elif isinstance(one, BuiltinMethodType):
            # Python would call it, as the key of a sort, without anything being counted.
            raise TypeError(f"the method {one.__name__} is used without being called")
    spend(size)
    return size


def _bits(number: int) -> int:
    if (bits := number.bit_length()) > _MOST_BITS:
        raise OverflowError("a number is too large")
    return bits


def _length(value: Any) -> int:
    return len(value) if isinstance(value, (*_SEQUENCE, dict, set, MappingView, range)) else 0


def _copied(value: Any) -> Any:
    spend(_length(value) * (1 if isinstance(value, _TEXT) else 4))
    return value


def _counted(items: Iterable[Any]) -> Iterator[Any]:
    for item in items:
        spend(ITEM)
        yield item


def _charge(name: str, values: list[Any], is_method: bool = False) -> None:
    """Spends the most that a function may cost, before it can. `values` are all its arguments."""
    spend(ITEM * len(values))
    if name in _PASSING or (name in _GLANCING and not is_method) or not values:
        return
    first = values[0]
    if is_method and isinstance(first, dict | list) and name != "sort":
        given = sum(map(_measured, values[1:]))
        if isinstance(first, list) and name != "extend":
            spend(len(first) * (1 + given // 100))
        elif name == "copy":
            spend(ITEM * len(first))
    elif name in _SCANNING and not is_method:
        spend(_length(first) * (ITEM + sum(map(_measured, values[1:])) // 100))
    else:
        spend(_growth(name, values, [_measured(one) for one in values]))


def _growth(name: str, values: list[Any], sizes: list[int]) -> float:
    """A bound on the work of the functions whose result can be far larger than their arguments."""
    first, given = values[0], sum(sizes[1:])
    number = max((abs(one) for one in values[1:] if isinstance(one, int | float)), default=0)
    if name in _PADDING:
        return number * (ITEM if name in ("batch", "slice") else 1)
    if name == "round":
        return number**2
    if name in ("indent", "expandtabs", "tojson"):
        # JSON is indented once for each level of its nesting.
        return sizes[0] * (number + given) * (64 if name == "tojson" and number > 8 else 1)
    if name == "replace" and len(values) > 2:
        is_plain = type(first) is str and all(type(one) is str for one in values[1:3])
        times = max(map(first.count, values[1:3])) if is_plain else sizes[0] + 1
        return float(times * given)
    if name == "join":
        # The separator comes first in the method, and second in the filter.
        if isinstance(first, _TEXT):
            return sizes[0] * sum(map(_length, values[1:]))
        return _length(first) * given
    if name in ("format", "format_map", "%"):
        return _formatted(str(first), given)
    if name == "sum" and any(isinstance(one, list | tuple) for one in values[1:]):
        return _length(first) * sum(sizes) / ITEM
    if name == "translate":
        return sizes[0] * given
    if name in ("strip", "lstrip", "rstrip", "trim", "search", "rfind", "rindex", "rsplit"):
        return sizes[0] * given / 100
    if name in _QUADRATIC:
        return sizes[0] * (sizes[0] / 100 + given)
    return ITEM * sizes[0] if isinstance(first, _TEXT) and name in ("split", "sort") else 0


def _formatted(template: str, given: int) -> float:
    if re.search(r"\{[^{}:]*+:[^{}]*+\{|%(?:\([^()%]*+\))?[-+ #0-9.]*+\*", template):
        raise ValueError("the width in a format must be written out as a number")
    specs = re.findall(r"\{[^{}:]*+:([^{}]*+)\}|[%)]([-+ #0-9.]++)", template)
    widths = sum(float(one) for spec in specs for one in re.findall(r"\d+", "".join(spec)))
    return widths + given * (template.count("{") + template.count("%"))


def _check_growth(operator: str, added: float) -> None:
    if added > MOST_STEPS:
        raise OverflowError(f"the result of {operator} is too large")


def _listed(value: Any) -> Any:
    return list(value) if isinstance(value, GeneratorType) else value


def _limited(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    """A filter or a test. Jinja hands some of them its own context first."""
    skipped = int(hasattr(function, "jinja_pass_arg"))

    @wraps(function)
    def limited(*args: Any, **kwargs: Any) -> Any:
        if name not in _GLANCING and name not in _SCANNING:
            args, kwargs = tuple(map(_listed, args)), {k: _listed(v) for k, v in kwargs.items()}
        _charge(name, [*args[skipped:], *kwargs.values()])
        value = function(*args, **kwargs)
        return _counted(value) if isinstance(value, Iterator) else value

    return limited


def _joined(parts: list[Any]) -> str:
    sizes = [_measured(part) for part in parts]
    _check_growth("~", sum(sizes) - max(sizes))
    return "".join(map(str, parts))


def _holds(pair: list[Any]) -> bool:
    item, holder = pair
    size = _measured(item)
    if not isinstance(holder, dict):
        spend(_length(holder) * (1 + size // 100))
    return item in holder


def _read(value: Any) -> Any:
    _measured(value)
    return value


_HOOKS: dict[str, Callable[[Any], Any]] = {
    "read": _read,
    "copied": _copied,
    "joined": _joined,
    "holds": _holds,
    "round": lambda work: spend(work, steps=1),
    "worked": spend,
}


def _hook(name: str, node: nodes.Expr) -> nodes.Expr:
    # No script can name a filter with a space in it.
    return nodes.Filter(node, f"limit {name}", [], [], None, None, lineno=node.lineno)


class _Metering(NodeTransformer):
    """Puts a hook into each construct that Jinja's sandbox lets Python do directly."""

    def generic_visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> nodes.Node:
        node = super().generic_visit(node, *args, **kwargs)
        if isinstance(node, nodes.For | nodes.Macro | nodes.CallBlock | nodes.Block):
            # A long body costs more each time than a short one.
            work = nodes.Const(2 * len(list(node.find_all(nodes.Node))), lineno=node.lineno)
            test = node.test if isinstance(node, nodes.For) else None
            hook = _hook("round" if isinstance(node, nodes.For) and not test else "worked", work)
            node.body.insert(0, nodes.ExprStmt(hook, lineno=node.lineno))
            if isinstance(node, nodes.For) and test:
                node.test = nodes.Or(_hook("round", work), test, lineno=node.lineno)
        elif isinstance(node, nodes.Concat):
            return _hook("joined", nodes.List(node.nodes, lineno=node.lineno))
        elif isinstance(node, nodes.Compare):
            return _compared(node)
        elif isinstance(node, nodes.Output):
            node.nodes = [_hook("read", one) for one in node.nodes]
        elif isinstance(node, nodes.Pair):
            node.key = _hashed(node.key)
        elif isinstance(node, nodes.Getitem):
            if isinstance(node.arg, nodes.Slice):
                return _hook("copied", node)
            node.arg = _hashed(node.arg)
        return node


def _hashed(key: nodes.Expr) -> nodes.Expr:
    return key if isinstance(key, nodes.Const) else _hook("read", key)


def _compared(node: nodes.Compare) -> nodes.Expr:
    first, *others = node.ops
    if first.op in ("in", "notin") and not others:
        holds = _hook("holds", nodes.List([node.expr, first.expr], lineno=node.lineno))
        return holds if first.op == "in" else nodes.Not(holds, lineno=node.lineno)
    # A comparison with a constant ends as soon as the constant does.
    if others or not any(isinstance(one, nodes.Const) for one in (node.expr, first.expr)):
        node.expr = _hook("read", node.expr)
        for operand in node.ops:
            operand.expr = _hook("read", operand.expr)
    return node


class LimitedSandbox(SandboxedEnvironment):
    """Compile with `limited`, and call `allow` before each run."""

    intercepted_binops = frozenset(SandboxedEnvironment.default_binop_table)

    def __init__(self, **options: Any) -> None:
        # The optimiser would work out constants while compiling, outside any run.
        super().__init__(optimized=False, **options)
        self.filters = {name: _limited(name, one) for name, one in self.filters.items()}
        self.tests = {name: _limited(name, one) for name, one in self.tests.items()}  # type: ignore[arg-type]
        for name, hook in _HOOKS.items():
            self.filters[f"limit {name}"] = pass_context(lambda _, value, hook=hook: hook(value))

    def add_filter(self, name: str, function: Callable[..., Any]) -> None:
        self.filters[name] = _limited(name, function)

    def limited(self, source: str) -> nodes.Template:
        tree = self.parse(source)
        _Metering().visit(tree)
        tree.set_environment(self)
        return tree

    def call(self, context: Context, obj: Any, /, *args: Any, **kwargs: Any) -> Any:
        spend(ITEM * (len(args) + len(kwargs)), steps=1)
        if not isinstance(obj, Macro):
            name = getattr(obj, "__name__", "").lstrip("_")
            if name not in _PASSING:
                args = tuple(map(_listed, args))
            # The sandbox wraps `format`, and Jinja passes a loop's variables along.
            owner = getattr(getattr(obj, "__wrapped__", obj), "__self__", None)
            given = [one for key, one in kwargs.items() if key not in ("_loop_vars", "_block_vars")]
            is_method = isinstance(owner, Sized | int | float)
            _charge(name, [*([owner] if is_method else []), *args, *given], is_method)
        value = super().call(context, obj, *args, **kwargs)
        if isinstance(value, range):
            spend(len(value))
        return value

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if isinstance(left, int) and isinstance(right, int):
            spend(_bits(left) + _bits(right))
            if operator == "**" and min(right, MOST_WORK) * math.log2(abs(left) or 1) > _MOST_BITS:
                raise OverflowError("the result of ** is too large")
        elif operator == "%" and isinstance(left, _TEXT):
            _charge("%", [left, right])
        elif operator == "*":
            for one, times in ((left, right), (right, left)):
                if isinstance(one, _SEQUENCE) and isinstance(times, int):
                    _check_growth("*", len(one) * times)
        elif operator == "+":
            _check_growth("+", min(_length(left), _length(right)))
        elif isinstance(left, MappingView | set) or isinstance(right, MappingView | set):
            _measured([left, right])
        value = super().call_binop(context, operator, left, right)
        if isinstance(value, int):
            _bits(value)
        return _copied(value)
