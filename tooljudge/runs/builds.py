"""Notices a model that is replaced under its name, so that a row never mixes two builds."""

from tooljudge.conversations.base.errors import InputError
from tooljudge.runner.endpoints.base import Endpoint, EndpointError, ModelInfo, NotServed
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
        is_told = target.info.digest or target.info.file_bytes
        servers = target.servers if is_told and parse_spec(target.spec).kind == "server" else ()
        self._endpoints = [connections.endpoint(target.spec, [server]) for server in servers]
        self._change: EndpointError | None = None

    async def change(self) -> EndpointError | None:
        """The error that stops the target, if any server has reported another build."""
        for endpoint in () if self._change else self._endpoints:
            if difference := await self._difference(endpoint):
                self._change = EndpointError(
                    f"{self._target.spec} has changed since the run began: {difference}. "
                    "Put that build back and resume, or start a new run"
                )
        return self._change

    async def _difference(self, endpoint: Endpoint) -> str:
        then = self._target.info
        try:
            now = await endpoint.describe()
        except NotServed:
            # llama-server tells no digest, and answers to any name with the model that it has now.
            return "" if then.digest else "its server now has another model"
        except InputError:
            # A server that is down is noticed by the requests themselves.
            return ""
        if not is_another_build(then, now):
            return ""
        if then.digest and now.digest:
            return f"its digest was {then.digest[:12]} and is {now.digest[:12]}"
        return f"its weights were {then.file_bytes:,} bytes and are {now.file_bytes:,}"
