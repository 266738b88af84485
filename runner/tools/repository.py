"""A git repository as a state. Its own files hold times and hashes, which no two plays share."""

import os
import subprocess
from collections.abc import Callable
from pathlib import Path

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.record import Json, JsonObject

_SHORT_HASH = 10
_GONE = "(deleted)"


def git(repository: Path, *arguments: str) -> bytes:
    """What a command prints, which is nothing if it fails. `repository` is the `.git` folder."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    try:
        return subprocess.run(
            ["git", "--no-optional-locks", f"--git-dir={repository}", *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            cwd=repository.parent,
            env=env,
            check=False,
        ).stdout
    except FileNotFoundError:
        raise InputError(
            "the sandbox holds a repository, but git is missing", "Install it."
        ) from None


class Repository:
    """Commits that it had when first read go by their hashes, and new ones by what they hold."""

    def __init__(self, path: Path, content_of: Callable[[bytes], str]) -> None:
        self._path = path
        self._content_of = content_of
        self._old = set(self._text("rev-list", "--all").split())
        self._commits: dict[str, Json] = {}
        self._blobs: dict[str, str] = {}

    def read(self) -> JsonObject:
        listed = self._text("for-each-ref", "--format=%(refname) %(objectname) %(*objectname)")
        # An annotated tag stands for the commit that it names.
        refs = {words[0]: words[-1] for words in map(str.split, listed.splitlines())}
        head = self._text("symbolic-ref", "-q", "HEAD").strip()
        if not head:
            refs["HEAD"] = self._text("rev-parse", "HEAD").strip()
        return {
            "checked out": head.removeprefix("refs/heads/") or "(no branch)",
            "staged": self._files("diff", "--cached"),
            **{name.removeprefix("refs/"): self._history(tip) for name, tip in refs.items()},
        }

    def _history(self, tip: str) -> JsonObject:
        new = []
        while tip and tip not in self._old:
            parents, _, message = self._text("show", "-s", "--format=%P%n%B", tip).partition("\n")
            first, *merged = parents.split() or [""]
            if tip not in self._commits:
                files = self._files(
                    "diff-tree", "-r", "--root", "--no-commit-id", *parents.split()[:1], tip
                )
                self._commits[tip] = {"message": message.strip(), "files": files}
                if merged:
                    self._commits[tip]["merges"] = list(map(self._history, merged))
            new.append(self._commits[tip])
            tip = first
        numbered = {f"new commit {number}": one for number, one in enumerate(reversed(new), 1)}
        return {"base": tip[:_SHORT_HASH], **numbered}

    def _files(self, *command: str) -> JsonObject:
        """The new content of each file that a diff lists."""
        options = ("--raw", "-z", "--no-abbrev", "--no-renames")
        parts = self._text(command[0], *options, *command[1:]).split("\0")
        return {
            path: self._blob(facts.split()[3])
            for facts, path in zip(parts[::2], parts[1::2], strict=False)
        }

    def _blob(self, name: str) -> str:
        if name not in self._blobs:
            data = git(self._path, "cat-file", "blob", name)
            self._blobs[name] = self._content_of(data) if name.strip("0") else _GONE
        return self._blobs[name]

    def _text(self, *arguments: str) -> str:
        return git(self._path, *arguments).decode(errors="replace")
