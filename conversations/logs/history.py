"""Proxies and tracers log each request apart, with all, some or none of the history before it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import accumulate, takewhile
from json import dumps

from tooljudge.conversations.base.record import digest_of
from tooljudge.conversations.logs.dialogue import COUNTED_ID, renumbered
from tooljudge.conversations.logs.log import Log, Tools, open_tool
from tooljudge.conversations.model.message import Call, Message
from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.model.schemas import argument_problems

_UNANSWERED = "A tool's result answers no call that was read, so calls may be missing."
_DATED = re.compile(r"-(?:\d{4}-\d\d-\d\d|\d{8})$")


def gist(message: Message) -> str:
    """The parts of a message that stay the same when a client sends it back as history."""
    if message.calls or message.results:
        calls = [(call.name, call.arguments) for call in message.calls]
        return dumps([calls, [result.value for result in message.results]], sort_keys=True)
    return message.text if message.role == "assistant" else message.content.strip()


def is_unique(call: Call) -> bool:
    """Some servers number their calls or name them after the tool, so that plays share ids."""
    return len(call.id) >= 16 and call.name not in call.id


def _said(log: Log) -> list[Message]:
    """Leaves out the system text, which may hold the time and so differ between requests."""
    return [message for message in log.messages if message.role != "system"]


def _lacks_opening(log: Log) -> bool:
    said = _said(log)
    return not said or bool(said[0].results or said[0].calls) or (len(said) == 1 and log.replied)


class _Thread:
    """One conversation. Its replies stay as they arrived, with the reasoning and flaws that a
    later request's history may lack."""

    def __init__(self, index: int, log: Log) -> None:
        self.index, self.log, self.requests = index, log, 0
        self.messages: list[Message] = []
        self._system: dict[frozenset[str], list[Message]] = {}
        self._calls: set[str] = set()

    def add(self, log: Log, known: int) -> None:
        """`known` counts the messages that the log repeats, system text aside."""
        opening = list(takewhile(lambda each: each.role == "system", log.messages))
        if opening:
            # An agent that takes over with other tools has instructions of its own.
            self._system[frozenset(tool.name for tool in log.tools or ())] = opening
        seen, new = 0, []
        for message in log.messages[len(opening) :]:
            if seen >= known:
                new.append(message)
            seen += message.role != "system"
        # A tracer may lose a reply's calls, which the next request's history then shows.
        repeated = _said(log)[known - 1] if known else None
        if repeated and repeated.calls and _has_no_attempt(self.messages[-1]):
            self.messages[-1] = repeated
        # Some clients send the calls of one reply back as a message each.
        latest, self._calls = self._calls, set(map(_key, log.messages[-1].calls if new else ()))
        for message in new:
            is_repeat = message.calls and all(_key(call) in latest for call in message.calls)
            if not is_repeat or message is new[-1] or COUNTED_ID.fullmatch(message.calls[0].id):
                self.messages.append(message)
        if self.requests:
            self.log = self._continued(log)
        self.requests += 1

    def _continued(self, later: Log) -> Log:
        earlier = self.log
        details = later.details._replace(id=earlier.details.id, time=earlier.details.time)
        witnessed = [each.witnessed for each in (earlier, later) if each.witnessed is not None]
        return replace(
            later,
            model=earlier.model or later.model,
            tools=_tools(earlier.tools, later.tools),
            details=details.within(earlier.details),
            witnessed=frozenset[str]().union(*witnessed) if witnessed else None,
            warnings=tuple(dict.fromkeys(earlier.warnings + later.warnings)),
        )

    def whole(self) -> Log:
        if self.requests == 1:
            return self.log
        system = {each.content: each for opening in self._system.values() for each in opening}
        return replace(self.log, messages=renumbered([*system.values(), *self.messages]))


def _has_no_attempt(message: Message) -> bool:
    return message.role == "assistant" and not (message.calls or message.unreadable)


def _key(call: Call) -> str:
    return dumps([call.id, call.name, call.arguments], sort_keys=True)


def _tools(earlier: Tools, later: Tools) -> Tools:
    """An agent may take a tool away once it has been used, or change it."""
    if earlier is None or later is None or earlier is later:
        return later or earlier
    tools = {tool.name: tool for tool in earlier}
    for tool in later:
        tools[tool.name] = _either(tools.get(tool.name, tool), tool)
    return tuple(tools.values())


def _either(old: Tool, new: Tool) -> Tool:
    """No call is held to a schema that it was not shown, so a changed one checks nothing."""
    return new if old.parameters == new.parameters else open_tool(new.name, new.description)


