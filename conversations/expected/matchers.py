"""Expected values against actual ones. docs/scenarios.md lists the matchers."""

import operator
import re
import unicodedata
from functools import partial

from tooljudge.conversations.base.jsontext import dumps
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.expected.pairing import pair_fitting
from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.model.schemas import Shape
from tooljudge.conversations.text.dates import Moment, read_moment, same_moment
from tooljudge.conversations.text.words import fold

_BOUNDS = {
    "$greater_than": operator.gt,
    "$at_least": operator.ge,
    "$less_than": operator.lt,
    "$at_most": operator.le,
}
_COMPANIONS = {
    "$any_of": (),
    "$number": ("$within",),
    "$date": (),
    "$unordered": (),
    "$text": ("$contains",),
    "$optional": (),
    "$any": (),
    "$pattern": ("$example",),
    **dict.fromkeys(_BOUNDS, (*_BOUNDS, "$example")),
}
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d\S*)?|\d\d:\d\d(?::\S+)?")
_NAMES_ISO = re.compile(r"YYYY-MM|HH:MM|\bISO\b|RFC.?3339|24.?h", re.IGNORECASE)
_ANYTHING = Shape()
_ID_NAME = re.compile(r"(^|_)(ids?|code|sku|ref|token|key|path|sha|password)$|[a-z]I[dD]s?$")
_LAYOUT = re.compile(r"\A |[\t\n]")
_CONTENT_NAME = re.compile(
    r"^(old|new)_?(text|str|string|content)?$|^file_?(text|content)s?$|^(patch|diff|regex)$", re.I
)
_ID_VALUE = re.compile(r"[^\s@]*\d[^\s@]*")


def is_number(value: Json) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _kind(value: Json) -> str | None:
    if not isinstance(value, dict):
        return None
    return next((key for key in value if key in _COMPANIONS), None)


def is_matcher(value: Json) -> bool:
    return _kind(value) is not None


def matcher_problem(value: Json) -> str | None:
    """What is wrong with the first bad matcher at any depth."""
    if isinstance(value, list):
        return next(filter(None, map(matcher_problem, value)), None)
    if not isinstance(value, dict):
        return None
    kind = _kind(value)
    if kind is None:
        stray = next((key for key in value if str(key).startswith("$")), None)
        if stray:
            return f"{stray} is not a matcher by itself; the matchers are {', '.join(_COMPANIONS)}"
        return matcher_problem(list(value.values()))
    stray = next((key for key in value if key != kind and key not in _COMPANIONS[kind]), None)
    if stray:
        return f"{stray} does not go with {kind}"
    return _operand_problem(kind, value) or matcher_problem(value[kind])


def _operand_problem(kind: str, matcher: JsonObject) -> str | None:
    operand = matcher[kind]
    if kind == "$any_of" and not (isinstance(operand, list) and operand):
        return "$any_of needs a list of at least one value"
    if kind == "$unordered" and not isinstance(operand, list):
        return "$unordered needs a list"
    if kind == "$number":
        within = matcher.get("$within", 0)
        if not (is_number(operand) and is_number(within) and within >= 0):
            return "$number and $within need numbers, and $within cannot be negative"
    if kind == "$date" and not _moment(operand):
        return "$date needs a date or moment in ISO 8601, such as 2026-03-11T15:00"
    if kind == "$text":
        if not isinstance(operand, str) or not isinstance(matcher.get("$contains", []), list):
            return "$text needs an example text, and $contains a list"
        if not value_matches(matcher, operand):
            return "the example in $text does not hold everything in $contains"
    if kind == "$pattern":
        try:
            re.compile(operand)
        except (re.error, TypeError) as error:
            return f"$pattern needs a regular expression: {error}"
    if kind in _BOUNDS:
        limits = [matcher[key] for key in _BOUNDS if key in matcher]
        if not all(map(is_number, limits)) and not all(map(_moment, limits)):
            return f"{kind} needs a number, or a date or time in ISO 8601"
    if (kind == "$pattern" or kind in _BOUNDS) and not value_matches(matcher, example_of(matcher)):
        if "$example" in matcher:
            return f"the $example does not match {kind}"
        if kind in _BOUNDS and is_number(operand):
            return "no number lies within these bounds"
    return None


