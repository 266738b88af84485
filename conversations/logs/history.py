"""Proxies and tracers log each request with all the history before it. These become one log."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import accumulate
from json import dumps

from tooljudge.conversations.base.record import digest_of
from tooljudge.conversations.logs.log import Log, Tools
from tooljudge.conversations.model.message import Message


def _said(log: Log) -> list[Message]:
    """Leaves out the system text, which may hold the time and so differ between requests."""
    return [message for message in log.messages if message.role != "system"]


def _gist(message: Message) -> str:
    """The parts of a message that stay the same when a client sends it back as history."""
    if message.calls or message.results:
        calls = [(call.name, call.arguments) for call in message.calls]
        return dumps([calls, [result.value for result in message.results]], sort_keys=True)
    return message.text if message.role == "assistant" else message.content.strip()


def _continued(earlier: Log, later: Log) -> Log:
    """A reply as it first arrived keeps the reasoning and the flaws that the history may lack."""
    originals = iter(_said(earlier))
    messages = []
    for message in later.messages:
        original = None if message.role == "system" else next(originals, None)
        is_reply = original is not None and message.role == "assistant"
        messages.append(original.replace(calls=message.calls) if original and is_reply else message)
    return replace(
        later,
        messages=tuple(messages),
        details=later.details._replace(id=earlier.details.id, time=earlier.details.time).within(
            earlier.details
        ),
        tools=_tools(earlier, later),
        warnings=tuple(dict.fromkeys(earlier.warnings + later.warnings)),
    )


def _tools(earlier: Log, later: Log) -> Tools:
    """An agent may take a tool away once it has been used."""
    if earlier.tools is None or later.tools is None:
        return later.tools or earlier.tools
    return tuple({tool.name: tool for tool in earlier.tools + later.tools}.values())


def joined(logs: Mapping[int, Log]) -> dict[int, Log]:
    """The conversations, each under the index of its first request.

    A request is continued only once, so two plays that went alike stay two.
    """
    kept = {index: log for index, log in logs.items() if not log.is_request}
    open_ended: dict[str, list[int]] = defaultdict(list)
    requests = [(index, log) for index, log in logs.items() if log.is_request]
    for index, log in sorted(requests, key=lambda request: len(_said(request[1]))):
        *beginnings, whole = accumulate(map(_gist, _said(log)), digest_of, initial=log.model)
        if waiting := next(filter(None, map(open_ended.get, reversed(beginnings[1:]))), None):
            index = waiting.pop()
            log = _continued(kept[index], log)
        kept[index] = log
        open_ended[whole].append(index)
    return kept
