"""Results go to stdout, and all else to stderr. No text can act on the terminal."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from tooljudge.conversations.base.errors import InputError
from tooljudge.plaintext import visible


def say(text: str) -> None:
    """A log that is closed or full must not end a run."""
    try:
        print(visible(text), file=sys.stderr, flush=True)
    except OSError:
        _silence(sys.stderr)


def _silence(stream: TextIO) -> None:
    """Discards a broken stream, or Python would fail again when it flushes it at exit."""
    with suppress(OSError), Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


def emit(parts: Iterable[str]) -> None:
    """Ignores a closed pipe, so that `| head` causes no error message and no other status."""
    try:
        sys.stdout.writelines(parts)
        sys.stdout.flush()
    except OSError as error:
        _silence(sys.stdout)
        if not isinstance(error, BrokenPipeError):
            raise InputError(f"cannot write the output ({error.strerror})") from None


def telling_masked(parts: Iterable[str]) -> Iterator[str]:
    """Passes on masked text, and then says how many values were masked in it."""
    # Imported here, as its patterns and pydantic would slow --help.
    from tooljudge.conversations.base.secrets import masked_note, stand_ins

    found: set[str] = set()
    for part in parts:
        found |= stand_ins(part)
        yield part
    if found:
        say(masked_note(len(found)))


def choice(value: str, choices: Sequence[str]) -> str:
    if value.lower() not in choices:
        raise InputError(f"there is no format '{value}'", f"Use one of: {', '.join(choices)}.")
    return value.lower()
