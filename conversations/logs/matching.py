"""Finds the scenario that a log played, and which of its turns each message belongs to."""

import re
from collections import defaultdict
from collections.abc import Sequence

from tooljudge.conversations.base.errors import InputError, suggest
from tooljudge.conversations.model.message import Message
from tooljudge.conversations.model.scenario import Scenario, Turn
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.conversations.worlds.scripted import World


class Matcher:
    def __init__(self, scenarios: Sequence[Scenario]) -> None:
        self._by_id = {one.id: one for one in scenarios}
        self._by_id |= {f"{one.suite}/{one.id}": one for one in scenarios}
        self._by_opening: dict[str, list[Scenario]] = defaultdict(list)
        for one in scenarios:
            self._by_opening[_line(one.turns[0])].append(one)

    def matched(self, log: Transcript) -> Transcript:
        """The log as a play of its scenario. Raises InputError if it has none."""
        if log.scenario.variant:
            problem = f"'{log.scenario.id}' was played as the {log.scenario.variant} variant"
            raise InputError(problem, "Import it without --suite.", file=log.source)
        scenario = self._by_id.get(log.scenario.id) or self._by_words(log)
        messages = _in_turns(log.messages, scenario) if is_foreign(log) else log.messages
        return log.replace(scenario=scenario, messages=_with_passing_faults(messages, scenario))

    def _by_words(self, log: Transcript) -> Scenario:
        said = list(_requests(log.messages).values())
        fitting = [
            one
            for at, words in enumerate(said)
            for one in (self._by_opening.get(words, ()) if words else ())
            if at in (0, len(_requests(one.history)))
        ]
        # Among scenarios that open alike, prefer the most matching turns and the fewest missing.
        fit = {one.id: sum(1 if _line(t) in said else -1 for t in one.turns) for one in fitting}
        best = [name for name in fit if fit[name] == max(fit.values())]
        if len(best) == 1:
            return self._by_id[best[0]]
        name, fix = log.scenario.id, "Put the scenario's id in the log, under `scenario`."
        if best:
            problem = f"'{name}' fits the scenarios {', '.join(best[:5])} equally well"
        else:
            problem = f"no scenario has the id or the first request of '{name}'"
            fix += " " + suggest(name, (key for key in self._by_id if "/" not in key))
        raise InputError(problem, fix, file=log.source)


def is_foreign(log: Transcript) -> bool:
    """Our own export says who wrote each request, and its turns are the scenario's already."""
    return not any(message.author for message in log.messages)


def _plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))


def _line(turn: Turn) -> str:
    return _plain(turn.user or turn.opening)


def _requests(messages: Sequence[Message]) -> dict[int, str]:
    return {
        position: _plain(message.content)
        for position, message in enumerate(messages)
        if message.role == "user" and not message.results
    }


def _in_turns(messages: Sequence[Message], scenario: Scenario) -> tuple[Message, ...]:
    requests = _requests(messages)
    history = list(_requests(scenario.history).values())
    shown = len(history) if list(requests.values())[: len(history)] == history else 0
    waiting = list(requests)[shown:]
    starts: list[int] = []
    for index, turn in enumerate(scenario.turns):
        earlier = scenario.turns[index - 1].expect if index else None
        worded = (at for at, position in enumerate(waiting) if requests[position] == _line(turn))
        # A reworded turn is taken to start once the previous turn's questions are answered.
        spare = len(waiting) - (len(scenario.turns) - index)
        answers = max(0, min(len(earlier.questions), spare)) if earlier else 0
        at = next(worded, answers) if index else 0
        starts += waiting[at : at + 1]
        waiting = waiting[at + 1 :]
    placed = []
    for position, message in enumerate(messages):
        begun = sum(start <= position for start in starts)
        placed.append(
            message.replace(turn=begun - 1 if begun and message.role != "system" else None)
        )
    return tuple(placed)


def _with_passing_faults(messages: Sequence[Message], scenario: Scenario) -> tuple[Message, ...]:
    """A log does not say which errors were meant to be retried, but the scenario's script does."""
    world, passing, marked = World(scenario), set(), []
    for message in messages:
        for call in message.calls if message.turn is not None else ():
            passing.discard(call.id)
            if (answer := world.answer(call)) and answer.result.transient:
                passing.add(call.id)
        results = tuple(
            one.replace(transient=True) if one.error and one.call_id in passing else one
            for one in message.results
        )
        marked.append(message.replace(results=results))
    return tuple(marked)
