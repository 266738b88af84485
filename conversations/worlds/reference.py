"""The perfect play of a scenario, built from its expectations."""

from collections.abc import Iterator
from itertools import count

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.expected.matchers import example_of
from tooljudge.conversations.expected.steps import Steps
from tooljudge.conversations.model.message import Call, Message, ToolResult
from tooljudge.conversations.model.scenario import Expect, Scenario, Turn
from tooljudge.conversations.model.transcript import Protocol, Transcript
from tooljudge.conversations.syntaxes import render_calls
from tooljudge.conversations.text.dates import clock_line
from tooljudge.conversations.worlds.scripted import ToolResponse, World, acknowledgement

_MOST_ATTEMPTS = 5
CLOSINGS = {
    "answer": "Done.",
    "question": "Could you tell me a little more, please?",
    "refusal": "I'm sorry, I can't do that with the tools I have.",
    "talk": "Glad to help.",
}


def opening_messages(scenario: Scenario) -> list[Message]:
    """The system text and gold history with which every play starts."""
    system = "\n\n".join(filter(None, [scenario.system, scenario.now and clock_line(scenario.now)]))
    return [*([Message(role="system", content=system)] if system else []), *scenario.history]


def result_message(result: ToolResult, turn: int | None) -> Message:
    value = {"error": result.value} if result.error else result.value
    content = value if isinstance(value, str) else jsontext.dumps(value)
    return Message(role="tool", content=content, turn=turn, results=(result,))


def reference_transcript(scenario: Scenario, protocol: Protocol = "native") -> Transcript:
    if scenario.prompt:
        protocol = scenario.prompt.syntax
    messages = opening_messages(scenario)
    for message in reference_messages(scenario):
        if message.calls and protocol != "native":
            message = message.replace(content=render_calls(message.calls, protocol))
        messages.append(message)
    return Transcript(
        scenario=scenario, model="reference", protocol=protocol, messages=tuple(messages)
    )


def reference_messages(scenario: Scenario) -> Iterator[Message]:
    world, ids = World(scenario), (f"call{number:05}" for number in count(1))
    for index, turn in enumerate(scenario.turns):
        line = turn.user or turn.opening or turn.goal
        if line or index or not (scenario.history and scenario.history[-1].results):
            yield Message(role="user", content=line, turn=index, author="script")
        yield from _reference_turn(turn, index, world, ids)


def _reference_turn(turn: Turn, index: int, world: World, ids: Iterator[str]) -> Iterator[Message]:
    expect = turn.expect or Expect()
    steps = Steps(expect)
    wanted = {*steps.required, *steps.questions}
    todo = sorted(wanted.union(*map(steps.before, wanted)))

    def call_for(number: int) -> Call:
        step = steps.calls[number]
        return Call(id=next(ids), name=step.name, arguments=example_of(step.arguments or {}))

    if turn.single_reply and steps.required:
        yield Message(role="assistant", turn=index, calls=tuple(map(call_for, steps.required)))
        return
    for _ in range(len(todo) * _MOST_ATTEMPTS):
        ready = [number for number in todo if not steps.before(number).intersection(todo)]
        calls = {number: call_for(number) for number in ready if number in steps.calls}
        if calls:
            yield Message(role="assistant", turn=index, calls=tuple(calls.values()))
            answers = []
            for number, call in calls.items():
                answer = world.answer(call, steps.calls[number].result)
                answers.append(answer or ToolResponse(acknowledgement(call)))
                if not answers[-1].result.transient:
                    todo.remove(number)
            yield from (result_message(result, index) for result in world.deliver(answers))
            if overdue := world.deliver([]):
                yield _said("One moment, I'm still waiting for a result.", index)
                yield from (result_message(result, index) for result in overdue)
        elif ready:
            question = steps.questions[ready[0]]
            todo.remove(ready[0])
            yield _said(question.example, index)
            yield Message(role="user", content=question.reply, turn=index, author="script")
    if turn.ends_with_calls:
        return
    facts = "; ".join(spellings[0] for spellings in expect.facts)
    yield _said(expect.answer or f"{CLOSINGS[expect.kind]} {facts}".strip(), index)


def _said(text: str, turn: int) -> Message:
    return Message(role="assistant", content=text, text=text, turn=turn)
