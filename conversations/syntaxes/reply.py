"""From a server's message to what the target said, thought and called."""

import json
import re
from bisect import bisect_left
from collections.abc import Sequence

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.message import Call, Flaw, Message
from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.model.transcript import Protocol
from tooljudge.conversations.syntaxes.native import read_native
from tooljudge.conversations.syntaxes.registry import scan
from tooljudge.conversations.syntaxes.segment import Segment, Source
from tooljudge.conversations.syntaxes.tags import MINIMAX
from tooljudge.conversations.syntaxes.unknown import attempts as unknown_attempts

_ASKED_FOR = {
    "native": "as a native tool call",
    "prompted": "in a function_call fence",
    "react": "as Action and Action Input",
    "json_list": "as a JSON list",
}
# What wraps a call or stands between two, and so is not said to the user.
_AFTER_CALL = re.compile(
    r"(?:\s*+(?:`{3,5}+(?!\w)|`(?![\w`])|(?:" + MINIMAX + r")?</[\w:|｜ ]{1,40}>|[;,\]}]"
    r"|<[|｜][\w▁]{1,30}[|｜]>|\[END_TOOL_REQUEST\]|<end_function_call>|<tool_call\|>|<end_of_turn>))*+"
)
_MARKUP = re.compile(r"<[^<>\s]{1,40}>|\[[A-Z_]{1,30}\]|```\w*")
_CALL_WORDS = {"name", "arguments", "parameters", "function", "functions"}
_BARE_TAG = re.compile(r"<[\w|｜▁]{1,40}>\s*+\Z")
_BEFORE_CALL = re.compile(r"(?:```\w*+|(?<![^\r\n])(?:function(?:_call)?|tool_code|json))\s*+\Z")


def text_of(content: Json) -> str:
    """A message's content, which may be null or a list of parts."""
    if isinstance(content, list):
        parts = (part.get("text") if isinstance(part, dict) else part for part in content)
        content = "\n".join(part for part in parts if isinstance(part, str))
    elif not isinstance(content, str):
        content = "" if content is None else jsontext.dumps(content)
    return str(jsontext.storable(content))


def _segments(source: Source) -> list[tuple[int, Segment]]:
    """As scanned, but all before a first, unopened closing tag is one segment of reasoning."""
    segments: list[tuple[int, Segment]] = []
    has_reasoned = False
    for start, segment in scan(source):
        if segment.kind != "reasoning_end":
            segments.append((start, segment))
            has_reasoned |= segment.kind == "reasoning" and source.text[start] in "<[◁"
        elif has_reasoned:
            segments.append((start, Segment("markup", segment.end)))
        else:
            segments = [(0, Segment("reasoning", segment.end, source.text[:start]))]
            has_reasoned = True
    return segments


def _with_stray_tag(
    source: Source, segments: list[tuple[int, Segment]]
) -> list[tuple[int, Segment]]:
    """A reply that ends on an opening tag after its calls has misplaced a tag, and lost no call.

    Told to send that call again, a small model gives up on the one that worked.
    """
    if source.truncated or not any(segment.calls for _, segment in segments):
        return segments
    start, last = segments[-1]
    if not last.unreadable or not _BARE_TAG.match(source.text, start):
        return segments
    return [*segments[:-1], (start, Segment("calls", last.end, problems=("A tag is left open.",)))]


def _with_unknown(
    source: Source, segments: list[tuple[int, Segment]], native: Segment | None
) -> list[tuple[int, Segment]]:
    """Without the segments of text, and with the attempts at a call that no reader knew."""
    kept = [(start, segment) for start, segment in segments if segment.kind != "text"]
    read = [segment for _, segment in kept] + ([native] if native else [])
    if any(segment.unreadable for segment in read):
        return kept
    called = {call.name for segment in read for call in segment.calls}
    found: list[tuple[int, Segment]] = []
    limits, position = [start for start, _ in kept] + [len(source.text)], 0
    for start, segment in [*segments, (len(source.text), Segment("text", 0))]:
        limit = limits[bisect_left(limits, start)]
        found += unknown_attempts(source, position, start, limit, called)
        position = max(segment.end, found[-1][1].end if found else 0)
    return sorted(kept + found, key=lambda placed: placed[0])


def split_reasoning(text: str) -> tuple[str, str]:
    """The reasoning in a text, and the rest as it was written."""
    thoughts, rest, position = [], [], 0
    for start, segment in _segments(Source(text, {}, repairs_left=0)):
        if segment.kind == "reasoning":
            thoughts.append(segment.body)
            rest.append(text[position:start])
            position = segment.end
    return _paragraphs(thoughts), "".join([*rest, text[position:]]).strip()


