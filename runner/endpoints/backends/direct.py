"""The models that this machine reaches itself: on a server, through litellm, or embedded."""

import asyncio

from tooljudge.runner.endpoints.backends.agent.endpoint import Agent
from tooljudge.runner.endpoints.backends.embedded import EmbeddedModel
from tooljudge.runner.endpoints.backends.hosted import HostedModel
from tooljudge.runner.endpoints.backends.served import ServedModel
from tooljudge.runner.endpoints.backends.server import Server
from tooljudge.runner.endpoints.base import Endpoint, ModelInfo, NoModelList
from tooljudge.runner.endpoints.settings import EndpointSettings, ModelSpec


class Direct:
    """All the models on one server share its concurrency."""

    def __init__(self) -> None:
        self._servers: dict[EndpointSettings, Server] = {}
        self._limiters: dict[str, asyncio.Semaphore] = {}

    def open(self, name: str, settings: EndpointSettings) -> Endpoint:
        kind = ModelSpec(name=name).kind
        if kind == "agent":
            return Agent(name, settings)
        if kind == "litellm":
            return HostedModel(name, settings, self._limiters)
        if kind == "embedded":
            limiter = self._limiters.setdefault("embedded", asyncio.Semaphore(1))
            return EmbeddedModel(name, settings, limiter)
        return ServedModel(name, self._server(settings))

    async def list_models(self, settings: EndpointSettings) -> list[ModelInfo]:
        server = self._server(settings)
        with server.preflight():
            listed = await server.models()
            if listed is None:
                raise NoModelList(
                    f"{settings.address} does not list its models", "Give each model's full name"
                )
            models = [await ServedModel(info.name, server).enrich(info) for info in listed]
        return [model for model in models if model]

    async def close(self) -> None:
        for server in self._servers.values():
            await server.transport.close()

    def _server(self, settings: EndpointSettings) -> Server:
        if settings not in self._servers:
            self._servers[settings] = Server(settings, self._limiters)
        return self._servers[settings]
