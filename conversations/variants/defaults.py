"""The second step of function masking: a default that the gold call passes gets a new value."""

import re
from random import Random
from string import ascii_letters, digits

from tooljudge.conversations.base.jsontext import leaves
from tooljudge.conversations.base.record import Json
from tooljudge.conversations.model.scenario import ExpectedCall, Scenario, Tool, Turn
from tooljudge.conversations.model.schemas import argument_problems, properties_of


def with_new_defaults(scenario: Scenario, random: Random) -> Scenario:
    """Only for one-turn benchmark cases: elsewhere results and later turns depend on the value."""
    if scenario.benchmark is None or scenario.history or len(scenario.turns) != 1:
        return scenario
    turn = scenario.turns[0]
    if turn.expect is None or not turn.single_reply:
        return scenario
    tools = []
    for tool in scenario.tools or ():
        for name in properties_of(tool.parameters):
            tool, turn = _redrawn(tool, name, turn, random)
        tools.append(tool)
    return scenario.replace(tools=tuple(tools), turns=(turn,))


def _redrawn(tool: Tool, name: str, turn: Turn, random: Random) -> tuple[Tool, Turn]:
    properties = properties_of(tool.parameters)
    old = properties[name].get("default") if isinstance(properties[name], dict) else None
    if turn.expect is None or type(old) not in (int, float, str) or old == "":
        return tool, turn

    def passes(call: ExpectedCall) -> bool:
        value = (call.arguments or {}).get(name)
        return call.name == tool.name and type(value) is type(old) and value == old

    spellings = {str(old), str(old).capitalize(), str(old).lower(), str(old).upper()}
    words = "|".join(map(re.escape, sorted(spellings)))
    mention = re.compile(rf"(?<!\w)(?<!\d[.,:/-])(?:{words})(?!\w|[.,:/-]\d)")
    others = [
        value
        for call in turn.expect.calls
        for key, value in (call.arguments or {}).items()
        if not (key == name and passes(call))
    ]
    shared = any(mention.search(str(value)) for _, value in leaves(others))
    # A request that says the value in other words would contradict the new one.
    if shared or not any(map(passes, turn.expect.calls)) or not mention.search(turn.user):
        return tool, turn
    new = _draw(old, random)
    schema = properties[name] | {"default": new}
    if argument_problems(tool.replace(parameters={"properties": {name: schema}}), {name: new}):
        return tool, turn
    if isinstance(schema.get("description"), str):
        schema["description"] = mention.sub(str(new), schema["description"])
    calls = tuple(
        call.replace(arguments=(call.arguments or {}) | {name: new}) if passes(call) else call
        for call in turn.expect.calls
    )
    return (
        tool.replace(parameters=tool.parameters | {"properties": properties | {name: schema}}),
        turn.replace(
            user=mention.sub(str(new), turn.user), expect=turn.expect.replace(calls=calls)
        ),
    )


def _draw(old: Json, random: Random) -> Json:
    if isinstance(old, int):
        return old + random.randint(1, 4)
    if isinstance(old, float):
        return round(old + random.random(), 4)
    return "".join(random.choices(ascii_letters + digits, k=5))
