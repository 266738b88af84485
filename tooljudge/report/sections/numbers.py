"""How numbers and names are written in reports."""

import math

from tooljudge.analysis.statistics import Estimate
from tooljudge.analysis.statistics.paired import Difference
from tooljudge.analysis.summary.schema import Drop, Place
from tooljudge.judge.verdict import Answer, Score
from tooljudge.plaintext import one_line, percent, shortened, whole_percent
from tooljudge.report.document import Cell
from tooljudge.rubrics.assessment import Finding
from tooljudge.store.reader import Listed
from tooljudge.store.records import Result

NOT_APPLICABLE, UNSCORED = "N/A", "unscored"
UNCHECKED = "unchecked"
"""Stands for a figure from a judge that has not passed its check."""
AT_MOST = "≤"
RULES_ALONE = "rests on the rules alone"


def signed(value: float, digits: int) -> str:
    text = f"{abs(value):.{digits}f}"
    return text if not float(text) else f"{'+' if value > 0 else '−'}{text}"


def level(value: float, *, points: bool) -> str:
    """Writes a rate as a percentage if `points` is set, and otherwise a score."""
    return percent(value) if points else f"{value:.2f}"


def mean_text(found: Estimate, is_partial: bool = False) -> str:
    """An overall score that lacks a rubric is not shown, as it would be compared with full ones."""
    if found.mean is None or is_partial:
        return UNSCORED if found.applies else NOT_APPLICABLE
    if found.distrusted:
        return UNCHECKED
    return bounded(found.mean, found.upper_bound, points=False)


def score_cell(found: Estimate, is_partial: bool = False) -> Cell:
    """With gaps it is a range, from the worst case to the best, since the mean could be neither."""
    if found.mean is None or is_partial:
        return Cell(mean_text(found, is_partial))
    if found.distrusted:
        return Cell(UNCHECKED, f"{found.mean:.2f}")
    if found.gaps and found.worst is not None and found.best is not None:
        low, high = math.floor(round(found.worst * 10, 6)), math.ceil(round(found.best * 10, 6))
        text = f"{low / 10:.1f}–{high / 10:.1f}" if low < high else f"{found.best:.2f}"
        return Cell(text, score=found.worst)
    return Cell(mean_text(found), f"{found.low:.1f}–{found.high:.1f}", score=found.mean)


def rate_cell(found: Estimate | None) -> Cell:
    """Empty where it does not apply, so that a table can drop the column."""
    if found is None or not found.applies:
        return Cell("")
    if found.distrusted and found.mean is not None:
        return Cell(UNCHECKED, percent(found.mean))
    if found.n and (text := extremes(found, points=True)):
        return Cell(text, missing(found))
    if found.mean is None or found.low is None or found.high is None:
        return Cell("open" if found.open else UNSCORED)
    return interval_cell(found.mean, found.low, found.high)


def missing(found: Estimate) -> str:
    """Conversations without a result. An unscored one met a fault, an open one needs a judge."""
    counts = {UNSCORED: found.gaps - found.open, "open": found.open}
    return ", ".join(f"{count:,} {word}" for word, count in counts.items() if count)


def extremes(found: Estimate, *, points: bool) -> str:
    """The worst and the best case, where there are gaps."""
    if not found.gaps or found.worst is None or found.best is None:
        return ""
    return f"{level(found.worst, points=points)} to {level(found.best, points=points)}"


def interval_cell(share: float, low: float, high: float) -> Cell:
    return Cell(percent(share), f"{whole_percent(low)}–{whole_percent(high)}")


def gap_cell(gap: Difference | Drop, *, points: bool) -> Cell:
    """A difference in score, or in percentage points."""
    size = gap.drop if isinstance(gap, Drop) else gap.difference
    text, low, high = (_change(value, points) for value in (size, gap.low, gap.high))
    return Cell(text, f"{low} to {high}")


def sides(gap: Difference, *, points: bool) -> list[str]:
    return [bounded(value, gap.upper_bound, points=points) for value in (gap.a, gap.b)]


def bounded(value: float, is_upper_bound: bool, *, points: bool) -> str:
    return (AT_MOST if is_upper_bound and value else "") + level(value, points=points)


def gap_extremes(gap: Difference, *, points: bool) -> str:
    if gap.worst is None or gap.best is None or gap.worst == gap.best:
        return ""
    return f"{_change(gap.worst, points)} to {_change(gap.best, points)}"


def _change(value: float, points: bool) -> str:
    return signed(value * 100, 1) if points else signed(value, 2)


def finding_text(finding: Finding | None) -> str:
    return f"{finding.check}: {shortened(one_line(finding.detail), 200)}" if finding else ""


def kappa_text(kappa: float | None) -> str:
    return "undefined" if kappa is None else signed(kappa, 2).lstrip("+")


def coverage(found: Estimate) -> str:
    return kept(found.n, found.left_out) if found.applies else ""


def kept(number: int, left_out: int) -> str:
    return f"{number}, {left_out} {UNSCORED}" if left_out else str(number)


def count(value: int | None) -> str:
    """Empty for none."""
    return f"{value:,}" if value else ""


def heading(name: str) -> str:
    return name.replace("_", " ").capitalize()


def scenario_name(scenario: str, variant: str, trial: int = 1) -> str:
    details = ", ".join(filter(None, (variant, f"trial {trial}" if trial > 1 else "")))
    return f"{scenario} ({details})" if details else scenario


def conversation_name(which: Place | Result | Listed) -> str:
    return scenario_name(which.scenario, which.variant, which.trial)


def outcome(passed: bool | None) -> str:
    return {True: "passed", False: "failed", None: "no expectations"}[passed]


def final_text(score: Score) -> str:
    if score.final is None:
        return UNSCORED
    return UNCHECKED if score.distrusted else f"{score.final:g}"


def score_parts(score: Score) -> str:
    """What a final score was made from."""
    values = {
        "judge": score.judge,
        "rules": score.rules,
        "cap": score.ceiling,
        "override": score.override,
    }
    parts = [f"{name} {value:g}" for name, value in values.items() if value is not None]
    if score.rules_alone and score.override is None:
        parts.append(RULES_ALONE)
    return ", ".join([*parts, "disputed"] if score.disputed else parts)


def answer_text(answer: Answer) -> str:
    """A judge's yes or no, with the probability and the threshold that decided it."""
    said = "Yes" if answer.passed else "No, but only a blemish" if answer.is_blemish else "No"
    evidence = f"P(yes) {_probability(answer.yes)}, threshold {_probability(answer.threshold)}"
    if answer.first_yes is not None:
        evidence += f", from {answer.escalated_to} after an unsure {_probability(answer.first_yes)}"
    return f"{answer.question} {said} ({evidence})"


def _probability(share: float) -> str:
    """Small judges decide near 0 and 1, where two decimals would hide the difference."""
    return f"{share:.2f}" if 0.025 <= share <= 0.995 or share in (0, 1) else f"{share:.4f}"


def conversation_anchor(conversation: int) -> str:
    return f"c{conversation}"


def score_anchor(row: int, rubric: str = "") -> str:
    """The anchor for the conversations behind one score or, with no rubric, behind a row."""
    return f"m{row}-{rubric}" if rubric else f"m{row}"


def detectable(gap: Difference, *, points: bool) -> str:
    if gap.detectable is None:
        return "none"
    return f"{gap.detectable * 100:.0f}" if points else f"{gap.detectable:.2f}"
