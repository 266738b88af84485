"""Results go to stdout, and all else to stderr. No text can act on the terminal."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from conversations.errors import InputError


def visible(text: str) -> str:
    return "".join(
        one if one.isprintable() or one in "\n\t" else one.encode("unicode_escape").decode()
        for one in text
    )


def say(text: str) -> None:
    print(visible(text), file=sys.stderr, flush=True)


def emit(parts: Iterable[str], output: Path | None = None) -> None:
    """A file is replaced only once all of its new text is written."""
    if output is None:
        sys.stdout.writelines(parts)
        sys.stdout.flush()
        return
    in_place = output.exists() and not output.is_file()
    draft = output if in_place else output.resolve().with_name(f".{output.name}.part")
    try:
        with draft.open("w", encoding="utf-8", newline="") as file:
            file.writelines(parts)
        if not in_place:
            draft.replace(output.resolve())
    except OSError as error:
        fix = "Name a file in a folder that exists and has room."
        raise InputError(f"cannot write it ({error.strerror})", fix, file=output) from None
    finally:
        if not in_place:
            draft.unlink(missing_ok=True)


def check_output(output: Path | None, store: Path) -> None:
    if output and output.exists() and store.exists() and output.samefile(store):
        raise InputError("this is the store", "Name another file for the output.", file=output)


def table(rows: Sequence[Sequence[object]]) -> str:
    cells = [[visible(" ".join(str(cell).split())) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "".join("  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in cells)


def choice(value: str, choices: Sequence[str]) -> str:
    if value.lower() not in choices:
        raise InputError(f"there is no format '{value}'", f"Use one of: {', '.join(choices)}.")
    return value.lower()
