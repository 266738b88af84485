"""What a run is asked to do, from a config file, the command line or the API."""

import math
import shlex
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Self, get_origin

from pydantic import ValidationError, field_serializer, field_validator

from tooljudge.config.keys import OPTIONS, SAMPLING_OPTIONS, Keys, ModelEntry
from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.errors import InputError, suggest
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.base.yamlfile import Loc, read_yaml
from tooljudge.conversations.suite.loader import bundled_suites
from tooljudge.rubrics.benchmarks.registry import BENCHMARKS, part_named
from tooljudge.rubrics.checks.registry import CHECKS
from tooljudge.runner.endpoints.base import Sampling
from tooljudge.runner.endpoints.settings import (
    EndpointSettings,
    anchored_agent,
    checked_url,
    checked_variable,
    parse_spec,
    public_url,
)

# Sampling depends on a model's role, so it is not copied from one role to another.
_NO_SETTINGS = dict.fromkeys(("sampling", "think", "protocol"), ())
_LISTS = [key for key, option in OPTIONS.items() if get_origin(option.annotation) is tuple]


class Config(Keys):
    """docs/cli.md describes each key."""

    @field_validator("models", "judges", mode="before")
    @classmethod
    def _entries(cls, given: Any) -> Any:
        return [cls._entry(one) for one in cls._listed(given)]

    @field_validator("tester", "escalate_to", mode="before")
    @classmethod
    def _entry(cls, given: Any) -> Any:
        return {"name": given} if isinstance(given, str) else given

    @field_validator(*_LISTS, mode="before")
    @classmethod
    def _listed(cls, given: Any) -> Any:
        many = given if isinstance(given, list | tuple) else [given]
        return [str(one) if isinstance(one, Path) else one for one in many]

    @field_validator("variants", "protocol", mode="before")
    @classmethod
    def _choices(cls, given: Any) -> Any:
        return list(dict.fromkeys(str(one).lower() for one in cls._listed(given)))

    @field_validator("think", mode="before")
    @classmethod
    def _thinks(cls, given: Any) -> Any:
        return cls._choices([word for one in cls._listed(given) for word in str(one).split(",")])

    @field_serializer("base_url", when_used="json")
    def _without_credentials(self, url: str | None) -> str | None:
        return url and public_url(url if "://" in url else f"http://{url}")

    def updated(self, **options: Any) -> Self:
        """With other values, validated. None and empty lists leave a key as it is.

        A key of `sampling`, such as `temperature`, is set in each of its entries.
        """
        given = {key: value for key, value in options.items() if value not in (None, [], ())}
        for key in given.keys() & {"models", "judges"}:
            given[key] = self._as_listed(key, given[key])
        for key in given.keys() & {"tester", "escalate_to"}:
            given[key] = self._as_listed(key, given[key])[0]
        for key, value in given.items():
            if key not in OPTIONS:
                raise InputError(f"there is no option '{key}'", suggest(key, OPTIONS))
            words = [one for one in self._listed(value) if isinstance(one, str)]
            if jsontext.storable(words) != words:
                raise _bad_option(key, "It is not UTF-8 text.")
        sampling = {key: given.pop(key) for key in SAMPLING_OPTIONS if key in given}
        earlier = {key: getattr(self, key) for key in self.model_fields_set}
        try:
            config = self.model_validate(earlier | given)
            entries = [
                Sampling(**one.model_dump(exclude_unset=True) | sampling) for one in config.sampling
            ]
        except ValidationError as error:
            first = error.errors()[0]
            raise _bad_option(first["loc"][0], f"{first['msg']}.") from None
        config = config.replace(sampling=tuple(dict.fromkeys(entries)))
        for place, problem, fix in _problems(config):
            raise _bad_option(place[-1] if "sampling" in place else place[0], problem, fix)
        return config

    def _as_listed(self, key: str, given: Any) -> list[Any]:
        """A model that is named again keeps the endpoints and overrides of its entry."""
        # A file may have several entries for a name, and a reproduced command then repeats it.
        listed: list[Any] = []
        for one in self._listed(given):
            known = [entry for place, entry in entries_of(self) if entry.name == one]
            own = [entry for entry in self._listed(getattr(self, key)) if entry in known]
            facts = [entry.replace(**_NO_SETTINGS) for entry in known[-1:]]
            listed += [entry for entry in own or facts or [one] if entry not in listed]
        return listed

    def revisions(self) -> JsonObject:
        """The options that were given and replace a stored run's values, even if they are
        defaults.
        """
        given = {key for key, one in OPTIONS.items() if one.revisable} & self.model_fields_set
        return self.model_dump(mode="json", include=given, exclude_none=True)

    def command(self, file: str | Path | None = None, verb: str = "run") -> str:
        """The command line that does the same, given the config file that it started from."""
        start = load_config(file) if file else Config()
        own, base = self._values(), start._values()
        changed = {key for key in OPTIONS if own[key] not in (None, base[key])}
        # Given as their defaults, these still hold a thinking model to those values.
        changed |= (self.sampling[0].model_fields_set - start.sampling[0].model_fields_set) & {
            key for key in ("temperature", "max_tokens") if own[key] is not None
        }
        if verb != "run":
            changed |= self.revisions().keys() - start.revisions().keys()
        arguments, flags = ["tooljudge", verb], ["--config", str(file)] if file else []
        for key, option in OPTIONS.items():
            if key in changed and verb in option.commands:
                (arguments if option.positional else flags).extend(option.words(own[key]))
        return str(jsontext.storable(shlex.join(arguments + flags)))

    def _values(self) -> JsonObject:
        return self.sampling[0].model_dump(mode="json") | self.model_dump(mode="json")


