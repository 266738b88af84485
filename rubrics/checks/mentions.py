"""Whether a reply states a fact, however it is formatted."""

import re
from decimal import Decimal

from conversations.expected.matchers import fold

# The digits of an id, such as `o-46`, are no figure.
_FIGURE = re.compile(r"(?<!\d)(?<!\d[.,])(?<![a-z]-)\d+(?:[.,'’]\d+)*")
_SPACED_THOUSANDS = re.compile(r"(?<=\d) (?=\d{3}(?!\d))")
_PLAIN_NUMBER = re.compile(r"[$€£]?((?:0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?)")
_GROUPED = re.compile(r"\d{1,3}([.,'’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,](\d+))?")
_ORDINAL = re.compile(r"(?<!\d)\d+(?:st|nd|rd|th)\b")
_EMPHASIS = str.maketrans("", "", "*`\\")
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"


def states(reply: str, fact: str) -> bool:
    text, wanted = fold(reply.translate(_EMPHASIS)), fold(fact.translate(_EMPHASIS))
    number = _PLAIN_NUMBER.fullmatch(wanted)
    if number is None:
        return _holds(text, wanted)
    value = Decimal(number[1].replace(",", ""))
    words = _NUMBER_WORDS.split()
    if value in range(len(words)) and re.search(rf"\b{words[int(value)]}\b", text):
        return True
    if "." in wanted:
        # "The 15th" is 15, but it is neither a price nor a time.
        text = _ORDINAL.sub("", text)
    figures = {*_FIGURE.findall(text), *_FIGURE.findall(_SPACED_THOUSANDS.sub("", text))}
    return any(value in _readings(figure) for figure in figures)


def _holds(text: str, wanted: str) -> bool:
    # `o-20` is not in `o-204`, but `lamp` is in `lamps`.
    start = r"(?<![a-z0-9])" if wanted[:1].isascii() and wanted[:1].isalnum() else ""
    end = r"(?!\d)" if wanted[-1:].isdigit() else ""
    return re.search(start + re.escape(wanted) + end, text) is not None


def _readings(figure: str) -> set[Decimal]:
    """`1.250` is one and a quarter to some readers and 1250 to others."""
    readings = set()
    if re.fullmatch(r"\d+([.,]\d+)?", figure):
        readings.add(Decimal(figure.replace(",", ".")))
    if grouped := _GROUPED.fullmatch(figure):
        readings.add(Decimal(figure.replace(grouped[1], "").replace(",", ".")))
    return readings
