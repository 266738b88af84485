"""Each of the target's calls, with the result that it got."""

from collections import defaultdict, deque
from dataclasses import dataclass

from tooljudge.conversations.model.message import Call, ToolResult
from tooljudge.conversations.model.transcript import Transcript


@dataclass(slots=True)
class Exchange:
    message: int
    index: int
    call: Call
    turn: int
    request: int
    """The position of the user's last words before the call."""
    result: ToolResult | None = None
    answered_at: int | None = None
    pending: bool = False
    """Whether the target was told that the result would follow."""


def exchanges_of(transcript: Transcript) -> list[Exchange]:
    """A reused id means the latest reply's calls with that id, in their order."""
    exchanges: list[Exchange] = []
    waiting: dict[str, deque[Exchange]] = {}
    request = -1
    for position, message in enumerate(transcript.messages):
        if message.role == "user" and (message.text or not message.results):
            request = position
        for result in message.results:
            queue = waiting.get(result.call_id)
            if queue and result.pending:
                queue[0].pending = True
            elif queue:
                answered = queue.popleft()
                answered.result, answered.answered_at = result, position
        if message.role == "assistant" and message.turn is not None:
            made: defaultdict[str, deque[Exchange]] = defaultdict(deque)
            for index, call in enumerate(message.calls):
                exchanges.append(Exchange(position, index, call, message.turn, request))
                made[call.id].append(exchanges[-1])
            waiting.update(made)
    return exchanges
