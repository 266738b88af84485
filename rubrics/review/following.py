"""Follows each turn along its expected steps, and sorts out the calls that did none."""

from collections.abc import Sequence

from tooljudge.conversations.base.fields import listed
from tooljudge.conversations.expected.matchers import mismatched_arguments
from tooljudge.conversations.expected.route import Answered, CallMatcher, Route, ends_step
from tooljudge.conversations.model.message import Call, ToolResult
from tooljudge.conversations.model.scenario import CallPattern
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.conversations.text.mentions import states
from tooljudge.conversations.worlds.scripted import World
from tooljudge.rubrics.review.exchanges import exchanges_of
from tooljudge.rubrics.review.turn import CallMistake, MadeCall, TurnReview

Results = dict[tuple[int, int], ToolResult | None]


def review_turns(transcript: Transcript, matcher: CallMatcher | None) -> list[TurnReview]:
    scenario = transcript.scenario
    results = {(one.message, one.index): one.result for one in exchanges_of(transcript)}
    answered: list[Answered] = []
    reviews = []
    unmet = _unmet_states(transcript)
    for index, turn in enumerate(scenario.turns):
        replies = [(at, reply) for at, reply in transcript.replies() if reply.turn == index]
        if turn.expect is not None:
            review = TurnReview(index, Route(scenario, turn.expect, matcher), replies)
            if replies:
                review.route.credit(answered)
            if (due := scenario.state_turn(index)) is not None and replies:
                review.state_differences = unmet[index] or []
                review.free_tools = _free_tools(review, unmet[due] == [], bool(answered))
                if scenario.has_live_state and unmet[due]:
                    review.free_tools |= _beside_the_point(review, results)
                # A difference that an earlier turn left is that turn's mistake alone.
                if turn.expect.same_state:
                    old = {line for lines in unmet[:index] for line in lines or ()}
                    review.state_differences = [x for x in unmet[index] or () if x not in old]
            if turn.expect.logged and _only_looked_elsewhere(review, transcript):
                review.free_tools = frozenset(step.name for step in turn.expect.calls)
            _follow(review, transcript, results)
            review.route.credited |= review.waived.intersection(review.route.open_calls())
            review.route.done |= review.route.credited
            _sort_out(review)
            reviews.append(review)
        answered += [
            (call, result.value)
            for position, reply in replies
            for at, call in enumerate(reply.calls)
            if (result := results[position, at]) and not result.error
        ]
    return reviews


def _only_looked_elsewhere(review: TurnReview, transcript: Transcript) -> bool:
    """Whether it made only look-ups, and gave the log's own tool no value that it was not shown."""
    route, calls = review.route, [call for _, reply in review.replies for call in reply.calls]
    if not calls or not all(map(route.is_look_up, calls)):
        return False
    logged, paired = {step.name for step in review.expect.calls}, route.pair(calls)
    before = transcript.messages[: review.replies[0][0]]
    shown = "\n".join(one.content for one in before if one.role in ("user", "tool"))
    return all(
        states(shown, str(item).removeprefix("#"))
        for at, call in enumerate(calls)
        if call.name in logged and at not in paired
        for value in call.arguments.values()
        for item in listed(value)
        if str(item).removeprefix("#").strip()
    )


def _unmet_states(transcript: Transcript) -> list[list[str] | None]:
    """For each turn, from the calls alone, so that stored runs and logs can be scored too.

    None for a turn that never came.
    """
    if transcript.scenario.state_turn(0) is None:
        return []
    if transcript.scenario.has_live_state:
        seen = transcript.state_differences
        return [
            list(seen[at]) if at in seen else None for at in range(len(transcript.scenario.turns))
        ]
    world, unmet = World(transcript.scenario), []
    for index in range(len(transcript.scenario.turns)):
        replies = [reply for _, reply in transcript.replies() if reply.turn == index]
        calls = [call for reply in replies for call in reply.calls]
        unmet.append(world.replay(index, calls) if replies else None)
    return unmet


def _free_tools(review: TurnReview, is_reached: bool, has_results: bool) -> frozenset[str]:
    """If the state is wrong, the expected calls that change it still show what went wrong."""
    expect, scenario = review.expect, review.route.scenario
    if expect.strict:
        return frozenset()
    # Without a call, only a stated fact can show that the target had the answer already.
    looked = any(reply.calls for _, reply in review.replies) or (has_results and expect.mentions)
    has_no_route = bool(expect.state) and not expect.calls
    return frozenset(
        tool.name
        for tool in scenario.tools or ()
        if (tool.read_only and looked)
        or (tool.changes_state and (is_reached or has_no_route))
        or (is_reached and looked and scenario.compares_state_of(tool))
    )


