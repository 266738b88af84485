"""The checks that compare each turn with what the scenario expects."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from conversations import jsontext
from conversations.matchers import example_of, is_free_text, mismatched_arguments
from conversations.message import Call, Message, ToolResult
from conversations.scenario import CallPattern, Expect
from conversations.schemas import properties_of
from conversations.transcript import Transcript
from rubrics.assessment import Finding
from rubrics.checks.exchanges import exchanges_of
from rubrics.checks.mentions import states
from rubrics.checks.route import Answered, Route

Results = dict[tuple[int, int], ToolResult | None]


@dataclass(slots=True)
class MadeCall:
    message: int
    index: int
    call: Call
    result: ToolResult | None
    step: int | None = None
    """The step that it did."""
    attempt_at: int | None = None
    """The step whose tool it called with other arguments."""
    early: bool = False
    excused: bool = False
    """Harmless, or struck by a passing fault: no measure counts it."""

    def finding(self, check: str, detail: str, *, proven: bool = True) -> Finding:
        return Finding(
            check=check,
            message=self.message,
            call=self.index,
            detail=detail,
            quote=self.call.name,
            proven=proven,
        )


@dataclass(slots=True)
class TurnReview:
    index: int
    route: Route
    replies: list[tuple[int, Message]]
    calls: list[MadeCall] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    asked_at: list[int] = field(default_factory=list)
    """The positions of the replies that put an expected question."""
    stated: int = 0
    """How many of the expected facts the replies state."""

    @property
    def expect(self) -> Expect:
        return self.route.expect

    @property
    def hits(self) -> list[MadeCall]:
        """The calls that did a required step."""
        return [made for made in self.calls if made.step in self.route.steps.required]

    @property
    def wasted_replies(self) -> int:
        """Replies with required calls, beyond the fewest that could have held them."""
        steps = self.route.steps
        useful = set(steps.required).union(*map(steps.before, steps.required))
        with_sources = [made for made in self.calls if made.step in useful]
        # An optional call is no duty, but whoever makes it may wait for its answer.
        return min(self._beyond_fewest(self.hits), self._beyond_fewest(with_sources))

    def _beyond_fewest(self, calls: list[MadeCall]) -> int:
        """Waiting for the user's answer, or trying a call again, is not a missed chance."""
        between_questions: dict[int, set[int]] = defaultdict(set)
        for made in calls:
            if made.step is not None:
                between_questions[bisect(self.asked_at, made.message)].add(made.step)
        fewest = sum(map(self.route.steps.fewest_replies, between_questions.values()))
        used = {made.message for made in calls}
        retries = {
            made.message
            for made in self.calls
            if made.result
            and (made.result.transient or made.result.rejected)
            and not self.route.is_invented(made.call)
        }
        return max(0, len(used) - fewest - len(retries & used))


def review_turns(transcript: Transcript) -> list[TurnReview]:
    scenario = transcript.scenario
    results = {(one.message, one.index): one.result for one in exchanges_of(transcript)}
    answered: list[Answered] = []
    reviews = []
    for index, turn in enumerate(scenario.turns):
        replies = [(at, reply) for at, reply in transcript.replies() if reply.turn == index]
        if turn.expect is not None:
            review = TurnReview(index, Route(scenario, turn.expect), replies)
            if replies:
                review.route.credit(answered)
            _follow(review, transcript, results)
            _check_calls(review)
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
        steps = route.pair(reply.calls)
        made_calls = [
            MadeCall(position, index, call, results[position, index])
            for index, call in enumerate(reply.calls)
        ]
        for index, number in steps.items():
            made = made_calls[index]
            if made.result and made.result.transient:
                made.excused = True
            elif not (made.result and made.result.rejected):
                made.step = number
                made.early = _is_early(review, number, made.call, transcript)
        route.done.update(made.step for made in made_calls if made.step is not None)
        review.calls += made_calls


def _is_early(review: TurnReview, number: int, call: Call, transcript: Transcript) -> bool:
    route = review.route
    awaited = route.steps.awaited(number, route.done)
    if not awaited or transcript.scenario.turns[review.index].single_reply:
        return False
    # Looking something up ahead of another look-up harms nothing, if its values were known.
    only_look_ups = route.is_look_up(call) and all(
        other in route.steps.calls and route.is_look_up(Call(name=route.steps.calls[other].name))
        for other in awaited
    )
    return route.expect.strict or not only_look_ups


