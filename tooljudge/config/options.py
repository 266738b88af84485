"""What a run is asked to do, from a config file, the command line or the API."""

import math
import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, ValidationError, field_serializer, field_validator

from conversations.base import jsontext
from conversations.base.errors import InputError
from conversations.base.record import Record
from conversations.base.yamlfile import Loc, read_yaml, suggest
from conversations.suite.loader import bundled_suites
from judge.methods.verdict import ATTEMPTS
from rubrics.benchmarks.registry import BENCHMARKS
from runner.endpoints.base import Sampling
from runner.endpoints.settings import EndpointSettings, checked_url, parse_spec, public_url

ProtocolChoice = Literal["auto", "native", "prompted"]
VariantName = Literal["masked", "irrelevant", "crowded", "flaky"]


class ModelEntry(Record):
    """A model, and what to believe about it over its name and its server."""

    name: str = Field(min_length=1, repr=False)
    label: str | None = None
    endpoints: tuple[str, ...] = ()
    family: str | None = None
    size: str | None = None
    quantisation: str | None = None
    qat: bool | None = None
    input_price: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    """US dollars for a million tokens, as is `output_price`."""
    output_price: float | None = Field(default=None, ge=0, allow_inf_nan=False)

    @field_serializer("name", when_used="json")
    def _without_credentials(self, name: str) -> str:
        spec = parse_spec(name)
        return f"{spec.name}@{public_url(spec.url)}" if spec.url else spec.name


class Config(Record):
    """docs/config.md describes each key."""

    models: tuple[ModelEntry, ...] = ()
    judges: tuple[ModelEntry, ...] = ()
    tester: ModelEntry | None = None
    suites: tuple[str, ...] = ("core",)
    tags: tuple[str, ...] = ()
    limit: int | None = Field(default=None, ge=1)
    variants: tuple[VariantName, ...] = ()
    protocol: tuple[ProtocolChoice, ...] = Field(default=("auto",), min_length=1)
    trials: int = Field(default=1, ge=1, le=10_000)
    sampling: tuple[Sampling, ...] = Field(default=(Sampling(),), min_length=1)
    seed: int = 0
    judge_attempts: int = Field(default=ATTEMPTS, ge=1, le=10)
    rubrics: tuple[str, ...] = ()
    prompt: str | None = None
    base_url: str | None = Field(default=None, repr=False)
    api_key_env: str | None = Field(default=None, repr=False)
    concurrency: int | None = Field(default=None, ge=1, le=10_000)
    timeout: float | None = Field(default=None, gt=0)
    context: int | None = Field(default=None, ge=1)
    cluster: str | None = None
    endpoints: dict[str, EndpointSettings] = {}
    fail_under: float | None = Field(default=None, ge=0, le=5)

    @field_validator("models", "judges", mode="before")
    @classmethod
    def _entries(cls, given: Any) -> Any:
        return [cls._entry(one) for one in cls._listed(given)]

    @field_validator("tester", mode="before")
    @classmethod
    def _entry(cls, given: Any) -> Any:
        return {"name": given} if isinstance(given, str) else given

    @field_validator("suites", "tags", "rubrics", "sampling", mode="before")
    @classmethod
    def _listed(cls, given: Any) -> Any:
        many = given if isinstance(given, list | tuple) else [given]
        return [str(one) if isinstance(one, Path) else one for one in many]

    @field_validator("variants", "protocol", mode="before")
    @classmethod
    def _choices(cls, given: Any) -> Any:
        return list(dict.fromkeys(str(one).lower() for one in cls._listed(given)))

    @field_serializer("base_url", when_used="json")
    def _without_credentials(self, url: str | None) -> str | None:
        return url and public_url(url if "://" in url else f"http://{url}")

    def updated(self, **options: Any) -> Self:
        """With other values, validated. None and empty lists leave a key as it is.

        A key of `sampling`, such as `temperature`, is set in each of its entries.
        """
        given = {key: value for key, value in options.items() if value not in (None, [], ())}
        given |= {key: self._as_listed(given[key]) for key in ("models", "judges") if key in given}
        if "tester" in given:
            given["tester"] = self._as_listed(given["tester"])[0]
        known = [*type(self).model_fields, *Sampling.model_fields]
        if unknown := next((key for key in given if key not in known), None):
            raise InputError(f"there is no option '{unknown}'", suggest(unknown, known))
        for key, value in given.items():
            words = [one for one in self._listed(value) if isinstance(one, str)]
            if jsontext.storable(words) != words:
                raise _bad_option(key, "It is not UTF-8 text.")
        sampling = {key: given.pop(key) for key in _SAMPLING_OPTIONS if key in given}
        try:
            config = self.model_validate({**dict(self), **given})
            entries = [Sampling(**{**dict(one), **sampling}) for one in config.sampling]
        except ValidationError as error:
            first = error.errors()[0]
            raise _bad_option(first["loc"][0], f"{first['msg']}.") from None
        config = config.replace(sampling=tuple(dict.fromkeys(entries)))
        for place, problem, fix in _problems(config):
            raise _bad_option(place[-1] if place[0] == "sampling" else place[0], problem, fix)
        return config

    def _as_listed(self, given: Any) -> list[Any]:
        """A model that is named again keeps the endpoints and overrides of its entry."""
        known = {entry.name: entry for _, entry in _entries_of(self)}
        return [known.get(one, one) if isinstance(one, str) else one for one in self._listed(given)]

    def command(self, file: str | Path | None = None, verb: str = "run") -> str:
        """The command line that does the same, given the config file that it started from."""
        base = (load_config(file) if file else Config()).model_dump(mode="json")
        own = self.model_dump(mode="json")
        changed = {key: value for key, value in own.items() if value != base[key]}
        words = ["tooljudge", verb, *(entry["name"] for entry in changed.get("models", ()))]
        words += ["--config", str(file)] if file else []
        if "sampling" in changed:
            first, usual = own["sampling"][0], base["sampling"][0]
            changed |= {key: first[key] for key in _SAMPLING_OPTIONS if first[key] != usual[key]}
        for key, value in changed.items():
            if key not in ("models", "sampling", "endpoints") and value is not None:
                flag = "--" + _FLAGS.get(key, key).replace("_", "-")
                for one in value if isinstance(value, list) else [value]:
                    words += [flag, str(one["name"] if isinstance(one, dict) else one)]
        return str(jsontext.storable(shlex.join(words)))


