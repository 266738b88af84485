"""Recorded results as scripted ones, which answer in whatever order a target calls."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from tooljudge.authoring.drafts.looseness import other_orders
from tooljudge.authoring.drafts.sketch import Step
from tooljudge.conversations.base.jsontext import dumps
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.expected.matchers import example_of


class RecordedCall(NamedTuple):
    step: Step
    arguments: JsonObject
    """With matchers."""
    read_only: bool


def scripted(made: Sequence[RecordedCall]) -> JsonObject:
    """Outcomes by tool. A result that a write changed is given only after that write."""
    places: dict[str, list[int]] = defaultdict(list)
    last_write, latest = [], -1
    for at, one in enumerate(made):
        last_write.append(latest)
        if not one.read_only and one.step.error is None and one.step.call not in places:
            latest = at
        places[one.step.call].append(at)
    answers = dict(pair for same in places.values() for pair in _answers(made, same, last_write))
    flags = {name for answer in answers.values() for name in answer.get("if_state", ())}
    by_tool: dict[str, list[JsonObject]] = defaultdict(list)
    patterns: set[tuple[str, str]] = set()
    ranked = []
    for same in places.values():
        first = made[same[0]]
        pattern = first.step.name, dumps(_without_examples(first.arguments))
        # Where two calls differ only in free text, the later is told by its exact words.
        is_twin = pattern in patterns
        patterns.add(pattern)
        when = example_of(first.step.arguments) if is_twin else _in_any_order(first.arguments)
        for at in (at for at in same if at in answers):
            outcome = ({"when": when} if when else {}) | answers[at]
            if (flag := _flag(made, at)) in flags:
                outcome["set_state"] = {flag: True}
            epoch = last_write[at] if "if_state" in outcome else -1
            # The first matching result is used, so the most specific one comes first.
            ranked.append(((not is_twin, -len(when), -epoch, at), first.step.name, outcome))
    for _, name, outcome in sorted(ranked, key=lambda one: one[0]):
        by_tool[name].append(outcome)
    return dict(by_tool)


def _answers(
    made: Sequence[RecordedCall], same: Sequence[int], last_write: Sequence[int]
) -> Iterator[tuple[int, JsonObject]]:
    """Results for repeats of one call. With no write between them, each is given once."""
    lasting = None
    for write, group in groupby(same, key=lambda at: last_write[at]):
        run = list(group)
        while len(run) > 1 and made[run[-1]].step.outcome == made[run[-2]].step.outcome:
            run.pop()
        if [made[at].step.outcome for at in run] == [lasting]:
            continue
        condition: JsonObject = {"if_state": {_flag(made, write): True}} if lasting else {}
        for at in run:
            yield at, condition | ({} if at == run[-1] else {"times": 1}) | made[at].step.outcome
        lasting = made[run[-1]].step.outcome


def _flag(made: Sequence[RecordedCall], at: int) -> str:
    return f"after_{made[at].step.name}_{at + 1}"


def _without_examples(value: object) -> object:
    if isinstance(value, dict):
        return {key: key == "$text" or _without_examples(value[key]) for key in sorted(value)}
    return [_without_examples(item) for item in value] if isinstance(value, list) else value


def _in_any_order(arguments: JsonObject) -> JsonObject:
    orders = other_orders(arguments)
    moved = {name for other in orders for name in other if other[name] != arguments[name]}
    return {n: {"$unordered": value} if n in moved else value for n, value in arguments.items()}
