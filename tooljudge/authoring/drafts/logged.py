"""Scenarios from logs, with no model."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile, zip_longest

from tooljudge.authoring.drafts.entries import Draft
from tooljudge.authoring.drafts.looseness import described_for_drafts
from tooljudge.authoring.drafts.outcome import Drafted, Dropped
from tooljudge.authoring.drafts.sketch import Sketch, SketchTurn, Step
from tooljudge.authoring.drafts.suitefile import DraftedSuite, tool_entry
from tooljudge.authoring.drafts.vetting import DropReason
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.record import JsonObject, digest_of
from tooljudge.conversations.logs.matching import Matcher
from tooljudge.conversations.model.message import Call, Message, ToolResult
from tooljudge.conversations.model.scenario import Scenario, Tool
from tooljudge.conversations.model.schemas import argument_problems
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.conversations.text.words import fold
from tooljudge.conversations.worlds.reference import reference_transcript
from tooljudge.rubrics.review.exchanges import Exchange, exchanges_of
from tooljudge.rubrics.rules import assess

FROM_LOG, TO_REVIEW = "from-log", "needs-review"
_TYPES = {bool: "boolean", int: "number", float: "number", str: "string", list: "array"}


@dataclass
class Logged:
    """A group of logs with the same user requests, represented by the best one."""

    log: Transcript
    sketch: Sketch
    history: list[JsonObject]
    fault: str
    """Why it cannot be taken for the right answer."""
    copies: int = 1

    @property
    def system(self) -> str:
        return "\n\n".join(one.content for one in self.log.messages if one.role == "system")


def inferred_tools(logs: Iterable[Transcript]) -> tuple[Tool, ...]:
    """Definitions for logs that hold none, from the calls that worked."""
    seen: dict[str, list[JsonObject]] = defaultdict(list)
    for log in logs:
        for one in exchanges_of(log):
            if one.call.name.strip() and not (one.result and one.result.error):
                seen[one.call.name].append(one.call.arguments)
    return tuple(Tool(name=name, parameters=_schema_of(calls)) for name, calls in seen.items())


def _schema_of(calls: Sequence[JsonObject]) -> JsonObject:
    properties = {}
    for name in dict.fromkeys(name for call in calls for name in call):
        kinds = {_TYPES.get(type(c[name]), "object") for c in calls if c.get(name) is not None}
        properties[name] = {"type": kinds.pop()} if len(kinds) == 1 else {}
    required = [name for name in properties if all(c.get(name) is not None for c in calls)]
    return {"type": "object", "properties": properties, "required": required}


def merged_logs(logs: Iterable[Transcript], drafted: Drafted) -> list[Logged]:
    found: dict[str, Logged] = {}
    for log in logs:
        one = _logged(log)
        if not one.sketch.rounds:
            drafted.dropped.append(Dropped(log.scenario.id, DropReason.EMPTY, log.source))
            continue
        offered = sorted(tool.name for tool in log.scenario.tools or ())
        said = [fold(each.user) for each in one.sketch.rounds]
        key = digest_of(one.sketch.given, log.scenario.variant, *offered, "", *said)
        if (known := found.setdefault(key, one)) is not one:
            found[key] = one if known.fault and not one.fault else known
            found[key].copies = known.copies + 1
            drafted.merged += 1
    return list(found.values())


@dataclass
class _Turn:
    requests: list[Message]
    replies: list[tuple[int, Message]] = field(default_factory=list)
    answers: list[str] = field(default_factory=list)
    """The user's answers to questions within the turn."""


def _is_request(message: Message) -> bool:
    return message.role == "user" and not message.results and bool(message.content.strip())


def _logged(log: Transcript) -> Logged:
    before = list(takewhile(lambda one: one.turn is None or not _is_request(one), log.messages))
    turns: list[_Turn] = []
    for position, message in enumerate(log.messages[len(before) :], len(before)):
        if message.role == "assistant":
            turns[-1].replies.append((position, message))
        elif not _is_request(message):
            continue
        elif turns and not turns[-1].replies:
            turns[-1].requests.append(message)
        elif turns and message.turn == turns[-1].requests[-1].turn:
            turns[-1].answers.append(message.content)
        else:
            turns.append(_Turn([message]))
    turns = [turn for turn in turns if turn.replies]
    made: dict[int, list[Exchange]] = defaultdict(list)
    for exchange in exchanges_of(log):
        if _is_possible(exchange.call, log.scenario):
            made[exchange.message].append(exchange)
    rounds = []
    for turn, following in zip_longest(turns, turns[1:]):
        steps = tuple(_step(one) for position, _ in turn.replies for one in made[position])
        answer = turn.replies[-1][1].text.strip()
        # The target was waiting for something if the user's next words let it act.
        is_question = following and not steps and any(made[at] for at, _ in following.replies)
        one = SketchTurn(
            user="\n\n".join(request.content.strip() for request in turn.requests),
            reply="\n\n".join(dict.fromkeys(turn.answers)),
            steps=steps,
            kind="question" if is_question else "answer",
            answer=answer,
        )
        rounds.append(one)
    sketch = Sketch(rounds=tuple(rounds), given="\n".join(one.content for one in before))
    return Logged(log, sketch, list(_history(before)), fault_in(log))


