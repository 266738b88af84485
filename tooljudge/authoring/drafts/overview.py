"""What an author is shown of a sandbox."""

from pathlib import Path, PurePosixPath

from tooljudge.conversations.base.jsontext import dumps
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.runner.tools.contents import FOLDER
from tooljudge.runner.tools.repository import git

_CHARACTERS = 14_000
_MOST_PATHS = 150
_LONGEST_TEXT = 1_200
_MOST_ROWS = 12


def overview(state: JsonObject, folder: Path) -> str:
    """The paths, and as much of the files as fits. `state` is that of a copy of `folder`."""
    paths = sorted(state, key=lambda path: (path.rstrip("/").count("/"), path))[:_MOST_PATHS]
    more = [f"and {len(state) - len(paths)} more"] if len(state) > len(paths) else []
    parts, room = ["\n".join([*sorted(paths), *more]) or "It is empty."], _CHARACTERS
    # Databases and repositories come first, since they are what such tools are about.
    for path in sorted(paths, key=lambda path: isinstance(state[path], str)):
        if (text := _described(path, state[path], folder)) and room > 0:
            parts.append(f"--- {path}\n{_cut(text, room)}")
            room -= len(text)
    return "\n\n".join(parts)


def _described(path: str, value: Json, folder: Path) -> str:
    parts = PurePosixPath(path).parts
    if parts[-1] == ".git":
        commands = (
            "status --short --branch",
            "log --all --decorate --format=%h%d%x20%an:%x20%s -12",
        )
        printed = (git(folder / path, *command.split()) for command in commands)
        return b"\n".join(printed).decode(errors="replace")
    if isinstance(value, dict):
        return "\n".join(
            f"Table {table}, {len(rows)} rows:\n"
            + "\n".join(_cut(dumps(row), _LONGEST_TEXT) for row in rows[:_MOST_ROWS])
            for table, rows in value.items()
        )
    # Hidden files hold settings and keys.
    if value == FOLDER or any(part.startswith(".") for part in parts):
        return ""
    return _cut(value, _LONGEST_TEXT)


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}\n(the rest is not shown)"
