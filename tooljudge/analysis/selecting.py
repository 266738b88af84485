"""Narrows a run's conversations by cause, tag, time and metadata."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta

from tooljudge.analysis.failures import mistakes_of
from tooljudge.conversations.base.errors import InputError, suggest
from tooljudge.conversations.base.jsontext import dumps
from tooljudge.conversations.base.record import JsonObject
from tooljudge.store import Store
from tooljudge.store.records import LogFacts, Result

_DATE_LENGTH = len("2026-03-10")


def flat(metadata: JsonObject, prefix: str = "") -> Iterator[tuple[str, str]]:
    """Each value as text, under a key such as `user.plan`. A list gives each of its items."""
    for key, value in metadata.items():
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, dict):
                yield from flat(item, f"{prefix}{key}.")
            elif item is not None:
                yield f"{prefix}{key}", item if isinstance(item, str) else dumps(item)


def moment_of(text: str) -> datetime | None:
    """A time without a zone is taken as UTC."""
    try:
        moment = datetime.fromisoformat(text.strip())
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def selected(
    store: Store,
    run: int,
    results: Iterable[Result],
    *,
    cause: str | None = None,
    tags: Sequence[str] = (),
    where: Mapping[str, object] | None = None,
    since: str | None = None,
    until: str | None = None,
) -> Iterator[Result]:
    """A name that the run lacks is an error, since an empty list would read as good news."""
    if tags:
        known = {tag.casefold(): tag for one in store.listing(run) for tag in one.tags}
        for tag in (one for one in tags if one.casefold() not in known):
            raise InputError(f"run {run} has no tag '{tag}'", suggest(tag, sorted(known.values())))
        wanted = {tag.casefold() for tag in tags}
        results = (one for one in results if wanted.intersection(map(str.casefold, one.tags)))
    if where or since or until:
        facts = store.log_facts(run)
        kept = _having(facts, where or {}, run) & _between(facts, since, until, run)
        results = (one for one in results if one.id in kept)
    if cause is not None:
        caused = _caused_by(store, run, cause)
        results = (one for one in results if one.id in caused)
    return iter(results)


def _having(facts: Mapping[int, LogFacts], where: Mapping[str, object], run: int) -> set[int]:
    held = {id: _folded(one.metadata) for id, one in facts.items()}
    keys = {key for pairs in held.values() for key, _ in pairs}
    wanted = _folded(dict(where))
    for key in (key for key, _ in wanted if key not in keys):
        raise InputError(f"no log of run {run} has '{key}'", suggest(key, sorted(keys)))
    return {id for id, pairs in held.items() if wanted <= pairs}


def _folded(metadata: JsonObject) -> set[tuple[str, str]]:
    return {(key.casefold(), value.casefold()) for key, value in flat(metadata)}


def _between(
    facts: Mapping[int, LogFacts], since: str | None, until: str | None, run: int
) -> set[int]:
    if not (since or until):
        return set(facts)
    start, end = _given(since), _given(until)
    moments = {id: moment for id, one in facts.items() if (moment := moment_of(one.time))}
    if not moments:
        raise InputError(f"no log of run {run} has a time", "Leave out --since and --until.")
    is_a_day = len((until or "").strip()) <= _DATE_LENGTH
    slack = timedelta(days=1) if is_a_day else timedelta(microseconds=1)
    return {
        id
        for id, moment in moments.items()
        if (not start or start <= moment) and (not end or moment - end < slack)
    }


def _given(text: str | None) -> datetime | None:
    moment = moment_of(text) if text else None
    if text and not moment:
        raise InputError(f"'{text}' is not a time", "Write it like 2026-03-10 or 2026-03-10T09:00.")
    return moment


def _caused_by(store: Store, run: int, cause: str) -> set[int]:
    found, known = set(), set[str]()
    for result in (one for one in store.results(run) if one.succeeded is False):
        mistakes = mistakes_of(store.conversation(result))
        known.update(one.cause for one in mistakes)
        if any(one.is_called(cause) for one in mistakes):
            found.add(result.id)
    if not found:
        fix = suggest(cause, sorted(known)) if known else "None of its conversations has failed."
        raise InputError(f"nothing in run {run} has the cause '{cause}'", fix)
    return found
