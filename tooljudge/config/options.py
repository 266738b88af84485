"""What a run is asked to do, from a config file, the command line or the API."""

import math
import shlex
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationError, field_serializer, field_validator

from conversations.base import jsontext
from conversations.base.errors import InputError
from conversations.base.record import JsonObject, Record
from conversations.base.yamlfile import Loc, read_yaml, suggest
from conversations.suite.loader import bundled_suites
from judge.methods.verdict import ATTEMPTS
from rubrics.benchmarks.registry import BENCHMARKS
from runner.endpoints.base import Sampling
from runner.endpoints.settings import (
    EndpointSettings,
    checked_url,
    checked_variable,
    parse_spec,
    public_url,
)
from tooljudge.config.declaration import Box, Option

ProtocolChoice = Literal["auto", "native", "prompted"]
VariantName = Literal["masked", "irrelevant", "crowded", "flaky"]
_SCORING = ("run", "judge", "audit")
_CALLING = (*_SCORING, "resume")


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
    """Each option is declared here, once. docs/config.md describes them."""

    models: Annotated[
        tuple[ModelEntry, ...],
        Option(
            "MODEL...",
            "A name, a glob, NAME@URL, litellm:PROVIDER/MODEL or embedded:ORG/REPO[:QUANT].",
            positional=True,
            more="The targets: [names](models.md#naming-a-model) or [entries](#model-entries).",
        ),
    ] = ()
    judges: Annotated[
        tuple[ModelEntry, ...],
        Option(
            "MODEL",
            "Several make a panel. With none, the rules give the scores.",
            ("run", "judge"),
            flag="--judge",
            help_in={"judge": "Several make a panel. Default: the run's own."},
        ),
    ] = ()
    tester: Annotated[
        ModelEntry | None, Option("MODEL|none", "Plays the user.", usual="the first judge")
    ] = None
    suites: Annotated[
        tuple[str, ...],
        Option(
            "SUITE",
            "core, smoke, shop, a path or FORMAT:PATH.",
            ("run", "audit"),
            flag="--suite",
            more="A path is a file or a folder. [Benchmarks](benchmarks.md) lists the formats.",
        ),
    ] = ("core",)
    tags: Annotated[
        tuple[str, ...],
        Option("TAG", "Only scenarios with any of these tags.", flag="--tag", usual="all"),
    ] = ()
    limit: Annotated[
        int | None,
        Field(ge=1),
        Option(
            "N",
            "A seeded sample of each suite's dialogues.",
            ("run", "audit"),
            usual="all",
            more="Scenarios of one `cluster`, such as a benchmark dialogue's snapshots, count as "
            "one. A larger limit holds all of a smaller one.",
            help_in={"audit": "A balanced sample of cases."},
            box=Box(2, "Limit"),
        ),
    ] = None
    variants: Annotated[
        tuple[VariantName, ...],
        Option(
            "NAME",
            "masked, irrelevant, crowded or flaky.",
            flag="--variant",
            more="[Variants](variants.md) are played beside the plain scenarios.",
        ),
    ] = ()
    protocol: Annotated[
        tuple[ProtocolChoice, ...],
        Field(min_length=1),
        Option("auto|native|prompted", "How tools are offered. Several are each played."),
    ] = ("auto",)
    trials: Annotated[
        int, Field(ge=1, le=10_000), Option("N", "Plays of each scenario.", box=Box(1, "Trials"))
    ] = 1
    sampling: Annotated[
        tuple[Sampling, ...],
        Field(min_length=1),
        Option(
            "", "One [mapping](#sampling) or a list, for the targets.", (), usual="temperature 0"
        ),
    ] = (Sampling(),)
    seed: Annotated[
        int, Option("N", "For samples and variants. It is not sent to a model.", ("run", "audit"))
    ] = 0
    judge_attempts: Annotated[
        int,
        Field(ge=1, le=10),
        Option(
            "N",
            "Replies that a judge is allowed for a valid verdict.",
            _CALLING,
            more="The run keeps it, until `judge` or `resume` is given another.",
            help_in=dict.fromkeys(("judge", "resume"), "Replaces the number that the run keeps."),
            revisable=True,
        ),
    ] = ATTEMPTS
    rubrics: Annotated[
        tuple[str, ...],
        Option(
            "FILE",
            "Adds or replaces a rubric.",
            _SCORING,
            flag="--rubric",
            usual="the eight",
            more="[The judge](judge.md) has the format.",
        ),
    ] = ()
    prompt: Annotated[
        str | None,
        Option(
            "FILE",
            "Replaces the prompted protocol's instructions.",
            usual="built in",
            more="It is a [template](protocols.md).",
        ),
    ] = None
    base_url: Annotated[
        str | None,
        Field(repr=False),
        Option(
            "URL",
            "The OpenAI-compatible server of models that name no other.",
            (*_CALLING, "doctor"),
            usual="OLLAMA_HOST, else Ollama",
            help_in={"resume": "The server's new address."},
        ),
    ] = None
    api_key_env: Annotated[
        str | None,
        Field(repr=False),
        Option(
            "NAME",
            "The variable that holds that server's key. Never the key.",
            (*_CALLING, "doctor"),
            usual="TOOLJUDGE_API_KEY",
        ),
    ] = None
    concurrency: Annotated[
        int | None,
        Field(ge=1, le=10_000),
        Option("N", "Requests at once to each server.", _CALLING, usual="the server's"),
    ] = None
    timeout: Annotated[
        float | None,
        Field(gt=0),
        Option("SECONDS", "Seconds for one attempt.", _CALLING, usual="600"),
    ] = None
    context: Annotated[
        int | None,
        Field(ge=1),
        Option("TOKENS", "Fixes Ollama's context.", _CALLING, usual="grows to fit"),
    ] = None
    cluster: Annotated[
        str | None,
        Option(
            "ADDRESS",
            "Sends requests through Dask.",
            ("run", "resume", "judge", "doctor"),
            more="The address of a [scheduler](cluster.md).",
        ),
    ] = None
    endpoints: Annotated[
        dict[str, EndpointSettings],
        Option("", "Named servers, each with its [settings](models.md#endpoint-settings).", ()),
    ] = {}
    fail_under: Annotated[
        float | None,
        Field(ge=0, le=5),
        Option(
            "SCORE",
            "Exit 1 if a model's overall score is below this.",
            ("run", "resume", "judge", "report"),
            more="The [gate](reports.md#gates-for-ci), from 0 to 5.",
            revisable=True,
        ),
    ] = None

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

    def revisions(self) -> JsonObject:
        """What was given that replaces a stored run's own values, even if it is the default."""
        given = {key for key, one in OPTIONS.items() if one.revisable} & self.model_fields_set
        return self.model_dump(mode="json", include=given, exclude_none=True)

    def command(self, file: str | Path | None = None, verb: str = "run") -> str:
        """The command line that does the same, given the config file that it started from."""
        start = load_config(file) if file else Config()
        own, base = self._values(), start._values()
        changed = {key for key in OPTIONS if own[key] not in (None, base[key])}
        if verb != "run":
            changed |= self.revisions().keys() - start.revisions().keys()
        arguments, flags = ["tooljudge", verb], ["--config", str(file)] if file else []
        for key, option in OPTIONS.items():
            if key in changed and verb in option.commands:
                (arguments if option.positional else flags).extend(option.words(own[key]))
        return str(jsontext.storable(shlex.join(arguments + flags)))

    def _values(self) -> JsonObject:
        return self.sampling[0].model_dump(mode="json") | self.model_dump(mode="json")