def _bad_option(key: object, *sentences: str) -> InputError:
    name = OPTIONS[str(key)].flag.removeprefix("--")
    return InputError(f"bad value for {name}", ". ".join(sentences))


def entries_of(config: Config) -> Iterator[tuple[Loc, ModelEntry]]:
    yield from ((("models", at), entry) for at, entry in enumerate(config.models))
    yield from ((("judges", at), entry) for at, entry in enumerate(config.judges))
    if config.escalate_to:
        yield ("escalate_to",), config.escalate_to
    if config.tester:
        yield ("tester",), config.tester


def _problems(config: Config) -> Iterator[tuple[Loc, str, str]]:
    """Errors that types cannot catch, each with its place and fix. None of them shows a secret."""
    for place, entry in entries_of(config):
        yield from _refused(place, parse_spec, entry.name)
        for name in entry.endpoints:
            if name not in config.endpoints:
                fix = suggest(name, config.endpoints)
                yield (*place, "endpoints"), f"there is no endpoint '{name}'", fix
        if place[0] != "models":
            yield from _role_problems(place, entry)
        yield from _sampling_problems(place, entry.sampling)
    yield from _sampling_problems((), config.sampling)
    for at, check in enumerate(config.forbid):
        if check not in CHECKS:
            yield ("forbid", at), f"there is no check '{check}'", suggest(check, CHECKS)
    if config.label is not None and (not config.label.strip() or config.label.isdecimal()):
        yield ("label",), "a label cannot be empty or a number", "Give a name, such as v2."
    yield from _refused(("base_url",), checked_url, config.base_url or None)
    yield from _refused(("api_key_env",), checked_variable, config.api_key_env)
    holders: dict[Loc, Config | EndpointSettings] = {(): config}
    holders |= {("endpoints", name): server for name, server in config.endpoints.items()}
    for within, holder in holders.items():
        for key in ("timeout", "backoff"):
            if not math.isfinite(getattr(holder, key, 0) or 0):
                yield (*within, key), f"{key} cannot be endless", "Give a number of seconds."


def _role_problems(place: Loc, entry: ModelEntry) -> Iterator[tuple[Loc, str, str]]:
    if entry.name.startswith("agent:") and ".py" in entry.name:
        yield place, "an agent can only be a target", "Name a model."
    if entry.protocol:
        yield (*place, "protocol"), "a judge or tester has no protocol", "Leave it out."
    for key in ("sampling", "think"):
        if len(getattr(entry, key)) > 1:
            fix = "Give one, or list the model twice with a `label` each."
            yield (*place, key), f"a judge or tester has only one {key}", fix


def _sampling_problems(
    place: Loc, samplings: tuple[Sampling, ...]
) -> Iterator[tuple[Loc, str, str]]:
    for at, sampling in enumerate(samplings):
        for key, option in SAMPLING_OPTIONS.items():
            if option.within is None or (value := getattr(sampling, key)) is None:
                continue
            low, high = option.within
            if not low <= value <= high:
                fix = f"Give a number from {low} to {high:,}."
                yield (*place, "sampling", at, key), f"{key} cannot be {value}", fix


def _refused(
    place: Loc, check: Callable[[str], object], text: str | None
) -> Iterator[tuple[Loc, str, str]]:
    try:
        if text is not None:
            check(text)
    except InputError as error:
        yield place, error.problem, error.fix


def split_suite(source: str) -> tuple[str | None, str]:
    """A benchmark's format, if the source names one, and the path or name."""
    format, colon, path = source.partition(":")
    return (format.lower(), path) if colon and format.lower() in BENCHMARKS else (None, source)


def anchored(source: str, folder: Path) -> str:
    """A suite's source with its path taken from `folder`."""
    format, path = split_suite(source)
    if format and (part := part_named(format, path)):
        return f"{format}:{part}"
    is_own = source not in bundled_suites() and (folder / source).exists()
    if format is None and source.lower() in bundled_suites() and not is_own:
        return source.lower()
    return f"{format + ':' if format else ''}{folder / Path(path).expanduser()}"


def _anchored_entry(entry: ModelEntry, folder: Path) -> ModelEntry:
    name = anchored_agent(entry.name, folder)
    if name == entry.name:
        return entry
    return entry.replace(name=name, label=entry.label or entry.name)


def load_config(path: str | Path) -> Config:
    """Paths in the file are relative to it."""
    document = read_yaml(path)
    config = document.validate(Config)
    for place, problem, fix in _problems(config):
        raise document.error(place, problem, fix)
    folder = Path(path).parent
    return config.replace(
        models=tuple(_anchored_entry(entry, folder) for entry in config.models),
        suites=tuple(anchored(source, folder) for source in config.suites),
        rubrics=tuple(str(folder / Path(one).expanduser()) for one in config.rubrics),
        systems=tuple(str(folder / Path(one).expanduser()) for one in config.systems),
        prompt=config.prompt and str(folder / Path(config.prompt).expanduser()),
    )
