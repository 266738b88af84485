"""Finds the models that a config names on their servers."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import urlsplit

from tooljudge.config.keys import ModelEntry
from tooljudge.config.options import Config
from tooljudge.conversations.base.errors import InputError
from tooljudge.runner.endpoints.base import Adaptation
from tooljudge.runner.endpoints.connect import Connections
from tooljudge.runner.endpoints.settings import (
    EndpointSettings,
    anchored_agent,
    checked_url,
    default_base_url,
    parse_spec,
)
from tooljudge.store.records import Judge, ResolvedModel

KEY_VARIABLE = "TOOLJUDGE_API_KEY"
SERVER_LIMITS = {"concurrency", "timeout", "context", "cluster"}
_OVERRIDES = {"family", "size", "quantisation", "qat"}
_PRICES = {"input_price", "output_price"}
_GEMINI_3_OR_LATER = re.compile(r"gemini-(?:[3-9]|\d\d)\b", re.I)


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


def _with_entry_settings(server: EndpointSettings, entry: ModelEntry) -> EndpointSettings:
    return server.replace(
        context=entry.context or server.context,
        extra_body=server.extra_body | entry.extra_body,
        extra_headers={**server.extra_headers, **entry.extra_headers},
    )


def advised_adaptations(name: str) -> tuple[Adaptation, ...]:
    """The changes to temperature 0 that a model's maker asks for, though its server takes it."""
    if not _GEMINI_3_OR_LATER.search(name):
        return ()
    reason = "Google advises against a low one for this model. Its entry's sampling can set it"
    return (Adaptation(field="temperature", change="dropped", asked=0.0, reason=reason),)


async def resolve_judges(
    entries: Sequence[ModelEntry], config: Config, connections: Connections
) -> list[Judge]:
    """Judges or testers, each with the settings of its entry."""
    found: dict[tuple[str, str, str], Judge] = {}
    for entry, model in await resolve_models(entries, config, connections):
        own = entry.sampling[0].model_dump(exclude_unset=True) if entry.sampling else {}
        judge = Judge(
            **dict(model),
            sampling=own | ({"think": entry.think[0]} if entry.think else {}),
            adaptations=() if "temperature" in own else advised_adaptations(model.spec),
        )
        found[judge.label, judge.spec, str(judge.settings)] = judge
    check_labels(found.values())
    return list(found.values())


def check_labels(models: Iterable[ResolvedModel]) -> None:
    for label, count in Counter(model.label for model in models).items():
        if count > 1:
            raise InputError(f"{count} models are called {label}", "Give each its own `label`.")


def at_most_one(found: Sequence[Judge], role: str) -> Judge | None:
    if len(found) > 1:
        raise InputError(f"{role} matches {len(found)} models", "Name one of them.")
    return found[0] if found else None


async def resolve_models(
    entries: Sequence[ModelEntry], config: Config, connections: Connections
) -> list[tuple[ModelEntry, ResolvedModel]]:
    """Each model with its entry, after globs are expanded. One error names all that are missing."""
    found: dict[
        tuple[str, tuple[EndpointSettings, ...]], list[tuple[ModelEntry, ResolvedModel]]
    ] = {}
    errors: dict[str, InputError] = {}
    for entry in entries:
        try:
            places = _servers(entry, config)
            servers = tuple(_with_entry_settings(server, entry) for server in places)
            for name in await _names(entry, servers[0], connections):
                # An agent's path is made absolute, so that the run can be resumed from any folder.
                spec = anchored_agent(name, Path())
                info = await connections.endpoint(spec, servers).describe()
                info = info.replace(**_overrides(entry))
                model = ResolvedModel(
                    label=entry.label or name, spec=spec, servers=servers, info=info
                )
                found.setdefault((name, places), []).append((entry, model))
        except InputError as error:
            errors[str(error)] = error
    if errors:
        raise next(iter(errors.values())) if len(errors) == 1 else InputError("\n".join(errors))
    chosen = []
    for same in found.values():
        # An entry that names a model exactly takes precedence over a glob that matches it.
        exact = [(entry, model) for entry, model in same if not parse_spec(entry.name).is_glob]
        chosen += exact or same
    models = [model for _, model in chosen]
    return [(entry, _with_unique_label(model, models)) for entry, model in chosen]


def _overrides(entry: ModelEntry) -> dict[str, object]:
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


def _with_unique_label(model: ResolvedModel, models: Sequence[ResolvedModel]) -> ResolvedModel:
    """Adds the host to a label that a model on another server has too."""
    address = model.servers[0].address
    namesakes = (other for other in models if other.label == model.label)
    if all(other.servers[0].address == address for other in namesakes):
        return model
    return model.replace(label=f"{model.label}@{urlsplit(address).netloc}")
