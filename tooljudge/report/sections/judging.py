"""The parts of a report that say how far its scores can be believed."""

from collections.abc import Iterator
from pathlib import PurePath

from tooljudge.analysis.summary.schema import JudgeReport, Judging, Report, RunReport
from tooljudge.judge.agreement import Agreement
from tooljudge.judge.audit.trust import upheld
from tooljudge.plaintext import counted, percent
from tooljudge.report.document import Block, Cell, Paragraph, Row, section, table
from tooljudge.report.sections import numbers
from tooljudge.report.sections.audit import own_catches, rubric_table
from tooljudge.report.sections.label_audit import label_audit_line
from tooljudge.rubrics.assessment import RUBRIC_IDS


def scorer_lines(report: Report) -> list[str]:
    """Who scored each run, and how each judge did in its check."""
    return [
        in_run(line, run, report) for run in report.runs for line in _scorers(run, report.rubrics)
    ]


def in_run(line: str, run: RunReport, report: Report) -> str:
    source = f", from {PurePath(run.file).name}" if run.file else ""
    return f"Run {run.id}{source}: {line}" if len(report.runs) > 1 else line


def _scorers(run: RunReport, titles: dict[str, str]) -> Iterator[str]:
    found = run.judging
    if not found.judges:
        yield "No judge: scored by the rules."
    if len(found.judges) > 1:
        yield f"Scored by the median of {len(found.judges)} judges."
    for one in found.judges:
        yield f"Judge: {one.judge}. {_standing(one)}"
        if one.against_labels:
            yield label_audit_line(one.against_labels)
    if found.judges and found.judges[0].method == "questions":
        larger = f" Unsure answers went to {found.larger_judge}." if found.larger_judge else ""
        yield f"Judge method: questions.{larger}"
    alone = [
        titles.get(rubric, rubric) + ("" if share == 1 else f" ({percent(share)} of them)")
        for rubric, share in found.rules_alone.items()
    ]
    if alone:
        yield f"These scores rest on the rules alone: {', '.join(alone)}."
    if found.overrides:
        yield f"Overridden by a person: {counted(found.overrides, 'score')}."


def _standing(judge: JudgeReport) -> str:
    audit = judge.audit
    if judge.standing == "vouched_for":
        return "Its check was skipped."
    if audit and judge.standing == "checked":
        return " ".join(one.verdict for one in (audit, audit.logs) if one)
    if audit and upheld(audit, RUBRIC_IDS):
        return "It passed an earlier release's audit."
    return "It has not passed its check, so it decides nothing."


def judging(report: Report) -> list[Block]:
    blocks: list[Block] = []
    for run in report.runs:
        body = _run_judging(run, report.rubrics)
        blocks += section(f"Run {run.id}", body, level=3) if len(report.runs) > 1 else body
    return blocks


def _run_judging(run: RunReport, titles: dict[str, str]) -> list[Block]:
    found = run.judging
    blocks: list[Block] = []
    for judge in found.judges:
        if judge.audit and judge.audit.by_rubric:
            blocks.append(Paragraph(judge.audit.verdict, lead=f"Check of {judge.judge}."))
            blocks += own_catches(judge.audit) + rubric_table(judge.audit, titles)
    kappa = "Kappa is 1 for full agreement and 0 for chance. Bias is how much higher the judge is."
    pairs = "Over every two judges that scored the same conversation."
    blocks += _agreements("Judge against rules.", kappa, "Rubric", found.against_rules, titles)
    blocks += _agreements("Panel agreement.", pairs, "Rubric", found.panel, titles)
    blocks += _agreements("Judges against overrides.", "", "Judge", found.against_overrides, {})
    return blocks + _disputes(found, titles)


def _agreements(
    lead: str, note: str, key: str, agreements: dict[str, Agreement], titles: dict[str, str]
) -> list[Block]:
    rows = [
        [
            titles.get(name, name),
            f"{found.n:,}",
            numbers.kappa_text(found.kappa),
            "" if found.mean_gap is None else f"{found.mean_gap:.2f}",
            "" if found.exact is None else percent(found.exact),
            "" if found.bias is None else numbers.signed(found.bias, 2),
        ]
        for name, found in agreements.items()
    ]
    header = [key, "Scores", "Weighted kappa", "Mean gap", "Equal", "Bias"]
    return [Paragraph(note, lead), *table(header, rows)] if rows else []


def _disputes(found: Judging, titles: dict[str, str]) -> list[Block]:
    if not found.disputed:
        return []
    rows: list[Row] = [
        [
            Cell(str(place.conversation), anchor=numbers.conversation_anchor(place.conversation)),
            place.model,
            numbers.conversation_name(place),
            titles.get(dispute.rubric, dispute.rubric),
            f"{score.judge:g}",
            str(score.rules),
            Cell(numbers.final_text(score), "override" if score.override is not None else ""),
        ]
        for dispute in found.disputes
        for place, score in [(dispute.place, dispute.score)]
    ]
    text = f"Judge and rules are two or more apart on {counted(found.disputed, 'score')}."
    if len(rows) < found.disputed:
        text += f" These are the {len(rows)} widest."
    header = ["Conversation", "Model", "Scenario", "Rubric", "Judge", "Rules", "Final"]
    return [Paragraph(text, lead="Disputes."), *table(header, rows)]
