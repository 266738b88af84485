"""The files that commands write. None takes the place of an input, or unasked of a user's file."""

import hashlib
import json
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import TextIO

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.files import draft_of, noted_inputs, write_whole

_SEALED_FORMATS = ("md", "html", "svg")
_SEAL = re.compile(r"<!-- written by tooljudge ([0-9a-f]{16}) -->")
_OPENING = re.compile(
    r'<\?xml [^>]*>\s*<testsuites name="tooljudge"'
    r"|model,run,family,size,quantisation,qat,protocol,"
    # A report that was printed into a file, or written by an earlier release, has no seal.
    r"|# Function-calling report\n\n\*\*Run \d+\.\*\*"
    r"|(?is:<!doctype html>.{0,600}<title>Function-calling report</title>)"
)
_CHART_LABEL = re.compile(r">(Success, %|Overall score), with 95% interval</text>")
_EXPORT_KEYS = {"run", "model", "scenario", "trial", "passed", "findings", "scores", "verdicts"}
_REPORT_KEYS = {"models", "rubrics", "runs", "warnings"}
_STORE_ENDINGS = r"(-wal|-shm|-journal|-run\d+\.lock)?"


def check_output(
    path: Path,
    force: bool,
    inputs: Iterable[str | Path] = (),
    *,
    store: Path | None = None,
    replaces_own: bool = True,
) -> None:
    """Call this once the inputs are read and before the work, so that none is done in vain.

    Every file that was read while inputs were being noted counts as one, beside `inputs`.
    """
    with _explaining(path):
        if store and _is_of_store(path, store):
            fix = "Name another file for the output."
            raise InputError("this is the store, which is also an input", fix, file=path)
        if path.is_dir():
            raise InputError("this is not a plain file", "Name a new file.", file=path)
        if _is_stream(path):
            return
        if path.exists():
            # A user's tools may be spread over modules that import each other.
            code = (
                vars(one).get("__file__") for one in list(sys.modules.values()) if _has_vars(one)
            )
            if any(_is_same(path, one) for one in chain(inputs, noted_inputs(), code) if one):
                fix = "Name another for the output."
                raise InputError("this file is also an input", fix, file=path)
            if not (force or path.stat().st_size == 0 or (replaces_own and _is_ours(path))):
                why = ", and is not as tooljudge wrote it" if replaces_own else ""
                fix = "Name another, or replace it with --force."
                raise InputError(f"the file exists{why}", fix, file=path)
        draft_of(path).touch()
        draft_of(path).unlink()


def write_output(path: Path, parts: Iterable[str], format: str = "") -> None:
    """Writes a file that has passed `check_output`."""
    with _explaining(path):
        if _is_stream(path):
            with path.open("w", encoding="utf-8", newline="") as file:
                file.writelines(parts)
        else:
            write_whole(path, _sealed(parts) if format in _SEALED_FORMATS else parts)


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        fix = "Name a file in a folder that exists and has room."
        raise InputError(f"cannot write it ({error.strerror})", fix, file=path) from None


def _has_vars(module: object) -> bool:
    return hasattr(module, "__dict__")


def _is_stream(path: Path) -> bool:
    """A pipe or a device cannot be replaced, and holds nothing that could be lost."""
    return path.exists() and not path.is_file()


def _is_same(path: Path, other: str | Path) -> bool:
    with suppress(OSError, ValueError, TypeError):
        return path.samefile(other)
    return False


def _is_of_store(path: Path, store: Path) -> bool:
    pattern = re.escape(str(store.resolve())) + _STORE_ENDINGS
    return _is_same(path, store) or bool(re.fullmatch(pattern, str(path.resolve())))


def _sealed(parts: Iterable[str]) -> Iterator[str]:
    """Ends with a comment that no reader shows, by which a later edit can be told."""
    text = "".join(parts) + "\n"
    yield text
    yield f"<!-- written by tooljudge {_digest(text)} -->\n"


def _digest(text: str) -> str:
    """Git and editors change line ends, which is no edit."""
    return hashlib.sha256("".join(text.split()).encode()).hexdigest()[:16]


def _is_ours(path: Path) -> bool:
    """Data formats have no place for a seal, and are known by their fields."""
    with suppress(ValueError, RecursionError), path.open(encoding="utf-8") as file:
        opening = file.read(1000)
        file.seek(0)
        if opening.startswith("{"):
            return _is_our_json(file, is_one_value=opening.startswith("{\n"))
        text = file.read()
        if seal := _SEAL.search(text):
            return not text[seal.end() :].strip() and seal[1] == _digest(text[: seal.start()])
        is_chart = opening.startswith("<?xml") and _CHART_LABEL.search(text)
        return bool(is_chart or _OPENING.match(opening))
    return False


def _is_our_json(file: TextIO, is_one_value: bool) -> bool:
    if is_one_value:
        return set(json.load(file)) >= _REPORT_KEYS
    lines = (json.loads(line) for line in file if line.strip())
    return all(isinstance(line, dict) and line.keys() >= _EXPORT_KEYS for line in lines)
