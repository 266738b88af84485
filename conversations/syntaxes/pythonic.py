"""Calls written as Python: Llama's lists and Gemma's tool_code. Nothing is executed."""

import ast
import keyword
import re

from tooljudge.conversations.model.message import Call
from tooljudge.conversations.model.schemas import Shape
from tooljudge.conversations.syntaxes.segment import (
    CUT_OFF,
    LINE_START,
    MOST_CALLS,
    Segment,
    Source,
    Syntax,
    joined,
    lost,
)
from tooljudge.conversations.syntaxes.values import (
    MAX_PYTHON,
    extent,
    python_expression,
    python_literal,
)

_DOTTED = r"[^\W\d][\w.]{0,127}+"
_HEAD = re.compile(
    r"[\s;,]*+(?:\w++ ?= ?)?"
    rf"(?P<code>(?P<list>\[\s*+)?(?:print(?P<print>\())?(?P<name>{_DOTTED})\()"
)
_KEYWORD = re.compile(r"\s*+[\w-]++\s*+=")
_NAMESPACE = re.compile(r"\A(?:default_api|functions|tools)\.")
# A quote ends a string only before punctuation, so that an apostrophe can stand inside one.
_NEAR_PYTHON = re.compile(
    r"(?P<long>\"{3}|'{3}).*?(?:(?P=long)|\Z)"
    r"|(?P<quote>[\"'])(?P<string>(?:\\.|(?!(?P=quote)\s*+[,:)\]}]).)*+)(?P=quote)?"
    r"|(?P<key>[^\W\d][\w-]*+)\s*+=|(?P<tool>[^\W\d][\w.]*+)\(|(?P<padded>0\d++)(?![\w.])|[\w.]++",
    re.DOTALL,
)
_IN_STRING = re.compile(r"\\.|[\"'\r\n]", re.DOTALL)
_ESCAPES = {'"': r"\"", "'": r"\'", "\r": r"\r", "\n": r"\n"}
_NEXT_ARGUMENT = re.compile(r"[\"'][\s,]*+[\w-]++=[\"'\d]")
_MENDED = "tooljudge_key_"
"""Starts the stand-in for a parameter that Python cannot name. The rest is its name in hex."""
_FORM = "as Python"


def tool_name(source: Source, written: str) -> str:
    return written if written in source.tools else _NAMESPACE.sub("", written)


def _call(source: Source, node: ast.expr | None) -> Call:
    """Raises ValueError unless the node is a call with literal arguments."""
    if not isinstance(node, ast.Call) or not isinstance(node.func, ast.Name | ast.Attribute):
        raise ValueError("not a call")
    name = tool_name(source, ast.unparse(node.func))
    if name == "print" and len(node.args) == 1 and name not in source.tools:
        return _call(source, node.args[0])
    positional = [python_literal(argument) for argument in node.args]
    if len(positional) == 1 and isinstance(positional[0], dict):
        arguments = positional[0]
    else:
        names = source.shape(name).names
        arguments = dict(zip(names[: len(positional)], positional, strict=True))
    for named in node.keywords:
        value = python_literal(named.value)
        if named.arg is None and not isinstance(value, dict):
            raise ValueError("not a mapping")
        arguments.update(value if named.arg is None else {_parameter(named.arg): value})
    return Call(name=name, arguments=arguments)


def _as_python(source: Source, written: str) -> str:
    """Mends what models write for Python: `from=`, `07`, and raw breaks or quotes in a string."""
    shape, key = Shape(), ""

    def mend(token: re.Match[str]) -> str:
        nonlocal shape, key
        if token["tool"]:
            shape = source.shape(tool_name(source, token["tool"]))
        elif token["key"]:
            key = token["key"]
        elif digits := token["padded"]:
            wanted = shape.member(key).types | shape.member(key).item().types
            return repr(digits) if "string" in wanted else digits.lstrip("0") or "0"
        elif token["quote"] and not _NEXT_ARGUMENT.search(token["string"]):
            inner = _IN_STRING.sub(lambda found: _ESCAPES.get(found[0], found[0]), token["string"])
            return f'"{inner}"'
        if token["key"] and (keyword.iskeyword(key) or "-" in key):
            return f"{_MENDED}{key.encode().hex()}="
        return token[0]

    return _NEAR_PYTHON.sub(mend, written) if len(written) <= MAX_PYTHON else ""


def _parameter(written: str) -> str:
    mended = written.removeprefix(_MENDED)
    return written if mended == written else bytes.fromhex(mended).decode()


def _read_one(source: Source, head: re.Match[str]) -> Segment:
    bracket = next((head.start(part) for part in ("list", "print") if head[part]), head.end() - 1)
    span = extent(source.text, bracket)
    if span.unclosed:
        return lost(span.end, CUT_OFF)
    written = source.text[head.start("code") : span.end]
    node = python_expression(written) or python_expression(_as_python(source, written))
    items = node.elts if isinstance(node, ast.List) else [node]
    try:
        calls = tuple(_call(source, item) for item in items)
    except (ValueError, RecursionError):
        return lost(span.end)
    return Segment("calls", span.end, calls=calls)


def read_python(source: Source, start: int) -> Segment | None:
    """Calls and lists of calls, one after another."""
    segments: list[Segment] = []
    while head := _HEAD.match(source.text, segments[-1].end if segments else start):
        if len(segments) > MOST_CALLS:
            break
        if segments and head["name"] == "print":
            segments.append(Segment("calls", extent(source.text, head.end() - 1).end))
        else:
            segments.append(_read_one(source, head))
    return joined(segments, _FORM) if segments else None


def read_bare_python(source: Source, start: int) -> Segment | None:
    """Without a marker, calls stand on lines of their own and have literal arguments."""
    segments: list[Segment] = []
    while head := _HEAD.match(source.text, segments[-1].end if segments else start):
        offered = tool_name(source, head["name"]) in source.tools
        has_keywords = _KEYWORD.match(source.text, head.end()) is not None
        if not (offered or (head["list"] and has_keywords)):
            break
        segments.append(_read_one(source, head))
        if segments[-1].unreadable and not has_keywords:
            break
        if source.ends_line(segments[-1].end) or len(segments) > MOST_CALLS:
            if source.is_illustration(start):
                break
            return joined(segments, _FORM)
    return Segment("text", segments[-1].end) if segments else None


BARE_PYTHON = Syntax(
    rf"{LINE_START}(?:\[\s*+)?{_DOTTED}\(", read_bare_python, read_body=read_python
)
