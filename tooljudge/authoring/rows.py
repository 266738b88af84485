"""A conversation as one row of tuning data, in a form that chat templates render whole."""

from collections.abc import Iterator, Sequence
from itertools import count, takewhile

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.model.message import Message
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.model.transcript import Protocol
from tooljudge.runner.endpoints.base import Sampling
from tooljudge.runner.protocols.chat_format import ChatFormat


def training_row(row: Scenario, protocol: Protocol, split_parallel: bool) -> JsonObject:
    """The scenario's history, as a run under this protocol would send it."""
    history = list(_one_call_each(row.history)) if split_parallel else row.history
    # Mistral's templates need ids of nine letters and digits. Our own instructions show `c1`.
    history = list(_renumbered(history, "call{:05}" if protocol == "native" else "c{}"))
    request = ChatFormat(row, protocol).request(history, Sampling(), "")
    if protocol != "native":
        # Given even an empty list of tools, some templates add instructions of their own.
        return {"messages": request.messages}
    names = {}
    for message in request.messages:
        for call in message.get("tool_calls", ()):
            names[call["id"]] = call["function"]["name"]
            call["function"]["arguments"] = jsontext.loads(call["function"]["arguments"])
        if message["role"] == "tool":
            message["name"] = names[message["tool_call_id"]]
    return {"messages": request.messages, "tools": request.tools or []}


def _renumbered(messages: Sequence[Message], form: str) -> Iterator[Message]:
    ids: dict[str, str] = {}
    numbers = count(1)
    for message in messages:
        calls = tuple(call.replace(id=form.format(next(numbers))) for call in message.calls)
        ids |= {old.id: new.id for old, new in zip(message.calls, calls, strict=True)}
        results = (one.replace(call_id=ids.get(one.call_id, "")) for one in message.results)
        yield message.replace(calls=calls, results=tuple(results))


def _one_call_each(messages: Sequence[Message]) -> Iterator[Message]:
    """Each call is followed by its result. One that has none ends the row."""
    at = 0
    while at < len(messages):
        message, at = messages[at], at + 1
        if len(message.calls) < 2:
            yield message
            continue
        answers = list(takewhile(lambda one: one.results, messages[at:]))
        at += len(answers)
        for number, call in enumerate(message.calls):
            yield message.replace(calls=(call,), text="" if number else message.text)
            own = next((one for one in answers if one.results[0].call_id == call.id), None)
            if own is None:
                return
            answers.remove(own)
            yield own
        yield from answers
