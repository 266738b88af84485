"""A comparison of two models."""

from collections.abc import Sequence

from tooljudge.analysis.comparison import Comparison, Flip, Side
from tooljudge.analysis.statistics import TOP_SCORE
from tooljudge.analysis.statistics.paired import Difference
from tooljudge.report.document import Block, Heading, Paragraph, Row, Warnings, section, table
from tooljudge.report.sections import numbers

_MOST_FLIPS = 50


def comparison_page(found: Comparison) -> list[Block]:
    rows = [_row("Pass rate", found.pass_rate, points=True)] if found.pass_rate else []
    rows += [_row("Overall", found.overall, points=False)] if found.overall else []
    rows += [_row(numbers.heading(key), gap, points=False) for key, gap in found.rubrics.items()]
    kinds = [_row(numbers.heading(k), gap, points=True) for k, gap in found.error_kinds.items()]
    header = ["A", "B", "B less A", "Pairs", "p (Holm)", "Finding"]
    return [
        Heading(1, f"{_name(found.b)} against {_name(found.a)}"),
        Paragraph(found.reason, lead=f"Verdict: {found.verdict}."),
        Paragraph(
            f"A is {_name(found.a)} and B is {_name(found.b)}. "
            f"Scenarios paired: {found.paired:,}. Left out: {found.left_out:,}."
        ),
        *([Warnings(found.warnings)] if found.warnings else []),
        *table(["Measure", *header], rows),
        *([Paragraph(_limits(found))] if rows else []),
        *section("Flips", _flips(found)),
        *section(
            "Errors by kind",
            table(["Kind", *header], kinds),
            "The share of scenarios with each kind of error. It has no part in the verdict.",
        ),
    ]


def _name(side: Side) -> str:
    return f"{side.model} (run {side.run})"


def _row(name: str, gap: Difference, *, points: bool) -> Row:
    p = gap.adjusted_p
    return [
        name,
        *(numbers.level(value, points=points) for value in (gap.a, gap.b)),
        numbers.gap_cell(gap, points=points),
        f"{gap.n:,}",
        "" if p is None else "below 0.001" if p < 0.001 else f"{p:.3f}",
        ("better" if gap.difference > 0 else "worse") if gap.significant else "",
    ]


def _limits(found: Comparison) -> str:
    gaps = [
        f"{numbers.detectable(gap, points=points)} {unit}"
        for gap, points, unit in [
            (found.pass_rate, True, "points of pass rate"),
            (found.overall, False, "of overall score"),
        ]
        if gap and gap.detectable is not None
    ]
    power = (
        f"Detectable difference: a true gap of {' or '.join(gaps)} would show four times in five."
        if gaps
        else "Detectable difference: none. These are too few scenarios to show any gap."
    )
    return (
        f"Brackets hold 95% intervals, before correction. {power} Equivalent means within "
        f"{found.margin * 100:g} points of pass rate and {found.margin * TOP_SCORE:g} of score."
    )


def _flips(found: Comparison) -> list[Block]:
    if found.flip_rate is None:
        return []
    text = (
        f"B fails {numbers.counted(len(found.lost), 'scenario')} that A passes, and passes "
        f"{len(found.gained):,} that A fails. A trial of A and one of B disagree on "
        f"{numbers.percent(found.flip_rate)} of scenarios."
    )
    for letter, side in (("A", found.a), ("B", found.b)):
        if side.trial_flip_rate is not None:
            text += f" Two trials of {letter} disagree on {numbers.percent(side.trial_flip_rate)}."
    if max(len(found.lost), len(found.gained)) > _MOST_FLIPS:
        text += f" The first {_MOST_FLIPS} each way are listed. The JSON format has them all."
    rows = _flip_rows("lost", found.lost) + _flip_rows("gained", found.gained)
    header = ["Flip", "Suite", "Scenario", "A's conversation", "B's conversation"]
    return [Paragraph(text), *table(header, rows)]


def _flip_rows(direction: str, flips: Sequence[Flip]) -> list[Row]:
    return [
        [
            direction,
            flip.suite,
            numbers.scenario_name(flip.scenario, flip.variant),
            str(flip.a_conversation),
            str(flip.b_conversation),
        ]
        for flip in flips[:_MOST_FLIPS]
    ]
