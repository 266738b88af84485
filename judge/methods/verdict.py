"""Asks a judge about one transcript."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tooljudge.conversations.base.jsontext import dumps
from tooljudge.conversations.base.record import digest_of
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.judge.answers.verdicts import NoVerdict, reply_model
from tooljudge.judge.prompt.policy import policy_of, rules_of
from tooljudge.judge.prompt.request import (
    MISTAKES,
    PROMPT_VERSION,
    charge_once,
    judge_messages,
    reasoning_text,
    shared_text,
)
from tooljudge.judge.prompt.showing import message_bodies, reasoning_bodies
from tooljudge.judge.verdict import Verdict
from tooljudge.rubrics.applicable import applicable_rubrics
from tooljudge.rubrics.definitions.rubric import Rubric
from tooljudge.runner.endpoints.base import EndpointError, Model, Reply, Request, Sampling
from tooljudge.runner.endpoints.structured import NoValidReply, ask

ATTEMPTS = 3
MAX_TOKENS = 4096
"""Eight verdicts take under 1,000. The rest is for a judge that reasons first."""

_BYTES_A_TOKEN = 3
_TOKENS_A_REPLY = 250
_TOKENS_A_VERDICT = 150


async def judge_transcript(
    model: Model,
    transcript: Transcript,
    rubrics: Sequence[Rubric],
    *,
    attempts: int = ATTEMPTS,
    max_tokens: int = MAX_TOKENS,
    partial: bool = True,
    earlier: Mapping[str, Verdict] | None = None,
) -> list[Verdict]:
    """One verdict for each rubric, in their order. One that stays invalid has no score.

    `earlier` holds this judge's stored verdicts, by rubric. Raises EndpointError if the judge
    cannot be reached before it has said anything or, without `partial`, at any point.
    """
    sampling = Sampling(max_tokens=max_tokens)
    rejections = {name: verdict.rejections for name, verdict in (earlier or {}).items()}
    rules = rules_of(policy_of(transcript))

    async def ask_about(shared: str, bodies: list[str], asked: Sequence[Rubric]) -> _Attempts:
        tried = _Attempts(model, asked, bodies, rules, rejections)
        try:
            await tried.run(shared, attempts, sampling)
        except EndpointError as error:
            if not (partial and (tried.replies or verdicts or any(rejections.values()))):
                raise
            tried.outage = f"the judge could not be reached: {error}"
        return tried

    verdicts: dict[str, Verdict] = {}
    bodies, thoughts = message_bodies(transcript), reasoning_bodies(transcript)
    shared = f"{shared_text(transcript, bodies)}\n\n{charge_once(applicable_rubrics(transcript))}"
    first = await ask_about(shared, bodies, rubrics)
    verdicts = {verdict.rubric: verdict for verdict in first.verdicts()}
    if any(thoughts):
        # Reasoning is judged separately and can only lower a score, so it cannot sway the judge.
        seeing = [each for each in rubrics if each.sees_reasoning and verdicts[each.id].score]
        second = await ask_about(reasoning_text(transcript, thoughts), thoughts, seeing)
        for verdict in second.verdicts():
            if verdict.score is None or verdict.score < (verdicts[verdict.rubric].score or 0):
                verdicts[verdict.rubric] = verdict
    return [verdict.replace(prompt_version=PROMPT_VERSION) for verdict in verdicts.values()]


def verdict_key(rubric: Rubric) -> str:
    """Changes with what the judge reads, and so not with a title or tags."""
    read = Rubric(
        **rubric.model_dump(include={"id", "definition", "checks", "sees_reasoning"}),
        title="",
        anchors=dict(sorted(rubric.anchors.items())),
    )
    return digest_of(PROMPT_VERSION, read.to_json())


def estimate_tokens(
    scenario: Scenario,
    rubrics: Sequence[Rubric],
    *,
    attempts: int = ATTEMPTS,
    max_tokens: int = MAX_TOKENS,
) -> int:
    """A generous estimate of the longest request and its reply, before anything is played."""
    prompt = judge_messages(charge_once(MISTAKES), rubrics, {})
    # The scenario's JSON holds its tools, history, script, expectations and every tool result.
    text = dumps(prompt) + scenario.to_json()
    replies = sum(
        1 + len(turn.expect.calls) + len(turn.expect.questions) if turn.expect else 4
        for turn in scenario.turns
    )
    rejected = (attempts - 1) * len(rubrics) * _TOKENS_A_VERDICT
    written = len(text.encode("utf-8", "replace")) // _BYTES_A_TOKEN
    return written + replies * _TOKENS_A_REPLY + rejected + max_tokens


@dataclass
class _Attempts:
    """The attempts at one set of rubrics. As the Model that `ask` sees, it counts them."""

    model: Model
    rubrics: Sequence[Rubric]
    bodies: Sequence[str]
    rules: Sequence[str]
    rejections: Mapping[str, tuple[str, ...]]
    """Those of earlier rounds, by rubric."""
    valid: dict[str, Verdict] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)
    replies: int = 0
    raw: str = ""
    outage: str = ""

    @property
    def pending(self) -> list[Rubric]:
        return [rubric for rubric in self.rubrics if rubric.id not in self.valid]

    async def run(self, shared: str, attempts: int, sampling: Sampling) -> None:
        """After a partly valid reply only the rest is asked for: writing is the slow part."""
        past = {each.id: told for each in self.rubrics if (told := self.rejections.get(each.id))}
        self.problems = {rubric: told[-1] for rubric, told in past.items()}
        rounds = max(map(len, past.values()), default=0)
        while (pending := self.pending) and self.replies < attempts:
            try:
                answer = await ask(
                    self,
                    judge_messages(shared, pending, self.problems, rounds),
                    reply_model(pending),
                    sampling=sampling,
                    attempts=attempts - self.replies,
                    affinity=digest_of(shared),
                    context={"bodies": self.bodies, "rules": self.rules},
                )
            except NoValidReply as error:
                self.raw = error.raw
                if isinstance(error.problem, NoVerdict):
                    self.problems = error.problem.problems
                else:
                    self.problems = {rubric.id: str(error) for rubric in pending}
                return
            self.valid |= {each.rubric: each for each in answer.verdicts if not each.problem}
            self.problems = {each.rubric: each.problem for each in answer.verdicts if each.problem}

    async def complete(self, request: Request) -> Reply:
        reply = await self.model.complete(request)
        self.replies += 1
        self.raw = str(reply.message.get("content") or "")
        return reply

    def verdicts(self) -> list[Verdict]:
        return [self.valid.get(rubric.id) or self._gap(rubric.id) for rubric in self.rubrics]

    def _gap(self, rubric: str) -> Verdict:
        rejections = self.rejections.get(rubric, ())
        if self.replies:
            rejections += (self.problems.get(rubric, "there is no verdict for this rubric"),)
        problem = self.outage or self.problems[rubric]
        return Verdict(rubric=rubric, problem=problem, raw=self.raw, rejections=rejections)
