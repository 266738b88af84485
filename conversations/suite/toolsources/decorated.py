"""Tools that a framework's decorator has wrapped. No framework is imported to recognise them."""

import ast
import inspect
from collections.abc import Callable
from types import ModuleType
from typing import Annotated, Any, NamedTuple, get_args, get_origin

_HOLDERS = ("func", "coroutine", "fn", "function", "entrypoint", "__wrapped__", "forward")
"""Where LangChain, LlamaIndex, Pydantic AI, the OpenAI Agents SDK and others keep the function."""
_DECORATORS = {"tool", "tool_plain", "function_tool"}
_INJECTED = {
    *("Context", "RunContext", "RunContextWrapper", "ToolContext"),
    *("ToolRuntime", "RunnableConfig", "InjectedToolArg"),
}
"""The types of the parameters that a framework fills in, and does not show to a model."""


class Wrapped(NamedTuple):
    function: Callable[..., Any]
    name: str
    description: str


def wrapped(value: object) -> Wrapped | None:
    """The function within a framework's tool object."""
    if inspect.isroutine(value) or isinstance(value, type | ModuleType):
        return None
    try:
        facts = value if hasattr(value, "name") else getattr(value, "metadata", None)
        name, description = getattr(facts, "name", None), getattr(facts, "description", None)
        if not isinstance(name, str) or not hasattr(facts, "description"):
            return None
        held = (getattr(value, holder, None) for holder in _HOLDERS)
        # A subclass of LangChain's `BaseTool` has a method in place of a function.
        function = next(
            filter(callable, held),
            getattr(value, "invoke", None) if is_langchain_tool(value) else None,
        )
    except Exception:
        # A proxy, such as Flask's `request`, raises whatever it likes when it is looked at.
        return None
    return Wrapped(function, name, description or "") if callable(function) else None


def tool_objects(module: ModuleType) -> dict[str, Any]:
    """By their own names, whether they stand alone or in a list such as `TOOLS`."""
    values = vars(module).values()
    listed = (one for value in values if isinstance(value, list | tuple) for one in value[:1000])
    return {inner.name: one for one in (*values, *listed) if (inner := wrapped(one))}


def is_langchain_tool(value: object) -> bool:
    return hasattr(type(value), "tool_call_schema") and hasattr(type(value), "ainvoke")


def mcp_server_in(module: ModuleType) -> object | None:
    """An `MCPServer` or `FastMCP`, which knows best what its decorators registered."""
    needed = ("tool", "list_tools", "call_tool")
    servers = (one for one in vars(module).values() if all(hasattr(type(one), n) for n in needed))
    return next(servers, None)


def marked_as_tools(source: str) -> list[str]:
    """The functions under a decorator such as `@agent.tool`, which may leave no other trace."""

    def is_mark(decorator: ast.expr) -> bool:
        named = decorator.func if isinstance(decorator, ast.Call) else decorator
        return getattr(named, "attr", getattr(named, "id", "")) in _DECORATORS

    return [
        node.name
        for node in ast.parse(source).body
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        and any(map(is_mark, node.decorator_list))
    ]


def is_injected(annotation: object, own_module: str) -> bool:
    """A class of the user's own is a parameter like any other, whatever its name."""
    kind = get_origin(annotation) or annotation
    if kind is Annotated or (type(None) in get_args(annotation)[1:] and not _is_filled_in(kind)):
        return any(is_injected(part, own_module) for part in get_args(annotation))
    kind = kind if isinstance(kind, type) else type(kind)
    return _is_filled_in(kind) and not kind.__module__.startswith(own_module)


def _is_filled_in(kind: object) -> bool:
    bases = (base for base in getattr(kind, "__mro__", ()) if base.__module__ != "decimal")
    return any(base.__name__ in _INJECTED for base in bases)
