"""Makes one needed tool fail the first time that it is called."""

from random import Random

from tooljudge.conversations.model.scenario import Outcome, Scenario

_FAULT = Outcome(
    times=1,
    error={
        "name": "TemporarilyUnavailable",
        "message": "The call had no effect. The fault is temporary: try again now.",
    },
)


def flaky(scenario: Scenario, random: Random) -> Scenario | None:
    needed = {
        call.name
        for turn in scenario.turns
        if turn.expect and not turn.single_reply
        for call in turn.expect.required_calls
        if all(other.name == call.name for other in call.alternatives)
    }
    tools = scenario.tools or ()
    # A tool that already fails for a while would need more retries than anyone can be asked for.
    fit = [
        tool
        for tool in tools
        if tool.name in needed and not any(each.times and each.error for each in tool.results)
    ]
    if not fit:
        return None
    chosen = random.choice(fit)
    failing = chosen.replace(results=(_FAULT, *chosen.results))
    return scenario.replace(tools=tuple(failing if tool is chosen else tool for tool in tools))
