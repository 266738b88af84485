"""Keeps text from models and users as text, wherever it is shown. `--help` loads it."""

import json
import re
from collections.abc import Sequence
from datetime import timedelta

# Controls, marks that reorder or break lines, and the code points that XML forbids.
_HIDDEN = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_MARKUP = re.compile(
    r"[\\`*\[\]|~$]"
    r"|(?<![^\W_])_|_(?![^\W_])"  # An underscore inside a word is never emphasis.
    r"|:(?=//)|(?<=www)\."  # These make bare addresses into links.
    r"|^[#=]|^[+-](?=[\s-]|$)|(?<=\s)#(?=#*$)",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"\b([a-z]{2,8}://(?:\[[\da-f:]+\])?[\w.:/@%?=&#+~-]*[\w/])", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"^(\d{1,9})([.)])(?=\s|$)")
_BEYOND_ASCII = re.compile(r"[^\x00-\x7e]")
_ENTITY = re.compile(r"&(?=#?\w{1,32};)")


def printable(text: str) -> str:
    """Makes control and escape characters visible. Newlines and tabs stay."""
    return _HIDDEN.sub(_spelled, text.replace("\r\n", "\n"))


def _spelled(match: re.Match[str]) -> str:
    code = ord(match.group())
    return f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}"


def visible(text: str) -> str:
    """Stricter than `printable`, as bad input may be caused by a zero-width or no-break space."""
    return "".join(
        one if one.isprintable() or one in "\n\t" else one.encode("unicode_escape").decode()
        for one in text
    )


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1].rstrip()}…"


def short_digest(digest: str | None) -> str:
    return (digest or "").removeprefix("sha256:")[:12]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(words: Sequence[str], joint: str = "and") -> str:
    return f" {joint} ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def percent(share: float) -> str:
    return f"{whole_percent(share)}%"


def whole_percent(share: float) -> str:
    """Never rounds to 0% or 100%."""
    text = f"{share * 100:.0f}"
    if text in ("0", "100") and 1e-6 < share < 1 - 1e-6:
        return f"{min(max(share * 100, 0.1), 99.9):.1f}"
    return text


def markdown_text(text: str) -> str:
    """One line that Markdown shows as it is, in a table cell or at the start of a block."""
    # An address is written as code, so that it is not a link but can still be copied.
    pieces = enumerate(_ADDRESS.split(one_line(text)))
    return "".join(f"`{piece}`" if at % 2 else _escaped(piece) for at, piece in pieces)


def _escaped(text: str) -> str:
    text = _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))
    return _ENTITY.sub("&amp;", text).replace("<", "&lt;").replace(">", "&gt;")


def csv_text(text: str) -> str:
    """A cell that no spreadsheet takes for a formula."""
    text = one_line(text)
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text


def json_text(document: str) -> str:
    """JSON lets some control characters stand in a string, and a terminal would act on them."""
    return _BEYOND_ASCII.sub(
        lambda found: found[0] if found[0].isprintable() else json.dumps(found[0])[1:-1],
        document + "\n",
    )


def table(rows: Sequence[Sequence[object]]) -> str:
    cells = [[visible(" ".join(str(cell).split())) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "".join("  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in cells)


def clock(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))
