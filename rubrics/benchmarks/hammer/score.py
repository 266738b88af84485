"""Hammer: F1 on names and on arguments, error classes, and irrelevance."""

from collections import Counter
from collections.abc import Sequence

from tooljudge.conversations.model.message import Call
from tooljudge.conversations.model.scenario import CallPattern, Scenario
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.rubrics.benchmarks.hammer.read import read_call_list
from tooljudge.rubrics.benchmarks.numerics import heaviest_pairing
from tooljudge.rubrics.benchmarks.scorer import (
    MODES,
    MetricValues,
    Scorer,
    first_reply,
    gold_calls,
    written_text,
)

_CLASSES = ("correct", "reject error", "function error", "parameter error", "unreadable")
_NO_ARGUMENTS = frozenset({("", "")})

_Flat = tuple[str, frozenset[tuple[str, str]]]
"""A call's name, and its arguments as text."""


def _flat(call: Call | CallPattern) -> _Flat:
    arguments = call.arguments or {}
    return call.name, frozenset((key, str(v)) for key, v in arguments.items() if v != "")


def _matches(_: Scenario, gold: CallPattern, call: Call) -> bool:
    return _flat(gold) == _flat(call)


def _shared(one: _Flat, other: _Flat) -> int:
    return len((one[1] or _NO_ARGUMENTS) & (other[1] or _NO_ARGUMENTS))


def _f1(names: int, arguments: int, every_call: Sequence[_Flat], floor: int) -> MetricValues:
    """F1 is twice the matches over the predicted and gold counts together."""
    return {
        "F1 func name": [2 * names, len(every_call)],
        "F1 func+args": [2 * arguments, sum(max(len(given), floor) for _, given in every_call)],
    }


def _corrected(gold: list[_Flat], calls: list[_Flat]) -> MetricValues:
    # A pair weighs one for its name, and one for each argument that matches.
    weights = [
        [1 + _shared(one, call) if one[0] == call[0] else 0 for call in calls] for one in gold
    ]
    pairs = [weight for weight in heaviest_pairing(weights) if weight]
    return _f1(len(pairs), sum(pairs) - len(pairs), gold + calls, floor=1)


def _paper(gold: list[_Flat], calls: list[_Flat]) -> MetricValues:
    names = arguments = 0
    for call in calls:
        shares = [_shared(one, call) for one in gold if one[0] == call[0]]
        names += bool(shares)
        arguments += next(filter(None, shares), 0)
    return _f1(names, arguments, gold + calls, floor=0)


def _error_class(gold: list[_Flat], calls: list[_Flat]) -> str:
    if not calls:
        return "reject error"
    if Counter(name for name, _ in gold) != Counter(name for name, _ in calls):
        return "function error"
    return "correct" if Counter(gold) == Counter(calls) else "parameter error"


def _score(transcript: Transcript) -> tuple[bool, dict[str, MetricValues]]:
    reply = first_reply(transcript)
    text = written_text(transcript)
    made = reply.calls if text is None else read_call_list(text)
    gold = [_flat(call) for call in gold_calls(transcript.scenario)]
    if not gold:
        declined = not (made or reply.calls or reply.unreadable)
        return declined, {mode: {"irrelevance": int(declined)} for mode in MODES}
    calls = [("", frozenset())] if made is None else [_flat(call) for call in made]
    verdict = "unreadable" if made is None else _error_class(gold, calls)
    classes: MetricValues = {name: int(name == verdict) for name in _CLASSES}
    return verdict == "correct", {
        "paper": _paper(gold, calls),
        "corrected": _corrected(gold, calls) | classes,
    }


SCORER = Scorer(
    metrics=("F1 func name", "F1 func+args", *_CLASSES, "irrelevance"),
    matches=_matches,
    score=_score,
)
