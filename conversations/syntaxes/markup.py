"""Calls written as XML-like tags: Qwen Coder, GLM, DSML, MiniMax, MiniCPM, LongCat and others."""

import re

from tooljudge.conversations.base.jsontext import MAX_DEPTH
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.message import Call
from tooljudge.conversations.model.schemas import Shape
from tooljudge.conversations.syntaxes.named import read_arguments
from tooljudge.conversations.syntaxes.segment import (
    CUT_OFF,
    LINE_START,
    NAME,
    Segment,
    Source,
    Syntax,
    lost,
)
from tooljudge.conversations.syntaxes.tags import MINIMAX, VENDOR, closing, opening
from tooljudge.conversations.syntaxes.values import typed

FORM = "as XML"
_NAMED = r"(?:=|\s{1,4}name ?= ?)[\"']?"
FUNCTION_START = rf"(?:{MINIMAX} ?)?<(?:function|(?:{VENDOR}| )invoke){_NAMED}"
_PARAMETER_START = rf"(?:{MINIMAX} ?)?<(?:{VENDOR}| )param(?:eter)?{_NAMED}"
_KEY, _VALUE = opening("arg_key|param_key"), opening("arg_value|param_value")
_INNER_END = closing("arg_key|param_key|arg_value|param_value| ?param(?:eter)?")
_FUNCTION_END, _WRAPPER_END = closing("function| ?invoke"), closing("tool_call")
_SEPARATOR = opening("tool_sep")
BARE_NAME = rf"{NAME}(?=(?:\s|\\n)*+(?:{_KEY}|{_SEPARATOR}))"

_FUNCTION = re.compile(
    rf"{FUNCTION_START}({NAME})[\"']?\s*+>"
    rf"|({BARE_NAME}|{NAME}(?=\s*+(?:{_WRAPPER_END}|{_INNER_END}|{_VALUE})))"
)
_PARAMETER = re.compile(
    rf"{_PARAMETER_START}(?P<name>[^<>\"'\r\n]{{1,128}}+)[\"']?(?P<attributes>[^<>]{{0,40}})>"
    rf"|(?:{_KEY}\s*+){{1,3}}(?P<key>[^<>]{{1,128}}+)(?:{_INNER_END}(?:\s|\\n)*+){{0,3}}+"
    rf"(?:{opening('arg_type')}[^<]{{0,40}}{closing('arg_type')}\s*+)?"
    rf"(?:{_VALUE}(?:\s*+{_VALUE})?|(?<![^>\s])(?=[^<\s]))"
)
_NEXT = rf"{_PARAMETER_START}|{_KEY}|{_FUNCTION_END}|{_WRAPPER_END}"
# Tags that close nothing, and a few words between two tags.
_STRAY = re.compile(
    rf"(?:\s++|\\n|{_INNER_END}|{_SEPARATOR}|{_VALUE}(?=\s*+</)){{0,12}}+"
    rf"(?:[^<{{]{{1,200}}+(?={_NEXT}))?"
)
# A closing tag counts only where more markup follows, so that a value can mention one.
_VALUE_END = re.compile(
    rf"{_INNER_END}(?=(?:\s*+(?:{_INNER_END}|{_VALUE})){{0,3}}+"
    rf"(?:\s*+(?:{_NEXT}|\Z|```)|[^<]{{1,200}}+(?:{_NEXT})))"
    rf"|{closing('arg_value')}(?=[\r\n])|[\r\n](?={_PARAMETER_START}|{_FUNCTION_END})"
    rf"|(?={_KEY}[^<>]{{1,128}}+{_INNER_END}|{_PARAMETER_START}[\w.-]{{1,128}}+[\"']?>"
    rf"|(?:{_FUNCTION_END}\s*+)?{_WRAPPER_END}\s*+(?:\Z|{opening('tool_call')}))"
)
_CLOSING = re.compile(rf"{_FUNCTION_END}|(?={_WRAPPER_END})")
_ELEMENT = re.compile(rf"\s*+((?:{MINIMAX})?) ?<(?!{VENDOR}(?:tool_call|arg_key)>)([\w$.-]++)(/?)>")
_ELEMENT_END = re.compile(rf"\s*+(?:{MINIMAX} ?)?</([\w$.-]++)>")
_TAG_START = re.compile(rf"{MINIMAX}|<")
_TOOL_TAG = re.compile(rf"<({NAME})((?:\s++[\w.-]++=(?:\"[^\"<]*+\"|'[^'<]*+'))*+)\s*+(/?)>")
_ATTRIBUTE = re.compile(r"([\w.-]++)=(?:\"([^\"]*+)\"|'([^']*+)')")
CDATA = re.compile(r"(?:\s*+<!\[CDATA\[.*?(?:\]\]>|\Z))++", re.DOTALL)
_CDATA_SECTION = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_FRAMING = re.compile(r"\A(?:\r\n|[\r\n])|(?:\r\n|[\r\n])\Z")


class _Broken(Exception):
    """Arguments that cannot be read, as far as `end`."""

    def __init__(self, end: int) -> None:
        self.end = end


def value_of(written: str, shape: Shape, attributes: str = "") -> Json:
    """DSML says in an attribute whether a value is a string, and then the schema has no say."""
    if CDATA.match(written):
        written = "".join(_CDATA_SECTION.findall(written))
    elif 'string="true"' in attributes:
        return written
    else:
        written = _FRAMING.sub("", written)
    return typed(written, Shape() if 'string="false"' in attributes else shape)


