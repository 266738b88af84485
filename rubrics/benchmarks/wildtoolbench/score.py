"""WildToolBench: task and session accuracy, and the optimal-path and progress rates."""

import logging
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import partial
from itertools import takewhile

from tooljudge.conversations.base.errors import missing_extra
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.expected.pairing import pair_up
from tooljudge.conversations.expected.steps import Steps
from tooljudge.conversations.model.message import Call
from tooljudge.conversations.model.scenario import CallPattern, Expect, Scenario
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.rubrics.benchmarks.rouge import HAN, THRESHOLD, rouge_l, same_number
from tooljudge.rubrics.benchmarks.scorer import MODES, MetricValues, Scorer

_SHORT_TEXT = 10
_SHORT_TEXT_RATIO = 0.8
_RUNAWAY_TEXT = 2000
_JSON_TYPES = {
    bool: "boolean",
    int: "number",
    float: "number",
    str: "string",
    list: "array",
    dict: "object",
}


def _json_type(value: Json) -> str:
    return _JSON_TYPES.get(type(value), "null")


def _fits(value: Json, schema: JsonObject) -> bool:
    if "anyOf" in schema:
        return any(_fits(value, branch) for branch in schema["anyOf"])
    declared = schema.get("type", "string")
    types = {declared} if isinstance(declared, str) else set(declared)
    actual = _json_type(value)
    if actual not in types and not (actual == "number" and "integer" in types and value % 1 == 0):
        return False
    if "enum" in schema and value not in schema["enum"]:
        return False
    if isinstance(value, list) and "items" in schema:
        return all(_fits(item, schema["items"]) for item in value)
    if isinstance(value, dict) and "properties" in schema:
        properties = schema["properties"]
        return value.keys() >= set(schema.get("required", ())) and all(
            _fits(item, properties[key])
            if key in properties
            else schema.get("additionalProperties")
            for key, item in value.items()
        )
    return True


def _split_chinese(text: str) -> str:
    try:
        import jieba
    except ImportError:
        raise missing_extra("benchmarks", "Scoring WildToolBench") from None

    jieba.setLogLevel(logging.WARNING)
    return " ".join(jieba.cut(text))


def _text_matches(gold: str, given: str, mode: str) -> bool:
    if "".join(gold.lower().split()) == "".join(given.lower().split()):
        return True
    if mode == "corrected" and (equal := same_number(gold, given)) is not None:
        return equal
    if len(gold) < _SHORT_TEXT and SequenceMatcher(None, gold, given).ratio() < _SHORT_TEXT_RATIO:
        return False
    if HAN.search(gold) or HAN.search(given):
        if len(given) > len(gold) + _RUNAWAY_TEXT:  # jieba is quadratic on unknown words
            return False
        gold, given = _split_chinese(gold), _split_chinese(given)
    return rouge_l(gold, given) >= THRESHOLD


def _equals(gold: Json, given: Json, mode: str) -> bool:
    if _json_type(gold) != _json_type(given) or (mode == "paper" and type(gold) is not type(given)):
        return False
    if isinstance(gold, dict):
        return gold.keys() == given.keys() and all(_equals(gold[k], given[k], mode) for k in gold)
    if isinstance(gold, list):
        return len(gold) == len(given) and all(
            _equals(one, other, mode) for one, other in zip(gold, given, strict=True)
        )
    return _text_matches(gold, given, mode) if isinstance(gold, str) else bool(gold == given)


def _matches(scenario: Scenario, gold: CallPattern, call: Call, mode: str = "corrected") -> bool:
    tool = scenario.tool(call.name)
    return (
        gold.name == call.name
        and tool is not None
        and _fits(call.arguments, tool.parameters)
        and _equals(gold.arguments or {}, call.arguments, mode)
    )


def _passing_faults(transcript: Transcript, position: int) -> set[str]:
    """The calls of a reply that the `flaky` variant failed. Making them again costs no step."""
    answers = takewhile(lambda message: message.results, transcript.messages[position + 1 :])
    return {result.call_id for one in answers for result in one.results if result.transient}


def _replay(transcript: Transcript, expect: Expect, mode: str) -> tuple[bool, int, int]:
    """Whether the task succeeded, the nodes done, and the replies that it took."""
    matches = partial(_matches, transcript.scenario, mode=mode)
    done: set[str] = set()
    steps = 0
    for position, reply in transcript.replies():
        to_retry = _passing_faults(transcript, position)
        steps += not to_retry
        if reply.calls:
            pairs = pair_up(
                {
                    number: [at for at, call in enumerate(reply.calls) if matches(node, call)]
                    for number, node in enumerate(expect.calls)
                    if node.id not in done and done >= set(node.after)
                }
            )
            done.update(
                expect.calls[number].id
                for number, at in pairs.items()
                if reply.calls[at].id not in to_retry
            )
            if len(pairs) < len(reply.calls) or reply.unreadable:
                break
        elif reply.unreadable or not reply.text.strip():
            break
        elif due := [q for q in expect.questions if q.id not in done and done >= set(q.after)]:
            done.add(due[0].id)
        elif len(done) == len(expect.calls) + len(expect.questions):
            return True, len(done) + 1, steps
        else:
            break
    return False, len(done), steps


def _fewest_steps(expect: Expect) -> int:
    """A step for each question, for each call of the longest chain, and for the closing reply."""
    steps = Steps(expect)
    return len(steps.questions) + steps.fewest_replies(steps.calls) + 1


def _score(transcript: Transcript) -> tuple[bool, dict[str, MetricValues]]:
    scenario = transcript.scenario
    expect = scenario.turns[0].expect or Expect()
    kind = scenario.benchmark.slices["type"] if scenario.benchmark and expect.calls else ""
    nodes = len(expect.calls) + len(expect.questions) + 1
    by_mode = {}
    for mode in MODES:
        succeeded, done, steps = _replay(transcript, expect, mode)
        values: MetricValues = {"task accuracy": int(succeeded)}
        if kind.startswith(("Parallel", "Mixed")):
            values["OP rate"] = int(succeeded and steps <= _fewest_steps(expect))
        if kind.startswith(("Sequential", "Mixed")):
            values["AP rate"] = [steps if mode == "paper" else done, nodes]
        by_mode[mode] = values
    return by_mode["corrected"]["task accuracy"] == 1, by_mode


def _score_session(cases: Sequence[JsonObject], mode: str) -> MetricValues:
    return {"session accuracy": int(all(case[mode]["task accuracy"] for case in cases))}


SCORER = Scorer(
    metrics=("task accuracy", "session accuracy", "OP rate", "AP rate"),
    matches=_matches,
    score=_score,
    score_dialogue=_score_session,
    only_on={"session accuracy": ("all",), "OP rate": ("all", "type"), "AP rate": ("all", "type")},
)
