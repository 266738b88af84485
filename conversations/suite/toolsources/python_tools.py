"""Lists and calls the tools of a Python file that has been imported."""

import asyncio
import inspect
import threading
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import Future
from contextlib import asynccontextmanager
from types import ModuleType
from typing import Any

from pydantic_core import to_json

from tooljudge.conversations.base.jsontext import loads
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.suite.toolsources.decorated import is_langchain_tool, mcp_server_in
from tooljudge.conversations.suite.toolsources.mcp_server import (
    Caller,
    call_tool,
    in_memory,
    listed_tools,
)
from tooljudge.conversations.suite.toolsources.python_file import (
    call_function,
    find_tool,
    function_tools,
)

_DRIVERS = {
    *("sqlite3", "aiosqlite", "duckdb", "shelve", "dbm", "sqlalchemy", "sqlmodel", "peewee"),
    *("psycopg", "psycopg2", "asyncpg", "pymysql", "pymongo", "redis", "sqlite_utils"),
}


async def tools_of(module: ModuleType, names: Sequence[str], hooks: Sequence[str]) -> list[Tool]:
    """Without `names`, those that the file marks as tools, or else its public functions."""
    served: dict[str, Tool] = {}
    if server := mcp_server_in(module):
        async with in_memory(server) as client:
            served = {tool.name: tool for tool in await listed_tools(client)}
    if served and not names:
        return list(served.values())
    others = [name for name in names if name not in served]
    plain = function_tools(module, others, hooks) if others or not names else {}
    return [(served | plain)[name] for name in names] or list(plain.values())


def database_driver(module: ModuleType) -> str:
    """One that the file imports, which means that its state outlives an import."""
    homes = (
        one.__name__ if isinstance(one, ModuleType) else getattr(one, "__module__", None)
        for one in vars(module).values()
        if isinstance(one, ModuleType | type) or inspect.isroutine(one)
    )
    return min(_DRIVERS & {str(home).partition(".")[0].lstrip("_") for home in homes}, default="")


@asynccontextmanager
async def calling(module: ModuleType, *, on_threads: bool) -> AsyncIterator[Caller]:
    """A process of the tools' own needs no threads, and a SQLite connection allows none."""

    async def call(name: str, arguments: JsonObject) -> tuple[Json, bool]:
        tool = find_tool(module, name)
        if is_langchain_tool(tool) and (on_threads or not getattr(tool, "func", None)):
            value = tool.ainvoke(arguments)
        elif is_langchain_tool(tool):
            value = tool.invoke(arguments)
        elif on_threads:
            value = await _on_thread(lambda: call_function(tool, arguments))
        else:
            value = call_function(tool, arguments)
        if inspect.isawaitable(value):
            value = await value
        return loads(to_json(value, fallback=_plain, inf_nan_mode="null")), False

    if (server := mcp_server_in(module)) is None:
        yield call
        return
    async with in_memory(server) as client:
        served = {tool.name for tool in await listed_tools(client)}
        yield (
            lambda name, given: (
                call_tool(client, name, given) if name in served else call(name, given)
            )
        )


def _plain(value: Any) -> Json:
    """A database's row is no mapping, but has keys."""
    return dict(value) if hasattr(value, "keys") else str(value)


async def _on_thread(work: Callable[[], Any]) -> Any:
    """A daemon thread, unlike asyncio.to_thread's, cannot keep the process alive by hanging."""
    done: Future[Any] = Future()
    done.set_running_or_notify_cancel()

    def run() -> None:
        try:
            done.set_result(work())
        except (SystemExit, StopIteration) as error:
            # An asyncio future cannot carry these two.
            done.set_exception(RuntimeError(f"the tool raised {error!r}"))
        except Exception as error:
            done.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(done)
