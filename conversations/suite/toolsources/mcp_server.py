"""Tools from an MCP server, over standard input and output or over HTTP."""

import asyncio
import logging
import os
import shlex
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO
from urllib.parse import urlsplit

from tooljudge.conversations.base.errors import InputError, missing_extra
from tooljudge.conversations.base.files import note_input
from tooljudge.conversations.base.jsontext import loads, storable
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.base.secrets import without_secrets
from tooljudge.conversations.model.definitions import offered_tool
from tooljudge.conversations.model.scenario import Binding, Tool
from tooljudge.conversations.suite.format import ToolSource
from tooljudge.conversations.suite.toolsources.client_config import SUFFIXES, Launch, server_names
from tooljudge.conversations.suite.toolsources.launching import (
    launch_of,
    pointed_at,
    shown_command,
    without_keys,
)
from tooljudge.conversations.suite.toolsources.sandbox import Sandbox

if TYPE_CHECKING:
    from mcp import Client
    from mcp.types import CallToolResult, ContentBlock

Caller = Callable[[str, JsonObject], Awaitable[tuple[Json, bool]]]
"""Calls a tool by name. It gives the result, and whether that is an error."""
START_SECONDS = 60.0
MAX_TOOLS = 10_000


def is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def servers_of(source: ToolSource, folder: Path, binding: Binding) -> list[Binding]:
    """One server, or those of a client's config. `binding` holds what they have in common."""
    if is_url(source.mcp[0]):
        return [_remote(source, binding)]
    written = source.mcp[0]
    file, _, choice = (written, "", "") if (folder / written).exists() else written.partition("#")
    path = folder / Path(file).expanduser()
    # A command line may end in the name of a JSON file too.
    is_config = path.suffix.lower() in SUFFIXES and (path.is_file() or " " not in file)
    if source.mcp[1:] or not is_config:
        return [_local(source, folder, binding)]
    wanted = [name.strip() for name in choice.split(",") if name.strip()]
    binding = binding.replace(path=str(path.resolve()), env=source.env)
    return [
        binding.replace(server=name, api_key_env=source.api_key_env)
        for name in server_names(path, wanted)
    ]


def _remote(source: ToolSource, binding: Binding) -> Binding:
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
    return binding.replace(url=source.mcp[0], api_key_env=source.api_key_env)


def _local(source: ToolSource, folder: Path, binding: Binding) -> Binding:
    if source.api_key_env:
        raise InputError("'api_key_env' is for a server's URL", "List the variable under 'env'.")
    command = source.mcp
    if len(command) == 1 and not (folder / command[0]).exists():
        try:
            command = tuple(shlex.split(command[0])) or command
        except ValueError as error:
            fix = "Write it as a list: [program, argument, ...]."
            raise InputError(f"the MCP command cannot be read: {error}", fix) from None
    for word in command:
        if os.path.isfile(folder / word):  # noqa: PTH113
            note_input(folder / word)
    directory = str(folder.resolve())
    return binding.replace(command=command, directory=directory, env=source.env)


async def read_mcp_tools(server: Binding, box: Sandbox | None) -> list[Tool]:
    if server.server and (launch := launch_of(server)).command:
        command = shown_command(pointed_at(launch, box) if box else launch)
        command = command.replace(str(box.path), f"COPY_OF_{box.folder.name}") if box else command
        # A config may list commands that its owner has forgotten. Without a handler, the
        # logging module prints this to stderr.
        logging.getLogger("tooljudge").warning("Starting '%s': %s", server.server, command)
    async with connect(server, box) as client, asyncio.timeout(START_SECONDS):
        tools = await listed_tools(client)
    if not tools and not server.server:
        raise InputError("the MCP server offers no tools", "Check its command or URL.")
    return [Tool.model_validate(box.outward(tool.model_dump())) for tool in tools] if box else tools


@asynccontextmanager
async def connect(server: Binding, box: Sandbox | None) -> AsyncIterator["Client"]:
    """Must be left in the task that entered it. Any failure becomes an InputError."""
    try:
        from mcp import Client
    except ImportError:
        raise missing_extra("mcp", "Taking tools from an MCP server") from None
    written = launch_of(server)
    launch = pointed_at(written, box) if box and written.command else written
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
        try:
            async with asyncio.timeout(START_SECONDS) as start, AsyncExitStack() as stack:
                client = await stack.enter_async_context(
                    Client(await _transport(launch, log, stack))
                )
                start.reschedule(None)
                yield client
        except Exception as error:
            if isinstance(cause := _first(error), InputError):
                raise cause from None
            log.seek(0)
            reason = "".join(log.read().strip().splitlines()[-1:]) or _in_words(cause)
            named = server.server or launch.url.partition("?")[0] or shown_command(written)
            fix = "Check the URL, and the token if the server wants one."
            fix = fix if launch.url else f"Try its command in {written.directory}."
            problem = f"the MCP server `{named}` failed: {without_keys(reason, written)}"
            raise InputError(without_secrets(problem), fix) from None


