"""Every option, declared once."""

import re
from contextlib import suppress
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ByteSize,
    Field,
    TypeAdapter,
    field_serializer,
    field_validator,
)
from pydantic_core import PydanticCustomError

from tooljudge.config.declaration import FormField, Option
from tooljudge.config.duration import checked_duration, seconds_in
from tooljudge.conversations.base.record import Record
from tooljudge.conversations.variants.long import DEFAULT_TOKENS
from tooljudge.judge.methods.verdict import ATTEMPTS
from tooljudge.runner.endpoints.base import Sampling, Think
from tooljudge.runner.endpoints.settings import (
    EndpointSettings,
    ExtraBody,
    ExtraHeaders,
    parse_spec,
    public_url,
)

ProtocolChoice = Literal["auto", "native", "prompted"]
VariantName = Literal["masked", "irrelevant", "crowded", "flaky", "long"]
# Ollama's own word for it is true or false.
ThinkChoice = Annotated[
    Think | bool, AfterValidator(lambda think: {True: "on", False: "off"}.get(think, think))
]
_SCORING = ("run", "judge", "audit")
_CALLING = (*_SCORING, "resume")
_CONNECTING = (*_CALLING, "draft")
_GATING = ("run", "resume", "judge", "report")
GATES = ("fail_under", "min_pass_rate", "must_pass", "forbid")
LIMITS = ("max_memory", *GATES)
"""The options that limit which models may be recommended."""
_BYTES = TypeAdapter(ByteSize)
_SIZE = re.compile(r"[\d.]+ ?([kmgt](i?b)?|b)?", re.IGNORECASE)
_LEAST_MEMORY = 10**6
_gate = partial(Option, commands=_GATING, more="A [gate](ci.md#gates).", revisable=True)


def _memory(given: Any) -> str:
    """pydantic alone would take 8 for bytes, and read only the start of 7,5GB."""
    with suppress(ValueError):
        text = str(given).strip()
        if _SIZE.fullmatch(text) and _BYTES.validate_python(text) >= _LEAST_MEMORY:
            return text
    raise PydanticCustomError("memory", "Give a size with its unit, such as 8GB, 7.5GiB or 900MB")


class ModelEntry(Record):
    """A model as a config names it, with its settings and any facts that override its server's."""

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
    sampling: tuple[Sampling, ...] = ()
    """Only the keys that are given replace the run's."""
    think: tuple[ThinkChoice, ...] = ()
    protocol: tuple[Literal["native", "prompted"], ...] = ()
    context: int | None = Field(default=None, ge=1)
    extra_body: ExtraBody = {}
    extra_headers: ExtraHeaders = {}

    @field_validator("sampling", "think", "protocol", mode="before")
    @classmethod
    def _listed(cls, given: Any) -> Any:
        return given if isinstance(given, list | tuple) else [given]

    @field_serializer("name", when_used="json")
    def _without_credentials(self, name: str) -> str:
        spec = parse_spec(name)
        return f"{spec.name}@{public_url(spec.url)}" if spec.url else spec.name


