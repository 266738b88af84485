"""A log's list of messages as a transcript's, each at its own position."""

import re
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.fields import folded, label
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.logs.fences import fenced_results, fenced_tools, uses_fences
from tooljudge.conversations.logs.log import Log, Tools, logged_tools, open_tool
from tooljudge.conversations.logs.notes import without_notes
from tooljudge.conversations.logs.parts import REPLY_KEYS, RESULT, TEXT, inner, objects, parts_of
from tooljudge.conversations.logs.prompts import (
    asked_for,
    prompts_tools,
    with_answer,
    with_observations,
)
from tooljudge.conversations.model.message import Call, Message, ToolResult
from tooljudge.conversations.model.transcript import Protocol
from tooljudge.conversations.syntaxes import read_reply
from tooljudge.conversations.syntaxes.reply import text_of

COUNTED_ID = re.compile(r"call_\d+_\d+")
_ERROR_TEXT = re.compile(r"\s*(?:\w*(?:error|exception)\s*:|error\b|Traceback \()", re.IGNORECASE)


def chat_log(messages: list[JsonObject], definitions: Json, given_tools: Tools) -> Log:
    """From OpenAI-style messages, as `message_fields` gives them, and the log's own tools."""
    tools, messages = logged_tools(definitions), list(without_notes(messages))
    protocol = _protocol(messages, has_tools=bool(tools))
    if not tools and protocol == "prompted":
        prompts = (each.get("content") for each in messages if each["role"] in ("system", "user"))
        tools = tuple(tool for text in prompts for tool in fenced_tools(text_of(text))) or tools
    tools = tools or prompts_tools(messages) or tools
    if not tools and given_tools is not None:
        tools = given_tools
    if tools is not None:
        calls = (call for each in messages for call in objects(each.get("tool_calls")))
        hosted = {label(inner(call, "function"), "name") for call in calls if call.get("hosted")}
        tools += tuple(map(open_tool, sorted(hosted - {"", *(tool.name for tool in tools)})))
    if protocol in ("react", "logged"):
        messages = with_observations(messages)
    said = dialogue(messages, lambda fields: logged_reply(fields, tools, protocol))
    return Log(said, tools, protocol)


def _protocol(messages: list[JsonObject], has_tools: bool) -> Protocol:
    """Fences from a model that was given native tools are its own habit, not the protocol."""
    if any(each.get("tool_calls") for each in messages):
        return "native"
    telling = (each for each in messages if each["role"] != "assistant" or not has_tools)
    if any(uses_fences(text_of(each.get("content"))) for each in telling):
        return "prompted"
    return asked_for(messages, has_tools) or "native"


def logged_reply(fields: JsonObject, tools: Tools, protocol: Protocol) -> Message:
    message: JsonObject = {"role": "assistant"}
    message.update((key, fields[key]) for key in REPLY_KEYS if key in fields)
    if calls := fields.get("tool_calls"):
        message["tool_calls"] = [{"id": call["id"], "function": call["function"]} for call in calls]
    is_cut_off = label(fields, "finish_reason", "stop_reason").lower() in ("length", "max_tokens")
    reply = read_reply(message, tools, protocol, truncated=is_cut_off)
    return with_answer(reply, tools) if protocol in ("react", "logged") else reply


def tool_result(fields: JsonObject) -> ToolResult:
    value = fields.get("content")
    if isinstance(value, list) and value and len(parts_of(fields, TEXT)) == len(value):
        value = text_of(value)
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(ValueError):
            value = jsontext.loads(value)
    body = folded(value)
    failed = bool(body.get("error")) or True in (fields.get("is_error"), fields.get("error"))
    if isinstance(value, str):
        failed = failed or _ERROR_TEXT.match(value) is not None
    return ToolResult(
        call_id=label(fields, "tool_call_id", "tool_use_id", "id"),
        name=label(fields, "name", "tool_name"),
        value=body["error"] if failed and body.keys() == {"error"} else value,
        error=failed,
    )


class _Pairing:
    """Gives each result its call's id, although logs omit, reuse and mistype ids."""

    def __init__(self) -> None:
        self._waiting: dict[str, Call] = {}
        self._latest: dict[str, deque[Call]] = {}
        """The latest reply's calls under their tool's name, and all of them under no name."""
        self._paired: dict[str, Call] = {}

    def made(self, reply: Message, position: int) -> Message:
        calls: dict[str, Call] = {}
        for index, call in enumerate(reply.calls):
            usable = call.id and call.id not in calls
            named = call if usable else call.replace(id=f"call_{position}_{index}")
            calls[named.id] = named
        if calls:
            self._latest = {"": deque(calls.values())}
            for call in calls.values():
                self._latest.setdefault(call.name, deque()).append(call)
            self._waiting.update(calls)
        return reply.replace(calls=tuple(calls.values()))

    def answered(self, result: ToolResult) -> ToolResult:
        in_order = self._latest.get(result.name, deque())
        while in_order and in_order[0].id not in self._waiting:
            in_order.popleft()
        call = (
            self._waiting.get(result.call_id)
            or next(iter(in_order), None)
            or self._paired.get(result.call_id)
        )
        if call is None:
            return result
        self._waiting.pop(call.id, None)
        self._paired[result.call_id] = call
        return result.replace(call_id=call.id, name=call.name)


def dialogue(
    written: list[JsonObject], read_assistant: Callable[[JsonObject], Message]
) -> tuple[Message, ...]:
    """Each of the user's own messages starts a turn."""
    messages, pairing, turn = [], _Pairing(), -1
    for position, fields in enumerate(written):
        role, content = fields["role"], fields.get("content")
        if role == "system":
            message = Message(role="system", content=text_of(content))
        elif role == "assistant":
            message = pairing.made(read_assistant(fields), position).replace(turn=max(turn, 0))
        elif role == "tool":
            result = pairing.answered(tool_result(fields))
            text = content if isinstance(content, str) else jsontext.dumps(content)
            message = Message(role="tool", content=text, results=(result,), turn=max(turn, 0))
        else:
            text = text_of(content)
            results, words = fenced_results(text)
            results += map(tool_result, parts_of(fields, RESULT))
            if not results:
                turn += 1
            message = Message(
                role="user",
                content=text,
                text=words if results else "",
                results=tuple(map(pairing.answered, results)),
                turn=max(turn, 0),
            )
        messages.append(message)
    return tuple(messages)


def renumbered(messages: list[Message]) -> tuple[Message, ...]:
    """Messages from several requests as one dialogue, with its own turns and pairs."""
    numbered, pairing, turn = [], _Pairing(), -1
    for position, message in enumerate(messages):
        turn += message.role == "user" and not message.results
        calls = tuple(call.replace(id=_logged_id(call.id)) for call in message.calls)
        results = (each.replace(call_id=_logged_id(each.call_id)) for each in message.results)
        changes = {
            "calls": pairing.made(message.replace(calls=calls), position).calls,
            "results": tuple(map(pairing.answered, results)),
            "turn": None if message.role == "system" else max(turn, 0),
        }
        numbered.append(message.replace(**changes))
    return tuple(numbered)


def _logged_id(identifier: str) -> str:
    """An id that was counted out for one request would stand for another call in the next."""
    return "" if COUNTED_ID.fullmatch(identifier) else identifier
