"""Asks a judge the rubrics' questions about one transcript, and turns its answers into scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tooljudge.conversations.base.record import digest_of
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.judge.methods.questions.asking import Unreadable, probability_of_yes
from tooljudge.judge.methods.questions.outline import outline
from tooljudge.judge.methods.questions.passages import Passage, passages_of
from tooljudge.judge.verdict import Answer, Verdict
from tooljudge.rubrics.assessment import Assessment
from tooljudge.rubrics.checks.words import missing_mention
from tooljudge.rubrics.definitions.rubric import Question, Rubric
from tooljudge.runner.endpoints.base import EndpointError, Model

VERSION = "1"
"""Raise it when a release cuts or puts passages differently. That outdates verdicts and audits."""
UNSURE_ODDS = 7
"""An answer is unsure if its odds are within this factor of the threshold's."""


@dataclass(frozen=True)
class QuestionJudge:
    """A model that answers questions."""

    model: Model
    thresholds: Mapping[str, float] = field(default_factory=dict)
    """By question, where its audit chose another than the rubric's."""
    label: str = ""


class _PendingQuestion(NamedTuple):
    rubric: str
    name: str
    question: Question
    passage: Passage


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
    answers: dict[str, list[Answer]] = {rubric.id: [] for rubric in rubrics}
    gaps: dict[str, Unreadable] = {}
    for pending in _pending_questions(transcript, assessment, rubrics):
        if pending.rubric in gaps:
            continue
        try:
            answer = await _answer(judge, pending, attempts)
            if larger and is_unsure(answer):
                second = await _second_answer(larger, pending, attempts)
                answer = second.replace(escalated_to=larger.label, first_yes=answer.yes)
            answers[pending.rubric].append(answer)
        except Unreadable as gap:
            gaps[pending.rubric] = gap
    lacking = (f.message for f in assessment.findings if f.check == missing_mention.name)
    is_read = all(transcript.messages[position].text.strip() for position in lacking)
    return [
        _verdict(one, answers[one.id], gaps.get(one.id), assessment, is_read) for one in rubrics
    ]


def is_unsure(answer: Answer) -> bool:
    for_yes, for_no = answer.yes * (1 - answer.threshold), (1 - answer.yes) * answer.threshold
    return max(for_yes, for_no) < UNSURE_ODDS * min(for_yes, for_no)


def questions_key(rubric: Rubric) -> str:
    """Changes with whatever decides the rubric's score by this method."""
    read = rubric.replace(title="", definition="", tags=(), anchors={})
    return digest_of("questions", VERSION, read.to_json())


def _pending_questions(
    transcript: Transcript, assessment: Assessment, rubrics: Sequence[Rubric]
) -> list[_PendingQuestion]:
    """Questions are grouped by passage, so that the server's prefix cache reads each once."""
    passages = [*passages_of(transcript, assessment), outline(transcript, "conversation")]
    if not transcript.scenario.has_expectations:
        passages.append(outline(transcript, "log"))
    askings = [
        _PendingQuestion(rubric.id, name, question, passage)
        for passage in passages
        for rubric in rubrics
        for name, question in rubric.questions.items()
        if question.about == passage.about
    ]
    asked = {pending.rubric for pending in askings}
    for rubric in rubrics:
        is_ruled = rubric.id in assessment.scores and rubric.questions
        if rubric.id not in asked and not is_ruled:
            whole = outline(transcript, "conversation", reasoning=rubric.sees_reasoning)
            for name, check in rubric.checks.items():
                askings.append(_PendingQuestion(rubric.id, name, Question(ask=check), whole))
    return askings


async def _answer(judge: QuestionJudge, pending: _PendingQuestion, attempts: int) -> Answer:
    passage, name = pending.passage, f"{pending.rubric}.{pending.name}"
    question = " ".join(pending.question.ask.split()).replace("{}", passage.point)
    return Answer(
        name=name,
        question=question,
        passage=passage.text,
        message=passage.message,
        yes=await probability_of_yes(judge.model, passage.text, question, attempts),
        threshold=judge.thresholds.get(name, pending.question.threshold),
    )


async def _second_answer(larger: QuestionJudge, pending: _PendingQuestion, attempts: int) -> Answer:
    try:
        return await _answer(larger, pending, attempts)
    except EndpointError as error:
        raise EndpointError(f"{larger.label}: {error}", outage=error.outage) from None


def _verdict(
    rubric: Rubric,
    answers: Sequence[Answer],
    gap: Unreadable | None,
    assessment: Assessment,
    is_read: bool,
) -> Verdict:
    verdict = Verdict(rubric=rubric.id, method="questions", answers=tuple(answers))
    if gap:
        return verdict.replace(problem=str(gap), raw=gap.raw)
    rules = assessment.scores.get(rubric.id, 5)
    if not answers:
        return verdict.replace(score=rules, rules_alone=True, reason="No question bears on it.")
    noes = [answer for answer in answers if not answer.passed]
    asked = {answer: rubric.questions.get(answer.name.partition(".")[2]) for answer in answers}
    if any(question.about == "fact" for question in rubric.questions.values()) and is_read:
        # The rules only suspected that a fact is missing, and the judge has now looked.
        rules = assessment.caps.get(rubric.id, 5)
    share = 5 * (len(answers) - len(noes)) // len(answers)
    own = min((each.score if (each := asked[no]) else share for no in noes), default=5)
    reason = f"No to: {noes[0].question}" if noes else "Yes to every question."
    if rules < own:
        reason += f" The rules leave {rules}."
    return verdict.replace(score=min(own, rules), reason=reason)
