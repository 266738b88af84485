"""The parts from which every benchmark's scenarios and recorded transcripts are built."""

from collections.abc import Iterable, Sequence

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.record import Json
from tooljudge.conversations.model.definitions import benchmark_tool
from tooljudge.conversations.model.message import Call, Message, ToolResult
from tooljudge.conversations.model.scenario import Expect, ExpectedCall, Scenario, Tool, Turn
from tooljudge.conversations.model.transcript import Protocol, Transcript
from tooljudge.conversations.syntaxes import read_reply
from tooljudge.conversations.worlds.reference import opening_messages, result_message
from tooljudge.rubrics.benchmarks.entries import BenchmarkEntry, EntryFields
from tooljudge.rubrics.benchmarks.scorer import gold_calls


class Line(EntryFields):
    role: str
    content: str


def tools_of(entry: BenchmarkEntry, definitions: Iterable[Json]) -> tuple[Tool, ...]:
    """Of two tools with one name, the first stands."""
    by_name: dict[str, Tool] = {}
    try:
        for tool in map(benchmark_tool, definitions):
            by_name.setdefault(tool.name, tool)
    except ValueError as error:
        raise entry.error(f"a tool {error}") from None
    return tuple(by_name.values())


def spoken(role: str, text: str) -> Message:
    """A line of gold history by the user or, under any other role, the assistant."""
    if role == "user":
        return Message(role="user", content=text)
    return Message(role="assistant", content=text, text=text)


def exchange(calls: Sequence[Call], values: Sequence[Json], position: int) -> list[Message]:
    """Gold calls and the results that are known, for a history that is `position` long so far."""
    named = [call.replace(id=f"past_{position}_{at}") for at, call in enumerate(calls)]
    results = tuple(
        ToolResult(call_id=call.id, name=call.name, value=value)
        for call, value in zip(named, values, strict=False)
    )
    asked = Message(role="assistant", calls=tuple(named))
    return [asked, *(result_message(result, None) for result in results)]


def single_reply_turn(user: str, gold: Sequence[Call], *, refusal: bool = True) -> Turn:
    """One reply is due: these calls or, if there are none, a refusal or plain talk."""
    calls = tuple(ExpectedCall(name=call.name, arguments=call.arguments) for call in gold)
    expect = Expect(
        kind="answer" if calls else "refusal" if refusal else "talk", calls=calls, strict=True
    )
    return Turn(user=user, single_reply=True, expect=expect)


def in_order(calls: Iterable[ExpectedCall]) -> tuple[ExpectedCall, ...]:
    """Each waits for the one before, since gold does not say which of them could go together."""
    return tuple(
        call.replace(id=str(at), after=(str(at - 1),) if at else ())
        for at, call in enumerate(calls)
    )


def with_details(scenario: Scenario, **more: Json) -> Scenario:
    assert scenario.benchmark
    details = scenario.benchmark.details | more
    return scenario.replace(benchmark=scenario.benchmark.replace(details=details))


def of_edition(scenario: Scenario, part: str, version: str, cases: int) -> Scenario:
    """Records which package it came from, and how many cases its part has there."""
    return with_details(scenario, edition={"part": part, "version": version, "cases": cases})


def flag_unanswerable(scenario: Scenario, reason: str = "") -> Scenario:
    """Tags a case that cannot be passed fairly. It still counts, as in the published figures."""
    absent = [call.name for call in gold_calls(scenario) if scenario.tool(call.name) is None]
    if absent and scenario.tools is not None:
        reason = f"the expected tool {absent[0]} is not offered"
    if not reason:
        return scenario
    return scenario.replace(
        tags=(*scenario.tags, "unanswerable"), description=f"Unanswerable: {reason}."
    )


def recorded(
    entry: BenchmarkEntry, scenario: Scenario, text: str | None, protocol: Protocol, model: str = ""
) -> Transcript:
    """The transcript of a text that was recorded elsewhere."""
    reply = read_reply({"content": text}, scenario.tools, protocol)
    if protocol == "prompted" and reply.calls and not reply.unreadable:
        # The model answered another harness's prompt, so any call syntax is accepted.
        reply = reply.replace(problems=())
    return transcript_of(entry, scenario, reply, protocol, model)


def transcript_of(
    entry: BenchmarkEntry, scenario: Scenario, reply: Message, protocol: Protocol, model: str
) -> Transcript:
    calls = tuple(c.replace(id=c.id or f"call_{at}") for at, c in enumerate(reply.calls, start=1))
    request = Message(role="user", content=scenario.turns[0].user, turn=0, author="script")
    return Transcript(
        scenario=scenario,
        model=model,
        protocol=protocol,
        messages=(*opening_messages(scenario), request, reply.replace(turn=0, calls=calls)),
        source=entry.file.name,
    )


def unknown_case(entry: BenchmarkEntry, case: str) -> InputError:
    return entry.error(
        f"the benchmark's data has no case '{case}'",
        "Give --suite the file or folder that these predictions answer.",
    )
