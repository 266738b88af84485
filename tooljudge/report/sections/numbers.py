"""How numbers and names are written in reports."""

from judge.verdict import Score
from tooljudge.analysis.figures.records import Place
from tooljudge.analysis.statistics import TOP_SCORE, Estimate
from tooljudge.analysis.statistics.paired import Difference
from tooljudge.report.document import Cell

NOT_APPLICABLE, UNSCORED = "N/A", "unscored"
PARTIAL = "†"
"""Marks an overall score that lacks a rubric."""


def percent(share: float) -> str:
    return f"{_whole(share)}%"


def _whole(share: float) -> str:
    """Never rounds to all or nothing."""
    text = f"{share * 100:.0f}"
    if text in ("0", "100") and 1e-6 < share < 1 - 1e-6:
        return f"{min(max(share * 100, 0.1), 99.9):.1f}"
    return text


def signed(value: float, digits: int) -> str:
    text = f"{abs(value):.{digits}f}"
    return text if not float(text) else f"{'+' if value > 0 else '−'}{text}"


def score_cell(found: Estimate) -> Cell:
    if found.mean is None:
        return Cell(UNSCORED if found.applies else NOT_APPLICABLE)
    return Cell(f"{found.mean:.2f}", f"{found.low:.1f}–{found.high:.1f}", score=found.mean)


def rate_cell(found: Estimate | None) -> Cell:
    """Empty where it does not apply, so that a table can drop the column."""
    if found is None or not found.applies:
        return Cell("")
    if found.mean is None or found.low is None or found.high is None:
        return Cell(UNSCORED)
    return interval_cell(found.mean, found.low, found.high)


def interval_cell(share: float, low: float, high: float) -> Cell:
    return Cell(percent(share), f"{_whole(low)}–{_whole(high)}")


def gap_cell(gap: float, low: float, high: float, *, points: bool) -> Cell:
    """A difference in score, or in percentage points."""
    scale, digits = (100, 1) if points else (1, 2)
    gap_text, low_text, high_text = (signed(value * scale, digits) for value in (gap, low, high))
    return Cell(gap_text, f"{low_text} to {high_text}")


def coverage(found: Estimate) -> str:
    if not found.applies:
        return ""
    return f"{found.n}, {found.left_out} left out" if found.left_out else str(found.n)


def count(value: int | None) -> str:
    """Empty for none."""
    return f"{value:,}" if value else ""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def heading(name: str) -> str:
    return name.replace("_", " ").capitalize()


def scenario_name(scenario: str, variant: str, trial: int = 1) -> str:
    details = [variant] * bool(variant) + [f"trial {trial}"] * (trial > 1)
    return f"{scenario} ({', '.join(details)})" if details else scenario


def place_name(place: Place) -> str:
    return scenario_name(place.scenario, place.variant, place.trial)


def final_text(score: Score) -> str:
    return UNSCORED if score.final is None else f"{score.final:g}"


def score_parts(score: Score) -> str:
    """What a final score was made from."""
    cap = score.cap if score.cap is not None and score.cap < TOP_SCORE else None
    values = {"judge": score.judge, "rules": score.rules, "cap": cap, "override": score.override}
    parts = [f"{name} {value:g}" for name, value in values.items() if value is not None]
    return ", ".join(parts + ["disputed"] * score.disputed)


def conversation_anchor(conversation: int) -> str:
    return f"c{conversation}"


def score_anchor(row: int, rubric: str = "") -> str:
    """Of the conversations behind one cell of the score table. Without a rubric, of them all."""
    return f"m{row}-{rubric}" if rubric else f"m{row}"


def detectable(gap: Difference, *, points: bool) -> str:
    if gap.detectable is None:
        return "none"
    return f"{gap.detectable * 100:.0f}" if points else f"{gap.detectable:.2f}"
