"""The parts of a report that say how the models did."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from rubrics.assessment import ERROR_KINDS, MEASURES, Metric
from tooljudge.analysis.figures.models import NOT_PLAYED, STANDARD
from tooljudge.analysis.figures.records import Drop, ModelReport, Report
from tooljudge.analysis.statistics import Estimate
from tooljudge.report.document import (
    Block,
    Cell,
    Paragraph,
    Row,
    Table,
    bullets,
    section,
    table,
)
from tooljudge.report.escaping import shortened
from tooljudge.report.sections import numbers
from tooljudge.report.sections.numbers import (
    PARTIAL,
    count,
    coverage,
    heading,
    percent,
    rate_cell,
    score_cell,
)


def score_cells(report: Report, row: int) -> list[Cell]:
    """A model's rubrics, then its overall score."""
    model = report.models[row]
    cells = [
        replace(score_cell(found), anchor=numbers.score_anchor(row, rubric) * found.applies)
        for rubric, found in model.rubrics.items()
    ]
    overall = replace(score_cell(model.overall_estimate), anchor=numbers.score_anchor(row))
    if model.overall_lacks and model.overall is not None:
        overall = replace(overall, text=overall.text + PARTIAL)
    return [*cells, overall]


def score_legend(report: Report) -> list[Block]:
    lacking: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for model in report.models:
        if model.overall_lacks and model.overall is not None:
            lacking[model.overall_lacks].append(model.name)
    shown = {cell.text for row in range(len(report.models)) for cell in score_cells(report, row)}
    notes = [
        f"{PARTIAL} Leaves out {', '.join(rubrics)} (unscored) for "
        f"{'every model' if len(names) == len(report.models) > 1 else ', '.join(names)}: "
        "not comparable with a full overall score."
        for rubrics, names in lacking.items()
    ]
    if numbers.NOT_APPLICABLE in shown:
        notes.append("N/A: no scenario tests this.")
    by_rules = any(not run.judging.judges for run in report.runs)
    hint = " Where the rules cannot tell, it takes a judge." if by_rules else ""
    if numbers.UNSCORED in shown:
        notes.append(f"unscored: it applies, but has no score. That is not a zero.{hint}")
    elif any(found.left_out for model in report.models for found in model.rubrics.values()):
        notes.append(f"left out: conversations without this score. They are not zeros.{hint}")
    return bullets(notes)


def scores(report: Report) -> list[Block]:
    rows: list[Row] = []
    groups = [" ".join(filter(None, (model.family, model.size))) for model in report.models]
    for row, (model, group) in enumerate(zip(report.models, groups, strict=True)):
        repeated = row and group == groups[row - 1]
        label = "" if repeated else group or "other" * any(groups)
        estimates = [*model.rubrics.values(), model.overall_estimate]
        rows.append([label, model.name, *map(_with_gaps, score_cells(report, row), estimates)])
    return section(
        "Scores",
        table(["Family", "Model", *report.rubrics.values(), "Overall"], rows)
        + score_legend(report),
        "Each score is a mean over scenarios, from 0 to 5, with its 95% interval. "
        "Overall is the mean of the rubric means. Conversations without a score are left out.",
    )


def pass_rates(report: Report) -> list[Block]:
    steps = sorted({k for model in report.models for k in model.pass_hat_k})
    rows: list[Row] = [
        [
            model.name,
            coverage(model.pass_rate if model.pass_rate.applies else model.well_formed),
            rate_cell(model.pass_rate),
            rate_cell(model.pass_rate_with_format),
            rate_cell(model.well_formed),
            *(_with_gaps(rate_cell(found), found) for found in map(model.pass_hat_k.get, steps)),
        ]
        for model in report.models
    ]
    header = ["Model", "Scenarios", "Pass, format aside", "Pass with format", "Well formed"]
    return table([*header, *(f"pass^{k}" for k in steps)], rows, keys=2)


def _with_gaps(cell: Cell, found: Estimate | None) -> Cell:
    if found and found.n and found.left_out:
        return replace(cell, detail=f"{cell.detail}; {found.left_out} left out")
    return cell


