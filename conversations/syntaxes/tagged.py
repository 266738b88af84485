"""Special tokens and tags that announce calls or results, whatever is written after them."""

import re

from tooljudge.conversations.syntaxes.markup import BARE_NAME, FUNCTION_START
from tooljudge.conversations.syntaxes.objects import read_keyed
from tooljudge.conversations.syntaxes.segment import (
    CUT_OFF,
    LINE_START,
    NAME,
    UNREADABLE,
    Segment,
    Source,
    Syntax,
    lost,
)
from tooljudge.conversations.syntaxes.tags import MINIMAX, closing, opening

_WRAPPERS = "tool_calls?|function_calls?|functioncall|TOOLCALL|(?<=[｜|] )calls"
_KEYED = "<|tools_prefix|>"
_CALL_TAG = (
    rf"{opening(_WRAPPERS)}|<\|tool_call>|<\|action_start\|> ?<\|plugin\|>"
    r"|<\|(?:python_tag|python_start|tool_call(?:_start|_begin|s_section_begin)?"
    r"|tools_prefix|START_ACTION|function_call)\|>"
    r"|<[｜|]tool[▁_]calls?[▁_]begin[｜|]>(?:function<｜tool_sep｜>(?=<))?"
    r"|\[TOOL_CALLS\]|\[TOOL_REQUEST\]|functools(?=\[)"
)
_OPENING = re.compile(rf"(?:(?:{_CALL_TAG})\s*+)++(?:```(?:json|xml|python)?\s*+)?")
_CALL_END = re.compile(rf"{closing(_WRAPPERS)}|(?={_CALL_TAG})|\Z")
_AFTER_PROSE = re.compile(
    rf"{FUNCTION_START}|(?:\[\s*+)?\{{\s*+[\"']|{LINE_START}{BARE_NAME}|\[?\b{NAME}\(\w++="
)
_RESULT_TAG = (
    r"<(?:tool_response|tool_result|function_results?|start_function_response)>"
    r"|<\|tool_response>|\[TOOL_RESULTS\]|<｜tool▁outputs?▁begin｜>"
)
_RESULT_END = re.compile(
    r"</(?:tool_response|tool_result|function_results?)>|<end_function_response>"
    r"|<tool_response\|>|\[/TOOL_RESULTS\]|<｜tool▁outputs?▁end｜>|\Z"
)
_RESULT_OPENING = re.compile(rf"(?:{_RESULT_TAG})\s*+")


def _read_calls(source: Source, start: int) -> Segment | None:
    head = _OPENING.match(source.text, start)
    if head is None:
        return None
    form = "after " + re.split(r"(?<=[>\]])", re.sub(MINIMAX, "", head[0]), maxsplit=1)[0].strip()
    keyed = read_keyed(source, head.end()) if _KEYED in head[0] else None
    if segment := keyed or source.read_announced(head.end()):
        return segment._replace(form=form)
    if head.end() == len(source.text) and (source.truncated or source.starts_line(start)):
        return lost(head.end(), CUT_OFF)
    in_sentence = source.text[start - 1 : start] == " " and not source.starts_line(start)
    end = None if in_sentence else _CALL_END.search(source.text, head.end())
    if end is None:
        return Segment("text", head.end())
    later = _AFTER_PROSE.search(source.text, head.end(), end.start())
    if later and (segment := source.read_announced(source.skip_space(later.start()))):
        return segment._replace(form=form)
    return lost(end.end(), CUT_OFF if source.truncated else UNREADABLE)


def _read_result(source: Source, start: int) -> Segment | None:
    head = _RESULT_OPENING.match(source.text, start)
    if head is None:
        return None
    has_data = source.text.startswith(("{", "["), head.end())
    if not (has_data or source.has_called or source.starts_line(start)):
        return None
    end = _RESULT_END.search(source.text, head.end())
    return Segment("result", end.end(), source.text[head.end() : end.start()]) if end else None


CALL_TAGS = Syntax(_CALL_TAG, _read_calls, ("functools", MINIMAX))
RESULT_TAGS = Syntax(_RESULT_TAG, _read_result)
