"""gpt-oss's Harmony channels, with or without their special tokens."""

import re

from tooljudge.conversations.syntaxes.named import read_arguments
from tooljudge.conversations.syntaxes.segment import NAME, Segment, Source, Syntax, lost

_START = r"(?:<\|start\|>assistant)?"
_ANALYSIS = rf"{_START}<\|channel\|>analysis<\|message\|>|\Aanalysis(?=[A-Z])"
_RECIPIENT = (
    rf"(?:{_START}<\|channel\|>(?:commentary|analysis) |<\|start\|>assistant "
    r"|assistant(?:commentary|analysis)? |commentary |\A ?)to=(?:functions\.)?"
)
_FRAME = (
    rf"{_START}<\|channel\|>(?:final|commentary)<\|message\|>|assistantfinal"
    r"|<\|(?:end|call|return)\|>"
)
_ANALYSIS_HEAD = re.compile(_ANALYSIS)
_ANALYSIS_END = re.compile(
    r"<\|end\|>|<\|start\|>|<\|channel\|>|assistant(?:final|(?:commentary|analysis)? to=)|\Z"
)
_CALL_HEAD = re.compile(
    rf"{_RECIPIENT}({NAME})"
    r"(?:\s|<\|(?:channel|constrain|message)\|>|commentary|json|code){0,12}+"
)
_FRAME_TOKEN = re.compile(_FRAME)


def _read(source: Source, start: int) -> Segment | None:
    text = source.text
    if head := _CALL_HEAD.match(text, start):
        name = head[1]
        if name not in source.tools:
            name = re.sub(r"(?:commentary)?(?:json)?\Z", "", name) or name
        if not text.startswith("{", head.end()):
            return lost(head.end()) if "functions." in head[0] else None
        return read_arguments(source, name, head.end())._replace(form="in Harmony channels")
    if (head := _ANALYSIS_HEAD.match(text, start)) and (
        end := _ANALYSIS_END.search(text, head.end())
    ):
        if not end[0] and head[0] == "analysis" and not source.truncated:
            return None
        return Segment("reasoning", end.start(), text[head.end() : end.start()])
    frame = _FRAME_TOKEN.match(text, start)
    return Segment("markup", frame.end()) if frame else None


HARMONY = Syntax(f"{_RECIPIENT}|{_ANALYSIS}|{_FRAME}", _read, ("assistant", "commentary"))