_SAMPLING_OPTIONS = ("temperature", "top_p", "max_tokens")
_FLAGS = {
    "judges": "judge",
    "suites": "suite",
    "tags": "tag",
    "variants": "variant",
    "rubrics": "rubric",
}
_RANGES = {"temperature": (0, 100), "top_p": (0, 1), "max_tokens": (1, 10**9)}
_VARIABLE = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
# Some keys, such as hf_... and gsk_..., would pass for the name of a variable.
_KEY_LIKE = re.compile(r"(?=.*[a-z])(?=.*\d).*[A-Za-z0-9]{20}")
_NOT_A_VARIABLE = (
    "api_key_env must be the name of an environment variable",
    "Put the key in a variable, such as MY_KEY, and give that name.",
)


def _bad_option(key: object, *sentences: str) -> InputError:
    flag = _FLAGS.get(str(key), str(key)).replace("_", "-")
    return InputError(f"bad value for {flag}", ". ".join(sentences))


def _entries_of(config: Config) -> Iterator[tuple[Loc, ModelEntry]]:
    yield from ((("models", at), entry) for at, entry in enumerate(config.models))
    yield from ((("judges", at), entry) for at, entry in enumerate(config.judges))
    if config.tester:
        yield ("tester",), config.tester


def _problems(config: Config) -> Iterator[tuple[Loc, str, str]]:
    """What the types cannot say, each with its place and its fix. None repeats a secret."""
    for place, entry in _entries_of(config):
        try:
            parse_spec(entry.name)
        except InputError as error:
            yield place, error.problem, error.fix
        for name in entry.endpoints:
            if name not in config.endpoints:
                fix = suggest(name, config.endpoints)
                yield (*place, "endpoints"), f"there is no endpoint '{name}'", fix
    try:
        checked_url(config.base_url or "localhost")
    except InputError as error:
        yield ("base_url",), error.problem, error.fix
    for at, sampling in enumerate(config.sampling):
        for key, (low, high) in _RANGES.items():
            if (value := getattr(sampling, key)) is not None and not low <= value <= high:
                fix = f"Give a number from {low} to {high:,}."
                yield ("sampling", at, key), f"{key} cannot be {value}", fix
    holders: dict[Loc, Config | EndpointSettings] = {(): config}
    holders |= {("endpoints", name): server for name, server in config.endpoints.items()}
    for within, holder in holders.items():
        if not _is_variable(holder.api_key_env):
            yield (*within, "api_key_env"), *_NOT_A_VARIABLE
        for key in ("timeout", "backoff"):
            if not math.isfinite(getattr(holder, key, 0) or 0):
                yield (*within, key), f"{key} cannot be endless", "Give a number of seconds."


def _is_variable(name: str | None) -> bool:
    return name is None or bool(_VARIABLE.fullmatch(name) and not _KEY_LIKE.match(name))


def split_suite(source: str) -> tuple[str | None, str]:
    """A benchmark's format, if the source names one, and the path or name."""
    format, colon, path = source.partition(":")
    return (format.lower(), path) if colon and format.lower() in BENCHMARKS else (None, source)


def anchored(source: str, folder: Path) -> str:
    """A suite's source with its path taken from `folder`."""
    format, path = split_suite(source)
    is_own = source not in bundled_suites() and (folder / source).exists()
    if format is None and source.lower() in bundled_suites() and not is_own:
        return source.lower()
    return f"{format + ':' if format else ''}{folder / Path(path).expanduser()}"


def load_config(path: str | Path) -> Config:
    """Paths in the file are relative to it."""
    document = read_yaml(path)
    try:
        config = document.validate(Config)
    except InputError as error:
        # The usual message quotes the value, which here is most likely a key.
        if error.problem.startswith("'api_key_env' is"):
            raise InputError(*_NOT_A_VARIABLE, file=path, line=error.line) from None
        raise
    for place, problem, fix in _problems(config):
        raise document.error(place, problem, fix)
    folder = Path(path).parent
    return config.replace(
        suites=tuple(anchored(source, folder) for source in config.suites),
        rubrics=tuple(str(folder / Path(one).expanduser()) for one in config.rubrics),
        prompt=config.prompt and str(folder / Path(config.prompt).expanduser()),
    )
