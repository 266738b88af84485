"""The parts of a report that say how far its scores can be believed."""

from judge.agreement import Agreement
from judge.audit.result import Audit
from tooljudge.analysis.figures.records import Judging, Report, RunReport
from tooljudge.report.document import Block, Cell, Heading, Paragraph, Row, table
from tooljudge.report.sections import numbers
from tooljudge.report.sections.audit import rubric_table

_AGREEMENT = ["Scores", "Weighted kappa", "Mean gap", "Equal"]


def scorer_lines(report: Report) -> list[str]:
    """Who scored each run, with each judge's audit or the lack of one."""
    lines = []
    for run in report.runs:
        opening = f"Run {run.id}: " if len(report.runs) > 1 else ""
        judges = run.judging.judges
        if not judges:
            lines.append(
                f"{opening}No judge: scored by the rules. They do not read wording, so any reply "
                "without a call passes where a refusal or a question is due."
            )
        if len(judges) > 1:
            lines.append(f"{opening}Scored by the median of {len(judges)} judges.")
        lines += [f"{opening}Judge: {j.judge}. {_audit_line(j.judge, j.audit)}" for j in judges]
        if judges and run.judging.disputed:
            pairs = sum(found.n for found in run.judging.against_rules.values())
            disputed = f"{run.judging.disputed:,} of {numbers.counted(pairs, 'score')}"
            lines.append(f"{opening}Judge and rules are two or more apart on {disputed}.")
        if run.judging.overrides:
            overrides = numbers.counted(run.judging.overrides, "score")
            lines.append(f"{opening}Overridden by a person: {overrides}.")
    return lines


def _audit_line(judge: str, audit: Audit | None) -> str:
    if audit is None:
        return f"Not audited. To audit it: tooljudge audit {judge}"
    outcome = {"passed": "Passed its audit", "failed": "Failed its audit"}
    rates = [
        f"{text} {cell.text} ({cell.detail}) of {numbers.counted(n, noun)}"
        for text, share, low, high, n, noun in [
            (
                "caught",
                audit.recall,
                audit.recall_low,
                audit.recall_high,
                audit.faulty,
                "planted fault",
            ),
            (
                "false alarms on",
                audit.false_alarm_rate,
                audit.false_alarm_low,
                audit.false_alarm_high,
                audit.clean - sum(row.unscored for row in audit.by_edit),
                "clean transcript",
            ),
        ]
        if share is not None
        for cell in [numbers.interval_cell(share, low, high)]
    ]
    return f"{outcome.get(audit.status, 'Its audit was too small to tell')}: {', '.join(rates)}."


def judging(report: Report) -> list[Block]:
    blocks: list[Block] = []
    for run in report.runs:
        body = _run_judging(run, report.rubrics)
        blocks += [Heading(3, f"Run {run.id}")] * bool(body and len(report.runs) > 1) + body
    return blocks


def _run_judging(run: RunReport, titles: dict[str, str]) -> list[Block]:
    found = run.judging
    blocks: list[Block] = []
    for judge in found.judges:
        if judge.audit:
            blocks.append(Paragraph(judge.audit.verdict, lead=f"Audit of {judge.judge}."))
            blocks += rubric_table(judge.audit, titles)
    for lead, text, key, agreements in [
        (
            "Judge against rules.",
            "Kappa is 1 for full agreement and 0 for chance. Bias is how much higher the judge is.",
            "Rubric",
            {titles.get(key, key): value for key, value in found.against_rules.items()},
        ),
        (
            "Panel agreement.",
            "Over every two judges that scored the same conversation.",
            "Rubric",
            {titles.get(key, key): value for key, value in found.panel.items()},
        ),
        ("Judges against overrides.", "", "Judge", found.against_overrides),
    ]:
        rows = [[name, *_agreement_cells(value)] for name, value in agreements.items()]
        if rows:
            blocks += [Paragraph(text, lead), *table([key, *_AGREEMENT, "Bias"], rows)]
    return blocks + _disputes(found, titles)


def _agreement_cells(found: Agreement) -> list[str]:
    return [
        f"{found.n:,}",
        "undefined" if found.kappa is None else numbers.signed(found.kappa, 2).lstrip("+"),
        "" if found.mean_gap is None else f"{found.mean_gap:.2f}",
        "" if found.exact is None else numbers.percent(found.exact),
        "" if found.bias is None else numbers.signed(found.bias, 2),
    ]


def _disputes(found: Judging, titles: dict[str, str]) -> list[Block]:
    if not found.disputed:
        return []
    rows: list[Row] = [
        [
            Cell(str(place.conversation), anchor=numbers.conversation_anchor(place.conversation)),
            place.model,
            numbers.place_name(place),
            titles.get(dispute.rubric, dispute.rubric),
            f"{score.judge:g}",
            str(score.rules),
            Cell(numbers.final_text(score), "override" if score.override is not None else ""),
        ]
        for dispute in found.disputes
        for place, score in [(dispute.place, dispute.score)]
    ]
    text = f"Judge and rules are two or more apart on {numbers.counted(found.disputed, 'score')}."
    if len(rows) < found.disputed:
        text += f" These are the {len(rows)} widest."
    header = ["Conversation", "Model", "Scenario", "Rubric", "Judge", "Rules", "Final"]
    return [Paragraph(text, lead="Disputes."), *table(header, rows)]
