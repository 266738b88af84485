"""An MCP server's URL or command as the suite has it, which a stored run holds without its keys."""

import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.jsontext import leaves
from tooljudge.conversations.base.secrets import Masker, stand_in, stand_ins, without_secrets
from tooljudge.conversations.base.yamlfile import read_yaml
from tooljudge.conversations.model.scenario import Binding

_KEY_FLAG = re.compile(r"-*[\w-]*(key|token|secret|password|auth|header)s?", re.IGNORECASE)
_as_written: dict[str, str] = {}
"""By its hidden form. Only this process's memory ever holds these."""


def hidden(server: Binding, suite: Path | None) -> Binding:
    """A server with a key remembers its suite, where a resumed run finds the key again."""
    url, *command = _hidden([server.url, *server.command])
    if (url, tuple(command)) == (server.url, server.command):
        return server
    return server.replace(
        url=url, command=tuple(command), written_in=str(suite.resolve()) if suite else ""
    )


def as_written(server: Binding) -> tuple[str, tuple[str, ...]]:
    """Its URL and its command."""
    words = [server.url, *server.command]
    if server.written_in and _lacks_keys(words):
        _hidden(list(_words_of(Path(server.written_in))))
        if _lacks_keys(words):
            problem = "the MCP server's key is not stored, and this suite no longer has it"
            raise InputError(problem, "Put it back, or start a new run.", file=server.written_in)
    url, *command = (_as_written.get(word, word) for word in words)
    return url, tuple(command)


def _lacks_keys(words: Sequence[str]) -> bool:
    return any(stand_ins(word) and word not in _as_written for word in words)


def _words_of(suite: Path) -> Iterator[str]:
    for path, value in leaves(read_yaml(suite).data):
        if path and path[-1].lower() == "mcp":
            yield str(value)
            with suppress(ValueError):
                if len(words := shlex.split(str(value))) > 1:
                    yield from words


def _hidden(words: Sequence[str]) -> list[str]:
    shown = []
    for before, word in zip(["", *words], words, strict=False):
        flag, _, value = word.partition("=")
        if before.startswith("-") and _KEY_FLAG.fullmatch(before) and not word.startswith("-"):
            new = stand_in(word)
        elif value and _KEY_FLAG.fullmatch(flag):
            new = f"{flag}={stand_in(value)}"
        else:
            new = without_secrets(word) if "://" in word else Masker()(word)
        if new != word:
            _as_written[new] = word
        shown.append(new)
    return shown
