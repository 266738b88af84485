"""A judge's audit, on a page of its own or within a report."""

from collections.abc import Mapping, Sequence

from tooljudge.judge.audit.result import Audit, KindRow, Rate
from tooljudge.judge.audit.trust import has_failed, trust_in
from tooljudge.plaintext import counted, percent
from tooljudge.report.document import Block, Cell, Heading, Paragraph, Row, Table, section, table
from tooljudge.report.sections import numbers

_TRUST = {"passed": "passed", "failed": "failed", "too_few_cases": "too few cases", None: ""}


def audit_page(audit: Audit) -> list[Block]:
    limits = audit.thresholds
    recall = _share(audit.recall, audit.recall_low, audit.recall_high, audit.faulty)
    alarms = _share(
        audit.false_alarm_rate, audit.false_alarm_low, audit.false_alarm_high, audit.clean
    )
    unscored = f"{audit.unscored} of {audit.cases}"
    at_least = [f"at least {percent(limits.min_recall)}", "0%", "100%"]
    at_most = [f"at most {percent(limits.max_false_alarms)}", "0%", "100%"]
    summary: list[Row] = [["Faults caught", recall, *at_least], ["False alarms", alarms, *at_most]]
    if audit.subtle_recall and audit.paraphrase_alarms:
        summary.insert(1, ["Subtle faults caught", _rate(audit.subtle_recall), *at_least])
        summary.append(["False alarms on paraphrases", _rate(audit.paraphrase_alarms), *at_most])
    summary.append(
        ["No valid verdict", unscored, f"at most {percent(limits.max_unscored)}", "0%", "0%"]
    )
    return [
        Heading(1, f"Audit of {audit.judge or 'the judge'}"),
        Paragraph(
            f"{audit.faulty} transcripts with a planted fault and {audit.clean} clean ones. "
            f"A score of {limits.alarm_score} or less marks a transcript down. "
            "Brackets hold 95% intervals."
        ),
        Paragraph(_method_text(audit), lead=f"Judge method: {audit.method}."),
        *(Paragraph(f"Requests were adapted: {one}.") for one in audit.adaptations),
        Table(["Measure", "This judge", "To pass", "Always praise", "Always condemn"], summary),
        Paragraph(
            f"Right in all: {_rate(audit.accuracy).bracketed}. "
            f"The better constant answer gets {percent(audit.constant or 0)}. A pass also takes "
            f"{limits.min_cases} cases of each sort, and intervals that exclude 50%."
        ),
        *own_catches(audit),
        *section("By rubric", rubric_table(audit, {})),
        *section("By planted fault", _faults(audit.by_fault)),
        *section("By harmless edit", _edits(audit.by_edit)),
        *section("Verdict", [Paragraph(audit_verdict(audit))]),
    ]


def _method_text(audit: Audit) -> str:
    if audit.method == "verdict":
        return "The judge scored every rubric itself."
    chosen = ", ".join(f"{name} {value:.4g}" for name, value in audit.calibration.items())
    return "A rubric that is not listed below rests on the rules alone. " + (
        f"Thresholds chosen on other cases: {chosen}."
        if chosen
        else "On other cases, no thresholds did better than the rubrics' own."
    )


def audit_verdict(audit: Audit) -> str:
    if trust_in(audit).status != "outdated":
        return audit.verdict
    return (
        f"This judge has passed only an easier audit, without subtle faults or paraphrases. "
        f"To audit it again: tooljudge audit {audit.judge}"
    )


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
            _TRUST["failed" if has_failed(row, audit) else row.status],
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
