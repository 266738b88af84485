"""What calls did to a state, and how that differs from what the reference calls did."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from itertools import zip_longest

from tooljudge.conversations.base.record import Json
from tooljudge.conversations.worlds.end_state import ABSENT, shown

Place = tuple[str, ...]
WORD = re.compile(r"[\w-]+")
_NEW_ID = "(a new id)"


class Rows(list[Json]):
    """Records whose order means nothing, such as those of a table."""


@dataclass(frozen=True)
class Change:
    place: Place
    old: Json
    new: Json
    is_record: bool = False
    """Whether `new` was added to, or `old` removed from, the list of records at this place."""


def changes(
    before: Json, after: Json, ignore: Sequence[str] = (), *, exact: bool = False
) -> list[Change]:
    """With `exact`, a list is one value. Otherwise a list of records is read record by record."""
    if ignore:
        before, after = _without(before, ignore, ()), _without(after, ignore, ())
    return list(_changes(before, after, (), exact))


def _without(value: Json, patterns: Sequence[str], place: Place) -> Json:
    if isinstance(value, list):
        return type(value)(_without(item, patterns, place) for item in value)
    if not isinstance(value, dict):
        return value
    return {
        key: _without(item, patterns, (*place, key))
        for key, item in value.items()
        if not any(
            fnmatchcase(".".join((*place[start:], key)), pattern)
            for start in range(len(place) + 1)
            for pattern in patterns
        )
    }


def _changes(before: Json, after: Json, place: Place, exact: bool) -> Iterator[Change]:
    if before == after and isinstance(before, bool) == isinstance(after, bool):
        return
    if before is ABSENT and isinstance(after, dict | Rows) and after:
        before = type(after)()
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            old, new = before.get(key, ABSENT), after.get(key, ABSENT)
            yield from _changes(old, new, (*place, str(key)), exact)
    elif not exact and _are_records(before) and _are_records(after):
        yield from _in_records(before, after, place)
    else:
        yield Change(place, before, after)


def _are_records(value: Json) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) and item for item in value)


def _in_records(before: list[Json], after: list[Json], place: Place) -> Iterator[Change]:
    gone, come = _surplus(before, after, _spelt), _surplus(after, before, _spelt)
    old_names, new_names = Counter(map(_name, before)), Counter(map(_name, after))
    edited = {
        _name(one): one for one in come if old_names[_name(one)] == 1 == new_names[_name(one)]
    }
    for record in gone:
        if (name := _name(record)) in edited:
            yield from _changes(record, edited[name], (*place, name), False)
        else:
            yield Change(place, record, ABSENT, is_record=True)
    yield from (Change(place, ABSENT, one, True) for one in come if _name(one) not in edited)
    stayed = [name for name in map(_name, before) if name in new_names]
    order = [name if name in old_names else _NEW_ID for name in map(_name, after)]
    is_by_name = len(old_names) == len(before) and len(new_names) == len(after)
    if not isinstance(after, Rows) and is_by_name and order[: len(stayed)] != stayed:
        yield Change((*place, "(order)"), stayed, order)


def _id_field(record: Json) -> str:
    """A record goes by its `id`, or else by its first field."""
    return "id" if "id" in record else str(next(iter(record)))


def _name(record: Json) -> str:
    return str(record[_id_field(record)])


def _spelt(value: Json) -> str:
    """The same for equal values, so that they can be counted."""

    def plain(part: Json) -> Json:
        if isinstance(part, dict):
            return {str(key): plain(item) for key, item in part.items()}
        if isinstance(part, list | tuple):
            return list(map(plain, part))
        return int(part) if isinstance(part, float) and part.is_integer() else part

    return json.dumps(plain(value), sort_keys=True, default=repr, ensure_ascii=False)


def _surplus(
    these: Sequence[Json], those: Sequence[Json], key: Callable[[Json], str]
) -> list[Json]:
    """Those of `these` that have no equal of their own among `those`."""
    left, found = Counter(map(key, those)), []
    for item in these:
        left[spelling := key(item)] -= 1
        if left[spelling] < 0:
            found.append(item)
    return found


def map_text(value: Json, rewrite: Callable[[str], str]) -> Json:
    """With every string in it rewritten, but for keys."""
    if isinstance(value, dict):
        return {key: map_text(item, rewrite) for key, item in value.items()}
    if isinstance(value, list):
        return type(value)(map_text(item, rewrite) for item in value)
    return rewrite(value) if isinstance(value, str) else value


def words_in(made: Sequence[Change]) -> set[str]:
    return {word for change in made for word in WORD.findall(_outcome(change))}


def _outcome(change: Change) -> str:
    removed = change.old if change.is_record else None
    # Escapes such as that of a line break must not run into the next word.
    return re.sub(r"\\.", r"\g<0> ", _spelt([change.place, removed, change.new]))


def compare(
    expected: Sequence[Change],
    actual: Sequence[Change],
    steady_words: set[str] | None = None,
    given: Collection[tuple[str, Json]] = (),
) -> list[str]:
    """Empty if both leave the same state.

    Where the tools make up values, `steady_words` are the words of `expected` that they do not
    make up. `given` are the names and values of the reference calls' arguments.
    """
    new_ids = {
        (one.place, value)
        for one in expected
        if one.is_record and one.old is ABSENT and type(value := one.new[_id_field(one.new)]) is int
        if (_id_field(one.new), value) not in given
    }

    def key(change: Change) -> str:
        # Records that are added in another order get each other's numbers.
        if change.is_record and change.old is ABSENT:
            number = change.new[field := _id_field(change.new)]
            if type(number) is int and (change.place, number) in new_ids:
                change = replace(change, new=change.new | {field: _NEW_ID})
        if steady_words is None:
            return _outcome(change)
        return WORD.sub(lambda word: word[0] if word[0] in steady_words else "*", _outcome(change))

    unasked: dict[Place, list[Change]] = defaultdict(list)
    for change in _surplus(actual, expected, key):
        unasked[change.place].append(change)
    found = []
    for wanted in _surplus(expected, actual, key):
        rivals = unasked[wanted.place]
        is_alike = rivals and (not wanted.is_record or rivals[0].old is wanted.old is ABSENT)
        made = rivals.pop(0) if is_alike else None
        if made and made.is_record and steady_words is not None:
            # A field that the tool makes up is no part of the difference.
            loose = (
                k for k, v in wanted.new.items() if set(WORD.findall(_spelt(v))) - steady_words
            )
            made = replace(made, new=made.new | {key: wanted.new[key] for key in loose})
        found.append(_unmet(wanted, made))
    return found + [_unasked(change) for rivals in unasked.values() for change in rivals]


def _unmet(wanted: Change, made: Change | None) -> str:
    place = ".".join(wanted.place)
    if wanted.is_record and wanted.new is ABSENT:
        return f"{place} still holds {shown(wanted.old)}"
    if wanted.is_record and made is None:
        return f"{place} lacks a new {shown(wanted.new)}"
    where, actual, expected = _first_difference(made.new if made else wanted.old, wanted.new)
    if wanted.is_record:
        return f"{place} has a new record whose{where or ' value'} is {actual}, expected {expected}"
    return (
        f"{place}{where} is {actual}, expected {'to be gone' if wanted.new is ABSENT else expected}"
    )


def _unasked(change: Change) -> str:
    place = ".".join(change.place)
    if change.old is ABSENT:
        verb = "gained a record" if change.is_record else "was added"
        return f"{place} {verb} unasked: {shown(change.new)}"
    if change.new is ABSENT:
        verb = "lost a record" if change.is_record else "was removed"
        return f"{place} {verb} unasked: {shown(change.old)}"
    where, old, new = _first_difference(change.old, change.new)
    return f"{place}{where} changed unasked from {old} to {new}"


def _first_difference(one: Json, other: Json) -> tuple[str, str, str]:
    """Where two long values part, and what each holds there."""
    if isinstance(one, dict) and isinstance(other, dict):
        fields = [key for key in one | other if one.get(key, ABSENT) != other.get(key, ABSENT)]
        mine, theirs = ([shown(side.get(key, ABSENT)) for key in fields] for side in (one, other))
        return f" {', '.join(fields)}", ", ".join(mine), ", ".join(theirs)
    unit = "item"
    if isinstance(one, str) and isinstance(other, str) and "\n" in one + other:
        unit, one, other = "line", one.split("\n"), other.split("\n")
    if isinstance(one, list) and isinstance(other, list):
        for number, (left, right) in enumerate(zip_longest(one, other, fillvalue=ABSENT), 1):
            if left != right:
                return f" {unit} {number}", shown(left), "none" if right is ABSENT else shown(right)
    return "", shown(one), shown(other)
