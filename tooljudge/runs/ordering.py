"""The order of requests, so that a server which keeps only its last prompt reads nothing twice."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import TypeVar
from zlib import crc32

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.model.message import Message
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.model.transcript import Protocol
from tooljudge.conversations.worlds.reference import opening_messages
from tooljudge.runner.endpoints.base import Sampling
from tooljudge.runner.protocols.chat_format import ChatFormat

T = TypeVar("T")
_BLOCK = 64
"""Texts are compared by a checksum for every so many bytes, so that none has to be kept."""


def opening_text(scenario: Scenario, protocol: Protocol, template: str | None) -> str:
    """A target's first request, laid out as chat templates do: system text, tools, dialogue."""
    first = [Message(role="user", content=t.user or t.opening) for t in scenario.turns[:1]]
    request = ChatFormat(scenario, protocol, template).request(
        [*opening_messages(scenario), *first], Sampling(), ""
    )
    system = [one for one in request.messages[:1] if one["role"] == "system"]
    return jsontext.dumps([system, request.tools, request.messages[len(system) :]])


def in_cache_order(
    jobs: Sequence[T], text_of: Callable[[T], str], tier_of: Callable[[T], object]
) -> list[T]:
    """Jobs whose texts begin alike come together. None leaves its run of jobs of one tier."""
    return [
        job
        for _, tier in groupby(jobs, tier_of)
        for job in _grouped([(_checksums(text_of(job)), job) for job in tier])
    ]


def _checksums(text: str) -> Sequence[int]:
    data = text.encode("utf-8", "replace")
    return array("I", (crc32(data[at : at + _BLOCK]) for at in range(0, len(data), _BLOCK)))


def _grouped(keyed: list[tuple[Sequence[int], T]]) -> Iterator[T]:
    """Walks the tree of prefixes depth first. Branches keep the order in which they were given."""
    stack = [(0, keyed)]
    while stack:
        depth, group = stack.pop()
        if len(group) == 1 or all(depth >= len(key) for key, _ in group):
            yield from (job for _, job in group)
            continue
        branches: dict[int | None, list[tuple[Sequence[int], T]]] = {}
        for key, job in group:
            branches.setdefault(key[depth] if depth < len(key) else None, []).append((key, job))
        stack += [(depth + 1, branch) for branch in reversed(branches.values())]