class Keys(Record):
    """The fields of `Config`, in the order of `--help` and of a reproduced command line."""

    models: Annotated[
        tuple[ModelEntry, ...],
        Option(
            "MODEL...",
            "A name, a glob, NAME@URL, litellm:PROVIDER/MODEL, embedded:ORG/REPO[:QUANT] or "
            "agent:FILE.py:FUNCTION.",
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
            box=FormField(1, "Judge", "rules only"),
        ),
    ] = ()
    judge_method: Annotated[
        Literal["auto", "verdict", "questions"],
        Option(
            "auto|verdict|questions",
            "Whole verdicts, or yes/no questions for a small judge.",
            _SCORING,
            more="[`auto`](judge.md#two-methods) goes by the judge's check, else by its size.",
            box=FormField(2, "Method"),
        ),
    ] = "auto"
    trust_judge: Annotated[
        bool,
        Option(
            "",
            "Count the judge's word without its check.",
            ("run", "resume", "judge"),
            more="See [the check](judge.md#the-check).",
            box=FormField(3, "Trust"),
        ),
    ] = False
    escalate_to: Annotated[
        ModelEntry | None,
        Option(
            "MODEL",
            "A larger judge, asked only the questions on which the judge is unsure.",
            ("run", "judge"),
            box=FormField(4, "Escalate"),
        ),
    ] = None
    tester: Annotated[
        ModelEntry | None,
        Option(
            "MODEL|none",
            "Plays the user.",
            usual="the first judge, if the suite needs one",
            box=FormField(5, "Tester", "if needed"),
        ),
    ] = None
    suites: Annotated[
        tuple[str, ...],
        Option(
            "SUITE",
            "core, quick, wild, smoke, shop, a path, bfcl:CATEGORY, tau2:DOMAIN or FORMAT:PATH.",
            ("run", "audit"),
            flag="--suite",
            more="A path is a file or a folder. [Benchmarks](benchmarks.md) lists the formats.",
        ),
    ] = ("core",)
    tags: Annotated[
        tuple[str, ...],
        Option("TAG", "Only scenarios with any of these tags.", flag="--tag", usual="all"),
    ] = ()
    scenarios: Annotated[
        tuple[str, ...], Option("ID", "Only these scenarios.", flag="--scenario", usual="all")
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
            box=FormField(10, "Limit"),
        ),
    ] = None
    until_settled: Annotated[
        bool,
        Option(
            "",
            "Stop models that are clearly out of the running, and the run once it is decided.",
            ("run", "resume"),
            more="See [saving time](choosing.md#saving-time).",
            box=FormField(13, "Settle"),
        ),
    ] = False
    budget: Annotated[
        Annotated[str, BeforeValidator(checked_duration)] | None,
        Option(
            "DURATION",
            "Play and judge for this long at most, such as 2h, with every model on equal terms.",
            ("run", "resume"),
            more="See [saving time](choosing.md#saving-time).",
            box=FormField(14, "Budget", "such as 2h"),
        ),
    ] = None
    variants: Annotated[
        tuple[VariantName, ...],
        Option(
            "NAME",
            "masked, irrelevant, crowded, flaky or long.",
            flag="--variant",
            more="[Variants](suites.md#variants) are played beside the plain scenarios.",
        ),
    ] = ()
    long_tokens: Annotated[
        int,
        Field(ge=200, le=1_000_000),
        Option(
            "N",
            "About how many tokens of earlier dialogue the long variant adds.",
            box=FormField(21, "Long size"),
        ),
    ] = DEFAULT_TOKENS
    protocol: Annotated[
        tuple[ProtocolChoice, ...],
        Field(min_length=1),
        Option(
            "auto|native|prompted",
            "How tools are offered. Several are each played.",
            box=FormField(6, "Protocol"),
        ),
    ] = ("auto",)
    think: Annotated[
        tuple[ThinkChoice, ...],
        Option(
            "on|off|low|medium|high",
            "Whether the targets think. Several are each played.",
            usual="the model's own",
            more="See [thinking](models.md#thinking).",
            box=FormField(7, "Thinking", "its own"),
        ),
    ] = ()
    trials: Annotated[
        int,
        Field(ge=1, le=10_000),
        Option("N", "Plays of each scenario.", box=FormField(9, "Trials")),
    ] = 1
    sampling: Annotated[
        tuple[Sampling, ...],
        Field(min_length=1),
        Option(
            "", "One [mapping](#sampling) or a list, for the targets.", (), usual="temperature 0"
        ),
    ] = (Sampling(),)
    seed: Annotated[
        int,
        Option(
            "N",
            "For samples and variants. It is not sent to a model.",
            ("run", "audit", "draft", "dataset"),
        ),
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
            more="[The judge](judge.md#your-own-rubric) has the format.",
        ),
    ] = ()
    prompt: Annotated[
        str | None,
        Option(
            "FILE",
            "Replaces the prompted protocol's instructions.",
            usual="built in",
            more="It is a [template](models.md#protocols).",
        ),
    ] = None
    systems: Annotated[
        tuple[str, ...],
        Option(
            "FILE",
            "Replaces the scenarios' system prompt. Several are each played.",
            flag="--system",
            usual="the suite's",
            more="See [trying prompts](ci.md#trying-several-prompts).",
            box=FormField(8, "System", "a file"),
        ),
    ] = ()
    label: Annotated[
        str | None,
        Option(
            "TEXT",
            "A name for the run, which `compare` takes.",
            more="It is not a number.",
            box=FormField(15, "Label"),
        ),
    ] = None
    base_url: Annotated[
        str | None,
        Field(repr=False),
        Option(
            "URL",
            "The OpenAI-compatible server of models that name no other.",
            (*_CONNECTING, "doctor"),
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
            (*_CONNECTING, "doctor"),
            usual="TOOLJUDGE_API_KEY",
        ),
    ] = None
    concurrency: Annotated[
        int | None,
        Field(ge=1, le=10_000),
        Option("N", "Requests at once to each server.", _CONNECTING, usual="the server's"),
    ] = None
    timeout: Annotated[
        float | None,
        Field(gt=0),
        Option("SECONDS", "Seconds for one attempt.", _CONNECTING, usual="600"),
    ] = None
    context: Annotated[
        int | None,
        Field(ge=1),
        Option("TOKENS", "Fixes Ollama's context.", _CONNECTING, usual="grows to fit"),
    ] = None
    cluster: Annotated[
        str | None,
        Option(
            "ADDRESS",
            "Sends requests through Dask.",
            ("run", "resume", "judge", "doctor"),
            more="The address of a [scheduler](models.md#several-machines).",
        ),
    ] = None
    endpoints: Annotated[
        dict[str, EndpointSettings],
        Option("", "Named servers, each with its [settings](models.md#endpoint-settings).", ()),
    ] = {}
    fail_under: Annotated[
        float | None,
        Field(ge=0, le=5),
        _gate(
            "SCORE",
            "Exit 1 if a model's overall score is below this.",
            more="A [gate](ci.md#gates), from 0 to 5.",
            box=FormField(20, "Fail under", "0 to 5"),
        ),
    ] = None
    min_pass_rate: Annotated[
        float | None,
        Field(ge=0, le=1),
        _gate(
            "SHARE",
            "Exit 1 if a model succeeds less often than this, from 0 to 1.",
            box=FormField(17, "Pass rate", "0 to 1"),
        ),
    ] = None
    max_memory: Annotated[
        Annotated[str, BeforeValidator(_memory)] | None,
        Option(
            "SIZE",
            "Recommend only a model that fits in this, such as 8GB.",
            _GATING,
            more="See [Choose a model](choosing.md#memory).",
            revisable=True,
            box=FormField(16, "Max memory", "such as 8GB"),
        ),
    ] = None
    must_pass: Annotated[
        tuple[str, ...],
        _gate(
            "TAG|ID",
            "Exit 1 if a model fails this scenario, or one with this tag.",
            box=FormField(18, "Must pass", "tags or ids"),
        ),
    ] = ()
    forbid: Annotated[
        tuple[str, ...],
        _gate(
            "CHECK",
            "Exit 1 if this check finds anything, such as forbidden_call.",
            box=FormField(19, "Forbid", "checks"),
        ),
    ] = ()

    @property
    def budget_seconds(self) -> float | None:
        return seconds_in(self.budget) if self.budget else None

    @property
    def has_rounds(self) -> bool:
        return self.until_settled or bool(self.budget)

    @property
    def max_memory_bytes(self) -> int | None:
        return int(_BYTES.validate_python(self.max_memory)) if self.max_memory else None


