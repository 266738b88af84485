"""Blocks as GitHub Markdown, with tables aligned so that they also read well raw."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import TypeVar
from urllib.parse import quote

from conversations.base.errors import InputError
from conversations.base.record import Record
from tooljudge.report.document import (
    Block,
    Bullets,
    Cell,
    Command,
    Heading,
    Image,
    Paragraph,
    Table,
    Warnings,
    as_cell,
)
from tooljudge.report.escaping import json_text, markdown_text, printable

R = TypeVar("R", bound=Record)
_WIDEST_PADDING = 48


def to_markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(_block(block) for block in blocks) + "\n"


def markdown_or_json(record: R, page: Callable[[R], list[Block]], format: str, what: str) -> str:
    if format.lower() == "json":
        return json_text(record)
    if format.lower() == "md":
        return to_markdown(page(record))
    raise InputError(f"{what} has no format {format!r}", "Choose md or json.")


def _block(block: Block) -> str:
    match block:
        case Heading(level, text):
            return f"{'#' * level} {markdown_text(text)}"
        case Paragraph(text, lead):
            opening = f"**{markdown_text(lead)}** " if lead else ""
            return f"{opening}{markdown_text(text)}".rstrip()
        case Bullets(items):
            return "\n".join(f"- {markdown_text(item)}" for item in items)
        case Warnings(items):
            return "\n>\n".join(f"> **Warning:** {markdown_text(item)}" for item in items)
        case Command(text):
            fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
            return f"{fence}sh\n{printable(text)}\n{fence}"
        case Image(description, path):
            return f"![{markdown_text(description)}]({quote(path)})"
        case Table():
            return _table(block)


def _table(table: Table) -> str:
    rows = [[_cell(as_cell(value)) for value in row] for row in (table.header, *table.rows)]
    widths = [
        max([3, *(width for width in map(_width, column) if width <= _WIDEST_PADDING)])
        for column in zip(*rows, strict=True)
    ]
    # The first column holds names, and an unpadded one would shift its whole row.
    widths[0] = max(3, *(_width(row[0]) for row in rows))
    rows.insert(1, ["-" * width for width in widths])
    padded = (
        [text + " " * (width - _width(text)) for text, width in zip(row, widths, strict=True)]
        for row in rows
    )
    return "\n".join(f"| {' | '.join(row)} |" for row in padded)


def _cell(cell: Cell) -> str:
    return markdown_text(f"{cell.text} ({cell.detail})" if cell.detail else cell.text)


def _width(text: str) -> int:
    """In a terminal's columns."""
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.combining(char) else 2 if unicodedata.east_asian_width(char) in "WF" else 1
        for char in text
    )
