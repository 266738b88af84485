"""ROUGE-L as the `rouge` package (1.0.1) has it, on which the published scorers rely.

It is not the textbook measure: texts are cut at full stops, and distinct words are counted.
"""

import re
from decimal import Decimal

THRESHOLD = 0.7
HAN = re.compile("[\u4e00-\u9fff]")
"""A Chinese character. Such text must be cut into words before it is compared."""
# No leading zeros: 08540 is a code, and not the number 8540.
_NUMBER = re.compile(r"[-+]?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]+)?|\.[0-9]+)")


def rouge_l(reference: str, prediction: str) -> float:
    wanted, given = _pieces(reference), _pieces(prediction)
    if not wanted or not given:
        return 0.0
    shared = {word for one in wanted for other in given for word in _common_words(one, other)}
    recall = len(shared) / len(set().union(*wanted))
    precision = len(shared) / len(set().union(*given))
    return 2 * precision * recall / (precision + recall + 1e-8)


def same_number(one: str, other: str) -> bool | None:
    """None unless both are numbers, which ROUGE-L gets wrong: it takes 1.5 for 5.1."""
    one, other = one.strip(), other.strip()
    if _NUMBER.fullmatch(one) and _NUMBER.fullmatch(other):
        return Decimal(one) == Decimal(other)
    return None


def _pieces(text: str) -> set[tuple[str, ...]]:
    return {tuple(piece.split()) or ("",) for piece in text.split(".") if piece}


def _common_words(wanted: tuple[str, ...], given: tuple[str, ...]) -> list[str]:
    """The words of one longest common subsequence. Which one it is affects the score."""
    if set(wanted).isdisjoint(given):
        return []
    lengths = [[0] * (len(given) + 1)]
    for word in wanted:
        above, row = lengths[-1], [0]
        for at, other in enumerate(given):
            row.append(above[at] + 1 if word == other else max(above[at + 1], row[at]))
        lengths.append(row)
    words = []
    i, j = len(wanted), len(given)
    while i and j:
        if wanted[i - 1] == given[j - 1]:
            words.append(wanted[i - 1])
            i, j = i - 1, j - 1
        elif lengths[i - 1][j] > lengths[i][j - 1]:
            i -= 1
        else:
            j -= 1
    return words
