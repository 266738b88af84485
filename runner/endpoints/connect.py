"""From a model's name and its servers to an endpoint."""

from collections.abc import Sequence
from typing import Self

from tooljudge.runner.endpoints.backends.cluster import Cluster
from tooljudge.runner.endpoints.backends.direct import Direct
from tooljudge.runner.endpoints.base import Endpoint, ModelInfo
from tooljudge.runner.endpoints.pool import Pool
from tooljudge.runner.endpoints.settings import EndpointSettings


class Connections:
    """Owns every connection."""

    def __init__(self) -> None:
        self._backends: dict[str | None, Direct | Cluster] = {}
        self._endpoints: dict[tuple[str, tuple[EndpointSettings, ...]], Endpoint] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        for endpoint in self._endpoints.values():
            await endpoint.release()
        for backend in self._backends.values():
            await backend.close()

    def endpoint(self, name: str, servers: Sequence[EndpointSettings] = ()) -> Endpoint:
        """The same arguments give the same endpoint, so a target that also judges loads once."""
        unique = tuple(dict.fromkeys(servers)) or (EndpointSettings(),)
        if (name, unique) not in self._endpoints:
            self._endpoints[name, unique] = (
                self._backend(unique[0].cluster).open(name, unique[0])
                if len(unique) == 1
                else Pool(self.endpoint(name, [server]) for server in unique)
            )
        return self._endpoints[name, unique]

    async def list_models(self, server: EndpointSettings) -> list[ModelInfo]:
        """The chat models, by name. Raises InputError if the server is down or has no list."""
        models = await self._backend(server.cluster).list_models(server)
        return sorted(models, key=lambda info: info.name)

    def _backend(self, cluster: str | None) -> Direct | Cluster:
        if cluster not in self._backends:
            self._backends[cluster] = Cluster(cluster) if cluster else Direct()
        return self._backends[cluster]
