"""Expected values against actual ones. docs/scenarios.md lists the matchers."""

import re
import unicodedata

from conversations.base.record import Json, JsonObject
from conversations.expected.dates import read_moment, same_moment
from conversations.expected.pairing import pair_up
from conversations.model.scenario import Tool
from conversations.model.schemas import properties_of

_COMPANIONS = {
    "$any_of": (),
    "$number": ("$within",),
    "$date": (),
    "$unordered": (),
    "$text": ("$contains",),
    "$optional": (),
    "$any": (),
}
_ID_NAME = re.compile(r"(^|_)(ids?|code|sku|ref|token|key|path|sha|password)$|[a-z]I[dD]s?$")
_ID_VALUE = re.compile(r"[^\s@]*\d[^\s@]*")
_TYPOGRAPHY = str.maketrans("‐‑‒–—−‘’“”", "------''\"\"")


def fold(text: str) -> str:
    """Free text without its case, spacing and typography."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).casefold().split())


def is_number(value: Json) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _kind(value: Json) -> str | None:
    if not isinstance(value, dict):
        return None
    return next((key for key in value if key in _COMPANIONS), None)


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
    if kind == "$date" and not (isinstance(operand, str) and read_moment(operand)):
        return "$date needs a date or moment in ISO 8601, such as 2026-03-11T15:00"
    if kind == "$text":
        if not isinstance(operand, str) or not isinstance(matcher.get("$contains", []), list):
            return "$text needs an example text, and $contains a list"
        if not value_matches(matcher, operand):
            return "the example in $text does not hold everything in $contains"
    return None


def example_of(value: Json) -> Json:
    """A concrete value that matches."""
    kind = _kind(value)
    if kind == "$any_of":
        return example_of(value[kind][0])
    if kind:
        return example_of(value[kind])
    if isinstance(value, dict):
        return {key: example_of(item) for key, item in value.items()}
    if isinstance(value, list):
        return [example_of(item) for item in value]
    return value


def arguments_match(expected: JsonObject | None, actual: JsonObject, tool: Tool | None) -> bool:
    return not mismatched_arguments(expected, actual, tool)


def mismatched_arguments(
    expected: JsonObject | None, actual: JsonObject, tool: Tool | None
) -> list[str]:
    if expected is None:
        return []
    wrong = _mismatched_keys(expected, actual, tool.parameters if tool else None)
    return [name for name in wrong if name in expected or not (tool and name in tool.free)]


def conditions_hold(conditions: JsonObject, actual: JsonObject, schema: Json = None) -> bool:
    """Like `arguments_match`, but whatever is not listed is free."""
    return not _unmet(conditions, actual, schema)


def _unmet(expected: JsonObject, actual: JsonObject, schema: Json) -> list[str]:
    properties = properties_of(schema)
    return [
        name
        for name, value in expected.items()
        if not _entry_matches(value, actual.get(name), properties.get(name), name)
    ]


def _mismatched_keys(expected: JsonObject, actual: JsonObject, schema: Json) -> list[str]:
    properties = properties_of(schema)
    return _unmet(expected, actual, schema) + [
        name
        for name, value in actual.items()
        if name not in expected and not _as_good_as_absent(value, properties.get(name), name)
    ]


def _default(schema: Json) -> Json:
    return schema.get("default") if isinstance(schema, dict) else None


def _as_good_as_absent(value: Json, schema: Json, name: str) -> bool:
    if value is None or value in ("", [], {}):
        return True
    default = _default(schema)
    return value is False if default is None else value_matches(default, value, schema, name)


def _entry_matches(expected: Json, actual: Json, schema: Json, name: str) -> bool:
    if _kind(expected) == "$optional" and _as_good_as_absent(actual, schema, name):
        return True
    return value_matches(expected, _default(schema) if actual is None else actual, schema, name)


def value_matches(expected: Json, actual: Json, schema: Json = None, name: str = "") -> bool:
    schema = schema if isinstance(schema, dict) else {}
    kind = _kind(expected)
    if kind:
        return _matcher_accepts(kind, expected, actual, schema, name)
    if isinstance(expected, dict):
        return isinstance(actual, dict) and not _mismatched_keys(expected, actual, schema)
    if isinstance(expected, list):
        return (
            isinstance(actual, list)
            and len(actual) == len(expected)
            and all(
                value_matches(wanted, given, schema.get("items"), name)
                for wanted, given in zip(expected, actual, strict=True)
            )
        )
    if isinstance(expected, str):
        return isinstance(actual, str) and _same_text(expected, actual, schema, name)
    if is_number(expected):
        return is_number(actual) and bool(actual == expected)
    return actual is expected


def _matcher_accepts(
    kind: str, matcher: JsonObject, actual: Json, schema: JsonObject, name: str
) -> bool:
    operand = matcher[kind]
    if kind == "$any_of":
        return any(value_matches(option, actual, schema, name) for option in operand)
    if kind == "$optional":
        return actual is None or value_matches(operand, actual, schema, name)
    if kind == "$number":
        margin = matcher.get("$within", 0) + 1e-9
        return is_number(actual) and bool(operand - margin <= actual <= operand + margin)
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
        items = schema.get("items")
        options = {
            index: [at for at, given in enumerate(actual) if value_matches(one, given, items, name)]
            for index, one in enumerate(operand)
        }
        return len(pair_up(options)) == len(operand)
    return actual is not None


def _same_text(expected: str, actual: str, schema: JsonObject, name: str) -> bool:
    if unicodedata.normalize("NFC", expected) == unicodedata.normalize("NFC", actual):
        return True
    if "enum" in schema or "const" in schema:
        return False
    if "format" not in schema and "pattern" not in schema and same_moment(expected, actual):
        return True
    if _ID_NAME.search(name) or _ID_VALUE.fullmatch(expected):
        return False
    return fold(expected) == fold(actual)


def is_free_text(expected: Json, schema: Json) -> bool:
    """Whether a mismatch could be a mere matter of wording."""
    example = example_of(expected)
    if _kind(expected) == "$text":
        return True
    if isinstance(schema, dict) and "enum" in schema:
        return False
    return isinstance(example, str) and " " in example.strip() and read_moment(example) is None
