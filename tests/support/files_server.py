"""An MCP server for the files of the folder in its argument. Without the SDK, it starts quickly."""

import json
import os
import sys
from pathlib import Path

ROOT = Path(sys.argv[1]).resolve()


def list_files():
    return "\n".join(str(path) for path in sorted(ROOT.rglob("*")) if path.is_file())


def read_file(path):
    return (ROOT / path).read_text()


def write_file(path, content):
    (ROOT / path).write_text(content)
    return f"Wrote {ROOT / path}"


def replace(path, old, new):
    if old not in read_file(path):
        raise ValueError("No such text")
    return write_file(path, read_file(path).replace(old, new))


def move_file(source, destination):
    if (ROOT / destination).exists():
        raise ValueError("Destination already exists")
    return str((ROOT / source).rename(ROOT / destination))


def greeting():
    return f"{len(os.environ.get('FILES_KEY', ''))} {os.getpid()}"


TOOLS = {f.__name__: f for f in (list_files, read_file, write_file, replace, move_file, greeting)}


def definition(name, function):
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    properties = {one: {"type": "string"} for one in names}
    schema = {"type": "object", "properties": properties, "required": names}
    # `list_files` does not say that it only reads.
    hints = {"readOnlyHint": name in ("read_file", "greeting")}
    return {"name": name, "inputSchema": schema, "annotations": hints}


def answer(method, given):
    if method == "initialize":
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "files", "version": "1"}}
        return {"result": about | {"protocolVersion": "2025-06-18"}}
    if method == "tools/list":
        return {"result": {"tools": [definition(*tool) for tool in TOOLS.items()]}}
    if method != "tools/call":
        return {"error": {"code": -32601, "message": "Method not found"}}
    try:
        text, failed = TOOLS[given["name"]](**given.get("arguments", {})), False
    except (OSError, ValueError) as error:
        text, failed = str(error), True
    return {"result": {"content": [{"type": "text", "text": text}], "isError": failed}}


for request in map(json.loads, sys.stdin):
    if "id" in request:
        reply = answer(request["method"], request.get("params", {}))
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
