"""Starts, reuses and stops the processes that run an agent. `host.py` is their other end."""

import asyncio
import json
import sys
from pathlib import Path

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.record import JsonObject
from tooljudge.runner.endpoints.base import EndpointError, Misconfigured, ModelInfo, Reply, Request
from tooljudge.runner.endpoints.settings import EndpointSettings, split_agent
from tooljudge.runner.host import Host

_SECONDS_TO_LOAD = 120.0
# The process finds packages where this one does. -P keeps the working directory out of it.
_START = (
    "import json, sys; sys.path[:] = json.loads(sys.argv.pop(1)); "
    "from tooljudge.runner.endpoints.backends.agent.host import main; main(*sys.argv[1:])"
)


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
        search_path = json.dumps(list(map(str, sys.path)))
        host = await Host.start(
            (sys.executable, "-P", "-u", "-c", _START, search_path, self._path, self._function)
        )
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
