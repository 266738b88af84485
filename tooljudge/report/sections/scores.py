"""The score table, the pass rates, and how builds and variants move them."""

from collections import defaultdict
from dataclasses import replace

from tooljudge.analysis.figures.schema import Drop, ModelReport, Report
from tooljudge.analysis.statistics import Estimate
from tooljudge.report.document import Block, Cell, Row, Table, bullets, section, table
from tooljudge.report.sections import numbers
from tooljudge.report.sections.numbers import count, coverage, heading, rate_cell, score_cell


def _estimates(model: ModelReport) -> list[Estimate]:
    return [*model.rubrics.values(), model.overall_estimate]


def _score_cells(report: Report, row: int) -> list[Cell]:
    """A model's rubrics, then its overall score."""
    model = report.models[row]
    cells = [
        replace(
            score_cell(found), anchor=numbers.score_anchor(row, rubric) if found.applies else ""
        )
        for rubric, found in model.rubrics.items()
    ]
    overall = score_cell(model.overall_estimate, is_partial=bool(model.overall_lacks))
    return [*cells, replace(overall, anchor=numbers.score_anchor(row))]


def score_legend(report: Report, unscored_as: str = numbers.UNSCORED) -> list[str]:
    lacking: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for model in report.models:
        if model.overall_lacks and model.overall is not None:
            lacking[model.overall_lacks].append(model.name)
    shown = [found for model in report.models for found in _estimates(model)]
    notes = [
        f"{numbers.PARTIAL} Leaves out {', '.join(rubrics)} (unscored) for "
        f"{'every model' if len(names) == len(report.models) > 1 else ', '.join(names)}: "
        "not comparable with a full overall score."
        for rubrics, names in lacking.items()
    ]
    if not all(found.applies for found in shown):
        notes.append("N/A: no scenario tests this.")
    by_rules = any(not run.judging.judges for run in report.runs)
    hint = " Where the rules cannot tell, it takes a judge." if by_rules else ""
    if any(found.applies and found.mean is None for found in shown):
        notes.append(f"{unscored_as}: it applies, but has no score. That is not a zero.{hint}")
    elif any(found.left_out for model in report.models for found in model.rubrics.values()):
        notes.append(f"left out: conversations without this score. They are not zeros.{hint}")
    return notes


def scores(report: Report) -> list[Block]:
    rows: list[Row] = []
    groups = [" ".join(filter(None, (model.family, model.size))) for model in report.models]
    for row, (model, group) in enumerate(zip(report.models, groups, strict=True)):
        repeated = row and group == groups[row - 1]
        label = "" if repeated else group or ("other" if any(groups) else "")
        cells = map(_with_gaps, _score_cells(report, row), _estimates(model))
        rows.append([label, model.name, *cells])
    return section(
        "Scores",
        table(["Family", "Model", *report.rubrics.values(), "Overall"], rows)
        + bullets(score_legend(report)),
        "Each score is a mean over scenarios, from 0 to 5, with its 95% interval. "
        "Overall is the mean of the rubric means. Conversations without a score are left out.",
    )


def brief_scores(report: Report) -> list[Block]:
    """For a terminal, where intervals and gaps take rows of their own to keep the table narrow."""
    rows: list[Row] = []
    for row, model in enumerate(report.models):
        cells, gaps = _score_cells(report, row), [found.left_out for found in _estimates(model)]
        rows.append([model.name, *(cell.text for cell in cells)])
        if any(cell.detail for cell in cells):
            rows.append(["· 95% interval", *(cell.detail for cell in cells)])
        if any(gaps):
            rows.append(["· left out", *map(count, gaps)])
    header = ["Model", *map(heading, report.rubrics), "Overall"]
    return [Table(header, rows), *bullets(score_legend(report))]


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
    return (
        cell.noting(f"{found.left_out} left out") if found and found.n and found.left_out else cell
    )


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
                numbers.kept(found.paired, found.left_out),
                numbers.gap_cell(rate, points=True) if rate else "",
                numbers.gap_cell(overall, points=False) if overall else "",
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
            numbers.kept(found.scenarios - found.left_out, found.left_out),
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
    before, after = (numbers.level(x, points=points) for x in (drop.plain, drop.varied))
    return [f"{before} → {after}", numbers.gap_cell(drop, points=points)]
