"""The score table as CSV: one row for each model, and an empty cell for what is missing."""

import csv
import io

from tooljudge.analysis.footprint import Footprint
from tooljudge.analysis.ranking import Ranked
from tooljudge.analysis.statistics import Estimate
from tooljudge.analysis.summary.models import STANDARD
from tooljudge.analysis.summary.schema import ModelReport, Report
from tooljudge.plaintext import csv_text
from tooljudge.report.sections.turns import named_estimates

_Value = str | float | None
_ESTIMATE = ("mean", "low", "high", "n", "left_out")
_BOUNDS = ("worst", "best", "upper_bound", "distrusted")


def to_csv(report: Report) -> str:
    judges = {run.id: ", ".join(j.judge for j in run.judging.judges) for run in report.runs}
    rows = [_row(model, judges[model.run]) for model in report.models]
    names = list(dict.fromkeys(name for row in rows for name in row))
    ranking = {one.model: one for one in report.ranking}
    # These are added once every row's own columns are known, so that they come last.
    for model, row in zip(report.models, rows, strict=True):
        row |= _ranking_columns(ranking[model.name], report)
        for name, found in named_estimates(model.accuracy).items():
            row |= _estimate(name, found, ("mean", "low", "high", "n", "worst", "best"))
    names = list(dict.fromkeys([*names, *(name for row in rows for name in row)]))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(csv_text, names))
    writer.writerows([_cell(row.get(name)) for name in names] for row in rows)
    return text.getvalue()


def _cell(value: _Value) -> _Value:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return round(value, 6)
    return csv_text(value) if isinstance(value, str) else value


def _row(model: ModelReport, judges: str) -> dict[str, _Value]:
    row: dict[str, _Value] = {
        "model": model.model,
        "run": model.run,
        "family": model.family,
        "size": model.size,
        "quantisation": model.quantisation,
        "qat": model.qat,
        "protocol": model.protocol,
        "judges": judges,
        "conversations": model.conversations,
        "unscored": sum(gap.conversations for gap in model.unscored),
        **_estimate("success_rate", model.success_rate, _ESTIMATE + _BOUNDS),
        **_estimate("overall", model.overall_estimate, _ESTIMATE + _BOUNDS),
        "overall_lacks": " ".join(model.overall_lacks),
        **_estimate("pass_rate", model.pass_rate, (*_ESTIMATE, "worst", "best")),
    }
    rates = {
        "pass_rate_coerced": model.pass_rate_coerced,
        "pass_rate_with_format": model.pass_rate_with_format,
        "well_formed": model.well_formed,
        **{f"pass^{k}": found for k, found in model.pass_hat_k.items()},
        **model.measures,
    }
    spending = model.spending.model_dump(exclude={"unmeasured"})
    taken = {*row, *rates, *spending}
    for rubric, found in model.rubrics.items():
        name = f"rubric_{rubric}" if rubric in taken else rubric
        row |= _estimate(name, found, _ESTIMATE + _BOUNDS)
    for name, found in rates.items():
        row |= _estimate(name, found)
    row |= spending
    for metric in model.metrics:
        if metric.benchmark != STANDARD:
            row[f"{metric.benchmark}/{metric.mode}/{metric.slice}/{metric.name}"] = metric.value
    for variant in model.variants:
        for name, drop in (("pass_rate", variant.pass_rate), ("overall", variant.overall)):
            if drop:
                key = f"{variant.variant}/{name}_drop"
                row |= {key: drop.drop, f"{key}_low": drop.low, f"{key}_high": drop.high}
    return row


def _ranking_columns(one: Ranked, report: Report) -> dict[str, _Value]:
    columns = one.model_dump(
        include={"rank", "chance_best", "stopped_early", *Footprint.model_fields}
    )
    columns |= {"tied_with": "; ".join(one.tied_with)}
    columns |= {"recommended": one.model == report.recommended}
    # A user's rubric may have any plain name.
    return {f"ranking/{name}": value for name, value in columns.items()}


def _estimate(name: str, found: Estimate, keys: tuple[str, ...] = _ESTIMATE) -> dict[str, _Value]:
    return {name if key == "mean" else f"{name}_{key}": getattr(found, key) for key in keys}
