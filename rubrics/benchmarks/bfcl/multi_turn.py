"""BFCL's multi-turn cases, and the part of its rule that is not about the state."""

import ast
import inspect
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.model.message import Call
from tooljudge.conversations.model.scenario import (
    Benchmark,
    Binding,
    Expect,
    ExpectedCall,
    Harness,
    Scenario,
    Tool,
    Turn,
)
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.conversations.worlds.end_state import shown
from tooljudge.rubrics.benchmarks.bfcl.package import makers_module, package_folder
from tooljudge.rubrics.benchmarks.bfcl.world import Backends, backend_config
from tooljudge.rubrics.benchmarks.cases import Line, in_order, tools_of
from tooljudge.rubrics.benchmarks.entries import EntryFields, decoded, read_entries
from tooljudge.rubrics.benchmarks.scorer import Shortfall

MULTI_TURN = tuple(
    f"multi_turn_{name}" for name in ("base", "miss_func", "miss_param", "long_context")
)
_SPARE_TOKENS = 2000
_WITHOUT_CALLS = {"multi_turn_miss_func": "refusal", "multi_turn_miss_param": "question"}
"""What is due in a turn that has no gold calls. The benchmark's own rule does not look."""


class _Case(EntryFields):
    id: str
    question: list[list[Line]]
    initial_config: JsonObject
    involved_classes: list[str]
    missed_function: dict[int, list[str]] = {}


def read_multi_turn(file: Path) -> list[Scenario]:
    answers = read_entries(file.parent / "possible_answer" / file.name)
    gold = {one.data["id"]: one.data["ground_truth"] for one in answers}
    cases = (entry.read(_Case) for entry in read_entries(file))
    return [_scenario(case, gold[case.id]) for case in cases]


def _scenario(case: _Case, gold: list[list[str]]) -> Scenario:
    category = case.id.rpartition("_")[0]
    prompts = makers_module("bfcl_eval.constants.default_prompts")
    held_back = {name: turn for turn, names in case.missed_function.items() for name in names}
    tools = [tool for name in case.involved_classes for tool in _tools(name)]
    scenario = Scenario(
        id=case.id,
        suite="bfcl",
        tags=(category,),
        tools=tuple(sorted(tools, key=lambda tool: held_back.get(tool.name, 0))),
        benchmark=Benchmark(
            name="bfcl",
            slices={"category": category},
            details={
                "backends": {n: case.initial_config.get(n, {}) for n in case.involved_classes},
                "long_context": category.endswith("long_context"),
                # The calls of one reply are carried out in their order.
                "waived": ["premature_call"],
            },
            harness=Harness(
                held_back=held_back,
                most_replies=prompts.MAXIMUM_STEP_LIMIT + 1,
                spare_tokens=_SPARE_TOKENS,
            ),
        ),
    )
    world, turns = Backends(scenario), []
    for lines, written in zip(case.question, gold, strict=True):
        calls = [_gold_call(text, world) for text in written]
        steps = in_order(
            ExpectedCall(name=one.name, arguments=one.arguments, result=world.outcome(one)[0])
            for one in calls
        )
        kind = "answer" if steps else _WITHOUT_CALLS.get(category, "answer")
        user = lines[0].content if lines else prompts.DEFAULT_USER_PROMPT_FOR_ADDITIONAL_FUNCTION_FC
        turns.append(Turn(user=user, expect=Expect(kind=kind, calls=steps, same_state=bool(steps))))
    return scenario.replace(turns=tuple(turns))


@cache
def _tools(backend: str) -> tuple[Tool, ...]:
    name = backend_config().MULTI_TURN_FUNC_DOC_FILE_MAPPING[backend]
    entries = list(read_entries(package_folder() / "data" / "multi_turn_func_doc" / name))
    return tuple(
        tool.replace(binding=Binding(kind="benchmark", name=tool.name))
        for tool in tools_of(entries[0], (entry.data for entry in entries))
    )


def _gold_call(text: str, world: Backends) -> Call:
    """Gold is written in Python, with literal arguments of which some are positional."""
    node = ast.parse(text.strip(), mode="eval").body
    assert isinstance(node, ast.Call)
    name = ast.unparse(node.func)
    given = dict(zip(inspect.signature(world.methods[name]).parameters, node.args, strict=False))
    given |= {str(keyword.arg): keyword.value for keyword in node.keywords}
    arguments = {key: ast.literal_eval(value) for key, value in given.items()}
    return Call(name=name, arguments=jsontext.storable(arguments))


def shortfalls(transcript: Transcript) -> Iterator[Shortfall]:
    """A turn with gold calls needs a call, and gold's results among all the results so far."""
    results: Counter[str] = Counter()
    for index, turn in enumerate(transcript.scenario.turns):
        own = [one for one in transcript.messages if one.turn == index]
        is_cut_short = (
            turn.expect and turn.expect.calls and index not in transcript.state_differences
        )
        if not own or is_cut_short or any(one.failure for one in own):
            why = transcript.ended.reason or "the recording stops there"
            yield Shortfall(index, f"it was not played to its end: {why}", is_unplayed=True)
            return
        results.update(got := [one.content for one in own if one.results])
        steps = turn.expect.calls if turn.expect else ()
        if steps and not got:
            yield Shortfall(index, f"no call was made, where {steps[0].name} was due")
            continue
        left = results.copy()
        for step in steps:
            left[step.result] -= 1
            if left[step.result] < 0:
                called = f"{step.name}({jsontext.dumps(step.arguments)})"
                result = shown(decoded(step.result))
                yield Shortfall(index, f"no call gave the result of {called}: {result}")
