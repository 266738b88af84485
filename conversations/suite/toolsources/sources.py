"""A suite's `tools_from` entries."""

from pathlib import Path

from conversations.base.errors import InputError
from conversations.base.yamlfile import suggest
from conversations.model.scenario import Tool
from conversations.suite.format import ToolSource
from conversations.suite.toolsources.json_file import read_tools_json
from conversations.suite.toolsources.mcp_server import read_mcp_tools
from conversations.suite.toolsources.python_file import read_python_tools


def imported_tools(source: ToolSource, folder: Path) -> tuple[Tool, ...]:
    """Imports the Python file or starts the MCP server, but calls no tool."""
    if sum(map(bool, (source.json_file, source.python, source.mcp))) != 1:
        problem = "a 'tools_from' entry needs exactly one of 'json', 'python' and 'mcp'"
        raise InputError(problem, "Give each source its own entry.")
    if source.python:
        return read_python_tools(folder / source.python, source.functions)
    if source.mcp:
        tools = read_mcp_tools(source.mcp, folder, source.env)
    else:
        tools = read_tools_json(folder / source.json_file)
    by_name = {tool.name: tool for tool in tools}
    for name in source.functions:
        if name not in by_name:
            raise InputError(f"the source has no tool '{name}'", suggest(name, by_name))
    return tuple(by_name[name] for name in source.functions) or tools
