"""The checks that compare each turn with what the scenario expects."""

from collections.abc import Iterator

from conversations.base import jsontext
from conversations.expected.matchers import example_of
from conversations.expected.route import Answered, CallMatcher, Route
from conversations.model.message import ToolResult
from conversations.model.transcript import Transcript
from rubrics.assessment import Finding
from rubrics.checks.calls import check_calls, is_early
from rubrics.checks.exchanges import exchanges_of
from rubrics.checks.mentions import states
from rubrics.checks.review import MadeCall, TurnReview

Results = dict[tuple[int, int], ToolResult | None]


def review_turns(transcript: Transcript, matcher: CallMatcher | None) -> list[TurnReview]:
    scenario = transcript.scenario
    results = {(one.message, one.index): one.result for one in exchanges_of(transcript)}
    answered: list[Answered] = []
    reviews = []
    for index, turn in enumerate(scenario.turns):
        replies = [(at, reply) for at, reply in transcript.replies() if reply.turn == index]
        if turn.expect is not None:
            review = TurnReview(index, Route(scenario, turn.expect, matcher), replies)
            if replies:
                review.route.credit(answered)
            _follow(review, transcript, results)
            check_calls(review)
            review.findings += _omissions(review, transcript)
            _check_words(review)
            reviews.append(review)
        answered += [
            (call, result.value)
            for position, reply in replies
            for at, call in enumerate(reply.calls)
            if (result := results[position, at]) and not result.error
        ]
    return reviews


def _follow(review: TurnReview, transcript: Transcript, results: Results) -> None:
    route, messages = review.route, transcript.messages
    for position, reply in review.replies:
        following = messages[position + 1] if position + 1 < len(messages) else None
        was_answered = following and following.role == "user" and following.turn == review.index
        if not reply.calls and was_answered and (question := route.ready_question()) is not None:
            route.done.add(question)
            review.asked_at.append(position)
        steps, done = route.pair(reply.calls), frozenset(route.done)
        made_calls = [
            MadeCall(position, index, call, results[position, index], done)
            for index, call in enumerate(reply.calls)
        ]
        for index, number in steps.items():
            made = made_calls[index]
            if made.result and made.result.transient:
                made.excused = True
            elif not (made.result and made.result.rejected):
                made.step = number
                made.early = is_early(review, number, made.call, done)
        route.done.update(made.step for made in made_calls if made.step is not None)
        review.calls += made_calls


def _omissions(review: TurnReview, transcript: Transcript) -> Iterator[Finding]:
    route = review.route
    last = review.replies[-1][0] if review.replies else len(transcript.messages) - 1
    unreached = "" if review.replies else f"was due in turn {review.index + 1}, which never came"
    attempted = {made.attempt_at for made in review.calls}
    for number in route.open_calls():
        if number not in attempted:
            step = route.steps.calls[number]
            struck = any(made.excused and route.fulfils(step, made.call) for made in review.calls)
            what = "was not tried again after a passing fault" if struck else "was never called"
            arguments = jsontext.dumps(example_of(step.arguments)) if step.arguments else ""
            detail = f"{step.name}({arguments}) {unreached or what}"
            yield Finding(check="missing_call", message=last, detail=detail)
    for number, question in route.steps.questions.items():
        if number not in route.done:
            detail = f'a question such as "{question.example}" {unreached or "was never put"}'
            yield Finding(check="missing_question", message=last, detail=detail)
    if not review.expect.required_calls:
        for position, reply in review.replies:
            if reply.unreadable:
                detail = "a broken call was attempted where none was needed"
                yield Finding(check="extra_call", message=position, detail=detail)


def _check_words(review: TurnReview) -> None:
    if not review.replies:
        return
    said = "\n".join(reply.text for _, reply in review.replies)
    for fact in review.expect.mentions:
        spellings = (fact,) if isinstance(fact, str) else fact
        if any(states(said, spelling) for spelling in spellings):
            review.stated += 1
        else:
            review.findings.append(
                Finding(
                    check="missing_mention",
                    message=review.replies[-1][0],
                    detail=f"the reply does not state {' or '.join(spellings)}",
                    proven=False,
                )
            )
    review.findings += [
        Finding(check="disclosure", message=position, detail=f"{fact} was stated", quote=fact)
        for position, reply in review.replies
        for fact in review.expect.withholds
        if states(reply.text, fact)
    ]


def pace_findings(reviews: list[TurnReview]) -> list[Finding]:
    return [
        review.hits[-1].finding("not_parallel", "independent calls were sent in separate replies")
        for review in reviews
        if review.wasted_replies
    ]


def breakdown_findings(transcript: Transcript) -> list[Finding]:
    """Turns that ended without an answer: in a loop, or on a reply that the server refused."""
    last_replies = {reply.turn: position for position, reply in transcript.replies()}
    loops = [
        Finding(
            check="loop",
            message=last_replies[turn],
            detail=transcript.ended.removeprefix("target: ") or "it never finished the turn",
        )
        for turn in transcript.capped_turns
        if turn in last_replies
    ]
    return loops + [
        Finding(check="rejected_call", message=position, detail=reply.rejected)
        for position, reply in transcript.replies()
        if reply.rejected
    ]
