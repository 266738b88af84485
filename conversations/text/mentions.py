"""Whether a reply states a fact, however it is formatted."""

import re
from datetime import time

from tooljudge.conversations.text.dates import Moment, moments_in, read_moment, respelled
from tooljudge.conversations.text.months import with_english_months
from tooljudge.conversations.text.numbers import Number, numbers_in, without_scale
from tooljudge.conversations.text.words import fold

_MARKUP = (
    (r"\\(?:text\w*|math\w+|boxed|num|operatorname)\s*\{((?:[^{}]|\{[^{}]*\})*)\}", r"\1"),
    (r"\{([,.:])\}", r"\1"),
    (r"\^\{?\\circ\}?", "°"),
    (r"\^\{([+-]?\d+)\}", r"^\1"),
    (r"\\(?:times|cdot)", "×"),
    (r"\\[dt]?frac\{(\d+)\}\{(\d+)\}", r"\1/\2"),
    (r"(?<=\d,)\\!", ""),
    (r"\\[,;: ()\[\]]|\\(?:approx|sim|quad|left|right)\b|~", " "),
    (r"[*`\\]", ""),
    (r"(?<=\d)[²³]", ""),
    (r"(?<!\d )(?<!\d)− (?=\W?\d)", "-"),
    (r"\bhalf a (?=[mb]illion)", "0.5 "),
    (r"(?<=\d) ?(?:%|per ?cent\b)", "%"),
    (r"(?<=\d) ?(?:°|degrees?\b)(?: ?([CF])(?:elsius|ahrenheit)?\b)?", r"°\1"),
    # `fold` would turn the dash into a minus sign, and the gaps into thousands separators.
    (r"—(?=\W?\d)|(?<=\d)(?:[\n\t]|\s{2,})(?=\d)", " ; "),
)
_UNMARK = [(re.compile(pattern, re.IGNORECASE), plain) for pattern, plain in _MARKUP]
_MARKER = re.compile(
    r"(?P<line>^[ \t>#_-]*)?(?<![^\s_])(?<![:=] )\(?(?P<number>\d\d?)[.)]_*(?=[ \t]+\S)"
    r"|\b(?:step|option) \d\d?(?=[:.)])|(?<=\S)\[\d\d?\]",
    re.MULTILINE | re.IGNORECASE,
)
_NUMBERED_TABLE = re.compile(r"^ *\| *(?:#|no\.?|) *\|.*(?:\n *\|.*)+", re.M | re.I)
_ROW_NUMBER = re.compile(r"^ *\| *(\d\d?)\.? *(?=\|)", re.MULTILINE)
_PARTS_OF_MOMENTS = re.compile(
    r"\d\d?(?::\d\d)+|(?<=\d{4})[-/.]\d+[-/.]\d+t?|(?<!\d)\d\d?[-/.]\d\d?[-/.]"
)
_LAST_AFTERNOON_HOUR = 7


def states(reply: str, fact: str, source: str = "") -> bool:
    """`source` is where the fact came from. A reply may keep what the fact's author left off:
    the sign of a debit, the "pm" of a time, or the "million" of a number.
    """
    wanted = _plain(fact)
    if moment := read_moment(wanted):
        text = _plain(reply, listed=True, dated=moment.day is not None)
        return _states_moment(text, moment, wanted, source)
    text = _plain(reply, listed=True)
    number = next(numbers_in(wanted), None)
    unit = wanted[number.end :].strip() if number else ""
    is_quantity = number and wanted[: number.start] in "$€£" and not re.search(r"\d|^-", unit)
    if not number or not is_quantity or re.match(r"0\d", wanted) or not number.values:
        return _holds(text, wanted)
    if re.search(r"\d-?[a-z_]", wanted):
        # `22B` may be a seat, and `7kg` a weight.
        is_measure = bool(unit) and _states_quantity(text, number, unit, "." in wanted, source)
        return is_measure or _holds(text, wanted)
    return _states_quantity(text, number, unit, "." in wanted, source)


def _plain(text: str, listed: bool = False, dated: bool = False) -> str:
    for pattern, plain in _UNMARK:
        text = pattern.sub(plain, text)
    if dated:
        # This comes first, or the day of "1. März" would be taken for the marker of a list.
        text = with_english_months(text)
    return respelled(fold(without_markers(text) if listed else text))


