"""How far a run's judges can be believed: their audits, and their agreement with others."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from tooljudge.analysis.summary.examples import place_of
from tooljudge.analysis.summary.schema import Dispute, JudgeReport, Judging
from tooljudge.judge.agreement import Pair, agreement, panel_agreement
from tooljudge.judge.audit.result import LabelAudit, Part
from tooljudge.rubrics.assessment import in_rubric_order
from tooljudge.store import Store
from tooljudge.store.records import Judge, Result, Run

MAX_DISPUTES = 20


class CrossCheck:
    """Counts pairs of scores as a run's results stream past."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._judges = run.setup.judges
        self._larger = run.setup.larger_judge
        self._failed = run.setup.failed_judges
        # In earlier releases a score by questions started from the rules' own.
        self._is_independent = all(
            judge.method == "verdict" or judge.trust is not None for judge in self._judges
        )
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
            if score.final is not None:
                self._scores[rubric] += 1
                self._alone[rubric] += score.rules_alone
            if self._is_independent and score.judge is not None and score.rules is not None:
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
                _judge_report(store, judge).replace(
                    against_labels=_label_audit(store, judge, self._run)
                )
                for judge in self._judges
            ),
            failed=self._failed,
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


def _label_audit(store: Store, judge: Judge, run: Run) -> LabelAudit | None:
    """Only one that was made with the thresholds and the prompt that gave the run's scores."""
    audits, in_use = [], dict[Part, dict[str, float]]()
    for audit in reversed(store.label_audits(judge)):
        if audit.thresholds is not None:
            in_use[audit.part] = audit.thresholds
        trust = (judge.trust or {}).get(audit.part)
        is_alike = trust and in_use.get(audit.part, trust.thresholds) == trust.thresholds
        if trust and is_alike and trust.rubrics_digest == audit.rubrics_digest:
            audits.append(audit.replace(disagreements=()))
    return max(reversed(audits), key=lambda audit: audit.run == run.id, default=None)


def _judge_report(store: Store, judge: Judge) -> JudgeReport:
    if judge.is_vouched_for:
        return JudgeReport(
            judge=judge.label, audit=None, method=judge.method, standing="vouched_for"
        )
    audits = [audit.replace(results=()) for audit in store.audits(judge)]
    return JudgeReport(
        judge=judge.label,
        audit=audits[0].replace(logs=next(iter(audits[1:]), None)) if audits else None,
        method=judge.method,
        standing="checked" if judge.trust else "unchecked",
    )
