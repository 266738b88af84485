"""The tables that break the scores down: by measure, benchmark, tag, kind of error and check."""

from collections import defaultdict
from collections.abc import Iterator

from tooljudge.analysis.statistics import Estimate
from tooljudge.analysis.summary.models import STANDARD
from tooljudge.analysis.summary.schema import ModelReport, Report
from tooljudge.report.document import Block, Cell, Paragraph, Row, table
from tooljudge.report.sections.numbers import count, coverage, heading, rate_cell, score_cell
from tooljudge.rubrics.assessment import ERROR_KINDS, MEASURES, Metric


def measures(report: Report) -> list[Block]:
    rows: list[Row] = [
        [model.name, *(_rate_with_n(model.measures.get(name)) for name in MEASURES)]
        for model in report.models
    ]
    return table(["Model", *map(heading, MEASURES)], rows)


def _rate_with_n(found: Estimate | None) -> Cell:
    cell = rate_cell(found)
    return cell.noting(f"n={found.n}") if found and found.n else cell


def _benchmark_metrics(model: ModelReport) -> Iterator[tuple[str, Metric]]:
    yield from (("", metric) for metric in model.metrics if metric.benchmark != STANDARD)
    yield from ((found.variant, metric) for found in model.variants for metric in found.metrics)


def benchmarks(report: Report) -> list[Block]:
    """A table for each benchmark, with a row for each metric and a column for each mode."""
    found: dict[str, dict[tuple[str, ...], dict[str, Metric]]] = defaultdict(dict)
    for model in report.models:
        for variant, metric in _benchmark_metrics(model):
            key = (model.name, variant, metric.slice, metric.name)
            found[metric.benchmark].setdefault(key, {})[metric.mode] = metric
    blocks: list[Block] = []
    for benchmark, lines in found.items():
        modes = sorted({mode for line in lines.values() for mode in line})
        plain = "plain" if any(key[1] for key in lines) else ""
        rows: list[Row] = [
            [name, variant or plain, part, metric, *(_metric_cell(line.get(m)) for m in modes)]
            for (name, variant, part, metric), line in lines.items()
        ]
        header = ["Model", "Variant", "Slice", "Metric", *(f"{mode} mode" for mode in modes)]
        blocks += [Paragraph("", lead=benchmark), *table(header, rows)]
    unplayed = [f"{m.name} {n}" for m in report.models if (n := m.well_formed.left_out)]
    if blocks and unplayed:
        blocks.append(Paragraph(f"These figures lack unscored cases: {', '.join(unplayed)}."))
    return blocks


def _metric_cell(metric: Metric | None) -> Cell:
    if metric is None:
        return Cell("")
    detail = f"n={metric.n}"
    if metric.low is not None and metric.high is not None:
        detail = f"{metric.low * 100:.1f}–{metric.high * 100:.1f}; {detail}"
    return Cell(f"{metric.value:.2%}", detail)


def tags(report: Report) -> list[Block]:
    rows: list[Row] = [
        [tag, *(_tag_cell(model, tag) for model in report.models)]
        for tag in sorted({tag for model in report.models for tag in model.tags})
    ]
    return table(["Tag", *(model.name for model in report.models)], rows)


def _tag_cell(model: ModelReport, tag: str) -> Cell:
    if (found := model.tags.get(tag)) is None:
        return Cell("")
    if found.pass_rate.applies or not found.overall.n:
        return _rate_with_n(found.pass_rate)
    cell = score_cell(found.overall)
    return Cell(f"score {cell.text}", cell.detail).noting(f"n={found.overall.n}")


def error_kinds(report: Report) -> list[Block]:
    kinds = [k for k in ERROR_KINDS if any(model.error_kinds[k].mean for model in report.models)]
    rows: list[Row] = [
        [model.name, coverage(model.well_formed), *(rate_cell(model.error_kinds[k]) for k in kinds)]
        for model in report.models
    ]
    return table(["Model", "Scenarios", *map(heading, kinds)], rows, keys=2)


def findings(report: Report) -> list[Block]:
    rows = [
        [check, *(f"{model.findings.get(check, 0):,}" for model in report.models)]
        for check in sorted({check for model in report.models for check in model.findings})
    ]
    return table(["Check", *(model.name for model in report.models)], rows)


def spending(report: Report) -> list[Block]:
    rows: list[Row] = []
    for model in report.models:
        spent = model.spending
        values = [
            ("seconds", spent.median_seconds, "{:.2f} s"),
            ("seconds", spent.p90_seconds, "{:.2f} s"),
            ("prompt_tokens", spent.prompt_tokens, "{:,}"),
            ("completion_tokens", spent.completion_tokens, "{:,}"),
            ("cost", spent.cost, "{:,.4f}"),
        ]
        cells = [
            Cell(
                form.format(value), f"{gap} not measured" if (gap := spent.unmeasured[name]) else ""
            )
            if value is not None
            else Cell("")
            for name, value, form in values
        ]
        counts = (count(spent.rewritten), count(spent.truncated))
        rows.append([model.name, f"{spent.replies:,}", *cells, *counts])
    header = ["Model", "Replies", "Median reply", "90th percentile", "Prompt tokens"]
    header += ["Completion tokens", "Cost, USD", "Rewritten by the server", "Truncated"]
    return table(header, rows, keys=2)
