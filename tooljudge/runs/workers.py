"""Works through one model's jobs concurrently, and gives up on a model that is lost."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Sequence
from typing import Any, TypeVar

from tooljudge.runner.endpoints.base import (
    Adaptation,
    EndpointError,
    Misconfigured,
    Reply,
    Request,
)
from tooljudge.runner.endpoints.connect import Connections
from tooljudge.runs.configured import ConfiguredEndpoint, adapted
from tooljudge.runs.events import Listener, Notice, Progress
from tooljudge.runs.forecast import price_of
from tooljudge.store.records import Judge, Target

OUTAGES_BEFORE_GIVING_UP = 3

T = TypeVar("T")


class MonitoredModel:
    """A model in one role, whose failures are counted and whose replies are priced."""

    def __init__(
        self,
        opened: Connections,
        model: Judge | Target,
        tell: Listener,
        keep: Callable[[Adaptation], None] = lambda _: None,
    ) -> None:
        def note(adaptation: Adaptation) -> None:
            keep(adaptation)
            tell(Notice(adapted(model.label, adaptation)))

        self.endpoint = opened.endpoint(model.spec, model.servers)
        self.configured = ConfiguredEndpoint(self.endpoint, model, note)
        self.lost: EndpointError | None = None
        """Why no further job should be started."""
        self.outages = 0
        """The number of outages since the last reply."""
        self._info = model.info
        self._replies = 0

    @property
    def has_answered(self) -> bool:
        """Whether it is replying, so that the time spent on it measures its speed."""
        return bool(self._replies) and not self.outages and not self.lost

    def try_again(self) -> None:
        self.lost, self.outages = None, 0

    async def complete(self, request: Request) -> Reply:
        if self.lost:
            raise EndpointError(str(self.lost), outage=True)
        try:
            reply = await self.configured.complete(request)
        except EndpointError as error:
            self.outages += error.outage
            if isinstance(error, Misconfigured) or self.outages >= OUTAGES_BEFORE_GIVING_UP:
                self.lost = error
            raise
        self.outages, self._replies = 0, self._replies + 1
        usage = reply.usage
        cost = price_of(self._info, usage.prompt_tokens, usage.completion_tokens)
        if usage.cost is None and cost is not None:
            return reply.replace(usage=usage.replace(cost=cost))
        return reply


async def work_through(
    task: str,
    jobs: Sequence[T],
    model: MonitoredModel,
    do: Callable[[T], Awaitable[None]],
    tell: Listener,
) -> list[T]:
    """Returns the jobs that were never started, because the model was lost."""
    waiting, done = iter(jobs), 0

    async def work() -> None:
        nonlocal done
        while model.lost is None and (job := next(waiting, None)) is not None:
            await do(job)
            done += 1
            tell(Progress(task, done, len(jobs)))
            # Yield to other tasks, because a job answered from the journal never awaits.
            await asyncio.sleep(0)

    if jobs:
        tell(Progress(task, 0, len(jobs)))
        await together(work() for _ in range(min(model.endpoint.concurrency, len(jobs))))
    return list(waiting)


async def together(work: Iterable[Coroutine[Any, Any, None]]) -> None:
    """Runs tasks concurrently. The first failure cancels the rest, and is raised unwrapped."""
    try:
        async with asyncio.TaskGroup() as group:
            for coroutine in work:
                group.create_task(coroutine)
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