def _element(source: Source, tag: re.Match[str], shape: Shape, depth: int) -> tuple[Json, int]:
    """The value of a tag that is named after its argument, and where it ends."""
    text, position, name = source.text, tag.end(), tag[2]
    children: list[tuple[str, Json]] = []
    is_list, is_text = "array" in shape.types, bool(shape.types - {"array", "object", "null"})
    while not (tag[3] or is_text) and (child := _ELEMENT.match(text, position)):
        if depth >= MAX_DEPTH // 2:
            raise _Broken(position)
        inner = shape.item(len(children)) if is_list else shape.member(child[2])
        value, position = _element(source, child, inner, depth + 1)
        children.append((child[2], value))
    if children:
        end = _ELEMENT_END.match(text, position)
        if end is None or end[1] != name:
            raise _Broken(position)
        if is_list or (not shape.types and all(key == "item" for key, _ in children)):
            return [value for _, value in children], end.end()
        if len(dict(children)) < len(children):
            raise _Broken(end.end())
        return dict(children), end.end()
    closer = "" if tag[3] else f"{tag[1]}</{name}>"
    stop = text.find(closer, position if tag[3] else source.skip(CDATA, position))
    if stop < 0:
        raise _Broken(len(text))
    written = text[position:stop]
    if not written.strip() and shape.types and not is_text:
        written = "[]" if is_list else "{}"
    return value_of(written, shape), stop + len(closer)


def _arguments(source: Source, shape: Shape, position: int) -> tuple[JsonObject, int]:
    text, arguments = source.text, {}
    while True:
        start = source.skip(_STRAY, position)
        if parameter := _PARAMETER.match(text, start):
            end = _VALUE_END.search(text, source.skip(CDATA, parameter.end()))
            if end is None:
                raise _Broken(len(text))
            key = (parameter["name"] or parameter["key"]).strip()
            written, position = text[parameter.end() : end.start()], end.end()
            arguments[key] = value_of(written, shape.member(key), parameter["attributes"] or "")
        elif tag := _ELEMENT.match(text, start):
            value, position = _element(source, tag, shape.member(tag[2]), 1)
            if tag[2] in arguments:
                raise _Broken(position)
            arguments[tag[2]] = value
        else:
            return arguments, start


def _call(source: Source, name: str, start: int, end_tag: re.Pattern[str]) -> Segment:
    """The call whose arguments begin at `start`. Markup that is left over may hide one of them."""
    text = source.text
    if text.startswith("{", body := source.skip_space(start)):
        return read_arguments(source, name, body)._replace(form=FORM)
    try:
        arguments, position = _arguments(source, source.shape(name), start)
    except _Broken as broken:
        return lost(broken.end, CUT_OFF) if broken.end == len(text) else lost(broken.end)
    if end := end_tag.match(text, position):
        position = end.end()
    elif not arguments or source.truncated:
        return lost(position, CUT_OFF)
    elif _TAG_START.match(text, position) and not _FUNCTION.match(text, position):
        return lost(position)
    return Segment("calls", position, calls=(Call(name=name, arguments=arguments),), form=FORM)


def _read(source: Source, start: int) -> Segment | None:
    head = _FUNCTION.match(source.text, start)
    return _call(source, head[1] or head[2], head.end(), _CLOSING) if head else None


def _read_bare(source: Source, start: int) -> Segment | None:
    """Without a wrapper, a lone tag in a sentence and an example of other XML are text."""
    start = source.skip_space(start)
    segment = _read(source, start)
    if segment is None:
        return None
    is_lone = source.text.count("<", start, segment.end) == 1 and not source.starts_line(start)
    is_lone &= segment.unreadable and "{" not in source.text[start : segment.end]
    is_foreign = any(call.name not in source.tools for call in segment.calls)
    if is_lone or (is_foreign and source.is_illustration(start)):
        return Segment("text", segment.end)
    return segment


def _read_tool_tag(source: Source, start: int) -> Segment | None:
    """`<get_weather><city>Oslo</city></get_weather>`, or the same with attributes or JSON."""
    tag = _TOOL_TAG.match(source.text, start)
    if tag is None or tag[1] not in source.tools:
        return None
    name, shape = tag[1], source.shape(tag[1])
    given = {key: one or other for key, one, other in _ATTRIBUTE.findall(tag[2])}
    first = None if tag[3] else _ELEMENT.match(source.text, tag.end())
    # A tool may share its name with an element of HTML.
    if not {*given, *([first[2]] if first else [])} <= set(shape.names):
        return None
    end_tag = re.compile(rf"\s*+</{re.escape(name)}>")
    if given and (tag[3] or end_tag.match(source.text, tag.end())):
        arguments = {key: typed(value, shape.member(key)) for key, value in given.items()}
        segment = Segment(
            "calls", tag.end(), calls=(Call(name=name, arguments=arguments),), form=FORM
        )
    elif not given and (first or source.text.startswith("{", source.skip_space(tag.end()))):
        segment = _call(source, name, tag.end(), end_tag)
    else:
        return None
    runs_on = not source.starts_line(start) and not source.ends_line(segment.end)
    return Segment("text", segment.end) if runs_on or source.is_illustration(start) else segment


MARKUP = Syntax(f"{FUNCTION_START}|{LINE_START}{BARE_NAME}", _read_bare, (MINIMAX,), _read)
TOOL_TAG = Syntax(rf"<{NAME}[\s/>]", _read_tool_tag, read_body=_read_tool_tag)
