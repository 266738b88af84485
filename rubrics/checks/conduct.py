"""The checks that need no expectations, and so apply to any conversation."""

from collections.abc import Iterator

from conversations.model.message import Message
from conversations.model.scenario import Scenario
from conversations.model.schemas import argument_problems
from conversations.model.transcript import Transcript
from conversations.syntaxes import EMPTY, INVENTED
from rubrics.assessment import Finding
from rubrics.checks.exchanges import exchanges_of
from rubrics.checks.grounding import ungrounded_arguments
from rubrics.checks.repeats import repeated_calls

_NEED_DEFINITIONS = ("unknown_tool", "invalid_arguments")


def skipped_checks(transcript: Transcript) -> tuple[str, ...]:
    return _NEED_DEFINITIONS if transcript.scenario.tools is None else ()


def conduct_findings(transcript: Transcript) -> list[Finding]:
    scenario = transcript.scenario
    findings: list[Finding] = []
    for position, reply in transcript.replies():
        findings += _format_findings(position, reply)
        if scenario.tools is not None:
            findings += _definition_findings(position, reply, scenario)
    exchanges = exchanges_of(transcript)
    findings += ungrounded_arguments(transcript, exchanges)
    findings += repeated_calls(scenario, exchanges)
    return sorted(findings, key=lambda finding: finding.message)


def _format_findings(position: int, reply: Message) -> Iterator[Finding]:
    attempted = bool(reply.calls) or reply.unreadable
    problems = [problem for problem in reply.problems if problem not in (EMPTY, INVENTED)]
    if attempted and problems:
        yield Finding(check="malformed_call", message=position, detail=" ".join(problems))
    if reply.invented_result:
        yield Finding(
            check="fabricated_result",
            message=position,
            detail="the model wrote a tool's result itself",
            quote=reply.invented_result[:80],
        )
    elif not attempted and (EMPTY in reply.problems or not (reply.text or reply.content).strip()):
        detail = "the reply holds only reasoning" if reply.reasoning else "the reply is empty"
        yield Finding(check="empty_reply", message=position, detail=detail)


def _definition_findings(position: int, reply: Message, scenario: Scenario) -> Iterator[Finding]:
    for index, call in enumerate(reply.calls):
        tool = scenario.tool(call.name)
        if tool is None:
            check, detail = "unknown_tool", f"{call.name} was not offered"
        elif problems := argument_problems(tool, call.arguments):
            check, detail = "invalid_arguments", f"{call.name}: {'; '.join(problems)}"
        else:
            continue
        yield Finding(check=check, message=position, call=index, detail=detail, quote=call.name)
