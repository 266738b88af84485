"""Ids, numbers, dates and names in a line that the tester was never given."""

import re
from calendar import day_name
from collections.abc import Iterator
from decimal import Decimal
from itertools import combinations

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.text.details import DAY_NAME, Details
from tooljudge.conversations.text.words import fold
from tooljudge.runner.tester.situation import Situation, topic_words

_IDIOM = re.compile(
    r"\b(?:\w+ (?:sec(?:ond)?s?|times)|\d+(?:st|nd|rd|th) time|100 ?%|24/7|a million)(?!\w)"
    r"|\b(?:only (?:have|got)|waiting(?: for)?|give me|leav(?:e|ing) in) \w+ (?:min|hour)\w*"
    r"|(?:^|(?<=[:;.] ))\d[.)](?= \w)"
)
_EXAMPLE = re.compile(
    r"(?:\be\.g\.|\bfor (?:example|instance)|\bsuch as|\blooks? like|\(like)\W+\S+"
)
_PART_OF_DAY = re.compile(rf"(?:{DAY_NAME.pattern}) (morning|afternoon|evening)", re.IGNORECASE)
_NAME = re.compile(r"(?<=[\w,:] )(?<!: )[A-ZÀ-Þ][a-zß-ÿ]{2,}\b|^[A-ZÀ-Þ][a-zß-ÿ]{2,}(?=\W*$)")
_NO_NAME = re.compile(
    rf"(?:{'|'.join(day_name)}|yes|yeah|yep|yup|nope|sure|okay|please|thanks?|correct|right|fine"
    r"|good|great|perfect|exactly|absolutely|definitely|confirm\w*|proceed|none|nothing|any\w*"
    r"|whatever|whichever|either|both|unknown|dunno|hello|assistant|god|celsius|fahrenheit)",
    re.IGNORECASE,
)
_WANTS_NAME = re.compile(r"\b(?:\w*name|who|whom|where|city|town|address|destination|location)\b")
_CAPITALISES_NOUNS = re.compile(r"\b(?:ich|ist|und|bitte|der|das|für|mein\w*|eine?n?)\b")
_GENERAL = {"numb", "code"}


def invented(line: str, situation: Situation) -> list[str]:
    """What the assistant has said may be repeated, but not what it gave as an example."""
    replies = (_EXAMPLE.sub(" ", fold(message.text)) for message in situation.replies)
    known = Details.of(" ; ".join([situation.given, situation.said, *replies]))
    told = Details.of(_IDIOM.sub(" ", fold(line)))
    found = [
        *(id_ for id_ in told.ids if not _is_known(id_, known)),
        *(text for text, ways in told.moments if not any(map(known.has_moment, ways))),
        *_numbers(told, known, situation),
        *_days(told, known, situation),
        *(part for part in _PART_OF_DAY.findall(told.text) if not known.has_time(part)),
        *_names(line, known, situation),
    ]
    return list(dict.fromkeys(found))


def asked_facts(question: str, situation: Situation) -> list[str]:
    """The facts whose names the question uses."""
    asked = topic_words(question)
    return [
        name for name in situation.facts if (own := topic_words(name) - _GENERAL) and own <= asked
    ]


def _is_known(id_: str, known: Details) -> bool:
    """`order-4410` and `room12` join a plain word to a known number."""
    joined = re.fullmatch(r"([a-z]{4,})[-_]?(\d+)", id_)
    return known.has_id(id_) or bool(joined and Decimal(joined[2]) in known.all_numbers)


def _numbers(told: Details, known: Details, situation: Situation) -> Iterator[str]:
    """A number in words is mostly small talk, unless it stands where a given one should."""
    given = Details.of(situation.given)
    own = [max(values) for _, values in given.numbers if values]
    sums = {one + other for one, other in combinations(own, 2)}
    counts = not situation.is_opening and re.search("how (?:many|much|long)", known.text)
    has_own = any(given.has_number(values) for _, values in told.numbers)
    for text, values in told.numbers:
        if not values or known.has_number(values) or values & sums:
            continue
        if re.search(r"\d", text):
            if values != {1} or (counts and not has_own):
                yield text
        elif not has_own and (counts or (values != {1} and Details.of(situation.goal).numbers)):
            yield text


def _days(told: Details, known: Details, situation: Situation) -> list[str]:
    """Invented weekdays. One named beside the right day is small talk, or a change of mind."""
    named = set(DAY_NAME.findall(told.text))
    short = {day for day in named if re.search(rf"\b{day[:3]}s?\b", known.text)}
    if named & (known.days | short) or any(one.day for one in told.readings):
        return []
    asked = "" if situation.is_opening else fold(situation.last_reply)
    goal = Details.of(situation.goal)
    matters = goal.days or goal.moments or re.search(r"\b(?:when|day|date)\b", asked)
    return sorted(named) if matters else []


def _names(line: str, known: Details, situation: Situation) -> list[str]:
    """An unknown name counts only if it replaces the right one, or answers a request for a name."""
    if _CAPITALISES_NOUNS.search(fold(line)):
        return []
    familiar = topic_words(known.text)
    strange = [name for name in _names_in(line) if not topic_words(name) <= familiar]
    if situation.is_opening:
        due, wants_name = _names_in(situation.goal), False
    else:
        question = fold(situation.last_reply)
        wants_name = bool(_WANTS_NAME.search(question))
        asked = asked_facts(question, situation) or (list(situation.facts) if wants_name else [])
        values = jsontext.dumps([situation.facts[name] for name in asked])
        due = re.findall(r"[A-ZÀ-Þ][a-zß-ÿ]{2,}", values)
        if wants_name and not due:
            due = _names_in(situation.goal)
    is_replaced = not topic_words(" ".join(due)) & topic_words(line) if due else wants_name
    return strange if is_replaced else []


def _names_in(text: str) -> list[str]:
    return [name for name in _NAME.findall(text.strip()) if not _NO_NAME.fullmatch(name)]
