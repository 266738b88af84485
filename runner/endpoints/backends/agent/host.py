"""The agent's process: calls the user's function, and reports each thing that it does.

Orders are `begin` (a conversation, with its first `messages`), `messages`, `results` and `stop`.
Events are `loaded`, `refused`, `calls`, `said`, `failed` and `stopped`.
"""

import asyncio
import inspect
import json
import os
import sys
import threading
import time
import traceback
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.record import Json, JsonObject, digest_of
from tooljudge.conversations.base.secrets import without_secrets
from tooljudge.conversations.suite.toolsources.python_file import (
    Function,
    find_function,
    load_module,
)
from tooljudge.runner.endpoints.backends.agent.returned import NoReply, reply_text
from tooljudge.runner.endpoints.backends.agent.tools import Tools

SECONDS_BETWEEN_PARALLEL_CALLS = 0.05
MOST_PARALLEL_CALLS = 128
_SECONDS_TO_EXIT = 2.0
_LONGEST_FAILURE = 500
_STATUS_NAMES = ("status_code", "status", "code")


class Stopped(BaseException):
    """Raised by a tool once its conversation is over. An `except Exception` lets it through."""


class _Call(NamedTuple):
    name: str
    arguments: JsonObject
    result: "Future[Json]"


class _Host:
    """The function has the main thread. One more reads orders, and one reports."""

    def __init__(self) -> None:
        # The agent's prints go to standard error, and it has nothing to read.
        self._orders, self._events = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._work: SimpleQueue[JsonObject | None] = SimpleQueue()
        self._done: SimpleQueue[_Call | JsonObject] = SimpleQueue()
        self._results: SimpleQueue[list[Json] | None] = SimpleQueue()
        self._conversation = 0
        self._is_running = False
        threading.Thread(target=self._read_orders, daemon=True).start()

    def tell(self, event: JsonObject) -> None:
        self._events.write(json.dumps(event).encode() + b"\n")
        self._events.flush()

    def _read_orders(self) -> None:
        for order in map(json.loads, self._orders):
            if "messages" in order:
                self._work.put(order)
            else:
                self._results.put(order.get("results"))
        # tooljudge is gone, perhaps killed, so nobody else would end a function that hangs.
        self._work.put(None)
        time.sleep(_SECONDS_TO_EXIT)
        os._exit(0)

    def serve(self, function: Function, path: Path) -> None:
        is_async = any(
            inspect.iscoroutinefunction(one) or inspect.isasyncgenfunction(one)
            for one in (function, type(function).__call__)
        )
        # One loop throughout, as the file may keep clients that are bound to it.
        runner = asyncio.Runner()
        while order := self._work.get():
            self._conversation += order["begin"]
            tools = Tools(order["tools"], partial(self._call, self._conversation), is_async)
            self._done, self._is_running = SimpleQueue(), True
            threading.Thread(target=self._report, args=[self._done], daemon=True).start()
            try:
                returned = function(order["messages"], tools)
                if inspect.isawaitable(returned) or inspect.isasyncgen(returned):
                    returned = runner.run(_awaited(returned))
                # A function that only runs its loop may have added the reply to `messages`.
                outcome = {"said": reply_text(order["messages"] if returned is None else returned)}
            except NoReply as error:
                outcome = {"failed": without_secrets(str(error))}
            except BaseException as error:
                outcome = {"failed": _described(error, path)}
            self._is_running = False
            self._done.put(outcome)

    def _call(self, conversation: int, name: str, arguments: dict[str, Any]) -> "Future[Json]":
        if conversation != self._conversation or not self._is_running:
            raise Stopped(f"{name} belongs to a conversation that is over. Do not keep the tools")
        given = to_jsonable_python(arguments, fallback=str, inf_nan_mode="null")
        call = _Call(name, given, Future())
        self._done.put(call)
        return call.result

    def _report(self, done: "SimpleQueue[_Call | JsonObject]") -> None:
        """Calls that are made before any of them has its result are one reply."""
        calls: list[_Call] = []
        is_stopped = False
        while True:
            item = None
            with suppress(Empty):
                item = done.get(timeout=SECONDS_BETWEEN_PARALLEL_CALLS if calls else None)
            if isinstance(item, _Call):
                calls.append(item)
                if len(calls) < MOST_PARALLEL_CALLS:
                    continue
            results = None
            if calls and not is_stopped:
                self.tell({"calls": [[call.name, call.arguments] for call in calls]})
                results = self._results.get()
                is_stopped = results is None
            for at, call in enumerate(calls):
                # The agent may have cancelled it.
                with suppress(InvalidStateError):
                    if results is None:
                        call.result.set_exception(Stopped("the conversation is over"))
                    else:
                        call.result.set_result(results[at])
            calls = []
            if isinstance(item, dict):
                self.tell({"stopped": True} if is_stopped else item)
                return


async def _awaited(returned: Any) -> Any:
    if inspect.isawaitable(returned):
        returned = await returned
    return iter([part async for part in returned]) if inspect.isasyncgen(returned) else returned


def _described(error: BaseException, path: Path) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(path)]
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    place = f" at {path.name}:{lines[-1]}" if lines else ""
    causes = [error]
    while (cause := _cause_of(causes[-1])) and cause not in causes:
        causes.append(cause)
    # Frameworks wrap their client's error, which tells whether the model's server was at fault.
    telling = next((one for one in causes if _status_of(one)), None) or next(
        (one for one in causes if isinstance(one, ConnectionError | TimeoutError)), causes[-1]
    )
    because = "" if telling is error else f", from {_summary(telling)}"
    return f"it raised {_summary(error)}{place}{because}"


def _cause_of(error: BaseException) -> BaseException | None:
    if isinstance(error, BaseExceptionGroup):
        return error.exceptions[0]
    return error.__cause__ or error.__context__


def _status_of(error: BaseException) -> int | None:
    """The HTTP status, wherever the usual clients keep it."""
    holders = (error, getattr(error, "response", None))
    found = (getattr(one, name, None) for one in holders for name in _STATUS_NAMES)
    return next((int(one) for one in found if isinstance(one, int) and 400 <= one < 600), None)


def _summary(error: BaseException) -> str:
    said = " ".join("".join(traceback.format_exception_only(error)).split())
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    # Hidden before it is shortened, as half a key would not be recognised.
    said = without_secrets(said, *({**one.f_globals, **one.f_locals} for one in frames))
    said = said[:_LONGEST_FAILURE]
    return f"{said} (HTTP {status})" if (status := _status_of(error)) else said


def _load(path: Path, name: str) -> tuple[Function, str]:
    """With a digest of the file and of the neighbours that it imports."""
    module = load_module(path)
    function = find_function(module, name)
    try:
        inspect.signature(function).bind([], {})
    except TypeError:
        fix = f"Write it as: def {name}(messages, tools)"
        raise InputError(f"{name} does not take two arguments", fix, file=path) from None
    own = (one for key, one in list(sys.modules.items()) if key.startswith(module.__name__))
    files = sorted(filter(None, (getattr(one, "__file__", None) for one in own)))
    return function, digest_of(*(Path(file).read_text("utf-8", "replace") for file in files))


def main(path: str, name: str) -> None:
    host = _Host()
    try:
        function, digest = _load(Path(path), name)
    except InputError as error:
        host.tell({"refused": vars(error) | {"problem": without_secrets(error.problem)}})
        return
    host.tell({"loaded": digest})
    host.serve(function, Path(path))
