"""Users' text files: read however their editor saved them, and never left half written."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from tooljudge.conversations.base.errors import InputError

MEGABYTE = 1024 * 1024
MAX_FILE_BYTES = 1024 * MEGABYTE
_inputs: ContextVar[set[str] | None] = ContextVar("inputs", default=None)


@contextmanager
def noting_inputs() -> Iterator[None]:
    """Remembers each file that is read, however it was reached, so that no output replaces it."""
    outer = _inputs.get()
    token = _inputs.set(set() if outer is None else outer)
    try:
        yield
    finally:
        _inputs.reset(token)


def note_input(path: Path) -> None:
    """For a file that is read in another way than by `read_text`."""
    if (noted := _inputs.get()) is not None:
        noted.add(os.path.realpath(path))


def noted_inputs() -> list[str]:
    return sorted(_inputs.get() or ())


def read_text(path: str | Path, limit: int = MAX_FILE_BYTES) -> str:
    """The text of a UTF-8, -16 or -32 file of at most `limit` bytes, with `\\n` line ends."""
    content = _read_bytes(Path(path), limit)
    encoding = json.detect_encoding(content)
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(encoding, "replace")
        raise InputError(
            f"the byte 0x{error.object[error.start]:02x} is not valid in the file's encoding",
            "Save the file as UTF-8.",
            file=path,
            line=before.count("\n") + 1,
        ) from None
    if "\0" in text:
        raise InputError("this is not a text file", "Save it as UTF-8 text.", file=path)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _read_bytes(path: Path, limit: int) -> bytes:
    note_input(path)
    too_large = InputError(
        f"the file is over the size limit of {limit / MEGABYTE:g} MB",
        "Split it into smaller files.",
        file=path,
    )
    try:
        if path.stat().st_size > limit:
            raise too_large
        content = bytearray()
        with path.open("rb") as stream:
            # A pipe states no size, so the limit is also applied while reading.
            while chunk := stream.read(MEGABYTE):
                content += chunk
                if len(content) > limit:
                    raise too_large
    except FileNotFoundError:
        raise InputError("no such file", "Check the path.", file=path) from None
    except IsADirectoryError:
        raise InputError("this is a folder", "Name a file in it.", file=path) from None
    except OSError as error:
        problem = f"cannot be read: {error.strerror}"
        raise InputError(problem, "Check the path and its permissions.", file=path) from None
    return bytes(content)


def write_whole(
    path: Path, parts: Iterable[str], encoding: str = "utf-8", errors: str = "strict"
) -> None:
    """A file is replaced only once all its new text is on disk, and keeps its mode and links."""
    draft = draft_of(path)
    try:
        with draft.open("w", encoding=encoding, errors=errors, newline="") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.writelines(parts)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path.resolve())
    finally:
        with suppress(OSError):
            draft.unlink()


def draft_of(path: Path) -> Path:
    return path.resolve().with_name(f".{path.name}.part")
