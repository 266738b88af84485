"""Every syntax that is read, and the one pass over a reply that applies them."""

import re
from collections.abc import Iterator
from functools import cache

from tooljudge.conversations.syntaxes.fenced import FENCES
from tooljudge.conversations.syntaxes.gemma import GEMMA
from tooljudge.conversations.syntaxes.harmony import HARMONY
from tooljudge.conversations.syntaxes.markup import MARKUP, TOOL_TAG
from tooljudge.conversations.syntaxes.named import BARE_NAMED, RECIPIENT
from tooljudge.conversations.syntaxes.objects import BARE_JSON
from tooljudge.conversations.syntaxes.pythonic import BARE_PYTHON
from tooljudge.conversations.syntaxes.react import REACT
from tooljudge.conversations.syntaxes.reasoning import ANSWER_TAGS, REASONING_TAGS, THINKING_FENCE
from tooljudge.conversations.syntaxes.segment import MOST_CALLS, Segment, Source, lost
from tooljudge.conversations.syntaxes.stripped import STRIPPED
from tooljudge.conversations.syntaxes.tagged import CALL_TAGS, RESULT_TAGS

# Where two markers or bodies start at one place, the earlier here is read.
SYNTAXES = (
    REASONING_TAGS,
    ANSWER_TAGS,
    THINKING_FENCE,
    FENCES,
    CALL_TAGS,
    RESULT_TAGS,
    HARMONY,
    REACT,
    MARKUP,
    GEMMA,
    BARE_PYTHON,
    BARE_JSON,
    BARE_NAMED,
    RECIPIENT,
    STRIPPED,
    TOOL_TAG,
)
_TOO_MANY = f"The reply is read only as far as {MOST_CALLS} calls."


@cache
def _markers() -> re.Pattern[str]:
    """The look-ahead lets prose pass without every marker being tried at every letter."""
    words = "|".join(word for syntax in SYNTAXES for word in syntax.words)
    markers = "|".join(f"({syntax.marker})" for syntax in SYNTAXES)
    return re.compile(rf"(?=[<\[{{`]|{words}|(?<![^\r\n]))(?:{markers})")


def scan(source: Source) -> Iterator[tuple[int, Segment]]:
    """The segments that a reader took, each with its start.

    A reader consumes its whole segment, so a marker in a string or in reasoning is not seen.
    """
    source.syntaxes = SYNTAXES
    position, attempts, markers = 0, 0, _markers()
    while marker := markers.search(source.text, position):
        start = marker.start()
        if attempts >= MOST_CALLS:
            yield start, lost(len(source.text), _TOO_MANY)
            return
        segment = SYNTAXES[(marker.lastindex or 1) - 1].read(source, start)
        if segment is None:
            position = start + 1 if source.text[start] != "`" else marker.end()
            continue
        position = max(segment.end, start + 1)
        if segment.kind in ("calls", "reasoning_end"):
            source.has_called = bool(segment.calls or segment.unreadable)
        attempts += len(segment.calls) + segment.unreadable
        yield start, segment
