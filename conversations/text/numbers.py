"""The numbers that a text states, in digits or in English words."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "lakh": 10**5, "million": 10**6}
_SCALES |= {"crore": 10**7, "billion": 10**9, "trillion": 10**12, "万": 10**4, "亿": 10**8}
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9}

_DIGIT = "|".join(_SMALL.split()[:10])
_UNDER_100 = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[ -](?:{_DIGIT}))?|{_SMALL.replace(' ', '|')})\b"
_SCALE = rf"(?:{'|'.join(_SCALES)})(?![a-z])"
_SPELLED = (
    rf"\b(?:{_UNDER_100}|a(?= {_SCALE}))(?:[ -]{_SCALE}(?:(?:,| and)? {_UNDER_100})?){{0,9}}"
    rf"(?: point(?: (?:{_DIGIT})\b)+)?(?![ -](?:first|third|fourth|fifth|sixth|\w+nth|eighth)s?\b)"
)
_CURRENCY = r"[$€£¥₹]|(?:usd|eur|gbp|chf|jpy|inr|rs\.?) ?"
_NUMBER = re.compile(
    rf"(?P<sign>(?:(?<![a-z\d_%°$€£)-])-|\b(?:minus|negative) )(?:{_CURRENCY})?|"
    rf"(?<!\d)(?:{_CURRENCY})-\$?|\b(?:{_CURRENCY}|x))?"
    rf"(?:(?P<words>(?>{_SPELLED}))|(?P<digits>(?:[1-9]\d{{0,2}}(?: \d{{3}})+(?!\d)|\d+"
    r"|(?<![\w.])\.\d+)(?:[.,']\d+)*)(?:(?:e| ?[x×] ?10\^)(?P<power>[+-]?\d\d?)\b)?)"
    rf"(?P<half> and a half)?(?: ?(?P<scale>{_SCALE})|(?P<short>bn|mn|[kmb])\b)?"
)
_CENTS = re.compile(
    rf" (?:dollar|euro|pound)s?,?(?: and)? (?P<cents>\d\d?|{_UNDER_100}) (?:cents?|pence)\b"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,' ])(?:\d\d\1)*\d{3}(?:\1\d{3})*(?:(?!\1)[.,](\d+))?")
_IN_AN_ID = re.compile(r"(?<![a-z\d°])[a-z]+(?:\d[a-z\d]*)?[-_]?$|\^-?$")
_TOP_OF_SCALE = re.compile(r"(?<![\d.])\d\.\d\d?(?: ?/ ?| out of )$")
"""As the 5 in "4.5/5"."""
_PRONOUN = re.compile(r"\b(?:no|which|this|that|the|any|each|every|some|another|other|new) $")
_BELOW_BEFORE = re.compile(
    r"\b(?:overdrawn|overdraft|owes?|owing|deficit|loss|lost|debit(?:ed)?|down|fell|fallen|"
    r"drop(?:ped)?|decreased?|declined?|reduced|short)(?: by| of)? \(?\W?$"
)
_BELOW_AFTER = re.compile(
    r"(?: ?\S+){0,2} (?:(?P<surely>below (?:zero|freezing))|overdrawn|in the red|lower|fewer|less"
    r"|loss|deficit|decrease|drop)\b"
)


class Number(NamedTuple):
    values: set[Decimal]
    """`1.250` is one and a quarter to some readers and 1250 to others."""
    start: int
    end: int
    scale: str = ""
    """The word, such as "million", that multiplied it."""


def numbers_in(text: str) -> Iterator[Number]:
    """Expects text that has been through `fold`. Skips the digits of an id such as `o-46`."""
    read_to = 0
    for found in _NUMBER.finditer(text):
        start, end = found.span()
        if start < read_to:
            continue
        before, after = text[max(0, start - 30) : start], text[end : end + 40]
        if found["digits"] and not found["sign"] and _IN_AN_ID.search(before):
            continue
        if found[0] == "one" and (_PRONOUN.search(before) or re.match(" (moment|of)\\b", after)):
            continue
        if found[0] == "zero" and before.endswith("below "):
            continue
        if _TOP_OF_SCALE.search(before):
            continue
        values = {_from_words(found["words"])} if found["words"] else _readings(found["digits"])
        half = Decimal("0.5") if found["half"] else 0
        factor = _SCALES.get(found["scale"], 1) * Decimal(10) ** int(found["power"] or 0)
        values = {(value + half) * factor for value in values}
        if found["short"]:
            # `5m` may be metres as well, unless it is money.
            scaled = {value * _SHORT_SCALES[found["short"]] for value in values}
            values = (
                scaled if re.search(_CURRENCY, found["sign"] or before[-1:]) else values | scaled
            )
        if coins := _CENTS.match(text, end):
            cents, read_to = coins["cents"], coins.end()
            fraction = (Decimal(cents) if cents.isdigit() else _from_words(cents)) / 100
            values, after = {value + fraction for value in values}, text[read_to : read_to + 40]
        below, negated = _BELOW_AFTER.match(after), {-value for value in values}
        in_brackets = re.search(r"\([$€£]$", before) and after.startswith(")")
        if re.search("-|minus|negative", found["sign"] or "") or (below and below["surely"]):
            values = negated
        elif below or in_brackets or _BELOW_BEFORE.search(before):
            values |= negated
        yield Number(values, start, end, found["scale"] or "")


def without_scale(number: Number) -> set[Decimal]:
    return {value / _SCALES.get(number.scale, 1) for value in number.values}


def _readings(digits: str) -> set[Decimal]:
    readings = set()
    # Nobody writes 250 as `250,000`.
    if re.fullmatch(r"\d*[.,]?\d+", digits) and not re.fullmatch(r"[1-9]\d*,\d\d0", digits):
        readings.add(Decimal(digits.replace(",", ".")))
    if grouped := _GROUPED.fullmatch(digits):
        readings.add(Decimal(digits.replace(grouped[1], "").replace(",", ".")))
    if not readings and re.fullmatch(r"[\d,]+", digits):
        return {Decimal(listed) for listed in digits.split(",")}
    return readings


def _from_words(words: str) -> Decimal:
    whole, _, fraction = words.partition(" point ")
    total = group = 0
    for word in re.findall("[a-z]+", whole):
        group += NUMBER_WORDS.get(word, word == "a")
        group *= _SCALES.get(word, 1)
        if _SCALES.get(word, 1) > 100:
            total, group = total + group, 0
    return Decimal(
        f"{total + group}.{''.join(str(NUMBER_WORDS[word]) for word in fraction.split())}"
    )
