"""A model that never pays twice for the same reply."""

import asyncio
from weakref import WeakValueDictionary

from tooljudge.conversations.base.record import digest_of
from tooljudge.runner.endpoints.base import Journal, Model, Reply, Request


class Journalled:
    """Keys each request by `scope` and its content. Failures are not kept."""

    def __init__(self, model: Model, journal: Journal, scope: str) -> None:
        self._model = model
        self._journal = journal
        self._scope = scope
        self._asking: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def complete(self, request: Request) -> Reply:
        # Affinity says where a request goes, which does not change what it asks.
        content = request.model_dump_json(exclude_defaults=True, exclude={"affinity"})
        key = digest_of(self._scope, content)
        # If the first asker fails or is cancelled, the next in line asks for itself.
        async with self._asking.setdefault(key, asyncio.Lock()):
            if (kept := self._journal.recall(key)) is not None:
                return Reply.model_validate(kept)
            reply = await self._model.complete(request)
            self._journal.keep(key, reply.model_dump(mode="json", exclude_defaults=True))
            return reply
