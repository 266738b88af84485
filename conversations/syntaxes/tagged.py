"""Special tokens and tags that announce calls or results, whatever is written after them."""

import re

from conversations.syntaxes.piece import CUT_OFF, UNREADABLE, Piece, Source, Syntax, lost

_CALL_TAG = (
    r"<(?:tool_calls?|function_calls?|functioncall|TOOLCALL|start_function_call)>"
    r"|<\|(?:python_tag|python_start|tool_call(?:_start|_begin|s_section_begin)?)\|>|<\|tool_call>"
    r"|<[｜|]tool[▁_]calls?[▁_]begin[｜|]>|\[TOOL_CALLS\]|functools(?=\[)"
)
_OPENING = re.compile(rf"(?:(?:{_CALL_TAG})\s*+)++(?:```(?:json|xml|python)?\s*+)?")
_CALL_END = re.compile(rf"</(?:tool_calls?|function_calls?)>|(?={_CALL_TAG})|\Z")
_RESULT_TAG = (
    r"<(?:tool_response|tool_result|function_results?|start_function_response)>"
    r"|<\|tool_response>|\[TOOL_RESULTS\]|<｜tool▁outputs?▁begin｜>"
)
_RESULT_END = re.compile(
    r"</(?:tool_response|tool_result|function_results?)>|<end_function_response>"
    r"|<tool_response\|>|\[/TOOL_RESULTS\]|<｜tool▁outputs?▁end｜>|\Z"
)
_RESULT_OPENING = re.compile(rf"(?:{_RESULT_TAG})\s*+")


def _read_calls(source: Source, start: int) -> Piece | None:
    opening = _OPENING.match(source.text, start)
    if opening is None:
        return None
    if piece := source.read_announced(opening.end()):
        tag = re.split(r"(?<=[>\]])", opening[0], maxsplit=1)[0].strip()
        return piece._replace(form=f"after {tag}")
    if opening.end() == len(source.text) and (source.truncated or source.starts_line(start)):
        return lost(opening.end(), CUT_OFF)
    in_sentence = source.text[start - 1 : start] == " " and not source.starts_line(start)
    end = None if in_sentence else _CALL_END.search(source.text, opening.end())
    if end is None:
        return Piece("text", opening.end())
    return lost(end.end(), CUT_OFF if source.truncated else UNREADABLE)


def _read_result(source: Source, start: int) -> Piece | None:
    opening = _RESULT_OPENING.match(source.text, start)
    if opening is None:
        return None
    has_data = source.text.startswith(("{", "["), opening.end())
    if not (has_data or source.has_called or source.starts_line(start)):
        return None
    end = _RESULT_END.search(source.text, opening.end())
    return Piece("result", end.end(), source.text[opening.end() : end.start()]) if end else None


CALL_TAGS = Syntax(_CALL_TAG, _read_calls, ("functools",))
RESULT_TAGS = Syntax(_RESULT_TAG, _read_result)
