"""How far a judge can be believed, going by its audit."""

from collections.abc import Iterable
from typing import Literal

from tooljudge.conversations.base.record import Record
from tooljudge.judge.audit.result import EDITION, Audit, RubricRow, Status


class Trust(Record):
    status: Status | Literal["outdated", "unaudited"]
    """`outdated` is a pass of an easier audit than the present one."""
    failed_rubrics: tuple[str, ...] = ()
    """A judge can pass as a whole and fail on a rubric, or the other way round."""


def trust_in(audit: Audit | None) -> Trust:
    if audit is None:
        return Trust(status="unaudited")
    return Trust(
        status="outdated" if audit.trusted and audit.edition < EDITION else audit.status,
        failed_rubrics=tuple(row.rubric for row in audit.by_rubric if has_failed(row, audit)),
    )


def distrusted_rubrics(audits: Iterable[Audit | None], rubrics: Iterable[str]) -> tuple[str, ...]:
    """The rubrics on which any judge of a panel failed. All of them, if one failed as a whole."""
    trusts = [trust_in(audit) for audit in audits]
    return tuple(
        rubric
        for rubric in rubrics
        if any(trust.status == "failed" or rubric in trust.failed_rubrics for trust in trusts)
    )


def has_failed(row: RubricRow, audit: Audit) -> bool:
    """First-edition audits stored no status for a rubric, so its interval decides."""
    marks = audit.thresholds
    missed = row.caught.high < marks.min_recall or row.false_alarms.low > marks.max_false_alarms
    return row.status == "failed" or missed
