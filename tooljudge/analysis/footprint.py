"""What a model takes to run: memory, time and money."""

from collections.abc import Iterable, Mapping
from typing import Literal

from tooljudge.conversations.base.record import Record
from tooljudge.conversations.model.message import Usage
from tooljudge.runner.endpoints.backends.identity import OLLAMA
from tooljudge.runner.endpoints.backends.ollama_memory import may_count_twice
from tooljudge.runner.endpoints.base import ModelInfo


class Footprint(Record):
    """None for whatever was not measured."""

    memory_bytes: int | None = None
    memory_source: Literal["loaded", "file"] | None = None
    tokens_per_second: float | None = None
    """It counts completion tokens alone."""
    speed_includes_prompt: bool = False
    """The server does not time generation separately, so prompt processing lowers the speed."""
    seconds_per_conversation: float | None = None
    cost_per_conversation: float | None = None
    """In US dollars."""


def memory_text(size: float) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 999.5e6 else f"{size / 1e6:.0f} MB"


class _Ratio:
    def __init__(self) -> None:
        self._above = self._below = 0.0

    def add(self, above: float | None, below: float | None) -> None:
        if above is not None and below:
            self._above += above
            self._below += below

    @property
    def value(self) -> float | None:
        return self._above / self._below if self._below else None


class UsageMeter:
    """Averages the speed, time and cost of played conversations."""

    def __init__(self) -> None:
        self._writing, self._replying = _Ratio(), _Ratio()
        self._seconds, self._cost = _Ratio(), _Ratio()

    def add(self, usage: Usage) -> None:
        self._writing.add(usage.completion_tokens, usage.writing_seconds)
        self._replying.add(usage.completion_tokens, usage.seconds)
        self._seconds.add(usage.seconds, 1)
        self._cost.add(usage.cost, 1)

    def footprint(self, info: ModelInfo) -> Footprint:
        writing, replying = self._writing.value, self._replying.value
        # Before version 0.2.0, a run stored Ollama's size whatever it counted.
        is_doubtful = info.server == OLLAMA and may_count_twice(info) and not info.memory_context
        loaded = None if is_doubtful else info.memory_bytes
        least = info.file_bytes and info.file_bytes + (info.cache_bytes or 0)
        return Footprint(
            memory_bytes=loaded or least or None,
            memory_source="loaded" if loaded else "file" if least else None,
            tokens_per_second=writing or replying,
            speed_includes_prompt=bool(replying and not writing),
            seconds_per_conversation=self._seconds.value,
            cost_per_conversation=self._cost.value,
        )


def has_spilled(info: ModelInfo, among: Iterable[ModelInfo]) -> bool:
    """A model that is wholly off the GPU has spilled only if its server has one."""
    has_gpu = any(one.gpu_share and one.endpoint == info.endpoint for one in among)
    return has_gpu and info.gpu_share is not None and info.gpu_share < 1


def misfits(models: Mapping[str, ModelInfo], max_memory: int | None) -> dict[str, str]:
    """The models that do not fit in the user's limit or on their GPU, each with words for it."""
    found = {}
    for name, info in models.items():
        size = UsageMeter().footprint(info).memory_bytes
        if max_memory and (size is None or size > max_memory):
            verb = "does not fit" if size else "not known to fit"
            found[name] = f"{verb} in {memory_text(max_memory)}"
        elif has_spilled(info, models.values()):
            found[name] = "does not fit on the GPU"
    return found