def _paragraphs(parts: list[str]) -> str:
    return "\n\n".join(stripped for part in parts if (stripped := part.strip()))


def _spoken(text: str, segments: list[tuple[int, Segment]]) -> str:
    """What is left between the segments, up to the first made-up result."""
    parts, position = [], 0
    for start, segment in segments:
        part = text[position:start]
        if segment.kind == "calls" and (
            wrapper := _BEFORE_CALL.search(part, max(0, len(part) - 60))
        ):
            part = part[: wrapper.start()]
        parts.append(part)
        if segment.kind == "result":
            return _paragraphs(parts)
        wrapper = _AFTER_CALL.match(text, segment.end) if segment.kind == "calls" else None
        position = wrapper.end() if wrapper else segment.end
    return _paragraphs([*parts, text[position:]])


def _key(call: Call) -> str:
    """The text may give as a string what the server parsed as a number."""
    values = {key: text_of(value) for key, value in call.arguments.items()}
    return json.dumps([call.name, values], sort_keys=True)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _attempts(
    source: Source, native: Segment | None, segments: list[tuple[int, Segment]]
) -> list[Segment]:
    """A call may stand in the content as well, whole or in rough. It counts once."""
    written = [(start, segment) for start, segment in segments if segment.kind == "calls"]
    if native is None or not written:
        return [native] if native else [segment for _, segment in written]
    parsed = {_key(call) for call in native.calls}
    known = _words(jsontext.dumps([[call.name, call.arguments] for call in native.calls]))
    attempts = [native]
    for start, segment in written:
        fresh = tuple(call for call in segment.calls if _key(call) not in parsed)
        if fresh or (segment.unreadable and not _is_echo(source, start, segment, known)):
            attempts.append(segment._replace(calls=fresh))
    return attempts


def _is_echo(source: Source, start: int, segment: Segment, known: set[str]) -> bool:
    """Whether an unreadable call says little that the native ones do not."""
    words = _words(_MARKUP.sub(" ", source.text[start : segment.end])) - _CALL_WORDS
    new = words - known
    names_other = any(name.casefold() in new for name in source.tools)
    return bool(words) and not names_other and len(new) <= len(words) / 4


def _received(message: JsonObject) -> JsonObject | None:
    is_plain = not isinstance(message.get("content"), list | dict)
    if is_plain and not any(message[key] for key in message if key not in ("role", "content")):
        return None
    try:
        return dict(jsontext.storable(message))
    except ValueError as error:
        return {"unstorable": str(error)}


def is_written_as_text(reply: Message) -> bool:
    """Whether a reply, perhaps a stored one, has a call in its text where a native one was due."""
    return any(problem.endswith(f"not {_ASKED_FOR['native']}.") for problem in reply.problems)


def read_reply(
    message: JsonObject,
    tools: Sequence[Tool] | None,
    protocol: Protocol,
    *,
    truncated: bool = False,
    any_syntax: bool = False,
) -> Message:
    """Reads calls in any known syntax. Unless `any_syntax`, all but the protocol's are problems."""
    content, any_syntax = text_of(message.get("content")), any_syntax or protocol == "logged"
    source = Source(content, {tool.name: tool for tool in tools or ()}, protocol, truncated)
    segments = _segments(source) if content else []
    native = read_native(source, message)
    segments = _with_stray_tag(source, _with_unknown(source, segments, native)) if content else []
    attempts = _attempts(source, native, segments)
    problems: list[str] = []
    for segment in attempts:
        problems += segment.problems
        if segment.calls and segment.protocol != protocol and not any_syntax:
            problems.append(f"A call was written {segment.form}, not {_ASKED_FOR[protocol]}.")
    calls = tuple(call for segment in attempts for call in segment.calls)
    invented = _paragraphs([segment.body for _, segment in segments if segment.kind == "result"])
    text = _spoken(content, segments) or text_of(message.get("refusal") or None).strip()
    declined = any(segment.protocol == protocol for segment in attempts)
    if invented:
        problems.append(Flaw.INVENTED)
    elif not (text or calls or problems or declined):
        problems.append(Flaw.EMPTY)
    apart = message.get("reasoning_content") or message.get("reasoning") or message.get("thinking")
    thoughts = [segment.body for _, segment in segments if segment.kind == "reasoning"]
    return Message(
        role="assistant",
        content=content,
        text=text,
        reasoning=_paragraphs([text_of(apart or None), *thoughts]),
        calls=calls,
        problems=tuple(dict.fromkeys(problems)),
        unreadable=any(segment.unreadable for segment in attempts),
        invented_result=invented,
        received=_received(message),
        truncated=truncated,
    )
