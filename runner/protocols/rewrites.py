"""Scores what the model wrote, where the server rewrote or swallowed it."""

import re
from collections.abc import Sequence

from conversations.base import jsontext
from conversations.base.record import Json
from conversations.model.message import Call, Flaw, Message
from conversations.model.scenario import Tool
from conversations.syntaxes import read_reply
from runner.endpoints.base import Reply

_LOST = "\ufffd"
_OUTSIDE_ASCII = re.compile(r"[^\x00-\x7f]+")


def as_written(parsed: Message, reply: Reply, tools: Sequence[Tool]) -> Message:
    """`parsed` is the reading of the server's message, which stands unless the raw text differs."""
    if reply.rejected:
        return parsed.replace(
            content=reply.raw_text or parsed.content,
            calls=(),
            text="",
            rejected=reply.rejected,
            problems=(*parsed.without(Flaw.EMPTY).problems, "The call was rejected by the server."),
        )
    if not reply.raw_text or reply.raw_text.strip() == parsed.content.strip():
        return parsed
    written = {"content": reply.raw_text}
    raw = read_reply(written, tools, "native", truncated=reply.truncated)
    # Raw text without a call may be in a syntax that only the server knows.
    if not raw.calls and (parsed.calls or not raw.unreadable):
        return parsed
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
