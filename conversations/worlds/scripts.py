"""Runs the script of a tool: Jinja in its sandbox. docs/scenarios.md describes what it may use."""

import json
import re
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import Any, NoReturn

from jinja2 import StrictUndefined, Template, Undefined
from jinja2.runtime import Context, Macro
from pydantic_core import from_json, to_json

from tooljudge.conversations.base.errors import ScriptError
from tooljudge.conversations.base.identity import ByIdentity
from tooljudge.conversations.base.jsontext import MAX_DEPTH, dumps, storable
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.worlds.limits import (
    ITEM,
    MOST_STEPS,
    MOST_WORK,
    LimitedSandbox,
    allow,
    spend,
)

_FIRST_ID = 1001
_LONGEST_PROBLEM = 500
_LastIds = tuple[tuple[str, int], ...]


@dataclass
class ScriptExit(BaseException):
    """How a script ended. Raised to leave it, past Jinja's slow handling of errors."""

    value: Json
    failed: bool = False
    keeps_changes: bool = True
    state: JsonObject = field(default_factory=dict)


class _Sandbox(LimitedSandbox):
    def getattr(self, obj: Any, attribute: str) -> Any:
        """A record's field comes first, so that `order.items` is not the method of a dict."""
        if isinstance(obj, dict) and attribute in obj:
            return obj[attribute]
        return super().getattr(obj, attribute)

    def call(self, context: Context, obj: Any, /, *args: Any, **kwargs: Any) -> Any:
        try:
            value = super().call(context, obj, *args, **kwargs)
        except ScriptExit as ending:
            if ending.failed or not isinstance(obj, Macro):
                raise
            value = ending.value
        return value


def _return(value: Json = None) -> NoReturn:
    raise ScriptExit(value)


def _fail(name: str, message: str = "", /, keep_changes: bool = False, **more: Json) -> NoReturn:
    body = {"name": name, **({"message": message} if message else {}), **more}
    raise ScriptExit(body, failed=True, keeps_changes=keep_changes)


def _require(value: Json, name: str, message: str = "", /, **more: Json) -> Json:
    if isinstance(value, Undefined) or not value:
        _fail(name, message, **more)
    return value


def _where(records: Json, /, **fields: Json) -> list[Json]:
    return [
        record
        for record in _records(records)
        if all(record.get(name) == value for name, value in fields.items() if value is not None)
    ]


def _find(records: Json, /, **fields: Json) -> Json:
    found = (r for r in _records(records) if all(r.get(k) == v for k, v in fields.items()))
    return next(found, None)


def _search(records: Json, query: str | None, *names: str) -> list[Json]:
    words = re.findall(r"\w+", (query or "").casefold())

    def holds_them(record: JsonObject) -> bool:
        text = dumps([record.get(name) or "" for name in names or record]).casefold()
        return all(word.removesuffix("s") in text for word in words)

    return list(filter(holds_them, _records(records)))


def _records(records: Json) -> Iterable[JsonObject]:
    return list(records.values() if isinstance(records, dict) else records)


def _pick(value: Json, *names: str) -> Json:
    if isinstance(value, dict):
        return {name: value[name] for name in names if value.get(name) is not None}
    return [_pick(record, *names) for record in value]


def _page(records: Json, number: int | None, size: int) -> JsonObject:
    records, number = list(records), max(int(number or 1), 1)
    return {
        "results": records[(number - 1) * size : number * size],
        "page": number,
        "next_page": number + 1 if number * size < len(records) else None,
    }


def _moment(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text).replace(tzinfo=None)
    except (TypeError, ValueError):
        _fail("InvalidDate", f"{text} is not a date or time in ISO 8601.")


def _shift(text: str, **span: float) -> str:
    moved = _moment(text) + timedelta(**span)
    is_day = len(text) <= len(date.min.isoformat()) and span.keys() <= {"days", "weeks"}
    return moved.date().isoformat() if is_day else moved.isoformat(timespec="minutes")


FUNCTIONS: dict[str, Callable[..., Json]] = {
    "return": _return,
    "fail": _fail,
    "require": _require,
    "find": _find,
    "where": _where,
    "search": _search,
    "pick": _pick,
    "page": _page,
    "shift": _shift,
    "days_between": lambda start, end: (_moment(end).date() - _moment(start).date()).days,
    "minutes_between": lambda start, end: (_moment(end) - _moment(start)) // timedelta(minutes=1),
    "weekday": lambda text: _moment(text).isoweekday(),
}
VARIABLES = ("args", "state", "now", "new_id")
SANDBOX = _Sandbox(
    undefined=StrictUndefined,
    extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"],
    line_statement_prefix="%",
    line_comment_prefix="##",
)
SANDBOX.globals.update(FUNCTIONS)
# Scoring replays the calls, so a script must not use randomness.
del SANDBOX.globals["lipsum"], SANDBOX.filters["random"]


