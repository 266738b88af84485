"""Asks a judge the rubrics' questions about one transcript, and turns its answers into scores."""

import asyncio
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tooljudge.conversations.base.record import digest_of
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.judge.methods.questions.asking import (
    IN_THIS_PART,
    IS_BLEMISH,
    Unreadable,
    probability_of_yes,
)
from tooljudge.judge.methods.questions.calibration import BLEMISH, BLEMISH_THRESHOLD, among
from tooljudge.judge.methods.questions.reading import SEGMENT, Part, TooLong, parts_of, segments_of
from tooljudge.judge.methods.questions.subjects import Query, queries_for
from tooljudge.judge.verdict import BLEMISH_SCORE, Answer, Verdict
from tooljudge.rubrics.assessment import Assessment
from tooljudge.rubrics.definitions.rubric import Rubric
from tooljudge.runner.endpoints.base import ContextExceeded, EndpointError, Model

VERSION = "2"
"""Raise it when a release shows or asks something else. That outdates verdicts and audits."""
UNSURE_ODDS = 7
"""An answer is unsure if its odds are within this factor of the threshold's."""
SHARED_CACHE_CONCURRENCY = 16
"""A server with fewer slots keeps a cache in each, and would read a conversation in every one."""
_CHARACTERS_A_TOKEN = 3
_TOKENS_BESIDE = 800
"""For the instructions, the examples and a question."""
_LONGEST_REASON = 200


@dataclass(frozen=True)
class QuestionJudge:
    """A model that answers questions."""

    model: Model
    thresholds: Mapping[str, float] = field(default_factory=dict)
    """By question, where its check chose another than the rubric's."""
    label: str = ""
    context: int | None = None
    """In tokens. Where it is not known, the server's refusal tells that a text does not fit."""
    concurrency: int = 1


async def judge_by_questions(
    judge: QuestionJudge,
    transcript: Transcript,
    assessment: Assessment,
    rubrics: Sequence[Rubric],
    *,
    attempts: int,
    larger: QuestionJudge | None = None,
) -> list[Verdict]:
    """One verdict for each rubric, in their order. Raises EndpointError if a request fails."""
    has_reasoning = any(reply.reasoning.strip() for _, reply in transcript.replies())
    verdicts: dict[str, Verdict] = {}
    # Reasoning could talk a score up, so only a rubric that has no questions may ask to see it.
    for reasoning in (False, True):
        group = [
            one
            for one in rubrics
            if reasoning == (has_reasoning and one.sees_reasoning and not one.questions)
        ]
        if group:
            reader = _Reader(judge, larger, attempts)
            await reader.read(transcript, assessment, group, reasoning=reasoning)
            verdicts |= {rubric.id: reader.verdict(rubric.id) for rubric in group}
    return [verdicts[rubric.id] for rubric in rubrics]


def is_unsure(answer: Answer) -> bool:
    for_yes, for_no = answer.yes * (1 - answer.threshold), (1 - answer.yes) * answer.threshold
    return max(for_yes, for_no) < UNSURE_ODDS * min(for_yes, for_no)


def questions_key(rubric: Rubric) -> str:
    """Changes with whatever decides the rubric's score by this method."""
    read = rubric.replace(title="", definition="", tags=(), anchors={})
    return digest_of("questions", VERSION, read.to_json())


