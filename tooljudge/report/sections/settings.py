"""What each row was asked with, and what its thinking cost."""

from collections.abc import Iterator

from tooljudge.analysis.summary.schema import ModelReport, Report, RunReport
from tooljudge.analysis.summary.settings import conditions, differing
from tooljudge.plaintext import short_digest, shortened
from tooljudge.report.document import Block, Row, table
from tooljudge.report.sections import numbers

_LONGEST_REASON = 200


def thinking(report: Report) -> list[Block]:
    """Nothing unless a row thought, or was told whether to."""
    if not any(model.sampling.think or model.spending.reasoning_tokens for model in report.models):
        return []
    header = ["Model", "Think", "Overall", "Reasoning tokens a reply, about"]
    header += ["Median reply", "Ran out thinking"]
    return table(header, list(map(_thinking_row, report.models)), keys=2)


def _thinking_row(model: ModelReport) -> Row:
    spent = model.spending
    # A row that sets nothing may have been stored without a count.
    is_known = spent.replies and (spent.reasoning_tokens or model.sampling.think)
    return [
        model.name,
        model.sampling.think or "default",
        numbers.score_cell(model.overall_estimate, is_partial=bool(model.overall_lacks)),
        f"{(spent.reasoning_tokens or 0) / spent.replies:,.0f}" if is_known else "",
        "" if spent.median_seconds is None else f"{spent.median_seconds:.2f} s",
        numbers.count(spent.cut_off_thinking),
    ]


def differences(report: Report) -> list[Block]:
    names = differing(report.models)
    rows: list[Row] = [
        [model.name, *(str(conditions(model).get(name, "default")) for name in names)]
        for model in report.models
        if model.settings and names
    ]
    return table(["Model", *names], rows)


def builds(report: Report) -> list[Block]:
    played = {run.id for run in report.runs if run.kind == "run"}
    rows = [_row(model, model.run in played) for model in report.models]
    header = ["Model", "Quantisation", "Digest", "Server", "Cache", "Context", "Protocol"]
    return table([*header, "Sampling"], rows)


def of_run(run: RunReport, report: Report) -> list[str]:
    own = [f"Settings of {role}: {_listed(settings)}" for role, settings in run.settings.items()]
    return [*own, *adapted(report, run, reasons=True)]


def _row(model: ModelReport, played_here: bool) -> Row:
    info = model.info
    asked = {key: one for key, one in model.settings.items() if key not in ("protocol", "context")}
    return [
        model.name,
        " ".join(filter(None, (model.quantisation, "QAT" if model.qat else ""))),
        short_digest(info.digest),
        " ".join(filter(None, (info.server, info.server_version))),
        info.cache_type or "",
        numbers.count(info.context),
        model.protocol,
        "; ".join([_listed(asked), *map(str, model.adaptations)]) if played_here else "",
    ]


def _listed(settings: dict[str, object]) -> str:
    return ", ".join(f"{name} {value}" for name, value in settings.items())


def adapted(report: Report, run: RunReport, *, reasons: bool = False) -> Iterator[str]:
    targets = {model.name: model.adaptations for model in report.models if model.run == run.id}
    for name, adaptations in (targets | run.adaptations).items():
        if reasons:
            for one in adaptations:
                yield f"Adapted for {name}: {one}. Why: {shortened(one.reason, _LONGEST_REASON)}"
        elif adaptations:
            yield f"Requests were adapted for {name}: {'; '.join(map(str, adaptations))}."
