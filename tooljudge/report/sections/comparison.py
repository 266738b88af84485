"""A comparison of two models."""

from collections.abc import Sequence

from tooljudge.analysis.comparison import Comparison, Flip
from tooljudge.analysis.statistics import TOP_SCORE
from tooljudge.analysis.statistics.paired import Difference
from tooljudge.plaintext import counted, percent
from tooljudge.report.document import (
    Block,
    Bullets,
    Heading,
    Paragraph,
    Row,
    Warnings,
    section,
    table,
)
from tooljudge.report.sections import numbers

_MOST_FLIPS = 50
_HEADER = ["A", "B", "B less A", "Worst to best", "Pairs", "p (Holm)", "Finding"]


def comparison_page(found: Comparison) -> list[Block]:
    rows = [_row(name, gap, points=points) for name, gap, points in headlines(found)]
    rows += [_row(numbers.heading(key), gap, points=False) for key, gap in found.rubrics.items()]
    kinds = [_row(numbers.heading(k), gap, points=True) for k, gap in found.error_kinds.items()]
    variants = [
        _row(name, one.success_rate, points=True)
        for name, one in found.variants.items()
        if one.success_rate
    ]
    varied = [flip for one in found.variants.values() for flip in one.lost]
    verb = "agrees with the logs" if found.is_agreement else "succeeds"
    caveat = Paragraph("This is agreement with logs. To differ need not be wrong.")
    return [
        Heading(1, f"{found.b.name} against {found.a.name}"),
        *_changes(found),
        Paragraph(found.reason, lead=f"Verdict: {found.verdict}."),
        *([caveat] if found.is_agreement else []),
        Paragraph(
            f"A is {found.a.name} and B is {found.b.name}. "
            f"Scenarios paired: {found.paired:,}. Not paired: {found.left_out:,}."
        ),
        *([Warnings(found.warnings)] if found.warnings else []),
        *table(["Measure", *_HEADER], rows),
        *([Paragraph(_limits(found))] if rows else []),
        *section("Newly failing", _flip_table(found.lost), f"A {verb} in these, and B fails."),
        *section("Newly passing", _flip_table(found.gained), f"B {verb} in these, and A fails."),
        *section("Flips", _flips(found)),
        *section(
            "Variants",
            table(["Variant", *_HEADER], variants) + _flip_table(varied),
            f"{_measure(found)} in each variant, and what newly fails there. "
            "It has no part in the verdict.",
        ),
        *section(
            "Errors by kind",
            table(["Kind", *_HEADER], kinds),
            "The share of scenarios with each kind of error. It has no part in the verdict.",
        ),
    ]


def headlines(found: Comparison) -> list[tuple[str, Difference, bool]]:
    """Each with its name, and whether it is a rate. A rate that repeats another is left out."""
    gaps = [
        (_measure(found), found.success_rate),
        ("Passed the rules", found.pass_rate),
        ("Types coerced", found.pass_rate_coerced),
        ("Well formed", found.well_formed),
    ]
    rates: list[tuple[str, Difference, bool]] = []
    for name, gap in gaps:
        if gap and not any(_is_alike(gap, shown) for _, shown, _ in rates):
            rates.append((name, gap, True))
    return rates + ([("Overall", found.overall, False)] if found.overall else [])


def _measure(found: Comparison) -> str:
    return "Agreement" if found.is_agreement else "Success"


def _is_alike(gap: Difference, shown: Difference) -> bool:
    return (gap.a, gap.b) == (shown.a, shown.b) and gap.finding in (None, shown.finding)


def change_lines(found: Comparison) -> list[str]:
    return [f"{numbers.heading(change.what)}: {change.detail}." for change in found.changes]


def _changes(found: Comparison) -> list[Block]:
    if not found.changes:
        return [Paragraph("Nothing that both sides record.", lead="What differs.")]
    return [Paragraph("", lead="What differs."), Bullets(change_lines(found))]


def _row(name: str, gap: Difference, *, points: bool) -> Row:
    p = gap.adjusted_p
    return [
        name,
        *numbers.sides(gap, points=points),
        numbers.gap_cell(gap, points=points),
        numbers.gap_extremes(gap, points=points),
        f"{gap.n:,}",
        "" if p is None else "below 0.001" if p < 0.001 else f"{p:.3f}",
        gap.finding or "",
    ]


def _limits(found: Comparison) -> str:
    gaps = [
        f"{numbers.detectable(gap, points=points)} {unit}"
        for gap, points, unit in [
            (found.success_rate, True, f"points of {_measure(found).lower()}"),
            (found.overall, False, "of overall score"),
        ]
        if gap and gap.detectable is not None
    ]
    power = (
        f"Detectable difference: a true gap of {' or '.join(gaps)} would show four times in five."
        if gaps
        else "Detectable difference: none. These are too few scenarios to show any gap."
    )
    bound = ""
    if found.overall and found.overall.upper_bound:
        bound = f" {numbers.AT_MOST} is at most, as a judge's score is missing."
    return (
        f"Brackets hold 95% intervals, before correction. {power} Equivalent means within "
        f"{found.margin * 100:g} points of a rate and {found.margin * TOP_SCORE:g} of score.{bound}"
    )


def _flips(found: Comparison) -> list[Block]:
    if found.flip_rate is None:
        return []
    text = (
        f"B fails {counted(len(found.lost), 'scenario')} that A passes, and passes "
        f"{len(found.gained):,} that A fails. A trial of A and one of B disagree on "
        f"{percent(found.flip_rate)} of scenarios."
    )
    for letter, side in (("A", found.a), ("B", found.b)):
        if side.trial_flip_rate is not None:
            text += f" Two trials of {letter} disagree on {percent(side.trial_flip_rate)}."
    return [Paragraph(text)]


def _flip_table(flips: Sequence[Flip]) -> list[Block]:
    rows: list[Row] = [
        [
            flip.suite,
            numbers.scenario_name(flip.scenario, flip.variant),
            numbers.finding_text(flip.finding),
            str(flip.a_conversation),
            str(flip.b_conversation),
        ]
        for flip in flips[:_MOST_FLIPS]
    ]
    blocks = table(["Suite", "Scenario", "Finding", "A's conversation", "B's conversation"], rows)
    if len(flips) > _MOST_FLIPS:
        blocks.append(Paragraph(f"These are the first {_MOST_FLIPS}. The JSON has them all."))
    return blocks
