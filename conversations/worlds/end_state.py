"""The state that calls left, against the changes that were expected. See docs/scenarios.md."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import chain, count

from tooljudge.conversations.base.jsontext import dumps
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.expected.matchers import (
    described,
    is_matcher,
    matcher_problem,
    value_matches,
)
from tooljudge.conversations.expected.pairing import pair_fitting

_OPERATORS = ("$add", "$remove", "$change")
_SHOWN_CHARACTERS = 200


class _Mark(Enum):
    ABSENT = auto()
    UNLISTED = auto()
    """As a change: it must be as it was."""
    UNKNOWN = auto()
    """As an earlier value: the record is new, so only its listed fields are compared."""


ABSENT = _Mark.ABSENT


def differences(changes: JsonObject, before: JsonObject, after: JsonObject) -> list[str]:
    """Empty if `after` is `before` with these changes and no others."""
    return list(_differences(changes, before, after, ()))


def changes_problem(changes: Json) -> str | None:
    """What is wrong with the first badly written change, at any depth."""
    if isinstance(changes, list):
        return next(filter(None, map(changes_problem, changes)), None)
    if not isinstance(changes, dict):
        return None
    if changes.keys() in ({"$any_of"}, {"$unordered"}):
        [(kind, options)] = changes.items()
        return matcher_problem({kind: options and isinstance(options, list) and [0]}) or (
            changes_problem(options)
        )
    if is_matcher(changes):
        return matcher_problem(changes)
    for key, value in changes.items():
        if key.startswith("$") and key not in _OPERATORS:
            return f"{key} is neither a matcher nor one of {', '.join(_OPERATORS)}"
        if key in _OPERATORS and not isinstance(value, list):
            return f"{key} needs a list"
        if key == "$change" and any(
            not isinstance(one, dict) or one.keys() != {"where", "to"} for one in value
        ):
            return "each item of $change needs 'where' and 'to'"
    return changes_problem(list(changes.values()))


def _differences(change: Json, before: Json, after: Json, path: tuple[str, ...]) -> Iterator[str]:
    place = ".".join(path)
    if change is _Mark.UNLISTED:
        yield from _unasked(before, after, path)
    elif is_matcher(change) and "$any_of" in change:
        tries = (list(_differences(option, before, after, path)) for option in change["$any_of"])
        yield from min(tries, key=len)
    elif isinstance(change, dict) and not is_matcher(change) and isinstance(after, dict | list):
        yield from _in_collection(change, before, after, path)
    elif not _matches(change, None if after is ABSENT else after, path):
        wanted = "to be gone" if change is None else described(change)
        yield f"{place} is {shown(after)}, expected {wanted}"


def _unasked(before: Json, after: Json, path: tuple[str, ...]) -> Iterator[str]:
    place = ".".join(path)
    if before is _Mark.UNKNOWN or (before == after and type(before) is type(after)):
        return
    if isinstance(before, dict | list) and type(before) is type(after):
        yield from _in_collection({}, before, after, path)
    elif before is ABSENT:
        if after is not None:
            yield f"{place} was added unasked: {shown(after)}"
    elif after is ABSENT:
        if before is not None:
            yield f"{place} was removed unasked: {shown(before)}"
    elif before != after or isinstance(before, bool) or isinstance(after, bool):
        yield f"{place} changed unasked from {shown(before)} to {shown(after)}"


def _matches(wanted: Json, value: Json, path: tuple[str, ...]) -> bool:
    if is_matcher(wanted) and "$any" in wanted:
        return True
    is_unordered = is_matcher(wanted) and "$unordered" in wanted
    if not is_unordered and not isinstance(wanted, list):
        return value_matches(wanted, value, name=path[-1] if path else "")
    items = wanted["$unordered"] if is_unordered else wanted
    if not isinstance(value, list) or len(value) != len(items):
        return False
    if is_unordered:
        return len(_paired(items, dict(enumerate(value)), path)) == len(items)
    return all(_fits(item, given, path) for item, given in zip(items, value, strict=True))


def _fits(pattern: Json, value: Json, path: tuple[str, ...]) -> bool:
    return not any(_differences(pattern, _Mark.UNKNOWN, value, path))


def _paired(
    patterns: Sequence[Json], entries: dict[Json, Json], path: tuple[str, ...]
) -> dict[int, Json]:
    """The key of an entry of its own for each pattern that has one."""
    keys = list(entries)
    pairs = pair_fitting(patterns, keys, lambda pattern, key: _fits(pattern, entries[key], path))
    return {number: keys[at] for number, at in pairs.items()}


def _in_collection(
    change: JsonObject, before: Json, after: Json, path: tuple[str, ...]
) -> Iterator[str]:
    place, is_new = ".".join(path), not isinstance(before, type(after))
    old, new = _entries(type(after)() if is_new else before, after)
    listed = {key: value for key, value in change.items() if key not in _OPERATORS}
    edits = [(pattern, None) for pattern in change.get("$remove", ())]
    edits += [(edit["where"], edit["to"]) for edit in change.get("$change", ())]
    # Of several records that fit, the one that was touched is the one meant.
    candidates = sorted(old.items(), key=lambda entry: new.get(entry[0]) == entry[1])
    meant = _paired([pattern for pattern, _ in edits], dict(candidates), path)
    for number, (pattern, outcome) in enumerate(edits):
        if number in meant:
            listed[meant[number]] = outcome
        else:
            yield f"{place} held no {described(pattern)} to change or remove"
    added = {key: new[key] for key in new if key not in old and key not in listed}
    taken = _paired(change.get("$add", ()), added, path)
    spare = [key for key in added if key not in taken.values()]
    for number, pattern in enumerate(change.get("$add", ())):
        if number in taken:
            listed[taken[number]] = pattern
        elif spare:
            nearest = min(spare, key=lambda key: _distance(pattern, new[key], path))
            spare.remove(nearest)
            listed[nearest] = pattern
        else:
            yield f"{place} lacks a new {described(pattern)}"
    # In a new record the fields that are not listed are free.
    is_free = is_new and isinstance(after, dict) and "$add" not in change
    for key in dict.fromkeys([*old, *new, *listed]):
        earlier, later = old.get(key, ABSENT), new.get(key, ABSENT)
        if key in listed or not (is_free or earlier is later or key.startswith("_")):
            yield from _differences(listed.get(key, _Mark.UNLISTED), earlier, later, (*path, key))


def _distance(pattern: Json, value: Json, path: tuple[str, ...]) -> int:
    return len(list(_differences(pattern, _Mark.UNKNOWN, value, path)))


def _entries(before: Json, after: Json) -> tuple[JsonObject, JsonObject]:
    """Lists as mappings, in which an item that stayed has the same key wherever it stands."""
    if isinstance(after, dict):
        return before, after
    old: JsonObject = {}
    for item in before:
        old[_unused(_name(item), old)] = item
    new: JsonObject = {}
    changed = []
    for item in after:
        key = next((key for key in old if key not in new and old[key] == item), None)
        if key is None:
            changed.append(item)
        else:
            new[key] = item
    for item in changed:
        same = (key for key in old if key not in new and _name(old[key]) == _name(item))
        new[next(same, None) or _unused(_name(item), old | new)] = item
    return old, new


def _name(item: Json) -> str:
    """A record goes by its `id`, or else by its first field."""
    if isinstance(item, dict) and item:
        item = item.get("id", next(iter(item.values())))
    return item if isinstance(item, str) else dumps(item)


def _unused(name: str, taken: JsonObject) -> str:
    names = chain([name], (f"{name} ({number})" for number in count(2)))
    return next(each for each in names if each not in taken)


def shown(value: Json) -> str:
    text = "missing" if value is ABSENT else dumps(value)
    return text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "…"
