"""Multi-turn runs that BFCL's harness recorded. Their calls are made again in a fresh world."""

from collections.abc import Iterator, Sequence
from itertools import count

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.message import Message
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.model.transcript import Ending, Protocol, Transcript
from tooljudge.conversations.syntaxes import read_reply
from tooljudge.rubrics.benchmarks.bfcl import categories, predictions
from tooljudge.rubrics.benchmarks.bfcl.multi_turn import MULTI_TURN
from tooljudge.rubrics.benchmarks.bfcl.python_calls import python_calls
from tooljudge.rubrics.benchmarks.bfcl.world import Backends
from tooljudge.rubrics.benchmarks.cases import unknown_case
from tooljudge.rubrics.benchmarks.entries import BenchmarkEntry, EntryFields

_LONGEST_ERROR = 300


class _Run(EntryFields):
    id: str
    result: str | list[list[Json]]
    """The replies of each turn, or the error that ended the run."""
    inference_log: Json = None

    @property
    def turns(self) -> list[list[Json]]:
        return self.result if isinstance(self.result, list) else []


def read_predictions(
    entries: Sequence[BenchmarkEntry], scenarios: Sequence[Scenario]
) -> list[Transcript]:
    """Of any category. One multi-turn category's name admits the files of the other three."""
    if not (scenarios and scenarios[0].harness):
        if (category := _category(entries[0].read(_Named).id)) in MULTI_TURN:
            fix = f"Import them with --suite bfcl:{category}"
            raise entries[0].error("these are multi-turn runs", fix)
        return predictions.read_predictions(entries, scenarios)
    by_id = {scenario.id: scenario for scenario in scenarios}
    for entry in entries:
        if (case := entry.read(_Named).id) not in by_id and _category(case) in MULTI_TURN:
            by_id |= {one.id: one for one in categories.load(_category(case))}
        if case not in by_id:
            raise unknown_case(entry, case)
    runs = [entry.read(_Run) for entry in entries]
    replies = [reply for run in runs for turn in run.turns for reply in turn]
    is_native = any(map(_listed_calls, replies))
    decode = None if is_native else predictions.decoder(list(map(_text, replies)))
    model = predictions.model_of(entries[0].file)
    return [
        _replayed(entry, run, by_id[run.id], decode).replace(model=model, source=entry.file.name)
        for entry, run in zip(entries, runs, strict=True)
    ]


def fits(first: JsonObject, scenarios: Sequence[Scenario]) -> bool:
    """The harness keeps a model's results for all categories under one folder."""
    category, case = _category(first.get("id")), scenarios[0] if scenarios else None
    if case and case.benchmark and "edition" in case.benchmark.details and not case.harness:
        return category in case.tags
    return (category in MULTI_TURN) == bool(case and case.harness)


class _Named(EntryFields):
    id: str


def _category(case: Json) -> str:
    return str(case).rpartition("_")[0]


def _replayed(
    entry: BenchmarkEntry, run: _Run, scenario: Scenario, decode: predictions.Decoder | None
) -> Transcript:
    protocol: Protocol = "prompted" if decode else "native"
    if len(run.turns) > len(scenario.turns):
        problem = f"'{run.id}' has {len(run.turns)} turns, and its case has {len(scenario.turns)}"
        raise entry.error(problem, "Record it again with the version that tooljudge uses.")
    world, ids, states = Backends(scenario), count(1), {}
    messages: list[Message] = []
    logged = dict(_logged_calls(run.inference_log))
    for index, (turn, replies) in enumerate(zip(scenario.turns, run.turns or [[]], strict=False)):
        messages.append(Message(role="user", content=turn.user, turn=index, author="script"))
        for step, written in enumerate(replies):
            reply = _reply(written, scenario, decode, logged.get((index, step)))
            calls = tuple(call.replace(id=f"call_{next(ids)}") for call in reply.calls)
            messages.append(reply.replace(turn=index, calls=calls))
            messages += (world.execute(call).replace(turn=index) for call in calls)
        if run.turns and turn.expect and turn.expect.same_state:
            states[index] = world.differences(index)
    transcript = Transcript(
        scenario=scenario, protocol=protocol, messages=tuple(messages), state_differences=states
    )
    if isinstance(run.result, str):
        # The official figure counts this as a failure, whoever was at fault.
        return transcript.replace(ended=Ending(by="server", reason=run.result[:_LONGEST_ERROR]))
    if run.turns and len(run.turns) < len(scenario.turns):
        ended = Ending(by="target", reason="it was still calling when its replies ran out")
        return transcript.replace(ended=ended, capped_turns=(len(run.turns) - 1,))
    return transcript


def _reply(
    written: Json, scenario: Scenario, decode: predictions.Decoder | None, logged: list[str] | None
) -> Message:
    tools, text = scenario.tools or (), _text(written)
    if (listed := _listed_calls(written)) or written == []:
        return predictions.native(listed, tools)
    reply = read_reply({"content": text}, tools, "prompted" if decode else "native")
    calls = decode(text, tools) if decode else ()
    # Each family of models has its own decoder, so the harness's own reading is the surest.
    if logged is not None and ((read := python_calls(", ".join(logged), tools)) or not logged):
        calls = read
    return predictions.holding(reply, calls)


def _text(written: Json) -> str:
    parts = written if isinstance(written, list) else [written]
    return "\n".join(part for part in parts if isinstance(part, str))


def _listed_calls(written: Json) -> list[JsonObject]:
    """Each maps a tool's name to its arguments, though a few handlers record the two as fields."""
    listed = []
    for call in written if isinstance(written, list) else [written]:
        if isinstance(call, dict):
            name = call.get("name", call.get("tool_name"))
            is_in_fields = isinstance(name, str) and call.keys() & {"arguments", "parameters"}
            arguments = call.get("arguments", call.get("parameters"))
            listed.append({str(name): arguments} if is_in_fields else call)
    return listed


def _logged_calls(log: Json) -> Iterator[tuple[tuple[int, int], list[str]]]:
    """By turn and step, the calls that the harness read, in Python."""
    turns = [one for one in log if isinstance(one, dict)] if isinstance(log, list) else []
    for index, turn in enumerate(turns):
        for step in range(len(turn)):
            events = turn.get(f"step_{step}")
            for event in events if isinstance(events, list) else ():
                if isinstance(event, dict) and event.keys() & {"model_response_decoded", "error"}:
                    read = jsontext.leaves(event.get("model_response_decoded") or [])
                    yield (index, step), [str(call) for _, call in read]
