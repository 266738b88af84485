"""Conversations from the spans of a trace, whichever tracer wrote them.

A format only says what each span holds. Here each request to a model is taken once, the requests
are joined into conversations, and the tools' own spans supply the results that no request repeats.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import zip_longest
from json import dumps
from re import findall
from typing import NamedTuple

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.logs.dialogue import renumbered, tool_result
from tooljudge.conversations.logs.history import gist, is_unique, threads
from tooljudge.conversations.logs.log import Execution, Log, Span
from tooljudge.conversations.model.message import Call, Flaw, Message

Read = Callable[[JsonObject], Log | InputError]
_DEEPEST = 200
_UNSEEN = "A trace shows a tool being run that no message in it calls. That was left out."
_UNANSWERED = "A request in a trace has no reply, and was left out."


class _Request(NamedTuple):
    span: Span
    log: Log


def rebuilt(spans: list[Span], read: Read) -> Iterator[Log | InputError]:
    traces: dict[str, list[Span]] = defaultdict(list)
    # An exporter that tries again sends a span twice.
    once = {(span.trace, span.id or at): span for at, span in enumerate(spans)}
    for span in sorted(once.values(), key=lambda span: span.start):
        traces[span.trace].append(span)
    if not any(span.forms for span in spans):
        fix = "Switch on the tracer's capture of message content, and export inputs and outputs."
        yield InputError("no span holds messages", fix)
        return
    twins = _Twins()
    bare = (trace for trace in traces.values() if not any(span.forms for span in trace))
    warnings = (_UNSEEN,) if any(span.execution for trace in bare for span in trace) else ()
    for trace in traces.values():
        for log in _conversations(trace, read, twins):
            if isinstance(log, Log) and warnings:
                log, warnings = replace(log, warnings=log.warnings + warnings), ()
            yield log


def _conversations(trace: list[Span], read: Read, twins: "_Twins") -> Iterator[Log | InputError]:
    # An agent's span repeats or sums up those of its requests.
    asking = [span for span in trace if span.forms and not span.is_agent]
    # The session, user and tags are often on one span only.
    shared = {
        key: value for span in reversed(trace) for key, value in span.details.items() if value
    }
    readings = [(span, _best(span, shared, read)) for span in asking or trace if span.forms]
    requests = [_Request(span, log) for span, log in readings if isinstance(log, Log)]
    kept, covered = _unwrapped(requests, {span.id: span for span in trace if span.id})
    errors = [
        log for span, log in readings if isinstance(log, InputError) and span.id not in covered
    ]
    logs = threads([each.log for each in kept if twins.is_first(each)])
    answered = [log for log in logs if any(each.role == "assistant" for each in log.messages)]
    executions = [span.execution for span in trace if span.execution]
    if not answered:
        yield from errors or logs
        return
    if not asking and len(answered) == 1:
        answered = [_with_calls(answered[0], executions)]
    warnings = [f"A span was left out, as {error.problem}." for error in errors]
    if len(answered) < len(logs):
        warnings.append(_UNANSWERED)
    if _has_unseen(executions, answered):
        warnings.append(_UNSEEN)
    results = _Results(executions)
    ran = {each.name for each in executions if not each.failed}
    for log in answered:
        messages = tuple(results.filled_in(log.messages))
        unlisted = ran - {tool.name for tool in log.tools or ()}
        yield replace(
            log,
            messages=messages,
            replied=log.replied and messages[-1].role == "assistant",
            # Tracers cut long lists of tools short, and a tool that ran was there to be called.
            witnessed=log.witnessed and log.witnessed - unlisted,
            warnings=tuple(dict.fromkeys([*log.warnings, *warnings])),
        )
        warnings = []


def _calls(log: Log) -> list[Call]:
    return [call for message in log.messages for call in message.calls]


def _with_calls(log: Log, executions: list[Execution]) -> Log:
    """Where only an agent's span has messages, the tools' spans are all that shows its calls."""
    is_whole = all(isinstance(each.arguments, dict) for each in executions)
    if _calls(log) or not (log.replied and is_whole):
        return log
    *history, reply = log.messages
    calls = (
        Call(id=each.call_id, name=each.name, arguments=jsontext.storable(each.arguments))
        for each in executions
    )
    replies = (Message(role="assistant", calls=(call,)) for call in calls)
    return replace(log, messages=renumbered([*history, *replies, reply]))


def _fullness(log: Log) -> tuple[int, bool]:
    return len(_calls(log)), log.replied


def _best(span: Span, shared: JsonObject, read: Read) -> Log | InputError:
    """A span may hold its request in several forms, of which some have lost the calls."""
    details = shared | {key: value for key, value in span.details.items() if value}
    readings = [read(details | form) for form in span.forms]
    logs = [each for each in readings if isinstance(each, Log)]
    if not logs:
        return readings[0]
    best = max(logs, key=_fullness)
    return _completed(best, *logs)


def _completed(log: Log, *others: Log) -> Log:
    tools = next(filter(None, (each.tools for each in (log, *others))), log.tools)
    model = next(filter(None, (each.model for each in (log, *others))), "")
    return replace(log, tools=tools, model=model)


def _question(log: Log) -> str:
    asked = (each for each in reversed(log.messages) if each.role == "user" and not each.results)
    return next(map(gist, asked), "")


def _reply(log: Log) -> str:
    return gist(log.messages[-1]) if log.replied else ""


def _above(span: Span, by_id: dict[str, Span]) -> Iterator[str]:
    """Up to the nearest tool, since a request inside a tool belongs to another conversation."""
    for _ in range(_DEEPEST):
        if span.parent not in by_id or (span := by_id[span.parent]).execution:
            return
        yield span.id


def _unwrapped(requests: list[_Request], by_id: dict[str, Span]) -> tuple[list[_Request], set[str]]:
    """An app, its framework and its client may each record one request, one inside the other.

    Also gives the ids of the spans above the requests that are kept.
    """
    logs = {each.span.id: each.log for each in requests}
    inside: dict[str, list[int]] = defaultdict(list)
    for at, each in enumerate(requests):
        for parent in _above(each.span, by_id):
            inside[parent].append(at)
    kept = dict(enumerate(requests))
    for at, (span, _) in enumerate(requests):
        inner = [each for each in inside.get(span.id, ()) if each in kept and each != at]
        if at not in kept or not inner:
            continue
        outer, last = logs[span.id], kept[inner[-1]].log
        if len(inner) == 1 and _fullness(outer) > _fullness(last):
            kept[at] = _Request(span, _completed(outer, kept.pop(inner[0]).log))
        elif not outer.model or any(_is_alike(outer, kept[each].log) for each in inner):
            del kept[at]
            if len(inner) == 1:
                kept[inner[0]] = kept[inner[0]]._replace(log=_completed(last, outer))
    return list(kept.values()), set(inside)


def _is_alike(outer: Log, inner: Log) -> bool:
    return _reply(outer) == _reply(inner) or _question(outer) in _question(inner)


class _Twins:
    """Two instrumentations record one request under two names, and neither as the parent."""

    def __init__(self) -> None:
        self._in_trace: dict[tuple[str, str], str] = {}
        self._latest: dict[str, Span] = {}
        self._call_ids: set[tuple[str, str]] = set()

    def is_first(self, request: _Request) -> bool:
        span, log = request
        replies = sum(message.role == "assistant" for message in log.messages)
        key = dumps([replies, _question(log), _reply(log)])
        made = log.messages[-1].calls if log.replied else ()
        ids = {(key, call.id) for call in made if is_unique(call)}
        latest = self._latest.get(key)
        overlaps = latest is not None and latest.name != span.name and span.start < latest.end
        is_renamed = self._in_trace.setdefault((span.trace, key), span.name) != span.name
        if is_renamed or overlaps or ids & self._call_ids:
            return False
        self._latest[key] = span
        self._call_ids |= ids
        return True


def _written(arguments: Json) -> str:
    return dumps(arguments or {}, sort_keys=True)


def _tool_in(execution: Execution, names: Counter[str]) -> str:
    """A span's name may say more than the tool's, as in `execute_tool get_bike`."""
    words = [execution.name, *findall(r"[\w-]+", execution.name)]
    return next((word for word in words if word in names), "")


def _has_unseen(executions: list[Execution], logs: list[Log]) -> bool:
    called = Counter(call.name for log in logs for call in _calls(log))
    ran = {(_tool_in(each, called), each.name, _written(each.arguments)) for each in executions}
    # Some frameworks write a span without arguments for each stage of one run.
    counts = Counter((tool, name) for tool, name, given in ran if not tool or given != "{}")
    return any(count > called[tool] for (tool, _), count in counts.items())


class _Results:
    """The tools' spans, found by a call's id, by its arguments, or else in order."""

    def __init__(self, executions: list[Execution]) -> None:
        self._unused = dict(enumerate(executions))
        self._by_key: dict[tuple[str, str], deque[int]] = defaultdict(deque)
        for at, each in enumerate(executions):
            for name in {each.name, each.name.rpartition(" ")[2]}:
                for key in (each.call_id, _written(each.arguments)):
                    self._by_key[name, key].append(at)

    def _of(self, call: Call) -> Execution | None:
        for key in (call.id, _written(call.arguments), ""):
            waiting = self._by_key[call.name, key]
            while waiting:
                if found := self._unused.pop(waiting.popleft(), None):
                    return found
        return None

    def filled_in(self, messages: tuple[Message, ...]) -> Iterator[Message]:
        answered = {result.call_id for message in messages for result in message.results}
        for message, following in zip_longest(messages, messages[1:]):
            # A reply that a result answers was not empty: the tracer lost its calls.
            if not (Flaw.EMPTY in message.problems and following and following.results):
                yield message
            for call in message.calls:
                ran = self._of(call)
                if ran and ran.result is not None and call.id not in answered:
                    value = jsontext.storable(ran.result)
                    fields = {"id": call.id, "name": call.name, "is_error": ran.failed}
                    yield Message(
                        role="tool",
                        content=value if isinstance(value, str) else jsontext.dumps(value),
                        results=(tool_result(fields | {"content": value}),),
                        turn=message.turn,
                    )
