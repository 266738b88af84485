"""Files that are written for the user to keep. None is replaced unasked, or left half written."""

from collections.abc import Iterable
from pathlib import Path

from conversations.base.errors import InputError


def check_writable(path: Path, force: bool, inputs: Iterable[str | Path] = ()) -> None:
    """Before any work is done for it."""
    if path.exists() and not path.is_file():
        raise InputError("this is not a plain file", "Name a new file.", file=path)
    if path.exists() and any(Path(one).exists() and path.samefile(one) for one in inputs):
        raise InputError("this file is also an input", "Name another for the output.", file=path)
    if path.exists() and not force:
        raise InputError("the file exists", "Name another, or replace it with --force.", file=path)
    try:
        _part(path).touch()
        _part(path).unlink()
    except OSError as error:
        fix = "Name a file in a folder that exists."
        raise InputError(f"cannot write it ({error.strerror})", fix, file=path) from None


def write_whole(path: Path, parts: Iterable[str]) -> None:
    try:
        with _part(path).open("w", encoding="utf-8", newline="") as file:
            file.writelines(parts)
        _part(path).replace(path.resolve())
    finally:
        _part(path).unlink(missing_ok=True)


def _part(path: Path) -> Path:
    return path.resolve().with_name(f".{path.name}.part")
