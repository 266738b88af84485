"""A suite's `tools_from` entries."""

import asyncio
import json
import re
import subprocess
from collections import Counter
from collections.abc import Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path
from typing import Any, TypeVar

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.files import read_text
from tooljudge.conversations.base.yamlfile import MAX_YAML_BYTES
from tooljudge.conversations.model.scenario import Binding, Tool
from tooljudge.conversations.suite.format import ToolSource
from tooljudge.conversations.suite.toolsources.client_config import is_client_config
from tooljudge.conversations.suite.toolsources.launching import data_of, launch_of, names_folder
from tooljudge.conversations.suite.toolsources.mcp_server import (
    START_SECONDS,
    is_url,
    read_mcp_tools,
    servers_of,
)
from tooljudge.conversations.suite.toolsources.python_file import load_module
from tooljudge.conversations.suite.toolsources.python_host import host_command
from tooljudge.conversations.suite.toolsources.python_tools import database_driver, tools_of
from tooljudge.conversations.suite.toolsources.sandbox import Sandbox, sandbox_folder
from tooljudge.conversations.suite.toolsources.tools_file import chosen, read_tools_file
from tooljudge.conversations.suite.toolsources.written import hidden

T = TypeVar("T")
_FOR_REAL_TOOLS = ("sandbox", "reset", "state", "shared")


def named_source(text: str) -> ToolSource:
    """A source as `--tools` names it: a file or a URL, and perhaps `#NAME,NAME` after it."""
    place, _, choice = (text, "", "") if Path(text).exists() else text.partition("#")
    if not is_url(place) and is_client_config(Path(place).expanduser()):
        return ToolSource(mcp=(text,))
    kind = "mcp" if is_url(place) else "python" if place.lower().endswith(".py") else "json"
    wanted = [name.strip() for name in choice.split(",") if name.strip()]
    return ToolSource.model_validate(
        {kind: [place] if kind == "mcp" else place, "functions": wanted}
    )


def imported_tools(source: ToolSource, folder: Path, suite: Path | None = None) -> tuple[Tool, ...]:
    """Imports the Python file or asks the MCP servers, but calls no tool."""
    if sum(map(bool, (source.json_file, source.openapi, source.python, source.mcp))) != 1:
        problem = "a 'tools_from' entry needs exactly one of 'json', 'openapi', 'python' and 'mcp'"
        raise InputError(problem, "Give each source its own entry.")
    wanted = source.functions + source.operations
    if file := source.json_file or source.openapi:
        if key := next((key for key in _FOR_REAL_TOOLS if getattr(source, key)), None):
            problem = f"'{key}' is for tools that can be executed, and a definition cannot"
            raise InputError(problem, "Name a Python file or an MCP server.")
        if is_url(file):
            fix = "Download the file and name it."
            raise InputError("definitions are not fetched from a URL", fix)
        return read_tools_file(folder / file, wanted)
    binding = Binding(
        kind="python" if source.python else "mcp",
        name="",
        per_conversation=source.per_conversation,
        sandbox=source.sandbox and str(sandbox_folder(source.sandbox, folder)),
        reset=_hook(source.reset, "reset", source, folder),
        state=_hook(source.state, "state", source, folder),
        shared=source.shared,
    )
    if binding.sandbox and not source.per_conversation:
        problem = "a 'sandbox' needs a process for each conversation"
        raise InputError(problem, "Remove 'per_conversation'.")
    # Even to list its tools a server gets a copy, since it may write as it starts.
    with Sandbox(Path(binding.sandbox)) if binding.sandbox else nullcontext() as box:
        if source.python:
            path = (folder / Path(source.python).expanduser()).resolve()
            return _python_tools(binding.replace(path=str(path)), source, box)
        servers = [hidden(server, suite) for server in servers_of(source, folder, binding)]
        return chosen(_mcp_tools(servers, box), wanted)


def _hook(written: str, key: str, source: ToolSource, folder: Path) -> str:
    """As PATH:FUNCTION, with the whole path."""
    file, _, name = written.rpartition(":")
    if not written:
        return ""
    if not name.isidentifier() or not (file or source.python):
        raise InputError(f"'{key}' names no function", f"Write it like hooks.py:{key}.")
    path = (folder / Path(file or source.python).expanduser()).resolve()
    read_text(path, MAX_YAML_BYTES)
    return f"{path}:{name}"


def _python_tools(binding: Binding, source: ToolSource, box: Sandbox | None) -> tuple[Tool, ...]:
    hooks = [hook.rpartition(":")[2] for hook in (binding.reset, binding.state) if hook]
    if box:
        tools = _hosted_tools(binding.path, source.functions, hooks, box)
    else:
        module = load_module(Path(binding.path))
        tools = _wait(tools_of(module, source.functions, hooks))
        # Whoever wrote `per_conversation: true` has said that a new import is a new world.
        if "per_conversation" not in source.model_fields_set and (name := database_driver(module)):
            binding = binding.replace(outside=f"a database ({name})")
    return tuple(_bound(tool, binding) for tool in tools)


def _hosted_tools(
    file: str, names: Sequence[str], hooks: Sequence[str], box: Sandbox
) -> list[Tool]:
    order = json.dumps({"names": names, "hooks": hooks}).encode() + b"\n"
    fix = "Put scripts under `if __name__ == '__main__':`."
    try:
        done = subprocess.run(
            host_command(file, box), input=order, capture_output=True, timeout=START_SECONDS
        )
    except subprocess.TimeoutExpired:
        problem = f"importing the file took over {START_SECONDS:g} seconds"
        raise InputError(problem, fix, file=file) from None
    for event in map(json.loads, done.stdout.splitlines()):
        if "refused" in event:
            raise InputError(**event["refused"])
        if "tools" in event:
            return [Tool.model_validate(box.outward(tool)) for tool in event["tools"]]
    said = "".join(done.stderr.decode(errors="replace").splitlines()[-1:])
    raise InputError(f"the file cannot be imported: {said or done.returncode}", fix, file=file)


def _mcp_tools(servers: Sequence[Binding], box: Sandbox | None) -> tuple[Tool, ...]:
    tools = [
        (server.server, _bound(tool, _placed(server, box, len(servers) > 1)))
        for server in servers
        for tool in _wait(read_mcp_tools(server, box))
    ]
    uses = Counter(tool.name for _, tool in tools)
    return tuple(
        tool.replace(name=re.sub(r"[^A-Za-z0-9_-]", "_", f"{server}_{tool.name}"))
        if uses[tool.name] > 1
        else tool
        for server, tool in tools
    )


def _placed(server: Binding, box: Sandbox | None, has_neighbours: bool) -> Binding:
    """With what is known of state that neither a new process nor the sandbox would reset."""
    launch = launch_of(server)
    if launch.url:
        return server.replace(outside="a server that runs already", per_conversation=False)
    if box is None:
        return server.replace(outside=", ".join(map(str, data_of(launch))))
    # A client's config lists, beside the server of the folder, those of mail and of accounts.
    if has_neighbours and launch.env and not names_folder(launch, box.folder):
        return server.replace(outside=f"the server '{server.server}', which is given no folder")
    return server


def _bound(tool: Tool, binding: Binding) -> Tool:
    return tool.replace(binding=binding.replace(name=tool.name))


def _wait(work: Coroutine[Any, Any, T]) -> T:
    """On a thread, since the caller may already be inside an event loop."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, work).result()
