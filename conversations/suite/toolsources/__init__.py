"""Tools that are defined outside a suite: in a file, in Python or by an MCP server."""
