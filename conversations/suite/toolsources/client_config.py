"""The MCP servers of a client's config, as Claude Desktop, Cursor and VS Code write it."""

import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from io import StringIO
from pathlib import Path

from tooljudge.conversations.base.errors import InputError, missing_extra, suggest
from tooljudge.conversations.base.files import read_text
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.base.yamlfile import MAX_YAML_BYTES

SUFFIXES = (".json", ".jsonc", ".json5")
_SERVERS = re.compile(r"""\b(?:mcpServers|servers)["']?\s*:\s*\{""")
_VARIABLE = re.compile(r"\$\{(?:(env|input):)?([^{}:]+)(?::-([^{}]*))?\}")
_SHAPE = 'Write {"mcpServers": {"NAME": {"command": ..., "args": [...]}}}.'


@dataclass(frozen=True)
class Launch:
    """How a server is started or reached. It may hold keys, so it is never stored."""

    command: tuple[str, ...] = ()
    directory: Path = Path()
    env: dict[str, str] = field(default_factory=dict, repr=False)
    url: str = field(default="", repr=False)
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    is_sse: bool = False


def is_client_config(path: Path) -> bool:
    """As against a file of definitions, in which `servers` can only be a list or a parameter."""
    if path.suffix.lower() not in SUFFIXES or not path.is_file():
        return False
    text = read_text(path, MAX_YAML_BYTES)
    return bool(_SERVERS.search(text)) and _listed(_parsed(text, path)) is not None


def server_names(path: Path, wanted: Sequence[str]) -> list[str]:
    """Without `wanted`, all that are not disabled."""
    servers = _servers(path)
    for name in wanted:
        if name not in servers:
            raise InputError(f"there is no server '{name}'", suggest(name, servers), file=path)
    active = [
        name
        for name, entry in servers.items()
        if not isinstance(entry, dict)
        or not (entry.get("disabled") or entry.get("enabled") is False)
    ]
    if not wanted and not active:
        raise InputError("the config has no server that is enabled", _SHAPE, file=path)
    return list(dict.fromkeys(wanted)) or active


def read_launch(path: Path, name: str) -> Launch:
    server_names(path, [name])
    try:
        return _launch(_servers(path)[name], path)
    except InputError as error:
        raise InputError(f"the server '{name}' {error.problem}", error.fix, file=path) from None


def _parsed(text: str, path: Path) -> Json:
    # The reader of comments and trailing commas is slow, and most configs have none.
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    try:
        import json5
    except ImportError:
        raise missing_extra("mcp", "Reading a client's config") from None

    try:
        return json5.loads(text)
    except (ValueError, RecursionError) as error:
        said = re.match(r"<string>:(\d+) (.*)", str(error))
        problem = f"invalid JSON: {said[2] if said else 'it is empty or nested too deeply'}"
        raise InputError(problem, _SHAPE, file=path, line=int(said[1]) if said else None) from None


def _listed(data: Json) -> JsonObject | None:
    if not isinstance(data, dict):
        return None
    found = data.get("mcpServers", data.get("servers"))
    # VS Code's settings.json holds them one level down.
    return found if isinstance(found, dict) else _listed(data.get("mcp"))


def _servers(path: Path) -> JsonObject:
    servers = _listed(_parsed(read_text(path, MAX_YAML_BYTES), path))
    if servers is None:
        raise InputError("the file has neither 'mcpServers' nor 'servers'", _SHAPE, file=path)
    return servers


def _launch(entry: Json, path: Path) -> Launch:
    if not isinstance(entry, dict):
        raise InputError("is not an object", _SHAPE)
    # A client keeps a project's config in a hidden folder of that project.
    project = path.parent.parent if path.parent.name in (".vscode", ".cursor") else path.parent

    def text(value: Json, key: str) -> str:
        if not isinstance(value, str | int | float):
            raise InputError(f"has a value under '{key}' that is not text", _SHAPE)
        written = value if isinstance(value, str) else json.dumps(value)
        return _VARIABLE.sub(lambda match: _expanded(match, project), written)

    def mapping(key: str) -> dict[str, str]:
        if not isinstance(given := entry.get(key) or {}, dict):
            raise InputError(f"has no object under '{key}'", 'Write {"NAME": "value"}.')
        return {name: text(value, key) for name, value in given.items() if value is not None}

    if url := entry.get("url") or entry.get("serverUrl") or entry.get("httpUrl"):
        is_sse = entry.get("type") == "sse"
        return Launch(url=text(url, "url"), headers=mapping("headers"), is_sse=is_sse)
    if not entry.get("command") or not isinstance(arguments := entry.get("args") or [], list):
        raise InputError("needs a 'command' with a list of 'args', or a 'url'", _SHAPE)
    env = mapping("env")
    if file := entry.get("envFile"):
        env = _env_file(project / Path(text(file, "envFile")).expanduser()) | env
    program = os.path.expanduser(text(entry["command"], "command"))  # noqa: PTH111
    return Launch(
        command=(program, *(text(one, "args") for one in arguments)),
        directory=project / Path(text(entry.get("cwd") or ".", "cwd")).expanduser(),
        env=env,
    )


def _expanded(match: re.Match[str], project: Path) -> str:
    kind, name, default = match.groups()
    known = {
        "workspaceFolder": str(project),
        "workspaceFolderBasename": project.name,
        "userHome": str(Path.home()),
        "pathSeparator": os.sep,
        "/": os.sep,
    }
    if not kind and name in known:
        return known[name]
    # VS Code would ask for an input, which a batch run cannot.
    variable = re.sub(r"\W", "_", name).upper() if kind == "input" else name
    if (value := os.environ.get(variable, default)) is None:
        raise InputError(f"needs the variable {variable}, which is unset", "Export it.")
    return value


def _env_file(path: Path) -> dict[str, str]:
    from dotenv import dotenv_values

    if not path.is_file():
        raise InputError(f"names the 'envFile' {path}, which is missing", "Check the path.")
    values = dotenv_values(stream=StringIO(read_text(path, MAX_YAML_BYTES)))
    return {name: value for name, value in values.items() if value is not None}
