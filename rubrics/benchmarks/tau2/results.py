"""The results files of tau2's harness. Each reward is worked out afresh, from the file's tasks."""

from collections.abc import Sequence

from pydantic import ValidationError

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.message import Call, Message, Usage
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.model.transcript import DONE, Ending, Fault, Transcript, UserCall
from tooljudge.conversations.syntaxes import read_reply
from tooljudge.conversations.worlds.benchmark import tool_message
from tooljudge.conversations.worlds.reference import opening_messages
from tooljudge.rubrics.benchmarks.cases import with_details
from tooljudge.rubrics.benchmarks.entries import BenchmarkEntry, EntryFields, read_entries
from tooljudge.rubrics.benchmarks.tau2.package import DOMAINS, edition, makers_module
from tooljudge.rubrics.benchmarks.tau2.read import scenario_of
from tooljudge.rubrics.benchmarks.tau2.world import Domain

_ENDINGS = {
    "user_stop": Ending(by="tester", reason=DONE),
    "agent_stop": Ending(by="target", reason=DONE),
    "max_steps": Ending(by="target", reason="its steps ran out"),
    "too_many_errors": Ending(by="target", reason="too many calls failed"),
    "agent_error": Ending(by="target", reason="it broke the harness's protocol"),
    "user_error": Ending(by="tester", reason="the user broke the harness's protocol"),
}


class _ToolCall(EntryFields):
    id: str = ""
    name: str
    arguments: JsonObject


class _Message(EntryFields):
    role: str
    id: str = ""
    content: str | None = None
    tool_calls: list[_ToolCall] | None = None
    tool_messages: list["_Message"] | None = None
    requestor: str = "assistant"
    error: bool = False
    usage: JsonObject | None = None


class _Assertion(EntryFields):
    nl_assertion: str
    met: bool


class _Reward(EntryFields):
    reward: float
    nl_assertions: list[_Assertion] | None = None


class _Simulation(EntryFields):
    task_id: str
    trial: int | None = None
    termination_reason: str
    messages: list[_Message]
    reward_info: _Reward | None = None


class _Party(EntryFields):
    implementation: str = ""
    llm: str | None = None


class _Environment(EntryFields):
    domain_name: str
    policy: str = ""


class _Info(EntryFields):
    agent_info: _Party
    user_info: _Party = _Party()
    environment_info: _Environment


class _Results(EntryFields):
    info: _Info
    tasks: list[JsonObject]
    simulations: list[_Simulation] = []


def read_results(
    entries: Sequence[BenchmarkEntry], scenarios: Sequence[Scenario]
) -> list[Transcript]:
    return [transcript for entry in entries for transcript in _read(entry, scenarios)]


def _read(entry: BenchmarkEntry, packaged: Sequence[Scenario]) -> list[Transcript]:
    results, domain = entry.read(_Results), _details(packaged[0])["domain"]
    recorded = results.info.environment_info.domain_name
    if (named := recorded.partition("-")[0]) != domain:
        known = f"Import them with --suite tau2:{named}"
        fix = known if named in DOMAINS else f"Only {', '.join(DOMAINS)} are supported."
        raise entry.error(f"these results are of the domain '{recorded}'", fix)
    # A large run keeps each simulation in a file of its own.
    apart = sorted((entry.file.parent / "simulations").glob("*.json"))
    simulations = results.simulations or [
        one.read(_Simulation) for file in apart for one in read_entries(file)
    ]
    if not simulations:
        raise entry.error("it holds no simulations", "Name the results of a run that has some.")
    tasks = {str(task.get("id")): task for task in results.tasks}
    scenarios, transcripts = dict[str, Scenario](), []
    for one in simulations:
        if one.task_id not in tasks:
            raise entry.error(f"it lacks the task '{one.task_id}', which a simulation plays")
        if one.task_id not in scenarios:
            scenarios[one.task_id] = _scenario(entry, tasks[one.task_id], results.info, packaged)
        try:
            transcript = _replayed(one, scenarios[one.task_id])
        except InputError as error:
            raise entry.error(error.problem, error.fix) from None
        model, trial = results.info.agent_info.llm or "", (one.trial or 0) + 1
        transcripts.append(transcript.replace(model=model, trial=trial, source=entry.file.name))
    return transcripts


def _details(scenario: Scenario) -> JsonObject:
    assert scenario.benchmark
    return scenario.benchmark.details


