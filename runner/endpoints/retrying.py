"""The one place where a request is tried again."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from tenacity import (
    AsyncRetrying,
    RetryCallState,
    RetryError,
    retry_if_exception_type,
    stop_after_attempt,
    wait_exponential,
    wait_random_exponential,
)

from tooljudge.runner.endpoints.base import EndpointError, Reply
from tooljudge.runner.endpoints.faults import Transient, Trouble
from tooljudge.runner.endpoints.settings import EndpointSettings

R = TypeVar("R", bound=Reply | None)

MAX_BACKOFF = 30.0
MAX_RETRY_AFTER = 120.0
MAX_TIMEOUTS = 2
# One request can break a healthy server every time, so one failure is not yet an outage.
FAILURES_IN_AN_OUTAGE = 3
REST_AFTER_HANGING = 60.0


def _failure_in(state: RetryCallState) -> Transient:
    failure = state.outcome and state.outcome.exception()
    assert isinstance(failure, Transient)
    return failure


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

    async def run(self, attempt: Callable[[], Awaitable[R]]) -> R:
        if self._outage and time.monotonic() < self._rest_until:
            raise EndpointError(str(self._outage), outage=True)
        failures: list[Transient] = []
        successes_before = self._successes
        out_of_attempts = stop_after_attempt(self._settings.attempts)
        retrying = AsyncRetrying(
            retry=retry_if_exception_type(Transient),
            after=lambda state: failures.append(_failure_in(state)),
            stop=lambda state: out_of_attempts(state) or self._is_hopeless(failures),
            wait=self._wait,
        )
        try:
            reply: R = await retrying(self._timed, attempt)
        except RetryError:
            raise self._give_up(failures, alone=self._successes == successes_before) from None
        self._successes += 1
        self._failures_in_a_row, self._outage = 0, None
        if isinstance(reply, Reply) and failures:
            return reply.replace(failed_attempts=tuple(map(str, failures)))
        return reply

    async def _timed(self, attempt: Callable[[], Awaitable[R]]) -> R:
        try:
            async with asyncio.timeout(self._settings.timeout):
                return await attempt()
        except TimeoutError:
            problem = f"No whole reply within the timeout of {self._settings.timeout:g} s"
            raise Transient(problem, kind=Trouble.TIMEOUT) from None

    def _wait(self, state: RetryCallState) -> float:
        failure = _failure_in(state)
        if failure.retry_after is not None:
            return failure.retry_after
        # Quotas are mostly by the minute, so a rate limit is given longer to pass.
        growth = 3 if failure.kind is Trouble.RATE_LIMIT else 2
        half = (self._settings.backoff / 2, MAX_BACKOFF / 2, growth)
        return (wait_exponential(*half) + wait_random_exponential(*half))(state)

    def _is_hopeless(self, failures: list[Transient]) -> bool:
        return (
            self._outage is not None
            or sum(failure.kind is Trouble.TIMEOUT for failure in failures) >= MAX_TIMEOUTS
            or (failures[-1].retry_after or 0) > MAX_RETRY_AFTER
        )

    def _give_up(self, failures: list[Transient], *, alone: bool) -> EndpointError:
        """`alone` says that no other request succeeded while this one was failing."""
        last = failures[-1]
        detail = f"{last} ({len(failures)} attempt{'s' if len(failures) > 1 else ''})"
        self._failures_in_a_row += alone
        wait = last.retry_after or 0
        is_down = last.kind is Trouble.UNREACHABLE
        if wait > MAX_RETRY_AFTER:
            detail += f". The server asks for a wait of {wait:.0f} s"
        elif not is_down and self._failures_in_a_row < FAILURES_IN_AN_OUTAGE:
            return EndpointError(detail, outage=self._outage is not None)
        self._outage = last
        self._rest_until = time.monotonic() + (
            REST_AFTER_HANGING if last.kind is Trouble.TIMEOUT else wait
        )
        return EndpointError(detail, outage=True)
