"""The score table, the pass rates, and how builds and variants move them."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from tooljudge.analysis.statistics import Estimate
from tooljudge.analysis.summary.schema import Drop, ModelReport, Report
from tooljudge.plaintext import counted
from tooljudge.report.document import Block, Cell, Row, bullets, section, table
from tooljudge.report.sections import numbers
from tooljudge.report.sections.numbers import count, coverage, heading, rate_cell, score_cell
from tooljudge.report.sections.recommendation import STOPPED


class _ScoreCell(NamedTuple):
    cell: Cell
    found: Estimate
    extremes: str


def _score_cells(report: Report, row: int) -> list[_ScoreCell]:
    """A model's success, its rubrics, then its overall score."""
    model = report.models[row]
    success, overall = model.success_rate, model.overall_estimate
    cells = [
        (success_cell(success), success, ""),
        *((score_cell(found), found, rubric) for rubric, found in model.rubrics.items()),
        (score_cell(overall, is_partial=bool(model.overall_lacks)), overall, ""),
    ]
    return [
        _ScoreCell(
            replace(cell, anchor=numbers.score_anchor(row, rubric) if found.applies else ""),
            found,
            numbers.extremes(found, points=found is success),
        )
        for cell, found, rubric in cells
    ]


def success_cell(found: Estimate) -> Cell:
    return Cell("open") if found.open and found.mean is None else rate_cell(found)


def score_legend(report: Report, unscored_as: str = numbers.UNSCORED) -> list[str]:
    lacking: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for model in report.models:
        if model.overall_lacks and model.overall is not None:
            lacking[model.overall_lacks].append(model.name)
    shown = [found for model in report.models for found in model.rubrics.values()]
    shown += [model.overall_estimate for model in report.models]
    marked = [*shown, *(model.success_rate for model in report.models)]
    notes = [
        f"{numbers.PARTIAL} Leaves out {', '.join(rubrics)} (unscored) for "
        f"{'every model' if len(names) == len(report.models) > 1 else ', '.join(names)}: "
        "not comparable with a full overall score."
        for rubrics, names in lacking.items()
    ]
    if not all(found.applies for found in shown):
        notes.append("N/A: no scenario tests this.")
    if any(found.upper_bound for found in shown):
        notes.append(
            f"{numbers.AT_MOST} An upper bound, as is its interval. Nobody read the wording, or a "
            "proven ceiling stands in for a missing score."
        )
    if any(found.distrusted for found in marked):
        notes.append(
            f"{numbers.DISTRUSTED} From a judge that has not passed its check on this. "
            "It opens no gate, and decides no order or verdict."
        )
    by_rules = any(not run.judging.judges for run in report.runs)
    hint = " Where the rules cannot tell, it takes a judge." if by_rules else ""
    if any(found.applies and found.mean is None for found in shown):
        notes.append(f"{unscored_as}: it applies, but has no score. That is not a zero.{hint}")
    if any(found.n and found.unread for found in shown):
        notes.append("unread: conversations in which only a judge could score this. Not zeros.")
    if any(found.gaps for found in marked):
        notes.append(
            "gaps: conversations that are unplayed, unjudged or open. Their two figures are "
            "the mean if they all went badly, and if they all went as well as they still can."
        )
    return notes


def gap_lines(report: Report) -> list[str]:
    """The worst and the best cases as lines, for when the table has no room for them."""
    lines = []
    for model in report.models:
        ranges = {
            "success": numbers.extremes(model.success_rate, points=True),
            "overall": numbers.extremes(model.overall_estimate, points=False),
        }
        if open_to := ", ".join(f"{name} {text}" for name, text in ranges.items() if text):
            gaps = counted(max(model.overall_estimate.gaps, model.success_rate.gaps), "gap")
            lines.append(f"{model.name} has {gaps}. From worst to best: {open_to}.")
    return lines


