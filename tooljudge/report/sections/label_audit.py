"""A judge against a run's labels, on a page of its own or as a line in a report."""

from tooljudge.judge.audit.marks import THRESHOLDS
from tooljudge.judge.audit.result import Kappa, LabelAudit, LabelledCase, Rate
from tooljudge.plaintext import counted, percent, shortened
from tooljudge.report.document import Block, Heading, Paragraph, Row, Table, section, table
from tooljudge.report.sections import numbers

_LONGEST_REASON = 200
_OUTCOMES = {
    "passed": "That meets the marks of its check.",
    "failed": "That falls short of the marks of its check.",
    "too_few_cases": "That is too few labels to tell.",
}


def label_audit_line(audit: LabelAudit) -> str:
    caught, alarms = audit.caught, audit.false_alarms
    return (
        f"Against the labels of run {audit.run}, {audit.judge} caught {caught.count:,} of "
        f"{counted(caught.n, 'bad conversation')}{_interval(caught)} and failed {alarms.count:,} "
        f"of {counted(alarms.n, 'good one')}{_interval(alarms)}. Kappa: {_kappa(audit.kappa)}. "
        f"{_OUTCOMES[audit.status]}"
    )


def label_audit_page(audit: LabelAudit) -> list[Block]:
    least, most = percent(THRESHOLDS.min_recall), percent(THRESHOLDS.max_false_alarms)
    rows: list[Row] = [
        ["Catches", _rate(audit.caught), _rate(audit.caught_with_rules), f"at least {least}"],
        [
            "False alarms",
            *map(_rate, (audit.false_alarms, audit.false_alarms_with_rules)),
            f"at most {most}",
        ],
    ]
    notes = [f"Judge method: {audit.method}. Brackets hold 95% intervals."]
    if audit.rewards:
        notes.append(
            f"Rewards stand in for {audit.rewards:,} of the {counted(audit.cases, 'label')}. "
            "They tell only of the outcome, so a false alarm may be a real fault."
        )
    if audit.unscored:
        notes.append(f"It gave no valid verdict on {audit.unscored:,}.")
    header = ["ID", "Log", "Label", "Judge", "Its reason", "Your note"]
    return [
        Heading(1, f"Audit of {audit.judge} against labels"),
        Paragraph(label_audit_line(audit)),
        Table(["Measure", "The judge alone", "With the rules", "To pass"], rows),
        Paragraph(" ".join(notes)),
        *_tuning(audit),
        *section(
            "Disagreements",
            table(header, [_disagreement(one) for one in audit.disagreements]),
            "To read one: tooljudge show --id ID",
        ),
    ]


def _tuning(audit: LabelAudit) -> list[Block]:
    left_out = counted(len(audit.tuned_on), "other conversation")
    if audit.thresholds is None:
        return [Paragraph(f"Its thresholds were set on {left_out}.")] if audit.tuned_on else []
    chosen = ", ".join(f"{name} {value:.4g}" for name, value in audit.thresholds.items())
    text = (
        f"Set on {left_out}, which the figures leave out: {chosen or 'the usual ones'}. To score "
        f"with them: tooljudge judge {audit.run} --judge {audit.judge} --judge-method questions"
    )
    return [Paragraph(text, lead="Thresholds.")]


def _disagreement(case: LabelledCase) -> Row:
    said = {True: "bad", False: "good", None: "no verdict"}[case.judge_failed]
    why = (shortened(text, _LONGEST_REASON) for text in (case.reason, case.note))
    return [str(case.conversation), case.scenario, case.label, said, *why]


def _rate(rate: Rate) -> str:
    if rate.value is None:
        return numbers.NOT_APPLICABLE
    return numbers.interval_cell(rate.value, rate.low, rate.high).bracketed


def _interval(rate: Rate) -> str:
    if rate.value is None:
        return ""
    cell = numbers.interval_cell(rate.value, rate.low, rate.high)
    return f" ({cell.text}, {cell.detail})"


def _kappa(kappa: Kappa) -> str:
    value, low, high = map(numbers.kappa_text, (kappa.value, kappa.low, kappa.high))
    return value if kappa.value is None else f"{value} ({low} to {high})"
