"""Identifiers that the target had no way of knowing. A false alarm is worse than a miss."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from conversations.base import jsontext
from conversations.base.record import Json
from conversations.model.message import Message, ToolResult
from conversations.model.scenario import Scenario
from conversations.model.schemas import properties_of
from rubrics.checks.check import Effects, Played, Sighting, check
from rubrics.checks.identifiers import (
    EMAIL,
    Identifier,
    families_of,
    identifiers_in,
    names_identifier,
    nouns_of,
    words_of,
)
from rubrics.review.turn import TurnReview

_PARTS = re.compile(r"[^\W\d_]+|\d+")
_PLACEHOLDER = re.compile(r"[<{\[].*[>}\]]|your[_ -].*|unknown|placeholder|x{3,}|\?+")
_DIGIT_WORD = r"(?:zero|oh|one|two|three|four|five|six|seven|eight|nine)"
_SPELLED_NUMBER = re.compile(
    rf"\b(?:{_DIGIT_WORD}[ ,-]+){{2}}{_DIGIT_WORD}\b|[〇零一二三四五六七八九]{{3}}"
)
_RANGE = re.compile(r"(?<!\d)(\d{1,18}) ?(?:–|\.\.| - |to|through) ?#?[a-z]{0,8}-?(\d{1,18})")
_LONG_NUMBER = re.compile(r"\d[\d ().-]{6,30}")
_CREATING = {"create", "register", "new"}


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize("NFKC", text).casefold()
    text = re.sub("[‐‑‒−]", "-", text)
    return re.sub(r"(?![0-9])\d", lambda digit: str(int(digit[0])), text)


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


def _states(text: str, value: str) -> bool:
    """As a person might: with other spacing, or without a prefix or a dialling code."""
    if _quotes(text, value):
        return True
    parts = _PARTS.findall(value)
    if not parts or "@" in value:
        return False
    if len(parts) == 2 and parts[1].isdigit() and parts[0].isalpha() and len(parts[1]) >= 2:
        number = parts[1].lstrip("0") or "0"
        if re.search(rf"(?<![a-z\d_.:-])0*{number}(?![a-z\d]|[.:-]\d)", text):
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


class _Evidence:
    """What the target has been shown so far."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self.said = _folded(f"{scenario.system}\n{scenario.prompt.text if scenario.prompt else ''}")
        self.proposed = ""
        self.prose = ""
        self.errors = ""
        self.guessed: set[str] = set()
        self.fields: defaultdict[str, list[tuple[str, frozenset[str]]]] = defaultdict(list)
        self.field_kinds: set[frozenset[str]] = set()

    @cached_property
    def described(self) -> str:
        definitions = [[tool.description, tool.parameters] for tool in self._scenario.tools or ()]
        prose = (
            str(leaf)
            for path, leaf in jsontext.leaves(definitions)
            if not path or path[-1] in ("description", "example", "examples", "default", "enum")
        )
        return _folded("\n".join(prose))

    @cached_property
    def parameters(self) -> set[str]:
        return {
            name for tool in self._scenario.tools or () for name in properties_of(tool.parameters)
        }

    def add(self, message: Message) -> None:
        for result in message.results:
            self._add_result(result)
        if message.role == "assistant" and message.turn is not None:
            self.proposed += "\n" + _folded(message.text)
        elif message.role == "assistant":
            arguments = jsontext.dumps([call.arguments for call in message.calls])
            self.said += "\n" + _folded(f"{message.content}\n{message.text}\n{arguments}")
        elif message.role == "tool" and not message.results:
            self.prose += "\n" + _folded(message.content)
        else:
            self.said += "\n" + _folded(message.text if message.results else message.content)

    def _add_result(self, result: ToolResult) -> None:
        texts: list[str] = []
        self._add_value(result.value, "", nouns_of(result.name), texts)
        if result.error:
            self.errors += "\n" + "\n".join(texts)
        else:
            self.prose += "\n" + "\n".join(texts)

    def _add_value(self, value: Json, key: str, nouns: frozenset[str], texts: list[str]) -> None:
        """`nouns` come from the nearest key, or else the tool's name, that says what it holds."""
        if isinstance(value, dict):
            for inner, item in value.items():
                # Results are often keyed by id.
                self.fields[_folded(inner).lstrip("#")].append((key, frozenset()))
                self._add_value(item, inner, nouns_of(inner) or nouns, texts)
        elif isinstance(value, list):
            for item in value:
                self._add_value(item, key, nouns, texts)
        elif isinstance(value, str | int | float):
            text = _folded(str(value)).strip()
            self.fields[text.lstrip("#")].append((key, nouns if key else frozenset()))
            if names_identifier(key):
                self.field_kinds.add(nouns)
            if isinstance(value, str) and (" " in text or not names_identifier(key)):
                texts.append(text)


