"""The blocks that a report is made of. They hold plain text, which each renderer escapes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace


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


def bullets(items: Sequence[str | Item]) -> list[Block]:
    return [Bullets(items)] if items else []


def section(title: str, body: Sequence[Block], note: str = "", level: int = 2) -> list[Block]:
    """Nothing, if the body is empty."""
    if not body:
        return []
    return [Heading(level, title), *([Paragraph(note)] if note else []), *body]
