"""Asks one judge for the verdicts that a stored run lacks."""

from collections.abc import Collection

from tooljudge.judge.methods.questions.judging import QuestionJudge, is_unsure, judge_by_questions
from tooljudge.judge.methods.verdict import ATTEMPTS, judge_transcript
from tooljudge.judge.prompt.request import shared_text
from tooljudge.judge.prompt.showing import message_bodies
from tooljudge.judge.verdict import Verdict
from tooljudge.rubrics.definitions.rubric import Rubric
from tooljudge.rubrics.rules import assess
from tooljudge.runner.endpoints.base import EndpointError, Model
from tooljudge.runner.endpoints.journalled import Journalled
from tooljudge.runs.ordering import in_cache_order
from tooljudge.runs.scoring import save_verdicts, verdict_keys
from tooljudge.store import Store
from tooljudge.store.reader import Job
from tooljudge.store.records import Judge, Setup


class Judging:
    def __init__(self, store: Store, run: int, setup: Setup, judge: Judge, model: Model) -> None:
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
            if (in_round is None or job.conversation in in_round)
            and store.owed(job.conversation, self.judge.label)
        ]
        return in_cache_order(sorted(jobs, key=tier), self._opening, tier)

    def _opening(self, job: Job) -> str:
        transcript = self._store.transcript(job).as_seen()
        return shared_text(transcript, message_bodies(transcript))

    async def judge_job(self, job: Job, larger: Model | None = None) -> None:
        owed = self._store.owed(job.conversation, self.judge.label)
        rubrics = [rubric for rubric in self._setup.rubrics if rubric.id in owed]
        try:
            verdicts = await self._verdicts(job, rubrics, larger)
        except EndpointError as error:
            gap = Verdict(rubric="", method=self.judge.method, problem=str(error))
            verdicts = [gap.replace(rubric=rubric.id) for rubric in rubrics]
        answers = [answer for verdict in verdicts for answer in verdict.answers]
        self.is_blunt |= bool(answers) and all(answer.yes in (0, 1) for answer in answers)
        if self._setup.larger_judge and not larger and any(map(is_unsure, answers)):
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
        self, job: Job, rubrics: list[Rubric], larger: Model | None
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
        return await judge_by_questions(
            first,
            transcript,
            store.assessment(job.conversation) or assess(transcript),
            rubrics,
            attempts=attempts,
            larger=self._journalled(job, second, larger) if second and larger else None,
        )

    def _journalled(self, job: Job, judge: Judge, model: Model) -> QuestionJudge:
        journal = self._store.judge_journal(self._run, job.conversation, judge)
        return QuestionJudge(Journalled(model, journal, "judge"), judge.thresholds, judge.label)
