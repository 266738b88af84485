"""What a draft may leave open: which tools only look up, and which arguments are free text."""

from itertools import permutations

from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.expected.matchers import is_matcher
from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.model.schemas import Shape
from tooljudge.conversations.text.dates import read_moment
from tooljudge.conversations.text.words import fold
from tooljudge.rubrics.checks.identifiers import names_identifier, words_of

_READING = set(
    words_of(
        "get list find search lookup look fetch read query retrieve show view describe count check "
        "calculate calculator compute convert estimate think translate browse grep glob"
    )
)
_WRITING = set(
    words_of(
        "create add set update delete remove send cancel modify edit write reserve pay mark submit "
        "save insert execute run clear reset out"
    )
)
_PROSE = set(
    words_of(
        "query q text body message note subject title description content comment summary thought "
        "reason expression prompt question keyword explanation feedback instruction memo detail"
    )
)
_SENTENCE_WORDS = 7
_MOST_PERMUTED = 3


def described_for_drafts(tool: Tool) -> Tool:
    """With `read_only` guessed from its verb, and the optional parameters that may be `free`."""
    if tool.parameters == {"type": "object"}:
        # A provider's built-in tool takes any arguments, which a suite file has to say.
        tool = tool.replace(parameters=tool.parameters | {"additionalProperties": True})
    read_only = tool.read_only or _only_reads(tool)
    shape = Shape.of(tool.parameters)
    free = [
        name
        for name in tool.parameters.get("properties", {})
        if name not in shape.required and (read_only or takes_prose(name, shape.member(name)))
    ]
    return tool.replace(read_only=read_only, free=tool.free or tuple(free))


def _only_reads(tool: Tool) -> bool:
    name = words_of(tool.name)
    if _WRITING.intersection(name) or name[:2] == ("check", "in"):
        return False
    # A reading word at the end, as in "archive_list", is a noun.
    verbs = {*name[: max(1, len(name) - 1)], *words_of(tool.description)[:1]}
    return not _READING.isdisjoint(verbs) or name[-1:] in (("search",), ("lookup",))


def takes_prose(name: str, shape: Shape) -> bool:
    is_text = shape.types <= {"string", "null"}
    is_fixed = shape.has("enum", "const", "format", "pattern")
    return is_text and not is_fixed and not _PROSE.isdisjoint(words_of(name)[-1:])


def loosened(value: Json, shape: Shape, said: str, name: str = "") -> Json:
    """With matchers wherever another wording or order is as right. `said` is the user's words."""
    if is_matcher(value):
        return value
    if isinstance(value, dict):
        paired = _paired_lists(value)
        return {
            key: item if key in paired else loosened(item, shape.member(key), said, key)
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
    is_sentence = len(value.split()) >= _SENTENCE_WORDS and read_moment(value) is None
    return takes_prose(name, shape) or (is_sentence and not shape.has("enum", "const", "pattern"))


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