@asynccontextmanager
async def in_memory(server: Any) -> AsyncIterator["Client"]:
    """A client of a server object, which gives each call a real context."""
    from mcp import Client

    # FastMCP, the separate package, wraps the SDK's own low-level server.
    async with Client(getattr(server, "_mcp_server", server)) as client:
        yield client


async def _transport(launch: Launch, log: TextIO, stack: AsyncExitStack) -> Any:
    """What the server says of a failure goes to `log`."""
    import httpx2
    from mcp import StdioServerParameters, stdio_client
    from mcp.client.sse import sse_client
    from mcp.client.streamable_http import streamable_http_client

    if not launch.url:
        program, *arguments = launch.command
        parameters = StdioServerParameters(
            command=program, args=arguments, cwd=launch.directory, env=launch.env
        )
        return stdio_client(parameters, errlog=log)
    if launch.is_sse or urlsplit(launch.url).path.rstrip("/").endswith("/sse"):
        return sse_client(launch.url, launch.headers)

    async def note_refusal(response: Any) -> None:
        """The library reports every refusal in the same words, without its status."""
        if response.status_code in (401, 403, 404) and response.request.method == "POST":
            print(f"HTTP {response.status_code} {response.reason_phrase}", file=log)

    # The start and each call have time limits of their own.
    http = httpx2.AsyncClient(
        headers=launch.headers, timeout=None, event_hooks={"response": [note_refusal]}
    )
    return streamable_http_client(launch.url, http_client=await stack.enter_async_context(http))


async def listed_tools(client: "Client") -> list[Tool]:
    definitions, cursor = [], None
    while True:
        page = await client.list_tools(cursor=cursor)
        definitions += [tool.model_dump(by_alias=True, mode="json") for tool in page.tools]
        if len(definitions) > MAX_TOOLS:
            problem = f"the MCP server lists more than the limit of {MAX_TOOLS:,} tools"
            raise InputError(problem, "Use a smaller server.")
        if not (cursor := page.next_cursor):
            break
    try:
        return [offered_tool(definition) for definition in definitions]
    except ValueError as error:
        raise InputError(f"a tool of the MCP server {error}", "Mend it in the server.") from None


async def call_tool(
    client: "Client", name: str, arguments: JsonObject, *, verbatim: bool = False
) -> tuple[Json, bool]:
    """With `verbatim`, text stays text though it be JSON: it may be a file that is to be edited."""
    given = {key: value for key, value in arguments.items() if value is not None}
    result = await client.call_tool(name, given)
    return _value_of(result, verbatim), result.is_error


def _value_of(result: "CallToolResult", verbatim: bool) -> Json:
    """What an MCP client gives its model."""
    text = storable("\n".join(map(_text_of, result.content)))
    structured = storable(result.structured_content)
    if isinstance(structured, dict) and list(structured.values()) == [text]:
        return text
    said: Json = text if result.content else None
    if (text.startswith(("{", "[")) or text == "null") and (structured or not verbatim):
        with suppress(ValueError):
            said = loads(text)
    if structured is None or any(part.type != "text" for part in result.content):
        return said
    # FastMCP wraps a value that is no object, and leaves it bare in the text.
    is_wrapped = isinstance(structured, dict) and list(structured) == ["result"]
    return structured["result"] if is_wrapped and said != structured else structured


def _text_of(part: "ContentBlock") -> str:
    inner = getattr(part, "resource", part)
    if isinstance(text := getattr(inner, "text", None), str):
        return text
    facts = (getattr(inner, key, None) for key in ("name", "uri", "mime_type", "description"))
    return f"[{' '.join(map(str, filter(None, (part.type, *facts))))}]"


def _first(error: BaseException) -> BaseException:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error


def _in_words(error: BaseException) -> str:
    if isinstance(error, TimeoutError):
        return f"no answer in {START_SECONDS:g} seconds"
    return str(error) or type(error).__name__
