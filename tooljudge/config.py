"""What a run is asked to do, from a config file, the command line or the API."""

import shlex
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, ValidationError, field_serializer, field_validator

from conversations.errors import InputError
from conversations.importers.benchmarks import FORMATS
from conversations.record import Record
from conversations.suite import bundled_suites
from conversations.yamlfile import read_yaml, suggest
from runner.endpoints.base import Sampling
from runner.endpoints.settings import EndpointSettings, parse_spec, public_url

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
    input_price: float | None = Field(default=None, ge=0)
    output_price: float | None = Field(default=None, ge=0)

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
    rubrics: tuple[str, ...] = ()
    prompt: str | None = None
    base_url: str | None = Field(default=None, repr=False)
    api_key_env: str | None = Field(default=None, pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")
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
        known = [*type(self).model_fields, *Sampling.model_fields]
        if unknown := next((key for key in given if key not in known), None):
            raise InputError(f"there is no option '{unknown}'", suggest(unknown, known))
        sampling = {key: given.pop(key) for key in _SAMPLING_OPTIONS if key in given}
        try:
            config = self.model_validate({**dict(self), **given})
            entries = [Sampling(**{**dict(one), **sampling}) for one in config.sampling]
        except ValidationError as error:
            first = error.errors()[0]
            problem = f"bad value for {str(first['loc'][0]).replace('_', '-')}"
            raise InputError(problem, f"{first['msg']}.") from None
        return config.replace(sampling=tuple(dict.fromkeys(entries)))

    def command(self, file: str | Path | None = None) -> str:
        """The command line that does the same, given the config file that it started from."""
        base = (load_config(file) if file else Config()).model_dump(mode="json")
        own = self.model_dump(mode="json")
        changed = {key: value for key, value in own.items() if value != base[key]}
        words = ["tooljudge", "run", *(entry["name"] for entry in changed.get("models", ()))]
        words += ["--config", str(file)] if file else []
        if "sampling" in changed:
            first, usual = own["sampling"][0], base["sampling"][0]
            changed |= {key: first[key] for key in _SAMPLING_OPTIONS if first[key] != usual[key]}
        for key, value in changed.items():
            if key not in ("models", "sampling", "endpoints"):
                flag = "--" + _FLAGS.get(key, key).replace("_", "-")
                for one in value if isinstance(value, list) else [value]:
                    words += [flag, str(one["name"] if isinstance(one, dict) else one)]
        return shlex.join(words)


_SAMPLING_OPTIONS = ("temperature", "top_p", "max_tokens")
_FLAGS = {
    "judges": "judge",
    "suites": "suite",
    "tags": "tag",
    "variants": "variant",
    "rubrics": "rubric",
}


def split_suite(source: str) -> tuple[str | None, str]:
    """A benchmark's format, if the source names one, and the path or name."""
    format, colon, path = source.partition(":")
    return (format.lower(), path) if colon and format.lower() in FORMATS else (None, source)


def anchored(source: str, folder: Path) -> str:
    """A suite's source with its path taken from `folder`."""
    format, path = split_suite(source)
    if format is None and source in bundled_suites():
        return source
    return f"{format + ':' if format else ''}{folder / Path(path).expanduser()}"


def load_config(path: str | Path) -> Config:
    """Paths in the file are relative to it."""
    document = read_yaml(path)
    config = document.validate(Config)
    entries = [("models", config.models), ("judges", config.judges)]
    places = [((key, at), entry) for key, listed in entries for at, entry in enumerate(listed)]
    for place, entry in [*places, *([(("tester",), config.tester)] if config.tester else [])]:
        for name in entry.endpoints:
            if name not in config.endpoints:
                problem = f"there is no endpoint '{name}'"
                raise document.error(
                    (*place, "endpoints"), problem, suggest(name, config.endpoints)
                )
    folder = Path(path).parent
    return config.replace(
        suites=tuple(anchored(source, folder) for source in config.suites),
        rubrics=tuple(str(folder / Path(one).expanduser()) for one in config.rubrics),
        prompt=config.prompt and str(folder / Path(config.prompt).expanduser()),
    )
