"""Tools that are defined outside a suite: in JSON, in Python or by an MCP server."""
