"""From a model's name and its servers to an endpoint."""

import asyncio
from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol, Self

from conversations.base.errors import InputError
from runner.endpoints.base import Endpoint, ModelInfo
from runner.endpoints.pool import Pool
from runner.endpoints.settings import (
    EndpointSettings,
    ModelSpec,
    default_base_url,
    parse_spec,
    public_url,
)

if TYPE_CHECKING:
    from runner.endpoints.backends.server import Server

__all__ = [
    "Connections",
    "EndpointSettings",
    "ModelSpec",
    "NoModelList",
    "Remote",
    "default_base_url",
    "parse_spec",
    "public_url",
]


class Remote(Protocol):
    """Reaches the servers whose settings name a cluster."""

    def endpoint(self, name: str, server: EndpointSettings) -> Endpoint: ...

    async def list_models(self, server: EndpointSettings) -> list[ModelInfo]: ...

    async def close(self) -> None: ...


class Connections:
    """Owns every connection. All the models on one server share its concurrency."""

    def __init__(self, remote: Remote | None = None) -> None:
        self._remote = remote
        self._servers: dict[EndpointSettings, Server] = {}
        self._limiters: dict[str, asyncio.Semaphore] = {}
        self._endpoints: dict[tuple[str, tuple[EndpointSettings, ...]], Endpoint] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def close(self) -> None:
        for endpoint in self._endpoints.values():
            await endpoint.release()
        for server in self._servers.values():
            await server.transport.close()
        if self._remote:
            await self._remote.close()

    def endpoint(self, name: str, servers: Sequence[EndpointSettings] = ()) -> Endpoint:
        """The same arguments give the same endpoint, so a target that also judges loads once."""
        unique = tuple(dict.fromkeys(servers)) or (EndpointSettings(),)
        if (name, unique) not in self._endpoints:
            self._endpoints[name, unique] = (
                self._open(name, unique[0])
                if len(unique) == 1
                else Pool(self.endpoint(name, [server]) for server in unique)
            )
        return self._endpoints[name, unique]

    async def list_models(self, server: EndpointSettings) -> list[ModelInfo]:
        """The chat models, by name. Raises InputError if the server is down or has no list."""
        if server.cluster:
            return await self._cluster().list_models(server)
        from runner.endpoints.backends.served import ServedModel

        opened = self._server(server)
        with opened.preflight():
            listed = await opened.models()
            if listed is None:
                raise NoModelList(
                    f"{server.address} does not list its models", "Give each model's full name"
                )
            models = [await ServedModel(info.name, opened).enrich(info) for info in listed]
        return sorted(filter(None, models), key=lambda info: info.name)

    def _open(self, name: str, settings: EndpointSettings) -> Endpoint:
        if settings.cluster:
            return self._cluster().endpoint(name, settings)
        kind = ModelSpec(name=name).kind
        if kind == "litellm":
            from runner.endpoints.backends.hosted import HostedModel

            return HostedModel(name, settings, self._limiters)
        if kind == "embedded":
            from runner.endpoints.backends.embedded import EmbeddedModel

            limiter = self._limiters.setdefault("embedded", asyncio.Semaphore(1))
            return EmbeddedModel(name, settings, limiter)
        from runner.endpoints.backends.served import ServedModel

        return ServedModel(name, self._server(settings))

    def _server(self, settings: EndpointSettings) -> "Server":
        from runner.endpoints.backends.server import Server

        if settings not in self._servers:
            self._servers[settings] = Server(settings, self._limiters)
        return self._servers[settings]

    def _cluster(self) -> Remote:
        if self._remote is None:
            raise InputError("These connections cannot reach a cluster", "Leave out `cluster`")
        return self._remote


class NoModelList(InputError):
    """The server is up, and keeps its models to itself."""