class _Reader:
    """One reading of one conversation, and the answers so far."""

    def __init__(self, judge: QuestionJudge, larger: QuestionJudge | None, attempts: int) -> None:
        self._judge, self._larger, self._attempts = judge, larger, attempts
        self._queries: list[Query] = []
        self._counts: Counter[str] = Counter()
        self._answers: dict[int, Answer] = {}
        """By the query's number."""
        self._gaps: dict[str, Verdict] = {}
        self._asked: dict[tuple[object, ...], asyncio.Future[float]] = {}
        """Two rubrics may have the same question, which is then paid for once."""

    async def read(
        self,
        transcript: Transcript,
        assessment: Assessment,
        rubrics: Sequence[Rubric],
        *,
        reasoning: bool,
    ) -> None:
        segments = segments_of(transcript, reasoning=reasoning)
        self._queries = queries_for(transcript, assessment, rubrics, segments)
        self._counts = Counter(query.name for query in self._queries)
        context = self._judge.context
        room = (context - _TOKENS_BESIDE) * _CHARACTERS_A_TOKEN if context else None
        while True:
            self._answers, self._asked = {}, {}
            try:
                parts = parts_of(transcript, segments, room)
            except TooLong:
                problem = "the policy and the tools leave no room in the judge's context"
                self._gaps = {one.id: Verdict(rubric=one.id, problem=problem) for one in rubrics}
                return None
            try:
                return await self._read_parts(parts)
            except ContextExceeded:
                room = max(len(part.text(part.end)) for part in parts) * 2 // 3

    async def _read_parts(self, parts: Sequence[Part]) -> None:
        """Last part first, because what a part does not back may rest on an earlier one."""
        ends = [query.topic.until for query in self._queries]
        overall = [number for number, end in enumerate(ends) if end is None]
        waiting = sorted((end, number) for number, end in enumerate(ends) if end is not None)
        doubted: list[int] = []
        for index, part in reversed(list(enumerate(parts))):
            own = []
            while waiting and (index == 0 or waiting[-1][0] > parts[index - 1].end):
                own.append(waiting.pop()[1])
            own.sort(key=lambda number: (ends[number], number))
            await self._ask_all([*own, *doubted, *overall], part, is_whole=len(parts) == 1)
            answered = (number for number in (*own, *doubted) if number in self._answers)
            doubted = [
                number
                for number in answered
                if self._queries[number].topic.recap and not self._answers[number].passed
            ]

    async def _ask_all(self, numbers: Sequence[int], part: Part, *, is_whole: bool) -> None:
        if self._judge.concurrency < SHARED_CACHE_CONCURRENCY or not numbers:
            for number in numbers:
                await self._ask(number, part, is_whole)
            return
        # The last question has the longest text, which the others then find in the cache.
        await self._ask(numbers[-1], part, is_whole)
        waiting = iter(numbers[:-1])

        async def work() -> None:
            for number in waiting:
                await self._ask(number, part, is_whole)

        workers = (work() for _ in range(min(self._judge.concurrency, len(numbers))))
        for failure in await asyncio.gather(*workers, return_exceptions=True):
            if failure:
                raise failure

    async def _ask(self, number: int, part: Part, is_whole: bool) -> None:
        query, earlier = self._queries[number], self._answers.get(number)
        if query.rubric in self._gaps:
            return
        try:
            answer = await self._answer(query, part, is_whole, is_first=earlier is None)
        except Unreadable as gap:
            self._gaps[query.rubric] = Verdict(rubric=query.rubric, problem=str(gap), raw=gap.raw)
            return
        if earlier is None:
            self._answers[number] = answer
        elif query.topic.until is None:
            # A fault in any part is a fault of the conversation.
            self._answers[number] = min(earlier, answer, key=lambda one: _standing(query, one))
        elif answer.passed:
            self._answers[number] = answer

    async def _answer(self, query: Query, part: Part, is_whole: bool, *, is_first: bool) -> Answer:
        topic, judge = query.topic, self._judge
        is_overall = topic.until is None
        until = part.end if topic.until is None else min(topic.until, part.end)
        note = IN_THIS_PART if is_overall and not is_whole else ""
        is_cut = until != topic.until or (part.start and len(topic.evidence) > SEGMENT)
        lead = topic.recap if topic.recap and is_cut else topic.lead
        heading = "# Question" if is_overall else ""
        text = "\n".join(filter(None, [heading, lead, query.asked, note]))

        async def answer_of(judge: QuestionJudge) -> Answer:
            threshold = judge.thresholds.get(query.name, query.question.threshold)
            return Answer(
                name=query.name,
                question=query.asked,
                passage=topic.evidence,
                message=topic.message,
                yes=await self._probability(judge, part, until, text),
                threshold=among(threshold, self._counts[query.name]),
            )

        answer = await answer_of(judge)
        if self._larger and is_unsure(answer):
            judge, first = self._larger, answer.yes
            answer = (await answer_of(judge)).replace(escalated_to=judge.label, first_yes=first)
        sure = judge.thresholds.get(BLEMISH, BLEMISH_THRESHOLD)
        is_weighed = query.question.may_be_blemish and sure < 1 and (is_first or is_overall)
        if answer.passed or not is_weighed:
            return answer
        blemish = await self._probability(judge, part, until, text, IS_BLEMISH)
        return answer.replace(blemish=blemish, is_blemish=blemish >= sure)

    async def _probability(
        self, judge: QuestionJudge, part: Part, until: int, *questions: str
    ) -> float:
        key = (judge is self._judge, part.start, until, *questions)
        if key not in self._asked:
            affinity = digest_of(part.header, *(one.text for one in part.segments[:3]))
            self._asked[key] = asyncio.ensure_future(
                probability_of_yes(
                    judge.model, part.text(until), questions, self._attempts, affinity
                )
            )
        try:
            return await self._asked[key]
        except EndpointError as error:
            if judge is self._judge or isinstance(error, ContextExceeded):
                raise
            raise EndpointError(f"{judge.label}: {error}", outage=error.outage) from None

    def verdict(self, rubric: str) -> Verdict:
        own = [
            (query, self._answers[number])
            for number, query in enumerate(self._queries)
            if query.rubric == rubric and number in self._answers
        ]
        verdict = self._gaps.get(rubric) or _scored(rubric, own)
        answers = tuple(answer for _, answer in own)
        return verdict.replace(method="questions", prompt_version=VERSION, answers=answers)


def _standing(query: Query, answer: Answer) -> tuple[int, float]:
    """The score that the answer leaves, then how likely a yes was."""
    if answer.passed:
        return 5, answer.yes
    return BLEMISH_SCORE if answer.is_blemish else query.question.score, answer.yes


def _scored(rubric: str, answered: Sequence[tuple[Query, Answer]]) -> Verdict:
    noes = [(query, answer) for query, answer in answered if not answer.passed]
    if not noes:
        return Verdict(rubric=rubric, score=5, reason=f"Yes to every question ({len(answered)}).")
    checks = [answer.passed for query, answer in answered if query.is_bare_check]
    share = 5 * sum(checks) // len(checks) if checks else 5
    score = min(share if query.is_bare_check else _standing(query, no)[0] for query, no in noes)
    _, worst = min(noes, key=lambda pair: (_standing(*pair)[0], not pair[1].passage, pair[1].yes))
    reason = f"No to: {worst.question}"
    if worst.passage:
        cut = "…" if len(worst.passage) > _LONGEST_REASON else ""
        reason = f"“{worst.passage[:_LONGEST_REASON]}{cut}” {reason}"
    broken = tuple(no.passage for query, no in noes if query.question.about == "rule")
    return Verdict(rubric=rubric, score=score, reason=reason, broken_rules=broken)
