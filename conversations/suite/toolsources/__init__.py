"""Tools that are defined outside a suite: in JSON, in Python or by an MCP server."""

from conversations.suite.toolsources.json_file import read_tools_json

__all__ = ["read_tools_json"]