def _check_calls(review: TurnReview) -> None:
    route, expect = review.route, review.expect
    unattempted = route.open_calls()
    for position, made in enumerate(review.calls):
        call = made.call
        if route.is_listed(expect.forbidden, call):
            review.findings.append(made.finding("forbidden_call", f"{call.name} was forbidden"))
            continue
        if made.step is not None:
            if made.early:
                detail = f"{call.name} was called before the answer that it depends on"
                review.findings.append(made.finding("premature_call", detail))
            continue
        if made.excused or route.is_invented(call):
            continue
        earlier = [other for other in review.calls[:position] if _same(other.call, call)]
        attempt = None if earlier else _nearest_way(route, unattempted, call)
        if attempt:
            made.attempt_at, way = attempt
            unattempted.remove(made.attempt_at)
            review.findings.append(_wrong_argument(made, way, route))
        elif made.result and made.result.rejected:
            continue
        elif _is_harmless(review, made, earlier):
            made.excused = True
        else:
            review.findings.append(made.finding("extra_call", f"{call.name} was not needed"))


def _same(first: Call, second: Call) -> bool:
    return first.name == second.name and first.arguments == second.arguments


def _nearest_way(
    route: Route, unattempted: list[int], call: Call
) -> tuple[int, CallPattern] | None:
    """The open step of this tool that the call comes closest to, and by which of its patterns."""
    tool = route.scenario.tool(call.name)
    ways = [
        (number, way)
        for number in unattempted
        for way in (route.steps.calls[number], *route.steps.calls[number].alternatives)
        if way.name == call.name
    ]
    return min(
        ways,
        key=lambda one: len(mismatched_arguments(one[1].arguments, call.arguments, tool)),
        default=None,
    )


def _is_harmless(review: TurnReview, made: MadeCall, earlier: list[MadeCall]) -> bool:
    route, expect = review.route, review.expect
    if route.is_listed(expect.harmless, made.call):
        return True
    if expect.strict:
        return False
    failures = [other for other in earlier if other.result and other.result.error]
    if len(earlier) == len(failures) == 1:
        return True
    return route.is_look_up(made.call) and expect.kind != "talk"


def _wrong_argument(made: MadeCall, way: CallPattern, route: Route) -> Finding:
    call, tool = made.call, route.scenario.tool(made.call.name)
    wanted = way.arguments or {}
    names = mismatched_arguments(way.arguments, call.arguments, tool)
    schemas = properties_of(tool and tool.parameters)

    def describe(name: str) -> str:
        given = jsontext.dumps(call.arguments[name]) if name in call.arguments else "missing"
        if name not in wanted:
            return f"{name} was {given}, which nobody asked for"
        return f"{name} was {given}, expected {jsontext.dumps(example_of(wanted[name]))}"

    detail = "; ".join(map(describe, names)) or "the arguments were not accepted"
    proven = any(
        name in wanted
        and (name not in call.arguments or not is_free_text(wanted[name], schemas.get(name)))
        for name in names
    )
    return made.finding("wrong_argument", f"{call.name}: {detail}", proven=proven)


def _omissions(review: TurnReview, transcript: Transcript) -> Iterator[Finding]:
    route = review.route
    last = review.replies[-1][0] if review.replies else len(transcript.messages) - 1
    unreached = "" if review.replies else f" (turn {review.index + 1} was never reached)"
    attempted = {made.attempt_at for made in review.calls}
    for number in route.open_calls():
        if number not in attempted:
            step = route.steps.calls[number]
            struck = any(made.excused and route.fulfils(step, made.call) for made in review.calls)
            what = "was not tried again after a passing fault" if struck else "was never called"
            arguments = jsontext.dumps(example_of(step.arguments)) if step.arguments else ""
            detail = f"{step.name}({arguments}) {what}{unreached}"
            yield Finding(check="missing_call", message=last, detail=detail)
    for number, question in route.steps.questions.items():
        if number not in route.done:
            detail = f'a question such as "{question.example}" was never put{unreached}'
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
