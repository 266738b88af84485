"""A target that thinks gets room for its thought, and the sampling that its makers chose.

Our defaults suit a model that answers at once. At temperature 0 a thinking model tends to loop.
Left unset, the temperature is the one that came with the model, on a server that reads it.
"""

from tooljudge.runner.endpoints.backends.identity import OLLAMA
from tooljudge.runner.endpoints.base import Adaptation, ModelInfo, Reply
from tooljudge.store.records import Target

ROOM_TO_THINK = Adaptation(
    field="max_tokens", change="raised", to=16_384, reason="The model thinks before it answers"
)
OWN_TEMPERATURE = Adaptation(
    field="temperature", change="dropped", asked=0.0, reason="A model that thinks keeps its own"
)


def for_thinking(target: Target) -> tuple[Adaptation, ...]:
    """The changes that the target still lacks. A setting that the user gave stays as it is."""
    made = set(map(str, target.adaptations))
    changes = (ROOM_TO_THINK, OWN_TEMPERATURE)
    return tuple(one for one in changes if one.field in target.automatic and str(one) not in made)


def is_known_to_think(target: Target) -> bool:
    """Ollama has a model think unless told otherwise. Elsewhere a switch may start off."""
    if target.sampling.think:
        return target.sampling.think != "off"
    return target.info.server == OLLAMA and target.info.thinking in ("switch", "levels")


def may_be_unfinished_thought(reply: Reply, info: ModelInfo) -> bool:
    """Where the template opens the thought, or the server hides it, only its end shows it."""
    may_think = info.thinking != "none" and (not info.template or "think" in info.template)
    return may_think and reply.truncated and not reply.message.get("tool_calls")
