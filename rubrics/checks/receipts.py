"""What the results of two identical calls show of whether each made something."""

import re
from collections.abc import Iterator

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.record import Json
from tooljudge.rubrics.checks.identifiers import names_identifier, words_of

_LONGEST = 2000
_OF_THE_EXCHANGE = frozenset(
    {"request", "req", "response", "trace", "span", "correlation", "session", "query", "search"}
    | {"log", "etag", "cursor", "token", "nonce", "meta", "metadata", "header", "version"}
)
"""A look-up gets a new one of these each time too."""
_ISSUED = re.compile(
    r"(?<![\w.:-])(?:[A-Za-z]{1,12}[-_](?=[\w-]{0,40}\d)[\w-]++|[A-Z]{1,8}\d{3,}+"
    r"|(?=\d*+[a-f])[0-9a-f]{8,}+(?:-[0-9a-f]{4,12}){0,4})(?!\w)"
)
_Id = tuple[tuple[str, ...], str]


def outline(result: Json) -> str:
    """Without the ids, times and amounts by which two receipts differ."""
    return re.sub(r"[\w.:-]*\d[\w.:-]*", "0", jsontext.dumps(result)[:_LONGEST])


def has_fresh_id(first: Json, second: Json, arguments: Json) -> bool:
    """Whether each has an id of its own in the same place, which the call did not give."""
    old, new = set(_ids(first)), set(_ids(second))
    given = {str(leaf) for _, leaf in jsontext.leaves(arguments)}

    def places(own: set[_Id], other: set[_Id]) -> set[tuple[str, ...]]:
        known = given | {value for _, value in other}
        return {path for path, value in own if value not in known}

    return bool(places(old, new) & places(new, old))


def _ids(value: Json, path: tuple[str, ...] = ()) -> Iterator[_Id]:
    """Those in a list are left out, as a feed or a search has other items each time."""
    if isinstance(value, dict):
        for key, item in value.items():
            if _OF_THE_EXCHANGE.isdisjoint(words_of(key)):
                yield from _ids(item, (*path, key))
    elif type(value) in (str, int) and path and names_identifier(path[-1]):
        yield path, str(value)
    elif isinstance(value, str):
        text = value[:_LONGEST]
        for found in _ISSUED.finditer(text):
            before = words_of(text[max(found.start() - 20, 0) : found.start()])[-2:]
            if _OF_THE_EXCHANGE.isdisjoint((*before, *words_of(found[0])[:1])):
                yield path, found[0]