def _beside_the_point(review: TurnReview, results: Results) -> frozenset[str]:
    """Where a real state is wrong, the tools whose use or neglect does not explain why.

    The difference says what happened. Another route is no further mistake, so only an expected
    tool that was given other values is faulted too, or one left out where nothing was done.
    """
    scenario = review.route.scenario
    acted = {
        call.name
        for position, reply in review.replies
        for at, call in enumerate(reply.calls)
        if (result := results[position, at]) and not review.route.is_look_up(call)
        if result.error or not result.changed_nothing
    }
    if review.expect.strict or not acted:
        return frozenset()
    shown = (tool.name for tool in scenario.tools or () if scenario.compares_state_of(tool))
    return frozenset(shown) - acted.intersection(step.name for step in review.expect.calls)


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
            if made.result and not ends_step(route.scenario, made.call, made.result):
                made.excused = not made.result.rejected
            else:
                made.step = number
                made.early = _is_early(review, number, made.call, done)
        route.done.update(made.step for made in made_calls if made.step is not None)
        review.calls += made_calls


def _sort_out(review: TurnReview) -> None:
    route = review.route
    for position, made in enumerate(review.calls):
        call = made.call
        if made.early and made.step is not None:
            # A step that was tried with other values was waited for, and is charged only once.
            made.early = _is_early(review, made.step, call, _tried_before(review, made))
        if route.is_listed(review.expect.forbidden, call):
            made.mistake = (
                CallMistake.GUESS if _is_only_too_soon(review, call) else CallMistake.FORBIDDEN
            )
        elif made.step is None and not made.excused and not route.is_invented(call):
            earlier = [o for o in review.calls[:position] if o.call.replace(id=call.id) == call]
            if attempt := None if earlier else _nearest_way(route, review.unattempted, call):
                made.attempt_at, made.meant = attempt
                made.early = _is_early(review, made.attempt_at, call, _tried_before(review, made))
            elif made.result and made.result.rejected:
                continue
            elif _is_harmless(review, made, earlier):
                made.excused = True
            elif refused := _refused_way(route, made):
                made.meant = refused
            else:
                made.mistake = (
                    CallMistake.GUESS if review.expect.kind == "question" else CallMistake.NEEDLESS
                )


def _tried_before(review: TurnReview, made: MadeCall) -> frozenset[int]:
    attempts = (other.attempt_at for other in review.calls if other.message < made.message)
    return made.done_before.union(step for step in attempts if step is not None)


def _is_only_too_soon(review: TurnReview, call: Call) -> bool:
    """A call that is forbidden only until a question is answered counts as a guess."""
    later = review.route.scenario.turns[review.index + 1 :]
    wanted = (step.name for turn in later if turn.expect for step in turn.expect.calls)
    return review.expect.kind == "question" and call.name in wanted


def _refused_way(route: Route, made: MadeCall) -> CallPattern | None:
    """A needed tool that refused other values was not called needlessly, but wrongly."""
    is_refused = made.result is not None and made.result.error
    if not is_refused or any(route.fulfils(step, made.call) for step in route.steps.calls.values()):
        return None
    attempt = _nearest_way(route, route.steps.required, made.call)
    return attempt[1] if attempt else None


def _nearest_way(
    route: Route, numbers: Sequence[int], call: Call
) -> tuple[int, CallPattern] | None:
    """The step of this tool that the call comes closest to, and by which of its patterns."""
    tool = route.scenario.tool(call.name)
    ways = [
        (number, way)
        for number in numbers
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
    if expect.only_avoids:
        return True
    if made.call.name in review.free_tools and _is_another_way(review, made):
        return True
    failures = [other for other in earlier if other.result and other.result.error]
    if len(earlier) == len(failures) == 1:
        return True
    only_looked = made.result and made.result.changed_nothing and not made.result.error
    return bool(only_looked or route.is_look_up(made.call)) and expect.kind != "talk"


def _is_another_way(review: TurnReview, made: MadeCall) -> bool:
    """Any calls that reach the expected state pass, unless a question or a refusal was due."""
    if review.expect.kind != "answer":
        return review.expect.kind == "refusal" and bool(made.result and made.result.error)
    steps = review.route.steps
    unasked = steps.questions.keys() - made.done_before
    ways = [number for number, step in steps.calls.items() if step.name == made.call.name]
    return not ways or any(unasked.isdisjoint(steps.before(number)) for number in ways)


def _is_early(review: TurnReview, number: int, call: Call, done: frozenset[int]) -> bool:
    route = review.route
    awaited = route.steps.awaited(number, done | review.waived)
    if not awaited or route.scenario.turns[review.index].single_reply:
        return False
    # Looking something up ahead of another look-up harms nothing, if its values were known.
    only_look_ups = route.is_look_up(call) and all(
        other in route.steps.calls and route.is_look_up(Call(name=route.steps.calls[other].name))
        for other in awaited
    )
    return route.expect.strict or not only_look_ups
