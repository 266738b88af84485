"""How a report on logs opens: with what went wrong."""

from collections import Counter
from collections.abc import Iterator

from tooljudge.analysis.summary.logs import Cause, LogsReport, Slice
from tooljudge.judge.causes import LOW_REWARD
from tooljudge.plaintext import counted, one_line, shortened
from tooljudge.report.document import (
    Block,
    Cell,
    Heading,
    Paragraph,
    Row,
    bullets,
    section,
    table,
)
from tooljudge.report.sections import numbers

_MOST_CAUSES = 15
_MOST_TOOLS = 3
_MOST_IN_BRIEF = 5
_MOST_SLICES = 30
_LONGEST_TEXT = 200


def causes_section(logs: LogsReport) -> list[Block]:
    named = _named(logs)
    rows: list[Row] = [
        [
            f"{one.conversations:,}",
            one.cause,
            _short(one.meaning),
            _tools(one),
            Cell(_place(one), anchor=numbers.conversation_anchor(one.example)),
            _short(one.reason),
        ]
        for one in named[:_MOST_CAUSES]
    ]
    header = ["Logs", "Cause", "Meaning", "With", "Example", "Its reason"]
    return [
        Heading(2, "What went wrong"),
        Paragraph(outcome_line(logs)),
        *table(header, rows),
        *bullets(list(_notes(logs, _MOST_CAUSES))),
        *section("Where it went wrong", _slice_table(logs), level=3),
    ]


def brief_causes(logs: LogsReport) -> list[Block]:
    """For a terminal."""
    lines = [
        f"{one.conversations:,}× {one.cause}{f', with {_tools(one)}' if one.tools else ''}. "
        + (f"The rule: {_short(one.name)} " if one.name == one.meaning else "")
        + f"As in {_place(one)}: {_short(one.reason)}"
        for one in _named(logs)[:_MOST_IN_BRIEF]
    ]
    return [
        Paragraph(outcome_line(logs), lead="What went wrong."),
        *bullets([*lines, *_notes(logs, _MOST_IN_BRIEF)]),
    ]


def outcome_line(logs: LogsReport) -> str:
    unscored = logs.conversations - logs.failed - logs.succeeded - logs.open
    others = {"succeeded": logs.succeeded, "open until read": logs.open, "unscored": unscored}
    parts = [f"{logs.failed:,} failed", *(f"{n:,} {word}" for word, n in others.items() if n)]
    labelled = f" Labelled: {logs.labelled:,}." if logs.labelled else ""
    return f"Of {counted(logs.conversations, 'conversation')}: {', '.join(parts)}.{labelled}"


def _named(logs: LogsReport) -> list[Cause]:
    return [one for one in logs.causes if one.name != LOW_REWARD]


def _notes(logs: LogsReport, shown: int) -> Iterator[str]:
    named = _named(logs)
    if len(named) > shown:
        yield f"And {counted(len(named) - shown, 'rarer cause')}."
    for one in (one for one in logs.causes if one.name == LOW_REWARD):
        yield f"{one.conversations:,}× {LOW_REWARD}. {one.meaning}"
    if logs.cleared:
        yield f"Labelled good, though the rules or the judge found a failure: {logs.cleared:,}."


def _slice_table(logs: LogsReport) -> list[Block]:
    """Whole keys are shown while there is room. The report's JSON has them all."""
    sizes, keys, room = Counter(one.key for one in logs.slices), set(), _MOST_SLICES
    for key, size in sizes.items():
        if size <= room:
            keys.add(key)
            room -= size
    rows = [_slice(one) for one in logs.slices if one.key in keys and logs.failed]
    return table(["By", "Value", "Logs", "Failed", "Not known", "Commonest cause"], rows)


def _slice(one: Slice) -> Row:
    counts = f"{one.conversations:,}", f"{one.failed:,}", numbers.count(one.open)
    return [_short(one.key), shortened(one.value, 60), *counts, one.commonest]


def _tools(one: Cause) -> str:
    named = [f"{tool} ({count:,})" for tool, count in one.tools.items()]
    return ", ".join(named[:_MOST_TOOLS]) + (" and others" if named[_MOST_TOOLS:] else "")


def _place(one: Cause) -> str:
    return f"ID {one.example}" + ("" if one.message is None else f", message {one.message}")


def _short(text: str) -> str:
    return shortened(one_line(text), _LONGEST_TEXT)
