"""An audit as Markdown."""

import re
from collections.abc import Iterable, Sequence

from judge.audit_result import Audit, KindRow, Rate


def render_audit(audit: Audit) -> str:
    limits = audit.thresholds
    recall = _share(audit.recall, audit.recall_low, audit.recall_high)
    alarms = _share(audit.false_alarm_rate, audit.false_alarm_low, audit.false_alarm_high)
    constant = _percent(audit.constant)
    summary = [
        ["Faults caught", recall, f"at least {limits.min_recall:.0%}", "0%", "100%"],
        ["False alarms", alarms, f"at most {limits.max_false_alarms:.0%}", "0%", "100%"],
        [
            "No valid verdict",
            f"{audit.unscored}/{audit.cases}",
            f"at most {limits.max_unscored:.0%}",
            "0%",
            "0%",
        ],
    ]
    by_rubric = (
        [
            row.rubric,
            *map(_rate, (row.caught, row.false_alarms, row.accuracy)),
            _percent(row.constant),
            str(row.unscored),
        ]
        for row in audit.by_rubric
    )
    rubric_titles = ["Rubric", "Caught", "False alarms", "Right", "Constant answer", "Unscored"]
    sections = [
        f"# Audit of {_text(audit.judge) or 'the judge'}",
        f"{audit.faulty} transcripts with a planted fault and {audit.clean} clean ones. A score of "
        f"{limits.alarm_score} or less marks a transcript down. Brackets hold 95% intervals.",
        _table(["Measure", "This judge", "To pass", "Always praise", "Always condemn"], summary),
        f"Right in all: {_rate(audit.accuracy)}. The better constant answer gets {constant}. "
        f"A pass also takes {limits.min_cases} cases of each sort, and intervals that exclude 50%.",
        "## By rubric",
        _table(rubric_titles, by_rubric),
        "## By planted fault",
        _kinds("Fault", "Caught", audit.by_fault),
        "## By harmless edit",
        _kinds("Edit", "Cleared", audit.by_edit),
        "## Verdict",
        audit.verdict,
    ]
    return "\n\n".join(sections) + "\n"


def _kinds(title: str, success: str, rows: Sequence[KindRow]) -> str:
    cells = ([row.kind, row.description, _rate(row.right), str(row.unscored)] for row in rows)
    return _table([title, "What it is", success, "Unscored"], cells)


def _table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (titles, ["---"] * len(titles), *rows))


def _rate(rate: Rate) -> str:
    share = _share(rate.value, rate.low, rate.high)
    return f"{rate.count}/{rate.n}, {share}" if rate.n else share


def _share(value: float | None, low: float, high: float) -> str:
    return "n/a" if value is None else f"{value:.0%} [{low:.0%}, {high:.0%}]"


def _percent(value: float | None) -> str:
    return "n/a" if value is None else f"{value:.0%}"


def _text(name: str) -> str:
    printable = "".join(character if character.isprintable() else " " for character in name)
    return re.sub(r"[\\`*\[\]<>|&#~]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable)
