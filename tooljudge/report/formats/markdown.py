"""Blocks as GitHub Markdown, with tables aligned so that they also read well raw."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from rich.cells import cell_len

from tooljudge.plaintext import markdown_text, one_line, printable
from tooljudge.report.document import (
    Block,
    Bullets,
    Command,
    Heading,
    Image,
    Paragraph,
    Table,
    Warnings,
    aligned,
    as_cell,
)

_WIDEST_PADDING = 48
_TERMINAL = 80
_NARROW = _TERMINAL - 2
"""The width leaves two columns for a bullet."""


def to_markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(_block(block) for block in blocks) + "\n"


def to_narrow_markdown(blocks: Iterable[Block]) -> str:
    """Within a terminal's 80 columns. A table's second column holds names."""
    return "\n\n".join(_narrow(block) for block in blocks) + "\n"


def _narrow(block: Block) -> str:
    match block:
        case Paragraph(text, lead):
            if cell_len(lead) > _NARROW - 4:
                return f"**{markdown_text(lead)}**\n" + "\n".join(_wrapped(text))
            opening = f"**{markdown_text(lead)}** " if lead else ""
            return opening + "\n".join(_wrapped(text, cell_len(opening)))
        case Bullets(items):
            return "\n".join("- " + "\n  ".join(_wrapped(item)) for item in items)
        case Table():
            lines = (line for row in aligned(block, _TERMINAL) for line in row)
            return "\n".join(["```", *lines, "```"])
    return _block(block)


def _wrapped(text: str, indent: int = 0) -> list[str]:
    """Each line is escaped by itself, as any may start a block. No break comes before `37)`."""
    lines: list[list[str]] = [[]]
    for word in re.split(r" (?!-|\d+[.)](?: |$))", one_line(text)):
        taken = indent if len(lines) == 1 else 0
        is_full = taken + cell_len(markdown_text(" ".join([*lines[-1], word]))) > _NARROW
        if is_full and (lines[-1] or taken):
            lines.append([])
        lines[-1].append(word)
    return [markdown_text(" ".join(words)) for words in lines]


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
