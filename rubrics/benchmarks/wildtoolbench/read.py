"""WildToolBench: sessions of four tasks, each with a graph of calls and questions."""

from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from pydantic import Field

from tooljudge.conversations.base.jsontext import dumps
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.message import Call, Message
from tooljudge.conversations.model.scenario import (
    Benchmark,
    Expect,
    ExpectedCall,
    ExpectedQuestion,
    Scenario,
    Turn,
)
from tooljudge.rubrics.benchmarks.cases import exchange, flag_unanswerable, spoken, tools_of
from tooljudge.rubrics.benchmarks.entries import BenchmarkEntry, EntryFields

_QUESTION = "ask_user_for_required_parameters"
_CLOSING = "prepare_to_answer"
_TOOL_TYPES = ("Single-Tool", "Parallel Multi-Tool", "Sequential Multi-Tool", "Mixed Multi-Tool")
_TYPES = (*_TOOL_TYPES, "Clarify", "Chat")


class _Action(EntryFields):
    name: str
    arguments: JsonObject = Field(default={})


class _Node(EntryFields):
    action: _Action
    observation: Json
    dependency_list: list[int]
    user_input: str | None = None


class _Session(EntryFields):
    id: str
    english_env_info: str
    english_tools: list[JsonObject]
    english_tasks: list[str] = Field(min_length=1)
    english_task_types: list[str]
    english_turn_subtypes: list[str]
    english_answer_list: list[list[_Node]]


def read_cases(entries: Sequence[BenchmarkEntry]) -> list[Scenario]:
    return [scenario for entry in entries for scenario in _tasks(entry, _session(entry))]


def _session(entry: BenchmarkEntry) -> _Session:
    data = entry.data
    if isinstance(data, dict) and not any(key.startswith("english_") for key in data):
        data = data | {f"english_{key}": value for key, value in data.items()}  # Chinese only
    session = entry.read(_Session, data)
    count = len(session.english_tasks)
    for name, expected in (
        ("task_types", count),
        ("answer_list", count),
        ("turn_subtypes", count - 1),
    ):
        if (found := len(getattr(session, f"english_{name}"))) != expected:
            raise entry.error(
                f"'english_{name}' has {found} entries, and {count} tasks need {expected}"
            )
    for kind in session.english_task_types:
        if kind not in _TYPES:
            raise entry.error(f"the task type '{kind}' is none of {', '.join(_TYPES)}")
    return session


def _tasks(entry: BenchmarkEntry, session: _Session) -> Iterator[Scenario]:
    listed = tools_of(entry, session.english_tools)
    tools = tuple(tool for tool in listed if tool.name not in (_QUESTION, _CLOSING))
    history: list[Message] = []
    for position, request in enumerate(session.english_tasks):
        expect = _expect(entry, position, session.english_answer_list[position])
        slices = _slices(session, position)
        yield flag_unanswerable(
            Scenario(
                id=f"{session.id}_{position + 1}",
                suite="wildtoolbench",
                tags=tuple(slices[key].lower().replace(" ", "-") for key in ("type", "intent")),
                cluster=session.id,
                system=f"Current Date: {session.english_env_info}",
                tools=tools,
                history=tuple(history),
                turns=(Turn(user=request, expect=expect),),
                benchmark=Benchmark(
                    name="wildtoolbench",
                    slices=slices,
                    position=position,
                    details={"length": len(session.english_tasks)},
                ),
            )
        )
        history.append(spoken("user", request))
        history += _shortest_play(expect, len(history))


def _slices(session: _Session, position: int) -> dict[str, str]:
    kinds = session.english_task_types[: position + 1]
    switches = sum((one in _TOOL_TYPES) != (other in _TOOL_TYPES) for one, other in pairwise(kinds))
    return {
        "all": "all",
        "type": kinds[-1],
        **({"group": "Multi-Tool"} if kinds[-1].endswith("Multi-Tool") else {}),
        "intent": session.english_turn_subtypes[position - 1] if position else "First Turn",
        "position": f"task {position + 1}",
        "transitions": f"transitions {switches}",
    }


def _text(observation: Json) -> str:
    return observation if isinstance(observation, str) else dumps(observation)


def _expect(entry: BenchmarkEntry, position: int, nodes: Sequence[_Node]) -> Expect:
    task = f"task {position + 1}"
    closing = [at for at, node in enumerate(nodes) if node.action.name == _CLOSING]
    if len(closing) != 1:
        raise entry.error(f"{task} needs one '{_CLOSING}' node, and has {len(closing)}")
    steps = {at: node for at, node in enumerate(nodes) if at not in closing}
    calls, questions = [], []
    for at, node in steps.items():
        if not steps.keys() >= set(node.dependency_list):
            raise entry.error(f"node {at} of {task} depends on a node that cannot come before it")
        name, after = f"node{at}", tuple(f"node{one}" for one in node.dependency_list)
        if node.action.name != _QUESTION:
            result = {} if node.observation is None else node.observation
            action = node.action.model_dump()
            calls.append(ExpectedCall(id=name, after=after, result=result, **action))
        elif node.user_input is None:
            raise entry.error(f"the question at node {at} of {task} has no 'user_input'")
        else:
            example, reply = _text(node.observation), node.user_input
            questions.append(ExpectedQuestion(id=name, after=after, example=example, reply=reply))
    try:
        TopologicalSorter({at: node.dependency_list for at, node in steps.items()}).prepare()
    except CycleError:
        raise entry.error(f"the nodes of {task} depend on each other in a circle") from None
    return Expect(
        kind="answer" if steps else "talk",
        calls=tuple(calls),
        questions=tuple(questions),
        strict=True,
        answer=_text(nodes[closing[0]].observation),
    )


def _shortest_play(expect: Expect, offset: int) -> list[Message]:
    """Questions come as early as they can, so that the most calls go out together."""
    messages: list[Message] = []
    done: set[str] = set()
    while True:
        if due := [q for q in expect.questions if q.id not in done and done >= set(q.after)]:
            messages += [spoken("assistant", due[0].example), spoken("user", due[0].reply)]
            done.add(due[0].id)
        elif ready := [c for c in expect.calls if c.id not in done and done >= set(c.after)]:
            calls = [Call(name=node.name, arguments=node.arguments or {}) for node in ready]
            messages += exchange(calls, [node.result for node in ready], offset + len(messages))
            done.update(node.id for node in ready)
        else:
            return [*messages, spoken("assistant", expect.answer)]
