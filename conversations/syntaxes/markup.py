"""Calls written as XML-like tags, whose values have no types: Qwen Coder, GLM and `invoke`."""

import re

from conversations.base.record import JsonObject
from conversations.model.message import Call
from conversations.syntaxes.named import read_arguments
from conversations.syntaxes.piece import CUT_OFF, NAME, Piece, Source, Syntax, lost
from conversations.syntaxes.values import typed

_OPENING = r"<(?:function|invoke)(?:=| name=)[\"']?"
_FUNCTION = re.compile(rf"{_OPENING}({NAME})[\"']?>|({NAME})(?=\s*+(?:<arg_key>|</tool_call>))")
_PARAMETER = re.compile(
    r"\s*+(?:<parameter(?:=| name=)[\"']?([^<>\"'\r\n]{1,128})[\"']?[^<>]{0,40}>"
    r"|<arg_key>([^<>]{1,128})</arg_key>\s*+<arg_value>)"
)
_NEXT = r"<parameter[= ]|<arg_key>|</function>|</invoke>|</tool_call>"
# A closing tag counts only where more markup follows, so that a value can mention one.
_VALUE_END = re.compile(
    rf"</(?:parameter|arg_value)>(?=\s*+(?:{_NEXT}|\Z|```))|[\r\n](?=<parameter[= ]|</function>)"
)
_CLOSING = re.compile(r"\s*+(?:</(?:function|invoke)>|(?=</tool_call>))")
_FRAMING = re.compile(r"\A(?:\r\n|[\r\n])|(?:\r\n|[\r\n])\Z")
_FORM = "as XML"


def _read(source: Source, start: int) -> Piece | None:
    text = source.text
    head = _FUNCTION.match(text, start)
    if head is None:
        return None
    name, position = head[1] or head[2], head.end()
    if text.startswith("{", body := source.skip_space(position)):
        return read_arguments(source, name, body)._replace(form=_FORM)
    arguments: JsonObject = {}
    while parameter := _PARAMETER.match(text, position):
        value_end = _VALUE_END.search(text, parameter.end())
        if value_end is None:
            return lost(len(text), CUT_OFF)
        key = parameter[1] or parameter[2]
        written = _FRAMING.sub("", text[parameter.end() : value_end.start()])
        arguments[key] = typed(written, source.tools.get(name), key)
        position = value_end.end()
    if closing := _CLOSING.match(text, position):
        position = closing.end()
    elif not arguments and not source.starts_line(start):
        return None
    elif not arguments or source.truncated:
        return lost(position, CUT_OFF)
    return Piece("calls", position, calls=(Call(name=name, arguments=arguments),), form=_FORM)


MARKUP = Syntax(_OPENING, _read, read_body=_read)
