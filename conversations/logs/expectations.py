"""A scenario for one log, from expectations that a program gives."""

from pathlib import Path

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.record import Json
from tooljudge.conversations.base.yamlfile import Document
from tooljudge.conversations.base.yamltree import Node
from tooljudge.conversations.model.scenario import Expect, Scenario, Turn
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.conversations.suite.turns import TurnReader


def expected_scenario(log: Transcript, given: Json) -> Scenario:
    """`given` is a suite's `expect` for the last turn, or a list with one or None for each turn."""
    if log.scenario.tools is None:
        raise InputError("expectations need the tools' definitions", "Give the tools too.")
    try:
        return log.scenario.replace(turns=_turns(log, given))
    except InputError as error:
        # There is no file or line to name.
        raise InputError(f"expect: {error.problem}", error.fix) from None


def _turns(log: Transcript, given: Json) -> tuple[Turn, ...]:
    document = Document(Path(), Node(given, 0))
    expects = [
        None if one is None else document.validate(Expect, one, ("expect",))
        for one in (given if isinstance(given, list) else [given])
    ]
    if any(one and "state" in one.model_fields_set for one in expects):
        raise InputError("`state` needs the scripts of a suite's tools", "Score against a suite.")
    openings: dict[int, str] = {}
    for message in log.messages:
        if message.role == "user" and message.turn is not None and not message.results:
            openings.setdefault(message.turn, message.content.strip() or "…")
    requests = list(openings.values())
    # The user's answer to an expected question opens no turn.
    answers = [len(one.questions) if one else 0 for one in expects]
    if not isinstance(given, list):
        earlier = max(0, len(requests) - 1 - answers[0])
        expects, answers = [None] * earlier + expects, [0] * earlier + answers
    if not 0 < len(expects) <= len(requests) <= len(expects) + sum(answers):
        problem = f"there are {len(expects)} expectations for {len(requests)} user messages"
        raise InputError(problem, "Give one for each, with None where nothing is expected.")
    tools = {tool.name: tool for tool in log.scenario.tools or ()}
    reader, turns = TurnReader(document, tools, tools), []
    for index, expect in enumerate(expects):
        turns.append(reader.turn(Turn(user=requests[0], expect=expect), (), ()))
        spare = len(requests) - (len(expects) - index)
        requests = requests[1 + min(answers[index], spare) :]
    return tuple(turns)