# Keys of `Sampling` that have a flag, which sets them in every entry of `sampling`.
SAMPLING_OPTIONS = {
    "temperature": Option(
        "T",
        "The targets' temperature.",
        usual="0",
        more="`null` leaves it to the server.",
        within=(0, 100),
        box=FormField(11, "Temp."),
    ),
    "top_p": Option("P", "From 0 to 1.", usual="the server's", within=(0, 1)),
    "max_tokens": Option(
        "N", "The longest reply.", within=(1, 10**9), box=FormField(12, "Max tokens")
    ),
    "top_k": Option("N", "The tokens to choose among.", usual="the server's", within=(0, 10**9)),
    "min_p": Option("P", "From 0 to 1.", usual="the server's", within=(0, 1)),
    "presence_penalty": Option("", "From -2 to 2.", (), usual="the server's", within=(-2, 2)),
    "frequency_penalty": Option("", "From -2 to 2.", (), usual="the server's", within=(-2, 2)),
    "repeat_penalty": Option("", "1 is no penalty.", (), usual="the server's", within=(0, 10)),
}
OPTIONS = {
    key: one.of(key, info)
    for key, info in Keys.model_fields.items()
    for one in info.metadata
    if isinstance(one, Option)
} | {key: one.of(key, Sampling.model_fields[key]) for key, one in SAMPLING_OPTIONS.items()}
