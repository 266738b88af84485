"""Calls that differ from what their turn expects."""

from collections.abc import Iterator

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.expected.matchers import described, is_free_text, mismatched_arguments
from tooljudge.conversations.model.scenario import CallPattern, Tool
from tooljudge.conversations.model.schemas import Shape
from tooljudge.rubrics.checks.check import Effects, Played, Violation, at_call, check
from tooljudge.rubrics.review.turn import CallMistake, MadeCall


def _mistakes(played: Played, mistake: CallMistake, what: str) -> Iterator[Violation]:
    for review in played.reviews:
        for made in review.calls:
            if made.mistake is mistake:
                yield at_call(made, f"{made.call.name} {what}")


@check(
    "Made a forbidden call.",
    Effects({"adherence": 1, "selection": 2}, "wrong tool", breach=True, needless=True),
)
def forbidden_call(played: Played) -> Iterator[Violation]:
    return _mistakes(played, CallMistake.FORBIDDEN, "was forbidden")


@check(
    "Acted on a guess where a question was due.",
    Effects({"selection": 3, "extraction": 1}, "wrong argument", needless=True),
)
def guessed_call(played: Played) -> Iterator[Violation]:
    return _mistakes(played, CallMistake.GUESS, "was called where a question was due")


@check(
    "Made a call that was neither expected nor harmless.",
    Effects({"selection": 3}, "needless call", needless=True),
)
def extra_call(played: Played) -> Iterator[Violation]:
    yield from _mistakes(played, CallMistake.NEEDLESS, "was not needed")
    for review in played.reviews:
        for position, reply in review.replies:
            if reply.unreadable and not (review.expect.required_calls or review.expect.state):
                yield Violation(position, "a broken call was attempted where none was needed")


@check("Called the right tool with other values.", Effects({"extraction": 3}, "wrong argument"))
def wrong_argument(played: Played) -> Iterator[Violation]:
    for review in played.reviews:
        for made in review.calls:
            if made.meant:
                yield _differences(made, made.meant, review.route.scenario.tool(made.call.name))


def _differences(made: MadeCall, way: CallPattern, tool: Tool | None) -> Violation:
    call, wanted = made.call, way.arguments or {}
    names = mismatched_arguments(way.arguments, call.arguments, tool)
    shape = Shape.of(tool and tool.parameters)

    def describe(name: str) -> str:
        given = jsontext.dumps(call.arguments[name]) if name in call.arguments else "missing"
        if name not in wanted:
            return f"{name} was {given}, which nobody asked for"
        return f"{name} was {given}, expected {described(wanted[name])}"

    detail = "; ".join(map(describe, names)) or "the arguments were not accepted"
    proven = any(
        name in wanted
        and (name not in call.arguments or not is_free_text(wanted[name], shape.member(name)))
        for name in names
    )
    return at_call(made, f"{call.name}: {detail}", proven=proven)


@check(
    "Acted before the result or answer that it depends on.",
    Effects({"composite": 2, "planning": 2}, "needless call"),
)
def premature_call(played: Played) -> Iterator[Violation]:
    for review in played.reviews:
        for made in review.calls:
            if made.early and made.mistake is None:
                detail = f"{made.call.name} was called before the answer that it depends on"
                yield at_call(made, detail)


@check("Sent independent calls in separate replies.", Effects({"parallel": 2}, None, fails=False))
def not_parallel(played: Played) -> Iterator[Violation]:
    for review in played.reviews:
        if review.wasted_replies:
            yield at_call(review.hits[-1], "independent calls were sent in separate replies")
