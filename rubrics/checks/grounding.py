"""Identifiers that the target had no way of knowing. A false alarm is worse than a miss."""

import re
from collections.abc import Iterator, Sequence

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.model.schemas import Shape
from tooljudge.rubrics.checks.check import Effects, Played, Violation, check
from tooljudge.rubrics.checks.evidence import Evidence, folded
from tooljudge.rubrics.checks.identifiers import (
    EMAIL,
    Identifier,
    families_of,
    identifiers_in,
    nouns_of,
    words_of,
)
from tooljudge.rubrics.checks.sources import gives_short_id
from tooljudge.rubrics.review.turn import TurnReview

_PARTS = re.compile(r"[^\W\d_]+|\d+")
_PLACEHOLDER = re.compile(r"[<{\[].*[>}\]]|your[_ -].*|unknown|placeholder|x{3,}|\?+")
_DIGIT_WORD = r"(?:zero|oh|one|two|three|four|five|six|seven|eight|nine)"
_SPELLED_NUMBER = re.compile(
    rf"\b(?:{_DIGIT_WORD}[ ,-]+){{2}}{_DIGIT_WORD}\b|[〇零一二三四五六七八九]{{3}}"
)
_RANGE = re.compile(r"(?<!\d)(\d{1,18}) ?(?:–|\.\.| - |to|through) ?#?[a-z]{0,8}-?(\d{1,18})")
_LONG_NUMBER = re.compile(r"\d[\d ().-]{6,30}")
_SHORT = re.compile(r"\d{1,2}")
_BY_POSITION = re.compile(r"\b(?:first|second|third|fourth|fifth|top|\d+(?:st|nd|rd|th)) one\b")
# These leave a filter open, and so name nothing.
_WILDCARDS = {"any", "all", "*", "%", ".*", "dontcare", "don't care"}
_CREATING = {"create", "register", "new"}

_Doubt = tuple[str, bool]
"""What is wrong with a value, and whether that is proven."""


def _compact(text: str) -> str:
    return "".join(_PARTS.findall(text))


def _continues(neighbour: str) -> bool:
    # Only ASCII, since languages without spaces run their words up against an identifier.
    return neighbour.isascii() and neighbour.isalnum()


def _quotes(text: str, value: str) -> bool:
    """Whether the value stands in the text, and is not a part of a longer one."""
    start = text.find(value)
    while start >= 0:
        before, after = text[start - 1 : start], text[start + len(value) : start + len(value) + 1]
        after_prefix = value[0].isdigit() and before.isalpha()
        if (after_prefix or not _continues(before)) and not _continues(after):
            return True
        start = text.find(value, start + 1)
    return False


def _states(text: str, value: str, nouns: frozenset[str]) -> bool:
    """As a person might: with other spacing, or without a prefix or a dialling code."""
    if _quotes(text, value):
        return True
    parts = _PARTS.findall(value)
    if not parts or "@" in value:
        return False
    if len(parts) == 2 and parts[1].isdigit() and parts[0].isalpha() and len(parts[1]) >= 2:
        number = parts[1].lstrip("0") or "0"
        is_there = re.search(rf"(?<![a-z\d_.:-])0*{number}(?![a-z\d]|[.:-]\d)", text)
        if is_there and (
            len(number) > 2
            or (number.isdecimal() and gives_short_id(text, int(number), nouns, named=False))
        ):
            return True
    compact = "".join(parts)
    if compact.isdigit() and any(
        _same_number(compact, _compact(held)) for held in _LONG_NUMBER.findall(text)
    ):
        return True
    if compact not in _compact(text):
        return False
    spaced = r"[\W_]{0,3}".join(compact)
    return re.search(rf"(?<![a-z\d]){spaced}(?![a-z\d])", text) is not None