# Keys of `Sampling` that have a flag, which sets them in every entry of `sampling`.
SAMPLING_OPTIONS = {
    "temperature": Option(
        "T",
        "The targets' temperature.",
        usual="0",
        more="`null` leaves it to the server.",
        box=Box(3, "Temp."),
        within=(0, 100),
    ),
    "top_p": Option("P", "From 0 to 1.", usual="the server's", within=(0, 1)),
    "max_tokens": Option("N", "The longest reply.", box=Box(4, "Max tok."), within=(1, 10**9)),
}
OPTIONS = {
    key: one.of(key, info)
    for key, info in Config.model_fields.items()
    for one in info.metadata
    if isinstance(one, Option)
} | {key: one.of(key, Sampling.model_fields[key]) for key, one in SAMPLING_OPTIONS.items()}


def _bad_option(key: object, *sentences: str) -> InputError:
    name = OPTIONS[str(key)].flag.removeprefix("--")
    return InputError(f"bad value for {name}", ". ".join(sentences))


def _entries_of(config: Config) -> Iterator[tuple[Loc, ModelEntry]]:
    yield from ((("models", at), entry) for at, entry in enumerate(config.models))
    yield from ((("judges", at), entry) for at, entry in enumerate(config.judges))
    if config.tester:
        yield ("tester",), config.tester


def _problems(config: Config) -> Iterator[tuple[Loc, str, str]]:
    """What the types cannot say, each with its place and its fix. None repeats a secret."""
    for place, entry in _entries_of(config):
        yield from _refused(place, parse_spec, entry.name)
        for name in entry.endpoints:
            if name not in config.endpoints:
                fix = suggest(name, config.endpoints)
                yield (*place, "endpoints"), f"there is no endpoint '{name}'", fix
    yield from _refused(("base_url",), checked_url, config.base_url or None)
    yield from _refused(("api_key_env",), checked_variable, config.api_key_env)
    for at, sampling in enumerate(config.sampling):
        for key, option in SAMPLING_OPTIONS.items():
            if option.within is None or (value := getattr(sampling, key)) is None:
                continue
            low, high = option.within
            if not low <= value <= high:
                fix = f"Give a number from {low} to {high:,}."
                yield ("sampling", at, key), f"{key} cannot be {value}", fix
    holders: dict[Loc, Config | EndpointSettings] = {(): config}
    holders |= {("endpoints", name): server for name, server in config.endpoints.items()}
    for within, holder in holders.items():
        for key in ("timeout", "backoff"):
            if not math.isfinite(getattr(holder, key, 0) or 0):
                yield (*within, key), f"{key} cannot be endless", "Give a number of seconds."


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
    is_own = source not in bundled_suites() and (folder / source).exists()
    if format is None and source.lower() in bundled_suites() and not is_own:
        return source.lower()
    return f"{format + ':' if format else ''}{folder / Path(path).expanduser()}"


def load_config(path: str | Path) -> Config:
    """Paths in the file are relative to it."""
    document = read_yaml(path)
    config = document.validate(Config)
    for place, problem, fix in _problems(config):
        raise document.error(place, problem, fix)
    folder = Path(path).parent
    return config.replace(
        suites=tuple(anchored(source, folder) for source in config.suites),
        rubrics=tuple(str(folder / Path(one).expanduser()) for one in config.rubrics),
        prompt=config.prompt and str(folder / Path(config.prompt).expanduser()),
    )
