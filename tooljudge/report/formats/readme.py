"""Refreshes the marked section of a README."""

import codecs
import html
import re
from collections import Counter
from pathlib import Path

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.files import write_whole
from tooljudge.plaintext import counted

START, END = "<!-- tooljudge:start -->", "<!-- tooljudge:end -->"
_MARKER = re.compile(r"<!--\s*tooljudge:(start|end)\s*-->", re.IGNORECASE)
_FENCE = re.compile(r" {0,3}(`{3,}(?=[^`]*$)|~{3,})(.*)")
# Not `read_text`: the file is written back, so its byte order and line ends must survive.
_ENCODINGS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


_CELL_BORDER = re.compile(r"(?<!\\)\|")
# What any release writes after a model's name: where its row came from, or that it was stopped.
_AFTER_NAME = re.compile(r"(?: \((?:run \d+|from [^()]*)\))?(?: §)?$")
_MOST_NAMES = 8


def update_readme(path: Path | str, markdown: str, *, force: bool = False) -> None:
    """Replaces what stands between the markers. Every other byte stays as it is.

    Without `force` it raises InputError if a model of the present table would be lost.
    """
    try:
        data = Path(path).read_bytes()
        encoding = _ENCODINGS.get(data[:2], "utf-8")
        errors = "surrogateescape" if encoding == "utf-8" else "surrogatepass"
        text = data.decode(encoding, errors)
        if (updated := _with_section(text, markdown, path, force)) != text:
            write_whole(Path(path), [updated], encoding, errors)
    except UnicodeError:
        raise InputError("Its text is damaged", "Save it as UTF-8.", file=path) from None
    except OSError as error:
        problem = f"Cannot update it: {error.strerror}"
        raise InputError(problem, "Name a README that you can write to.", file=path) from None


def _with_section(text: str, markdown: str, path: Path | str, force: bool) -> str:
    lines = text.split("\n")
    markers = _markers(lines)
    if [kind for kind, _ in markers] != ["start", "end"]:
        found = ", ".join(f"{kind} on line {index + 1}" for kind, index in markers)
        raise InputError(
            f"Its markers do not make one section ({found})" if found else "It has no markers",
            f"Put one line {START} and, below it, one line {END} where the report belongs.",
            file=path,
        )
    (_, start), (_, end) = markers
    if not force:
        _check_nothing_lost(_models(lines[start + 1 : end]), _models(markdown.split("\n")), path)
    ending = "\r" if lines[start].endswith("\r") else ""
    body = [line + ending for line in ("", *markdown.strip("\n").split("\n"), "")]
    return "\n".join([*lines[: start + 1], *body, *lines[end:]])


def _check_nothing_lost(old: Counter[str], new: Counter[str], path: Path | str) -> None:
    if lost := list(old - new):
        names = ", ".join(lost[:_MOST_NAMES]) + (", …" if lost[_MOST_NAMES:] else "")
        raise InputError(
            f"Its table has {counted(old.total(), 'model')}, and this report has {new.total()}. "
            f"It would lose {names}",
            "Name every run and export, as in: tooljudge report 1 2 --readme FILE. "
            "To replace the table anyway, add --force.",
            file=path,
        )


def _models(lines: list[str]) -> Counter[str]:
    """The names in the first table that has a column for models. Editors may realign it."""
    found: Counter[str] = Counter()
    column = None
    for line in lines:
        cells = [cell.strip() for cell in _CELL_BORDER.split(line.strip().removeprefix("|"))]
        if column is None:
            column = cells.index("Model") if "Model" in cells and len(cells) > 1 else None
        elif len(cells) <= max(column, 1):
            break
        elif name := html.unescape(re.sub(r"[\\`*]", "", cells[column])).strip("-: "):
            found[_AFTER_NAME.sub("", name, count=1)] += 1
    return found


def _markers(lines: list[str]) -> list[tuple[str, int]]:
    """The markers on a line of their own. One in a code block is an example, and is skipped."""
    markers = []
    fence = ""
    for index, line in enumerate(lines):
        line = line.removeprefix("\ufeff")
        if found := _FENCE.match(line):
            ticks, rest = found.groups()
            if not fence:
                fence = ticks
            elif ticks.startswith(fence) and not rest.strip():
                fence = ""
        elif not fence and (found := _MARKER.fullmatch(line.strip())):
            markers.append((found.group(1).lower(), index))
    return markers