def without_markers(text: str) -> str:
    """Without the numbers of a list's items and of a table's rows.

    A number is a list's marker if it is one of a series, or a 1 that opens a line.
    """
    text = _NUMBERED_TABLE.sub(_without_row_numbers, text)
    numbers = {int(found["number"]) for found in _MARKER.finditer(text) if found["number"]}

    def replacement(found: re.Match[str]) -> str:
        if found["number"] is None:
            return " "
        number = int(found["number"])
        if found["line"] is not None:
            is_marker = number == 1 or not numbers.isdisjoint((number - 1, number + 1))
        else:
            is_marker = numbers >= set(range(1, max(number, 2) + 1))
        return " " if is_marker else found[0]

    # The first marker of a list within a line follows a colon, as an answer may.
    numbers |= {1} if re.search(r": \(?1[.)] \S", text) else set()
    text = _MARKER.sub(replacement, text)
    return re.sub(r": \(?1[.)](?= \S)", ": ", text) if {1, 2} <= numbers else text


def _without_row_numbers(table: re.Match[str]) -> str:
    """A `#` column that does not count from 1 holds ids."""
    numbers = list(map(int, _ROW_NUMBER.findall(table[0])))
    counts = numbers == list(range(1, len(numbers) + 1))
    return _ROW_NUMBER.sub("| ", table[0]) if counts else table[0]


def _holds(text: str, wanted: str) -> bool:
    # `o-20` is not in `o-204`, nor `v1.2` in `v1.2.3`, but `lamp` is in `lamps`.
    start = r"(?<![a-z0-9])" if wanted[:1].isascii() and wanted[:1].isalnum() else ""
    start += r"(?<!\d[.,])" if wanted[:1].isdigit() else ""
    end = r"(?![.,]?\d)" if wanted[-1:].isdigit() else ""
    return re.search(start + re.escape(wanted) + end, text) is not None


def _states_quantity(text: str, wanted: Number, unit: str, has_point: bool, source: str) -> bool:
    # The author's `1,250` has a thousands mark, and the author's `1.250` a decimal point.
    value = (min if has_point else max)(wanted.values, key=abs)
    if has_point:
        # "The 15th" is 15, but it is neither a price nor a time.
        text = re.sub(r"(?<!\d)\d+(?:st|nd|rd|th)\b", "", text)
    for number in numbers_in(text := without_moments(text)):
        if not text[number.end : number.end + len(unit) + 3].lstrip(" -").startswith(unit):
            continue
        if value in number.values:
            return True
        if value > 0 and -value in number.values and states(source, f"-{value}"):
            return True
        if number.scale and value in without_scale(number) and number.scale in source.lower():
            return True
    return False


def without_moments(text: str) -> str:
    """Removes times and numeric dates, except the year, so their parts are not read as numbers."""
    pieces, end = [], 0
    for found, readings in moments_in(text):
        if readings:
            pieces += [text[end : found.start()], _PARTS_OF_MOMENTS.sub(" ", found[0])]
            end = found.end()
    return "".join([*pieces, text[end:]])


def _states_moment(text: str, wanted: Moment, written: str, source: str) -> bool:
    stated = [
        (found["clock"] or found["alone"] or "", moment)
        for found, readings in moments_in(text)
        for moment in readings
    ]
    moments = [moment for _, moment in stated]
    if wanted.clock and any(wanted.same_as(moment) for moment in moments):
        return True
    has_day = wanted.day is None or any(map(wanted.shares_day, moments))
    if wanted.clock is None or (wanted.day and wanted.clock == time() and has_day):
        return has_day
    clocks = _clocks(written, wanted.clock)
    if (in_the_evening := read_moment(f"{written} pm")) and f"{written} pm" in _plain(source):
        clocks.add(in_the_evening.clock)
    return has_day and any(
        moment.clock
        and not clocks.isdisjoint(_clocks(spelling, moment.clock))
        and (wanted.day is None or moment.day in (None, wanted.day))
        and len({moment.offset, wanted.offset} - {None}) < 2
        for spelling, moment in stated
    )


def _clocks(written: str, clock: time) -> set[time | None]:
    """A bare `3:30`, unlike `03:30`, is as likely in the afternoon."""
    is_bare = re.fullmatch(r"\d:\d\d", written) and 1 <= clock.hour <= _LAST_AFTERNOON_HOUR
    return {clock, clock.replace(hour=clock.hour + 12)} if is_bare else {clock}