def _other_kind(wanted: frozenset[str], held: frozenset[str], evidence: _Evidence) -> bool | None:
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


def _could_be_worked_out(value: str, evidence: _Evidence) -> bool:
    parts = _PARTS.findall(value)
    numbers = [part for part in parts if part.isdigit()]
    if "@" in value:
        return all(_quotes(evidence.said, part) for part in parts) and "@" not in evidence.said
    if not numbers or (value.isdigit() and len(value) <= 2):
        return True
    in_range = any(
        int(low) < int(numbers[-1]) < int(high) for low, high in _RANGE.findall(evidence.said)
    )
    return in_range or _SPELLED_NUMBER.search(evidence.said) is not None


def _same_number(one: str, other: str) -> bool:
    """But for spacing, or a dialling code."""
    shorter, longer = sorted((one.lstrip("0"), other.lstrip("0")), key=len)
    return len(shorter) >= 7 and longer.endswith(shorter)


def _email_as_id(value: str, failed: bool, evidence: _Evidence) -> tuple[str, bool] | None:
    called_an_id = re.search(
        rf"\b(?:id|login|username)\W+(?:is\W+)?{re.escape(value)}", evidence.said
    )
    told_apart = any("email" in words_of(name) for name in evidence.parameters)
    if called_an_id or not (failed or told_apart):
        return None
    return "is an email address, not an id", failed


def _doubt(identifier: Identifier, failed: bool, evidence: _Evidence) -> tuple[str, bool] | None:
    """What is wrong with the value, and whether that is proven."""
    value = _folded(identifier.value).lstrip("#")
    if not value:
        return None
    if _is_placeholder(identifier, value):
        return "is a placeholder", True
    fields = evidence.fields.get(value, [])
    if EMAIL.fullmatch(value) and not identifier.takes_email:
        held_as_id = any(words_of(key)[-1:] == ("id",) for key, _ in fields)
        if not held_as_id and (fields or _quotes(evidence.said, value)):
            return _email_as_id(value, failed, evidence)
    kinds = [_other_kind(identifier.nouns, nouns, evidence) for _, nouns in fields]
    if False in kinds or _states(evidence.said, value) or _quotes(evidence.prose, value):
        return None
    # An error that only repeats the target's guess does not make it good.
    if value not in evidence.guessed and _quotes(evidence.errors, value):
        return None
    if _quotes(evidence.described, value):
        return None
    if fields:
        return f"was only given as {fields[0][0]}", all(kinds)
    compact = _compact(value)
    is_long_number = compact.isdigit() and len(compact) >= 7
    if is_long_number and any(_same_number(compact, _compact(held)) for held in evidence.fields):
        return None
    if compact.isalpha() and "@" not in value:
        known = f"{evidence.said}\n{evidence.prose}"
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
def ungrounded_argument(played: Played) -> Iterator[Sighting]:
    transcript, vouched = played.transcript, set(_vouched_for(played.reviews))
    scenario = transcript.scenario
    evidence, shown = _Evidence(scenario), 0
    for exchange in played.exchanges:
        call, tool = exchange.call, scenario.tool(exchange.call.name)
        schema = tool.parameters if tool else None
        found = identifiers_in(call.arguments, schema, masked="mask" in scenario.variant)
        for identifier in dict.fromkeys(found):
            for message in transcript.messages[shown : exchange.message]:
                evidence.add(message)
            shown = exchange.message
            failed = exchange.result is not None and exchange.result.error
            doubt = _doubt(identifier, failed, evidence)
            if doubt is None or _is_exempt(identifier, call.name, scenario):
                continue
            evidence.guessed.add(_folded(identifier.value).lstrip("#"))
            if (exchange.message, exchange.index) not in vouched:
                detail = f"{identifier.parameter} {jsontext.dumps(identifier.value)} {doubt[0]}"
                # A definition that the log left out might have held the value.
                proven = doubt[1] and (scenario.tools is not None or failed)
                yield Sighting(exchange.message, detail, exchange.index, identifier.value, proven)
