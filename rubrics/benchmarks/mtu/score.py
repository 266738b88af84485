"""MTU-Bench: tool and parameter selection, tool number and order, and per-dialogue rates."""

import math
import re
from collections.abc import Sequence
from statistics import fmean

from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.message import Call
from tooljudge.conversations.model.scenario import CallPattern, Scenario
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.rubrics.benchmarks.entries import read_literal
from tooljudge.rubrics.benchmarks.mtu.read import NAME_TRIM
from tooljudge.rubrics.benchmarks.scorer import (
    MODES,
    MetricValues,
    Scorer,
    first_reply,
    gold_calls,
    share_before_failure,
    written_text,
)

_INPUT = re.compile(r"Action ?Input:\s*+(?=\{)")
_NAME = re.compile(r"[\w.-]+")
_BRACES = re.compile(r""""(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?|[{}]""", re.DOTALL)
_WORD = re.compile(r"\w+")
_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_SPELT_DIGITS = str.maketrans({str(digit): _NUMBERS[digit] for digit in range(10)})
_SYNONYMS = {word: str(number) for number, word in enumerate(_NUMBERS)} | {"today": "monday"}

_Made = Sequence[Call | CallPattern]


def parse_calls(text: str) -> list[CallPattern]:
    """The calls of a reply. One whose arguments cannot be read stands, with None for them."""
    inputs = list(_INPUT.finditer(text))
    calls = []
    for at, found in enumerate(inputs):
        start = inputs[at - 1].end() if at else 0
        _, marker, written = text[start : found.start()].rpartition("Action:")
        name = written.rstrip().strip(NAME_TRIM)
        if marker and name != "None" and _NAME.fullmatch(name):
            end = inputs[at + 1].start() if at + 1 < len(inputs) else len(text)
            calls.append(CallPattern(name=name, arguments=_mapping(text[found.end() : end])))
    return calls


def _mapping(text: str) -> JsonObject | None:
    depth = 0
    for token in _BRACES.finditer(text):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if depth == 0:
            value = read_literal(text[: token.end()])
            return value if isinstance(value, dict) else None
    return None


def _texts(arguments: JsonObject) -> dict[str, str]:
    texts = {key: str(value).lower() for key, value in arguments.items()}
    return {
        key: text.replace("findprovider.", "bookappointment.")
        for key, text in texts.items()
        if text != "hotel"
    }


def _spelt(text: str) -> str:
    return text.replace("my ", "").translate(_SPELT_DIGITS).replace("today", "monday")


def _words(text: str) -> str:
    return " ".join(_SYNONYMS.get(word, word) for word in _WORD.findall(text) if word != "my")


def _value_matches(gold: str, given: str, mode: str, single_tool: bool) -> bool:
    if mode == "paper":
        return _spelt(gold) in _spelt(given) if single_tool else _spelt(given) in _spelt(gold)
    return f" {_words(gold)} " in f" {_words(given)} "


def _hits(gold: CallPattern, call: CallPattern | Call, mode: str, single_tool: bool) -> bool:
    if gold.name != call.name or call.arguments is None:
        return False
    wanted, given = _texts(gold.arguments or {}), _texts(call.arguments)
    return wanted.keys() == given.keys() and all(
        _value_matches(wanted[key], given[key], mode, single_tool) for key in wanted
    )


def _matches(_: Scenario, gold: CallPattern, call: Call) -> bool:
    return _hits(gold, call, "corrected", single_tool=False)


def _selection(gold: Sequence[CallPattern], calls: _Made, mode: str) -> MetricValues:
    if not gold or not calls:
        return dict.fromkeys(("TS", "PS"), int(not gold and not calls))
    return {
        "TS": int(gold[0].name == calls[0].name),
        "PS": int(_hits(gold[0], calls[0], mode, single_tool=True)),
    }


def _number_and_order(gold: Sequence[CallPattern], calls: _Made, mode: str) -> MetricValues:
    if not gold or not calls:
        return dict.fromkeys(("TN", "TO"), int(not gold and not calls))
    if mode == "paper":
        last = {call.name: call for call in calls}
        calls = [last.pop(wanted.name) for wanted in gold if wanted.name in last]
    hit_by: dict[int, int] = {}
    for position, call in enumerate(calls):
        for at, wanted in enumerate(gold):
            if at not in hit_by and _hits(wanted, call, mode, single_tool=False):
                hit_by[at] = position
                break
    if not hit_by:
        return {"TN": 0, "TO": 0}
    longest = start = 0
    for at, position in sorted(hit_by.items()):
        run = 1
        while hit_by.get(at + run) == position + run:
            run += 1
        if run > longest:
            longest, start = run, position
    return {
        "TN": len(hit_by) / (len(gold) + len(calls) - len(hit_by)),
        "TO": math.cos(math.pi / 2 * start / len(calls)) * longest / len(gold),
    }


def _is_right(values: Json) -> bool:
    return all(value == 1 for value in values.values())


def _score(transcript: Transcript) -> tuple[bool, dict[str, MetricValues]]:
    scenario = transcript.scenario
    split = scenario.benchmark.slices["split"] if scenario.benchmark else ""
    text = written_text(transcript)
    calls = first_reply(transcript).calls if text is None else parse_calls(text)
    measure = _selection if split in ("S-S", "M-S") else _number_and_order
    # The authors released no scorer for OOD, so there is no paper mode to follow.
    modes = ("corrected",) if split == "OOD" else MODES
    values = {mode: measure(gold_calls(scenario), calls, mode) for mode in modes}
    return _is_right(values["corrected"]), values


def _score_dialogue(cases: Sequence[JsonObject], mode: str) -> MetricValues:
    if not cases[0]["slices"]["split"].startswith("M-"):
        return {}
    passes = [_is_right(case[mode]) for case in cases]
    softened = []
    latest_wrong = -math.inf
    for position, right in enumerate(passes):
        if not right:
            latest_wrong = position
        softened.append(1 - math.exp(latest_wrong - position))
    return {
        "SR": int(all(passes)),
        "ATS": fmean(passes),
        "SATS": fmean(softened),
        "TPR": share_before_failure(passes),
    }


SCORER = Scorer(
    metrics=("TS", "PS", "TN", "TO", "SR", "ATS", "SATS", "TPR"),
    matches=_matches,
    score=_score,
    score_dialogue=_score_dialogue,
)
