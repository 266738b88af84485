"""Scores what the model wrote, where the server rewrote or swallowed it."""

import re
from collections.abc import Sequence

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.record import Json
from tooljudge.conversations.model.message import Call, Flaw, Message
from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.syntaxes import read_reply, split_reasoning
from tooljudge.runner.endpoints.base import Reply

_LOST = "\ufffd"
_OPENING_LENGTH = 24
_VISIBLE_ASCII = re.compile(r"[!-~]")
_OUTSIDE_ASCII = re.compile(r"[^\x00-\x7f]+")


def as_written(parsed: Message, reply: Reply, tools: Sequence[Tool]) -> Message:
    """`parsed` is the reading of the server's message, which stands unless the raw text differs."""
    if reply.rejected:
        # The rejection is the fault of form. The text can still show which call was meant.
        meant = read_reply({"content": reply.raw_text}, tools, "native", any_syntax=True)
        return meant.replace(
            text="",
            rejected=reply.rejected,
            problems=(*meant.without(Flaw.EMPTY).problems, "The call was rejected by the server."),
        )
    raw_text = _after_thought(reply.raw_text or "", parsed.reasoning)
    is_draft = _only_drafted(parsed.calls, raw_text, reply.truncated)
    if not is_draft and raw_text.strip() in ("", parsed.content.strip()):
        return parsed
    written = {"content": raw_text}
    raw = read_reply(written, tools, "native", truncated=reply.truncated)
    # Raw text without a call may be in a syntax that only the server knows.
    if not (raw.calls or is_draft) and (parsed.calls or not raw.unreadable):
        if Flaw.EMPTY not in parsed.problems or parsed.reasoning:
            return parsed
        # The model wrote something like an empty list of calls. Keep it, to explain the empty
        # reply.
        swallowed = "The server returned nothing for what the model wrote."
        return parsed.replace(content=raw_text, received=reply.message, rewritten=swallowed)
    calls = _with_lost_characters(raw.calls, parsed.calls)
    if _meaning(calls) == _meaning(parsed.calls) and raw.unreadable <= parsed.unreadable:
        return parsed
    offered = {tool.name for tool in tools}
    # Raw text is never in tool_calls. Its syntax was wrong only if nothing else explains the loss.
    if parsed.calls or any(call.name not in offered for call in calls):
        raw = read_reply(written, tools, "native", truncated=reply.truncated, any_syntax=True)
    returned = ", ".join(f"{call.name}({jsontext.dumps(call.arguments)})" for call in parsed.calls)
    return raw.replace(
        calls=calls,
        reasoning=raw.reasoning or parsed.reasoning,
        received=reply.message,
        rewritten=f"The server returned {returned or 'no call'} for what the model wrote.",
    )


def _only_drafted(calls: Sequence[Call], raw_text: str, truncated: bool) -> bool:
    """A server that does not know the model's thinking tags finds calls between them too.

    A model that ends its reply with a call, and forgets to close its thought, did mean the call.
    """
    thought, rest = split_reasoning(raw_text) if calls else ("", "")
    return bool(thought and (truncated or rest)) and not any(call.name in rest for call in calls)


def _after_thought(raw_text: str, thought: str) -> str:
    """Ollama's logprobs leave out the tags around reasoning, so it is known only by its words.

    They are compared in ASCII, since other characters may be lost. Empty where the text starts
    with the thought but then strays from it, as nothing shows where the thought ends.
    """
    if not thought or split_reasoning(raw_text)[0]:
        return raw_text
    if (stripped := raw_text.lstrip()).startswith(thought):
        return stripped.removeprefix(thought).lstrip()
    marks = list(_VISIBLE_ASCII.finditer(raw_text))
    written, words = "".join(mark[0] for mark in marks), "".join(_VISIBLE_ASCII.findall(thought))
    if words and written.startswith(words):
        return raw_text[marks[len(words) - 1].end() :].lstrip()
    return "" if words and words[:_OPENING_LENGTH] in written[: 2 * _OPENING_LENGTH] else raw_text


def _meaning(calls: Sequence[Call]) -> list[Json]:
    return [(call.name, call.arguments) for call in calls]


def _with_lost_characters(raw: Sequence[Call], parsed: Sequence[Call]) -> tuple[Call, ...]:
    """A character split over two tokens is lost in the raw text, but not in the parsed call."""

    def outline(call: Call) -> str:
        pairs = sorted(jsontext.leaves(call.arguments), key=lambda leaf: leaf[0])
        return _OUTSIDE_ASCII.sub("?", jsontext.dumps([call.name, pairs]))

    whole = list(parsed)
    mended = []
    for call in raw:
        lossy = _LOST in jsontext.dumps(call.arguments)
        twin = next((one for one in whole if lossy and outline(one) == outline(call)), None)
        if twin:
            whole.remove(twin)
        mended.append(twin or call)
    return tuple(mended)
