"""Model B against model A, paired on the scenarios that both have scored."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from conversations.base.errors import InputError
from conversations.base.record import Record
from rubrics.assessment import ERROR_KINDS, in_rubric_order
from tooljudge.analysis.statistics.intervals import TOP_SCORE
from tooljudge.analysis.statistics.paired import HEADLINE_SHARE, Difference, holm
from tooljudge.analysis.statistics.tally import Entry, Key, Tally, both, paired
from tooljudge.store import Store
from tooljudge.store.records import Run, Target

Outcome = Literal["worse", "better", "equivalent", "inconclusive"]
MARGIN = 0.05
_PASS_RATE, _OVERALL = "pass rate", "overall score"
_Pairs = Mapping[Key, tuple[Entry, Entry]]


class Side(Record):
    run: int
    model: str
    trial_flip_rate: float | None = None
    """How often two trials of this model disagree on a scenario. None without trials."""


class Flip(Record):
    """A scenario that one side passes in most of its trials, and the other does not."""

    suite: str
    scenario: str
    variant: str
    a_conversation: int
    b_conversation: int


class Comparison(Record):
    a: Side
    b: Side
    verdict: Outcome
    reason: str
    margin: float
    """Of equivalence, as a share of the scale: 0.05 is 5 points of pass rate and 0.25 of score."""
    paired: int
    """Scenarios that both sides played. Each variant of a scenario counts."""
    left_out: int
    """Scenarios that one side lacks, did not play, or played in another form."""
    pass_rate: Difference | None
    overall: Difference | None
    rubrics: dict[str, Difference]
    error_kinds: dict[str, Difference]
    lost: tuple[Flip, ...]
    """A passes and B fails."""
    gained: tuple[Flip, ...]
    flip_rate: float | None
    """How often one trial of A and one of B disagree on a scenario."""
    warnings: tuple[str, ...]


def compare(
    store: Store, a: tuple[int, str], b: tuple[int, str], *, margin: float = MARGIN
) -> Comparison:
    """Each side is a run's id and the label of one of its targets."""
    if not 0 < margin < 1:
        raise InputError(f"The margin {margin} is not between 0 and 1", "Give 0.05 for 5 points.")
    run_a, run_b = store.run(a[0]), store.run(b[0])
    warnings = list(_setting_warnings(run_a, _target(run_a, a[1]), run_b, _target(run_b, b[1])))
    # A change of judge would otherwise pass for a change in the model.
    by_rules = _panel(run_a) != _panel(run_b)
    left = Tally(store.results(run_a.id, a[1]), by_rules=by_rules)
    right = Tally(store.results(run_b.id, b[1]), by_rules=by_rules)
    imported = "import" in (run_a.setup.kind, run_b.setup.kind)
    found = compare_tallies(left, right, a, b, margin=margin, imported=imported)
    if left.truncated != right.truncated:
        what = "replies cut off at the token limit"
        warnings.append(_differ(what, left.truncated, right.truncated))
    return found.replace(warnings=(*warnings, *found.warnings))


