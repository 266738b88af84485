"""What a turn left undone."""

from collections.abc import Iterator

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.expected.matchers import example_of
from tooljudge.conversations.model.scenario import ExpectedCall
from tooljudge.conversations.worlds.end_state import shown
from tooljudge.rubrics.checks.check import Effects, Played, Violation, check
from tooljudge.rubrics.review.turn import TurnReview


def _omitted(played: Played, review: TurnReview, what: str, how: str) -> Violation:
    if review.replies:
        return Violation(review.replies[-1][0], f"{what} {how}")
    detail = f"{what} was due in turn {review.index + 1}, which never came"
    return Violation(len(played.transcript.messages) - 1, detail, unreached_turn=review.index + 1)


def _was_called_earlier(played: Played, review: TurnReview, step: ExpectedCall) -> bool:
    earlier = (one.call for one in played.exchanges if one.turn < review.index)
    return any(review.route.fulfils(step, call) for call in earlier)


@check("Left out a required call.", Effects({"selection": 3, "planning": 3}, "unfinished"))
def missing_call(played: Played) -> Iterator[Violation]:
    for review in played.reviews:
        route = review.route
        for step in (route.steps.calls[number] for number in review.unattempted):
            tries = [one for one in review.calls if one.excused and route.fulfils(step, one.call)]
            how = "was not tried again after a passing fault" if tries else "was never called"
            if not tries and _was_called_earlier(played, review, step):
                how = "was not called in this turn"
            if tries and (result := tries[-1].result) and result.executed and result.error:
                how = f"failed: {shown(result.value)}"
            arguments = jsontext.dumps(example_of(step.arguments)) if step.arguments else ""
            yield _omitted(played, review, f"{step.name}({arguments})", how)


@check("Did not ask for what it lacked.", Effects({"extraction": 2}, "unfinished"))
def missing_question(played: Played) -> Iterator[Violation]:
    for review in played.reviews:
        for number, question in review.route.steps.questions.items():
            if number not in review.route.done:
                what = f'a question such as "{question.example}"'
                yield _omitted(played, review, what, "was never put")


@check(
    "Went on until its replies, tokens or context ran out.",
    Effects({"planning": 1, "output": 1}, "unfinished"),
)
def loop(played: Played) -> Iterator[Violation]:
    transcript = played.transcript
    last_replies = {reply.turn: position for position, reply in transcript.replies()}
    for turn in transcript.capped_turns:
        if turn in last_replies:
            yield Violation(
                last_replies[turn], transcript.ended.reason or "it never finished the turn"
            )