def lacks_example(value: Json) -> bool:
    """Whether some matcher gives no value for the reference play to use."""
    if _kind(value) == "$pattern":
        return "$example" not in value
    if _kind(value) in _BOUNDS:
        return not value_matches(value, example_of(value))
    parts = value.values() if isinstance(value, dict) else value
    return isinstance(value, dict | list) and any(map(lacks_example, parts))


def example_of(value: Json) -> Json:
    """A concrete value that matches."""
    kind = _kind(value)
    if kind == "$any_of":
        return example_of(value[kind][0])
    if kind and "$example" in value:
        return value["$example"]
    if kind in _BOUNDS:
        return _within_bounds(value)
    if kind:
        return example_of(value[kind])
    if isinstance(value, dict):
        return {key: example_of(item) for key, item in value.items()}
    if isinstance(value, list):
        return [example_of(item) for item in value]
    return value


def _within_bounds(matcher: JsonObject) -> Json:
    limits = [matcher[key] for key in _BOUNDS if key in matcher]
    if all(map(is_number, limits)):
        limits += [limits[0] + 1, limits[0] - 1, sum(limits) / len(limits)]
    return next((value for value in limits if value_matches(matcher, value)), limits[0])


def described(expected: Json) -> str:
    """An expected value for a reader: an example, unless that would pass for the only one."""
    kind = _kind(expected)
    if kind != "$pattern" and kind not in _BOUNDS:
        return dumps(example_of(expected))
    limits = {
        key[1:].replace("_", " "): each for key, each in expected.items() if key != "$example"
    }
    return " and ".join(f"{words} {dumps(limit)}" for words, limit in limits.items())


def arguments_match(expected: JsonObject | None, actual: JsonObject, tool: Tool | None) -> bool:
    return not mismatched_arguments(expected, actual, tool)


def mismatched_arguments(
    expected: JsonObject | None, actual: JsonObject, tool: Tool | None
) -> list[str]:
    if expected is None:
        return []
    wrong = _mismatched_keys(expected, actual, Shape.of(tool and tool.parameters))
    return [name for name in wrong if name in expected or not (tool and name in tool.free)]


def conditions_hold(conditions: JsonObject, actual: JsonObject, schema: Json = None) -> bool:
    """Like `arguments_match`, but whatever is not listed is free."""
    return not _unmet(conditions, actual, Shape.of(schema))


def _unmet(expected: JsonObject, actual: JsonObject, shape: Shape) -> list[str]:
    return [
        name
        for name, value in expected.items()
        if not _entry_matches(value, actual, shape.member(name), name)
    ]


def _mismatched_keys(expected: JsonObject, actual: JsonObject, shape: Shape) -> list[str]:
    shape = shape.given(actual)
    return _unmet(expected, actual, shape) + [
        name
        for name, value in actual.items()
        if name not in expected and not _as_good_as_absent(value, shape.member(name), name)
    ]


def _as_good_as_absent(value: Json, shape: Shape, name: str) -> bool:
    if value is None or value in ("", [], {}):
        return True
    if (default := shape.get("default")) is not None:
        return value_matches(default, value, shape, name)
    if isinstance(value, dict) and shape.names:
        return not _mismatched_keys({}, value, shape)
    return value is False


def _entry_matches(expected: Json, given: JsonObject, shape: Shape, name: str) -> bool:
    actual = given.get(name)
    if _kind(expected) == "$optional" and _as_good_as_absent(actual, shape, name):
        return True
    if actual is not None:
        return value_matches(expected, actual, shape, name)
    if name in given and value_matches(expected, None, shape, name):
        return True
    if _kind(expected) == "$any" and not shape.has("default"):
        return False
    return value_matches(expected, shape.get("default"), shape, name)


def value_matches(expected: Json, actual: Json, shape: Shape = _ANYTHING, name: str = "") -> bool:
    if kind := _kind(expected):
        return _matcher_accepts(kind, expected, actual, shape, name)
    if isinstance(expected, dict):
        return isinstance(actual, dict) and not _mismatched_keys(expected, actual, shape)
    if isinstance(expected, list):
        return (
            isinstance(actual, list)
            and len(actual) == len(expected)
            and all(
                value_matches(wanted, actual[at], shape.item(at), name)
                for at, wanted in enumerate(expected)
            )
        )
    if isinstance(expected, str):
        return isinstance(actual, str) and _same_text(expected, actual, shape, name)
    if is_number(expected):
        return is_number(actual) and bool(actual == expected)
    return actual is expected


