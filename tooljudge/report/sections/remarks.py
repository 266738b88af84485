"""Figures other than success, each given only where it tells something that success does not."""

from collections import defaultdict
from collections.abc import Iterator

from tooljudge.analysis.summary.models import STANDARD
from tooljudge.analysis.summary.schema import ModelReport, Report
from tooljudge.plaintext import counted, listed, percent
from tooljudge.report.sections import numbers
from tooljudge.rubrics.assessment import Metric

_WORTH_SAYING = 0.03
_MOST_SLICES = 6


def remarks(report: Report) -> list[str]:
    kinds = (_benchmarks, _variants, _trials, _types, _thinking)
    return [line for kind in kinds for model in report.models for line in kind(model)]


def _benchmarks(model: ModelReport) -> Iterator[str]:
    """Each benchmark's first metric. Over part of the cases it would not be that benchmark's."""
    metrics: dict[str, list[Metric]] = defaultdict(list)
    for metric in () if model.well_formed.left_out else model.metrics:
        if metric.benchmark != STANDARD:
            metrics[metric.benchmark].append(metric)
    for benchmark, every in metrics.items():
        first = [one for one in every if one.name == every[0].name]
        slices: dict[str, dict[str, float]] = defaultdict(dict)
        for one in [one for one in first if one.slice == "all"] or first:
            slices[one.slice][one.mode] = one.value
        parts = [_modes(values, name) for name, values in slices.items()]
        if (more := len(parts) - _MOST_SLICES) > 0:
            parts[_MOST_SLICES:] = [f"{more} more"]
        yield f"{model.name}: {benchmark} {every[0].name} is {listed(parts)}."


def _modes(values: dict[str, float], part: str) -> str:
    """The published scorer's figure comes first."""
    paper, corrected = values.get("paper"), values.get("corrected")
    text = f"{corrected if paper is None else paper:.1%}{'' if part == 'all' else f' on {part}'}"
    if paper is None or corrected is None or f"{paper:.1%}" == f"{corrected:.1%}":
        return text
    return f"{text} ({corrected:.1%} with the scorer corrected)"


def _variants(model: ModelReport) -> Iterator[str]:
    parts = []
    for found in model.variants:
        if drop := found.pass_rate:
            change, low, high = (
                numbers.signed(-100 * one, 0) for one in (drop.drop, drop.high, drop.low)
            )
            parts.append(f"{change} points ({low} to {high}) in the {found.variant} variant")
    if parts:
        yield f"{model.name}: its passes change by {listed(parts)}."


def _trials(model: ModelReport) -> Iterator[str]:
    if model.pass_hat_k:
        trials, always = max(model.pass_hat_k.items())
        if always.mean is not None and (model.pass_rate.mean or 0) - always.mean >= _WORTH_SAYING:
            yield (
                f"{model.name} passed the rules in all {counted(trials, 'trial')} of only "
                f"{percent(always.mean)} of scenarios."
            )


def _thinking(model: ModelReport) -> Iterator[str]:
    if tokens := model.spending.reasoning_tokens:
        each = counted(round(tokens / model.spending.replies), "token")
        yield f"{model.name} thought for about {each} a reply."


def _types(model: ModelReport) -> Iterator[str]:
    gain = (model.pass_rate_coerced.worst or 0) - (model.pass_rate.worst or 0)
    if gain >= _WORTH_SAYING:
        yield f'{model.name} would gain up to {gain * 100:.0f} points if "5" passed for 5.'
