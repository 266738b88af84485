"""Notices a model that is replaced under its name, so that a row never mixes two builds."""

from contextlib import suppress

from tooljudge.conversations.base.errors import InputError
from tooljudge.runner.endpoints.base import EndpointError, ModelInfo
from tooljudge.runner.endpoints.connect import Connections
from tooljudge.runner.endpoints.settings import parse_spec
from tooljudge.store.records import Target


def is_another_build(then: ModelInfo, now: ModelInfo) -> bool:
    """Where a server tells no digest, the size of the weights may still give a change away."""
    if then.digest and now.digest:
        return then.digest != now.digest
    return bool(then.file_bytes and now.file_bytes) and then.file_bytes != now.file_bytes


class BuildWatch:
    """Asks each server directly, because a pool would drop one that failed to answer."""

    def __init__(self, target: Target, connections: Connections) -> None:
        self._target = target
        is_told = target.info.digest and parse_spec(target.spec).kind == "server"
        servers = target.servers if is_told else ()
        self._endpoints = [connections.endpoint(target.spec, [server]) for server in servers]
        self._change: EndpointError | None = None

    async def change(self) -> EndpointError | None:
        """The error that stops the target, if any server has reported another digest."""
        first = self._target.info.digest or ""
        for endpoint in () if self._change else self._endpoints:
            # A server that is down is noticed by the requests themselves.
            with suppress(InputError):
                if (digest := (await endpoint.describe()).digest) and digest != first:
                    self._change = EndpointError(
                        f"{self._target.spec} has changed since the run began: its digest was "
                        f"{first[:12]} and is {digest[:12]}. Put that build back and resume, or "
                        "start a new run"
                    )
        return self._change
