"""Asks a judge about a run's labelled conversations, and sets its word against the labels."""

from collections.abc import Mapping, Sequence

from tooljudge.config.options import Config
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.record import digest_of
from tooljudge.conversations.model.label import Word, word_of_reward
from tooljudge.judge.audit.auditor import rubrics_digest
from tooljudge.judge.audit.labelled import faulted, kappa_of, rates, status_of, tuning_half
from tooljudge.judge.audit.marks import THRESHOLDS
from tooljudge.judge.audit.result import LabelAudit, LabelledCase
from tooljudge.judge.audit.trust import part_of
from tooljudge.judge.causes import charged
from tooljudge.judge.methods.questions.calibration import BLEMISH, AnsweredCase, calibrate
from tooljudge.judge.methods.questions.judging import judge_by_questions
from tooljudge.judge.methods.verdict import judge_transcript
from tooljudge.judge.verdict import Verdict
from tooljudge.rubrics.applicable import rubrics_due
from tooljudge.rubrics.definitions.loader import load_rubrics
from tooljudge.rubrics.definitions.rubric import Rubric
from tooljudge.rubrics.rules import assess
from tooljudge.runner.endpoints.base import EndpointError, Misconfigured
from tooljudge.runner.endpoints.connect import Connections
from tooljudge.runner.endpoints.journalled import Journalled
from tooljudge.runs.due_checks import known_thresholds, last_tuning
from tooljudge.runs.events import Listener, Notice
from tooljudge.runs.judging import question_judge
from tooljudge.runs.methods import form_panel
from tooljudge.runs.resolving import resolve_judges
from tooljudge.runs.workers import MonitoredModel, work_through
from tooljudge.store import Store
from tooljudge.store.records import Judge, Result, Run

_FEWEST_TO_TUNE = 5
"""Of good and of bad conversations, in the half that sets the thresholds."""


async def audit_on_labels(
    store: Store, run_id: int, config: Config, tell: Listener, *, tune: bool
) -> LabelAudit:
    """Of the config's one judge, checked or not. The run's scores stay as they are."""
    run = store.run(run_id)
    results, words = _labelled(store, run, config)
    rubrics = load_rubrics(config.rubrics) if config.rubrics else run.setup.rubrics
    part = part_of(store.scenario(results[0].scenario_digest))
    half = _half(results, words, config) if tune else set()
    if tune:
        config = config.replace(judge_method="questions")
    async with Connections() as opened:
        judges = await resolve_judges(config.judges, config, opened)
        if len(judges) != 1:
            raise InputError(f"{len(judges)} models were named", "Audit one at a time.")
        store.create()
        asked = config.replace(escalate_to=None)
        panel = await form_panel(store, judges, asked, rubrics, opened, stored=run.setup)
        judge = panel.judges[0]
        tell(Notice("Judge method: questions, which has thresholds." if tune else panel.notices[0]))
        asking = _Asking(store, run, judge, MonitoredModel(opened, judge, tell), rubrics, config)
        tuning = [one for one in results if one.id in half]
        chosen = await _tuned(asking, tuning, words, tell) if tune else None
        rest = [one for one in results if one.id not in half]
        if chosen is None and (earlier := last_tuning(store, judge, part, asking.digest)):
            # Logs that set the thresholds would flatter them.
            half = set(earlier.tuned_on)
            rest = [one for one in rest if one.id not in half]
        given = await asking.about(rest, chosen, tell)
    cases = [_case(store, one, words[one.id], given[one.id]) for one in rest]
    caught, alarms = rates(cases)
    caught_with_rules, alarms_with_rules = rates(cases, with_rules=True)
    unscored = sum(one.judge_failed is None for one in cases)
    is_readable = unscored <= THRESHOLDS.max_unscored * len(cases)
    status = status_of(caught, alarms) if is_readable else "failed"
    audit = LabelAudit(
        judge=judge.label,
        run=run.id,
        part=part,
        method=judge.method,
        rubrics_digest=asking.digest,
        trusted=status == "passed",
        status=status,
        cases=len(cases),
        rewards=sum(one.label is None for one in rest),
        unscored=unscored,
        caught=caught,
        false_alarms=alarms,
        kappa=kappa_of(cases),
        caught_with_rules=caught_with_rules,
        false_alarms_with_rules=alarms_with_rules,
        disagreements=tuple(one for one in cases if one.judge_failed != (one.label == "bad")),
        thresholds=chosen,
        tuned_on=tuple(sorted(half.intersection(words))),
    )
    store.save_label_audit(judge, audit)
    return audit


def _labelled(store: Store, run: Run, config: Config) -> tuple[list[Result], dict[int, Word]]:
    facts, results, words = store.log_facts(run.id), [], {}
    for one in (result for result in store.results(run.id) if result.played):
        if word := one.label or word_of_reward(facts[one.id].reward):
            results.append(one)
            words[one.id] = word
    if not results:
        fix = "Give some with `tooljudge label ID good|bad`, or with `tooljudge label FILE.csv`."
        raise InputError(f"run {run.id} has no labels or rewards", fix)
    if config.limit:
        results.sort(key=lambda one: digest_of(str(config.seed), str(one.id)))
        good, bad = ([one for one in results if words[one.id] == w] for w in ("good", "bad"))
        ranks = {one.id: rank for group in (good, bad) for rank, one in enumerate(group)}
        sample = sorted(results, key=lambda one: ranks[one.id])[: config.limit]
        results = sorted(sample, key=lambda one: one.id)
    return results, words


