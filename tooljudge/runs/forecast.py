"""What a plan will take, worked out from each scenario's reference play."""

from typing import NamedTuple

from tooljudge.config.options import Config
from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.record import Record
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.variants.long import padding_messages
from tooljudge.conversations.worlds.reference import opening_messages, reference_messages
from tooljudge.judge.audit.trust import failure_line
from tooljudge.judge.methods.verdict import estimate_tokens
from tooljudge.plaintext import clock, counted
from tooljudge.runner.endpoints.base import ModelInfo
from tooljudge.runner.endpoints.connect import Connections
from tooljudge.runner.protocols.instructions import specification
from tooljudge.runs.due_checks import WORK, announcement, due_checks, parts_of, without_failed
from tooljudge.runs.pace import seconds_for, task_of, time_left
from tooljudge.runs.plan import Plan, make_plan
from tooljudge.store import Store
from tooljudge.store.records import Judge, Target

_BYTES_A_TOKEN = 3
_PROTOCOL_TOKENS = 250
_ROLE_TOKENS = 5
_REPLY_TOKENS = 100
_VERDICT_TOKENS = 600
_QUESTIONS_A_TURN = 2
_QUESTION_TOKENS = 600
_TESTER_TOKENS = 500


class Size(NamedTuple):
    replies: int
    longest_prompt: int
    all_prompts: int


class Load(Record):
    """One model's part of a run."""

    role: str
    model: str
    endpoint: str
    conversations: int
    requests: int
    cost: float | None
    """A rough figure in US dollars, where prices are known."""
    seconds: float | None = None
    """At the speed that an earlier run in the store measured. Targets include tester time."""


class Forecast(Record):
    """It assumes that a target takes the shortest route. Others make more or fewer requests."""

    command: str
    scenarios: int
    conversations: int
    requests: int
    loads: tuple[Load, ...]
    suites: dict[str, int]
    variants: tuple[str, ...]
    trials: int
    notices: tuple[str, ...]
    seconds: float | None = None
    """The total time, without the `unmeasured` models. None if no speed is known."""
    unmeasured: int = 0
    """The targets and judges whose speed no run in the store has measured."""
    budget_seconds: float | None = None
    until_settled: bool = False

    @property
    def timing(self) -> str:
        if self.seconds is None:
            text = "The time is unknown, as no run in this store has measured these models."
        elif self.unmeasured:
            others = counted(self.unmeasured, "model")
            text = f"All of it takes at least {clock(self.seconds)}, with {others} not measured."
        else:
            text = f"All of it takes about {clock(self.seconds)} at the speed of earlier runs."
        if self.budget_seconds:
            text += f" The budget stops it after {clock(self.budget_seconds)}."
        return f"{text} It stops sooner if the answer is settled." if self.until_settled else text


def size_of(scenario: Scenario) -> Size:
    if scenario.prompt and not scenario.prompt.fill:
        tokens = _tokens(scenario.prompt.text)
        return Size(1, tokens, tokens)
    tools = jsontext.dumps([specification(tool) for tool in scenario.tools or ()])
    tokens, prompts = _PROTOCOL_TOKENS + _tokens(tools), []
    tokens += sum(_tokens(one.content) + _ROLE_TOKENS for one in padding_messages(scenario.padding))
    for message in (*opening_messages(scenario), *reference_messages(scenario)):
        if message.role == "assistant" and message.turn is not None:
            prompts.append(tokens)
        if message.role == "assistant":
            tokens += _REPLY_TOKENS
        tokens += _tokens(message.content)
    spare = scenario.harness.spare_tokens if scenario.harness else 0
    return Size(len(prompts), max(prompts, default=tokens) + spare, sum(prompts))


def _tokens(text: str) -> int:
    return len(text.encode("utf-8", "replace")) // _BYTES_A_TOKEN


async def forecast(store: Store, config: Config, *, command: str, execute_tools: bool) -> Forecast:
    async with Connections() as opened:
        plan = await make_plan(store, config, opened, command=command, execute_tools=execute_tools)
    return forecast_of(store, plan, config)


def forecast_of(store: Store, plan: Plan, config: Config) -> Forecast:
    scenarios = plan.scenarios
    setup = without_failed(store, plan.setup, parts_of(scenarios))
    sizes = [size_of(scenario) for scenario in scenarios]
    each = len(scenarios) * setup.trials
    plays = setup.trials * len(setup.targets)
    replies = sum(size.replies for size in sizes) * setup.trials
    read = sum(size.all_prompts for size in sizes) * setup.trials
    tokens = (read, replies * _REPLY_TOKENS)
    loads = [_load("target", target, each, replies, tokens) for target in setup.targets]
    if setup.tester_model:
        written = [sum(bool(t.goal and not t.user) for t in one.turns) for one in scenarios]
        asked, driven = sum(written) * plays, sum(map(bool, written)) * plays
        tokens = (asked * _TESTER_TOKENS, asked * _REPLY_TOKENS)
        loads.append(_load("tester", setup.tester_model, driven, asked, tokens))
    judged = each * len(setup.targets)
    for judge in setup.judges:
        if judge.method == "questions":
            asked = _QUESTIONS_A_TURN * sum(len(one.turns) for one in scenarios) * plays
            loads.append(_load("judge", judge, judged, asked, (asked * _QUESTION_TOKENS, asked)))
            continue
        shown = sum(estimate_tokens(s, setup.rubrics, attempts=1, max_tokens=0) for s in scenarios)
        tokens = (shown * plays, judged * _VERDICT_TOKENS)
        loads.append(_load("judge", judge, judged, judged, tokens))
    work: list[tuple[Judge | Target, int]] = [(target, replies) for target in setup.targets]
    work += [(judge, replies * len(setup.targets)) for judge in setup.judges]
    paces = store.paces()
    times = iter([seconds_for(model, amount, paces) for model, amount in work])
    loads = [one if one.role == "tester" else one.replace(seconds=next(times)) for one in loads]
    checks = list(due_checks(store, setup, parts_of(scenarios)))
    for judge, part in checks:
        due = WORK[judge.method, part]
        loads.append(_load("check", judge, 0, due.requests, (due.sent, due.written)))
    ahead = time_left(setup, {task_of(model): amount for model, amount in work}, paces)
    return Forecast(
        seconds=ahead.seconds or None,
        unmeasured=ahead.unmeasured + len(checks),
        budget_seconds=config.budget_seconds,
        until_settled=config.until_settled,
        command=setup.command,
        scenarios=len(scenarios),
        conversations=judged,
        requests=sum(load.requests for load in loads),
        loads=tuple(loads),
        suites={suite.name: suite.scenarios for suite in setup.suites},
        variants=setup.variants,
        trials=setup.trials,
        notices=(
            *plan.notices,
            *map(failure_line, setup.failed_judges),
            *(announcement(*check) for check in checks),
        ),
    )


def _load(
    role: str, model: Judge | Target, conversations: int, requests: int, tokens: tuple[int, int]
) -> Load:
    """`tokens` holds the input tokens and the output tokens."""
    return Load(
        role=role,
        model=model.label,
        endpoint=model.info.endpoint,
        conversations=conversations,
        requests=requests,
        cost=price_of(model.info, *tokens),
    )


def price_of(info: ModelInfo, read: int | None, written: int | None) -> float | None:
    if info.input_price is None or info.output_price is None or read is None or written is None:
        return None
    return read * info.input_price + written * info.output_price
