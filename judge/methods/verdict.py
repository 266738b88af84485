"""Asks a judge about one transcript."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from conversations.base.jsontext import dumps
from conversations.base.record import digest_of
from conversations.model.scenario import Scenario
from conversations.model.transcript import Transcript
from judge.answers.verdicts import NoVerdict, reply_model
from judge.prompt.request import PROMPT_VERSION, judge_messages, shared_text
from judge.prompt.showing import message_bodies, reasoning_bodies
from judge.verdict import Verdict
from rubrics.definitions.rubric import Rubric
from runner.endpoints.base import EndpointError, Model, Reply, Request, Sampling
from runner.endpoints.structured import NoValidReply, ask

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
) -> list[Verdict]:
    """One verdict for each rubric, in their order. One that stays invalid has no score.

    Raises EndpointError if the judge cannot be reached before any rubric is scored or,
    without `partial`, at any point.
    """
    bodies = message_bodies(transcript)
    shared = shared_text(transcript, bodies)
    reasoning = reasoning_bodies(transcript)
    blind = [rubric for rubric in rubrics if not (reasoning and rubric.sees_reasoning)]
    seeing = [rubric for rubric in rubrics if reasoning and rubric.sees_reasoning]
    hearings = [_Hearing(model, blind, bodies, {}), _Hearing(model, seeing, bodies, reasoning)]
    try:
        for hearing in hearings:
            await hearing.hold(shared, attempts, Sampling(max_tokens=max_tokens))
    except EndpointError as error:
        if not (partial and any(hearing.valid for hearing in hearings)):
            raise
        for hearing in hearings:
            if hearing.replies < attempts:
                hearing.reject_pending(f"the judge could not be reached: {error}")
    verdicts = {each.rubric: each for hearing in hearings for each in hearing.verdicts()}
    return [verdicts[rubric.id] for rubric in rubrics]


def verdict_key(rubric: Rubric) -> str:
    """Changes with whatever the judge reads, and so not with a rubric's title or tags."""
    anchors = dict(sorted(rubric.anchors.items()))
    return digest_of(PROMPT_VERSION, rubric.replace(title="", tags=(), anchors=anchors).to_json())


def estimate_tokens(
    scenario: Scenario,
    rubrics: Sequence[Rubric],
    *,
    attempts: int = ATTEMPTS,
    max_tokens: int = MAX_TOKENS,
) -> int:
    """A generous estimate of the longest request and its reply, before anything is played."""
    prompt = judge_messages("", {}, rubrics, {})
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
class _Hearing:
    """The attempts at one set of rubrics. As the Model that `ask` sees, it counts them."""

    model: Model
    rubrics: Sequence[Rubric]
    bodies: Sequence[str]
    reasoning: Mapping[int, str]
    valid: dict[str, Verdict] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)
    replies: int = 0
    raw: str = ""

    @property
    def pending(self) -> list[Rubric]:
        return [rubric for rubric in self.rubrics if rubric.id not in self.valid]

    async def hold(self, shared: str, attempts: int, sampling: Sampling) -> None:
        """After a partly valid reply only the rest is asked for: writing is the slow part."""
        bodies = list(self.bodies)
        for position, thought in self.reasoning.items():
            bodies[position] = f"{thought}\n{bodies[position]}"
        while (pending := self.pending) and self.replies < attempts:
            try:
                answer = await ask(
                    self,
                    judge_messages(shared, self.reasoning, pending, self.problems),
                    reply_model(pending),
                    sampling=sampling,
                    attempts=attempts - self.replies,
                    affinity=digest_of(shared),
                    context={"bodies": bodies},
                )
            except NoValidReply as error:
                self.raw = error.raw
                if isinstance(error.problem, NoVerdict):
                    self.problems = error.problem.problems
                else:
                    self.reject_pending(str(error))
                return
            self.valid |= {each.rubric: each for each in answer.verdicts if not each.problem}
            self.problems = {each.rubric: each.problem for each in answer.verdicts if each.problem}

    async def complete(self, request: Request) -> Reply:
        reply = await self.model.complete(request)
        self.replies += 1
        self.raw = str(reply.message.get("content") or "")
        return reply

    def reject_pending(self, problem: str) -> None:
        self.problems = {rubric.id: problem for rubric in self.pending}

    def verdicts(self) -> list[Verdict]:
        return [
            self.valid.get(rubric.id)
            or Verdict(rubric=rubric.id, problem=self.problems[rubric.id], raw=self.raw)
            for rubric in self.rubrics
        ]
