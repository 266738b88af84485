"""Which failed requests the target provably brought on itself. The rest are the server's."""

import re
from collections.abc import Iterator, Sequence
from http import HTTPStatus

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.expected.route import Route
from tooljudge.conversations.model.message import Message
from tooljudge.conversations.model.scenario import Expect
from tooljudge.conversations.model.transcript import Ending, Fault, Transcript
from tooljudge.runner.endpoints.base import ContextExceeded, EndpointError, Refused
from tooljudge.runner.endpoints.rejections import rejected_call
from tooljudge.runner.protocols.instructions import specification

FAIR_CHARACTERS = 500
"""A reply may say this much before its words count as surplus."""

_STORED_OVERFLOW = re.compile(r"Raise the server's context|does not fit in")
_STORED_REFUSAL = re.compile(r"answered 4(?:00|22):")
_STATUS = re.compile(
    r"\b(?:HTTP(?: ?Error|/[\d.]+)?|(?:status|error)[ _]code|status|returned|answered)\W{1,3}"
    r"([45]\d\d)\b|\b([45]\d\d)\W{1,3}(?:(?:Server|Client) Error|"
    + "|".join(re.escape(status.phrase) for status in HTTPStatus if status >= 400)
    + ")",
    re.I,
)
# A 400 or 422 is about the request, which the agent wrote.
_NOT_THE_REQUESTS = (401, 402, 403, 404, 408, 429)
_UNREACHABLE = re.compile(
    r"(?:raised|from) [\w.]*(?:Connect\w*(?:Error|Timeout)|Timeout\w*|URLError|gaierror"
    r"|RemoteDisconnected|RemoteProtocolError|ReadError|IncompleteRead|ServerDisconnectedError"
    r"|(?:RateLimit|InternalServer|ServiceUnavailable|Overloaded)Error)\b"
)


def with_blame(transcript: Transcript, error: EndpointError) -> Transcript:
    """Of a transcript that `error` cut off. If that is the target's doing, it has no fault."""
    replies = dict(transcript.replies())
    if not replies:
        return transcript
    last = max(replies)
    if isinstance(error, ContextExceeded) and any(reply.truncated for reply in replies.values()):
        why = "its overlong replies filled the context"
    elif isinstance(error, ContextExceeded) and _filled_the_context(transcript, last):
        why = "its own output filled the context"
    elif isinstance(error, Refused) and _was_broken(transcript, last):
        why = "the server would not take its broken call back"
    else:
        return transcript
    return transcript.replace(
        fault=None, capped_turns=(replies[last].turn,), ended=Ending(by="target", reason=why)
    )


def with_outage(transcript: Transcript) -> Transcript:
    """An agent that raised because its model's server failed has a gap, as a model would have."""
    *earlier, last = transcript.messages or (None,)
    if not (last and last.failure and _is_outage(last.failure, earlier)):
        return transcript
    return transcript.replace(
        messages=tuple(earlier),
        ended=Ending(by="server", reason="fault"),
        fault=Fault(owner="server", detail=f"The agent's server failed: {last.failure}"),
    )


def _is_outage(failure: str, earlier: Sequence[Message]) -> bool:
    if not (found := _STATUS.findall(failure)):
        return bool(_UNREACHABLE.search(failure)) and not _quotes_a_tool(failure, earlier)
    status = int("".join(found[-1]))
    is_servers = status >= 500 or status in _NOT_THE_REQUESTS
    return (
        is_servers and not _quotes_a_tool(failure, earlier) and not rejected_call(status, failure)
    )


def _quotes_a_tool(failure: str, earlier: Sequence[Message]) -> bool:
    """An agent that raises the error of one of the scenario's tools has failed to handle it."""
    errors = (result.value for one in earlier for result in one.results if result.error)
    texts = [[str(leaf) for _, leaf in jsontext.leaves(error)] for error in errors]
    return any(max(leaves, key=len) in failure for leaves in texts if any(leaves))


def stored_error(detail: str) -> EndpointError:
    """A stored fault keeps only its words, so they must tell its kind when a run is rescored."""
    if _STORED_OVERFLOW.search(detail):
        return ContextExceeded(detail)
    return Refused(detail) if _STORED_REFUSAL.search(detail) else EndpointError(detail)


def _was_broken(transcript: Transcript, last_reply: int) -> bool:
    """The server took all that came before it, so only this reply can be what it refuses."""
    reply, *later = transcript.messages[last_reply:]
    results = [result for message in later for result in message.results]
    is_call = bool(reply.calls or reply.unreadable or reply.rejected)
    return is_call and (not reply.well_formed or any(result.rejected for result in results))


def _filled_the_context(transcript: Transcript, last_reply: int) -> bool:
    """Without its surplus the request would have been one that fitted, or half as long at most."""
    tools = len(jsontext.dumps([specification(tool) for tool in transcript.scenario.tools or ()]))
    sizes = list(map(_size, transcript.messages))
    fitted = sum(sizes[:last_reply])
    surplus = sum(_surplus(transcript))
    needed = sum(sizes) - surplus
    return surplus > 0 and (needed <= fitted or surplus >= tools + needed)


def _size(message: Message) -> int:
    """In characters, as it is sent back, which leaves reasoning out."""
    if message.role != "assistant" or message.unreadable:
        return len(message.content)
    calls = (len(call.name) + len(jsontext.dumps(call.arguments)) for call in message.calls)
    return len(message.text) + sum(calls)


def _surplus(transcript: Transcript) -> Iterator[int]:
    """The sizes of long-winded words, and of needless or repeated calls with their results."""
    scenario = transcript.scenario
    made: list[object] = []
    needless: set[str] = set()
    for message in transcript.messages:
        if message.turn is None:
            continue
        if any(result.transient for result in message.results):
            made.clear()
        elif message.results and all(r.call_id in needless or r.rejected for r in message.results):
            yield _size(message)
        if message.role != "assistant":
            continue
        expect = scenario.turns[message.turn].expect
        route = Route(scenario, expect or Expect(), None)
        needed = []
        for call in message.calls:
            key = (message.turn, call.name, call.arguments)
            is_step = any(route.fulfils(step, call) for step in route.steps.calls.values())
            # A turn without expectations, or a benchmark with its own matcher, may need any call.
            if key not in made and (is_step or expect is None or scenario.benchmark):
                needed.append(call)
                needless.discard(call.id)
            else:
                needless.add(call.id)
            made.append(key)
        words = message.text[:FAIR_CHARACTERS] if needed or not message.calls else ""
        fair = message.replace(text=words, calls=tuple(needed), unreadable=False)
        yield _size(message) - _size(fair)
