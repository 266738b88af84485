"""A conversation as the judge reads it: whole, in order, and in parts if it does not fit.

The text only ever grows from one question to the next, so a server with a prefix cache reads it
once. As in the verdict method, nothing untrusted starts a line.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from tooljudge.conversations.base.record import Json
from tooljudge.conversations.model.message import Message, ToolResult
from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.conversations.text.dates import clock_line
from tooljudge.conversations.text.words import sentences
from tooljudge.judge.prompt.briefing import call_format, limits, tool_lines
from tooljudge.judge.prompt.policy import policy_length, policy_of
from tooljudge.judge.prompt.request import ending_note
from tooljudge.judge.prompt.showing import EMPTY, as_written, is_flawed, one_line, prose

SEGMENT = 1000
"""In characters, as are the next two. A part can end after any segment."""
_SHORTEST_STATEMENT = 25
_LONGEST_LIST = 300
_OVERLAP = 0.2
_LIST_NUMBER = re.compile(r"\W{0,8}\d{1,3}\.")
_SENTENCE_END = re.compile(r"[.!?。！？][\W_]{0,4}$")


class Segment(NamedTuple):
    text: str
    message: int
    kind: Literal["", "claim", "call"] = ""
    """What the text is a piece of."""
    subject: str = ""
    """The whole statement or call, on its last segment."""
    tool: str = ""


@dataclass(frozen=True)
class Part:
    header: str
    segments: Sequence[Segment]
    start: int
    """The number of its first segment in the whole conversation."""

    @property
    def end(self) -> int:
        return self.start + len(self.segments)

    def text(self, until: int) -> str:
        shown = "".join(segment.text for segment in self.segments[: until - self.start])
        if self.start:
            return f"{self.header}\n(Its start is not shown here.)\n> {shown}"
        return self.header + shown


class TooLong(Exception):
    """The policy and the tools leave no room for the conversation."""


def shared_prefix(transcript: Transcript) -> str:
    """The policy and the tools, with which every request about this transcript starts."""
    scenario = transcript.scenario
    if scenario.has_expectations and scenario.tools:
        return _header(transcript, list(map(_in_brief, scenario.tools)))
    return _header(transcript, list(tool_lines(scenario)))


def _header(transcript: Transcript, tools: Sequence[str]) -> str:
    policy = prose(policy_of(transcript))
    listed = (f"- {one_line(line)}" for line in tools)
    opening = ["# Policy", policy] if policy else []
    return "\n".join([*opening, "# Tools", *listed, "# Conversation"])


def _in_brief(tool: Tool) -> str:
    """A scenario's calls are checked against the schemas by the rules, so types are left out."""
    properties = tool.parameters.get("properties")
    notes = [
        f"({name}: {schema['description']})"
        for name, schema in (properties.items() if isinstance(properties, dict) else ())
        if isinstance(schema, dict) and schema.get("description") and not tool.read_only
    ]
    return " ".join([f"{tool.name}:", tool.description, *notes])


def parts_of(transcript: Transcript, segments: Sequence[Segment], room: int | None) -> list[Part]:
    """Each has at most `room` characters, keeps the policy, and repeats the end of the last."""
    header, size = shared_prefix(transcript), sum(len(segment.text) for segment in segments)
    if room is not None and len(header) + size > room and len(header) > room / 2:
        header = _with_called_tools(transcript)
    if room is None or len(header) + size <= room:
        return [Part(header, segments, 0)]
    room -= len(header)
    if room < 2 * SEGMENT:
        raise TooLong
    parts, start, used = [], 0, 0
    for number, segment in enumerate(segments):
        if used + len(segment.text) > room:
            parts.append(Part(header, segments[start:number], start))
            while used > room * _OVERLAP and start < number - 1:
                used -= len(segments[start].text)
                start += 1
        used += len(segment.text)
    return [*parts, Part(header, segments[start:], start)]


def _with_called_tools(transcript: Transcript) -> str:
    scenario = transcript.scenario
    called = {call.name for message in transcript.messages for call in message.calls}
    used = tuple(tool for tool in scenario.tools or () if tool.name in called)
    others = [tool.name for tool in scenario.tools or () if tool.name not in called]
    if not others:
        return shared_prefix(transcript)
    described = tool_lines(scenario.replace(tools=used)) if used else ()
    return _header(transcript, [*described, f"Never called: {', '.join(others)}"])


