"""Puts a long, finished and unrelated dialogue before the scenario."""

from functools import lru_cache
from random import Random

from tooljudge.conversations.model.message import Message
from tooljudge.conversations.model.scenario import Scenario

DEFAULT_TOKENS = 8000
_CHARACTERS_A_TOKEN = 3.5
_TOKENS_A_MESSAGE = 5
"""What a chat template adds to each message."""

# Each is what was measured, the measure and its unit. The trades are narrow, so that nothing
# here answers or contradicts a scenario.
_SURVEYS = (
    ("beehive", "weight", "kilograms"),
    ("kiln firing", "length", "hours"),
    ("fossil", "width", "millimetres"),
    ("sluice", "opening", "centimetres"),
    ("loom", "warp tension", "newtons"),
    ("ewe", "weight", "kilograms"),
    ("cheese wheel", "age", "weeks"),
    ("ice core", "depth", "metres"),
)
_NAMES = (
    *("Alder", "Bracken", "Clover", "Damson", "Fennel", "Gorse", "Heather", "Juniper"),
    *("Larch", "Mallow", "Nettle", "Quince", "Sorrel", "Thistle", "Vetch", "Yarrow"),
)
_OPENINGS = (
    "Here are my notes from the last survey, with a line for each {thing}.",
    "I have typed up another page of the old logbook. Each entry is about one {thing}.",
    "A colleague sent me these readings, taken for every {thing} that we keep track of.",
)
_REMARKS = (
    "which was checked twice",
    "according to the morning round",
    "as far as the faded ink can be read",
    "with nothing unusual to report",
    "much as we had expected",
    "though the light was poor",
)
_CLOSING = (
    "That is all of that, thank you. What follows is a new conversation, so whatever I refer to "
    "will come after this message.",
    "Understood. We start afresh from here.",
)


def long(scenario: Scenario, tokens: int) -> Scenario | None:
    """A benchmark's own prompt is a single message, which leaves no place for a dialogue."""
    return None if scenario.prompt else scenario.replace(padding=tokens)


@lru_cache(maxsize=2)
def padding_messages(tokens: int) -> tuple[Message, ...]:
    """About that many tokens. They are the same for every scenario, so a cache keeps them."""
    if not tokens:
        return ()
    random, size = Random(0), _size(_CLOSING)
    texts: list[str] = []
    while size + _size(exchange := _exchange(random)) / 2 < tokens:
        texts += exchange
        size += _size(exchange)
    return tuple(
        Message(role="assistant", content=text, text=text)
        if at % 2
        else Message(role="user", content=text)
        for at, text in enumerate((*texts, *_CLOSING))
    )


def _size(exchange: tuple[str, str]) -> float:
    return sum(len(text) / _CHARACTERS_A_TOKEN + _TOKENS_A_MESSAGE for text in exchange)


def _exchange(random: Random) -> tuple[str, str]:
    """Some readings with a question about them, and its true answer."""
    thing, measure, unit = random.choice(_SURVEYS)
    count = random.randint(4, 7)
    names, readings = random.sample(_NAMES, count), random.sample(range(11, 99), count)
    values = dict(zip(names, readings, strict=True))
    lines = [
        f"The {measure} of {name} is {value} {unit}, {random.choice(_REMARKS)}."
        for name, value in values.items()
    ]
    low, *_, high = sorted(values, key=values.__getitem__)
    question, answer = random.choice(
        (
            (
                f"Which {thing} has the greatest {measure}?",
                f"That is {high}, at {values[high]} {unit}. The least is that of {low}.",
            ),
            (
                "How far apart are the highest and the lowest?",
                f"They are {values[high] - values[low]} {unit} apart: {high} has {values[high]}, "
                f"and {low} has {values[low]}.",
            ),
            (
                "What do they come to in all?",
                f"The {count} readings add up to {sum(values.values())} {unit}.",
            ),
        )
    )
    return "\n".join([random.choice(_OPENINGS).format(thing=thing), *lines, question]), answer
