"""Tools from an MCP server, over standard input and output or over HTTP."""

import asyncio
import os
import shlex
import tempfile
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO
from urllib.parse import urlsplit

from tooljudge.conversations.base.errors import InputError, missing_extra
from tooljudge.conversations.model.definitions import offered_tool
from tooljudge.conversations.model.scenario import Binding, Tool
from tooljudge.conversations.suite.format import ToolSource

if TYPE_CHECKING:
    from mcp import Client

START_SECONDS = 60.0
MAX_TOOLS = 10_000


def is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def read_mcp_tools(source: ToolSource, folder: Path) -> tuple[Tool, ...]:
    """Lists the server's tools. One that is named by a command is started in `folder` for it."""
    server = _remote(source) if is_url(source.mcp[0]) else _local(source, folder)
    # On a thread, since the caller may already be inside an event loop.
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, _list_tools(server)).result()


def _remote(source: ToolSource) -> Binding:
    if source.mcp[1:] or source.env:
        problem = "an MCP server's URL takes no arguments and no 'env'"
        raise InputError(problem, "Name the variable that holds its token under 'api_key_env'.")
    try:
        url = urlsplit(source.mcp[0])
    except ValueError:
        raise InputError("the MCP server's URL cannot be read", "Check its host.") from None
    if "@" in url.netloc:
        problem = "the MCP server's URL holds credentials, which would be stored with the run"
        raise InputError(problem, "Name the variable that holds its token under 'api_key_env'.")
    return Binding(kind="mcp", name="", url=source.mcp[0], api_key_env=source.api_key_env)


def _local(source: ToolSource, folder: Path) -> Binding:
    if source.api_key_env:
        raise InputError("'api_key_env' is for a server's URL", "List the variable under 'env'.")
    command = source.mcp
    if len(command) == 1 and not (folder / command[0]).exists():
        try:
            command = tuple(shlex.split(command[0])) or command
        except ValueError as error:
            fix = "Write it as a list: [program, argument, ...]."
            raise InputError(f"the MCP command cannot be read: {error}", fix) from None
    directory = str(folder.resolve())
    return Binding(kind="mcp", name="", command=command, directory=directory, env=source.env)


@asynccontextmanager
async def connect(server: Binding) -> AsyncIterator["Client"]:
    """Must be left in the task that entered it. Any failure becomes an InputError."""
    try:
        from mcp import Client
    except ImportError:
        raise missing_extra("mcp", "Taking tools from an MCP server") from None
    names = [*server.env, *filter(None, [server.api_key_env])]
    for name in names:
        if name not in os.environ:
            # A token that was written in place of its variable's name must not be repeated.
            shown = name.partition("=")[0] if server.env else "under 'api_key_env'"
            problem = f"the MCP server needs the variable {shown}, which is unset"
            raise InputError(problem, "Export it, and write only its name in the suite.")
    secrets = {name: os.environ[name] for name in names}
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
        try:
            async with asyncio.timeout(START_SECONDS) as start, AsyncExitStack() as stack:
                transport = await _transport(server, secrets, log, stack)
                client = await stack.enter_async_context(Client(transport))
                start.reschedule(None)
                yield client
        except Exception as error:
            log.seek(0)
            reason = "".join(log.read().strip().splitlines()[-1:]) or _cause(error)
            for value in filter(None, map(str.strip, secrets.values())):
                reason = reason.replace(value, "***")
            named = server.url.partition("?")[0] or shlex.join(server.command)
            fix = "Check the URL, and 'api_key_env' if the server wants a token."
            fix = fix if server.url else "Try that command in the suite's folder."
            raise InputError(f"the MCP server `{named}` failed: {reason}", fix) from None


async def _transport(
    server: Binding, secrets: dict[str, str], log: TextIO, stack: AsyncExitStack
) -> Any:
    """What the server says of a failure goes to `log`."""
    import httpx2
    from mcp import StdioServerParameters, stdio_client
    from mcp.client.sse import sse_client
    from mcp.client.streamable_http import streamable_http_client

    if not server.url:
        program, *arguments = server.command
        parameters = StdioServerParameters(
            command=program, args=arguments, cwd=server.directory, env=secrets
        )
        return stdio_client(parameters, errlog=log)
    token = secrets.get(server.api_key_env, "").strip()
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    if urlsplit(server.url).path.rstrip("/").endswith("/sse"):
        return sse_client(server.url, headers)

    async def note_refusal(response: Any) -> None:
        """The library reports every refusal in the same words, without its status."""
        if response.status_code in (401, 403, 404) and response.request.method == "POST":
            print(f"HTTP {response.status_code} {response.reason_phrase}", file=log)

    # The start and each call have time limits of their own.
    http = httpx2.AsyncClient(
        headers=headers, timeout=None, event_hooks={"response": [note_refusal]}
    )
    return streamable_http_client(server.url, http_client=await stack.enter_async_context(http))


async def _list_tools(server: Binding) -> tuple[Tool, ...]:
    definitions = []
    async with connect(server) as client, asyncio.timeout(START_SECONDS):
        cursor = None
        while True:
            page = await client.list_tools(cursor=cursor)
            definitions += [tool.model_dump(by_alias=True, mode="json") for tool in page.tools]
            if len(definitions) > MAX_TOOLS:
                raise ValueError(f"it lists more than the limit of {MAX_TOOLS:,} tools")
            if not (cursor := page.next_cursor):
                break
    if not definitions:
        raise InputError("the MCP server offers no tools", "Check its command or URL.")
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