def _half(results: Sequence[Result], words: Mapping[int, Word], config: Config) -> set[int]:
    if config.judge_method == "verdict":
        problem = "a verdict has no probability, so --tune has no threshold to set"
        raise InputError(problem, "Use --judge-method questions.")
    bad = {one.id for one in results if words[one.id] == "bad"}
    half = tuning_half({one.id: one.cluster for one in results}, bad, config.seed)
    if min(len(half & bad), len(half - bad)) < _FEWEST_TO_TUNE:
        raise InputError(
            f"{len(results) - len(bad)} good and {len(bad)} bad conversations are too few to tune",
            f"Label at least {2 * _FEWEST_TO_TUNE} of each, on different tasks.",
        )
    return half


async def _tuned(
    asking: "_Asking", results: Sequence[Result], words: Mapping[int, Word], tell: Listener
) -> dict[str, float]:
    async def fitted(thresholds: Mapping[str, float]) -> dict[str, float]:
        given = await asking.about(results, thresholds, tell)
        return calibrate(
            [
                AnsweredCase(words[id] == "bad", [a for one in said for a in one.answers])
                for id, said in sorted(given.items())
                if all(one.score is not None for one in said)
            ]
        )

    chosen = {name: value for name, value in (await fitted({})).items() if name != BLEMISH}
    # Only a no is followed by the question whether it is a blemish, and there are other noes now.
    again = await fitted(chosen)
    return chosen | ({BLEMISH: again[BLEMISH]} if BLEMISH in again else {})


def _case(store: Store, result: Result, word: Word, verdicts: Sequence[Verdict]) -> LabelledCase:
    failing = faulted(verdicts)
    gap = next((one for one in verdicts if one.score is None), None)
    label = store.label(result.id) if result.label else None
    reason = gap.problem if gap else ""
    if failing:
        mistake = charged(store.conversation(result).transcript, failing[0])
        place = "" if mistake.message is None else f"Message {mistake.message}: "
        reason = place + mistake.reason
    return LabelledCase(
        conversation=result.id,
        scenario=result.scenario,
        label=word,
        note=label.note if label else "",
        judge_failed=True if failing else None if gap else False,
        reason=reason,
        rules_failed=result.provably_failed,
    )


class _Asking:
    """Its replies go to the run's journal, so that neither it nor `judge` pays for one twice."""

    def __init__(
        self,
        store: Store,
        run: Run,
        judge: Judge,
        model: MonitoredModel,
        rubrics: Sequence[Rubric],
        config: Config,
    ) -> None:
        self._store, self._run, self._judge, self._model = store, run, judge, model
        self._rubrics, self._attempts = rubrics, config.judge_attempts
        self.digest = rubrics_digest(rubrics, judge.method)
        own = {(one.label, one.identity, one.method) for one in run.setup.judges}
        is_own = (judge.label, judge.identity, "verdict") in own and judge.method == "verdict"
        self._has_verdicts = is_own and tuple(rubrics) == run.setup.rubrics

    async def about(
        self, results: Sequence[Result], thresholds: Mapping[str, float] | None, tell: Listener
    ) -> dict[int, list[Verdict]]:
        """Without `thresholds`, those apply which a run would use. Raises EndpointError."""
        given: dict[int, list[Verdict]] = {}
        failures: list[EndpointError] = []

        async def ask(result: Result) -> None:
            try:
                given[result.id] = await self._verdicts(result, thresholds)
            except EndpointError as error:
                failures.append(error)
                given[result.id] = [Verdict(rubric="", problem=str(error))]

        await work_through(f"audit {self._judge.label}", results, self._model, ask, tell)
        if isinstance(lost := self._model.lost, Misconfigured):
            raise InputError(str(lost))
        if lost or len(failures) > THRESHOLDS.max_unscored * len(results):
            raise lost or failures[0]
        return given

    async def _verdicts(
        self, result: Result, thresholds: Mapping[str, float] | None
    ) -> list[Verdict]:
        store, judge = self._store, self._judge
        conversation = store.conversation(result)
        transcript = conversation.transcript.as_seen()
        assessment = conversation.assessment or assess(transcript)
        due = rubrics_due(self._rubrics, assessment.rubrics, transcript.scenario)
        rubrics = [one for one in self._rubrics if one.id in due]
        stored = conversation.verdicts.get(judge.label, {}) if self._has_verdicts else {}
        if all(key in stored and stored[key].score is not None for key in due):
            return [stored[key] for key in due]
        journal = store.judge_journal(self._run.id, result.id, judge)
        model = Journalled(self._model, journal, "judge")
        if judge.method == "verdict":
            verdicts = await judge_transcript(model, transcript, rubrics, attempts=self._attempts)
        else:
            if thresholds is None:
                part = part_of(transcript.scenario)
                thresholds = known_thresholds(store, judge, part, self.digest)
            asked = question_judge(judge, model, self._model.endpoint.concurrency, thresholds)
            verdicts = await judge_by_questions(
                asked, transcript, assessment, rubrics, attempts=self._attempts
            )
        if any(one.score is None for one in verdicts):
            journal.forget()
        return verdicts
