"""Finds a quote in a message, though the screen lays it out differently from the judge's prompt."""

import re
from collections.abc import Mapping

Span = tuple[int, int]
_PIECE = re.compile(r"\\[nrt]|([^\W_])")


def locate(quote: str, text: str) -> Span | None:
    """Finds the quote exactly, or else by its letters and digits alone."""
    if not (quote := quote.strip()):
        return None
    # A whole word first, so that the value 4 is not found inside o-204.
    if whole := re.search(rf"(?<!\w){re.escape(quote)}(?!\w)", text):
        return whole.span()
    if (start := text.find(quote)) >= 0:
        return start, start + len(quote)
    (wanted, _), (letters, places) = _letters(quote), _letters(text)
    if not wanted or (start := letters.find(wanted)) < 0:
        return None
    return places[start], places[start + len(wanted) - 1] + 1


def locate_across(quote: str, texts: Mapping[int, str]) -> dict[int, Span]:
    """The share of the quote that each text holds."""
    found = locate(quote, "\n".join(texts.values()))
    spans, offset = {}, 0
    for key, text in texts.items():
        if found and found[0] < offset + len(text) and found[1] > offset:
            spans[key] = (max(found[0] - offset, 0), min(found[1] - offset, len(text)))
        offset += len(text) + 1
    return spans


def _letters(text: str) -> tuple[str, list[int]]:
    pieces = [piece for piece in _PIECE.finditer(text) if piece.group(1)]
    return "".join(piece.group().lower()[0] for piece in pieces), [p.start() for p in pieces]
