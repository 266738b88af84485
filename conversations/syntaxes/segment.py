"""What the readers of all syntaxes share."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from tooljudge.conversations.model.message import Call
from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.model.schemas import Shape
from tooljudge.conversations.model.transcript import Protocol

LINE_START = r"(?<![^\r\n])[ \t]*+"
FENCE = r"```(?:``?(?!`))?"
NAME = r"[^\W\d][\w.-]{0,127}+"
MOST_CALLS = 1000
CUT_OFF = "A call is cut off."
UNREADABLE = "A call cannot be read."

_SPACE = re.compile(r"\s*")
_LINE_END = re.compile(r"[ \t;,}\]]*+(?:[\r\n]|\Z|```|>>>|<[/|｜]|[{\[])")
_ILLUSTRATION = re.compile(
    r"\b(?:(?<![@.])example\b(?!\.\w)|for instance|e\.g\.|snippet|would look like"
    r"|looks? like (?:this|so)\b|(?:would|you can|you could|how to|not) (?:call|run|send|write))"
    r"(?:[^.!?\r\n]|\.\S)*+\.?\s*+(?:```\w*\s*+)?\Z",
    re.IGNORECASE,
)


class Segment(NamedTuple):
    """What a reader made of the text from its marker up to `end`."""

    kind: Literal["text", "markup", "reasoning", "reasoning_end", "calls", "result"]
    end: int
    body: str = ""
    calls: tuple[Call, ...] = ()
    """A `calls` segment that has none and is readable is an explicit decision not to call."""
    problems: tuple[str, ...] = ()
    unreadable: bool = False
    form: str = ""
    """How the calls were written, to complete "A call was written ..."."""
    protocol: Protocol | None = None
    """The protocol that asks for this form."""


def lost(end: int, problem: str = UNREADABLE) -> Segment:
    """An attempt at a call that cannot be recovered."""
    return Segment("calls", end, problems=(problem,), unreadable=True)


def joined(segments: list[Segment], form: str) -> Segment:
    return Segment(
        "calls",
        segments[-1].end,
        calls=tuple(call for segment in segments for call in segment.calls),
        problems=tuple(problem for segment in segments for problem in segment.problems),
        unreadable=any(segment.unreadable for segment in segments),
        form=form,
    )


@dataclass(slots=True)
class Source:
    """One reply's text, and what is known about it."""

    text: str
    tools: Mapping[str, Tool]
    protocol: Protocol = "native"
    truncated: bool = False
    has_called: bool = False
    repairs_left: int = 32
    """Repair is slow, so a reply gets only so many."""
    syntaxes: Sequence["Syntax"] = ()

    def read_announced(self, start: int) -> Segment | None:
        """Calls in any syntax, at a place where a marker has promised some."""
        segments = (each.read_body(self, start) for each in self.syntaxes if each.read_body)
        return next(filter(None, segments), None)

    def shape(self, name: str) -> Shape:
        """Of a tool's arguments. It says nothing where the tool was not offered."""
        return Shape.of(self.tools[name].parameters) if name in self.tools else Shape()

    def skip(self, pattern: re.Pattern[str], position: int) -> int:
        match = pattern.match(self.text, position)
        return match.end() if match else position

    def skip_space(self, position: int) -> int:
        return self.skip(_SPACE, position)

    def starts_line(self, position: int) -> bool:
        before = self.text[max(0, position - 40) : position].rstrip(" \t")
        return not before or before[-1] in "\r\n"

    def ends_line(self, position: int) -> bool:
        """Whether only markup or another call follows on this line."""
        return _LINE_END.match(self.text, position) is not None

    def is_illustration(self, position: int) -> bool:
        """Whether the sentence before offers what follows as an example."""
        lead_in = self.text[max(0, position - 160) : position]
        return _ILLUSTRATION.search(lead_in) is not None


Reader = Callable[[Source, int], Segment | None]


class Syntax(NamedTuple):
    """A marker, and the reader that is called where it is found.

    Reading stays linear because a reader consumes all that it scans: what turns out to be no call
    comes back as a `text` segment. It may return None only after looking a short way ahead, or no
    further than its own next marker.
    """

    marker: str
    """A regular expression without capturing groups."""
    read: Reader
    words: tuple[str, ...] = ()
    """With which the marker can start in mid-line, if not with a bracket or backtick."""
    read_body: Reader | None = None
    """Reads it where another syntax's tag or fence has promised a call."""
