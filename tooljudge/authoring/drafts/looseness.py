"""What a draft may leave open: which arguments are free text, and which lists have no order."""

from collections.abc import Collection
from itertools import permutations

from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.expected.matchers import is_content, is_matcher
from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.model.schemas import Shape
from tooljudge.conversations.text.dates import read_moment
from tooljudge.conversations.text.words import fold
from tooljudge.rubrics.checks.identifiers import names_identifier, words_of

_FILE = set(words_of("path file filename filepath"))
_WRITTEN = {words_of(word) for word in ("content", "text", "body")}
_PROSE = set(
    words_of(
        "query q text body message note subject title description content comment summary thought "
        "reason expression prompt question keyword explanation feedback instruction memo detail"
    )
)
_SENTENCE_WORDS = 7
_MOST_PERMUTED = 3


def described_for_drafts(tool: Tool) -> Tool:
    """With the optional parameters that may be `free`."""
    if tool.parameters == {"type": "object"}:
        # A provider's built-in tool takes any arguments, which a suite file has to say.
        tool = tool.replace(parameters=tool.parameters | {"additionalProperties": True})
    shape = Shape.of(tool.parameters)
    content = _file_content(shape.names)
    free = [
        name
        for name in tool.parameters.get("properties", {})
        if name not in shape.required
        and (tool.read_only or (takes_prose(name, shape.member(name)) and name not in content))
    ]
    return tool.replace(free=tool.free or tuple(free))


def _file_content(names: Collection[str]) -> set[str]:
    """Beside the name of a file, text is what goes into it, and no other wording will do."""
    last_words = {name: words_of(name)[-1:] for name in names}
    has_file = any(not _FILE.isdisjoint(word) for word in last_words.values())
    return {name for name, word in last_words.items() if has_file and word in _WRITTEN}


def takes_prose(name: str, shape: Shape) -> bool:
    is_text = shape.types <= {"string", "null"}
    is_fixed = shape.has("enum", "const", "format", "pattern")
    return is_text and not is_fixed and not _PROSE.isdisjoint(words_of(name)[-1:])


def loosened(value: Json, shape: Shape, said: str, name: str = "") -> Json:
    """With matchers wherever another wording or order is as right. `said` is the user's words."""
    if is_matcher(value):
        return value
    if isinstance(value, dict):
        exact = {*_paired_lists(value), *_file_content(value)}
        return {
            key: item if key in exact else loosened(item, shape.member(key), said, key)
            for key, item in value.items()
        }
    if isinstance(value, list):
        items = [loosened(item, shape.item(at), said, name) for at, item in enumerate(value)]
        is_set = names_identifier(name) or shape.get("uniqueItems") or shape.item().has("enum")
        is_set = is_set or words_of(name)[-1:] in (("tag",), ("label",), ("attendee",), ("item",))
        return {"$unordered": items} if is_set and len(items) > 1 else items
    if isinstance(value, str) and value.strip() and _is_prose(value, name, shape):
        # A few words that the user chose, such as a title, must still be there.
        is_quoted = len(value.split()) < _SENTENCE_WORDS and fold(value) in fold(said)
        is_sum = words_of(name)[-1:] == ("expression",)
        kept = value.strip(" .!?") if is_quoted and not is_sum else ""
        return {"$text": value, "$contains": [kept]} if kept else {"$text": value}
    return value


def _is_prose(value: str, name: str, shape: Shape) -> bool:
    # Paragraphs are prose, but indented lines are code.
    if is_content(value, name) and (not takes_prose(name, shape) or _is_laid_out(value, name)):
        return False
    is_sentence = len(value.split()) >= _SENTENCE_WORDS and read_moment(value) is None
    return takes_prose(name, shape) or (is_sentence and not shape.has("enum", "const", "pattern"))


def _is_laid_out(value: str, name: str) -> bool:
    is_indented = any(line.startswith((" ", "\t")) for line in value.splitlines())
    return is_indented or is_content("", name) or words_of(name)[-1:] == words_of("content")


def _paired_lists(arguments: JsonObject) -> list[str]:
    """Lists of ids that have one length, such as items and their replacements, go by position."""
    lengths = {
        name: len(value)
        for name, value in arguments.items()
        if isinstance(value, list) and names_identifier(name)
    }
    is_paired = len(lengths) > 1 and len(set(lengths.values())) == 1
    return list(lengths) if is_paired and 1 < max(lengths.values()) <= _MOST_PERMUTED else []


def other_orders(arguments: JsonObject) -> list[JsonObject]:
    """The same call with its paired lists reordered together."""
    paired = _paired_lists(arguments)
    orders = list(permutations(range(len(arguments[paired[0]]))))[1:] if paired else []
    return [
        arguments | {name: [arguments[name][at] for at in order] for name in paired}
        for order in orders
    ]
