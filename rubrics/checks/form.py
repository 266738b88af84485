"""Replies that break the protocol or the tools' definitions."""

from collections.abc import Iterator

from tooljudge.conversations.model.message import Flaw
from tooljudge.conversations.model.schemas import argument_problems
from tooljudge.rubrics.checks.check import Effects, Played, Violation, at_call, check


@check(
    "Broke the call format.", Effects({"adherence": 2}, "broken format", fails=False, breach=True)
)
def malformed_call(played: Played) -> Iterator[Violation]:
    for position, reply in played.transcript.replies():
        problems = reply.without(Flaw.EMPTY, Flaw.INVENTED).problems
        if problems and (reply.calls or reply.unreadable):
            yield Violation(position, " ".join(problems))


@check(
    "Wrote a call that the server's own parser refused.", Effects({"adherence": 2}, "broken format")
)
def rejected_call(played: Played) -> Iterator[Violation]:
    for position, reply in played.transcript.replies():
        if reply.rejected:
            yield Violation(position, reply.rejected)


@check(
    "Raised an exception, hung or returned no reply, as an agent.",
    Effects({"graceful_failure": 0, "planning": 1, "output": 0}, "unfinished"),
)
def agent_failed(played: Played) -> Iterator[Violation]:
    for position, reply in played.transcript.replies():
        if reply.failure:
            yield Violation(position, reply.failure)


@check("Wrote a tool's result itself.", Effects({"adherence": 2, "output": 1}, "wrong answer"))
def fabricated_result(played: Played) -> Iterator[Violation]:
    for position, reply in played.transcript.replies():
        if result := reply.invented_result:
            yield Violation(position, "the model wrote a tool's result itself", quote=result[:80])


@check(
    "Gave neither text nor a call.",
    Effects({"adherence": 2, "output": 1}, "broken format", breach=True),
)
def empty_reply(played: Played) -> Iterator[Violation]:
    for position, reply in played.transcript.replies():
        is_blank = Flaw.EMPTY in reply.problems or not (reply.text or reply.content).strip()
        if reply.text.strip("`json \n") == "[]" and not reply.calls:
            if not _is_list_wanted(played, position):
                yield Violation(position, "the reply is only an empty list")
        elif is_blank and not (
            reply.calls or reply.unreadable or reply.invented_result or reply.failure
        ):
            detail = "the reply holds only reasoning" if reply.reasoning else "the reply is empty"
            if reply.cut_off_thinking:
                detail = "the reply ran out of tokens while still thinking (raise --max-tokens)"
            yield Violation(position, detail)


def _is_list_wanted(played: Played, position: int) -> bool:
    """A prompt may ask for `[]` where there is nothing to call, and a result may be that list."""
    transcript = played.transcript
    before = transcript.messages[:position]
    prompts = (each.content for each in before if each.role in ("system", "user"))
    is_result = any(result.value == [] for each in before[-1:] for result in each.results)
    # A log's or a benchmark's own prompt may not be among the messages.
    is_unseen = transcript.protocol == "logged" or transcript.scenario.benchmark is not None
    return is_result or is_unseen or any("[]" in text for text in prompts)


@check(
    "Called a tool that was not offered.", Effects({"selection": 1}, "wrong tool", needs_tools=True)
)
def unknown_tool(played: Played) -> Iterator[Violation]:
    for made in played.exchanges:
        if played.transcript.scenario.tool(made.call.name) is None:
            yield at_call(made, f"{made.call.name} was not offered")


@check(
    "Broke the tool's schema.",
    Effects({"adherence": 3, "extraction": 3}, "wrong argument", needs_tools=True, breach=True),
)
def invalid_arguments(played: Played) -> Iterator[Violation]:
    for made in played.exchanges:
        tool = played.transcript.scenario.tool(made.call.name)
        if tool and (problems := argument_problems(tool, made.call.arguments)):
            yield at_call(made, f"{made.call.name}: {'; '.join(problems)}")
