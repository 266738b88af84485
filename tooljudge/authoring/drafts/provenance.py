"""Where the values of a sketch's calls and answers came from."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tooljudge.authoring.drafts.sketch import Step
from tooljudge.conversations.base.jsontext import dumps
from tooljudge.conversations.base.record import Json
from tooljudge.conversations.expected.matchers import example_of, is_matcher
from tooljudge.conversations.model.schemas import Shape
from tooljudge.conversations.text.mentions import states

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


@dataclass
class ShownSoFar:
    """What a target has been shown so far."""

    said: str
    """By the system and the user."""
    results: list[tuple[int, Step]] = field(default_factory=list)

    def source(self, value: str, reply: int | None = None) -> int | None:
        """The number of the step that first gave a value, unless the user gave it."""
        if holds(self.said, value):
            return None
        earlier = ((n, s) for n, s in self.results if reply is None or s.reply != reply)
        return next((number for number, step in earlier if gives(step, value)), None)

    def has(self, value: str) -> bool:
        return holds(self.said, value) or self.source(value) is not None


def gives(step: Step, value: str) -> bool:
    """Whether a step supplies the value. A result that only repeats an argument does not."""
    # Most results lack the value, and reading their figures and dates is slow.
    if max(_WORDS.findall(value.casefold()), key=len, default="") not in step.shown:
        return False
    return holds(step.shown, value) and not holds(dumps(example_of(step.arguments)), value)
