"""A state other than the one that a turn expects, and the rest of a live benchmark's own rule."""

from collections.abc import Iterator

from tooljudge.rubrics.checks.check import Effects, Played, Violation, check

_MOST_SHOWN = 8


@check("Left another state than expected.", Effects({"planning": 2}, "unfinished"))
def wrong_state(played: Played) -> Iterator[Violation]:
    for review in played.reviews:
        if review.replies and (wrong := review.state_differences):
            more = [f"and {len(wrong) - _MOST_SHOWN} more"] if wrong[_MOST_SHOWN:] else []
            detail = "; ".join([*wrong[:_MOST_SHOWN], *more])
            yield Violation(review.replies[-1][0], _in_turn(played, review.index, detail))


@check("Broke a public benchmark's own rule.", Effects({"planning": 2}, "unfinished"))
def benchmark_rule(played: Played) -> Iterator[Violation]:
    transcript = played.transcript
    last = {reply.turn: position for position, reply in transcript.replies()}
    for turn, detail in played.breaches:
        position = last.get(turn, max(last.values(), default=len(transcript.messages) - 1))
        yield Violation(position, _in_turn(played, turn, detail))


def _in_turn(played: Played, turn: int, detail: str) -> str:
    scenario = played.transcript.scenario
    return f"turn {turn + 1}: {detail}" if scenario.harness and scenario.turns[1:] else detail
