"""Where a judge's word counts, going by its check."""

from collections.abc import Sequence

from tooljudge.conversations.base.record import Record
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.judge.audit.result import Audit, Part
from tooljudge.rubrics.assessment import RUBRIC_IDS


class Trust(Record):
    """What a judge has earned on suites, or on logs."""

    barred: tuple[str, ...] = ()
    """The rubrics that it is not asked about, where the rules give the score."""
    passed: bool = True
    """If not, it is asked nothing."""
    thresholds: dict[str, float] = {}
    """By question, where its check chose another than the rubric's."""
    rubrics_digest: str = ""
    """That of its check, which covers the method's version."""

    def covers(self, rubric: str) -> bool:
        """No case is known for a user's own rubric, so the check as a whole stands for it."""
        return self.passed and rubric not in self.barred


def part_of(scenario: Scenario) -> Part:
    """It is the lack of a reference that makes a log hard, wherever the conversation was held."""
    return "suites" if scenario.has_expectations else "logs"


def trust_in(audit: Audit) -> Trust:
    if not audit.trusted:
        return Trust(passed=False, rubrics_digest=audit.rubrics_digest)
    earned = {row.rubric for row in audit.by_rubric if row.status == "passed"}
    barred = tuple(one for one in RUBRIC_IDS if one not in earned) if audit.part == "suites" else ()
    return Trust(barred=barred, thresholds=audit.calibration, rubrics_digest=audit.rubrics_digest)


def failure_line(judge: str) -> str:
    return f"The judge {judge} failed its check, and decides nothing. Name another with --judge."


def upheld(audit: Audit, rubrics: Sequence[str]) -> list[str]:
    """The rubrics on which an audit lets stored verdicts stand. The first edition was too easy."""
    failed = {row.rubric for row in audit.by_rubric if row.status == "failed"}
    return [one for one in rubrics if audit.trusted and audit.edition > 1 and one not in failed]
