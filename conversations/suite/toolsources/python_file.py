"""Tools from the typed functions of a Python file."""

import inspect
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from functools import lru_cache
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import Annotated, Any

import docstring_parser
from pydantic import BaseModel, Field, PydanticUserError, create_model
from pydantic.fields import FieldInfo

from tooljudge.conversations.base.errors import InputError, suggest
from tooljudge.conversations.base.files import read_text
from tooljudge.conversations.base.record import Json, JsonObject, digest_of
from tooljudge.conversations.base.yamlfile import MAX_YAML_BYTES
from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.suite.toolsources.decorated import (
    is_injected,
    is_langchain_tool,
    marked_as_tools,
    tool_objects,
    wrapped,
)

Function = Callable[..., Any]
_COPIES = count(1)
_PREFIX = "tooljudge_tools_"


def function_tools(
    module: ModuleType, names: Sequence[str], hooks: Sequence[str] = ()
) -> dict[str, Tool]:
    """Without `names`, those that a decorator marks, or else the file's own public functions."""
    path = Path(str(module.__file__))
    if not names:
        objects = list(tool_objects(module))
        marked = marked_as_tools(read_text(path, MAX_YAML_BYTES))
        plain = [name for name in marked if not wrapped(getattr(module, name, None))]
        names = [name for name in objects + plain or _public_functions(module) if name not in hooks]
    if not names:
        raise InputError("the file defines no public function", "Add one.", file=path)
    return {name: _tool(path, name, find_tool(module, name)) for name in names}


def find_tool(module: ModuleType, name: str) -> Any:
    """A function, or a framework's tool object, which may go by a name of its own."""
    value = getattr(module, name, None)
    return tool_objects(module).get(name) or (
        value if wrapped(value) else find_function(module, name)
    )


def find_function(module: ModuleType, name: str) -> Function:
    function: Function | None = getattr(module, name, None)
    if not callable(function):
        fix = suggest(name, _public_functions(module))
        raise InputError(f"there is no function '{name}'", fix, file=module.__file__)
    return function


def load_module(path: Path) -> ModuleType:
    """Runs the file once for each content, without touching `sys.path`."""
    return _run_once(path.resolve(), read_text(path, MAX_YAML_BYTES))


@contextmanager
def fresh_module(path: Path) -> Iterator[ModuleType]:
    """Runs the file, and the neighbours that it imports, once more for this caller alone."""
    module = _run(path.resolve(), read_text(path, MAX_YAML_BYTES), f"_{next(_COPIES)}")
    try:
        yield module
    finally:
        for name in [name for name in list(sys.modules) if name.split(".")[0] == module.__name__]:
            del sys.modules[name]


def call_function(tool: Any, arguments: JsonObject) -> Any:
    """Gives it the types that it asks for. Null for an optional parameter means its default."""
    function = inner.function if (inner := wrapped(tool)) else tool
    parameters = _parameters(function)
    model = _arguments_model(function)
    required = {field.alias for field in model.model_fields.values() if field.is_required()}
    given = {
        name: value for name, value in arguments.items() if value is not None or name in required
    }
    checked = model.model_validate(given)
    # No framework is running that could fill in a context.
    values: JsonObject = {
        name: None for name, one in parameters.items() if one.default is one.empty
    }
    values |= {str(field.alias): getattr(checked, key) for key, field in model.model_fields.items()}
    by_position = [name for name, each in parameters.items() if each.kind is each.POSITIONAL_ONLY]
    return function(*[values.pop(name) for name in by_position], **values)


@lru_cache(maxsize=64)
def _run_once(path: Path, source: str) -> ModuleType:
    return _run(path, source, "")


def _run(path: Path, source: str, copy: str) -> ModuleType:
    module = ModuleType(f"{_PREFIX}{digest_of(str(path), source)}{copy}")
    # As a package, the file reaches its neighbours with `from . import name`.
    vars(module).update(
        __file__=str(path),
        __path__=[str(path.parent)],
        __package__=module.__name__,
        print=_print_to_stderr,
    )
    sys.modules[module.__name__] = module
    try:
        with redirect_stdout(sys.stderr):
            exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        del sys.modules[module.__name__]
        raise _import_error(path, error) from None
    return module


def _print_to_stderr(*values: object, **options: Any) -> None:
    print(*values, **{"file": sys.stderr, **options})


