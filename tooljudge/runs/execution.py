"""Plays and judges whatever a stored run lacks. A new run is one that lacks everything."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.model.message import Message
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.model.transcript import Fault, Protocol, Transcript
from tooljudge.conversations.worlds.live import LiveWorlds
from tooljudge.judge.methods.verdict import estimate_tokens
from tooljudge.rubrics.benchmarks.registry import call_matcher, has_failed, open_world
from tooljudge.rubrics.rules import assess
from tooljudge.runner.endpoints.backends.agent.endpoint import Agent
from tooljudge.runner.endpoints.backends.identity import LLAMA_SERVER, OLLAMA
from tooljudge.runner.endpoints.base import (
    Adaptation,
    Endpoint,
    EndpointError,
    ModelInfo,
    NoNativeTools,
)
from tooljudge.runner.endpoints.connect import Connections
from tooljudge.runner.endpoints.journalled import Journalled
from tooljudge.runner.play import PlayOptions, play
from tooljudge.runner.tester import Tester
from tooljudge.runs.builds import BuildWatch
from tooljudge.runs.events import Event, Listener, Notice, Progress
from tooljudge.runs.forecast import size_of
from tooljudge.runs.judging import Judging
from tooljudge.runs.ordering import in_cache_order, opening_text
from tooljudge.runs.pace import Stopwatch, task_of
from tooljudge.runs.schedule import M, is_same_model, judging_order, lanes, playing_order
from tooljudge.runs.scoring import save_transcript, void_row
from tooljudge.runs.setup_signs import SIGNS_BEFORE_STOPPING, TemplateWatch
from tooljudge.runs.shared_replies import ModelFor, sharing_replies
from tooljudge.runs.waits import Waits
from tooljudge.runs.workers import MonitoredModel, together, work_through
from tooljudge.store import Store
from tooljudge.store.reader import Job
from tooljudge.store.records import Judge, Setup, Stop, Target

Do = Callable[[Job], Awaitable[None]]
SECONDS_BETWEEN_PROGRESS_SAVES = 0.5
_BLUNT = "The server of {} gives no logprobs, so no answer counts as unsure."


class Execution:
    def __init__(
        self,
        store: Store,
        run: int,
        setup: Setup,
        connections: Connections,
        tell: Listener,
        worlds: LiveWorlds | None = None,
    ) -> None:
        self.setup = setup
        self.losses: list[EndpointError] = []
        """Why targets had to be given up."""
        self.only: Collection[int] | None = None
        """The conversations of the present round, in a run that has rounds."""
        self.waits = Waits()
        self._given_up: set[str] = set()
        self._stopwatch = Stopwatch(setup.paces, store.paces())
        self._store = store
        self._run = run
        self._connections = connections
        self._tell = tell
        self._tester: Tester | None = None
        self._tester_model: MonitoredModel | None = None
        self._watched: list[MonitoredModel] = []
        self._noted: set[str] = set()
        self._judges_context = 0
        self._worlds = worlds if setup.executes_tools else None
        self._moving: dict[int, tuple[Job, Target, tuple[Message, ...]]] = {}

    def stop(self, label: str, stop: Stop, conversations: Sequence[int]) -> None:
        """Marks a target as stopped early, and sets aside what it will not play."""
        stop = stop.replace(set_aside=len(conversations))
        with self._store.transaction():
            self._store.set_aside(conversations)
            self._revise_target(label, stopped=stop)
        self._tell(Notice(f"Stopped {label}: {stop.why}."))

    def _revise(self, **changes: object) -> None:
        self.setup = self.setup.replace(**changes)
        self._store.save_setup(self._run, self.setup)

    def _revise_target(self, label: str, **changes: object) -> Target:
        targets = [t.replace(**changes) if t.label == label else t for t in self.setup.targets]
        self._revise(targets=tuple(targets))
        return next(target for target in targets if target.label == label)

    def _count_what_is_left(self) -> None:
        counts, left = self._store.counts(self._run), self._stopwatch.left
        for label, one in counts.items():
            left[label] = 0 if label in self._given_up else one.planned - one.played
        for judge in self.setup.judges:
            unplayed = sum(left[label] for label in counts)
            left[task_of(judge)] = unplayed + sum(
                one.played - one.scored for one in counts.values()
            )

    async def _timed(
        self, who: Judge | Target, jobs: list[Job], model: MonitoredModel, do: Do
    ) -> list[Job]:
        """Does the present round's jobs. Returns those never started because the model was lost."""
        watch = self._stopwatch

        def tell(event: Event) -> None:
            if isinstance(event, Progress):
                watch.tick(who, done=event.done, is_answered=model.has_answered)
                seconds, unmeasured = watch.time_left(self.setup)
                event = replace(event, seconds_left=seconds, unmeasured=unmeasured)
            self._tell(event)

        try:
            return await work_through(task_of(who), jobs, model, do, tell)
        finally:
            if watch.measured != self.setup.paces:
                self._revise(paces=dict(watch.measured))

    def _in_round(self, jobs: list[Job]) -> list[Job]:
        return [job for job in jobs if self.only is None or job.conversation in self.only]

    def is_round_decided(self, targets: Sequence[Target]) -> bool:
        """Whether all that the round still lacks is verdicts that cannot change the ranking."""
        store, run = self._store, self._run
        unplayed = [job for target in targets for job in store.unplayed(run, target.label)]
        decisive = [job for job in store.unjudged(run) if job.is_decisive]
        return all(job.failed_before for job in self._in_round(unplayed + decisive))

    def _opening(self, digest: str, protocol: Protocol) -> str:
        return opening_text(self._store.scenario(digest), protocol, self.setup.template)

    def _endpoint(self, model: Judge | Target) -> Endpoint:
        return self._connections.endpoint(model.spec, model.servers)

    def _in_role(self, model: Judge | Target, *, testing: bool = False) -> MonitoredModel:
        def keep(adaptation: Adaptation) -> None:
            def revised(one: M) -> M:
                is_it = type(one) is type(model) and one.label == model.label
                return one.replace(adaptations=(*one.adaptations, adaptation)) if is_it else one

            setup = self.setup
            if testing and setup.tester_model:
                self._revise(tester_model=revised(setup.tester_model))
            else:
                targets, judges = map(revised, setup.targets), map(revised, setup.judges)
                larger = setup.larger_judge and revised(setup.larger_judge)
                self._revise(targets=tuple(targets), judges=tuple(judges), larger_judge=larger)

        return MonitoredModel(self._connections, model, self._tell, keep)

    async def _watch(self, model: Judge | Target) -> MonitoredModel:
        """Checks the server first after an outage, or each model would wait through its retries."""
        watched = self._in_role(model)
        if any(earlier.outages for earlier in self._watched):
            try:
                await watched.endpoint.describe()
            except InputError as error:
                watched.lost = EndpointError(error.problem, outage=True)
        self._watched.append(watched)
        return watched

    def reserve_context(self, scenarios: Iterable[Scenario], targets: Sequence[Target]) -> None:
        """Changing a context reloads the model, so each is sized for the longest conversation."""
        setup, longest, judged = self.setup, 0, 0
        replies = []
        for scenario in scenarios:
            size = size_of(scenario)
            replies.append(size.replies)
            longest = max(longest, size.longest_prompt)
            if any(judge.method == "verdict" for judge in setup.judges):
                judged = max(judged, estimate_tokens(scenario, setup.rubrics))
        self._stopwatch.replies_each = sum(replies) / len(replies) if any(replies) else 1
        for target in targets:
            # Room for one overlong reply in the history, beside the one being written.
            self._endpoint(target).reserve(longest + 2 * target.sampling.max_tokens)
        # A target that also judges must play at the others' context, or it would look larger.
        self._judges_context = judged
        if setup.tester_model and targets:
            self._endpoint(setup.tester_model).reserve(longest)

    async def play(self, targets: Sequence[Target]) -> None:
        self._count_what_is_left()
        # An earlier round may have changed a target's settings.
        now = {target.label: target for target in self.setup.targets}
        targets = [now[target.label] for target in targets if target.label not in self._given_up]
        if (tester := self.setup.tester_model) and targets:
            self._tester_model = self._in_role(tester, testing=True)
            protocol: Protocol = "prompted" if tester.info.tools is False else "native"
            journal = self._store.tester_journal(self._run)
            self._tester = Tester(self._tester_model, journal, protocol)
        finished = asyncio.Event()
        ordered = lanes(playing_order(targets, self.setup.judges))

        async def play_all() -> None:
            await together(self._play_lane(lane) for lane in ordered)
            finished.set()

        await together([play_all(), self._publish_progress(finished)])

    async def _play_lane(self, lane: list[Target]) -> None:
        for position, target in enumerate(lane):
            await self._play_target(target)
            needed = [*lane[position + 1 :], *self.setup.judges, self.setup.tester_model]
            # Keep a target loaded if it has its server to itself, as the next round needs it.
            if self.only is not None and len(lane) == 1 and not self.setup.judges:
                continue
            if not any(model and is_same_model(target, model) for model in needed):
                await self._endpoint(target).release()

    async def _play_target(self, target: Target) -> None:
        model = await self._watch(target)
        jobs = in_cache_order(
            self._in_round(self._store.unplayed(self._run, target.label)),
            lambda job: self._opening(job.scenario, target.protocol),
            lambda job: job.failed_before,
        )
        model_for = sharing_replies(model) if "flaky" in self.setup.variants else lambda *_: model
        self._store.forget_verdicts(job.conversation for job in jobs)
        template = TemplateWatch(target)
        build = BuildWatch(target, self._connections)
        do = partial(self._play_job, target, model, model_for, build, template)
        left = await self._timed(target, jobs, model, do)
        if isinstance(model.lost, NoNativeTools) and self._may_be_prompted(target):
            # If a server publishes nothing about its models, only a request shows this.
            self._tell(Notice(f"{target.label} has no native tools, so it plays prompted."))
            await self._play_target(self._revise_target(target.label, protocol="prompted"))
            return
        if template.signs and (broken := template.fault(self._store, self._run)):
            void_row(self._store, self._run, self.setup, target.label, broken)
            model.lost = EndpointError(broken.detail)
        if model.lost:
            self.losses.append(model.lost)
            self._given_up.add(target.label)
            fault = Fault(owner="server", detail=str(model.lost))
            self._store.save_fault((job.conversation for job in left), fault)
            self._tell(Notice(f"Gave up on {target.label}: {model.lost}"))
        elif jobs:
            await self._note_load(target)
        if self._tester_model and (loss := self._tester_model.lost):
            self._tell(Notice(f"Gave up on the tester for {target.label}: {loss}"))
            self._tester_model.try_again()

    def _may_be_prompted(self, target: Target) -> bool:
        """A row never mixes protocols, so it must not have been given native tools already."""
        if "protocol" not in target.automatic or target.protocol != "native":
            return False
        played = (one for one in self._store.results(self._run, target.label) if one.played)
        return not any(self._store.scenario(one.scenario_digest).tools for one in played)

    async def _play_job(
        self,
        target: Target,
        model: MonitoredModel,
        model_for: ModelFor,
        build: BuildWatch,
        template: TemplateWatch,
        job: Job,
    ) -> None:
        journal = self._store.play_journal(self._run, job.conversation)
        sampling = target.sampling
        if sampling.seed is not None:
            sampling = sampling.replace(seed=sampling.seed + job.trial - 1)

        def follow(messages: Sequence[Message]) -> None:
            self._moving.pop(job.conversation, None)
            self._moving[job.conversation] = (job, target, tuple(messages))

        scenario = self._store.scenario(job.scenario)
        options = PlayOptions(
            protocol=target.protocol,
            sampling=sampling,
            template=self.setup.template,
            tester=self._tester,
            worlds=LiveWorlds(open_world) if scenario.harness else self._worlds,
            journal=journal,
            call_matcher=call_matcher(scenario),
            affinity=str(job.conversation),
            on_message=follow,
            has_failed=None if self.only is None else has_failed,
        )
        # An agent's state is its own, so its replies cannot be replayed from a journal.
        own = self._endpoint(target)
        journalled = Journalled(model_for(scenario, job.trial), journal, "target")
        self.waits.begin(job.conversation, target.label)
        transcript = await play(scenario, own if isinstance(own, Agent) else journalled, options)
        self.waits.end(job.conversation, is_finished=transcript.fault is None)
        self._moving.pop(job.conversation, None)
        if change := await build.change():
            # Either build may have written these replies, so none of them is kept.
            model.lost = change
            journal.forget()
            self._store.save_fault([job.conversation], Fault(owner="server", detail=str(change)))
            return
        # Record this at once, so that a run which is cut short still has its memory use.
        if target.info.server in (OLLAMA, LLAMA_SERVER) and target.label not in self._noted:
            self._noted.add(target.label)
            template.read(await self._note_load(target))
        # A benchmark regroups the cases of one dialogue by their trial number.
        transcript = transcript.replace(trial=job.trial)
        assessment = assess(transcript)
        if not assessment.passed and (cut := template.cut_off(transcript)):
            transcript, assessment = cut, assess(cut)
        save_transcript(
            self._store, self._run, self.setup, job.conversation, transcript, assessment
        )
        is_sign = template.note(transcript, assessment.passed)
        if (
            is_sign
            and template.signs == SIGNS_BEFORE_STOPPING
            and (broken := template.fault(self._store, self._run))
        ):
            model.lost = EndpointError(broken.detail)

    async def _publish_progress(self, finished: asyncio.Event) -> None:
        """Stores the conversation that moved last, so that another process can watch."""
        shown = None
        while not finished.is_set():
            if self._moving:
                job, target, messages = next(reversed(self._moving.values()))
                if shown != (job.conversation, len(messages)):
                    shown = (job.conversation, len(messages))
                    scenario = self._store.scenario(job.scenario)
                    protocol = scenario.prompt.syntax if scenario.prompt else target.protocol
                    so_far = Transcript(scenario=scenario, protocol=protocol, messages=messages)
                    self._store.save_progress(self._run, job.conversation, so_far)
            with suppress(TimeoutError):
                await asyncio.wait_for(finished.wait(), SECONDS_BETWEEN_PROGRESS_SAVES)

    async def _note_load(self, target: Target) -> ModelInfo:
        """Records what a server tells of a model only once it has loaded it."""
        with suppress(InputError):
            found = await self._endpoint(target).describe()
            earlier = next(one.info for one in self.setup.targets if one.label == target.label)
            return self._revise_target(target.label, info=earlier.once_loaded(found)).info
        return target.info

    async def judge(self, judges: Sequence[Judge]) -> None:
        judgings: list[Judging] = []
        self._count_what_is_left()

        async def judge_lane(lane: list[Judge]) -> None:
            for judge in lane:
                self._endpoint(judge).reserve(self._judges_context)
                model = await self._watch(judge)
                judgings.append(
                    judging := Judging(self._store, self._run, self.setup, judge, model)
                )
                await self._work(judge, model, judging.waiting(self.only), judging.judge_job)

        await together(map(judge_lane, lanes(judging_order(judges, self.setup.targets))))
        if larger := self.setup.larger_judge:
            for judging in judgings:
                if judging.is_blunt:
                    self._tell(Notice(_BLUNT.format(judging.judge.label)))
                model = await self._watch(larger)
                await self._work(
                    larger, model, judging.unsure, partial(judging.judge_job, larger=model)
                )

    async def _work(self, judge: Judge, model: MonitoredModel, jobs: list[Job], do: Do) -> None:
        left = await self._timed(judge, jobs, model, do)
        if model.lost:
            fault = Fault(owner="judge", detail=f"{judge.label}: {model.lost}")
            self._store.save_fault((job.conversation for job in left), fault)
            self._tell(Notice(f"Gave up on the judge {judge.label}: {model.lost}"))
        await self._endpoint(judge).release()
