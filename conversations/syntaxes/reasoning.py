"""Reasoning, in tags or in a `thinking` fence. A call drafted there is no call."""

import re

from conversations.syntaxes.piece import FENCE, Piece, Source, Syntax

_TAG_NAMES = "think|thinking|reasoning|thought|seed:think"
_TAGS = rf"(?i:</?(?:{_TAG_NAMES})>)|\[/?THINK\]|<\|channel>thought|<channel\|>"
_TAG = re.compile(_TAGS)
_CLOSING_TAG = re.compile(rf"(?i:</(?:{_TAG_NAMES})>)|\[/THINK\]|<channel\|>")
_THINKING = rf"{FENCE} ?(?i:thinking|thought|think)\b"
_THINKING_FENCE = re.compile(_THINKING)
_INNER_FENCE = re.compile(rf"({_THINKING})|{FENCE}(\w{{1,30}}(?=[ \t]*+[\r\n{{\[`]))?")
_CALL_LINE = re.compile(r"(?<![^\r\n])(?:<tool_call>|\[?\{\s*+\"(?:id|name|function)\")")


def _read_tags(source: Source, start: int) -> Piece | None:
    text = source.text
    if closing := _CLOSING_TAG.match(text, start):
        # The chat template opened the reasoning, unless a sentence is only naming the tag.
        named = text[start - 1 : start] == " " and text.startswith((" ", ".", ","), closing.end())
        return (
            None
            if named and text[start - 2 : start - 1].isalpha()
            else Piece("reasoning_end", closing.end())
        )
    opening = _TAG.match(text, start)
    if opening is None:
        return None
    if text[start - 1 : start] == " " and not source.starts_line(start):
        following = _TAG.search(text, opening.end())
        if following is None or not _CLOSING_TAG.fullmatch(following[0]):
            return None
    closing = _CLOSING_TAG.search(text, opening.end())
    body_end, end = closing.span() if closing else (len(text), len(text))
    return Piece("reasoning", end, text[opening.end() : body_end])


def _read_fence(source: Source, start: int) -> Piece | None:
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
            return Piece("reasoning", fence.end(), text[body : fence.start()])
    end = first_inner or limit
    if call := _CALL_LINE.search(text, body, end):
        end = call.start()
    return Piece("reasoning", end, text[body:end])


REASONING_TAGS = Syntax(_TAGS, _read_tags)
THINKING_FENCE = Syntax(_THINKING, _read_fence)
