"""Results go to stdout, and all else to stderr. No text can act on the terminal."""

import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.files import write_whole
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


def _print(parts: Iterable[str]) -> None:
    """Ignores a closed pipe, so that `| head` causes no error message and no other status."""
    try:
        sys.stdout.writelines(parts)
        sys.stdout.flush()
    except OSError as error:
        _silence(sys.stdout)
        if not isinstance(error, BrokenPipeError):
            raise InputError(f"cannot write the output ({error.strerror})") from None


def emit(parts: Iterable[str], output: Path | None = None) -> None:
    if output is None:
        _print(parts)
        return
    try:
        if output.exists() and not output.is_file():
            # A pipe or a device cannot be replaced.
            with output.open("w", encoding="utf-8", newline="") as file:
                file.writelines(parts)
        else:
            write_whole(output, parts)
    except OSError as error:
        fix = "Name a file in a folder that exists and has room."
        raise InputError(f"cannot write it ({error.strerror})", fix, file=output) from None


def check_output(output: Path | None, store: Path) -> None:
    if output and output.exists() and store.exists() and output.samefile(store):
        raise InputError("this is the store", "Name another file for the output.", file=output)


def choice(value: str, choices: Sequence[str]) -> str:
    if value.lower() not in choices:
        raise InputError(f"there is no format '{value}'", f"Use one of: {', '.join(choices)}.")
    return value.lower()
