"""Blocks as plain text, for a terminal or a pipe. Nothing is escaped but control characters."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len, chop_cells

from tooljudge.plaintext import one_line, printable
from tooljudge.report.document import (
    Block,
    Bullets,
    Command,
    Heading,
    Image,
    Paragraph,
    Ranking,
    Table,
    Warnings,
    as_cell,
)

WIDTH = 100
_COMMAND = re.compile(r"(?<=: )(?=tooljudge .*[^.]$)")


def to_text(blocks: Iterable[Block]) -> str:
    """A block that ends in a colon introduces the next, so no blank line follows it."""
    texts = ("\n".join(_lines(block)) for block in blocks)
    return (
        "".join(text + ("\n" if text.endswith(":") else "\n\n") for text in texts).rstrip() + "\n"
    )


def _lines(block: Block) -> list[str]:
    match block:
        case Heading(_, text):
            return _wrapped(text)
        case Paragraph(text, lead):
            return _wrapped(f"{lead} {text}")
        case Bullets(items):
            return [line for item in items for line in _wrapped(str(item), "- ")]
        case Warnings(items):
            return [line for item in items for line in _wrapped(f"Warning: {item}")]
        case Command(text):
            return [printable(text)]
        case Image(description, path):
            return _wrapped(f"{description}: {path}")
        case Ranking():
            return _ranking(block)
        case Table():
            return _table(block)


def _wrapped(text: str, bullet: str = "") -> list[str]:
    """A command at the end stays on one line, so that it can be copied."""
    prose, *command = _COMMAND.split(one_line(text), maxsplit=1)
    room, lines = WIDTH - len(bullet), list[str]()
    words = [part for word in prose.split() for part in chop_cells(word, room)]
    for word in [*words, *command]:
        if lines and cell_len(f"{lines[-1]} {word}") <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return [(" " * len(bullet) if at else bullet) + line for at, line in enumerate(lines)]


def _ranking(block: Ranking) -> list[str]:
    """One line for a model if any layout fits. Otherwise its name, whole, has a line to itself."""
    for rows in _layouts(block):
        if cell_len("".join(rows[0]).rstrip()) <= WIDTH:
            return ["".join(row).rstrip() for row in rows]
    indent = " " * cell_len(rows[0][0])
    for rows in _layouts(block):
        if cell_len(indent + "".join(rows[0][2:])) <= WIDTH:
            break
    pairs = (("".join(row[:2]), indent + "".join(row[2:])) for row in rows)
    return [line.rstrip() for pair in pairs for line in pair]


def _layouts(block: Ranking) -> Iterator[list[list[str]]]:
    """Padded cells, from the roomiest layout to the tightest."""
    given = [[as_cell(value) for value in row] for row in (block.header, *block.rows)]
    steps = [(block.spare[:count], True) for count in range(len(block.spare) + 1)]
    for dropped, has_details in [*steps, (block.spare, False)]:
        for gap in ("  ", " "):
            columns = []
            for at, column in enumerate(zip(*given, strict=True)):
                if column[0].text in dropped:
                    continue
                texts = [one_line(one.bracketed if has_details else one.text) for one in column]
                fills = [" " * (max(map(cell_len, texts)) - cell_len(text)) for text in texts]
                is_score = at >= len(block.header) - block.scores
                end = "" if at == len(block.header) - 1 else gap if is_score else "  "
                pairs = zip(texts, fills, strict=True)
                columns.append([(b + a if is_score else a + b) + end for a, b in pairs])
            yield [list(row) for row in zip(*columns, strict=True)]


def _table(block: Table) -> list[str]:
    from rich.console import Console
    from rich.table import Column
    from rich.table import Table as Grid
    from rich.text import Text

    def texts(row: Sequence[object]) -> list[Text]:
        return [Text(one_line(str(value))) for value in row]

    columns = (Column(title, overflow="fold") for title in texts(block.header))
    grid = Grid(*columns, box=None, pad_edge=False)
    for row in block.rows:
        grid.add_row(*texts([as_cell(value).bracketed for value in row]))
    out = io.StringIO()
    Console(file=out, width=WIDTH, color_system=None, force_jupyter=False).print(grid)
    return [line.rstrip() for line in out.getvalue().splitlines()]