def scores(report: Report) -> list[Block]:
    rows: list[Row] = []
    groups = [" ".join(filter(None, (model.family, model.size))) for model in report.models]
    for row, (model, group) in enumerate(zip(report.models, groups, strict=True)):
        repeated = row and group == groups[row - 1]
        label = "" if repeated else group or ("other" if any(groups) else "")
        cells = (_with_gaps(*one) for one in _score_cells(report, row))
        rows.append([label, _marked(model), *cells])
    meaning = "it did as the logs did" if report.agreement else "your app would have worked"
    return section(
        "Scores",
        table(["Family", "Model", report.measure, *report.rubrics.values(), "Overall"], rows)
        + bullets(score_legend(report)),
        f"{report.measure} is the share of scenarios in which {meaning}. "
        "Each score is a mean over scenarios, from 0 to 5. Brackets "
        "hold 95% intervals. Overall is the mean of the rubric means.",
    )


def _marked(model: ModelReport) -> str:
    return f"{model.name} {STOPPED}" if model.stopped else model.name


def brief_scores(report: Report) -> list[Block]:
    """For a terminal, where intervals and gaps take rows of their own to keep the table narrow."""
    rows: list[Row] = []
    for row, model in enumerate(report.models):
        score_cells = _score_cells(report, row)
        rows.append([_marked(model), *(one.cell.text for one in score_cells)])
        below = {
            "95% interval": [one.cell.detail for one in score_cells],
            "unread": [count(one.found.unread) for one in score_cells],
            "gaps": [count(one.found.gaps) for one in score_cells],
            "worst to best": [one.extremes for one in score_cells],
        }
        rows += [[f"· {name}", *cells] for name, cells in below.items() if any(cells)]
    header = ["Model", report.measure, *map(heading, report.rubrics), "Overall"]
    return table(header, rows) + bullets(score_legend(report))


def pass_rates(report: Report) -> list[Block]:
    steps = sorted({k for model in report.models for k in model.pass_hat_k})
    rows: list[Row] = [
        [
            model.name,
            coverage(model.pass_rate if model.pass_rate.applies else model.well_formed),
            rate_with_gaps(model.pass_rate),
            rate_with_gaps(model.pass_rate_coerced),
            rate_with_gaps(model.pass_rate_with_format),
            rate_with_gaps(model.well_formed),
            *(_pass_hat(model.pass_hat_k.get(k)) for k in steps),
        ]
        for model in report.models
    ]
    header = ["Model", "Scenarios", "Pass", "Types coerced", "Pass with format"]
    return table([*header, "Well formed", *(f"pass^{k}" for k in steps)], rows, keys=2)


def _pass_hat(found: Estimate | None) -> Cell:
    cell = rate_cell(found)
    return (
        cell.noting(f"{found.left_out} left out") if found and found.n and found.left_out else cell
    )


def rate_with_gaps(found: Estimate) -> Cell:
    return _with_gaps(rate_cell(found), found, numbers.extremes(found, points=True))


def _with_gaps(cell: Cell, found: Estimate, extremes: str) -> Cell:
    if found.n and found.unread:
        cell = cell.noting(f"{found.unread} unread")
    if (found.n or found.open) and extremes:
        cell = cell.noting(f"{counted(found.gaps, 'gap')}: {extremes}")
    return cell


def base_comparisons(report: Report) -> list[Block]:
    rows: list[Row] = []
    notes = []
    for entry in report.base_comparisons:
        found = entry.comparison
        rate, overall = found.success_rate, found.overall
        rows.append(
            [
                entry.model,
                entry.base,
                found.verdict,
                numbers.kept(found.paired, found.left_out),
                numbers.gap_cell(rate, points=True) if rate else "",
                numbers.gap_cell(overall, points=False) if overall else "",
                numbers.gap_cell(found.well_formed, points=True) if found.well_formed else "",
                f"{len(found.lost)} lost, {len(found.gained)} gained" if rate else "",
                numbers.detectable(rate, points=True) if rate else "",
            ]
        )
        notes.append(" ".join([f"{entry.model}:", found.reason, *found.warnings]))
    header = ["Model (B)", "Base (A)", "Verdict", "Pairs", "Success, points", "Overall"]
    header += ["Well formed, points", "Flips", "Detectable, points"]
    return table(header, rows) + bullets(notes)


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
    before, after = (
        numbers.bounded(x, drop.upper_bound, points=points) for x in (drop.plain, drop.varied)
    )
    return [f"{before} → {after}", numbers.gap_cell(drop, points=points)]
