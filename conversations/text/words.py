"""Splits text into sentences and words."""

import re
import unicodedata
from collections.abc import Container

from sentencex import segment

from tooljudge.conversations.base.jsontext import storable

_TYPOGRAPHY = str.maketrans("‐‑‒–—−‘’“”", "------''\"\"")
_STEM_LENGTH = 4
_WORD = re.compile(r"[^\W_]{3,}")
# sentencex takes quadratic time on a line full of quotations, so a very long line is cut at spaces.
_LINE = re.compile(r".{1,4000}(?!\S)|.{1,4000}")


def fold(text: str) -> str:
    """Free text without its case, spacing and typography."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).casefold().split())


def sentences(text: str) -> list[str]:
    """A line break always ends a sentence, because replies are often lists without full stops."""
    lines = _LINE.findall(storable(text))
    found = (sentence.strip() for line in lines for sentence in segment("en", line))
    return [sentence for sentence in found if sentence]


def stems(text: str, stop_words: Container[str]) -> set[str]:
    """The start of each word that is no stop word, so that "booked" matches "booking"."""
    return {word[:_STEM_LENGTH] for word in _WORD.findall(fold(text)) if word not in stop_words}
