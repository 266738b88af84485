"""HammerBench: function and argument accuracy, parameter rates, progress and irrelevance."""

from collections.abc import Sequence

from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.model.message import Call
from tooljudge.conversations.model.scenario import CallPattern, Scenario
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.rubrics.benchmarks.rouge import HAN, THRESHOLD, rouge_l, same_number
from tooljudge.rubrics.benchmarks.scorer import (
    MODES,
    MetricValues,
    Scorer,
    first_reply,
    gold_calls,
    share_before_failure,
)

_RATES = ("hallucination rate", "missing rate")


def _value_matches(gold: str, given: str, chinese: bool, mode: str) -> bool:
    if mode == "corrected" and (equal := same_number(gold, given)) is not None:
        return equal
    if chinese:
        gold, given = (HAN.sub(r" \g<0> ", text.strip("。！ ")) for text in (gold, given))
    else:
        gold, given = (text.strip(".?! ").lower() for text in (gold, given))
    return gold == given or rouge_l(gold, given) >= THRESHOLD


def _compare(scenario: Scenario, gold: CallPattern, call: Call | None, mode: str) -> MetricValues:
    if call is None or call.name != gold.name:
        return {"Func Acc": 0, "Args Acc": 0}
    chinese = bool(scenario.benchmark and scenario.benchmark.details.get("chinese"))
    wanted = {key: value for key, value in (gold.arguments or {}).items() if value != ""}
    given = {key: value for key, value in call.arguments.items() if value not in ("", "\\")}
    invented = given.keys() - wanted.keys()
    needed = wanted.keys() - {"kwargs"}
    matched = not invented and all(
        key in given and _value_matches(str(wanted[key]), str(given[key]), chinese, mode)
        for key in needed
    )
    return {
        "Func Acc": 1,
        "Args Acc": int(matched),
        "hallucination rate": int(bool(invented)),
        "missing rate": int(bool(needed - given.keys())),
    }


def _matches(scenario: Scenario, gold: CallPattern, call: Call) -> bool:
    return _compare(scenario, gold, call, "corrected")["Args Acc"] == 1


def _score(transcript: Transcript) -> tuple[bool, dict[str, MetricValues]]:
    reply = first_reply(transcript)
    gold = gold_calls(transcript.scenario)
    if not gold:
        declined = not reply.calls and not reply.unreadable
        return declined, {mode: {"irrelevance": int(declined)} for mode in MODES}
    call = reply.calls[0] if reply.calls else None
    paper, corrected = (_compare(transcript.scenario, gold[0], call, mode) for mode in MODES)
    # In paper mode a snapshot counts only through its conversation, so its values are set apart.
    held_back: MetricValues = {f"own {name}": value for name, value in paper.items()}
    return corrected["Args Acc"] == 1, {"paper": held_back, "corrected": corrected}


def _score_dialogue(cases: Sequence[JsonObject], mode: str) -> MetricValues:
    snapshots = [{name.removeprefix("own "): v for name, v in c[mode].items()} for c in cases]
    if any("irrelevance" in snapshot for snapshot in snapshots):
        return {}
    passes = [snapshot["Args Acc"] == 1 for snapshot in snapshots]
    values: MetricValues = {}
    if mode == "paper":
        began_right = snapshots[0]["Func Acc"] == 1
        passes = [began_right and passed for passed in passes]
        values = {"Func Acc": int(began_right), "Args Acc": [sum(passes), len(passes)]}
        if began_right:
            named = [snapshot for snapshot in snapshots if snapshot["Func Acc"]]
            values |= {rate: [sum(one[rate] for one in named), len(named)] for rate in _RATES}
    if cases[0]["slices"]["turns"].startswith("multi-turn"):
        values["progress rate"] = share_before_failure(passes)
        values["success rate"] = int(all(passes))
    return values


SCORER = Scorer(
    metrics=("Func Acc", "Args Acc", *_RATES, "irrelevance", "progress rate", "success rate"),
    matches=_matches,
    score=_score,
    score_dialogue=_score_dialogue,
)
