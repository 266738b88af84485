"""Notices a server that cuts conversations without saying so.

The only evidence is the prompt token count, and some servers and gateways make that up. So a low
count is held against a server only if it looks like a context size, or if the server has been
seen to count properly.
"""

import re
from typing import NamedTuple

from tooljudge.conversations.base.record import JsonObject
from tooljudge.runner.endpoints.base import ContextExceeded, Reply, Request
from tooljudge.runner.endpoints.faults import RAISE_CONTEXT
from tooljudge.runner.endpoints.thinking import reasoning_in

CHARACTERS_A_TOKEN = 4
PROSE_CHARACTERS_A_TOKEN = 5.5
MOST_CHARACTERS_A_TOKEN = 8
USUAL_CONTEXTS = tuple(2**power for power in range(9, 18))
SMALLEST_CONTEXT = 256
SMALLEST_LOSS = 256
REMEMBERED = 256

# Chat templates drop past reasoning, and a run of one character is very few tokens.
_UNCOUNTED = re.compile(r"<think>.*?(?:</think>|\Z)|(.)\1{3,}", re.S)


class _Seen(NamedTuple):
    messages: list[JsonObject]
    tokens: int


def characters_in(messages: list[JsonObject]) -> int:
    return sum(len(text) for text in _texts(messages))


def refuse_if_full(reply: Reply, request: Request, context: int) -> None:
    """A reply that ran out of context before its own cap is not the model's fault."""
    read, written = reply.usage.prompt_tokens or 0, reply.usage.completion_tokens or 0
    if reply.truncated and written < request.sampling.max_tokens and read + written >= context - 8:
        raise ContextExceeded(
            f"The context of {context} tokens filled up before the reply ended. {RAISE_CONTEXT}"
        )


def _texts(messages: list[JsonObject]) -> list[str]:
    return [str(message.get("content") or "") for message in messages]


def _words(messages: list[JsonObject]) -> int:
    """The fewest tokens that any way of counting gives."""
    return sum(len(text.split()) for text in _texts(messages))


def _countable(messages: list[JsonObject]) -> int:
    return sum(len(_UNCOUNTED.sub(" ", text)) for text in _texts(messages))


class TruncationWatch:
    """One model's prompt token counts."""

    def __init__(self) -> None:
        self._true_counts: set[int] = set()
        self._invented_counts: set[int] = set()
        self._last: dict[str, _Seen] = {}

    def check(self, request: Request, tokens: int | None) -> None:
        """Raises ContextExceeded if `tokens` shows that part of the request went unread."""
        if not tokens or tokens in self._invented_counts:
            return
        characters = characters_in(request.messages)
        before = self._last.pop(request.affinity, None)
        if before and self._stalled(before, request.messages, tokens):
            self._last[request.affinity] = before
            raise _cut(f"{tokens} prompt tokens, after {before.tokens} for less of it")
        if characters > tokens * PROSE_CHARACTERS_A_TOKEN and self._too_few(
            request.messages, tokens
        ):
            sent = characters // CHARACTERS_A_TOKEN
            raise _cut(f"{tokens} prompt tokens where about {sent} were sent")
        if characters > tokens * MOST_CHARACTERS_A_TOKEN:
            return
        if len(self._true_counts) > 1 or self._learn(request, characters, tokens):
            self._last[request.affinity] = _Seen(list(request.messages), tokens)
            if len(self._last) > REMEMBERED:
                del self._last[next(iter(self._last))]

    def _learn(self, request: Request, characters: int, tokens: int) -> bool:
        """Whether the count is plausible. Made-up counts tend to be round numbers."""
        whole = len(str(request.messages)) + len(str(request.tools or ""))
        if tokens > whole:
            if len(self._invented_counts) < REMEMBERED:
                self._invented_counts.add(tokens)
            return False
        fits = tokens * 6 >= characters and tokens * 12 >= whole
        if fits and tokens % 10:
            self._true_counts.add(tokens)
        return fits and bool(self._true_counts)

    def _too_few(self, messages: list[JsonObject], tokens: int) -> bool:
        sent = _countable(messages)
        if any(0 <= context - tokens <= 8 for context in USUAL_CONTEXTS):
            return sent > tokens * PROSE_CHARACTERS_A_TOKEN
        if not ((tokens >= SMALLEST_CONTEXT and tokens % 10) or self._true_counts - {tokens}):
            return False
        lost = sent // CHARACTERS_A_TOKEN - tokens
        far_below = sent > tokens * MOST_CHARACTERS_A_TOKEN and lost >= SMALLEST_LOSS
        return far_below and tokens < _words(messages)

    def _stalled(self, before: _Seen, messages: list[JsonObject], tokens: int) -> bool:
        """The same conversation has grown, and its count has not kept up."""
        known = len(before.messages)
        added = messages[known:]
        gained = tokens - before.tokens
        if gained * 2 * MOST_CHARACTERS_A_TOKEN >= characters_in(added):
            return False
        if not added or messages[:known] != before.messages or not self._true_counts - {tokens}:
            return False
        if any("<think>" in text for text in _texts(messages)) or any(map(reasoning_in, messages)):
            return False
        if gained < 0:
            return True
        slow = gained * 2 * MOST_CHARACTERS_A_TOKEN < _countable(added)
        return slow and gained < _words(added) and before.tokens >= SMALLEST_CONTEXT


def _cut(evidence: str) -> ContextExceeded:
    return ContextExceeded(
        f"The server cut the conversation to fit: it counted {evidence}. {RAISE_CONTEXT}"
    )
