"""Blocks as GitHub Markdown, with tables aligned so that they also read well raw."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from rich.cells import cell_len

from tooljudge.plaintext import markdown_text, printable
from tooljudge.report.document import (
    Block,
    Bullets,
    Command,
    Heading,
    Image,
    Paragraph,
    Table,
    Warnings,
    as_cell,
    as_item,
)

_WIDEST_PADDING = 48


def to_markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(_block(block) for block in blocks) + "\n"


def _led(text: str, lead: str) -> str:
    opening = f"**{markdown_text(lead)}** " if lead else ""
    return f"{opening}{markdown_text(text)}".rstrip()


def _block(block: Block) -> str:
    match block:
        case Heading(level, text):
            return f"{'#' * level} {markdown_text(text)}"
        case Paragraph(text, lead):
            return _led(text, lead)
        case Bullets(items):
            return "\n".join(f"- {_led(one.text, one.lead)}" for one in map(as_item, items))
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
    given = (table.header, *table.rows)
    rows = [[markdown_text(as_cell(value).bracketed) for value in row] for row in given]
    widths = [
        max([3, *(width for width in map(cell_len, column) if width <= _WIDEST_PADDING)])
        for column in zip(*rows, strict=True)
    ]
    # The first column holds names, and an unpadded one would shift its whole row.
    widths[0] = max(3, *(cell_len(row[0]) for row in rows))
    rows.insert(1, ["-" * width for width in widths])
    padded = (
        [text + " " * (width - cell_len(text)) for text, width in zip(row, widths, strict=True)]
        for row in rows
    )
    return "\n".join(f"| {' | '.join(row)} |" for row in padded)
