"""Calls that an app would never have got. Under the native protocol the parser is not ours."""

from collections.abc import Iterator

from tooljudge.conversations.logs.matching import is_foreign
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.conversations.syntaxes.delivery import why_lost
from tooljudge.rubrics.checks.check import Effects, Played, Violation, check


@check(
    "Wrote a call that no app would receive.",
    Effects({"adherence": 2}, "broken format", breach=True),
)
def undelivered_call(played: Played) -> Iterator[Violation]:
    transcript, scenario = played.transcript, played.transcript.scenario
    # Another program's log shows by a result that the program did get the call.
    answered = {one.message for one in played.exchanges if one.result}
    received = answered if is_foreign(transcript) else set()
    for position, reply in transcript.replies() if _may_lose_calls(transcript) else ():
        # A server rightly drops a call to a tool that was not offered, which has its own check.
        is_invented = reply.rewritten and not all(scenario.tool(one.name) for one in reply.calls)
        if position not in received and not is_invented and (why := why_lost(reply)):
            # A log without tools does not show that native calls were asked for.
            yield Violation(position, why, proven=scenario.tools is not None)


def as_delivered(transcript: Transcript) -> Transcript:
    """Without the calls that were lost, which a benchmark's own harness would not see either."""
    if not _may_lose_calls(transcript):
        return transcript
    messages = (one.replace(calls=()) if why_lost(one) else one for one in transcript.messages)
    return transcript.replace(messages=tuple(messages))


def _may_lose_calls(transcript: Transcript) -> bool:
    """A benchmark's recorded predictions hold the calls that its own harness received."""
    is_recorded = transcript.scenario.benchmark and transcript.source
    return transcript.protocol == "native" and not is_recorded
