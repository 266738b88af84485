"""BFCL: accuracy by category, and the rule of its single-turn cases."""

from collections.abc import Sequence

from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.expected.pairing import pair_up
from tooljudge.conversations.model.message import Call
from tooljudge.conversations.model.scenario import CallPattern, Scenario
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.rubrics.benchmarks.bfcl.multi_turn import MULTI_TURN, shortfalls
from tooljudge.rubrics.benchmarks.bfcl.read import NON_LIVE, candidates_of
from tooljudge.rubrics.benchmarks.scorer import (
    MetricValues,
    Scorer,
    first_reply,
    gold_calls,
    keeps_the_rule,
    matches_by_value,
)

_TYPES = {"integer": int, "number": float, "boolean": bool, "array": list, "object": dict}
_IGNORED = str.maketrans("'", '"', " ,./-_*^")


def _norm(value: Json) -> Json:
    return value.translate(_IGNORED).lower() if isinstance(value, str) else value


def _declared(schema: JsonObject) -> type:
    return _TYPES.get(str(schema.get("type")), str)


def _first_type(values: Sequence[Json], default: type) -> type:
    return next((type(value) for value in values if value != ""), default)


def _items_have_a_right_type(value: list[Json], schema: JsonObject, candidates: list[Json]) -> bool:
    declared = _declared(schema.get("items", {}))
    return any(
        not isinstance(candidate, list)
        or {type(item) for item in value} <= {declared, _first_type(candidate, declared)}
        for candidate in candidates
    )


def _object_matches(value: Json, candidate: Json) -> bool:
    if not isinstance(value, dict) or not isinstance(candidate, dict):
        return False
    return value.keys() <= candidate.keys() and all(
        _norm(value[key]) in map(_norm, options) if key in value else "" in options
        for key, options in candidate.items()
    )


def _equals(value: Json, candidate: Json) -> bool:
    if isinstance(value, dict):
        return _object_matches(value, candidate)
    if not isinstance(value, list):
        return bool(_norm(value) == _norm(candidate))
    items = [] if candidate == "" else candidate
    return (
        isinstance(items, list)
        and len(items) == len(value)
        and all(
            _object_matches(one, other) if isinstance(other, dict) else _norm(one) == _norm(other)
            for one, other in zip(value, items, strict=True)
        )
    )


def _value_passes(value: Json, schema: JsonObject, candidates: list[Json]) -> bool:
    declared = _declared(schema)
    if declared is float and type(value) is int:
        if value.bit_length() > 1000:  # too large for a float
            return False
        value = float(value)
    answered = _first_type(candidates, declared)
    if type(value) not in (declared, answered):
        return False
    if declared is type(value) is list and not _items_have_a_right_type(value, schema, candidates):
        return False
    if answered is not declared:
        return value in candidates
    return any(_equals(value, candidate) for candidate in candidates)


def _matches(scenario: Scenario, gold: CallPattern, call: Call) -> bool:
    if scenario.harness:
        return matches_by_value(scenario, gold, call)
    if gold.name != call.name:
        return False
    if gold.arguments is None:
        return True
    tool = scenario.tool(gold.name)
    schema = tool.parameters if tool else {}
    properties = schema.get("properties", {})
    wanted = {key: candidates_of(value) for key, value in gold.arguments.items()}
    given = call.arguments
    return (
        set(schema.get("required", ())) <= given.keys() <= (wanted.keys() & properties.keys())
    ) and all(
        _value_passes(given[key], properties[key], candidates) if key in given else "" in candidates
        for key, candidates in wanted.items()
    )


def _pairs_greedily(options: dict[int, list[int]]) -> bool:
    taken: set[int] = set()
    for fitting in options.values():
        taken.update([at for at in fitting if at not in taken][:1])
    return len(taken) == len(options)


def _passes(scenario: Scenario, calls: Sequence[Call], mode: str) -> bool:
    gold = gold_calls(scenario)
    if gold and gold[0].arguments is None:  # relevance: any call will do
        return bool(calls)
    if len(gold) != len(calls):
        return False
    options = {
        number: [at for at, call in enumerate(calls) if _matches(scenario, wanted, call)]
        for number, wanted in enumerate(gold)
    }
    return _pairs_greedily(options) if mode == "paper" else len(pair_up(options)) == len(gold)


def _score(transcript: Transcript) -> tuple[bool, dict[str, MetricValues]]:
    if transcript.scenario.harness:
        passed = keeps_the_rule(transcript, shortfalls(transcript))
        return passed, {"paper": {"accuracy": int(passed)}}
    scenario, reply = transcript.scenario, first_reply(transcript)
    # BFCL's harness repairs nothing: a reply that it cannot read whole has no calls.
    paper = _passes(scenario, reply.calls if reply.well_formed else (), "paper")
    corrected = _passes(scenario, reply.calls, "corrected")
    # A failed attempt at a call is no refusal. Recorded replies keep the harness's verdict on it.
    if not gold_calls(scenario) and not transcript.source and (reply.unreadable or reply.rejected):
        corrected = False
    return corrected, {"paper": {"accuracy": int(paper)}, "corrected": {"accuracy": int(corrected)}}


SCORER = Scorer(
    metrics=("accuracy",),
    matches=_matches,
    score=_score,
    shortfalls=shortfalls,
    means_of={"non-live": NON_LIVE, "multi-turn": MULTI_TURN},
)
