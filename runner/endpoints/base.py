"""What every way of reaching a model has in common."""

from typing import Literal, Protocol

from pydantic import Field

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.record import Json, JsonObject, Record
from tooljudge.conversations.model.message import Usage

Think = Literal["on", "off", "low", "medium", "high"]


class Sampling(Record):
    temperature: float | None = 0.0
    top_p: float | None = None
    seed: int | None = None
    max_tokens: int = 2048
    top_k: int | None = None
    min_p: float | None = None
    presence_penalty: float | None = None
    frequency_penalty: float | None = None
    repeat_penalty: float | None = None
    think: Think | None = None
    """None leaves it to the model and its server."""


class Adaptation(Record):
    """A change that a server made necessary. It alters what is measured, so it is stored."""

    field: str
    change: Literal["dropped", "renamed", "set", "filled", "fitted", "raised"]
    asked: Json = None
    """The value that was refused, where another might not be."""
    to: Json = None
    reason: str = ""
    beside: tuple[str, ...] = ()
    """What the refused request had, of `tools` and `response_format`. Others keep the field."""

    def __str__(self) -> str:
        asked = "" if self.asked is None else f" {self.asked}"
        done = {
            "dropped": "dropped",
            "filled": "filled in where the history has none",
            "fitted": "lowered where the context has less room",
        }.get(self.change, f"{self.change} to {self.to}")
        return f"{self.field}{asked} {done}"


class Request(Record):
    messages: list[JsonObject]
    """In OpenAI's chat format, as are `tools` and `response_format`."""
    tools: list[JsonObject] | None = None
    response_format: JsonObject | None = None
    sampling: Sampling = Sampling()
    logprobs: bool = False
    """Asks for the reply's `first_tokens`."""
    affinity: str = ""
    """Requests that share it go to one server where possible, for the prefix cache."""
    adaptations: tuple[Adaptation, ...] = ()
    """Those that are known to be needed."""


class Reply(Record):
    message: JsonObject
    """The assistant message in OpenAI's chat format, unrepaired."""
    finish_reason: str = ""
    truncated: bool = False
    raw_text: str | None = None
    """What the model wrote before the server parsed it, where that can be had."""
    first_tokens: dict[str, float] = {}
    """The likeliest ways to start, with their probabilities, where asked for and given."""
    rejected: str = ""
    """The server's words, when its own call parser refused the model's output."""
    usage: Usage = Usage()
    failed_attempts: tuple[str, ...] = ()
    adaptations: tuple[Adaptation, ...] = ()
    """Those that its request was sent with."""


class ModelInfo(Record):
    name: str
    endpoint: str = ""
    """An address without credentials, or `litellm` or `embedded`."""
    family: str | None = None
    size: str | None = None
    """As in the name, such as `12b`."""
    quantisation: str | None = None
    qat: bool = False
    digest: str | None = None
    file_bytes: int | None = None
    memory_bytes: int | None = None
    """What the server reported while the model was loaded for these requests."""
    cache_bytes: int | None = None
    """An estimate of the KV cache, where the server's own figure is of no use."""
    memory_context: int | None = None
    """The context for which those two hold."""
    gpu_share: float | None = None
    """The least share of the loaded model that was in video memory."""
    cache_type: str | None = None
    """The quantisation of the KV cache, where the server tells it."""
    server: str | None = None
    server_version: str | None = None
    context: int | None = None
    """In force for these requests."""
    max_context: int | None = None
    tools: bool | None = None
    """Whether native tools work. None where the server does not say."""
    thinking: Literal["none", "switch", "levels"] | None = None
    """What `think` can set. None where the server does not say."""
    template: str = Field(default="", exclude=True, repr=False)
    """The chat template, where the server shows it. It is long, and is never stored."""
    input_price: float | None = None
    """US dollars a token, as is `output_price`."""
    output_price: float | None = None

    def once_loaded(self, found: "ModelInfo") -> "ModelInfo":
        """With what loading it showed. The first reading of memory stands, with its context."""
        names = ["context", "template", "tools", "thinking", "file_bytes", "max_context"]
        if self.memory_context is None:
            names += ["memory_bytes", "cache_bytes", "memory_context"]
        told = {name: value for name in names if (value := getattr(found, name)) not in (None, "")}
        shares = [info.gpu_share for info in (self, found) if info.gpu_share is not None]
        return self.replace(**told, gpu_share=min(shares, default=None))


class EndpointError(Exception):
    """A request failed for good, through no fault of the model's. Holds no key."""

    words = ""
    """The server's own, where they may name a field to adapt."""

    def __init__(self, detail: str, *, outage: bool = False) -> None:
        super().__init__(detail)
        self.outage = outage
        """The server, not this one request, looks to be the trouble."""


class Misconfigured(EndpointError):
    """No request to this model can succeed until the user changes something."""

    def __init__(self, problem: str, fix: str = "") -> None:
        super().__init__(f"{problem.rstrip('.')}. {fix}" if fix else problem, outage=True)


class NoNativeTools(Misconfigured):
    """The model, or its server, takes no `tools`."""


class NoSuchModel(Misconfigured):
    """The server does not know the name."""


class Refused(EndpointError):
    """The server will not take this request as it stands."""


class ContextExceeded(EndpointError):
    """The conversation does not fit, or the server cut it to fit."""


class NoModelList(InputError):
    """The server is up, and keeps its models to itself."""


class NotServed(InputError):
    """The server is up and lists its models, and this one is not among them."""


class Model(Protocol):
    async def complete(self, request: Request) -> Reply:
        """Raises EndpointError, after its own retries."""


class Endpoint(Model, Protocol):
    """One model, on whatever serves it."""

    @property
    def concurrency(self) -> int:
        """How many requests it serves at once. The wait of further ones is not timed."""

    async def describe(self) -> ModelInfo:
        """The preflight. Raises InputError at once if the server is down or lacks the model."""

    def reserve(self, tokens: int) -> None:
        """Announces the longest conversation, so that the context is set once."""

    async def release(self) -> None:
        """Frees what only this model holds. It can still be used afterwards."""


class Journal(Protocol):
    """Keeps answers as they arrive, so that a resumed run pays for none of them twice."""

    def recall(self, key: str) -> Json | None: ...

    def keep(self, key: str, value: Json) -> None: ...
