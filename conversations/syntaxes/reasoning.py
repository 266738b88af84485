"""Reasoning, in tags or in a `thinking` fence. A call drafted there is no call."""

import re

from tooljudge.conversations.syntaxes.segment import FENCE, Segment, Source, Syntax
from tooljudge.conversations.syntaxes.tags import THOUGHT_END, THOUGHT_START

_TAGS = f"{THOUGHT_START}|{THOUGHT_END}"
_TAG = re.compile(_TAGS)
_CLOSING_TAG = re.compile(THOUGHT_END)
_ANSWER_TAGS = (
    r"<\|(?:(?:START|END)_(?:RESPONSE|TEXT)|(?:begin|end)_of_solution)\|>"
    r"|<\|(?:open|close)\|>(?:response|message)<\|sep\|>"
)
_ANSWER_TAG = re.compile(_ANSWER_TAGS)
# A sentence that only names a tag runs on around it.
_AFTER_WORD = re.compile(r"(?<=\w )")
_BEFORE_WORD = re.compile(r"[.,;]| [a-z]")
_THINKING = rf"{FENCE} ?(?i:thinking|thought|think)\b"
_THINKING_FENCE = re.compile(_THINKING)
_INNER_FENCE = re.compile(rf"({_THINKING})|{FENCE}(\w{{1,30}}(?=[ \t]*+[\r\n{{\[`]))?")
_CALL_LINE = re.compile(r"(?<![^\r\n])(?:<tool_call>|\[?\{\s*+\"(?:id|name|function)\")")


def _read_tags(source: Source, start: int) -> Segment | None:
    text = source.text
    tag = _TAG.match(text, start)
    if tag is None or (_AFTER_WORD.match(text, start) and _BEFORE_WORD.match(text, tag.end())):
        return None
    if _CLOSING_TAG.match(text, start):
        # The chat template opened the reasoning.
        return Segment("reasoning_end", tag.end())
    closing = _CLOSING_TAG.search(text, tag.end())
    body_end, end = closing.span() if closing else (len(text), len(text))
    return Segment("reasoning", end, text[tag.end() : body_end])


def _read_fence(source: Source, start: int) -> Segment | None:
    """A fence that is never closed ends where the first fence or call within it starts."""
    text = source.text
    opening = _THINKING_FENCE.match(text, start)
    if opening is None:
        return None
    body, depth, first_inner, limit = opening.end(), 0, None, len(text)
    for fence in _INNER_FENCE.finditer(text, body):
        if fence[1]:
            limit = fence.start()
            break
        if fence[2]:
            depth += 1
            first_inner = first_inner or fence.start()
        elif depth:
            depth -= 1
        elif first_inner is None or source.skip_space(fence.end()) < len(text):
            return Segment("reasoning", fence.end(), text[body : fence.start()])
    end = first_inner or limit
    if call := _CALL_LINE.search(text, body, end):
        end = call.start()
    return Segment("reasoning", end, text[body:end])


def _read_answer_tag(source: Source, start: int) -> Segment:
    """Some models also mark the part that is not reasoning."""
    return Segment("markup", source.skip(_ANSWER_TAG, start))


REASONING_TAGS = Syntax(_TAGS, _read_tags, ("◁",))
ANSWER_TAGS = Syntax(_ANSWER_TAGS, _read_answer_tag)
THINKING_FENCE = Syntax(_THINKING, _read_fence)
