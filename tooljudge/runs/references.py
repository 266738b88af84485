"""Tries the reference calls on the real tools, before any model is called."""

import asyncio
from collections.abc import Iterator, Sequence

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.jsontext import dumps, leaves
from tooljudge.conversations.base.record import Json
from tooljudge.conversations.expected.route import ends_step
from tooljudge.conversations.model.scenario import Expect, Scenario
from tooljudge.conversations.text.mentions import states
from tooljudge.conversations.worlds.end_state import shown
from tooljudge.conversations.worlds.live import LiveWorlds, Reference
from tooljudge.runner.tools.live import LiveTools
from tooljudge.runs.workers import together

_AT_ONCE = 4
_MOST_LISTED = 5


async def try_references(
    scenarios: Sequence[Scenario], tools: LiveTools, worlds: LiveWorlds
) -> None:
    """Plays the reference calls of the scenarios that compare a real state."""
    live = [one for one in scenarios if one.has_live_state and one.benchmark is None]
    limit, problems = asyncio.Semaphore(_AT_ONCE), {}

    async def attempt(scenario: Scenario) -> None:
        async with limit:
            reference = await worlds.reference(scenario)
        if problem := next(reference_problems(scenario, reference), None):
            problems[scenario.id] = problem

    await together(map(attempt, live))
    if live:
        tools.check_folders()
    if lines := [f"In the scenario '{id}', {problems[id]}" for id in sorted(problems)]:
        more = [f"And {len(lines) - _MOST_LISTED} more."] if lines[_MOST_LISTED:] else []
        raise InputError("\n".join([*lines[:_MOST_LISTED], *more]))


def reference_problems(scenario: Scenario, reference: Reference) -> Iterator[str]:
    """Why a right target might fail, or a wrong one pass. Each says what to do."""
    for index, turn in enumerate(scenario.turns):
        expect, steps = turn.expect or Expect(), reference.steps[index]
        for step, call, result in steps:
            if not step.optional and not ends_step(scenario, call, result):
                yield (
                    f"the expected call to {call.name} fails: {shown(result.value)}. Mend the call "
                    "or the sandbox, or give that `error` under the scenario's `results`."
                )
        yield from _outdated(expect, reference, index)
        actions = [
            call.name
            for _, call, result in steps
            if not result.error and (tool := scenario.tool(call.name)) and not tool.read_only
        ]
        is_blind = expect.same_state and not any(reference.changes[: index + 1])
        if is_blind and actions and not expect.mentions and expect.kind == "answer":
            yield (
                f"{actions[-1]} changes nothing that is compared, so doing nothing would pass. "
                "Check the `sandbox` and `ignore`, give a `state` function, or drop `same_state`."
            )
    if reference.unsteady:
        yield (
            f"the expected calls leave another state each time: {reference.unsteady[0]}. "
            "List that under `ignore`, or mend `reset`."
        )


def _outdated(expect: Expect, reference: Reference, turn: int) -> Iterator[str]:
    """A draft keeps the results that it was written from, and the folder may have moved on."""
    steps = reference.steps[turn]
    real = text_of([result.value for each in reference.steps for _, _, result in each])
    fix = "The data has changed since it was written: put that back, or draft again."
    for at, (step, call, result) in enumerate(steps):
        if step.result is None or step.result == result.value:
            continue
        then = text_of(step.result)
        for fact in (spellings[0] for spellings in expect.facts):
            if states(then, fact) and not states(real, fact):
                yield f"{call.name} no longer gives {dumps(fact)}. {fix}"
        lines = [line for line in then.splitlines() if line.strip()]
        later = text_of([other.arguments for _, other, _ in steps[at + 1 :]]).splitlines()
        if len(set(lines).intersection(later)) > max(1, len(lines) // 2):
            yield f"a later call writes back what {call.name} no longer gives. {fix}"


def text_of(value: Json) -> str:
    """Its keys and values, without the escapes of JSON."""
    return "\n".join(part for path, leaf in leaves(value) for part in (*path[-1:], str(leaf)))
