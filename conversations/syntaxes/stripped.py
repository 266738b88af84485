"""MiniCPM's calls after a server has removed `<function`, `<param` and the closing tags."""

import re

from tooljudge.conversations.model.message import Call
from tooljudge.conversations.syntaxes.markup import CDATA, FORM, value_of
from tooljudge.conversations.syntaxes.segment import CUT_OFF, NAME, Segment, Source, Syntax, lost

_LABEL = rf"name=[\"']({NAME})[\"']>"
_NEXT_LABEL = re.compile(rf"\s*+{_LABEL}")
# A value with a line break in it is written as CDATA.
_VALUE = re.compile(rf"(?:(?! ?{_LABEL})[^\r\n])*+")


def _read(source: Source, start: int) -> Segment | None:
    text = source.text
    head = _NEXT_LABEL.match(text, start)
    before = text[max(0, start - 200) : start]
    if head is None or before.rfind("<") > before.rfind(">"):
        return None
    name, shape, position, arguments = head[1], source.shape(head[1]), head.end(), {}
    while label := _NEXT_LABEL.match(text, position):
        key = label[1]
        end = source.skip(_VALUE, source.skip(CDATA, label.end()))
        written = text[label.end() : end]
        if not written and key not in shape.names:
            break
        arguments[key], position = value_of(written, shape.member(key)), end
    is_whole = source.ends_line(position) or _NEXT_LABEL.match(text, position)
    if not arguments and not (name in source.tools and is_whole):
        return Segment("text", position)
    if source.truncated and source.skip_space(position) == len(text):
        # No closing tag is left to show that the last call is whole.
        return lost(position, CUT_OFF)
    return Segment("calls", position, calls=(Call(name=name, arguments=arguments),), form=FORM)


STRIPPED = Syntax(rf"name=[\"']{NAME}[\"']>", _read, ("name=",), _read)
