"""A judge's audit, on a page of its own or within a report."""

from collections.abc import Mapping, Sequence

from judge.audit.result import Audit, KindRow, Rate
from tooljudge.report.document import Block, Cell, Heading, Paragraph, Row, Table, section, table
from tooljudge.report.sections import numbers
from tooljudge.report.sections.numbers import percent


def audit_page(audit: Audit) -> list[Block]:
    limits = audit.thresholds
    recall = _share(audit.recall, audit.recall_low, audit.recall_high, audit.faulty)
    alarms = _share(
        audit.false_alarm_rate, audit.false_alarm_low, audit.false_alarm_high, audit.clean
    )
    unscored = f"{audit.unscored} of {audit.cases}"
    summary: list[Row] = [
        ["Faults caught", recall, f"at least {percent(limits.min_recall)}", "0%", "100%"],
        ["False alarms", alarms, f"at most {percent(limits.max_false_alarms)}", "0%", "100%"],
        ["No valid verdict", unscored, f"at most {percent(limits.max_unscored)}", "0%", "0%"],
    ]
    return [
        Heading(1, f"Audit of {audit.judge or 'the judge'}"),
        Paragraph(
            f"{audit.faulty} transcripts with a planted fault and {audit.clean} clean ones. "
            f"A score of {limits.alarm_score} or less marks a transcript down. "
            "Brackets hold 95% intervals."
        ),
        Table(["Measure", "This judge", "To pass", "Always praise", "Always condemn"], summary),
        Paragraph(
            f"Right in all: {_rate(audit.accuracy).bracketed}. "
            f"The better constant answer gets {percent(audit.constant or 0)}. A pass also takes "
            f"{limits.min_cases} cases of each sort, and intervals that exclude 50%."
        ),
        *section("By rubric", rubric_table(audit, {})),
        *section("By planted fault", _kinds("Fault", "Caught", audit.by_fault)),
        *section("By harmless edit", _kinds("Edit", "Cleared", audit.by_edit)),
        *section("Verdict", [Paragraph(audit.verdict)]),
    ]


def rubric_table(audit: Audit, titles: Mapping[str, str]) -> list[Block]:
    rows: list[Row] = [
        [
            titles.get(row.rubric, row.rubric),
            *map(_rate, (row.caught, row.false_alarms, row.accuracy)),
            "" if row.constant is None else percent(row.constant),
            numbers.count(row.unscored),
        ]
        for row in audit.by_rubric
    ]
    header = ["Rubric", "Faults caught", "False alarms", "Right", "A constant answer", "Unscored"]
    return table(header, rows)


def _kinds(title: str, success: str, kinds: Sequence[KindRow]) -> list[Block]:
    rows: list[Row] = [
        [row.kind, row.description, _rate(row.right), numbers.count(row.unscored)] for row in kinds
    ]
    return table([title, "What it is", success, "Unscored"], rows)


def _rate(rate: Rate) -> Cell:
    if rate.value is None:
        return Cell("")
    return numbers.interval_cell(rate.value, rate.low, rate.high).noting(f"n={rate.n}")


def _share(share: float | None, low: float, high: float, cases: int) -> Cell:
    if share is None:
        return Cell(numbers.UNSCORED if cases else numbers.NOT_APPLICABLE)
    return numbers.interval_cell(share, low, high)