class _Threads:
    """Finds the conversation that a request continues. Each request is continued only once, so
    two plays that went alike stay two."""

    def __init__(self, in_trace: bool) -> None:
        self.all: list[_Thread] = []
        self._in_trace = in_trace
        self._open: dict[tuple[str, str], list[tuple[_Thread, int]]] = defaultdict(list)

    def add(self, index: int, log: Log) -> None:
        said = _said(log)
        # Within a trace, one agent may hand its history to another model.
        model = "" if self._in_trace else _DATED.sub("", log.model)
        beginnings = list(accumulate(map(gist, said), digest_of, initial=model))
        thread, known = self._continued(log, said, beginnings) or (_Thread(index, log), 0)
        if not thread.requests:
            self.all.append(thread)
        elif len(models := {_family(each.model) for each in (thread.log, log)} - {""}) > 1:
            warning = f"Several models took part in a conversation: {', '.join(sorted(models))}."
            log = replace(log, warnings=(*log.warnings, f"{warning} It is listed under the first."))
        thread.add(log, known)
        keys = [("whole", beginnings[-1]), ("latest", "")]
        if log.replied:
            keys.append(("asked", beginnings[-2]))
        for call in said[-1].calls if said else ():
            keys += [("call", _key(call)), ("result", call.id)]
        for key in keys:
            self._open[key].append((thread, thread.requests))

    def _waiting(self, kind: str, key: str) -> _Thread | None:
        entries = self._open.get((kind, key), [])
        while entries:
            thread, requests = entries.pop()
            if thread.requests == requests:
                return thread
        return None

    def _continued(
        self, log: Log, said: list[Message], beginnings: list[str]
    ) -> tuple[_Thread, int] | None:
        """The conversation, and how many of the request's messages it holds already."""
        history = said[:-1] if log.replied else said
        for length in range(len(said), 0, -1):
            is_same_again = length == len(said) and (log.replied or not self._in_trace)
            if not is_same_again and (thread := self._waiting("whole", beginnings[length])):
                return thread, length
        # The history was cut short or rewritten, but a call's id still tells where it belongs.
        for at in reversed(range(len(history))):
            for call in history[at].calls:
                is_telling = is_unique(call) or (self._in_trace and not COUNTED_ID.match(call.id))
                if is_telling and (thread := self._waiting("call", _key(call))):
                    first = next(n for n, each in enumerate(history) if _shares(each, thread))
                    return thread, first + 1
        # The server keeps the history, and the request holds only what is new.
        for result in history[0].results if history else ():
            if thread := self._waiting("result", result.call_id):
                return thread, 0
        if not self._in_trace:
            return None
        # The framework rewrote the reply before it sent it back.
        for at in reversed(range(1, len(history))):
            is_reply = history[at].role == "assistant"
            if (is_reply or history[at].results) and (
                thread := self._waiting("asked", beginnings[at])
            ):
                return thread, at + is_reply
        latest = self._waiting("latest", "") if _lacks_opening(log) else None
        if latest and history and history[0].calls:
            return latest, int(gist(history[0]) == gist(latest.messages[-1]))
        return (latest, 0) if latest else None


def _shares(message: Message, thread: _Thread) -> bool:
    return not set(map(_key, message.calls)).isdisjoint(map(_key, thread.messages[-1].calls))


def _family(model: str) -> str:
    """A request and its response may name one model with and without its provider and date."""
    return _DATED.sub("", model.rpartition("/")[2])


def threads(requests: Iterable[Log]) -> list[Log]:
    """The conversations of one trace, from its requests in order of time."""
    found = _Threads(in_trace=True)
    for index, log in enumerate(requests):
        found.add(index, log)
    return [thread.whole() for thread in found.all]


def joined(logs: Mapping[int, Log]) -> dict[int, Log]:
    """The conversations, each under the index of its first request."""
    kept = {index: log for index, log in logs.items() if not log.is_request}
    found = _Threads(in_trace=False)
    requests = [(index, log) for index, log in logs.items() if log.is_request]
    for index, log in sorted(requests, key=lambda request: _order(request[1])):
        found.add(index, log)
    kept |= {thread.index: _with_earlier_tools(thread.whole()) for thread in found.all}
    return {index: _with_warning(log) for index, log in kept.items()}


def _with_warning(log: Log) -> Log:
    """A result that answers no call is the surest sign of a call that was not read."""
    calls = {call.id for message in log.messages for call in message.calls}
    results = (result for message in log.messages for result in message.results)
    if all(each.call_id in calls for each in results) or any(m.unreadable for m in log.messages):
        return log
    return replace(log, warnings=(*log.warnings, _UNANSWERED))


def _order(log: Log) -> tuple[bool, int]:
    """Files need not be in order of time, but a longer history is a later one."""
    return (True, 0) if _lacks_opening(log) else (False, len(_said(log)))


def _with_earlier_tools(log: Log) -> Log:
    """A request lists the tools for its own reply. An older call that worked had its own list."""
    if log.witnessed is None or log.tools is None:
        return log
    refused = {each.call_id for message in log.messages for each in message.results if each.error}
    tools = {tool.name: tool for tool in log.tools}
    for call in (call for message in log.messages for call in message.calls):
        if call.name in log.witnessed or call.id in refused:
            continue
        tool = tools.get(call.name)
        if tool is None or argument_problems(tool, call.arguments):
            tools[call.name] = open_tool(call.name, tool.description if tool else "")
    return replace(log, tools=tuple(tools.values()))
