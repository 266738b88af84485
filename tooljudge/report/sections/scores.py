"""The score table, and how builds and variants move it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tooljudge.analysis.comparison import Comparison
from tooljudge.analysis.statistics import Estimate
from tooljudge.analysis.summary.schema import Drop, ModelReport, Report
from tooljudge.plaintext import listed
from tooljudge.report.document import Block, Cell, Paragraph, Row, bullets, section, table
from tooljudge.report.sections import numbers
from tooljudge.report.sections.numbers import rate_cell, score_cell


def success_cell(report: Report, name: str) -> Cell:
    """The rate that the model is ranked by, which is the one rate that a report shows."""
    ranked = next(one for one in report.ranking if one.model == name)
    cell, found = rate_cell(ranked.success_rate), ranked.success_rate
    if ranked.stopped_early and found.n:
        cell = replace(cell, text=f"{cell.text} of {found.n + found.left_out:,}")
    return cell if cell.text else Cell(numbers.NOT_APPLICABLE)


def legend(report: Report) -> list[str]:
    shown = [one for model in report.models for one in model.rubrics.values() if one.n]
    notes = []
    if any(one.upper_bound and not one.gaps and one.mean for one in shown):
        notes.append(f"{numbers.AT_MOST} is at most: only a judge can score the wording.")
    if any(one.gaps for one in shown):
        notes.append("A range holds however the unscored conversations would have gone.")
    return notes


def scores(report: Report, *, intervals: bool = False) -> list[Block]:
    """By family, size and precision. Rows that were not scored alike get tables of their own."""
    scales = dict.fromkeys(run.scale for run in report.runs)
    blocks: list[Block] = []
    if len(scales) > 1:
        text = "These tables differ in scenarios, judge or rules. Compare scores only within one."
        blocks.append(Paragraph(text))
    for scale in scales:
        runs = [run.id for run in report.runs if run.scale == scale]
        if len(scales) > 1:
            blocks.append(
                Paragraph(f"Run{'s' if runs[1:] else ''} {listed(list(map(str, runs)))}:")
            )
        blocks += _score_table(report, runs, intervals)
    return section("Scores", blocks + bullets(legend(report)))


def _score_table(report: Report, runs: list[int], intervals: bool) -> list[Block]:
    rows: list[Row] = []
    models = {row: model for row, model in enumerate(report.models) if model.run in runs}
    groups = [_family(model) for model in models.values()]
    for at, ((row, model), group) in enumerate(zip(models.items(), groups, strict=True)):
        repeated = at and group == groups[at - 1]
        label = "" if repeated else group or ("other" if any(groups) else "")
        rubrics = {key: score_cell(found) for key, found in model.rubrics.items()}
        cells = [
            replace(success_cell(report, model.name), anchor=numbers.score_anchor(row)),
            *(
                replace(
                    cell,
                    detail=cell.detail if intervals or cell.score is None else "",
                    anchor=numbers.score_anchor(row, key) if model.rubrics[key].applies else "",
                )
                for key, cell in rubrics.items()
            ),
            _overall(model, report),
        ]
        rows.append([label, model.name, *cells])
    header = ["Family", "Model", report.measure, *report.rubrics.values(), "Overall"]
    return table(header, rows)


def _family(model: ModelReport) -> str:
    """Empty where it would only repeat the model's name."""
    family = " ".join(filter(None, (model.family, model.size)))
    return "" if family.casefold() == model.model.casefold() else family


def _overall(model: ModelReport, report: Report) -> Cell:
    """Empty unless it covers every rubric that the table scores, as only such means compare."""
    scored = {key for one in report.models for key, found in one.rubrics.items() if found.applies}
    is_whole = model.overall is not None and all(model.rubrics[key].n for key in scored)
    return score_cell(model.overall_estimate) if is_whole else Cell("")


def rates(report: Report) -> list[Block]:
    """A column that only repeats an earlier one, or success, is left out."""
    models = report.models
    columns: dict[str, Sequence[Estimate | None]] = {
        "Passed the rules": [one.pass_rate for one in models],
        "With types coerced": [one.pass_rate_coerced for one in models],
        "And well formed": [one.pass_rate_with_format for one in models],
        "Well formed": [one.well_formed for one in models],
        **{
            f"pass^{k}": [one.pass_hat_k.get(k) for one in models]
            for k in sorted({k for one in models for k in one.pass_hat_k})
        },
    }
    kept = {"Model": [Cell(one.name) for one in models]}
    seen = [[success_cell(report, one.name) for one in models]]
    for title, estimates in columns.items():
        if (cells := list(map(rate_cell, estimates))) not in seen:
            kept[title] = cells
            seen.append(cells)
    return table(list(kept), list(zip(*kept.values(), strict=True)))


def base_comparisons(report: Report) -> list[Block]:
    rows: list[Row] = [
        [
            entry.model,
            entry.base,
            Cell(found.verdict, _moves(found)),
            _change_in_success(found),
            f"{len(found.lost)} lost, {len(found.gained)} gained" if found.success_rate else "",
        ]
        for entry in report.base_comparisons
        if (found := entry.comparison).paired
    ]
    return table(["Build", "Base", "Verdict", f"{report.measure}, points", "Scenarios"], rows)


def _change_in_success(found: Comparison) -> Cell:
    if not (gap := found.success_rate):
        return Cell("")
    extremes = numbers.gap_extremes(gap, points=True)
    return Cell(extremes) if extremes else numbers.gap_cell(gap, points=True)


def _moves(found: Comparison) -> str:
    """Where a build that is worse or better differs, if that is not in success."""
    if found.verdict not in ("worse", "better"):
        return ""
    gaps = {"success": found.success_rate, "call format": found.well_formed}
    gaps |= {numbers.heading(key).lower(): gap for key, gap in found.rubrics.items()}
    gaps |= {"overall score": found.overall}
    moved = [name for name, gap in gaps.items() if gap and gap.finding == found.verdict]
    return "" if not moved or "success" in moved else f"in {listed(moved[:3])}"


def differing_builds(report: Report) -> Iterator[str]:
    for entry in report.base_comparisons:
        if (verdict := entry.comparison.verdict) in ("worse", "better"):
            where = _moves(entry.comparison)
            yield f"{entry.model} is {verdict} than its base{f' {where}' if where else ''}."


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
    header = ["Model", "Variant", "Pairs", "Passed the rules", "Drop, points", "Overall", "Drop"]
    return table(header, rows)


def _drop_cells(drop: Drop | None, *, points: bool) -> list[str | Cell]:
    if drop is None:
        return ["", ""]
    before, after = (
        numbers.bounded(x, drop.upper_bound, points=points) for x in (drop.plain, drop.varied)
    )
    return [f"{before} → {after}", numbers.gap_cell(drop, points=points)]