def base_comparisons(report: Report) -> list[Block]:
    rows: list[Row] = []
    notes = []
    for entry in report.base_comparisons:
        found = entry.comparison
        rate, overall = found.pass_rate, found.overall
        rows.append(
            [
                entry.model,
                entry.base,
                found.verdict,
                f"{found.paired}, {found.left_out} left out"
                if found.left_out
                else str(found.paired),
                numbers.gap_cell(rate.difference, rate.low, rate.high, points=True) if rate else "",
                numbers.gap_cell(overall.difference, overall.low, overall.high, points=False)
                if overall
                else "",
                f"{len(found.lost)} lost, {len(found.gained)} gained" if rate else "",
                numbers.detectable(rate, points=True) if rate else "",
            ]
        )
        notes.append(" ".join([f"{entry.model}:", found.reason, *found.warnings]))
    header = ["Model (B)", "Base (A)", "Verdict", "Pairs", "Pass rate, points", "Overall"]
    return table([*header, "Flips", "Detectable, points"], rows) + bullets(notes)


def variants(report: Report) -> list[Block]:
    rows = [
        [
            model.name,
            found.variant,
            f"{found.scenarios - found.left_out}"
            + (f", {found.left_out} left out" if found.left_out else ""),
            *_drop_cells(found.pass_rate, points=True),
            *_drop_cells(found.overall, points=False),
        ]
        for model in report.models
        for found in model.variants
    ]
    header = ["Model", "Variant", "Pairs", "Pass rate", "Drop, points", "Overall", "Drop"]
    return table(header, rows)


def _drop_cells(drop: Drop | None, *, points: bool) -> list[str | Cell]:
    if drop is None:
        return ["", ""]
    before, after = (percent(x) if points else f"{x:.2f}" for x in (drop.plain, drop.varied))
    return [f"{before} → {after}", numbers.gap_cell(drop.drop, drop.low, drop.high, points=points)]


def measures(report: Report) -> list[Block]:
    rows: list[Row] = [
        [model.name, *(_rate_with_n(model.measures.get(name)) for name in MEASURES)]
        for model in report.models
    ]
    return table(["Model", *map(heading, MEASURES)], rows)


def _rate_with_n(found: Estimate | None) -> Cell:
    cell = rate_cell(found)
    return (
        replace(cell, detail=f"{cell.detail}; n={coverage(found)}") if found and found.n else cell
    )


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
        blocks.append(Paragraph(f"Unplayed cases, left out: {', '.join(unplayed)}."))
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
    return Cell(f"score {cell.text}", f"{cell.detail}; n={coverage(found.overall)}")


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
    return [Table(["Check", *(model.name for model in report.models)], rows)] if rows else []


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
            Cell(form.format(value), f"{gap} left out" if (gap := spent.unmeasured[name]) else "")
            if value is not None
            else Cell("")
            for name, value, form in values
        ]
        counts = (count(spent.rewritten), count(spent.truncated))
        rows.append([model.name, f"{spent.replies:,}", *cells, *counts])
    header = ["Model", "Replies", "Median reply", "90th percentile", "Prompt tokens"]
    header += ["Completion tokens", "Cost, USD", "Rewritten by the server", "Truncated"]
    return table(header, rows, keys=2)


def unscored(report: Report) -> list[str]:
    lines = []
    for model in report.models:
        for gap in model.unscored:
            cause = gap.owner if gap.owner == NOT_PLAYED else f"{gap.owner} fault"
            example = f" First: {shortened(gap.example, 200)}" if gap.example else ""
            lines.append(
                f"{model.name}: {gap.conversations:,} of "
                f"{numbers.counted(model.conversations, 'conversation')} unscored "
                f"({cause}).{example}"
            )
    return lines


def cut_off(report: Report) -> list[str]:
    """A limit that is too low for a model would pass for the model's own failure."""
    counts = [
        f"{model.name} {model.spending.truncated:,} of {model.spending.replies:,}"
        for model in report.models
        if model.spending.truncated
    ]
    if not counts:
        return []
    return [
        f"Replies cut off at the token limit, and scored as they stand: {', '.join(counts)}. "
        "If they were not just running on, raise --max-tokens."
    ]


def skipped_checks(report: Report) -> list[str]:
    names: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for model in report.models:
        if model.skipped_checks:
            most = numbers.counted(max(model.skipped_checks.values()), "conversation")
            names[tuple(model.skipped_checks)].append(f"{model.name} ({most})")
    return [
        f"Checks skipped for lack of tool definitions: {', '.join(checks)}. "
        f"This affects {', '.join(models)}."
        for checks, models in names.items()
    ]
