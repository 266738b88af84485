"""One model spread over several servers."""

import asyncio
import logging
import time
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress

from tooljudge.conversations.base.errors import InputError
from tooljudge.runner.endpoints.base import (
    Endpoint,
    EndpointError,
    ModelInfo,
    Refused,
    Reply,
    Request,
)

RETIREMENT_SECONDS = 60.0
REMEMBERED = 4096

log = logging.getLogger(__name__)


@dataclass(eq=False)
class _Member:
    endpoint: Endpoint
    busy: int = 0
    retired_until: float = 0.0

    @property
    def serving(self) -> bool:
        return time.monotonic() >= self.retired_until

    @property
    def load(self) -> float:
        return self.busy / self.endpoint.concurrency


class Pool:
    """Requests queue here, so that a server that fails quickly cannot take and fail them all."""

    def __init__(self, endpoints: Iterable[Endpoint] = ()) -> None:
        self._members = [_Member(endpoint) for endpoint in endpoints]
        self._homes: dict[str, _Member] = {}
        self._changed = asyncio.Event()
        self._reserved = 0

    def add(self, endpoint: Endpoint) -> None:
        endpoint.reserve(self._reserved)
        self._members.append(_Member(endpoint))
        self._changed.set()

    @property
    def concurrency(self) -> int:
        return sum(member.endpoint.concurrency for member in self._members if member.serving) or 1

    def reserve(self, tokens: int) -> None:
        self._reserved = max(self._reserved, tokens)
        for member in self._members:
            member.endpoint.reserve(tokens)

    async def release(self) -> None:
        await asyncio.gather(*(member.endpoint.release() for member in self._members))

    async def describe(self) -> ModelInfo:
        """Passes if any member does. Members that hold different weights are refused."""
        members = list(self._members)
        results = await asyncio.gather(*map(_preflight, members))
        found = [result for result in results if isinstance(result, ModelInfo)]
        errors = [result for result in results if isinstance(result, InputError)]
        if not found:
            raise errors[0]
        # One whose weights went unchecked stays out, even if it comes up later.
        self._members = list(compress(members, (isinstance(one, ModelInfo) for one in results)))
        for error in errors:
            log.warning("Carrying on without one server: %s", error)
        for trait in ("digest", "quantisation"):
            if len({getattr(info, trait) for info in found} - {None}) > 1:
                each = ", ".join(f"{getattr(info, trait)} at {info.endpoint}" for info in found)
                raise InputError(
                    f"{found[0].name} differs in {trait} between its servers: {each}",
                    "Put the same build on each, or run them as separate models",
                )
        return found[0].replace(
            endpoint=", ".join(dict.fromkeys(info.endpoint for info in found)),
            context=min((info.context for info in found if info.context), default=None),
            memory_bytes=max((i.memory_bytes for i in found if i.memory_bytes), default=None),
            gpu_share=min((i.gpu_share for i in found if i.gpu_share is not None), default=None),
            tools=False if any(info.tools is False for info in found) else found[0].tools,
        )

    async def complete(self, request: Request) -> Reply:
        failures: dict[_Member, EndpointError] = {}
        while member := await self._take(request.affinity, failures):
            try:
                reply = await member.endpoint.complete(request)
            except Refused:
                raise
            except EndpointError as error:
                failures[member] = error
                if error.outage:
                    member.retired_until = time.monotonic() + RETIREMENT_SECONDS
            else:
                member.retired_until = 0.0
                earlier = tuple(map(str, failures.values()))
                return reply.replace(failed_attempts=earlier + reply.failed_attempts)
            finally:
                member.busy -= 1
                self._changed.set()
        # If any server is up, this request failed for its own reasons and not from an outage.
        raise min(failures.values(), key=lambda error: error.outage)

    async def _take(self, affinity: str, tried: dict[_Member, EndpointError]) -> _Member | None:
        while True:
            untried = [member for member in self._members if member not in tried]
            # If no server is up, try one that failed earlier, because it may have recovered.
            anybody = any(member.serving for member in self._members)
            able = [member for member in untried if member.serving or not anybody]
            if not able:
                return None
            if free := [member for member in able if member.load < 1]:
                break
            self._changed.clear()
            await self._changed.wait()
        home = self._homes.pop(affinity, None)
        member = home if home in free and home else min(free, key=lambda member: member.load)
        member.busy += 1
        if affinity:
            self._homes[affinity] = member
            if len(self._homes) > REMEMBERED:
                del self._homes[next(iter(self._homes))]
        return member


async def _preflight(member: _Member) -> ModelInfo | InputError:
    try:
        return await member.endpoint.describe()
    except InputError as error:
        return error
