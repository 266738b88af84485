"""A conversation as the target receives it, and the target's replies as messages."""

import re
from collections.abc import Sequence

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.model.message import Call, Message
from tooljudge.conversations.model.scenario import FixedPrompt, Scenario
from tooljudge.conversations.model.transcript import Protocol
from tooljudge.conversations.syntaxes import (
    read_reply,
    render_calls,
    render_results,
    split_reasoning,
)
from tooljudge.conversations.variants.long import padding_messages
from tooljudge.runner.endpoints.adapting import ECHOED
from tooljudge.runner.endpoints.backends.completions import objects_in
from tooljudge.runner.endpoints.base import Reply, Request, Sampling
from tooljudge.runner.endpoints.thinking import reasoning_tokens
from tooljudge.runner.protocols.instructions import instructions, specification
from tooljudge.runner.protocols.rewrites import as_written

_LONGEST_NAME = 64
_UNSAFE = re.compile(r"[^A-Za-z0-9_-]")


class ChatFormat:
    """One scenario under one protocol."""

    def __init__(self, scenario: Scenario, protocol: Protocol, template: str | None = None) -> None:
        self.protocol: Protocol = scenario.prompt.syntax if scenario.prompt else protocol
        self._scenario = scenario
        self._template = template
        tools = scenario.tools or ()
        native = self.protocol == "native"
        self._aliases = sendable_names([tool.name for tool in tools]) if native else {}
        self._real_names = {alias: name for name, alias in self._aliases.items()}
        self._tools = [
            tool.replace(name=self._aliases[tool.name]) if tool.name in self._aliases else tool
            for tool in tools
        ]

    def request(self, messages: Sequence[Message], sampling: Sampling, affinity: str) -> Request:
        tools = None
        if padding := padding_messages(self._scenario.padding):
            system = [one for one in messages[:1] if one.role == "system"]
            messages = [*system, *padding, *messages[len(system) :]]
        if self._scenario.prompt:
            sent = [_said("user", self._filled(self._scenario.prompt, messages))]
        elif self.protocol == "native":
            sent = self._native(messages)
            tools = [{"type": "function", "function": specification(t)} for t in self._tools]
        else:
            sent = [_said("system", instructions(self._tools, self._template))]
            sent += map(_prompted, messages)
        return Request(
            messages=_alternating(sent), tools=tools or None, sampling=sampling, affinity=affinity
        )

    def read(self, reply: Reply, turn: int, earlier: Sequence[Message]) -> Message:
        message = read_reply(reply.message, self._tools, self.protocol, truncated=reply.truncated)
        if self.protocol == "native" or reply.rejected:
            message = as_written(message, reply, self._tools)
        calls = tuple(self._identified(message.calls, earlier))
        usage = reply.usage.replace(reasoning_tokens=reasoning_tokens(reply))
        return message.replace(turn=turn, calls=calls, usage=usage)

    def _identified(self, calls: Sequence[Call], earlier: Sequence[Message]) -> list[Call]:
        """Servers need ids unique in the conversation. A prompted model may reuse its own."""
        used = {call.id for message in earlier for call in message.calls}
        taken = set(used) if self.protocol == "native" else set()
        identified, number = [], len(used)
        for call in calls:
            call_id = call.id
            while not call_id or call_id in taken or (call_id != call.id and call_id in used):
                number += 1
                # Nine letters and digits, which Mistral's templates insist on.
                call_id = f"call{number:05}"
            taken.add(call_id)
            name = self._real_names.get(call.name, call.name)
            identified.append(Call(id=call_id, name=name, arguments=call.arguments))
        return identified

    def _native(self, messages: Sequence[Message]) -> list[JsonObject]:
        sent: list[JsonObject] = []
        unanswered: set[str] = set()
        for message in messages:
            received = message.received or {}
            if message.calls:
                unanswered = {call.id for call in message.calls}
                calls = [self._native_call(call) for call in message.calls]
                # An id may have been replaced, but the calls keep their order.
                for call, own in zip(calls, objects_in(received, "tool_calls"), strict=False):
                    call |= _echoed(own)
                said = _said("assistant", message.text)
                sent.append(said | {"tool_calls": calls} | _echoed(received))
            elif message.results and (call_id := message.results[0].call_id) in unanswered:
                unanswered.remove(call_id)
                sent.append({"role": "tool", "tool_call_id": call_id, "content": message.content})
            else:
                # Servers take one result for each call, so a late one comes from the user.
                sent.append(_prompted(message) | _echoed(received))
        return sent

    def _native_call(self, call: Call) -> JsonObject:
        name = self._aliases.get(call.name) or _safe(call.name)
        function = {"name": name, "arguments": jsontext.dumps(call.arguments)}
        return {"id": call.id, "type": "function", "function": function}

    def _filled(self, prompt: FixedPrompt, messages: Sequence[Message]) -> str:
        if not prompt.fill:
            return prompt.text
        lines = (
            f"{message.role}: "
            + (render_calls(message.calls, prompt.syntax) if message.calls else message.content)
            for message in messages
        )
        parts = {
            "{tools}": jsontext.dumps([specification(tool) for tool in self._tools]),
            "{dialogue}": "\n".join(lines),
        }
        return re.sub(r"\{tools\}|\{dialogue\}", lambda mark: parts[mark[0]], prompt.text)


def sendable_names(names: Sequence[str]) -> dict[str, str]:
    """An alias for each name that OpenAI-style endpoints would refuse."""
    aliases: dict[str, str] = {}
    taken = set(names)
    for name in names:
        alias, number = _safe(name), 1
        if alias == name:
            continue
        while alias in taken:
            number += 1
            alias = f"{_safe(name)[: _LONGEST_NAME - 5]}_{number}"
        taken.add(alias)
        aliases[name] = alias
    return aliases


def _safe(name: str) -> str:
    # In a dotted name the end says most.
    return _UNSAFE.sub("_", name)[-_LONGEST_NAME:] or "_"


def _said(role: str, content: str) -> JsonObject:
    return {"role": role, "content": content}


def _echoed(received: JsonObject) -> JsonObject:
    """DeepSeek wants its reasoning back, and Gemini the signatures of its thoughts."""
    return {field: received[field] for field in ECHOED if received.get(field) is not None}


def _prompted(message: Message) -> JsonObject:
    if message.results:
        return _said("user", render_results(message.results))
    if message.role != "assistant":
        return _said(message.role, message.content)
    if message.calls:
        # Rendered anew, so that the ids are those of the results and no made-up result is kept.
        blocks = render_calls(message.calls, "prompted")
        return _said("assistant", f"{message.text}\n\n{blocks}".lstrip())
    written = split_reasoning(message.content)[1] if message.unreadable else message.text
    return _said("assistant", written or message.text)


def _alternating(messages: list[JsonObject]) -> list[JsonObject]:
    """Strict chat templates want a user first, and no role twice running."""
    merged: list[JsonObject] = []
    for message in messages:
        last = merged[-1] if merged else None
        if message["role"] == "assistant" and (last is None or last["role"] == "system"):
            merged.append(_said("user", "Hello."))
        elif last and last["role"] == message["role"] != "tool" and "tool_calls" not in last:
            content = f"{last['content']}\n\n{message['content']}".strip()
            merged[-1] = {**message, "content": content}
            continue
        merged.append(message)
    return merged
