"""The blocks that a report is made of. They hold plain text, which each renderer escapes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rich.cells import cell_len, set_cell_size

from tooljudge.plaintext import one_line


@dataclass(frozen=True)
class Heading:
    level: int
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    lead: str = ""
    """Bold words that open it."""


@dataclass(frozen=True)
class Item:
    text: str
    lead: str = ""
    """Bold words that open it."""
    anchor: str = ""
    """What it opens in the HTML report."""

    def __str__(self) -> str:
        return f"{self.lead} {self.text}".strip()


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str | Item]


@dataclass(frozen=True)
class Warnings:
    items: Sequence[str]


@dataclass(frozen=True)
class Command:
    text: str


@dataclass(frozen=True)
class Image:
    description: str
    path: str


@dataclass(frozen=True)
class Cell:
    text: str
    detail: str = ""
    """Text that is shown smaller or in brackets, usually an interval."""
    anchor: str = ""
    """What the cell opens in the HTML report."""
    score: float | None = None
    """Shades the cell in the HTML report."""

    @property
    def bracketed(self) -> str:
        return f"{self.text} ({self.detail})" if self.detail else self.text

    def noting(self, note: str) -> "Cell":
        return replace(self, detail=f"{self.detail}; {note}" if self.detail else note)


Row = Sequence[str | Cell]


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Row]


@dataclass(frozen=True)
class Ranking(Table):
    """A table for a terminal, whose second column is a name that is never cut."""

    scores: int = 0
    """How many of the last columns hold scores."""
    spare: Sequence[str] = ()
    """The columns to give up for room, in that order."""


Block = Heading | Paragraph | Bullets | Warnings | Command | Image | Table


def as_cell(value: str | Cell) -> Cell:
    return Cell(value) if isinstance(value, str) else value


def as_item(value: str | Item) -> Item:
    return Item(value) if isinstance(value, str) else value


def table(header: Sequence[str], rows: Sequence[Row], keys: int = 1) -> list[Block]:
    """A table without its empty columns, or nothing if only the first `keys` would be left."""
    kept = [i for i in range(len(header)) if any(as_cell(row[i]).text for row in rows)]
    if not any(i >= keys for i in kept):
        return []
    return [Table([header[i] for i in kept], [[row[i] for i in kept] for row in rows])]


def aligned(block: Table, width: int) -> list[list[str]]:
    """The lines of the header and of each row, whose second cell is a name and is never cut.

    To fit the width, cells first lose their details, and then move to a line below the name.
    """
    given = [[as_cell(value) for value in row] for row in (block.header, *block.rows)]

    def padded(detailed: int) -> list[list[str]]:
        rows = [
            [one_line(one.bracketed if at < detailed else one.text) for at, one in enumerate(row)]
            for row in given
        ]
        widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
        return [list(map(set_cell_size, row, widths)) for row in rows]

    for rows in (full := padded(len(block.header)), padded(2)):
        if cell_len("  ".join(rows[0])) <= width:
            return [["  ".join(row).rstrip()] for row in rows]
    indent = " " * (cell_len(full[0][0]) + 4)
    return [["  ".join(row[:2]).rstrip(), indent + "  ".join(row[2:]).rstrip()] for row in full]


def bullets(items: Sequence[str | Item]) -> list[Block]:
    return [Bullets(items)] if items else []


def section(title: str, body: Sequence[Block], note: str = "", level: int = 2) -> list[Block]:
    """Nothing, if the body is empty."""
    if not body:
        return []
    return [Heading(level, title), *([Paragraph(note)] if note else []), *body]