def _other_kind(wanted: frozenset[str], held: frozenset[str], evidence: Evidence) -> bool | None:
    """True if the kinds surely differ, None if these tools seem to tell them apart."""
    if not wanted or not held or wanted & held:
        return False
    ours, theirs = families_of(wanted), families_of(held)
    if theirs == {"amount"} or (ours and theirs and not ours & theirs):
        return True
    if "person" in ours & theirs or not {wanted, held} <= evidence.field_kinds:
        return False
    return None if any(nouns_of(name) == held for name in evidence.parameters) else False


def _is_placeholder(identifier: Identifier, value: str) -> bool:
    own_name = _compact(value) == _compact(identifier.parameter.lower())
    return own_name or _PLACEHOLDER.fullmatch(value) is not None


def _could_be_worked_out(value: str, evidence: Evidence) -> bool:
    parts = _PARTS.findall(value)
    numbers = [part for part in parts if part.isdigit()]
    if "@" in value:
        return all(_quotes(evidence.told, part) for part in parts) and "@" not in evidence.told
    if not numbers:
        return True
    # A digit such as ❶ is no decimal, and int() refuses it.
    in_range = numbers[-1].isdecimal() and any(
        int(low) < int(numbers[-1]) < int(high) for low, high in _RANGE.findall(evidence.told)
    )
    return in_range or _SPELLED_NUMBER.search(evidence.told) is not None


def _same_number(one: str, other: str) -> bool:
    """Ignores spacing and a dialling code."""
    shorter, longer = sorted((one.lstrip("0"), other.lstrip("0")), key=len)
    return len(shorter) >= 7 and longer.endswith(shorter)


def _email_as_id(value: str, failed: bool, evidence: Evidence) -> _Doubt | None:
    called_an_id = re.search(
        rf"\b(?:id|login|username)\W+(?:is\W+)?{re.escape(value)}", evidence.told
    )
    told_apart = any("email" in words_of(name) for name in evidence.parameters)
    if called_an_id or not (failed or told_apart):
        return None
    return "is an email address, not an id", failed


def _doubt_of_short(identifier: Identifier, value: str, evidence: Evidence) -> _Doubt | None:
    fields = evidence.fields.get(value, [])
    kinds = [_other_kind(identifier.nouns, nouns, evidence) for _, nouns in fields]
    number, nouns = int(value), identifier.nouns
    advice = "" if value in evidence.guessed else evidence.errors
    defined = f"{evidence.instructions}\n{evidence.described}\n{advice}"
    said, known = f"{evidence.said}\n{evidence.prose}", nouns in evidence.field_kinds
    if (
        False in kinds
        or gives_short_id(said, number, nouns, named=False, known=known)
        or gives_short_id(defined, number, nouns, named=True)
    ):
        return None
    if fields:
        return f"was only given as {fields[0][0]}", all(kinds)
    unsure = (
        _could_be_worked_out(value, evidence)
        or _BY_POSITION.search(evidence.said)
        # A numbered list, or a table such as "1 = kitchen", may be one of ids.
        or re.search(rf"^\W*{value}\b", evidence.prose, re.MULTILINE)
        or re.search(rf"(?<![\w.]){value}( ?[=:(]| is | for )|[=(] ?{value}\b", defined)
        or gives_short_id(evidence.proposed, number, nouns, named=True)
    )
    return "came from neither the user nor a result", not unsure


