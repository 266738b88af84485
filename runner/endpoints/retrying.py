"""The one place where a request is tried again."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable

from tenacity import AsyncRetrying, retry_if_exception_type

from runner.endpoints.base import EndpointError, Reply
from runner.endpoints.faults import Transient, Trouble
from runner.endpoints.settings import EndpointSettings

MAX_BACKOFF = 30.0
MAX_RETRY_AFTER = 120.0
MAX_TIMEOUTS = 2
# One request can break a healthy server every time, so one failure is not yet an outage.
FAILURES_IN_AN_OUTAGE = 3
REST_AFTER_HANGING = 60.0

_TRANSIENT = retry_if_exception_type(Transient)


class Retrier:
    """Retries one model's requests, and notices when its server is down.

    While it is down each request gets a single attempt, and the first success ends the outage.
    """

    def __init__(self, settings: EndpointSettings) -> None:
        self._settings = settings
        self._successes = 0
        self._failures_in_a_row = 0
        self._outage: Transient | None = None
        self._rest_until = 0.0

    async def run(self, attempt: Callable[[], Awaitable[Reply]]) -> Reply:
        if self._outage and time.monotonic() < self._rest_until:
            raise EndpointError(str(self._outage), outage=True)
        failures: list[Transient] = []
        successes_before = self._successes

        async def timed() -> Reply:
            try:
                async with asyncio.timeout(self._settings.timeout):
                    return await attempt()
            except TimeoutError:
                problem = f"No whole reply within the timeout of {self._settings.timeout:g} s"
                failures.append(Transient(problem, kind=Trouble.TIMEOUT))
            except Transient as failure:
                failures.append(failure)
            raise failures[-1]

        try:
            reply = await timed()
        except Transient:
            try:
                reply = await self._retry(timed, failures)
            except Transient:
                raise self._give_up(failures, alone=self._successes == successes_before) from None
        self._successes += 1
        self._failures_in_a_row, self._outage = 0, None
        return reply.replace(failed_attempts=tuple(map(str, failures))) if failures else reply

    async def _retry(
        self, attempt: Callable[[], Awaitable[Reply]], failures: list[Transient]
    ) -> Reply:
        """Only after a failure, because tenacity's bookkeeping costs 0.1 ms a request."""
        already_made = iter(failures[:1])

        async def from_the_first_failure() -> Reply:
            if failure := next(already_made, None):
                raise failure
            return await attempt()

        retrying = AsyncRetrying(
            retry=_TRANSIENT,
            stop=lambda _: self._is_hopeless(failures),
            wait=lambda state: self._pause(failures[-1], state.attempt_number),
            reraise=True,
        )
        reply: Reply = await retrying(from_the_first_failure)
        return reply

    def _pause(self, failure: Transient, attempts: int) -> float:
        if failure.retry_after is not None:
            return failure.retry_after
        # Quotas are mostly by the minute, so a rate limit is given longer to pass.
        growth = 3.0 if failure.kind is Trouble.RATE_LIMIT else 2.0
        longest = min(MAX_BACKOFF, self._settings.backoff * growth ** min(attempts - 1, 20))
        return random.uniform(longest / 2, longest)

    def _is_hopeless(self, failures: list[Transient]) -> bool:
        return (
            self._outage is not None
            or len(failures) >= self._settings.attempts
            or sum(failure.kind is Trouble.TIMEOUT for failure in failures) >= MAX_TIMEOUTS
            or (failures[-1].retry_after or 0) > MAX_RETRY_AFTER
        )

    def _give_up(self, failures: list[Transient], *, alone: bool) -> EndpointError:
        """`alone` says that no other request succeeded while this one was failing."""
        last = failures[-1]
        detail = f"{last} ({len(failures)} attempt{'s' if len(failures) > 1 else ''})"
        self._failures_in_a_row += alone
        wait = last.retry_after or 0
        if wait > MAX_RETRY_AFTER:
            detail += f". The server asks for a wait of {wait:.0f} s"
        elif (
            last.kind is not Trouble.UNREACHABLE and self._failures_in_a_row < FAILURES_IN_AN_OUTAGE
        ):
            return EndpointError(detail, outage=self._outage is not None)
        self._outage = last
        self._rest_until = time.monotonic() + (
            REST_AFTER_HANGING if last.kind is Trouble.TIMEOUT else wait
        )
        return EndpointError(detail, outage=True)