def _import_error(path: Path, error: BaseException) -> InputError:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(path)]
    line = lines[-1] if lines else getattr(error, "lineno", None)
    fix = "The file must import cleanly. Put scripts under `if __name__ == '__main__':`."
    if isinstance(error, ModuleNotFoundError) and error.name:
        neighbour = path.with_name(error.name)
        fix = "Install it in tooljudge's environment."
        if neighbour.is_dir() or neighbour.with_suffix(".py").exists():
            fix = f"Import a neighbouring file with `from . import {error.name}`."
    problem = f"importing the file raised {type(error).__name__}: {error}"
    return InputError(problem, fix, file=path, line=line)


def _public_functions(module: ModuleType) -> list[str]:
    return [
        name
        for name, value in vars(module).items()
        if inspect.isroutine(value)
        and getattr(value, "__module__", "") == module.__name__
        and not name.startswith("_")
        and name != "main"
    ]


def _tool(path: Path, name: str, tool: Any) -> Tool:
    inner = wrapped(tool)
    function = inner.function if inner else tool
    try:
        model = tool.tool_call_schema if is_langchain_tool(tool) else _arguments_model(function)
        schema = dict(model) if isinstance(model, dict) else model.model_json_schema()
        schema.pop("description", None)
    except (PydanticUserError, NameError, TypeError, ValueError, AttributeError) as error:
        code = getattr(inspect.unwrap(function), "__code__", None)
        raise InputError(
            f"no schema can be made for '{name}': {str(error).splitlines()[0].split('. ')[0]}",
            "Give each parameter a type that JSON can hold, or choose others with 'functions'.",
            file=path,
            line=code.co_firstlineno if code else None,
        ) from None
    parameters = _plain(schema, schema.get("$defs", {}), ())
    if "$ref" in str(parameters):
        parameters["$defs"] = schema.get("$defs", {})
    docstring = docstring_parser.parse(inspect.getdoc(function) or "")
    summary = (
        docstring_parser.parse(inner.description) if inner and inner.description else docstring
    )
    for documented in docstring.params:
        if documented.description and documented.arg_name in parameters.get("properties", ()):
            described = " ".join(documented.description.split())
            parameters["properties"][documented.arg_name].setdefault("description", described)
    return Tool(
        name=name,
        description=(summary.description or "").strip(),
        parameters=parameters,
        read_only=_says_read_only(tool) or _says_read_only(function),
    )


def _says_read_only(tool: object) -> bool:
    """LangChain's MCP adapters keep the protocol's hint in `metadata`."""
    metadata = getattr(tool, "metadata", None)
    has_hint = isinstance(metadata, dict) and metadata.get("readOnlyHint") is True
    return has_hint or getattr(tool, "read_only", None) is True


def _parameters(function: Function) -> dict[str, inspect.Parameter]:
    """Those that can be passed by name. smolagents lists a `self` that its function lacks."""
    return {
        name: one
        for name, one in inspect.signature(function, eval_str=True).parameters.items()
        if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD) and name != "self"
    }


@lru_cache(maxsize=1024)
def _arguments_model(function: Function) -> type[BaseModel]:
    fields: dict[str, Any] = {}
    for name, parameter in _parameters(function).items():
        if is_injected(parameter.annotation, _PREFIX):
            continue
        if parameter.annotation is parameter.empty:
            raise TypeError(f"the parameter '{name}' has no type")
        parts = [parameter.annotation]
        if isinstance(parameter.default, FieldInfo):
            parts.append(parameter.default)
        elif parameter.default is not parameter.empty:
            parts.append(Field(default=parameter.default))
        # An alias, since names such as `json` and `model_config` are taken on a model.
        fields[f"argument_{len(fields)}"] = Annotated[(*parts, Field(alias=name))]
    return create_model("Arguments", **fields)


def _plain(schema: Json, definitions: JsonObject, within: tuple[str, ...]) -> Json:
    """Without titles, references and `or null`, which servers' chat templates drop or garble."""
    if isinstance(schema, list):
        return [_plain(part, definitions, within) for part in schema]
    if not isinstance(schema, dict):
        return schema
    rest = {key: value for key, value in schema.items() if key not in ("title", "$defs")}
    name = str(rest.get("$ref", "")).removeprefix("#/$defs/")
    if name in definitions and name not in within:
        del rest["$ref"]
        return _plain(definitions[name] | rest, definitions, (*within, name))
    options = [option for option in rest.get("anyOf", ()) if option != {"type": "null"}]
    if len(options) == 1 and rest.get("default", ...) is None:
        del rest["anyOf"], rest["default"]
        return _plain(options[0] | rest, definitions, within)
    for key in ("items", "prefixItems", "anyOf", "oneOf", "allOf", "additionalProperties"):
        if key in rest:
            rest[key] = _plain(rest[key], definitions, within)
    if "properties" in rest:
        rest["properties"] = {
            key: _plain(part, definitions, within) for key, part in rest["properties"].items()
        }
    return rest