def _matcher_accepts(kind: str, matcher: JsonObject, actual: Json, shape: Shape, name: str) -> bool:
    operand = matcher[kind]
    if kind == "$any_of":
        return any(value_matches(option, actual, shape, name) for option in operand)
    if kind == "$optional":
        return actual is None or value_matches(operand, actual, shape, name)
    if kind == "$number":
        margin = matcher.get("$within", 0) + 1e-9
        return is_number(actual) and bool(operand - margin <= actual <= operand + margin)
    if kind in _BOUNDS:
        return all(_is_within(key, matcher[key], actual) for key in _BOUNDS if key in matcher)
    if kind == "$pattern":
        return isinstance(actual, str) and re.fullmatch(operand, actual) is not None
    if kind == "$date":
        return isinstance(actual, str) and same_moment(operand, actual)
    if kind == "$text":
        text = fold(actual) if isinstance(actual, str) else ""
        wanted = (
            part if isinstance(part, list) else [part] for part in matcher.get("$contains", ())
        )
        return bool(text) and all(any(fold(str(one)) in text for one in part) for part in wanted)
    if kind == "$unordered":
        if not isinstance(actual, list) or len(actual) != len(operand):
            return False
        fits = partial(value_matches, shape=shape.item(), name=name)
        return len(pair_fitting(operand, actual, fits)) == len(operand)
    return actual is not None or shape.allows_null


def _moment(value: Json) -> Moment | None:
    return read_moment(value) if isinstance(value, str) else None


def _is_within(bound: str, limit: Json, actual: Json) -> bool:
    if is_number(limit):
        return is_number(actual) and bool(_BOUNDS[bound](actual, limit))
    written, actual_written = _moment(limit), _moment(actual)
    if not written or not actual_written or (written.year and not actual_written.year):
        return False
    edge, given = written.instant, actual_written.instant
    if edge.tzinfo is None or given.tzinfo is None:
        edge, given = edge.replace(tzinfo=None), given.replace(tzinfo=None)
    # A bound is only as precise as it is written: "at most the 11th" includes that whole day.
    if written.clock is None:
        return bool(_BOUNDS[bound](given.date(), edge.date()))
    if written.day is None:
        return actual_written.clock is not None and bool(_BOUNDS[bound](given.time(), edge.time()))
    return bool(_BOUNDS[bound](given, edge))


def _same_text(expected: str, actual: str, shape: Shape, name: str) -> bool:
    if unicodedata.normalize("NFC", expected) == unicodedata.normalize("NFC", actual):
        return True
    if is_content(expected, name):
        return expected.removesuffix("\n") == actual.removesuffix("\n")
    if shape.has("enum", "const") or _ID_NAME.search(name):
        return False
    if same_moment(expected, actual):
        return _is_spelt_as_asked(expected, actual, shape)
    return not _ID_VALUE.fullmatch(expected) and fold(expected) == fold(actual)


def is_content(text: str, name: str = "") -> bool:
    """Code, or a part of a file. Its case, indentation and line breaks are part of its value."""
    return bool(_LAYOUT.search(text.removesuffix("\n")) or _CONTENT_NAME.search(name))


def _is_spelt_as_asked(expected: str, actual: str, shape: Shape) -> bool:
    """A validator knows only some formats, and none that a description asks for."""
    asks = shape.has("format") or _NAMES_ISO.search(str(shape.get("description")))
    if asks and _ISO.fullmatch(expected) and not _ISO.fullmatch(actual):
        return False
    return shape.allows_spelling(actual)


def is_free_text(expected: Json, shape: Shape) -> bool:
    """Whether a mismatch could be a mere matter of wording."""
    example = example_of(expected)
    if _kind(expected) == "$text":
        return True
    if shape.has("enum") or _kind(expected) == "$pattern":
        return False
    if isinstance(example, str) and is_content(example):
        return False
    return isinstance(example, str) and " " in example.strip() and read_moment(example) is None
