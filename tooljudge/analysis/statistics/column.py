"""One figure for each scenario, with how far what is unknown could move it."""

from array import array
from typing import NamedTuple

from tooljudge.judge.verdict import Score


class Sums:
    """A number for each row, zero at first. An array takes less memory than a list of floats."""

    def __init__(self) -> None:
        self._values = array("d")

    def add(self, row: int, amount: float = 1) -> None:
        if amount:
            self._values.extend([0.0] * (row + 1 - len(self._values)))
            self._values[row] += amount

    def __getitem__(self, row: int) -> float:
        return self._values[row] if row < len(self._values) else 0.0


class Range(NamedTuple):
    worst: float
    best: float


class Doubt:
    """The trials whose true value is open for one reason."""

    def __init__(self) -> None:
        self.trials = Sums()
        self.valueless = Sums()
        self.fall = Sums()
        """How far these trials could lower the row's total, and `rise` how far raise it."""
        self.rise = Sums()
        self.stand_ins = Sums()
        """How many trials have no value but a proven ceiling. `ceilings` sums those ceilings."""
        self.ceilings = Sums()
        self.has_blank = False
        """Whether any trial has neither a value nor such a ceiling."""


class Column:
    """Summed over the trials of each scenario."""

    def __init__(self, top: float = 1.0) -> None:
        self.top = top
        self.totals = Sums()
        self.counts = Sums()
        self.gaps = Doubt()
        """Unplayed, owed a verdict, or open."""
        self.open = Sums()
        """Of the gaps, those that wait only for somebody to read them."""
        self.unread = Doubt()
        """The score depends on wording, and the run has no judge to read it."""
        self.distrusted = Doubt()
        """Given by a judge that has not passed its check."""
        self.in_doubt = False
        self._has_value = False

    def add(
        self,
        row: int,
        value: float | None,
        doubt: Doubt | None = None,
        ceiling: float | None = None,
    ) -> None:
        """In `doubt`, the truth is anywhere from 0 to the ceiling. None is a gap by default."""
        if value is None:
            doubt = doubt or self.gaps
            doubt.valueless.add(row)
            if ceiling is not None and ceiling < self.top:
                doubt.stand_ins.add(row)
                doubt.ceilings.add(row, ceiling)
            else:
                doubt.has_blank = True
        else:
            self._has_value = True
            self.totals.add(row, value)
            self.counts.add(row)
        if doubt:
            self.in_doubt = True
            doubt.trials.add(row)
            doubt.fall.add(row, value or 0)
            doubt.rise.add(row, (self.top if ceiling is None else ceiling) - (value or 0))

    def add_score(
        self,
        row: int,
        value: float | None,
        score: Score,
        *,
        is_due: bool,
        is_distrusted: bool = False,
    ) -> None:
        """Adds the `value` taken from a score. A missing one is a gap if due, or else unread."""
        if value is None:
            self.add(row, None, self.gaps if is_due else self.unread, score.cap)
        elif is_distrusted:
            self.add(row, value, self.distrusted, score.cap)
        elif score.upper_bound:
            self.add(row, value, self.unread, value)
        else:
            self.add(row, value)

    def _standing_in(self) -> list[Doubt]:
        """The kinds of doubt whose proven ceilings count in the mean, in place of missing values.

        If they did not count, losing the verdict on a failure would raise the mean. But only
        failures have ceilings. So they are left out where they would be all that the mean holds
        while other trials are blank, or where the successes beside them are unread.
        """
        if not self.in_doubt:
            return []
        gaps = [self.gaps] if self._has_value or not self.gaps.has_blank else []
        return gaps if self.unread.has_blank else [*gaps, self.unread]

    def trials(self, row: int) -> int:
        """How many trials count in the row's mean."""
        return int(self.counts[row] + sum(one.stand_ins[row] for one in self._standing_in()))

    def left_out(self, row: int, doubt: Doubt) -> int:
        counted = doubt.stand_ins[row] if doubt in self._standing_in() else 0
        return int(doubt.valueless[row] - counted)

    def missing(self, row: int) -> int:
        return self.left_out(row, self.gaps) + self.left_out(row, self.unread)

    def mean(self, row: int) -> float:
        ceilings = sum(one.ceilings[row] for one in self._standing_in())
        return (self.totals[row] + ceilings) / self.trials(row)

    def is_upper_bound(self, row: int) -> bool:
        """Whether the row's mean holds a ceiling in place of a score."""
        return any(one.trials[row] > self.left_out(row, one) for one in (self.gaps, self.unread))

    def range(self, row: int, *, gaps_alone: bool = False) -> Range | None:
        """Of the row's true mean. None where the figure does not apply."""
        doubts = [self.gaps] if gaps_alone else [self.gaps, self.unread, self.distrusted]
        if not (trials := self.counts[row] + sum(doubt.valueless[row] for doubt in doubts)):
            return None
        return Range(
            (self.totals[row] - sum(doubt.fall[row] for doubt in doubts)) / trials,
            (self.totals[row] + sum(doubt.rise[row] for doubt in doubts)) / trials,
        )