def _scenario(
    entry: BenchmarkEntry, written: Json, info: _Info, packaged: Sequence[Scenario]
) -> Scenario:
    try:
        task = makers_module("data_model.tasks").Task.model_validate(written)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        problem = f"{edition()} cannot read '{place}' of task '{written['id']}': {first['msg']}"
        raise entry.error(problem, "Install the version of tau2 that wrote the file.") from None
    domain, agent = _details(packaged[0])["domain"], info.agent_info.implementation
    is_solo = "solo" in agent or info.user_info.implementation == "dummy_user"
    if is_solo and domain != "telecom":
        raise entry.error(f"{domain} has no no-user mode", "Name the results of a run with a user.")
    scenario = scenario_of(
        task, domain, len(packaged), is_solo=is_solo, policy=info.environment_info.policy
    )
    departures = [f"another prompt ({agent})"] if agent.endswith("_gt") else []
    own = next((_details(one)["criteria"] for one in packaged if one.id == scenario.id), None)
    if own != _details(scenario)["criteria"]:
        departures.append("the file's tasks, which were used, differ from that version's")
    return with_details(scenario, user_model=info.user_info.llm, departures=departures)


def _replayed(simulation: _Simulation, scenario: Scenario) -> Transcript:
    assert scenario.harness
    world, messages = Domain(scenario), opening_messages(scenario)
    if scenario.harness.user is None:
        messages.append(
            Message(role="user", content=scenario.turns[0].user, turn=0, author="script")
        )
    user_calls, names = list[UserCall](), dict[str, str]()
    written = [each for one in simulation.messages for each in one.tool_messages or [one]]
    is_greeted = scenario.history and written and written[0].role == "assistant"
    for one in written[1:] if is_greeted and not written[0].tool_calls else written:
        calls = tuple(Call(**dict(call)) for call in one.tool_calls or ())
        names |= {call.id: call.name for call in calls}
        answers = [world.execute(call, by_user=one.role == "user").content for call in calls]
        if one.role == "assistant":
            messages.append(_reply(one, calls, scenario))
        elif one.role == "user" and calls:
            made = zip(calls, answers, strict=True)
            user_calls += [UserCall(before=len(messages), call=c, result=r) for c, r in made]
        elif one.role == "user":
            messages.append(
                Message(role="user", content=one.content or "", turn=0, author="tester")
            )
        elif one.role == "tool" and one.requestor != "user":
            call = Call(id=one.id, name=names.get(one.id, ""))
            messages.append(tool_message(call, one.content or "", error=one.error).replace(turn=0))
    why, reward = simulation.termination_reason, simulation.reward_info
    ended = _ENDINGS.get(why, Ending(by="server", reason=f"the harness recorded {why}"))
    # Only a model can judge an assertion in prose, so the recorded judgements stand.
    judged = {one.nl_assertion: one.met for one in reward.nl_assertions or ()} if reward else {}
    transcript = Transcript(
        scenario=scenario,
        messages=tuple(messages),
        ended=ended,
        capped_turns=(0,) if why == "max_steps" else (),
        reward=reward.reward if reward else None,
        state_differences={0: world.differences(0)},
        user_calls=tuple(user_calls),
        unmet_assertions=tuple(text for text, met in judged.items() if not met)
        if scenario.harness.assertions
        else (),
    )
    if why == "infrastructure_error":  # The harness leaves these out of its figures too.
        return transcript.replace(fault=Fault(owner="server", detail=ended.reason))
    if scenario.harness.assertions and not judged and ended.reason == DONE:
        detail = "the file holds no judgement of the task's assertions in prose"
        return transcript.replace(fault=Fault(owner="scenario", detail=detail))
    return transcript


def _reply(written: _Message, calls: tuple[Call, ...], scenario: Scenario) -> Message:
    functions = ({"name": one.name, "arguments": jsontext.dumps(one.arguments)} for one in calls)
    sent = {"content": written.content, "tool_calls": [{"function": one} for one in functions]}
    reply, used = read_reply(sent, scenario.tools, "native"), written.usage or {}
    counts = {
        k: used[k] for k in ("prompt_tokens", "completion_tokens") if type(used.get(k)) is int
    }
    return reply.replace(turn=0, calls=calls or reply.calls, usage=Usage(**counts))
