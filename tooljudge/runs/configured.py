"""A model in one role, with its own settings and what was adapted for its server."""

from collections.abc import Callable

from tooljudge.runner.endpoints.base import Adaptation, Endpoint, Reply, Request
from tooljudge.runner.endpoints.thinking import reasoning_tokens
from tooljudge.store.records import Judge, Target

ROOM_TO_THINK = Adaptation(
    field="max_tokens", change="raised", to=16_384, reason="The model thinks before it answers"
)


def adapted(name: str, adaptation: Adaptation) -> str:
    return f"Adapted for {name}: {adaptation}. Why: {adaptation.reason}"


class ConfiguredEndpoint:
    """`on_adaptation` is told of each change that the model's record does not hold yet."""

    def __init__(
        self, endpoint: Endpoint, model: Judge | Target, on_adaptation: Callable[[Adaptation], None]
    ) -> None:
        self._endpoint = endpoint
        self._model = model
        self.adaptations = model.adaptations
        self._on_adaptation = on_adaptation

    async def complete(self, request: Request) -> Reply:
        model = self._model
        # A target's settings are in its request, and so are those of a one-word question.
        if isinstance(model, Target) or request.sampling.think:
            return await self._send(request)
        request = request.replace(sampling=request.sampling.replace(**model.sampling))
        if "max_tokens" in model.sampling:
            return await self._send(request)
        thinks = model.info.thinking in ("switch", "levels") and request.sampling.think != "off"
        if not (thinks or ROOM_TO_THINK in self.adaptations):
            reply = await self._send(request)
            if not (reply.truncated and reasoning_tokens(reply)):
                return reply
        self._note(ROOM_TO_THINK)
        roomy = request.sampling.replace(max_tokens=ROOM_TO_THINK.to)
        return await self._send(request.replace(sampling=roomy))

    async def _send(self, request: Request) -> Reply:
        if self.adaptations:
            request = request.replace(adaptations=self.adaptations)
        reply = await self._endpoint.complete(request)
        for adaptation in reply.adaptations:
            self._note(adaptation)
        return reply

    def _note(self, adaptation: Adaptation) -> None:
        if str(adaptation) not in map(str, self.adaptations):
            self.adaptations += (adaptation,)
            self._on_adaptation(adaptation)
