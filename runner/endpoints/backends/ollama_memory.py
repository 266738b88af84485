"""How much memory a model takes on Ollama, in a form that can be compared between models."""

import re
from collections import Counter
from contextlib import suppress

from tooljudge.conversations.base.record import JsonObject
from tooljudge.runner.endpoints.backends.completions import count_in, objects_in, text_in
from tooljudge.runner.endpoints.backends.transport import Transport
from tooljudge.runner.endpoints.base import ModelInfo
from tooljudge.runner.endpoints.faults import Transient

# Another client may unload our model before we read how much memory it takes.
LOOKS_AT_MEMORY = 3
_BYTES_A_CACHED_NUMBER = 2


def may_count_twice(info: ModelInfo) -> bool:
    """From 0.30 on, Ollama's size off the GPU includes a second copy of some quantisations."""
    version = re.match(r"(\d+)\.(\d+)", info.server_version or "")
    return bool(version and (int(version[1]), int(version[2])) >= (0, 30))


class MemoryWatch:
    """Keeps the size at the first context, which a run sets alike for all its targets.

    A model that later needs more, to judge or for a long thought, is not ranked as larger for it.
    """

    def __init__(self, name: str, transport: Transport) -> None:
        self._names = (name.lower(), f"{name.lower()}:latest")
        self._transport = transport
        self._looks: Counter[int] = Counter()
        self._first: tuple[int, int] | None = None
        """The context and the size."""
        self._gpu_shares: list[float] = []

    async def look(self, context: int) -> None:
        """For just after a reply, when the model is loaded."""
        if self._looks[context] >= LOOKS_AT_MEMORY:
            return
        self._looks[context] += 1
        with suppress(Transient):
            listed = await self._transport.look(f"{self._transport.root}/api/ps")
            for model in objects_in(listed.fields, "models"):
                called = text_in(model, "name") or text_in(model, "model") or ""
                if called.lower() in self._names and (size := count_in(model, "size")):
                    self._first = self._first or (context, size)
                    self._looks[context] = LOOKS_AT_MEMORY
                    if (on_gpu := count_in(model, "size_vram")) is not None:
                        self._gpu_shares.append(min(on_gpu / size, 1))

    def added_to(self, info: ModelInfo, facts: JsonObject) -> ModelInfo:
        """`facts` are the metadata of the model's file."""
        if self._first is None:
            return info
        context, size = self._first
        info = info.replace(memory_context=context, gpu_share=min(self._gpu_shares, default=None))
        if not may_count_twice(info) or self._gpu_shares[:1] == [1]:
            return info.replace(memory_bytes=size)
        cache = min(_cache_bytes(facts, context), max(size - (info.file_bytes or 0), 0))
        return info.replace(cache_bytes=cache or None)


def _cache_bytes(facts: JsonObject, context: int) -> int:
    """A low estimate of the KV cache. It is zero where the metadata does not say enough."""

    def fact(name: str) -> int:
        return count_in(facts, f"{facts.get('general.architecture')}.{name}") or 0

    usual_head = fact("embedding_length") // (fact("attention.head_count") or 1)
    head = sum(fact(f"attention.{part}_length") or usual_head for part in ("key", "value"))
    layers = fact("block_count") // (fact("full_attention_interval") or 1)
    tokens = min(context, fact("attention.sliding_window") or context)
    return layers * fact("attention.head_count_kv") * head * tokens * _BYTES_A_CACHED_NUMBER
