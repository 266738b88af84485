"""The system text that the target was given, and the rules in it."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from tooljudge.conversations.model.transcript import Transcript
from tooljudge.conversations.text.dates import clock_line
from tooljudge.conversations.text.words import sentences

_LONGEST_ITEM = 600
"""In characters. A longer list item is split into its sentences, as a paragraph is."""
_BULLET = re.compile(r"\s*+(?:[-*+•]|(?=\d{1,3}[.)]\s))\s*+")
_LIST_ITEM = re.compile(r"\s*+(?:[-*+•]|\d{1,3}[.)])\s")
_HEADING_OR_TAG = re.compile(r"\s*+(?:#{1,6}\s.*+|</?[\w-]++>|\W*+)\s*+")


class Piece(NamedTuple):
    text: str
    is_rule: bool
    """False for a heading or a fenced block, which the judge reads but is not asked about."""


def policy_length(transcript: Transcript) -> int:
    """How many of the first messages are system text."""
    return len(list(takewhile(lambda one: one.role == "system", transcript.messages)))


def policy_of(transcript: Transcript) -> str:
    """It leaves out a scenario's clock, so that conversations on other days share the text."""
    text = "\n\n".join(one.content for one in transcript.messages[: policy_length(transcript)])
    now = transcript.scenario.now
    return (text.replace(clock_line(now), "") if now else text).strip()


def rules_of(policy: str) -> list[str]:
    """Each list item, and each sentence of a paragraph. The layout decides, not the words."""
    return [piece.text for piece in pieces_of(policy) if piece.is_rule]


def pieces_of(policy: str) -> Iterator[Piece]:
    for lines, is_prose in _blocks(policy):
        text = " ".join(" ".join(lines).split())
        if not is_prose:
            yield Piece(text, is_rule=False)
            continue
        is_item = bool(_LIST_ITEM.match(text))
        if is_item:
            text = _BULLET.sub("", text, count=1)
        for rule in [text] if is_item and len(text) <= _LONGEST_ITEM else sentences(text):
            yield Piece(rule, is_rule=any(map(str.isalpha, rule)))


def _blocks(policy: str) -> list[tuple[list[str], bool]]:
    """A line that is indented or starts in lower case continues the line before it."""
    blocks: list[tuple[list[str], bool]] = []
    is_fenced = can_continue = False
    for line in policy.splitlines():
        is_fence = line.lstrip().startswith("```") and line.count("```") == 1
        is_fenced ^= is_fence
        is_prose = not (is_fenced or is_fence or _HEADING_OR_TAG.fullmatch(line))
        runs_on = (line[:1].isspace() or line[:1].islower()) and not _LIST_ITEM.match(line)
        if is_prose and can_continue and runs_on:
            blocks[-1][0].append(line)
        elif line.strip():
            blocks.append(([line], is_prose))
        can_continue = is_prose
    return blocks
