"""Builds a comparison from its two sides."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from statistics import fmean

from tooljudge.analysis.comparison.pairing import Pairing, Pairs, changes, pair
from tooljudge.analysis.comparison.schema import MARGIN, Comparison, Flip, VariantComparison
from tooljudge.analysis.comparison.set_aside import set_aside
from tooljudge.analysis.comparison.sides import RULES, Source
from tooljudge.analysis.comparison.verdict import (
    OVERALL,
    PASS_RATE,
    SUCCESS,
    WELL_FORMED,
    decide,
    success_differs,
)
from tooljudge.analysis.statistics.tally import ScenarioEntry, Tally, paired
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.model.scenario import LOGGED_STEP, UNCHECKED
from tooljudge.rubrics.assessment import ERROR_KINDS, in_rubric_order


def compare(a: Source, b: Source, *, margin: float = MARGIN) -> Comparison:
    if not 0 < margin < 1:
        raise InputError(f"The margin {margin} is not between 0 and 1", "Give 0.05 for 5 points.")
    aside = set_aside([a, b], _tally)
    left, right = _tally(a, aside.rubrics), _tally(b, aside.rubrics)
    pairing = pair(a, left, b, right)
    plain = pairing.by_variant[""]
    entries = list(plain.values())
    (verdict, reason, tests), worst, best, doubt = decide(left, right, entries, margin)
    flips = partial(_flips, a, left, b, right)
    decided = _decided(left, right, plain).values()
    rates = [(left.succeeded.mean(x.row), right.succeeded.mean(y.row)) for x, y in decided]
    played = sum(bool(x.played and y.played) for x, y in entries)
    kinds = {
        kind: paired([(left.error_kinds[kind], right.error_kinds[kind])], entries)
        for kind in ERROR_KINDS
    }
    lost, gained = flips(plain)
    is_agreement = any({LOGGED_STEP, UNCHECKED} & {*x.tags, *y.tags} for x, y in entries)
    if is_agreement:
        reason, doubt = (one.replace(SUCCESS, "agreement with the logs") for one in (reason, doubt))
    return Comparison(
        a=a.side.replace(trial_flip_rate=_trial_flip_rate(left, [x for x, _ in decided])),
        b=b.side.replace(trial_flip_rate=_trial_flip_rate(right, [y for _, y in decided])),
        changes=tuple(changes(a, b, pairing)),
        verdict=verdict,
        reason=reason,
        worst_case=worst,
        best_case=best,
        doubt=doubt,
        margin=margin,
        paired=played,
        left_out=pairing.only_a + pairing.only_b + pairing.edited + len(plain) - played,
        edited=pairing.edited,
        is_agreement=is_agreement,
        success_rate=tests.get(SUCCESS),
        pass_rate=tests.get(PASS_RATE if success_differs(left, right) else SUCCESS),
        pass_rate_coerced=paired([(left.passed_coerced, right.passed_coerced)], entries),
        well_formed=tests.get(WELL_FORMED),
        overall=tests.get(OVERALL),
        rubrics={name: gap for name, gap in tests.items() if name in left.rubrics},
        error_kinds={kind: found for kind, found in kinds.items() if found and found.a + found.b},
        lost=lost,
        gained=gained,
        flip_rate=fmean(x * (1 - y) + y * (1 - x) for x, y in rates) if rates else None,
        variants={
            variant: VariantComparison(
                success_rate=paired([(left.succeeded, right.succeeded)], list(pairs.values())),
                **dict(zip(("lost", "gained"), flips(pairs), strict=True)),
            )
            for variant, pairs in sorted(pairing.by_variant.items())
            if variant
        },
        warnings=(
            *([f"{aside.why} The rules' scores are compared instead."] if aside.why else []),
            *_side_warnings(a, b),
            *_warnings(left, right, pairing, len(plain) - played),
        ),
    )


def _tally(one: Source, by_rules: Collection[str]) -> Tally:
    return Tally(one.results(), one.scorer, by_rules=by_rules)


def _side_warnings(a: Source, b: Source) -> Iterator[str]:
    if len({side.settings[RULES] for side in (a, b) if RULES in side.settings}) > 1:
        yield (
            "The sides were scored by different versions of the rules, which can pass for a "
            "change in the model. Bring the older up to date: tooljudge rescore RUN"
        )
    for one in (a, b):
        if one.stopped_early:
            yield f"{one.side.model} was stopped early, so only what both played is compared."


def _warnings(left: Tally, right: Tally, pairing: Pairing, unplayed: int) -> Iterator[str]:
    counts = {
        "Scenarios that only A has, left out": pairing.only_a,
        "Scenarios that only B has, left out": pairing.only_b,
        "Scenarios whose turns or expectations differ, left out": pairing.edited,
        "Scenarios paired by name alone, as a side does not record their content": pairing.by_name,
        "Scenarios that a side could not play": unplayed,
    }
    yield from (f"{text}: {count}." for text, count in counts.items() if count)
    played = [(x, y) for x, y in pairing.by_variant[""].values() if x.played and y.played]
    gaps = [
        f"{rubric} {count}"
        for rubric in in_rubric_order(left.rubrics.keys() & right.rubrics.keys())
        for one, other in [(left.rubrics[rubric].gaps.trials, right.rubrics[rubric].gaps.trials)]
        if (count := sum(bool(one[x.row] or other[y.row]) for x, y in played))
    ]
    if gaps:
        yield f"Scenarios in which a side lacks a score: {', '.join(gaps)}."
    if left.truncated != right.truncated:
        yield (
            "The sides differ in replies cut off at the token limit: "
            f"{left.truncated} for A, {right.truncated} for B."
        )


def _decided(left: Tally, right: Tally, pairs: Pairs) -> Pairs:
    return {
        key: (x, y)
        for key, (x, y) in pairs.items()
        if left.succeeded.trials(x.row) and right.succeeded.trials(y.row)
    }


def _flips(
    a: Source, left: Tally, b: Source, right: Tally, pairs: Pairs
) -> tuple[tuple[Flip, ...], tuple[Flip, ...]]:
    """The scenarios that B newly fails, and those in which it newly succeeds."""
    lost: list[Flip] = []
    gained: list[Flip] = []
    for key, (x, y) in _decided(left, right, pairs).items():
        a_passes, b_passes = left.succeeded.mean(x.row) > 0.5, right.succeeded.mean(y.row) > 0.5
        if a_passes != b_passes:
            one, other = (x.passing, y.failing) if a_passes else (x.failing, y.passing)
            assert one is not None and other is not None
            finding = b.failure(other) if a_passes else a.failure(one)
            flip = Flip(**key._asdict(), a_conversation=one, b_conversation=other, finding=finding)
            (lost if a_passes else gained).append(flip)
    return tuple(lost), tuple(gained)


def _trial_flip_rate(tally: Tally, entries: Sequence[ScenarioEntry]) -> float | None:
    counts = [(tally.succeeded.totals[e.row], tally.succeeded.trials(e.row)) for e in entries]
    rates = [2 * k * (n - k) / (n * (n - 1)) for k, n in counts if n > 1]
    return fmean(rates) if rates else None
