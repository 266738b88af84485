"""The targets of a run: each model under each of its settings, with a unique label."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from tooljudge.config.keys import ModelEntry
from tooljudge.config.options import Config
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.model.transcript import Protocol
from tooljudge.runner.endpoints.backends.identity import OLLAMA
from tooljudge.runner.endpoints.backends.ollama import OWN_FIELDS
from tooljudge.runner.endpoints.settings import parse_spec
from tooljudge.runner.endpoints.thinking import LEVELS
from tooljudge.runs.resolving import advised_adaptations, check_labels
from tooljudge.runs.room_to_think import for_thinking, is_known_to_think
from tooljudge.store.records import Judge, ResolvedModel, Target

_AUTOMATIC = ("protocol", "temperature", "max_tokens")


Resolved = Sequence[tuple[ModelEntry, ResolvedModel]]


def planned_targets(
    models: Resolved, config: Config, scenarios: Sequence[Scenario], systems: Sequence[str | None]
) -> list[Target]:
    # A benchmark's own prompt takes the place of any protocol.
    most = 1 if all(scenario.prompt for scenario in scenarios) else None
    if most is None:
        _check_native_tools(config, models)
    return with_unique_labels(
        row.replace(system=system)
        for entry, model in models
        for row in targets_of(entry, model, config, protocols_of(entry, model, config)[:most])
        for system in systems
    )


def _check_native_tools(config: Config, models: Resolved) -> None:
    refused = [
        model.label
        for entry, model in models
        if model.info.tools is False and "native" in (entry.protocol or config.protocol)
    ]
    if refused:
        problem = f"native tools are not supported by {', '.join(refused)}"
        raise InputError(problem, "Use --protocol prompted, or leave --protocol out.")


def setting_notes(models: Resolved, config: Config, roles: Iterable[Judge | Target]) -> list[str]:
    ignored = (note for one in roles for note in ignored_settings(one))
    own = (note for entry, model in models for note in overridden_settings(entry, model, config))
    return list(dict.fromkeys([*ignored, *own]))


def protocols_of(entry: ModelEntry, model: ResolvedModel, config: Config) -> list[Protocol]:
    """`auto` looks at this model alone, so that no row depends on the others."""
    automatic: Protocol = "prompted" if model.info.tools is False else "native"
    asked = entry.protocol or config.protocol
    return list(dict.fromkeys(automatic if one == "auto" else one for one in asked))


def targets_of(
    entry: ModelEntry, model: ResolvedModel, config: Config, protocols: Sequence[Protocol]
) -> Iterator[Target]:
    """What the model's entry sets replaces the run's own, key by key."""
    if parse_spec(model.spec).kind == "agent":
        # It has its own protocol and sampling.
        yield Target(**dict(model))
        return
    owns = [own.model_dump(exclude_unset=True) for own in entry.sampling] or [{}]
    for protocol, shared, own in product(protocols, config.sampling, owns):
        given = {*shared.model_fields_set, *own}
        if (entry.protocol or config.protocol) != ("auto",):
            given.add("protocol")
        automatic = tuple(key for key in _AUTOMATIC if key not in given)
        thinks = entry.think or (() if own.get("think") else config.think)
        for think in thinks or [own.get("think") or shared.think]:
            target = Target(
                **dict(model),
                protocol=protocol,
                sampling=shared.replace(**own | {"think": think}),
                automatic=automatic,
                adaptations=advised_adaptations(model.spec) if "temperature" in automatic else (),
            )
            room = for_thinking(target) if is_known_to_think(target) else ()
            yield target.replace(adaptations=(*target.adaptations, *room))


def with_unique_labels(rows: Iterable[Target]) -> list[Target]:
    """Rows that share a label are told apart by the settings in which they differ."""
    distinct = {(row.label, row.spec, str(row.settings)): row for row in rows}.values()
    alike: dict[str, list[Target]] = defaultdict(list)
    for row in distinct:
        alike[row.label].append(row)
    targets = [row.replace(label=_name(row, alike[row.label])) for row in distinct]
    check_labels(targets)
    return targets


def _name(row: Target, alike: Sequence[Target]) -> str:
    words = [
        value if name == "protocol" else f"{name} {value}"
        for name, value in row.settings.items()
        if any(other.settings.get(name) != value for other in alike) and value is not None
    ]
    return f"{row.label} ({', '.join(map(str, words))})" if words else row.label


def ignored_settings(model: Judge | Target) -> Iterator[str]:
    """The settings that are known to have no effect. Raises InputError if the row would mislead."""
    info, server = model.info, model.servers[0]
    think = model.sampling.think if isinstance(model, Target) else model.sampling.get("think")
    if info.thinking == "none" and think not in (None, "off"):
        raise InputError(
            f"{model.spec} does not support thinking, so its server cannot honour think {think}",
            "Leave out --think, or set `think` in the entries of the models that can think.",
        )
    if info.thinking == "switch" and think in LEVELS:
        yield f"{model.label} shows no levels of thinking, so think {think} probably just means on."
    if info.server == OLLAMA and info.context and info.context < (server.context or 0):
        yield f"{model.label} takes a context of {info.context:,} at most, not {server.context:,}."
    if info.server == OLLAMA and (ignored := server.extra_body.keys() - OWN_FIELDS):
        yield (
            f"Ollama ignores {', '.join(sorted(ignored))} in {model.label}'s extra_body. "
            "Its model parameters go under `options`."
        )


def overridden_settings(entry: ModelEntry, model: ResolvedModel, config: Config) -> Iterator[str]:
    """Notes on the run's settings that a model's own entry overrides."""
    given = {key for one in config.sampling for key in one.model_fields_set}
    keys = given & {key for own in entry.sampling for key in own.model_fields_set}
    keys |= {key for key in ("think", "context") if getattr(entry, key) and getattr(config, key)}
    if keys:
        yield f"{model.label} keeps the {' and '.join(sorted(keys))} of its own entry."
    if entry.context and model.info.server != OLLAMA:
        yield f"Only Ollama takes a `context`, so {model.label} has the one that its server gives."
