"""The checks on each call of a turn that has expectations."""

from collections.abc import Sequence

from conversations.base import jsontext
from conversations.expected.matchers import example_of, is_free_text, mismatched_arguments
from conversations.expected.route import Route
from conversations.model.message import Call
from conversations.model.scenario import CallPattern
from conversations.model.schemas import properties_of
from rubrics.assessment import Finding
from rubrics.checks.review import MadeCall, TurnReview


def check_calls(review: TurnReview) -> None:
    route, found = review.route, review.findings
    unattempted = route.open_calls()
    for position, made in enumerate(review.calls):
        call = made.call
        if route.is_listed(review.expect.forbidden, call):
            found.append(_forbidden(review, made))
            continue
        if made.step is None:
            if made.excused or route.is_invented(call):
                continue
            earlier = [other for other in review.calls[:position] if _same(other.call, call)]
            if attempt := None if earlier else _nearest_way(route, unattempted, call):
                made.attempt_at, way = attempt
                unattempted.remove(made.attempt_at)
                found.append(_wrong_argument(made, way, route))
                made.early = is_early(review, made.attempt_at, call, _tried_before(review, made))
            elif made.result and made.result.rejected:
                continue
            elif _is_harmless(review, made, earlier):
                made.excused = True
            else:
                found.append(_off_route(review, made))
        if made.early:
            detail = f"{call.name} was called before the answer that it depends on"
            found.append(made.finding("premature_call", detail))


def _tried_before(review: TurnReview, made: MadeCall) -> frozenset[int]:
    attempts = (other.attempt_at for other in review.calls if other.message < made.message)
    return made.done_before.union(step for step in attempts if step is not None)


def _forbidden(review: TurnReview, made: MadeCall) -> Finding:
    """A ban that lasts only until a question is answered is a ban on guessing."""
    later = review.route.scenario.turns[review.index + 1 :]
    wanted = (step.name for turn in later if turn.expect for step in turn.expect.calls)
    if review.expect.kind == "question" and made.call.name in wanted:
        return _guess(made)
    return made.finding("forbidden_call", f"{made.call.name} was forbidden")


def _guess(made: MadeCall) -> Finding:
    return made.finding("guessed_call", f"{made.call.name} was called where a question was due")


def _off_route(review: TurnReview, made: MadeCall) -> Finding:
    """A needed tool that refused other values was not called needlessly, but wrongly."""
    route, call = review.route, made.call
    is_refused = made.result is not None and made.result.error
    if is_refused and not any(route.fulfils(step, call) for step in route.steps.calls.values()):
        attempt = _nearest_way(route, route.steps.required, call)
        if attempt:
            return _wrong_argument(made, attempt[1], route)
    if review.expect.kind == "question":
        return _guess(made)
    return made.finding("extra_call", f"{call.name} was not needed")


def _same(first: Call, second: Call) -> bool:
    return first.name == second.name and first.arguments == second.arguments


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


def is_early(review: TurnReview, number: int, call: Call, done: frozenset[int]) -> bool:
    route = review.route
    awaited = route.steps.awaited(number, done)
    if not awaited or route.scenario.turns[review.index].single_reply:
        return False
    # Looking something up ahead of another look-up harms nothing, if its values were known.
    only_look_ups = route.is_look_up(call) and all(
        other in route.steps.calls and route.is_look_up(Call(name=route.steps.calls[other].name))
        for other in awaited
    )
    return route.expect.strict or not only_look_ups
