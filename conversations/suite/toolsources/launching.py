"""The command of an MCP server: where it keeps its data, and how it is pointed at a sandbox."""

import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.model.scenario import Binding
from tooljudge.conversations.suite.toolsources.client_config import Launch, read_launch
from tooljudge.conversations.suite.toolsources.sandbox import (
    VARIABLE,
    Sandbox,
    is_sqlite,
    named_path,
)
from tooljudge.conversations.suite.toolsources.written import as_written

_BEFORE_CODE = {"--directory", "--project", "--from", "--with", "--prefix", "--package", "node"}
"""After these words of uv, npx and node, a folder holds the server and not its data."""
_BEFORE_NAME = {"-m", "run", "npx", "uvx", "-y"}
"""After these comes the name of a program, though a folder may have that name too."""
_FOR_CODE = re.compile(
    r"^(PATH|PYTHON|NODE_|UV_|NPM_|VIRTUAL_ENV|XDG_|SSL_)|HOME$|APPDATA|TE?MP|CACHE"
)
"""Variables that name a folder for the sake of the program, and not for that of its data."""
_OPTION = re.compile(r"--?[\w-]+=")
_KEY_FLAG = re.compile(r"key|token|secret|password|auth|header", re.IGNORECASE)


def launch_of(server: Binding) -> Launch:
    """With the values of its variables, as they are now."""
    for name in (*server.env, *filter(None, [server.api_key_env])):
        if name not in os.environ:
            # A token that was written in place of its variable's name must not be repeated.
            shown = name.partition("=")[0] if server.env else "under 'api_key_env'"
            problem = f"the MCP server needs the variable {shown}, which is unset"
            raise InputError(problem, "Export it, and write only its name in the suite.")
    url, command = as_written(server)
    launch = Launch(command, Path(server.directory), url=url)
    if server.server:
        launch = read_launch(Path(server.path), server.server)
    token = os.environ.get(server.api_key_env, "").strip()
    return replace(
        launch,
        env=launch.env | {name: os.environ[name] for name in server.env},
        headers=launch.headers | ({"Authorization": f"Bearer {token}"} if token else {}),
    )


def shown_command(launch: Launch) -> str:
    """Without the keys that a command line may hold."""
    words, hides_next = [], False
    for word in launch.command:
        flag, equals, _ = word.partition("=")
        is_key = word.startswith("-") and _KEY_FLAG.search(flag)
        if hides_next or (equals and _KEY_FLAG.search(flag)):
            word = "***" if hides_next else f"{flag}=***"
        words.append(re.sub(r"(?<=://)[^/@\s]+@|(?<=\?)\S+", "***", word))
        hides_next = bool(is_key and not equals)
    return without_keys(shlex.join(words), launch)


def without_keys(text: str, launch: Launch) -> str:
    values = [*launch.env.values(), *launch.headers.values()]
    # A header's last word is its token.
    values += [value.rpartition(" ")[2] for value in launch.headers.values()]
    for value in sorted(map(str.strip, values), key=len, reverse=True):
        if value and named_path(value, launch.directory) is None:
            text = re.sub(rf"(?<![\w.]){re.escape(value)}(?!\w)", "***", text)
    return text


def _paths(launch: Launch) -> Iterator[tuple[int, str, Path, bool]]:
    """Each word that names a path: its position, its `--option=`, and whether that is data."""
    for at, word in enumerate(launch.command):
        option = match[0] if (match := _OPTION.match(word)) else ""
        before = option[:-1] or Path(launch.command[at - 1]).name
        path = named_path(word.removeprefix(option), launch.directory)
        is_name = at == 0 or (before in _BEFORE_NAME and not (path and path.is_file()))
        if path and (os.sep in word or not is_name):
            is_data = at > 0 and path.is_dir() and before not in _BEFORE_CODE
            yield at, option, path, is_data or _is_database(path)


def _data_variables(launch: Launch) -> dict[str, Path]:
    named = {name: named_path(value, launch.directory) for name, value in launch.env.items()}
    return {
        name: path
        for name, path in named.items()
        if path and (_is_database(path) or (path.is_dir() and not _FOR_CODE.search(name)))
    }


def _is_database(path: Path) -> bool:
    return path.is_file() and is_sqlite(path)


def data_of(launch: Launch) -> list[Path]:
    """The folders and databases that it is given, which starting it again would not reset."""
    given = [path for _, _, path, is_data in _paths(launch) if is_data]
    return [*given, *_data_variables(launch).values()]


def names_folder(launch: Launch, folder: Path) -> bool:
    named = (named_path(value, launch.directory) for value in launch.env.values())
    return bool(data_of(launch)) or any(path and path.is_relative_to(folder) for path in named)


def pointed_at(launch: Launch, box: Sandbox) -> Launch:
    """It starts in the copy, which also takes the place of each folder that it is given."""
    for path in data_of(launch):
        if path.is_file() and not path.is_relative_to(box.folder):
            problem = f"the server is given the database {path}, which is outside the sandbox"
            raise InputError(problem, "Name the folder that holds it as the sandbox.")
    command = box.inward(list(launch.command))
    for at, option, path, is_data in _paths(launch):
        written = launch.command[at].removeprefix(option)
        # A link is not followed, since a virtual environment's python is one.
        itself = (launch.directory / Path(written).expanduser()).absolute()
        inside = box.counterpart(written, launch.directory) if at else None
        if inside or is_data or path.exists():
            command[at] = option + str(inside or (box.path if is_data else itself))
    others = dict.fromkeys(_data_variables(launch), box.path)
    env = {
        name: str(box.counterpart(value, launch.directory) or others.get(name, box.inward(value)))
        for name, value in launch.env.items()
    }
    if not launch.directory.resolve().is_relative_to(box.folder):
        # These two would have found the server in the folder where it was to start.
        if "-m" in command:
            env.setdefault("PYTHONPATH", str(launch.directory))
        if Path(command[0]).stem == "uv" and _BEFORE_CODE.isdisjoint(command):
            env.setdefault("UV_PROJECT", str(launch.directory))
    return replace(
        launch,
        command=tuple(command),
        directory=box.counterpart(".", launch.directory) or box.path,
        env=env | {VARIABLE: str(box.path)},
    )
