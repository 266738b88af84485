"""Scores public benchmarks by their own rules. docs/benchmarks.md gives the formulas."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import comb, fsum
from statistics import fmean

from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.rubrics.assessment import Metric
from tooljudge.rubrics.benchmarks.numerics import t_95
from tooljudge.rubrics.benchmarks.registry import BENCHMARKS
from tooljudge.rubrics.benchmarks.scorer import MODES, MetricValues, Scorer
from tooljudge.rubrics.wilson import Z_95, wilson

_Ratio = tuple[float, float]
_Tally = dict[tuple[str, int | None], list[_Ratio]]
"""Each trial's value, by dialogue and position. A whole dialogue has no position."""


def score_case(transcript: Transcript) -> tuple[bool, JsonObject] | None:
    """Whether the case passes in corrected mode, and the values that `summarise` adds up."""
    scenario = transcript.scenario
    if scenario.benchmark is None or scenario.benchmark.name not in BENCHMARKS:
        return None
    passed, by_mode = BENCHMARKS[scenario.benchmark.name].scorer.score(transcript)
    return passed, {
        "benchmark": scenario.benchmark.name,
        "slices": scenario.benchmark.slices,
        "dialogue": scenario.unit,
        "position": scenario.benchmark.position,
        "length": scenario.benchmark.details.get("length", 1),
        "trial": transcript.trial,
        **by_mode,
    }


def summarise(cases: Iterable[JsonObject]) -> tuple[Metric, ...]:
    """The metrics of one model and variant. A case's trials are averaged first."""
    scored = [case for case in cases if case]
    return tuple(
        metric for name in BENCHMARKS for mode in MODES for metric in _metrics(name, mode, scored)
    )


def _metrics(benchmark: str, mode: str, scored: list[JsonObject]) -> list[Metric]:
    scorer = BENCHMARKS[benchmark].scorer
    cases = [case for case in scored if case["benchmark"] == benchmark]
    tallies: dict[tuple[str, str], _Tally] = defaultdict(lambda: defaultdict(list))
    for case, position, values in _units(scorer, cases, mode):
        for name in values.keys() & scorer.metrics:
            value = values[name]
            ratio = (value[0], value[1]) if isinstance(value, list) else (value, 1)
            for key, label in case["slices"].items():
                if key in scorer.only_on.get(name, case["slices"]):
                    tallies[label, name][case["dialogue"], position].append(ratio)
    for (label, name), tally in list(tallies.items()):
        if name == scorer.over_trials:
            tallies |= {(label, f"pass^{k}"): passes for k, passes in _pass_hat_k(tally)}
    names = list(dict.fromkeys([*scorer.metrics, *(name for _, name in tallies)]))
    metrics = [
        Metric(benchmark=benchmark, mode=mode, slice=label, name=name, n=len(tally), **estimate)
        for (label, name), tally in tallies.items()
        if (estimate := _estimate(tally))
    ]
    for label, parts in scorer.means_of.items():
        if len(present := [metric for metric in metrics if metric.slice in parts]) > 1:
            metrics.append(_plain_mean(label, present))
    return sorted(metrics, key=lambda m: (m.slice != "all", m.slice, names.index(m.name)))


def _pass_hat_k(tally: _Tally) -> Iterator[tuple[int, _Tally]]:
    """The chance that k trials of a case all pass, for the cases that have as many."""
    counts = {case: tuple(map(round, _total(trials))) for case, trials in tally.items()}
    for k in range(2, max(trials for _, trials in counts.values()) + 1):
        enough = ((case, passes, n) for case, (passes, n) in counts.items() if n >= k)
        yield k, {case: [(comb(passes, k) / comb(n, k), 1)] for case, passes, n in enough}


def _units(
    scorer: Scorer, cases: Sequence[JsonObject], mode: str
) -> Iterator[tuple[JsonObject, int | None, MetricValues]]:
    """The values of every case, then those of every dialogue that lacks none of its cases."""
    dialogues: dict[tuple[str, int], dict[int, JsonObject]] = defaultdict(dict)
    for case in cases:
        if mode in case:
            yield case, case["position"], case[mode]
            dialogues[case["dialogue"], case["trial"]][case["position"]] = case
    if scorer.score_dialogue is None:
        return
    for by_position in dialogues.values():
        in_order = [by_position[position] for position in sorted(by_position)]
        if sorted(by_position) == list(range(len(in_order))) and all(
            case["length"] == len(in_order) for case in in_order
        ):
            yield in_order[0], None, scorer.score_dialogue(in_order, mode)


def _estimate(tally: _Tally) -> JsonObject:
    """A ratio of sums, with a Wilson interval at the sample size that its dialogues are worth."""
    by_dialogue: dict[str, list[_Ratio]] = defaultdict(list)
    for (dialogue, _), trials in tally.items():
        part, whole = _total(trials)
        by_dialogue[dialogue].append((part / len(trials), whole / len(trials)))
    clusters = [_total(ratios) for ratios in by_dialogue.values()]
    part, whole = _total(clusters)
    if not whole:
        return {}
    value = part / whole
    if value > 1:  # Hammer's paper mode can overshoot, and is then no rate.
        return {"value": value}
    size: float = len(clusters)
    spread = fsum((some - value * of) ** 2 for some, of in clusters) / whole**2
    if spread > 1e-18:
        variance = spread * size / (size - 1)
        worth = min(value * (1 - value) / variance, len(tally))
        if worth > size:
            # Korn and Graubard's correction: the variance of a few dialogues is itself uncertain.
            size = max(size, worth * (Z_95 / t_95(len(clusters) - 1)) ** 2)
    low, high = wilson(value * size, size)
    return {"value": value, "low": low, "high": high}


def _total(ratios: Sequence[_Ratio]) -> _Ratio:
    return fsum(part for part, _ in ratios), fsum(whole for _, whole in ratios)


def _plain_mean(label: str, parts: Sequence[Metric]) -> Metric:
    value = fmean(part.value for part in parts)
    size = len(parts) ** 2 / fsum(1 / part.n for part in parts)
    low, high = wilson(value * size, size)
    return parts[0].replace(
        slice=label, value=value, n=sum(part.n for part in parts), low=low, high=high
    )
