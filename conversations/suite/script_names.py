"""Wrong names in scripts, found without running them, so also in branches that seldom run."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jinja2 import TemplateSyntaxError, meta, nodes
from jinja2.runtime import LoopContext

from tooljudge.conversations.base.errors import suggest
from tooljudge.conversations.base.jsontext import leaves
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.base.yamlfile import Loc
from tooljudge.conversations.model.schemas import Shape
from tooljudge.conversations.worlds.scripts import SANDBOX, VARIABLES

_METHODS = {name for kind in (dict, list, str, LoopContext) for name in dir(kind)}
_METHODS |= {"results", "page", "next_page", "grouper", "list"}
_FILTERING = ("find", "where")
_BY_FIELD = ("selectattr", "rejectattr", "groupby")


Mistake = tuple[int, str, str]
"""The line within a script, the problem and the fix."""


class _Names(NamedTuple):
    state: set[str]
    fields: set[str]
    macros: list[str]


def first_mistakes(
    scripts: Sequence[tuple[str, Loc, JsonObject | None]], state: set[str], values: Json
) -> Iterator[tuple[int, Mistake]]:
    """With the index of each script that has one. The keys in `values` are known fields."""
    trees = []
    for index, (source, _, _) in enumerate(scripts):
        try:
            trees.append(SANDBOX.parse(source))
        except TemplateSyntaxError as error:
            fix = "docs/scenarios.md shows how scripts are written."
            yield index, (error.lineno, f"bad script: {error.message}", fix)
    if len(trees) < len(scripts):
        return
    names = _Names(
        state,
        fields={*_keys(values), *(name for tree in trees for name in _defined(tree))},
        macros=[
            macro.name
            for tree, (_, loc, _) in zip(trees, scripts, strict=True)
            if loc == ("macros",)
            for macro in tree.find_all(nodes.Macro)
        ],
    )
    for index, (tree, (_, _, parameters)) in enumerate(zip(trees, scripts, strict=True)):
        if mistake := next(_mistakes(tree, parameters, names), None):
            yield index, mistake


def _mistakes(
    tree: nodes.Template, parameters: JsonObject | None, names: _Names
) -> Iterator[Mistake]:
    for text in tree.find_all(nodes.TemplateData):
        if stray := text.data.strip():
            line = text.lineno + text.data[: text.data.index(stray)].count("\n")
            problem = f"'{stray.splitlines()[0]}' is text, and does nothing in a script"
            yield line, problem, "Start a statement with %, and answer with `% do return(…)`."
    for output in tree.find_all(nodes.Output):
        for part in output.nodes:
            if not isinstance(part, nodes.TemplateData | nodes.Call):
                yield part.lineno, "{{ … }} is not the result", "Write `% do return(…)`."
    for node in tree.find_all((nodes.Filter, nodes.Test)):
        known = SANDBOX.filters if isinstance(node, nodes.Filter) else SANDBOX.tests
        if isinstance(node, nodes.Filter | nodes.Test) and node.name not in known:
            yield node.lineno, f"unknown filter or test '{node.name}'", suggest(node.name, known)
    given = [*VARIABLES, *SANDBOX.globals, *names.macros]
    own = [name.name for name in tree.find_all(nodes.Name) if name.ctx != "load"]
    unknown = meta.find_undeclared_variables(tree).difference(given, own)
    for name in tree.find_all(nodes.Name):
        if name.name in unknown:
            yield name.lineno, f"unknown name '{name.name}'", suggest(name.name, given + own)
    for line, owner, field in _fields_read(tree):
        if field in _METHODS and (owner not in ("args", "state") or hasattr(dict, field)):
            continue
        if owner == "args" and parameters is not None:
            if field not in (known_names := Shape.of(parameters).names):
                yield line, f"the tool has no parameter '{field}'", suggest(field, known_names)
        elif owner == "state" and field not in names.state:
            yield line, f"the state has no '{field}'", suggest(field, sorted(names.state))
        elif field not in names.fields:
            yield line, f"no record has a field '{field}'", suggest(field, sorted(names.fields))


def _keys(value: Json) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
        yield from (str(choice) for _, choice in leaves(value.get("enum", ())))
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _keys(item)


def _called(call: nodes.Call) -> str:
    return call.node.name if isinstance(call.node, nodes.Name) else ""


def _defined(tree: nodes.Template) -> Iterator[str]:
    """The names of the fields that a script writes."""
    for pair in tree.find_all(nodes.Pair):
        if isinstance(pair.key, nodes.Const):
            yield str(pair.key.value)
    for call in tree.find_all(nodes.Call):
        if _called(call) not in _FILTERING:
            yield from (keyword.key for keyword in call.kwargs)
        if isinstance(call.node, nodes.Getattr) and call.node.attr == "setdefault":
            yield from _texts(call.args[:1])
    yield from (reference.attr for reference in tree.find_all(nodes.NSRef))


def _fields_read(tree: nodes.Template) -> Iterator[tuple[int, str, str]]:
    """The line, the variable where there is one, and the field."""
    for read in tree.find_all(nodes.Getattr):
        yield read.lineno, read.node.name if isinstance(read.node, nodes.Name) else "", read.attr
    for item in tree.find_all(nodes.Getitem):
        if isinstance(item.node, nodes.Name) and item.node.name in ("args", "state"):
            yield from ((item.lineno, item.node.name, name) for name in _texts([item.arg]))
    for call in tree.find_all(nodes.Call):
        names = [keyword.key for keyword in call.kwargs] if _called(call) in _FILTERING else []
        names += _texts(call.args[{"pick": 1, "search": 2}.get(_called(call), len(call.args)) :])
        yield from ((call.lineno, "", name) for name in names)
    for used in tree.find_all(nodes.Filter):
        paths = _texts([keyword.value for keyword in used.kwargs if keyword.key == "attribute"])
        paths += _texts(used.args[:1]) if used.name in _BY_FIELD else []
        for path in paths:
            names = path.replace(",", ".").split(".")
            yield from ((used.lineno, "", name) for name in names if not name.isdigit())


def _texts(expressions: Sequence[nodes.Expr]) -> list[str]:
    return [e.value for e in expressions if isinstance(e, nodes.Const) and isinstance(e.value, str)]
