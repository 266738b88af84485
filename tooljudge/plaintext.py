"""Text for a terminal. It imports nothing heavy, as `--help` loads it."""

from collections.abc import Sequence


def visible(text: str) -> str:
    return "".join(
        one if one.isprintable() or one in "\n\t" else one.encode("unicode_escape").decode()
        for one in text
    )


def table(rows: Sequence[Sequence[object]]) -> str:
    cells = [[visible(" ".join(str(cell).split())) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "".join("  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in cells)
