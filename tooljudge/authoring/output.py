"""Files that are written for the user to keep. None is replaced unasked."""

from collections.abc import Iterable
from pathlib import Path

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.files import draft_of


def check_writable(path: Path, force: bool, inputs: Iterable[str | Path] = ()) -> None:
    """Call this before the work, so that none is done for a file that cannot be written."""
    if path.exists() and not path.is_file():
        raise InputError("this is not a plain file", "Name a new file.", file=path)
    if path.exists() and any(Path(one).exists() and path.samefile(one) for one in inputs):
        raise InputError("this file is also an input", "Name another for the output.", file=path)
    if path.exists() and not force:
        raise InputError("the file exists", "Name another, or replace it with --force.", file=path)
    try:
        draft_of(path).touch()
        draft_of(path).unlink()
    except OSError as error:
        fix = "Name a file in a folder that exists."
        raise InputError(f"cannot write it ({error.strerror})", fix, file=path) from None