def compare_tallies(
    left: Tally,
    right: Tally,
    a: tuple[int, str],
    b: tuple[int, str],
    *,
    margin: float = MARGIN,
    imported: bool = False,
) -> Comparison:
    """The statistics of `compare`, which need no store."""
    pairs, warnings = _pair(left, right, imported)
    entries = list(pairs.values())

    rubric_ids = in_rubric_order(left.rubrics.keys() & right.rubrics.keys())
    columns = {rubric: (left.rubrics[rubric], right.rubrics[rubric]) for rubric in rubric_ids}
    headlines, rubrics = _corrected(
        {
            _PASS_RATE: paired([(left.passed, right.passed)], entries),
            _OVERALL: paired(list(columns.values()), entries),
        },
        {name: found for name, two in columns.items() if (found := paired([two], entries))},
    )
    verdict, reason = _verdict(headlines, rubrics, margin, bool(pairs))
    kinds = {
        kind: paired([(left.error_kinds[kind], right.error_kinds[kind])], entries)
        for kind in ERROR_KINDS
    }
    decided = {k: (x, y) for k, (x, y) in pairs.items() if both(left.passed, x, right.passed, y)}
    rates = [(left.passed.mean(x), right.passed.mean(y)) for x, y in decided.values()]
    lost, gained = _flips(left, right, decided)
    return Comparison(
        a=Side(run=a[0], model=a[1], trial_flip_rate=_trial_flip_rate(left, decided, 0)),
        b=Side(run=b[0], model=b[1], trial_flip_rate=_trial_flip_rate(right, decided, 1)),
        verdict=verdict,
        reason=reason,
        margin=margin,
        paired=len(pairs),
        left_out=len(left.entries.keys() | right.entries.keys()) - len(pairs),
        pass_rate=headlines.get(_PASS_RATE),
        overall=headlines.get(_OVERALL),
        rubrics=rubrics,
        error_kinds={kind: found for kind, found in kinds.items() if found and found.a + found.b},
        lost=lost,
        gained=gained,
        flip_rate=_mean([x * (1 - y) + y * (1 - x) for x, y in rates]),
        warnings=(*warnings, *_gap_warnings(left, right, entries)),
    )


def _target(run: Run, label: str) -> Target:
    for target in run.setup.targets:
        if target.label == label:
            return target
    labels = ", ".join(target.label for target in run.setup.targets)
    raise InputError(f"Run {run.id} has no model {label}", f"Its models are: {labels}")


def _panel(run: Run) -> list[str]:
    return sorted(judge.label for judge in run.setup.judges)


def _setting_warnings(run_a: Run, a: Target, run_b: Run, b: Target) -> Iterator[str]:
    first, second = run_a.setup, run_b.setup
    suites = [sorted(suite.name for suite in setup.suites) for setup in (first, second)]
    if suites[0] != suites[1]:
        yield _differ("suite", *(", ".join(names) for names in suites))
    if _panel(run_a) != _panel(run_b):
        judges = _differ("judge", ", ".join(_panel(run_a)), ", ".join(_panel(run_b)))
        yield f"{judges} The rules' scores are compared instead."
    elif first.judges and set(map(Record.fingerprint, first.rubrics)) != set(
        map(Record.fingerprint, second.rubrics)
    ):
        yield "The sides differ in the text of the rubrics that the judge was given."
    if a.protocol != b.protocol:
        yield _differ("protocol", a.protocol, b.protocol)
    if first.tester != second.tester:
        yield _differ("tester", first.tester, second.tester)
    for (name, one), (_, other) in zip(a.sampling, b.sampling, strict=True):
        if one != other:
            yield _differ(f"sampling ({name})", one, other)


def _differ(what: str, a: object, b: object) -> str:
    one, other = ("none" if value in (None, "") else value for value in (a, b))
    return f"The sides differ in {what}: {one} for A, {other} for B."


def _pair(left: Tally, right: Tally, imported: bool) -> tuple[_Pairs, list[str]]:
    pairs = {}
    shared = edited = unplayed = 0
    for key, a in left.entries.items():
        if (b := right.entries.get(key)) is None:
            continue
        shared += 1
        edited += a.digest != b.digest
        # A log's scenario is rebuilt from the log, so only its name can identify it.
        if a.digest != b.digest and not imported:
            continue
        if a.played and b.played:
            pairs[key] = (a, b)
        else:
            unplayed += 1
    fate = "paired by name" if imported else "left out"
    counts = {
        "Scenarios that only A has, left out": len(left.entries) - shared,
        "Scenarios that only B has, left out": len(right.entries) - shared,
        f"Scenarios whose content differs between the sides' suites, {fate}": edited,
        "Scenarios that a side could not play, left out": unplayed,
    }
    return pairs, [f"{text}: {count}." for text, count in counts.items() if count]


