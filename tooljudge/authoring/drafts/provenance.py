"""Where the values of a sketch's calls and answers came from."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from typing import TypeVar

from tooljudge.authoring.drafts.sketch import Step
from tooljudge.conversations.base.jsontext import dumps
from tooljudge.conversations.base.record import Json
from tooljudge.conversations.expected.matchers import example_of, is_matcher
from tooljudge.conversations.model.schemas import Shape
from tooljudge.conversations.text.mentions import states

T = TypeVar("T")
_RECENT_TURNS = 20
"""These are read for a value in any spelling, and older ones for its very words."""
_DIGITS = re.compile(r"\d+")
_WORDS = re.compile(r"[^\W_]+")


def fixed_values(expected: Json, shape: Shape, name: str = "") -> Iterator[tuple[str, str]]:
    """The values that a target must get from somewhere, each after its parameter's name."""
    if is_matcher(expected):
        if "$unordered" in expected:
            yield from fixed_values(expected["$unordered"], shape, name)
    elif isinstance(expected, dict):
        for key, item in expected.items():
            yield from fixed_values(item, shape.member(key), key)
    elif isinstance(expected, list):
        for at, item in enumerate(expected):
            yield from fixed_values(item, shape.item(at), name)
    elif type(expected) in (str, int, float) and str(expected).strip():
        is_offered = shape.has("enum", "const") or shape.get("default") == expected
        if not is_offered:
            yield name, str(expected)


def holds(text: str, value: str) -> bool:
    return states(text, value.removeprefix("#") or value)


class ShownSoFar:
    """What a target has been shown so far.

    Results and old requests are found by their words, so a long log costs no more for each value.
    """

    def __init__(self, given: str) -> None:
        self._given = given
        self._recent: deque[str] = deque(maxlen=_RECENT_TURNS)
        self._requests: dict[str, list[str]] = defaultdict(list)
        self._results: dict[str, list[tuple[int, Step]]] = defaultdict(list)
        self.said = given
        """By the system, and lately by the user."""

    def add_request(self, text: str) -> None:
        self._recent.append(text)
        self.said = "\n".join([self._given, *self._recent])
        for word in {"", *_WORDS.findall(text.casefold())}:
            self._requests[word].append(text)

    def add_result(self, number: int, step: Step) -> None:
        for word in {"", *_WORDS.findall(step.shown), *_DIGITS.findall(step.shown)}:
            self._results[word].append((number, step))

    def source(self, value: str, reply: int | None = None) -> int | None:
        """The number of the step that first gave a value, unless the user gave it."""
        if self.was_said(value):
            return None
        found = _rarest(self._results, value)
        earlier = ((n, s) for n, s in found if reply is None or s.reply != reply)
        return next((number for number, step in earlier if gives(step, value)), None)

    def has(self, value: str) -> bool:
        return self.was_said(value) or self.source(value) is not None

    def was_said(self, value: str) -> bool:
        older = _rarest(self._requests, value) if len(self._recent) == _RECENT_TURNS else ()
        return any(holds(text, value) for text in (self.said, *older[:_RECENT_TURNS]))


def _rarest(index: Mapping[str, list[T]], value: str) -> list[T]:
    """What may hold the value. The words of a figure are not all needed, as 12.0 may be 12."""
    words = _WORDS.findall(value.casefold()) or [""]
    needed = words if any(map(str.isalpha, value)) else [max(words, key=len)]
    return min((index.get(word, []) for word in needed), key=len)


def gives(step: Step, value: str) -> bool:
    """Whether a step supplies the value. A result that only repeats an argument does not."""
    # Most results lack the value, and reading their figures and dates is slow.
    if max(_WORDS.findall(value.casefold()), key=len, default="") not in step.shown:
        return False
    return holds(step.shown, value) and not holds(dumps(example_of(step.arguments)), value)
