"""Logs whose own prompt lists the tools and asks for calls as text, as Hermes and ReAct do."""

import re
from itertools import takewhile

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.logs.log import Tools, logged_tools
from tooljudge.conversations.logs.parts import RESULT, parts_of
from tooljudge.conversations.model.message import Message
from tooljudge.conversations.model.transcript import Protocol
from tooljudge.conversations.syntaxes.reply import text_of
from tooljudge.conversations.syntaxes.segment import Source
from tooljudge.conversations.syntaxes.values import read_value

_ACTION = re.compile(r"^[ \t]*+Action:", re.MULTILINE)
_LABELLED_INPUT = re.compile(r"\b(?:Function|Tool) Input\b")
_CALL_TAG = re.compile(r"<(?:tool_call|function_?call)>|<function=|\[TOOL_CALLS\]|<tools>")
_LISTING = re.compile(
    r"(?:<tools>|\[AVAILABLE_TOOLS\]|(?:available|following) (?:tools|functions)[^\n{\[]{0,60}+)"
    r"\s*+(?=[{\[])",
    re.IGNORECASE,
)
_NEXT_VALUE = re.compile(r"[\s,]*+(?=[{\[])")
_OBSERVATION = re.compile(r"\s*+(?:API output|Observation):\s*+")
_ANSWERS = ("respond", "Final Answer")


def _prompt(messages: list[JsonObject]) -> str:
    """A model without a system role gets its instructions in the first request."""
    opening = takewhile(lambda each: each["role"] in ("system", "user"), messages)
    return "\n".join(text_of(each.get("content")) for each in opening)


def asked_for(messages: list[JsonObject], has_tools: bool) -> Protocol | None:
    """For a log without native calls. Results show that a prompt which it lacks asked for text."""
    prompt = _prompt(messages)
    if _ACTION.search(prompt) and ("Thought:" in prompt or _LISTING.search(prompt)):
        return "react" if "Action Input:" in prompt else "logged"
    if _LABELLED_INPUT.search(prompt):
        return "logged"
    has_results = any(each["role"] == "tool" or parts_of(each, RESULT) for each in messages)
    return "logged" if (has_results and not has_tools) or _CALL_TAG.search(prompt) else None


def prompts_tools(messages: list[JsonObject]) -> Tools:
    """None unless the prompt lists definitions as JSON."""
    source, found, position = Source(_prompt(messages), {}), list[Json](), 0
    while listing := _LISTING.search(source.text, position):
        position = listing.end()
        while gap := _NEXT_VALUE.match(source.text, position):
            value = read_value(source, gap.end())
            found.append(value.data)
            position = max(value.end, position + 1)
    try:
        return logged_tools(found) if found and None not in found else None
    except InputError:
        return None


def with_observations(messages: list[JsonObject]) -> list[JsonObject]:
    """A result that comes back in the user's name starts no turn."""
    rewritten = []
    for before, fields in zip([{}, *messages], messages, strict=False):
        text = text_of(fields.get("content"))
        follows_reply = before.get("role") == "assistant" and fields["role"] == "user"
        label = _OBSERVATION.match(text) if follows_reply else None
        rewritten.append({"role": "tool", "content": text[label.end() :]} if label else fields)
    return rewritten


def with_answer(reply: Message, tools: Tools) -> Message:
    """ReAct prompts have the model speak to the user through an action, which is no tool."""
    offered = {tool.name for tool in tools or ()}
    answers = [call for call in reply.calls if call.name in _ANSWERS and call.name not in offered]
    if not answers:
        return reply
    words = [text_of(value) for call in answers for value in call.arguments.values()]
    calls = tuple(call for call in reply.calls if call not in answers)
    return reply.replace(calls=calls, text="\n\n".join(filter(None, [reply.text, *words])))
