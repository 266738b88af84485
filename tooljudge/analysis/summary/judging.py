"""How far a run's judges can be believed: their audits, and their agreement with others."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from tooljudge.analysis.summary.examples import place_of
from tooljudge.analysis.summary.schema import Dispute, JudgeReport, Judging
from tooljudge.judge.agreement import Pair, agreement, panel_agreement
from tooljudge.judge.audit.auditor import rubrics_digest
from tooljudge.judge.audit.trust import trust_in
from tooljudge.rubrics.assessment import in_rubric_order
from tooljudge.store import Store
from tooljudge.store.records import Judge, Result, Run, Target

MAX_DISPUTES = 20


class CrossCheck:
    """Counts pairs of scores as a run's results stream past."""

    def __init__(self, run: Run) -> None:
        self._judges = run.setup.judges
        self._larger = run.setup.larger_judge
        # A score by questions starts from the rules' own, so their agreement would mean nothing.
        self._is_independent = all(judge.method == "verdict" for judge in self._judges)
        self._scores: Counter[str] = Counter()
        self._alone: Counter[str] = Counter()
        self._rules: dict[str, Counter[Pair]] = defaultdict(Counter)
        self._panel: dict[str, Counter[tuple[int, ...]]] = defaultdict(Counter)
        self._overrides: dict[str, Counter[Pair]] = defaultdict(Counter)
        self._overridden = self._disputed = 0
        self._widest: list[tuple[float, Dispute]] = []

    def add(self, result: Result) -> None:
        panel = [result.judge_scores.get(judge.label, {}) for judge in self._judges]
        for rubric, score in result.scores.items():
            if not self._is_independent and score.final is not None:
                self._scores[rubric] += 1
                self._alone[rubric] += score.rules_alone
            elif score.judge is not None and score.rules is not None:
                self._rules[rubric][score.judge, score.rules] += 1
                if score.disputed:
                    self._dispute(result, rubric, abs(score.judge - score.rules))
            if len(given := tuple(scores[rubric] for scores in panel if rubric in scores)) > 1:
                self._panel[rubric][given] += 1
            if score.override is not None:
                self._overridden += 1
                for judge, scores in result.judge_scores.items():
                    if rubric in scores:
                        self._overrides[judge][scores[rubric], score.override] += 1

    def _dispute(self, result: Result, rubric: str, gap: float) -> None:
        self._disputed += 1
        if len(self._widest) < MAX_DISPUTES or gap > self._widest[-1][0]:
            dispute = Dispute(place=place_of(result), rubric=rubric, score=result.scores[rubric])
            self._widest.append((gap, dispute))
            self._widest.sort(key=lambda entry: -entry[0])
            del self._widest[MAX_DISPUTES:]

    def judging(self, store: Store) -> Judging:
        return Judging(
            judges=tuple(
                JudgeReport(
                    judge=judge.label,
                    audit=audit.replace(results=()) if (audit := store.audit(judge)) else None,
                    method=judge.method,
                )
                for judge in self._judges
            ),
            larger_judge=self._larger.label if self._larger else None,
            rules_alone={
                key: self._alone[key] / self._scores[key] for key in in_rubric_order(+self._alone)
            },
            against_rules={
                key: agreement(self._rules[key]) for key in in_rubric_order(self._rules)
            },
            panel={key: panel_agreement(self._panel[key]) for key in in_rubric_order(self._panel)},
            overrides=self._overridden,
            against_overrides={
                judge: agreement(self._overrides[judge]) for judge in sorted(self._overrides)
            },
            disputed=self._disputed,
            disputes=tuple(dispute for _, dispute in self._widest),
        )


def prompt_warnings(store: Store, run: Run) -> Iterator[str]:
    """A run that was finished after an upgrade can hold verdicts from two prompt versions."""
    panel = {judge.label for judge in run.setup.judges}
    counts: Counter[str] = Counter()
    for judge, version, count in store.prompt_versions(run.id) if panel else ():
        if judge in panel:
            counts[version] += count
    if len(counts) > 1:
        parts = ", ".join(f"{count:,} by version {one}" for one, count in sorted(counts.items()))
        yield (
            f"The verdicts of run {run.id} mix versions of the judge's prompt ({parts}), "
            "so a difference in scores may be the prompt's. A new run has only the latest."
        )


def judge_warnings(run: Run, judging: Judging) -> Iterator[str]:
    for judge, report in zip(run.setup.judges, judging.judges, strict=True):
        audit, trust = report.audit, trust_in(report.audit)
        if trust.status == "failed":
            yield f"The judge {judge.label} failed its audit. Do not rely on its scores."
        elif trust.status == "outdated":
            yield (
                f"The judge {judge.label} has passed only an easier audit. "
                f"To audit it again: tooljudge audit {judge.label}"
            )
        elif trust.status == "too_few_cases":
            yield f"The audit of the judge {judge.label} was too small to show that it is sound."
        if trust.failed_rubrics and trust.status != "failed":
            failed = ", ".join(trust.failed_rubrics)
            yield f"The judge {judge.label} failed its audit on {failed}. Do not rely on it there."
        if audit and audit.rubrics_digest != rubrics_digest(run.setup.rubrics, judge.method):
            yield f"The judge {judge.label} was audited on other rubric texts than it used here."
        elif audit and audit.calibration != judge.thresholds:
            yield (
                f"The audit of the judge {judge.label} chose other thresholds than it used here. "
                f"To apply them: tooljudge judge {run.id}"
            )
        yield from _self_preference_warnings(judge, run.setup.targets)


def _self_preference_warnings(judge: Judge, targets: Sequence[Target]) -> Iterator[str]:
    own = [
        target
        for target in targets
        if target.info.name == judge.info.name
        or (judge.info.digest and target.info.digest == judge.info.digest)
    ]
    family = (judge.info.family or "").casefold()
    same_family = [t for t in targets if family and (t.info.family or "").casefold() == family]
    if own:
        yield f"The judge {judge.label} is the target itself, and may favour its own replies."
    if labels := ", ".join(target.label for target in same_family if target not in own):
        yield f"The judge {judge.label} is of the same family as {labels}, which it may favour."