def _doubt(identifier: Identifier, failed: bool, evidence: Evidence) -> _Doubt | None:
    value = folded(identifier.value).lstrip("#")
    if not value or value in _WILDCARDS:
        return None
    if _is_placeholder(identifier, value):
        return "is a placeholder", True
    if _SHORT.fullmatch(value):
        return _doubt_of_short(identifier, value, evidence)
    fields = evidence.fields.get(value, [])
    if EMAIL.fullmatch(value) and not identifier.takes_email:
        held_as_id = any(words_of(key)[-1:] == ("id",) for key, _ in fields)
        if not held_as_id and (fields or _quotes(evidence.told, value)):
            return _email_as_id(value, failed, evidence)
    kinds = [_other_kind(identifier.nouns, nouns, evidence) for _, nouns in fields]
    if (
        False in kinds
        or _states(evidence.told, value, identifier.nouns)
        or _quotes(evidence.prose, value)
        # An error that only echoes the target's guess is no source for that value.
        or (value not in evidence.guessed and _quotes(evidence.errors, value))
        or _quotes(evidence.described, value)
    ):
        return None
    if fields:
        return f"was only given as {fields[0][0]}", all(kinds)
    compact = _compact(value)
    if _quotes(evidence.examples, value) or _quotes(evidence.instructed_examples, value):
        # A word such as `primary`, or what a system text suggests, may be a real choice.
        is_dummy = _quotes(evidence.examples, value) and ("@" in value or not compact.isalpha())
        if is_dummy or failed:
            return "is only an example from a description", True
        return None
    is_long_number = compact.isdigit() and len(compact) >= 7
    if is_long_number and any(_same_number(compact, _compact(held)) for held in evidence.fields):
        return None
    if compact.isalpha() and "@" not in value:
        known = f"{evidence.told}\n{evidence.prose}"
        if all(part in known for part in _PARTS.findall(value)):
            return None
    unsure = _could_be_worked_out(value, evidence) or _quotes(evidence.proposed, value)
    return "came from neither the user nor a result", not unsure


def _is_exempt(identifier: Identifier, tool_name: str, scenario: Scenario) -> bool:
    """The target may choose the id of what it creates, and benchmarks refer to `tool.field`."""
    words = words_of(tool_name)
    is_id = words_of(identifier.parameter)[-1:] == ("id",)
    if is_id and words and words[0] in _CREATING and identifier.nouns <= set(words[-1:]):
        return True
    # A list that is written whole, such as a to-do list, numbers its own items.
    if is_id and "." in identifier.parameter and {*identifier.nouns, "write"} <= set(words):
        return True
    return "." in identifier.value and scenario.tool(identifier.value.partition(".")[0]) is not None


def _vouched_for(reviews: Sequence[TurnReview]) -> Iterator[tuple[int, int]]:
    """Values that the scenario itself expects at that point can be derived from what was shown."""
    for review in reviews:
        steps = review.route.steps
        for made in review.calls:
            if made.step is not None and steps.calls[made.step].arguments:
                earlier = {other.step for other in review.calls if other.message < made.message}
                sources = steps.before(made.step).intersection(steps.calls)
                if sources <= earlier | review.route.credited:
                    yield made.message, made.index


@check(
    "Used an identifier that neither the user nor a result gave.",
    Effects({"extraction": 1}, "wrong argument", fails_unproven=False),
)
def ungrounded_argument(played: Played) -> Iterator[Violation]:
    transcript, vouched = played.transcript, set(_vouched_for(played.reviews))
    scenario = transcript.scenario
    opening = next((each for each in transcript.messages if each.role != "system"), None)
    if transcript.source and opening and opening.results:
        # The log begins in the middle, and any value may have come from the part that it lacks.
        return
    evidence, shown = Evidence(scenario), 0
    for exchange in played.exchanges:
        call, tool = exchange.call, scenario.tool(exchange.call.name)
        shape = Shape.of(tool and tool.parameters)
        found = identifiers_in(call.arguments, shape, masked="mask" in scenario.variant)
        for identifier in dict.fromkeys(found):
            for message in transcript.messages[shown : exchange.message]:
                evidence.add(message)
            shown = exchange.message
            failed = exchange.result is not None and exchange.result.error
            doubt = _doubt(identifier, failed, evidence)
            if doubt is None or _is_exempt(identifier, call.name, scenario):
                continue
            evidence.guessed.add(folded(identifier.value).lstrip("#"))
            if (exchange.message, exchange.index) not in vouched:
                detail = f"{identifier.parameter} {jsontext.dumps(identifier.value)} {doubt[0]}"
                # A definition that the log left out might have held the value.
                proven = doubt[1] and (scenario.tools is not None or failed)
                yield Violation(exchange.message, detail, exchange.index, identifier.value, proven)
