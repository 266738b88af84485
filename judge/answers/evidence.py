"""Finds a judge's quote in the message that it cites."""

import re
import unicodedata

MIN_QUOTE = 8
"""In letters and digits. A wide character, such as a Chinese one, counts as two."""

# What copying may change: spacing, the prose marker, kinds of quotation mark and JSON escapes.
_PIECE = re.compile(
    r"""(?P<noise>\\+[nrt]|[\s>\\"'“”‘’](?<!\\)|\\+(?!\\*u[0-9a-fA-F]{4}))"""
    r"|\\+u(?P<code>[0-9a-fA-F]{4})|.",
    re.DOTALL,
)
_SENTENCE_END = re.compile(r"[.!?…]\s|[。！？\n]")


def find_quote(quote: str, text: str) -> str | None:
    """The passage of `text` that `quote` copies, in the text's own spelling."""
    quote = quote.strip()
    if quote and quote in text:
        return quote
    wanted, _ = _essence(quote)
    essence, spans = _essence(text)
    start = essence.find(wanted) if wanted else -1
    if start < 0:
        return None
    return text[spans[start][0] : spans[start + len(wanted) - 1][1]]


def is_telling(quote: str, text: str) -> bool:
    """A short quote counts only as a whole sentence, name or value: "the" proves nothing."""
    letters = [character for character in quote if character.isalnum()]
    wide = sum(unicodedata.east_asian_width(character) == "W" for character in letters)
    if len(letters) + wide >= MIN_QUOTE:
        return True
    core = quote.strip("\"'> ")
    if not core:
        return False
    if any(line.strip("\"'> ") == core for line in text.splitlines()):
        return True
    if not letters:
        return False
    if any(letters == list(filter(str.isalnum, each)) for each in _SENTENCE_END.split(text)):
        return True
    name_or_value = f'"{core}"' in text or f" {core}(" in text or '":' in core
    is_number = len(core) > 1 and any(letter.isdigit() for letter in letters)
    alone = re.search(rf"(?<![#0-9A-Za-z]){re.escape(core)}(?![0-9A-Za-z])", text)
    return name_or_value or (is_number and alone is not None)


def _essence(text: str) -> tuple[str, list[tuple[int, int]]]:
    """The characters that a copy must keep, and where each stands."""
    pieces = [piece for piece in _PIECE.finditer(text) if not piece["noise"]]
    kept = (chr(int(piece["code"], 16)) if piece["code"] else piece[0] for piece in pieces)
    return "".join(kept), [piece.span() for piece in pieces]
