"""Harder versions of any scenario. docs/suites.md describes them."""

from collections.abc import Callable, Iterable
from random import Random

from tooljudge.conversations.base.errors import InputError, suggest
from tooljudge.conversations.base.record import digest_of
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.variants.crowded import crowded
from tooljudge.conversations.variants.flaky import flaky
from tooljudge.conversations.variants.irrelevant import irrelevant
from tooljudge.conversations.variants.long import DEFAULT_TOKENS, long
from tooljudge.conversations.variants.masked import masked

VARIANTS = ("masked", "irrelevant", "crowded", "flaky", "long")


def apply_variant(
    name: str, scenarios: Iterable[Scenario], seed: int = 0, long_tokens: int = DEFAULT_TOKENS
) -> list[Scenario]:
    """What a scenario becomes depends on it and the seed alone. Unfit ones are left out."""
    name = name.lower()
    if name not in VARIANTS:
        raise InputError(f"unknown variant '{name}'", suggest(name, VARIANTS))

    def by_id(scenario: Scenario) -> Random:
        return Random(digest_of(name, str(seed), scenario.id))

    def by_tools(scenario: Scenario) -> Random:
        """Scenarios that share a tool list still share one, which a server then reads once."""
        return Random(digest_of(name, str(seed), *(tool.name for tool in scenario.tools or ())))

    # Each gives None for a scenario that it cannot vary fairly.
    changes: dict[str, Callable[[Scenario], Scenario | None]] = {
        "masked": lambda one: masked(one, by_tools(one)),
        "irrelevant": lambda one: irrelevant(one, by_id(one)),
        "crowded": lambda one: crowded(one, by_tools(one)),
        "flaky": lambda one: flaky(one, by_id(one)),
        "long": lambda one: long(one, long_tokens),
    }
    fit = (one for one in scenarios if one.tools and (one.prompt is None or one.prompt.fill))
    if name not in ("crowded", "long"):  # The others change what a benchmark's own world answers.
        fit = (one for one in fit if one.harness is None)
    return [varied.replace(variant=name) for varied in map(changes[name], fit) if varied]
