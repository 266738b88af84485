"""What a framework writes into the model's own messages before it sends them back as history."""

import ast
import re
import warnings
from collections.abc import Iterator
from itertools import zip_longest

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.fields import folded
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.logs.parts import inner, objects
from tooljudge.conversations.syntaxes.reply import text_of
from tooljudge.conversations.syntaxes.values import MAX_PYTHON

# smolagents lists the calls that it made, as a Python literal.
_CALLS_NOTE = re.compile(r"^Calling tools:\s*+(?=\[\{)", re.MULTILINE)
_CALLS_RESULT = re.compile(r"\s*+(?:Call id: \S++\s++)?(?:Observation:\s*+|(?=Error:))")
# CrewAI and BeeAI add the result to the reply that asked for it.
_INPUT = re.compile(r"^(?:Action|Function|Tool) Input:", re.MULTILINE)
_RESULT_NOTE = re.compile(r"^(Observation|(?:Function|Tool) Output):\s*+", re.MULTILINE)


def without_notes(messages: list[JsonObject]) -> Iterator[JsonObject]:
    """Each note becomes the call or result that it stands for."""
    awaits_result = False
    for fields, following in zip_longest(messages, messages[1:], fillvalue=dict[str, str]()):
        text = text_of(fields.get("content"))
        result = _CALLS_RESULT.match(text) if awaits_result and fields["role"] == "user" else None
        note = _CALLS_NOTE.search(text) if fields["role"] == "assistant" and following else None
        awaits_result = note is not None
        if result:
            yield {"role": "tool", "content": text[result.end() :]}
        elif note:
            calls = fields.get("tool_calls") or _noted_calls(text[note.end() :])
            if (said := text[: note.start()].strip()) or calls:
                yield {**fields, "content": said, "tool_calls": calls}
        elif fields["role"] == "assistant" and (added := _added_result(text, following)):
            yield {**fields, "content": text[: added.start()].rstrip()}
            yield {"role": "tool", "content": text[added.end() :].strip()}
        else:
            yield fields


def _noted_calls(written: str) -> list[JsonObject]:
    """The note of a step in code holds only that code again, which is no call to a tool."""
    try:
        with warnings.catch_warnings(action="ignore"):
            calls = objects(jsontext.storable(ast.literal_eval(written[:MAX_PYTHON].strip())))
        jsontext.dumps(calls)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return []
    return [
        {"id": call.get("id"), "function": folded(call["function"])}
        for call in calls
        if isinstance(inner(call, "function").get("arguments"), dict)
    ]


def _added_result(text: str, following: JsonObject) -> re.Match[str] | None:
    """The model wrote it itself if it went on to answer, or if the real result came after."""
    call = _INPUT.search(text)
    note = _RESULT_NOTE.search(text, call.end()) if call else None
    if note is None or "Final Answer:" in text[note.end() :]:
        return None
    is_history = following.get("role") == "assistant" or (
        not following and note[1] != "Observation"
    )
    return note if is_history else None
