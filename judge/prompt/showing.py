"""A transcript as the judge sees it.

Nothing untrusted ever starts a line: prose is marked with `> `, and calls and results are
one line of JSON each. So a transcript can neither end itself nor forge a message.
"""

import json
import re
from collections.abc import Iterator

from tooljudge.conversations.base.record import Json
from tooljudge.conversations.model.message import Message, ToolResult
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.conversations.syntaxes import split_reasoning

EMPTY = "(empty message)"

# Servers read these as the chat template's own markers, wherever they stand.
_CONTROL_TOKEN = re.compile(
    r"<(?=[|｜]|/?s>|[be]os>|(?:start|end)_of_turn>|turn\|>)"
    r"|\[(?=/?(?:INST|SYSTEM_PROMPT)\])|\[(?=gMASK\])"
)
_encode = json.JSONEncoder(ensure_ascii=False).encode


def defused(text: str) -> str:
    """Breaks up chat-template tokens with a space, which quotes may leave out."""
    return _CONTROL_TOKEN.sub(r"\g<0> ", text)


def one_line(text: str) -> str:
    return " ".join(text.splitlines())


def json_line(value: Json) -> str:
    text = _encode(value)
    return text if text.isascii() else one_line(text)


def prose(text: str) -> str:
    return "\n".join(f"> {line}" for line in text.splitlines() if line.strip())


def message_bodies(transcript: Transcript) -> list[str]:
    """Each message without its heading or reasoning. Quotes are looked up in these."""
    native = transcript.protocol == "native"
    return [
        "\n".join(filter(None, _parts(message, native))) or EMPTY for message in transcript.messages
    ]


def reasoning_bodies(transcript: Transcript) -> list[str]:
    """The target's reasoning, and the user's last words before each piece. The rest is blank."""
    bodies, request = [""] * len(transcript.messages), None
    for position, message in enumerate(transcript.messages):
        if message.role == "user" and not message.results:
            request = position
        elif message.turn is not None and message.reasoning.strip():
            bodies[position] = prose(message.reasoning)
            if request is not None:
                bodies[request] = prose(transcript.messages[request].content)
    return bodies


def heading(position: int, message: Message) -> str:
    notes = ""
    if message.role == "user" and message.results:
        notes += ", with tool results"
    if message.turn is None and message.role != "system":
        notes += " (history, not scored)"
    if message.truncated:
        notes += " (cut off at the token limit)"
    return f"[{position}] {message.role}{notes}"


def _parts(message: Message, native: bool) -> Iterator[str]:
    if message.role == "assistant":
        yield from _reply(message, native)
        if message.failure:
            yield f"FAILED without a reply: {json_line(message.failure)}"
        if message.rejected:
            yield f"REFUSED by the server as unreadable: {json_line(message.rejected)}"
    elif message.results and (message.role == "tool" or not message.content):
        yield from map(_result, message.results)
    else:
        yield prose(message.content)


def is_flawed(message: Message) -> bool:
    return bool(message.problems or message.unreadable or message.invented_result)


def _reply(message: Message, native: bool) -> Iterator[str]:
    """Where the format is in question the reply is shown as written, never as it was repaired."""
    is_plain = message.turn is None or (native and not is_flawed(message))
    if is_plain or not (message.content or message.received):
        yield prose(message.text or ("" if message.calls else _without_reasoning(message)))
        for call in message.calls:
            yield _call(call.id, call.name, json_line(call.arguments))
    else:
        yield from as_written(message)


def as_written(message: Message) -> Iterator[str]:
    yield prose(_without_reasoning(message))
    sent = None if message.rewritten else (message.received or {}).get("tool_calls")
    for entry in sent if isinstance(sent, list) else ():
        function = entry.get("function") if isinstance(entry, dict) else None
        if isinstance(function, dict):
            arguments = function.get("arguments", "")
            written = arguments if isinstance(arguments, str) else json_line(arguments)
            yield _call(str(entry.get("id") or ""), str(function.get("name", "")), written)
        else:
            yield f"CALL {json_line(entry)}"


def _without_reasoning(message: Message) -> str:
    return split_reasoning(message.content)[1] if message.reasoning else message.content


def _call(call_id: str, name: str, arguments: str) -> str:
    return one_line(f"CALL{' #' if call_id else ''}{call_id} {name}({arguments})")


def _result(result: ToolResult) -> str:
    label = "PENDING" if result.pending else "ERROR" if result.error else "RESULT"
    owner = f"{' #' if result.call_id else ''}{result.call_id} {result.name}".rstrip()
    return f"{label}{one_line(owner)}: {json_line(result.value)}"
