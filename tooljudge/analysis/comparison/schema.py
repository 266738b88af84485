"""The data of a comparison. `compare --format json` is this tree."""

from typing import Literal

from tooljudge.analysis.statistics.paired import Difference
from tooljudge.conversations.base.record import Record
from tooljudge.rubrics.assessment import Finding

Outcome = Literal["worse", "better", "equivalent", "inconclusive"]
MARGIN = 0.05


class Side(Record):
    run: int
    model: str
    label: str = ""
    """The run's label."""
    file: str = ""
    """The export that it was read from. Its run and conversation numbers are then the file's."""
    trial_flip_rate: float | None = None
    """How often two trials of this model disagree on a scenario. None without trials."""

    @property
    def name(self) -> str:
        run = ", ".join(filter(None, (f"run {self.run}", self.label)))
        return f"{self.model} ({self.file or run})"


class Flip(Record):
    """A scenario in which one side succeeds in most of its trials, and the other does not."""

    suite: str
    scenario: str
    variant: str
    a_conversation: int
    b_conversation: int
    finding: Finding | None = None
    """Why the failing side failed. A low score stands under its rubric's name."""


class Change(Record):
    """One thing that differs between the sides."""

    what: str
    detail: str


class VariantComparison(Record):
    """The comparison on one variant, which has no part in the verdict."""

    success_rate: Difference | None
    lost: tuple[Flip, ...]
    gained: tuple[Flip, ...]


class Comparison(Record):
    """Every field except `variants` covers the plain scenarios alone."""

    a: Side
    b: Side
    changes: tuple[Change, ...]
    verdict: Outcome
    reason: str
    worst_case: Outcome
    """The verdict if every gap fell against B, as `best_case` is for B."""
    best_case: Outcome
    doubt: str
    """Why B, though not shown to be worse, cannot pass a gate. Empty if it can, or is worse."""
    margin: float
    """The equivalence margin, as a share of the scale: 0.05 is 5 points, or 0.25 of a score."""
    paired: int
    """Scenarios that both sides played."""
    left_out: int
    """Scenarios that one side lacks, did not play, or played with other turns or expectations."""
    edited: int
    """Of the scenarios left out, those whose turns or expectations changed."""
    is_agreement: bool = False
    """Logs stand in for some right answers, so that `success_rate` is agreement with them."""
    success_rate: Difference | None
    """It equals the pass rate where the sides are compared by the rules."""
    pass_rate: Difference | None
    pass_rate_coerced: Difference | None
    well_formed: Difference | None
    overall: Difference | None
    rubrics: dict[str, Difference]
    error_kinds: dict[str, Difference]
    lost: tuple[Flip, ...]
    """The scenarios in which A succeeds and B fails."""
    gained: tuple[Flip, ...]
    flip_rate: float | None
    """How often one trial of A and one of B disagree on a scenario."""
    variants: dict[str, VariantComparison]
    warnings: tuple[str, ...]
