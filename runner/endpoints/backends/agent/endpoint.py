"""Starts, reuses and stops the processes that run an agent. `host.py` is their other end."""

import asyncio
import json
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.files import MEGABYTE
from tooljudge.conversations.base.record import JsonObject
from tooljudge.runner.endpoints.base import EndpointError, Misconfigured, ModelInfo, Reply, Request
from tooljudge.runner.endpoints.settings import EndpointSettings, split_agent

LONGEST_EVENT = 16 * MEGABYTE
_SECONDS_TO_LOAD = 120.0
_SECONDS_TO_END = 2.0
# The process finds packages where this one does. -P keeps the working directory out of it.
_START = (
    "import json, sys; sys.path[:] = json.loads(sys.argv.pop(1)); "
    "from tooljudge.runner.endpoints.backends.agent.host import main; main(*sys.argv[1:])"
)


class Host:
    """One process. It takes an order, and answers with an event, each a line of JSON."""

    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin and process.stdout and process.stderr
        self._process = process
        self._orders, self._events = process.stdin, process.stdout
        self._printing = asyncio.create_task(_pass_on(process.stderr))
        self.is_closed = False

    async def ask(self, order: JsonObject | None, seconds: float) -> JsonObject:
        """A process that dies is closed, and gives `failed`. So is one that hangs, with `hung`."""
        try:
            async with asyncio.timeout(seconds):
                if order:
                    self._orders.write(json.dumps(order).encode() + b"\n")
                if line := await self._events.readline():
                    return dict(jsontext.loads(line))
                event = {"failed": f"its process ended with status {await self._process.wait()}"}
        except TimeoutError:
            event = {"hung": ""}
        except ValueError as error:
            event = {"failed": f"its call or reply is too large or too deep to keep ({error})"}
        await self.close(gently=False)
        return event

    async def close(self, *, gently: bool) -> None:
        """Whatever the agent started ends with it. `gently` lets its exit handlers run first."""
        if self.is_closed:
            return
        self.is_closed = True
        self._orders.close()
        try:
            if gently:
                await self._ended()
        finally:
            with suppress(OSError):
                if sys.platform == "win32":
                    self._process.kill()
                else:
                    os.killpg(self._process.pid, signal.SIGKILL)
        await self._ended()
        self._printing.cancel()

    async def _ended(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_TO_END):
                while await self._events.read(MEGABYTE):
                    pass
                await self._process.wait()
                await asyncio.wait([self._printing])


async def _pass_on(printed: asyncio.StreamReader) -> None:
    """Output is relayed, since a progress bar or a full-screen interface may own the terminal."""
    while chunk := await printed.read(MEGABYTE):
        sys.stderr.write(chunk.decode(errors="replace"))


class Agent:
    """An endpoint that lends a process for each conversation, in place of taking requests."""

    def __init__(self, name: str, settings: EndpointSettings) -> None:
        self.timeout = settings.timeout
        # We cannot tell how many requests the agent's own model server takes at once.
        self.concurrency = settings.concurrency or 1
        self._path, self._function = split_agent(name)
        self._idle: list[Host] = []
        self._digest = ""
        self._lost: InputError | None = None

    async def describe(self) -> ModelInfo:
        if not self._digest:
            self.take_back(await self._start())
        name = f"agent:{Path(self._path).name}:{self._function}"
        return ModelInfo(name=name, endpoint="agent", digest=self._digest, tools=True)

    async def lend(self) -> Host:
        """Raises EndpointError once the code cannot be loaded as it was."""
        if self._idle:
            return self._idle.pop()
        if not self._lost:
            try:
                return await self._start()
            except InputError as error:
                self._lost = error
        raise EndpointError(str(self._lost), outage=True)

    def take_back(self, host: Host) -> None:
        if not host.is_closed:
            self._idle.append(host)

    async def _start(self) -> Host:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-u", "-c", _START, json.dumps(list(map(str, sys.path)))),
            *(self._path, self._function),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
            limit=LONGEST_EVENT,
            # Otherwise Ctrl+C would reach the agent, and be recorded as its failure.
            start_new_session=True,
        )
        host = Host(process)
        try:
            self._note_loaded(await host.ask(None, _SECONDS_TO_LOAD))
        except BaseException:
            await host.close(gently=False)
            raise
        return host

    def _note_loaded(self, event: JsonObject) -> None:
        if "refused" in event:
            raise InputError(**event["refused"])
        if "loaded" not in event:
            why = event.get("failed", f"it took over {_SECONDS_TO_LOAD:g} seconds")
            fix = "Put scripts under `if __name__ == '__main__':`."
            raise InputError(f"the file cannot be imported: {why}", fix, file=self._path)
        self._digest = self._digest or event["loaded"]
        if event["loaded"] != self._digest:
            fix = "Put it back and resume, or start a new run."
            raise InputError("the agent has changed since the run began", fix, file=self._path)

    async def complete(self, request: Request) -> Reply:
        raise Misconfigured("An agent can only be a target", "Name a model in its place.")

    def reserve(self, tokens: int) -> None:
        """The agent sizes its own model's context."""

    async def release(self) -> None:
        idle, self._idle = self._idle, []
        await asyncio.gather(*(host.close(gently=True) for host in idle))
