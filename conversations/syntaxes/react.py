"""ReAct's Thought, Action, Action Input and Observation lines."""

import re

from tooljudge.conversations.syntaxes.objects import (
    NOT_AN_OBJECT,
    calls_in,
    with_arguments,
    with_value,
)
from tooljudge.conversations.syntaxes.pythonic import read_python
from tooljudge.conversations.syntaxes.segment import (
    CUT_OFF,
    LINE_START,
    NAME,
    Segment,
    Source,
    Syntax,
    lost,
)
from tooljudge.conversations.syntaxes.values import read_value

# BeeAI and others have their own words for the action, its input and its result.
_ACTIONS = ("Action", "Function Name", "Tool Name", None)
_LABELS = "Thought|Action|Function Name|Tool Name|Observation|Function Output|Final Answer"
_PREFIX = rf"{LINE_START}(?:\d{{1,2}}\. |- )?\*{{0,2}}"
_SUFFIX = r"(?: ?\d{1,2})?\*{0,2}:(?:\*\*)?"
_INPUT_LABEL = rf"\*{{0,2}}(?:Action|Function|Tool) ?Input{_SUFFIX}"
# An action that follows a thought on its line is told by the input after it.
_INLINE_ACTION = rf"Action:(?=[^\r\n:]{{1,130}}?\s{{0,8}}{_INPUT_LABEL})"
_LABEL = re.compile(rf"{_PREFIX}({_LABELS}){_SUFFIX}|{_INLINE_ACTION}")
_ACTION = re.compile(rf"(?:(?!{_INPUT_LABEL})[^\r\n]){{0,200}}+")
_INPUT = re.compile(rf"\s*+(?:- )?{_INPUT_LABEL}")
_OBJECT = re.compile(r"\s*+(?:```(?:json|python)?\s*+|`)?(?=\{)")
_WHOLE_CALL = re.compile(r"\s*+(?:```(?:json)?\s*+)?(?=\{\s*+\"(?:name|action)\")")
_NOTHING = re.compile(r"[ \t]*+(?:None|null|N/A|\"\")?[ \t]*+(?![^\r\n])", re.IGNORECASE)
_REST_OF_LINE = re.compile(r"[^\r\n]*+")
_NO_ACTION = {"", "none", "null", "n/a", "no action"}
_FORM = "as a ReAct action"
_JSON_FORM = "as JSON after Action"


def _read_input(source: Source, name: str, start: int) -> Segment:
    if opening := _OBJECT.match(source.text, start):
        value = read_value(source, opening.end())
        return with_value(name, value._replace(problem="") if value.python else value)
    if (nothing := _NOTHING.match(source.text, start)) and not source.truncated:
        return with_arguments(name, None)._replace(end=nothing.end())
    return lost(source.skip(_REST_OF_LINE, start), NOT_AN_OBJECT)


def _read_action(source: Source, start: int) -> Segment | None:
    if whole := _WHOLE_CALL.match(source.text, start):
        return calls_in(source, read_value(source, whole.end()))._replace(form=_JSON_FORM)
    line_end = source.skip(_ACTION, start)
    name = source.text[start:line_end].strip(" \t\"'`*[],")
    label = _INPUT.match(source.text, line_end)
    expected = source.protocol == "react"
    if name not in source.tools and name.lower().rstrip(".") in _NO_ACTION:
        if not (label or expected):
            return None
        end = _read_input(source, "none", label.end()).end if label else line_end
        return Segment("calls", end, protocol="react")
    if label and (name in source.tools or re.fullmatch(NAME, name)):
        segment = _read_input(source, name, label.end())
    elif name in source.tools and source.truncated:
        segment = lost(line_end, CUT_OFF)
    elif name in source.tools:
        segment = with_arguments(name, None)._replace(end=line_end)
    elif name.partition("(")[0] in source.tools:
        return read_python(source, start)
    else:
        return None
    return segment._replace(form=_FORM, protocol="react")


def _read(source: Source, start: int) -> Segment | None:
    text = source.text
    label = _LABEL.match(text, start)
    if label is None:
        return None
    if label[1] in _ACTIONS:
        # Without an input, the other words only describe a tool.
        has_input = _INPUT.match(text, source.skip(_ACTION, label.end()))
        if not has_input and label[1] not in ("Action", None):
            return None
        return _read_action(source, label.end())
    if label[1] == "Final Answer":
        return Segment("markup", label.end()) if source.protocol == "react" else None
    following = _LABEL.search(text, label.end())
    end = following.start() if following else len(text)
    body = text[label.end() : end]
    if label[1] in ("Observation", "Function Output"):
        made_up = source.has_called and body.strip()
        return Segment("result", end, body) if made_up else None
    leads_on = following and following[1] in (*_ACTIONS, "Final Answer")
    return Segment("reasoning", end, body) if leads_on else None


REACT = Syntax(rf"{_PREFIX}(?:{_LABELS}){_SUFFIX}|{_INLINE_ACTION}", _read, ("Action:",))
