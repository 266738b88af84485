"""Tools from an MCP server, over standard input and output."""

import asyncio
import os
import shlex
import tempfile
from collections.abc import AsyncIterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from conversations.base.errors import InputError, missing_extra
from conversations.model.definitions import offered_tool
from conversations.model.scenario import Binding, Tool

if TYPE_CHECKING:
    from mcp import Client

START_SECONDS = 60.0


def read_mcp_tools(
    command: Sequence[str], folder: Path, env: Sequence[str] = ()
) -> tuple[Tool, ...]:
    """Starts the server in `folder`, lists its tools and stops it."""
    if len(command) == 1 and not (folder / command[0]).exists():
        try:
            command = shlex.split(command[0]) or command
        except ValueError as error:
            fix = "Write it as a list: [program, argument, ...]."
            raise InputError(f"the MCP command cannot be read: {error}", fix) from None
    server = Binding(
        kind="mcp", name="", command=tuple(command), directory=str(folder.resolve()), env=tuple(env)
    )
    # On a thread, since the caller may already be inside an event loop.
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, _list_tools(server)).result()


@asynccontextmanager
async def connect(server: Binding) -> AsyncIterator["Client"]:
    """Must be left in the task that entered it. Any failure becomes an InputError."""
    try:
        from mcp import Client, StdioServerParameters, stdio_client
    except ImportError:
        raise missing_extra("mcp", "Taking tools from an MCP server") from None
    for name in server.env:
        if name not in os.environ:
            problem = f"the MCP server needs the variable {name.partition('=')[0]}, which is unset"
            raise InputError(problem, "Export it, and list only its name under 'env'.")
    secrets = {name: os.environ[name] for name in server.env}
    parameters = StdioServerParameters(
        command=server.command[0], args=list(server.command[1:]), cwd=server.directory, env=secrets
    )
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
        try:
            async with (
                asyncio.timeout(START_SECONDS) as start,
                Client(stdio_client(parameters, errlog=log)) as client,
            ):
                start.reschedule(None)
                yield client
        except Exception as error:
            log.seek(0)
            reason = "".join(log.read().strip().splitlines()[-1:]) or _cause(error)
            for value in filter(None, secrets.values()):
                reason = reason.replace(value, "***")
            problem = f"the MCP server `{shlex.join(server.command)}` failed: {reason}"
            raise InputError(problem, "Try that command in the suite's folder.") from None


async def _list_tools(server: Binding) -> tuple[Tool, ...]:
    definitions = []
    async with connect(server) as client, asyncio.timeout(START_SECONDS):
        cursor = None
        while True:
            page = await client.list_tools(cursor=cursor)
            definitions += [tool.model_dump(by_alias=True, mode="json") for tool in page.tools]
            if not (cursor := page.next_cursor):
                break
    if not definitions:
        raise InputError("the MCP server offers no tools", "Check its command.")
    try:
        tools = [offered_tool(definition) for definition in definitions]
    except ValueError as error:
        raise InputError(f"a tool of the MCP server {error}", "Mend it in the server.") from None
    return tuple(tool.replace(binding=server.replace(name=tool.name)) for tool in tools)


def _cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, TimeoutError):
        return f"no answer in {START_SECONDS:g} seconds"
    return str(error) or type(error).__name__
