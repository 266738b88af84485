"""The user's whole agent as a target: each batch of its calls, and what it returns, is a reply."""

import time
from collections.abc import Sequence
from typing import Self

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.message import Message, Usage
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.syntaxes import split_reasoning
from tooljudge.runner.endpoints.backends.agent.endpoint import Agent
from tooljudge.runner.endpoints.base import Reply, Sampling
from tooljudge.runner.host import Host
from tooljudge.runner.protocols.chat_format import ChatFormat

_SECONDS_TO_STOP = 1.0


def without_late_results(scenario: Scenario) -> Scenario:
    """A function's result cannot follow in a later message, so the call waits for it."""
    tools = (
        tool.replace(results=tuple(one.replace(late=False) for one in tool.results))
        for tool in scenario.tools or ()
    )
    return scenario.replace(tools=tuple(tools))


class AgentPlay:
    """One conversation. The function is called for each message of the user."""

    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self._host: Host | None = None
        self._open_calls: list[str] = []
        """The ids of those that the function is waiting for."""
        self._seconds_left = 0.0

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, raised: object, *details: object) -> None:
        if self._host and raised:
            await self._host.close(gently=False)
        await self._stop()
        if self._host:
            self._agent.take_back(self._host)

    async def reply(
        self, chat_format: ChatFormat, messages: Sequence[Message], turn: int
    ) -> Message:
        if self._open_calls and messages[-1].results:
            order = {"results": _results(messages, self._open_calls)}
        else:
            order = await self._call_anew(chat_format, messages)
        assert self._host
        began = time.monotonic()
        event = await self._host.ask(order, self._seconds_left)
        usage = Usage(seconds=time.monotonic() - began)
        self._seconds_left -= usage.seconds or 0
        self._open_calls = []
        if "calls" in event:
            calls = [
                {"function": {"name": name, "arguments": jsontext.dumps(arguments)}}
                for name, arguments in event["calls"]
            ]
            read = chat_format.read(Reply(message={"tool_calls": calls}), turn, messages)
            self._open_calls = [call.id for call in read.calls]
            return Message(role="assistant", turn=turn, calls=read.calls, usage=usage)
        if "said" in event:
            # Not read for calls: one that the agent only wrote down was never made.
            reasoning, text = split_reasoning(event["said"])
            said = Message(role="assistant", content=event["said"], turn=turn, usage=usage)
            return said.replace(text=text.strip(), reasoning=reasoning)
        hung = f"it had not returned after {self._agent.timeout:g} seconds (see --timeout)"
        return Message(role="assistant", turn=turn, failure=event.get("failed", hung), usage=usage)

    async def _call_anew(self, chat_format: ChatFormat, messages: Sequence[Message]) -> JsonObject:
        await self._stop()
        is_first = self._host is None or self._host.is_closed
        if is_first:
            self._host = await self._agent.lend()
        self._seconds_left = self._agent.timeout
        request = chat_format.request(messages, Sampling(), "")
        return {"begin": is_first, "messages": request.messages, "tools": request.tools or []}

    async def _stop(self) -> None:
        """Ends a function that still waits for results, or else its process."""
        if self._host and self._open_calls and not self._host.is_closed:
            await self._host.ask({"stop": True}, _SECONDS_TO_STOP)
        self._open_calls = []


def _results(messages: Sequence[Message], calls: Sequence[str]) -> list[Json]:
    by_id = {result.call_id: result for message in messages for result in message.results}
    return [
        {"error": one.value} if one.error else one.value for one in map(by_id.__getitem__, calls)
    ]
