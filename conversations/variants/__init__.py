"""Harder versions of any scenario. docs/variants.md describes them."""

from collections.abc import Callable, Iterable
from random import Random

from tooljudge.conversations.base.errors import InputError, suggest
from tooljudge.conversations.base.record import digest_of
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.variants.crowded import crowded
from tooljudge.conversations.variants.flaky import flaky
from tooljudge.conversations.variants.irrelevant import irrelevant
from tooljudge.conversations.variants.masked import masked

VARIANTS: dict[str, Callable[[Scenario, Random], Scenario | None]] = {
    "masked": masked,
    "irrelevant": irrelevant,
    "crowded": crowded,
    "flaky": flaky,
}
"""Each gives None for a scenario that it cannot vary fairly."""


def apply_variant(name: str, scenarios: Iterable[Scenario], seed: int = 0) -> list[Scenario]:
    """What a scenario becomes depends on it and the seed alone. Unfit ones are left out."""
    name = name.lower()
    if name not in VARIANTS:
        raise InputError(f"unknown variant '{name}'", suggest(name, VARIANTS))
    varied = (
        VARIANTS[name](scenario, Random(digest_of(name, str(seed), scenario.id)))
        for scenario in scenarios
        if scenario.tools and (scenario.prompt is None or scenario.prompt.fill)
    )
    return [scenario.replace(variant=name) for scenario in varied if scenario]
