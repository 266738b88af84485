"""tau2's tasks as scenarios, under the prompts of its own agent and user."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.files import read_text
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.scenario import (
    Benchmark,
    Binding,
    CallPattern,
    Expect,
    ExpectedCall,
    Harness,
    Scenario,
    SimulatedUser,
    Tool,
    Turn,
)
from tooljudge.rubrics.benchmarks.cases import in_order, of_edition, spoken
from tooljudge.rubrics.benchmarks.tau2 import package
from tooljudge.rubrics.benchmarks.tau2.world import environment

_GREETING = "Hi! How can I help you today?"
_STOP_WORDS = ("###STOP###", "###TRANSFER###", "###OUT-OF-SCOPE###")
_DONE = Tool(name="done", description="Ends the work on the ticket.", read_only=True)
_MOST_STEPS = 200
_MOST_ERRORS = 10
_SPARE_TOKENS = 8000
_NO_CRITERIA: JsonObject = {
    "actions": None,
    "env_assertions": None,
    "communicate_info": None,
    "nl_assertions": None,
    "reward_basis": [],
}


class _Setting(NamedTuple):
    policy: str
    tools: tuple[Tool, ...]
    user_tools: tuple[Tool, ...]


def load(domain: str, has_tester: bool) -> list[Scenario]:
    """Only telecom can do without a user. Planning a run refuses the others if it has no tester."""
    is_solo = domain == "telecom" and not has_tester
    tasks = package.domain_module(domain).get_tasks()
    return [scenario_of(task, domain, len(tasks), is_solo=is_solo) for task in tasks]


def scenario_of(
    task: Json, domain: str, cases: int, *, is_solo: bool, policy: str = ""
) -> Scenario:
    """`task` is the package's own record. `policy` stands in for the package's."""
    setting, written = _setting(domain, is_solo), task.model_dump(mode="json")
    start, criteria = written["initial_state"] or {}, written["evaluation_criteria"] or _NO_CRITERIA
    if start.get("message_history"):
        raise InputError(f"the task '{task.id}' starts in mid-conversation, which is not supported")
    basis, part = criteria["reward_basis"], f"{domain}-no-user" if is_solo else domain
    steps = in_order(
        ExpectedCall(name=one["name"], arguments=_compared(one), required="ACTION" in basis)
        for one in criteria["actions"] or ()
        if is_solo or one["requestor"] == "assistant"
    )
    expect = Expect(
        calls=steps,
        same_state=True,
        harmless=(CallPattern(name=_DONE.name),) if is_solo else (),
    )
    request = {"user": task.ticket or ""} if is_solo else {"goal": str(task.user_scenario)}
    harness = Harness(
        most_steps=_MOST_STEPS,
        most_errors=_MOST_ERRORS,
        stop_tool=_DONE.name if is_solo else "",
        user=None if is_solo else _user(str(task.user_scenario), setting.user_tools),
        assertions=criteria["nl_assertions"] or () if "NL_ASSERTION" in basis else (),
        spare_tokens=_SPARE_TOKENS,
    )
    scenario = Scenario(
        id=task.id,
        suite=f"tau2-{part}",
        tags=(part,),
        system=_system(policy or setting.policy, is_solo),
        tools=setting.tools,
        history=() if is_solo else (spoken("assistant", _GREETING),),
        turns=(Turn(**request, expect=expect),),
        benchmark=Benchmark(
            name="tau2",
            slices={"domain": part},
            details={
                "domain": domain,
                "start": start,
                "criteria": criteria,
                # The gold actions are one way to the state, in no binding order.
                "waived": ["premature_call"],
            },
            harness=harness,
        ),
    )
    return of_edition(scenario, f"tau2:{domain}", package.edition(), cases)


def _compared(action: JsonObject) -> JsonObject | None:
    """An action may compare none of its arguments, such as the summary for a human agent."""
    return None if action["compare_args"] == [] else action["arguments"]


def _system(policy: str, is_solo: bool) -> str:
    """A ticket comes as the user's message, since many chat templates insist on one."""
    name = "AGENT_SOLO_INSTRUCTION" if is_solo else "AGENT_INSTRUCTION"
    told = package.prompt("agent.llm_agent", name).replace("{stop_function_name}", _DONE.name)
    frame = package.prompt("agent.llm_agent", "SYSTEM_PROMPT")
    return frame.format(agent_instruction=told, domain_policy=policy)


def _user(instructions: str, tools: tuple[Tool, ...]) -> SimulatedUser:
    system = package.prompt("user.user_simulator", "SYSTEM_PROMPT").format(
        global_user_sim_guidelines=_guidelines(bool(tools)),
        global_user_sim_guidelines_with_persona=_guidelines(bool(tools)),
        instructions=instructions,
    )
    return SimulatedUser(system=system, tools=tools, stop_words=_STOP_WORDS)


@cache
def _guidelines(has_tools: bool) -> str:
    name = "simulation_guidelines_tools.md" if has_tools else "simulation_guidelines.md"
    text = read_text(package.data_folder() / "user_simulator" / name)
    return text.replace("<PERSONA_GUIDELINES>", "")


@cache
def _setting(domain: str, is_solo: bool) -> _Setting:
    made = environment(domain, is_solo=is_solo)
    own, users = tuple(_tools(made.tools)), tuple(_tools(made.user_tools))
    if is_solo:
        return _Setting(made.get_policy(), (*own, *users, _DONE), ())
    return _Setting(made.get_policy(), own, users)


def _tools(toolkit: Json) -> Iterator[Tool]:
    for name, tool in toolkit.get_tools().items() if toolkit else ():
        function = tool.openai_schema["function"]
        yield Tool(
            name=name,
            description=function["description"],
            parameters=function["parameters"],
            read_only=toolkit.tool_type(name).value == "read" or name == "calculate",
            binding=Binding(kind="benchmark", name=name),
        )
