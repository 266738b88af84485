"""One model's part of a report, gathered in one pass over its results."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import quantiles
from typing import TypeVar

from tooljudge.analysis.comparison.sides import Source, stored_side
from tooljudge.analysis.footprint import UsageMeter
from tooljudge.analysis.statistics import Estimate
from tooljudge.analysis.statistics.paired import Difference
from tooljudge.analysis.statistics.tally import ScenarioEntry, Tally, average, paired
from tooljudge.analysis.summary.examples import FailureCounter, LowestScores
from tooljudge.analysis.summary.judging import CrossCheck
from tooljudge.analysis.summary.mistakes import MistakeCounter
from tooljudge.analysis.summary.schema import (
    Drop,
    Gap,
    ModelReport,
    Spending,
    TagResult,
    TesterFaults,
    VariantResult,
)
from tooljudge.analysis.summary.turns import Turns
from tooljudge.conversations.base.record import JsonObject, digest_of
from tooljudge.conversations.model.transcript import Conduct
from tooljudge.rubrics.assessment import Metric
from tooljudge.rubrics.benchmarks.metrics import summarise
from tooljudge.store import Store
from tooljudge.store.records import Result, Run, Target

K = TypeVar("K")
NOT_PLAYED = "not played"
STANDARD = "standard"


class _Counts:
    """What is counted by conversation, in every variant."""

    def __init__(self) -> None:
        self.conversations = self.played = self.replies = self.rewritten = self.truncated = 0
        self.cut_off_thinking = 0
        self.findings: Counter[str] = Counter()
        self.skipped: Counter[str] = Counter()
        self._conducts: list[Conduct] = []
        self._owners: Counter[str] = Counter()
        self._details: dict[str, str] = {}
        self._seconds = array("d")
        self._totals: dict[str, float] = defaultdict(float)
        self._measured: Counter[str] = Counter()

    def add(self, result: Result) -> None:
        self.conversations += 1
        self.findings.update(set(result.checks))
        if result.tester:
            self._conducts.append(result.tester)
        if result.fault or not result.played:
            owner = result.fault.owner if result.fault else NOT_PLAYED
            self._owners[owner] += 1
            self._details.setdefault(owner, result.fault.detail if result.fault else "")
        if not result.played:
            return
        self.played += 1
        self.replies += result.replies
        self.rewritten += result.rewritten
        self.truncated += result.truncated
        self.cut_off_thinking += result.cut_off_thinking
        self.skipped.update(result.skipped)
        for name, value in result.usage:
            if value is not None:
                self._totals[name] += value
                self._measured[name] += 1
        if result.usage.seconds is not None and result.replies:
            self._seconds.append(result.usage.seconds / result.replies)

    def gaps(self) -> tuple[Gap, ...]:
        return tuple(
            Gap(owner=owner, conversations=count, example=self._details[owner])
            for owner, count in sorted(self._owners.items())
        )

    def tester(self) -> TesterFaults | None:
        if not (conducts := self._conducts):
            return None
        lines, voided = sum(one.lines for one in conducts), sum(one.voided for one in conducts)
        asked_again = sum(one.asked_again for one in conducts)
        return TesterFaults(
            conversations=len(conducts),
            voided=voided,
            voided_rate=voided / len(conducts),
            lines=lines,
            asked_again=asked_again,
            fault_rate=asked_again / lines,
            kinds=Counter(slip.kind for one in conducts for slip in one.slips),
        )

    def spending(self) -> Spending:
        tokens = {name: round(total) for name, total in self._totals.items()}
        return Spending(
            replies=self.replies,
            rewritten=self.rewritten,
            truncated=self.truncated,
            cut_off_thinking=self.cut_off_thinking,
            median_seconds=_decile(self._seconds, 5),
            p90_seconds=_decile(self._seconds, 9),
            prompt_tokens=tokens.get("prompt_tokens"),
            completion_tokens=tokens.get("completion_tokens"),
            reasoning_tokens=tokens.get("reasoning_tokens"),
            cost=self._totals.get("cost"),
            unmeasured={
                name: self.played - n
                for name, n in sorted(self._measured.items())
                if name not in ("reasoning_tokens", "writing_seconds")
            },
        )


def model_report(
    store: Store, run: Run, target: Target, name: str, cross_check: CrossCheck
) -> tuple[ModelReport, Source]:
    """The report has only the rubrics that apply. Each result is also added to `cross_check`."""
    source = stored_side(store, run.id, target.label)
    tally, counts, lowest = Tally((), source.scorer), _Counts(), LowestScores()
    commonest, turns, meter = FailureCounter(run.setup.rubrics), Turns(), UsageMeter()
    mistakes = MistakeCounter()
    cases: dict[str, list[JsonObject]] = defaultdict(list)
    for result in store.results(run.id, target.label):
        tally.add(result)
        counts.add(result)
        lowest.add(result)
        commonest.add(result)
        mistakes.add(result)
        turns.add(tally.entry(result).row, result)
        cross_check.add(result)
        if result.played and not result.variant:
            meter.add(result.usage)
        if result.benchmark:
            cases[result.variant].append(result.benchmark)

    plain = tally.plain
    rubrics = _applicable((key, average(column, plain)) for key, column in tally.rubrics.items())
    measures = _applicable((key, average(column, plain)) for key, column in tally.measures.items())
    overall = tally.overall(plain)
    trials = max((e.played + e.unplayed for e in plain), default=0)
    variants = sorted({key.variant for key in tally.entries} - {""})
    settings = target.settings if run.setup.kind == "run" else {}
    accuracy = turns.accuracy(plain)
    source = replace(
        source,
        name=name,
        checks=counts.findings,
        footprint=meter.footprint(target.info),
        turn_accuracy=accuracy.turns if accuracy else Estimate(),
        tally=tally,
    )
    report = ModelReport(
        model=target.label,
        run=run.id,
        name=name,
        **target.info.model_dump(include={"family", "size", "quantisation", "qat"}),
        overall=overall.mean,
        overall_estimate=overall,
        overall_lacks=tuple(sorted(key for key, found in rubrics.items() if not found.n)),
        rubrics=rubrics,
        success_rate=average(tally.succeeded, plain),
        pass_rate=average(tally.passed, plain),
        pass_rate_coerced=average(tally.passed_coerced, plain),
        pass_rate_with_format=average(tally.passed_with_format, plain),
        well_formed=average(tally.well_formed, plain),
        pass_hat_k=_applicable((k, tally.pass_hat(k, plain)) for k in _steps(trials)),
        measures=measures,
        metrics=(*summarise(cases[""]), *_standard_metrics(measures)),
        variants=tuple(_variant(tally, variant, cases[variant]) for variant in variants),
        tags=_tags(tally, plain),
        error_kinds={kind: average(column, plain) for kind, column in tally.error_kinds.items()},
        scenarios=len(plain),
        scenarios_digest=digest_of(
            *sorted(f"{key.suite}/{key.scenario}" for key in tally.entries if not key.variant)
        ),
        conversations=counts.conversations,
        unscored=counts.gaps(),
        findings=dict(sorted(counts.findings.items())),
        skipped_checks=dict(sorted(counts.skipped.items())),
        spending=counts.spending(),
        tester=counts.tester(),
        examples=lowest.examples(store, run),
        protocol=target.protocol,
        sampling=target.adapted_sampling,
        settings={key: value for key, value in settings.items() if value is not None},
        adaptations=target.adaptations,
        info=target.info,
        failures=commonest.failures(),
        mistakes=mistakes.mistakes(store, [judge.label for judge in run.setup.judges]),
        accuracy=accuracy,
        stopped=target.stopped,
    )
    return report, source


def _applicable(estimates: Iterable[tuple[K, Estimate]]) -> dict[K, Estimate]:
    return {key: found for key, found in estimates if found.applies}


def _steps(trials: int) -> list[int]:
    """The values of k for pass^k: all of them up to 5, then doubling, and the last."""
    return [k for k in range(2, trials + 1) if k <= 5 or k.bit_count() == 1 or k == trials]


def _decile(values: Sequence[float], which: int) -> float | None:
    if len(values) < 2:
        return round(values[0], 6) if values else None
    return round(quantiles(values, n=10, method="inclusive")[which - 1], 6)


def _standard_metrics(measures: dict[str, Estimate]) -> list[Metric]:
    return [
        Metric(
            benchmark=STANDARD,
            mode="corrected",
            slice="all",
            name=name,
            value=found.mean,
            n=found.n,
            low=found.low,
            high=found.high,
        )
        for name, found in measures.items()
        if found.mean is not None
    ]


def _variant(tally: Tally, variant: str, cases: Sequence[JsonObject]) -> VariantResult:
    varied = {key: entry for key, entry in tally.entries.items() if key.variant == variant}
    pairs = [
        (entry, plain)
        for key, entry in varied.items()
        if (plain := tally.entries.get(key._replace(variant=""))) and plain.played and entry.played
    ]
    return VariantResult(
        variant=variant,
        scenarios=len(varied),
        left_out=len(varied) - len(pairs),
        pass_rate=_drop(paired([(tally.passed, tally.passed)], pairs)),
        overall=_drop(paired([(column, column) for column in tally.rubrics.values()], pairs)),
        metrics=summarise(cases),
    )


def _drop(gap: Difference | None) -> Drop | None:
    if gap is None:
        return None
    return Drop(
        plain=gap.b,
        varied=gap.a,
        drop=gap.difference,
        low=gap.low,
        high=gap.high,
        n=gap.n,
        upper_bound=gap.upper_bound,
    )


def _tags(tally: Tally, entries: Sequence[ScenarioEntry]) -> dict[str, TagResult]:
    tagged: dict[str, list[ScenarioEntry]] = defaultdict(list)
    for entry in entries:
        for tag in set(entry.tags):
            tagged[tag].append(entry)
    return {
        tag: TagResult(
            pass_rate=average(tally.passed, tagged[tag]), overall=tally.overall(tagged[tag])
        )
        for tag in sorted(tagged)
    }
