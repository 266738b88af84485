"""What a judge must reach to be trusted. The short check and the full audit share these marks."""

from math import comb
from typing import NamedTuple

from tooljudge.judge.audit.result import Status, Thresholds
from tooljudge.judge.verdict import FAILING_SCORE
from tooljudge.rubrics.wilson import wilson

THRESHOLDS = Thresholds(
    alarm_score=FAILING_SCORE, min_recall=0.8, max_false_alarms=0.1, max_unscored=0.1, min_cases=20
)
LUCK = 0.01
"""A judge fails if guessing would do as well more often than this."""
LUCK_ONCE_PASSED = 0.03
"""For each further rubric. Few cases are enough there, as the judge is known not to guess."""


class Count(NamedTuple):
    faulty: int
    missed: int
    clean: int
    alarms: int

    @property
    def misses_too_many(self) -> bool:
        return _is_over(self.missed, self.faulty, 1 - THRESHOLDS.min_recall)

    @property
    def alarms_too_often(self) -> bool:
        return _is_over(self.alarms, self.clean, THRESHOLDS.max_false_alarms)

    @property
    def luck(self) -> float:
        """How often as many alarms, raised at random, catch as many faults: Fisher's exact test."""
        caught = self.faulty - self.missed
        raised = caught + self.alarms
        ways = sum(
            comb(self.faulty, hits) * comb(self.clean, raised - hits)
            for hits in range(caught, raised + 1)
        )
        return ways / comb(self.faulty + self.clean, raised)

    @property
    def status(self) -> Status:
        if self.misses_too_many or self.alarms_too_often:
            return "failed"
        return "passed" if self.luck <= LUCK else "too_few_cases"

    @property
    def further_status(self) -> Status:
        """For a rubric that the rules score well already, so a small sample is no excuse."""
        if self.faulty - self.missed < THRESHOLDS.min_recall * self.faulty or self.alarms_too_often:
            return "failed"
        return "passed" if self.luck <= LUCK_ONCE_PASSED else "too_few_cases"


def allowed(cases: int, share: float) -> int:
    """A small sample may hold as many errors as `min_cases`, or good judges would fail by luck."""
    return int(round(share * max(cases, THRESHOLDS.min_cases), 6))


def _is_over(errors: int, cases: int, share: float) -> bool:
    return errors > allowed(cases, share) or wilson(errors, cases)[0] > share
