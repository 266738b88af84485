"""A suite's `tools_from` entries."""

from pathlib import Path

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.suite.format import ToolSource
from tooljudge.conversations.suite.toolsources.mcp_server import is_url, read_mcp_tools
from tooljudge.conversations.suite.toolsources.python_file import read_python_tools
from tooljudge.conversations.suite.toolsources.tools_file import chosen, read_tools_file


def named_source(text: str) -> ToolSource:
    """A source as `--tools` names it: a file or a URL, and perhaps `#NAME,NAME` after it."""
    place, _, choice = (text, "", "") if Path(text).exists() else text.partition("#")
    kind = "mcp" if is_url(place) else "python" if place.lower().endswith(".py") else "json"
    wanted = [name.strip() for name in choice.split(",") if name.strip()]
    return ToolSource.model_validate(
        {kind: [place] if kind == "mcp" else place, "functions": wanted}
    )


def imported_tools(source: ToolSource, folder: Path) -> tuple[Tool, ...]:
    """Imports the Python file or asks the MCP server, but calls no tool."""
    if not source.per_conversation:
        return _read(source, folder)
    if not (source.python or source.mcp) or any(map(is_url, source.mcp[:1])):
        problem = "'per_conversation' needs a Python file, or the command of an MCP server"
        raise InputError(problem, "Remove it: only what tooljudge starts can be started afresh.")
    return tuple(
        tool.replace(binding=tool.binding and tool.binding.replace(per_conversation=True))
        for tool in _read(source, folder)
    )


def _read(source: ToolSource, folder: Path) -> tuple[Tool, ...]:
    if sum(map(bool, (source.json_file, source.openapi, source.python, source.mcp))) != 1:
        problem = "a 'tools_from' entry needs exactly one of 'json', 'openapi', 'python' and 'mcp'"
        raise InputError(problem, "Give each source its own entry.")
    wanted = source.functions + source.operations
    if source.python:
        return read_python_tools(folder / source.python, wanted)
    if source.mcp:
        return chosen(read_mcp_tools(source, folder), wanted)
    if is_url(file := source.json_file or source.openapi):
        raise InputError("definitions are not fetched from a URL", "Download the file and name it.")
    return read_tools_file(folder / file, wanted)
