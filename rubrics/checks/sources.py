"""Whether a passage gives an identifier, or only happens to hold the same characters."""

import re

from tooljudge.conversations.text.mentions import without_markers, without_moments
from tooljudge.conversations.text.numbers import numbers_in
from tooljudge.rubrics.checks.identifiers import families_of, words_of

_EXAMPLES = re.compile(
    r"(?:(?<![\w@./-])(?:such as|e\.?g\b|for instance|examples?(?=[:, ])|ex[.:]|sample:"
    r"|(?<!would )(?<!'d )(?<!you )like\b|(?:in|with|of) the form(?:at)?\b|format:)|例如|比如)"
    r"\.?(?:[^.;)\n]|\.(?=\w))*"
)
# A prompt's example of a call, or of its result, has an id too.
_CALL_ID = re.compile(
    r"\bid[\"']?\s*+:\s*+[\"']?\d++[\"']?(?=\s*+,\s*+[\"']?(?:function|tool|result|error)[\"']?\s*+:)"
)
_NAMING = frozenset({"id", "identifier", "number", "no", "nr", "ref", "code"})
_COUNTING = re.compile(
    r"\b(?:want|need|buy|bought|add|have|has|had|got|order(?:ed)?|book|send|for|in|within|about"
    r"|only|just|last|next|top|first|are|most|least|ordered|like|me|after|every) $"
)
_NO_NOUN = re.compile(r"\W*$|[^\w ]| \W| (?:and|or|to|please|is|was|for|from|in|on|at|with|as)\b")
_UNIT = re.compile(
    r"(?:st|nd|rd|th)\b| ?(?:%|°|[ap]m\b|(?:second|minute|hour|day|week|month|year|time|star"
    r"|dollar|euro|kg|km|item|unit)s?\b)"
)


def split_examples(text: str) -> tuple[str, str]:
    """What a description says, and apart from it what it only offers as examples."""
    return _EXAMPLES.sub(" ", text), "\n".join(_EXAMPLES.findall(text))


def gives_short_id(
    text: str, value: int, nouns: frozenset[str], *, named: bool, known: bool = False
) -> bool:
    """Small numbers stand everywhere: in lists, dates, prices and counts.

    With `named`, only one that the text calls an id, or by one of `nouns`, counts. `known` says
    that a result gave an id of this kind, so that a number in words or before a noun is a count.
    """
    text = without_moments(without_markers(_CALL_ID.sub(" ", text)))
    if re.search(rf"(?<![a-z\d])(?:{'|'.join(nouns | {'id'})})[-_]?0*{value}(?![.,]?\d)", text):
        return True
    for number in numbers_in(text):
        if value not in number.values:
            continue
        before, after = text[max(0, number.start - 60) : number.start], text[number.end :]
        if before.endswith("-") and text[number.start].isalpha():
            # It ends a longer word, such as "no-one".
            continue
        last = words_of(re.sub(r"(?:\b(?:is|are|and|or)\b|[\W\d])+$", "", before))[-1:]
        if before.endswith("#") or not (nouns | _NAMING).isdisjoint(last):
            return True
        is_count = (known or _COUNTING.search(before)) and not _NO_NOUN.match(after)
        is_spelled = known and not text[number.start].isdigit()
        is_count = is_count or is_spelled or families_of(frozenset(last)) == {"amount"}
        is_amount = before.endswith(("$", "€", "£")) or _UNIT.match(after)
        if not (named or is_count or is_amount):
            return True
    return False