def _is_possible(call: Call, scenario: Scenario) -> bool:
    tool = scenario.tool(call.name)
    return tool is not None and not argument_problems(tool, call.arguments)


def _step(exchange: Exchange) -> Step:
    call = exchange.call
    step = Step(name=call.name, arguments=call.arguments, reply=exchange.message)
    return step.replace(**_outcome(exchange.result))


def _outcome(result: ToolResult | None) -> JsonObject:
    if result is None or not result.error:
        return {"result": {"status": "ok"} if result is None else result.value}
    return {"error": result.value if isinstance(result.value, dict) else str(result.value)}


def _history(messages: Sequence[Message]) -> Iterator[JsonObject]:
    results = {result.call_id: result for one in messages for result in one.results}
    for message in messages:
        if _is_request(message):
            yield {"user": message.content}
        elif message.role == "assistant" and (message.text or message.calls):
            calls = [
                {"name": call.name, "arguments": call.arguments} | _outcome(results.get(call.id))
                for call in message.calls
            ]
            said = {"assistant": message.text, "calls": calls}
            yield {key: value for key, value in said.items() if value}


def fault_in(log: Transcript) -> str:
    """Why a log is no example of what is right. Empty if nothing shows that."""
    if findings := assess(log).findings:
        return f"{findings[0].check}: {findings[0].detail}"
    if log.fault:
        return f"it was cut off: {log.fault.detail}"
    if log.reward is not None and log.reward < 1:
        return f"its reward is {log.reward:g}"
    return "it failed in the exported run" if log.failed_earlier else ""


def add_logs(logs: Sequence[Logged], suite: DraftedSuite, drafted: Drafted) -> Iterator[None]:
    """Yields after each log, so that the caller can show progress or stop."""
    names = ["-".join(filter(None, [o.log.scenario.id, o.log.scenario.variant])) for o in logs]
    counts, taken = Counter(names), set(names)
    for name, one in zip(names, logs, strict=True):
        head = {"id": name}
        if counts[name] > 1:
            # No draft keeps a shared id, or `import --suite` would score all those logs against it.
            fresh = next(id for n in range(1, len(taken) + 2) if (id := f"{name}-{n}") not in taken)
            taken.add(fresh)
            head = {"id": fresh, "cluster": name}
        try:
            scenario, text, fault = _scenario(one, head, suite)
        except InputError as error:
            drafted.dropped.append(Dropped(head["id"], DropReason.LOAD, error.problem))
        else:
            if drafted.keep(scenario, text, suite, 0) and fault:
                drafted.to_review[scenario.id] = fault
        yield


def _scenario(one: Logged, head: JsonObject, suite: DraftedSuite) -> tuple[Scenario, str, str]:
    offered = {tool.name: described_for_drafts(tool) for tool in one.log.scenario.tools or ()}
    draft = Draft(one.sketch, offered)
    setting: JsonObject = {}
    if one.system != suite.system:
        setting["system"] = one.system
    if offered != suite.tools:
        setting["tools"] = [
            name if suite.tools.get(name) == tool else tool_entry(tool)
            for name, tool in offered.items()
        ]
    if one.history:
        setting["history"] = one.history
    results = {"results": scripted} if (scripted := draft.results()) else {}
    source = f"From {one.log.source}" + (f", logged {one.copies} times" if one.copies > 1 else "")
    turns, fault = draft.turns(), one.fault
    if not fault:
        about = {"description": f"{source}.", "tags": [FROM_LOG]}
        scenario, text = suite.loaded(head | about | setting | {"turns": turns} | results)
        if not (fault := _unpassed(scenario, one.log)):
            return scenario, text, ""
    # Its calls are not made the right answer: a person has to say what is.
    turns = [{key: value for key, value in turn.items() if key != "expect"} for turn in turns]
    about = {"description": f"{source}. To review, as {fault}.", "tags": [FROM_LOG, TO_REVIEW]}
    return *suite.loaded(head | about | setting | {"turns": turns} | results), fault


def _unpassed(scenario: Scenario, log: Transcript) -> str:
    own = Matcher([scenario]).matched(log.replace(scenario=scenario))
    for name, play in (("log", own), ("reference play", reference_transcript(scenario))):
        assessment = assess(play)
        if not assessment.passed:
            detail = next((finding.detail for finding in assessment.findings), "")
            return f"its {name} would fail the draft: {detail}"
    return ""
