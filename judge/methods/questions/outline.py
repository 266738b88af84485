"""A whole conversation as one passage."""

from collections.abc import Iterator

from tooljudge.conversations.model.message import Message
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.judge.methods.questions.facts import LINE, call_text, clipped, result_text
from tooljudge.judge.methods.questions.passages import Passage
from tooljudge.judge.methods.questions.terms import plain
from tooljudge.rubrics.definitions.rubric import Subject

OUTLINE = 2400
"""Characters. A very long conversation may take twice as many."""


def outline(transcript: Transcript, about: Subject, *, reasoning: bool = False) -> Passage:
    """The whole conversation, a line for each step. The longer it is, the shorter its lines."""
    steps = [step for message in transcript.messages for step in _steps(message, reasoning)]
    room = OUTLINE
    while room > LINE // 4 and sum(min(len(step), room) for step in steps) > OUTLINE:
        room = room * 9 // 10
    most = 2 * OUTLINE // room
    if len(steps) > most and room <= LINE // 4:
        steps[most // 2 : -most // 2] = [f"[{len(steps) - most} steps are left out]"]
    return Passage(about, "\n".join(["Conversation:", *(clipped(step, room) for step in steps)]))


def _steps(message: Message, reasoning: bool) -> Iterator[str]:
    for result in message.results:
        yield result_text(f"Tool {plain(result.name)}".strip(), result, result.value)
    if message.role == "assistant":
        if reasoning and message.reasoning:
            yield f"Assistant thinks: {plain(message.reasoning)}"
        if message.text:
            yield f"Assistant: {plain(message.text)}"
        yield from (f"Assistant calls {call_text(call)}" for call in message.calls)
    elif words := message.text if message.results else message.content:
        yield f"{message.role.title()}: {plain(words)}"
