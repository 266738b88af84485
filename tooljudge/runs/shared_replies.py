"""Lets a scenario and its flaky variant share their replies, up to the fault at which they part."""

from collections.abc import Callable
from functools import lru_cache

from tooljudge.conversations.base.record import Json
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.runner.endpoints.base import Model
from tooljudge.runner.endpoints.journalled import Journalled

ModelFor = Callable[[Scenario, int], Model]
"""Gives the model that is to play a trial of a scenario."""
_PAIRS_KEPT = 256
"""The two are played one after the other, so only the latest are needed."""


class _InMemory:
    def __init__(self) -> None:
        self._replies: dict[str, Json] = {}

    def recall(self, key: str) -> Json | None:
        return self._replies.get(key)

    def keep(self, key: str, value: Json) -> None:
        """Whoever recalls a reply pays nothing for it."""
        usage = value.get("usage", {})
        self._replies[key] = value | {"usage": usage | {"cost": 0.0}} if "cost" in usage else value


def sharing_replies(model: Model) -> ModelFor:
    @lru_cache(maxsize=_PAIRS_KEPT)
    def shared(suite: str, name: str, trial: int) -> Model:
        return Journalled(model, _InMemory(), "target")

    def model_for(scenario: Scenario, trial: int) -> Model:
        is_paired = scenario.variant in ("", "flaky")
        return shared(scenario.suite, scenario.id, trial) if is_paired else model

    return model_for
