"""Folds text, and splits it into sentences."""

import re
import unicodedata

from sentencex import segment

from tooljudge.conversations.base.jsontext import storable

_TYPOGRAPHY = str.maketrans("‐‑‒–—−‘’“”", "------''\"\"")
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