@lru_cache(maxsize=2048)
def _template(source: str) -> Template:
    # The source serves as the file's name, by which a traceback tells a script from the macros.
    code = SANDBOX.compile(SANDBOX.limited(source), filename=f"<script>{source}")
    return Template.from_code(SANDBOX, code, SANDBOX.make_globals(None))


@dataclass(frozen=True)
class _Script:
    source: str
    macros: str
    now: str
    initial: ByIdentity[JsonObject]


class Scripts:
    """Runs the scripts of one conversation, and remembers the ids that it has given out."""

    def __init__(self, macros: str, now: str, state: JsonObject) -> None:
        self._macros = macros
        self._now = now
        self._initial = ByIdentity(state)
        self._last_ids: _LastIds = ()

    def run(self, source: str, arguments: JsonObject, state: JsonObject) -> ScriptExit:
        """Changes neither `arguments` nor `state`. The ending has the new state."""
        script = _Script(source, self._macros, self._now, self._initial)
        allow(MOST_WORK)
        written = json.dumps(_as_json(arguments))
        ending, self._last_ids = _run(script, written, ByIdentity(state), self._last_ids)
        return ending


# Scoring replays a conversation's calls and its reference calls, so most runs are repeats.
@lru_cache(maxsize=128)
def _run(
    script: _Script, arguments: str, before: ByIdentity[JsonObject], last_ids: _LastIds
) -> tuple[ScriptExit, _LastIds]:
    state = before.value
    ids, changed = dict(last_ids), from_json(to_json(state))

    def new_id(prefix: str) -> str:
        ids[prefix] = (ids.get(prefix) or _highest_id(script.initial.value, prefix)) + 1
        return f"{prefix}{ids[prefix]}" if prefix else str(ids[prefix])

    names = dict(zip(VARIABLES, (json.loads(arguments), changed, script.now, new_id), strict=True))
    allow(MOST_WORK)
    try:
        try:
            macros = vars(_template(script.macros).make_module(names)) if script.macros else {}
            _template(script.source).render(macros | names)
            ending = ScriptExit({"status": "ok"})
        except ScriptExit as raised:
            ending = raised.with_traceback(None)
        # Counted from the first state, so that a state cannot double with each call.
        allow(ITEM * (MOST_STEPS + len(to_json(script.initial.value))))
        value = _as_json(ending.value)
        # Most calls change little of a large state, and only that part needs checking.
        altered = {k: v for k, v in changed.items() if k not in state or v != state[k]}
        after = {key: state.get(key) for key in changed} | _as_json(altered)
    except Exception as error:
        raise _script_error(error, script.source) from None
    if not ending.keeps_changes:
        return ScriptExit(value, ending.failed, state=state), last_ids
    # An unchanged state keeps its identity, so that later calls find their cached runs.
    is_unchanged = not altered and list(after) == list(state)
    return ScriptExit(value, ending.failed, state=state if is_unchanged else after), tuple(
        ids.items()
    )


def _highest_id(state: JsonObject, prefix: str) -> int:
    spend(len(text := dumps(state)) / ITEM + 100 * ITEM)
    used = re.findall(rf'"{re.escape(prefix)}(\d{{1,18}})"', text)
    return max(map(int, used), default=_FIRST_ID - 1)


def _script_error(error: Exception, source: str) -> ScriptError:
    frames = traceback.extract_tb(error.__traceback__)
    inside = [frame for frame in frames if frame.filename.startswith("<script>")]
    problem = str(error)[:_LONGEST_PROBLEM] or type(error).__name__
    if not inside:
        return ScriptError(problem, source, len(source.splitlines()))
    place = inside[-1]
    return ScriptError(problem, place.filename.removeprefix("<script>"), place.lineno or 1)


def _as_json(value: Json, depth: int = 0) -> Json:
    """A copy. Sums are rounded, so that the order in which prices were added leaves no trace."""
    if depth > MAX_DEPTH:
        raise ValueError(f"a value is nested more than {MAX_DEPTH} levels deep")
    spend(ITEM + (len(value) if isinstance(value, str) else 0))
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, str | float):
        return storable(round(value, 9) if isinstance(value, float) else str(value))
    if isinstance(value, dict):
        return {_as_key(key): _as_json(item, depth + 1) for key, item in value.items()}
    if not isinstance(value, Iterable):
        raise ValueError(f"a {type(value).__name__} is no JSON value")
    # An undefined value raises its own error here.
    return [_as_json(item, depth + 1) for item in value]


def _as_key(key: object) -> str:
    spend(len(text := str(key)))
    return text
