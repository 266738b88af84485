"""From the models that a config names to models that are known to be there."""

import os
from collections import Counter
from collections.abc import Sequence
from fnmatch import fnmatchcase
from urllib.parse import urlsplit

from conversations.base.errors import InputError
from runner.endpoints.connect import Connections
from runner.endpoints.settings import EndpointSettings, checked_url, default_base_url, parse_spec
from tooljudge.config.keys import ModelEntry
from tooljudge.config.options import Config
from tooljudge.store.records import Judge

KEY_VARIABLE = "TOOLJUDGE_API_KEY"
SERVER_LIMITS = {"concurrency", "timeout", "context", "cluster"}
_OVERRIDES = {"family", "size", "quantisation", "qat"}
_PRICES = {"input_price", "output_price"}


def base_server(config: Config) -> EndpointSettings:
    """The server at --base-url, the only one that gets the key of --api-key-env."""
    key = config.api_key_env or (KEY_VARIABLE if os.environ.get(KEY_VARIABLE) else None)
    url = checked_url(config.base_url) if config.base_url else default_base_url()
    return _with_defaults(EndpointSettings(url=url, api_key_env=key), config)


def _with_defaults(server: EndpointSettings, config: Config) -> EndpointSettings:
    unset = SERVER_LIMITS - server.model_fields_set
    return server.replace(**config.model_dump(include=unset, exclude_none=True))


def _servers(entry: ModelEntry, config: Config) -> tuple[EndpointSettings, ...]:
    spec = parse_spec(entry.name)
    if spec.url and entry.endpoints:
        raise InputError(f"{spec.name} has both an address and `endpoints`", "Keep one of them.")
    if entry.endpoints:
        base = checked_url(config.base_url) if config.base_url and spec.kind == "server" else ""
        named = (_with_defaults(config.endpoints[name], config) for name in entry.endpoints)
        return tuple(server.replace(url=server.url or base) for server in named)
    if spec.kind != "server":
        return (_with_defaults(EndpointSettings(url=spec.url or ""), config).replace(cluster=None),)
    if spec.url is None:
        return (base_server(config),)
    known = [*(_with_defaults(e, config) for e in config.endpoints.values()), base_server(config)]
    unknown = _with_defaults(EndpointSettings(url=spec.url), config)
    return (next((server for server in known if server.url == spec.url), unknown),)


async def line_up(
    entries: Sequence[ModelEntry], config: Config, connections: Connections
) -> list[Judge]:
    """Expands globs and runs the preflight. One error names every model that is not there."""
    found: dict[tuple[str, tuple[EndpointSettings, ...]], Judge] = {}
    errors: dict[str, InputError] = {}
    for entry in entries:
        try:
            servers = _servers(entry, config)
            for name in await _names(entry, servers[0], connections):
                info = await connections.endpoint(name, servers).describe()
                info = info.replace(**_told(entry))
                model = Judge(label=entry.label or name, spec=name, servers=servers, info=info)
                # A model that a glob found too keeps what its own entry says of it.
                if (name, servers) not in found or not parse_spec(entry.name).is_glob:
                    found[name, servers] = model
        except InputError as error:
            errors[str(error)] = error
    if errors:
        raise next(iter(errors.values())) if len(errors) == 1 else InputError("\n".join(errors))
    return _told_apart(list(found.values()))


def _told(entry: ModelEntry) -> dict[str, object]:
    facts, prices = (entry.model_dump(include=k, exclude_none=True) for k in (_OVERRIDES, _PRICES))
    return facts | {key: price / 1e6 for key, price in prices.items()}


async def _names(
    entry: ModelEntry, server: EndpointSettings, connections: Connections
) -> list[str]:
    spec = parse_spec(entry.name)
    if not spec.is_glob:
        return [spec.name]
    served = [info.name for info in await connections.list_models(server)]
    names = [name for name in served if fnmatchcase(name.casefold(), spec.name.casefold())]
    if not names:
        listed = f"It has: {', '.join(served)}." if served else "It has no models."
        raise InputError(f"no model at {server.address} matches '{spec.name}'", listed)
    return names


def _told_apart(models: list[Judge]) -> list[Judge]:
    repeats = Counter(model.label for model in models)
    models = [
        model.replace(label=f"{model.label}@{urlsplit(model.servers[0].address).netloc}")
        if repeats[model.label] > 1
        else model
        for model in models
    ]
    for label, count in Counter(model.label for model in models).items():
        if count > 1:
            raise InputError(f"{count} models are called {label}", "Give each its own `label`.")
    return models