def _gap_warnings(left: Tally, right: Tally, pairs: Sequence[tuple[Entry, Entry]]) -> list[str]:
    gaps = [
        f"{rubric} {count}"
        for rubric in in_rubric_order(left.rubrics.keys() & right.rubrics.keys())
        for x, y in [(left.rubrics[rubric], right.rubrics[rubric])]
        if (count := sum(not both(x, a, y, b) for a, b in pairs if x.missing(a) or y.missing(b)))
    ]
    return [f"Scenarios left out of a rubric as unscored: {', '.join(gaps)}."] if gaps else []


def _corrected(
    headlines: Mapping[str, Difference | None], rubrics: Mapping[str, Difference]
) -> tuple[dict[str, Difference], dict[str, Difference]]:
    """One family of tests, so that the whole verdict keeps to the error rate."""
    tests = [*headlines.values(), *rubrics.values()]
    rubric_share = (1 - HEADLINE_SHARE * len(headlines)) / max(len(rubrics), 1)
    weights = [HEADLINE_SHARE] * len(headlines) + [rubric_share] * len(rubrics)
    # A test that cannot be made keeps its share, so that no other test grows laxer.
    p_values = [test.p if test else 1.0 for test in tests]
    if not rubrics:
        p_values, weights = [*p_values, 1.0], [*weights, rubric_share]
    adjusted = iter(holm(p_values, weights))
    first, second = (
        {
            name: test.replace(adjusted_p=float(f"{p:.5g}"))
            for (name, test), p in zip(group.items(), adjusted, strict=False)
            if test
        }
        for group in (headlines, rubrics)
    )
    return first, second


def _verdict(
    headlines: Mapping[str, Difference],
    rubrics: Mapping[str, Difference],
    margin: float,
    any_pairs: bool,
) -> tuple[Outcome, str]:
    if not headlines:
        lack = "has a score on both sides" if any_pairs else "was played alike by both sides"
        return "inconclusive", f"No scenario {lack}, so nothing can be paired."
    found = {name: test for name, test in {**headlines, **rubrics}.items() if test.significant}
    if found:
        lower = ", ".join(name for name, test in found.items() if test.difference < 0)
        higher = ", ".join(name for name, test in found.items() if test.difference > 0)
        moves = filter(None, (lower and f"lower in {lower}", higher and f"higher in {higher}"))
        reason = f"B is {', and '.join(moves)}."
        deciding = [test for test in headlines.values() if test.significant] or found.values()
        directions = {test.difference > 0 for test in deciding}
        if len(directions) > 1:
            return "inconclusive", reason
        return ("better" if directions.pop() else "worse"), reason
    limits = {_PASS_RATE: margin, _OVERALL: margin * TOP_SCORE}
    words = {
        _PASS_RATE: f"{margin * 100:g} points of pass rate",
        _OVERALL: f"{margin * TOP_SCORE:g} of overall score",
    }
    wide = [name for name, test in headlines.items() if max(-test.low, test.high) > limits[name]]
    if wide:
        gap = " or ".join(words[name] for name in wide)
        return "inconclusive", f"No difference is shown, but a gap of over {gap} is not ruled out."
    return "equivalent", f"B is within {' and '.join(words[name] for name in headlines)} of A."


def _flips(left: Tally, right: Tally, pairs: _Pairs) -> tuple[tuple[Flip, ...], tuple[Flip, ...]]:
    lost: list[Flip] = []
    gained: list[Flip] = []
    for key, (a, b) in pairs.items():
        a_passes, b_passes = left.passed.mean(a) > 0.5, right.passed.mean(b) > 0.5
        if a_passes != b_passes:
            one, other = (a.passing, b.failing) if a_passes else (a.failing, b.passing)
            assert one is not None and other is not None
            flip = Flip(**key._asdict(), a_conversation=one, b_conversation=other)
            (lost if a_passes else gained).append(flip)
    return tuple(lost), tuple(gained)


def _trial_flip_rate(tally: Tally, pairs: _Pairs, side: int) -> float | None:
    counts = [(tally.passed.total(p[side]), tally.passed.trials(p[side])) for p in pairs.values()]
    return _mean([2 * k * (n - k) / (n * (n - 1)) for k, n in counts if n > 1])


def _mean(values: Sequence[float]) -> float | None:
    return sum(values) / len(values) if values else None