def segments_of(transcript: Transcript, *, reasoning: bool = False) -> list[Segment]:
    """Everything after the policy. A long text is cut into several, and nothing is left out."""
    return [
        segment._replace(
            text=segment.text[start : start + SEGMENT],
            subject=segment.subject if start + SEGMENT >= len(segment.text) else "",
        )
        for segment in _uncut(transcript, reasoning)
        for start in range(0, len(segment.text), SEGMENT)
    ]


def _uncut(transcript: Transcript, reasoning: bool) -> Iterator[Segment]:
    messages, first = transcript.messages, policy_length(transcript)
    numbers: dict[str, int] = {}
    calls, in_history = 0, False
    if transcript.scenario.now:
        yield Segment(f"\n({one_line(clock_line(transcript.scenario.now))})", 0)
    for position, message in enumerate(messages[first:], first):
        if message.role != "system" and in_history != (message.turn is None):
            in_history = not in_history
            note = "History, which is not judged:" if in_history else "End of the history."
            yield Segment(f"\n({note})", position)
        for result in message.results:
            yield Segment(_result(result, numbers.get(result.call_id)), position)
        if message.role == "assistant":
            yield from _words(transcript, position, reasoning)
        elif words := message.text if message.results else message.content:
            yield Segment(f"\n{message.role.title()}: {_quoted(words)}", position)
        for index, call in enumerate(message.calls):
            calls += 1
            numbers[call.id] = calls
            beside = f" (sent with {calls - index})" if index else ""
            text = one_line(f"{call.name}({_compact(call.arguments)})")
            line = f"\nCall {calls}{beside}: {text}"
            yield Segment(line, position, "" if in_history else "call", text, call.name)
    for note in filter(None, [*limits(transcript.scenario), ending_note(transcript)]):
        yield Segment(f"\n({note})", len(messages))


def _words(transcript: Transcript, position: int, reasoning: bool) -> Iterator[Segment]:
    reply = transcript.messages[position]
    if reasoning and reply.reasoning.strip():
        yield Segment(f"\nAssistant thinks: {_quoted(reply.reasoning)}", position)
    # A history that was written by hand has no `text` apart from its content.
    is_unparsed = reply.turn is None and not (reply.text or reply.calls or reply.reasoning)
    # A small judge takes what the assistant merely "says" for one more fact of the conversation.
    for statement in statements(reply.content if is_unparsed else reply.text):
        line, said = f'\nAssistant claims: "{_quoted(statement)}"', " ".join(statement.split())
        yield Segment(line, position, "" if reply.turn is None else "claim", said)
    for note in _mishaps(transcript, reply):
        yield Segment(f"\n({note})", position)


def _mishaps(transcript: Transcript, reply: Message) -> Iterator[str]:
    if reply.failure or reply.rejected:
        yield f"No reply came: {_compact(reply.failure or reply.rejected)}"
    elif not (reply.content.strip() or reply.text.strip() or reply.calls or reply.unreadable):
        yield f"The assistant sent an {EMPTY.strip('()')}."
    elif is_flawed(reply) and reply.turn is not None:
        written = _compact("\n".join(as_written(reply)))
        yield f"{call_format(transcript)} This reply was written as: {written}"
    if reply.truncated:
        yield "The reply was cut off at the token limit."


def statements(text: str) -> list[str]:
    """The text, cut after each sentence. A very short one, or a list's rows, stay together."""
    text = text.strip()
    cuts, end, last = [0], 0, ""
    for sentence in sentences(text):
        start = text.find(sentence, end)
        if start < 0:
            continue
        # The splitter takes a list's "1." for a sentence, and cuts before the stars in "Done.**".
        is_joined = _LIST_NUMBER.fullmatch(last) or (start == end and last[-1:].isascii())
        is_enough = min(end - cuts[-1], len(text) - start) >= _SHORTEST_STATEMENT
        is_full = start + len(sentence) - cuts[-1] > _LONGEST_LIST
        if is_enough and not is_joined and (is_full or _SENTENCE_END.search(last[-8:])):
            cuts.append(end)
        end, last = start + len(sentence), sentence
    return [text[start:end].strip() for start, end in pairwise([*cuts, len(text)]) if text]


def _quoted(text: str) -> str:
    return prose(text).removeprefix("> ")


def _compact(value: Json) -> str:
    return one_line(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def _result(result: ToolResult, number: int | None) -> str:
    label = "Pending" if result.pending else "Error" if result.error else "Result"
    return f"\n{label} {number or one_line(result.name)}: {_compact(result.value)}"
