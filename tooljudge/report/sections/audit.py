"""A judge's audit, on a page of its own or within a report."""

from collections.abc import Mapping, Sequence

from tooljudge.judge.audit.result import Audit, KindRow, Rate
from tooljudge.plaintext import counted, percent
from tooljudge.report.document import Block, Cell, Heading, Paragraph, Row, Table, section, table
from tooljudge.report.sections import numbers

_TRUST = {"passed": "passed", "failed": "failed", "too_few_cases": "too few cases", None: ""}


def audit_page(audit: Audit) -> list[Block]:
    parts = [audit, *filter(None, [audit.logs])]
    return [
        Heading(1, f"Audit of {audit.judge or 'the judge'}"),
        *(Paragraph(part.verdict) for part in parts),
        Paragraph(
            f"A score of {audit.thresholds.alarm_score} or less marks a transcript down. "
            "Brackets hold 95% intervals.",
            lead=f"Judge method: {audit.method}.",
        ),
        *(Paragraph(f"Requests were adapted: {one}.") for one in parts[-1].adaptations),
        *(block for part in parts for block in section(f"On {part.part}", _part(part))),
    ]


def _part(audit: Audit) -> list[Block]:
    limits = audit.thresholds
    recall = _share(audit.recall, audit.recall_low, audit.recall_high, audit.faulty)
    alarms = _share(
        audit.false_alarm_rate, audit.false_alarm_low, audit.false_alarm_high, audit.clean
    )
    at_least, at_most = percent(limits.min_recall), percent(limits.max_false_alarms)
    summary: list[Row] = []
    if audit.subtle_recall and audit.paraphrase_alarms:
        summary += [
            [
                "Faults that take a reader, caught",
                _rate(audit.subtle_recall),
                f"at least {at_least}",
            ],
            ["Right answers marked down", _rate(audit.paraphrase_alarms), f"at most {at_most}"],
        ]
    unscored = f"{audit.unscored} of {audit.cases}"
    summary.append(["No valid verdict", unscored, f"at most {percent(limits.max_unscored)}"])
    if audit.part == "suites":
        summary += [["All faults caught", recall, ""], ["False alarms on any rubric", alarms, ""]]
    chosen = ", ".join(f"{name} {value:.4g}" for name, value in audit.calibration.items())
    return [
        Table(["Measure", "This judge", "To pass"], summary),
        Paragraph(
            f"{audit.faulty} transcripts with a fault and {audit.clean} clean ones. Of fewer than "
            f"{limits.min_cases}, it may get as many wrong as of {limits.min_cases}, "
            "if the result cannot be luck."
        ),
        *([Paragraph(f"Thresholds chosen on other cases: {chosen}.")] if chosen else []),
        *own_catches(audit),
        *rubric_table(audit, {}),
        *_faults(audit.by_fault),
        *_edits(audit.by_edit),
    ]


def own_catches(audit: Audit) -> list[Block]:
    rules, own = audit.rules_recall, audit.own_recall
    if not rules or not own:
        return []
    text = f"The rules alone catch {rules.count} of the {counted(rules.n, 'fault')}."
    if own.value is not None:
        share = numbers.interval_cell(own.value, own.low, own.high).bracketed
        text += f" Of the other {own.n} the judge caught {own.count}: {share}."
    return [Paragraph(text, lead="The judge's own catches.")]


def rubric_table(audit: Audit, titles: Mapping[str, str]) -> list[Block]:
    rows: list[Row] = [
        [
            titles.get(row.rubric, row.rubric),
            _TRUST[row.status],
            *map(_rate, (row.caught, row.false_alarms, row.accuracy)),
            "" if row.constant is None else percent(row.constant),
            numbers.count(row.unscored),
        ]
        for row in audit.by_rubric
    ]
    rates = ["Faults caught", "False alarms", "Right", "A constant answer"]
    return table(["Rubric", "Trust", *rates, "Unscored"], rows)


def _faults(kinds: Sequence[KindRow]) -> list[Block]:
    rows = [[*_kind(row), numbers.count(row.caught_by_rules)] for row in kinds]
    return table(["Fault", "What it is", "Caught", "Unscored", "The rules catch"], rows)


def _edits(kinds: Sequence[KindRow]) -> list[Block]:
    return table(["Edit", "What it is", "Cleared", "Unscored"], list(map(_kind, kinds)))


def _kind(row: KindRow) -> Row:
    return [row.kind, row.description, _rate(row.right), numbers.count(row.unscored)]


def _rate(rate: Rate) -> Cell:
    if rate.value is None:
        return Cell("")
    return numbers.interval_cell(rate.value, rate.low, rate.high).noting(f"n={rate.n}")


def _share(share: float | None, low: float, high: float, cases: int) -> Cell:
    if share is None:
        return Cell(numbers.UNSCORED if cases else numbers.NOT_APPLICABLE)
    return numbers.interval_cell(share, low, high)
