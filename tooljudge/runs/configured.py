"""A model in one role, with its own settings and what was adapted for its server."""

from collections.abc import Callable
from contextlib import suppress

from tooljudge.runner.endpoints.base import Adaptation, Endpoint, EndpointError, Reply, Request
from tooljudge.runner.endpoints.thinking import reasoning_tokens
from tooljudge.runs.room_to_think import ROOM_TO_THINK, for_thinking, may_be_unfinished_thought
from tooljudge.store.records import Judge, Target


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
        self._may_hide_thought = True

    async def complete(self, request: Request) -> Reply:
        model = self._model
        if isinstance(model, Target):
            return await self._play(model.replace(adaptations=self.adaptations), request)
        # A one-word question has its settings in its request.
        if request.sampling.think:
            return await self._send(request)
        request = request.replace(sampling=request.sampling.replace(**model.sampling))
        if "max_tokens" in model.sampling:
            return await self._send(request)
        think = request.sampling.think
        thinks = think != "off" and (think or model.info.thinking in ("switch", "levels"))
        if not (thinks or ROOM_TO_THINK in self.adaptations):
            reply = await self._send(request)
            if not (reply.truncated and reasoning_tokens(reply)):
                return reply
        self._note(ROOM_TO_THINK)
        roomy = request.sampling.replace(max_tokens=ROOM_TO_THINK.to)
        return await self._send(request.replace(sampling=roomy))

    async def _play(self, target: Target, request: Request) -> Reply:
        """The first reply that shows thought is asked for again, with the settings for thinking."""
        reply = await self._send(_sampled_for(target, request))
        if not (changes := for_thinking(target)):
            return reply
        thinker = target.replace(adaptations=(*target.adaptations, *changes))
        if reasoning_tokens(reply):
            for change in changes:
                self._note(change)
            return await self._send(_sampled_for(thinker, request))
        if (
            ROOM_TO_THINK in changes
            and self._may_hide_thought
            and may_be_unfinished_thought(reply, target.info)
        ):
            with suppress(EndpointError):
                longer = await self._send(_sampled_for(thinker, request))
                was_hidden = not reply.message.get("content") and not longer.truncated
                if was_hidden or reasoning_tokens(longer):
                    for change in changes:
                        self._note(change)
                    return longer
            # A model that only runs on is not given the longer limit a second time.
            self._may_hide_thought = False
        return reply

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


def _sampled_for(target: Target, request: Request) -> Request:
    """Each trial has its own seed."""
    return request.replace(sampling=target.adapted_sampling.replace(seed=request.sampling.seed))
