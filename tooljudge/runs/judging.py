"""Asks one judge for the verdicts that a stored run lacks."""

from collections.abc import Collection, Mapping
from functools import partial

from tooljudge.judge.methods.questions.judging import QuestionJudge, is_unsure, judge_by_questions
from tooljudge.judge.methods.questions.reading import shared_prefix
from tooljudge.judge.methods.verdict import ATTEMPTS, judge_transcript
from tooljudge.judge.prompt.request import shared_text
from tooljudge.judge.prompt.showing import message_bodies
from tooljudge.judge.verdict import Verdict
from tooljudge.rubrics.definitions.rubric import Rubric
from tooljudge.rubrics.rules import assess
from tooljudge.runner.endpoints.backends.identity import OLLAMA
from tooljudge.runner.endpoints.base import EndpointError, Model
from tooljudge.runner.endpoints.journalled import Journalled
from tooljudge.runs.ordering import in_cache_order
from tooljudge.runs.scoring import save_verdicts, verdict_keys
from tooljudge.runs.workers import MonitoredModel
from tooljudge.store import Store
from tooljudge.store.reader import Job
from tooljudge.store.records import Judge, Setup


class Judging:
    def __init__(
        self, store: Store, run: int, setup: Setup, judge: Judge, model: MonitoredModel
    ) -> None:
        self.unsure: list[Job] = []
        """The jobs that wait for the larger judge, so that each model is loaded once."""
        self.is_blunt = False
        """Whether an answer came without a probability."""
        self._store = store
        self._run = run
        self._setup = setup
        self.judge = judge
        self._model = model
        self._keys = verdict_keys(setup)

    def waiting(self, in_round: Collection[int] | None) -> list[Job]:
        """A round may be cut short, so there the verdicts that bear on the ranking come first."""
        store = self._store

        def tier(job: Job) -> tuple[bool, bool]:
            return job.failed_before, in_round is not None and not job.is_decisive

        jobs = [
            job
            for job in store.unjudged(self._run)
            if (in_round is None or job.conversation in in_round) and self._owed(job)
        ]
        return in_cache_order(sorted(jobs, key=tier), self._opening, tier)

    def _opening(self, job: Job) -> str:
        transcript = self._store.transcript(job).as_seen()
        bodies = message_bodies(transcript)
        if self.judge.method == "verdict":
            return shared_text(transcript, bodies)
        return "\n".join([shared_prefix(transcript), *bodies])

    def _owed(self, job: Job) -> list[Rubric]:
        owed = self._store.owed(job.conversation, self.judge.label)
        return [one for one in self._earned(job, self.judge) if one.id in owed]

    def _earned(self, job: Job, judge: Judge | None) -> list[Rubric]:
        """No model time is spent on a word that would not count."""
        trust = judge and judge.trust_on(self._store.scenario(job.scenario))
        return [rubric for rubric in self._setup.rubrics if trust and trust.covers(rubric.id)]

    async def judge_job(self, job: Job, larger: MonitoredModel | None = None) -> None:
        rubrics = self._owed(job)
        try:
            verdicts = await self._verdicts(job, rubrics, larger)
        except EndpointError as error:
            gap = Verdict(rubric="", method=self.judge.method, problem=str(error))
            verdicts = [gap.replace(rubric=rubric.id) for rubric in rubrics]
        answers = [answer for verdict in verdicts for answer in verdict.answers]
        self.is_blunt |= bool(answers) and all(answer.yes in (0, 1) for answer in answers)
        passed_on = {rubric.id for rubric in self._earned(job, self._setup.larger_judge)}
        doubts = (one for each in verdicts if each.rubric in passed_on for one in each.answers)
        if not larger and any(map(is_unsure, doubts)):
            self.unsure.append(job)
        else:
            save_verdicts(
                self._store,
                self._run,
                self._setup,
                job.conversation,
                self.judge,
                verdicts,
                self._keys,
            )

    async def _verdicts(
        self, job: Job, rubrics: list[Rubric], larger: MonitoredModel | None
    ) -> list[Verdict]:
        store, judge, second = self._store, self.judge, self._setup.larger_judge
        transcript = store.transcript(job).as_seen()
        attempts = self._setup.config.get("judge_attempts", ATTEMPTS)
        first = self._journalled(job, judge, self._model)
        if judge.method == "verdict":
            earlier = store.verdicts(job.conversation).get(judge.label)
            return await judge_transcript(
                first.model, transcript, rubrics, attempts=attempts, earlier=earlier
            )
        assessment = store.assessment(job.conversation) or assess(transcript)
        ask = partial(judge_by_questions, first, transcript, assessment, attempts=attempts)
        if not (second and larger):
            return await ask(rubrics)
        earned = self._earned(job, second)
        passed_on = [rubric for rubric in rubrics if rubric in earned]
        return [
            *await ask([rubric for rubric in rubrics if rubric not in earned]),
            *await ask(passed_on, larger=self._journalled(job, second, larger)),
        ]

    def _journalled(self, job: Job, judge: Judge, model: MonitoredModel) -> QuestionJudge:
        journal = self._store.judge_journal(self._run, job.conversation, judge)
        trust = judge.trust_on(self._store.scenario(job.scenario))
        asked, concurrency = Journalled(model, journal, "judge"), model.endpoint.concurrency
        return question_judge(judge, asked, concurrency, trust.thresholds if trust else {})


def question_judge(
    judge: Judge, model: Model, concurrency: int, thresholds: Mapping[str, float]
) -> QuestionJudge:
    # Ollama is told how much context a request needs, so only the model's own limit binds.
    context = judge.info.max_context if judge.info.server == OLLAMA else judge.info.context
    return QuestionJudge(model, thresholds, judge.label, context, concurrency)
