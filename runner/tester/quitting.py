"""Stops the tester from leaving while steps are open. Its signal tells that, and not its words."""

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.expected.matchers import example_of
from tooljudge.conversations.text.details import Details
from tooljudge.conversations.text.mentions import states
from tooljudge.runner.tester.situation import Situation

_MOST_WORDS = 3
"""A longer value is free text, which the tester may put in its own words."""


def unfinished(line: str, over: bool, situation: Situation) -> str | None:
    """What the tester must still do, if with this line it walks away from its goal."""
    if situation.is_opening:
        return None if line else "Ask for your goal first."
    leaves = is_leaving(line, over, situation)
    if leaves and situation.must_stay:
        return (
            "The assistant has not met your goal yet, and you still want it. Answer it, or ask it "
            "to go ahead, and set `over` to false."
        )
    if (leaves or situation.is_last) and (values := untold(situation, line)):
        return f"You have not yet told the assistant this: {', '.join(values)}."
    return None


def is_leaving(line: str, over: bool, situation: Situation) -> bool:
    """A tester that gives a value which the target needs may take the rest for granted."""
    return not line or (over and untold(situation, line) == untold(situation))


def untold(situation: Situation, line: str = "") -> list[str]:
    """The values of its goal and facts that the open steps need, and that nobody has mentioned."""
    arguments = [example_of(step.arguments or {}) for step in situation.open_calls]
    needed = (
        str(leaf) for _, leaf in jsontext.leaves(arguments) if type(leaf) in (str, int, float)
    )
    told = "\n".join([*(one.content for one in situation.messages), line])
    return [
        value
        for value in dict.fromkeys(needed)
        if 0 < len(value.split()) <= _MOST_WORDS and states(situation.given, value)
        if not mentions(told, value)
    ]


def mentions(text: str, value: str) -> bool:
    """An id may be given with other spacing, or by its digits alone."""
    ids = Details.of(value).ids
    return states(text, value) or (bool(ids) and all(map(Details.of(text).mentions_id, ids)))
