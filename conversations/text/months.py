"""Dates whose month is named in another language, rewritten for the readers of English ones."""

import re
import unicodedata
from functools import cache

# Croatian is left out, since its "listopada" is October, and in Polish and Czech it is November.
_LANGUAGES = "en es pt fr de de_AT it nl pl cs ro hu sv da nb fi el ru uk tr id ar he hi"
_DAY = r"(?P<day>[12]\d|3[01]|0?[1-9])(?!\d)"
_NAME = r"(?P<name>[^\s\d.,;:!?()\[\]{}<>'’\"“”«»/|*_।،–—-]{3,15}+)"
_YEAR = r"(?P<year>[12]\d{3})(?!\d)"
_THEN_YEAR = rf"(?:\.?,?(?: |-)(?:del? )?{_YEAR})?"
_FORMS = [
    re.compile(rf"(?<![a-z\d])(?<!\d[.,:]){form}".replace(" ", r"[ \xa0\u202f]"), re.IGNORECASE)
    for form in (
        rf"{_YEAR}\. {_NAME}\.? {_DAY}",
        rf"{_DAY}(?:(?:\.?[º°ª]|er|-?го|:[ae])? (?:de )?|\. ?|-){_NAME}{_THEN_YEAR}",
        rf"{_NAME}\.? {_DAY}\.?,? {_YEAR}",
    )
]
_NUMBERED = [
    re.compile(rf"(?<!\d){form}", re.IGNORECASE)
    for form in (
        rf"(?:{_YEAR} ?[年년] ?)?(?P<month>1[0-2]|0?[1-9]) ?[月월] ?{_DAY} ?[日号일]",
        rf"{_DAY} tháng (?P<month>1[0-2]|0?[1-9])(?!\d)(?:,? (?:năm )?{_YEAR})?",
    )
]
_ENGLISH = "jan feb mar apr may jun jul aug sep oct nov dec"


def with_english_months(text: str) -> str:
    """As "11 mar 2026" for "11. März 2026". An English date keeps its value."""
    for form in _NUMBERED:
        text = form.sub(lambda found: f" {_english(found, int(found['month']))} ", text)
    for form in _FORMS:
        text = form.sub(_translated, text)
    return text


def _translated(found: re.Match[str]) -> str:
    name = _key(found["name"])
    if name in _ENGLISH.split() and not found["year"]:
        # This may be a numbered list, as in "1. May I help?".
        return found[0]
    full, short = month_names()
    # A short name is often a word too, as in "3 out of 5" and "2 set", so it needs a year.
    month = full.get(name) or (short.get(name) if found["year"] else None)
    return _english(found, month) if month else found[0]


def _english(found: re.Match[str], month: int) -> str:
    return f"{found['day']} {_ENGLISH.split()[month - 1]} {found['year'] or ''}".rstrip()


def _key(name: str) -> str:
    """People leave accents off."""
    letters = unicodedata.normalize("NFKD", name.casefold().replace("ı", "i"))
    return "".join(one for one in letters if not unicodedata.combining(one)).rstrip(".॰׳")


@cache
def month_names() -> tuple[dict[str, int], dict[str, int]]:
    """The full names and the short ones, without any that means two months."""
    from babel.dates import get_month_names

    meanings: dict[str, set[int]] = {}
    full = set()
    for language in _LANGUAGES.split():
        for width in ("wide", "abbreviated"):
            for context in ("format", "stand-alone"):
                for month, name in get_month_names(width, context, language).items():
                    # Hebrew joins its "in" to the month.
                    for key in map(_key, [name, f"ב{name}"] if language == "he" else [name]):
                        meanings.setdefault(key, set()).add(month)
                        full |= {key} if width == "wide" else set()
    names = {key: min(months) for key, months in meanings.items() if len(months) == 1}
    return {key: names[key] for key in full & names.keys()}, names
