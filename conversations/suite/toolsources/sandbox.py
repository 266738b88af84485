"""A copy of the user's folder, in which real tools may write. It is no security boundary."""

import os
import re
import shutil
import stat
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.files import MEGABYTE
from tooljudge.conversations.base.record import Json
from tooljudge.conversations.worlds.changes import map_text

MAX_BYTES = 100 * MEGABYTE
MAX_ENTRIES = 10_000
VARIABLE = "TOOLJUDGE_SANDBOX"
"""Tells a tool where its copy is."""
_SQLITE = b"SQLite format 3\0"
_SMALLER = "Name a folder with a sample of your data."


def sandbox_folder(written: str | Path, base: Path) -> Path:
    folder = (base / Path(written).expanduser()).resolve()
    if not folder.is_dir():
        problem = f"the sandbox '{written}' is not a folder"
        raise InputError(problem, "Name the folder that holds the files of the tools.")
    return folder


def stand_in(folder: Path) -> str:
    """The path that targets see. Unlike a copy's, it is the same in every play on any machine."""
    return f"/sandbox/{folder.name}"


def is_sqlite(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_SQLITE)) == _SQLITE


def walk(folder: Path, skip: str = "__pycache__") -> Iterator[os.DirEntry[str]]:
    """All that is below a folder, parents first. No link is followed, and `skip` is not entered."""
    waiting = [str(folder)]
    while waiting:
        with os.scandir(waiting.pop()) as found:
            entries = sorted(found, key=lambda entry: entry.name)
        for entry in entries:
            if entry.name != "__pycache__":
                yield entry
                if entry.is_dir(follow_symlinks=False) and entry.name != skip:
                    waiting.append(entry.path)


def listing(folder: Path) -> list[tuple[str, int, int]]:
    """Differs once a file that would be copied has been written to."""
    files = (e for e in walk(folder) if e.is_file(follow_symlinks=False) and not _is_our_own(e))
    return [(entry.path, entry.stat().st_size, entry.stat().st_mtime_ns) for entry in files]


class Sandbox:
    """One copy, which is deleted on leaving. `source` is an earlier copy to start from."""

    def __init__(self, folder: Path, shown: str = "", source: Path | None = None) -> None:
        self.folder = folder
        self.shown = shown or stand_in(folder)
        self._root = tempfile.TemporaryDirectory(prefix="tooljudge-", ignore_cleanup_errors=True)
        self.path = Path(self._root.name).resolve() / (folder.name or "root")
        own = [str(folder)]
        if folder.is_relative_to(Path.home()) and folder != Path.home():
            own.append(f"~/{folder.relative_to(Path.home())}")
        self._inward = _any_path(self.shown, *own)
        self._outward = _any_path(str(self.path), str(folder))
        try:
            _copy(source or folder, self.path)
        except BaseException as error:
            self.close()
            if not isinstance(error, OSError):
                raise
            problem = f"the sandbox cannot be copied: {error.strerror or error}"
            raise InputError(problem, "Check its permissions.", file=error.filename) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: object) -> None:
        self.close()

    def close(self) -> None:
        self._root.cleanup()

    def inward(self, value: Json) -> Json:
        """For a tool: any path into the folder leads into the copy."""
        return map_text(value, lambda text: self._inward.sub(lambda _: str(self.path), text))

    def outward(self, value: Json) -> Json:
        """For a target, which must not see where its copy happens to be."""
        if isinstance(value, dict):
            return {self.outward(key): self.outward(item) for key, item in value.items()}
        if isinstance(value, list):
            return type(value)(map(self.outward, value))
        return self._outward.sub(lambda _: self.shown, value) if isinstance(value, str) else value

    def counterpart(self, written: str, base: Path) -> Path | None:
        """Where a path is in the copy, if it leads into the folder by any spelling or link."""
        path = named_path(written, base)
        if path is None or not path.is_relative_to(self.folder):
            return None
        return self.path / path.relative_to(self.folder)


def named_path(text: str, base: Path) -> Path | None:
    """The file or folder that a setting names, if it exists or is one that could be made."""
    try:
        path = (base / Path(text).expanduser()).resolve()
        is_named = path.exists() or (os.sep in text and path.parent.is_dir())
    except (OSError, RuntimeError, ValueError):
        return None
    return path if text and is_named else None


def _any_path(*paths: str) -> re.Pattern[str]:
    spellings = "|".join(map(re.escape, sorted(paths, key=len, reverse=True)))
    return re.compile(rf"(?<![\w.~-])(?:{spellings})(?![\w-]|\.\w)")


def _copy(folder: Path, copy: Path) -> None:
    entries, size = [], 0
    for entry in walk(folder):
        if _is_our_own(entry):
            continue
        entries.append(entry)
        size += entry.stat().st_size if entry.is_file(follow_symlinks=False) else 0
        if size > MAX_BYTES or len(entries) > MAX_ENTRIES:
            limit = f"{MAX_BYTES // MEGABYTE} MB and {MAX_ENTRIES:,} files"
            raise InputError(f"the sandbox is over the limit of {limit}", _SMALLER, file=folder)
    copy.mkdir()
    for entry in entries:
        path = Path(entry.path)
        new = copy / path.relative_to(folder)
        if entry.is_symlink():
            if (target := Path(os.path.realpath(path))).is_relative_to(folder):
                new.symlink_to(os.path.relpath(target, path.parent))
        elif entry.is_dir():
            new.mkdir()
        elif stat.S_ISREG(entry.stat().st_mode):
            if entry.name == ".git":
                _check_git_link(path, folder)
            shutil.copy2(path, new)


def _is_our_own(entry: os.DirEntry[str]) -> bool:
    """The store and the suites hold the answers, and change while tools are tested."""
    if entry.name.lstrip(".").startswith("tooljudge.db"):
        return not entry.is_dir()
    if not entry.name.endswith((".yaml", ".yml")) or not entry.is_file(follow_symlinks=False):
        return False
    with Path(entry.path).open("rb") as file:
        head = file.read(MEGABYTE)
    return b"tools_from" in head and b"sandbox" in head


def _check_git_link(path: Path, folder: Path) -> None:
    """A worktree's `.git` is a file, which would lead a commit to the user's own repository."""
    target = Path(os.fsdecode(path.read_bytes()).removeprefix("gitdir:").strip())
    if target.is_absolute() or not (path.parent / target).resolve().is_relative_to(folder):
        problem = "this links to a git repository that a copy of the sandbox would not hold"
        raise InputError(problem, "Use a clone as the sandbox.", file=path)
