"""Where a model is, and how to name it."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import parse_qsl, urlencode, urlsplit, urlunsplit

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    field_serializer,
    field_validator,
)

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.record import Json, JsonObject, Record
from tooljudge.runner.endpoints.base import Sampling

OLLAMA_PORT = 11434
_URL_FIX = "Write it like http://localhost:11434/v1"
# Any other query parameter may be a key.
_PUBLIC_PARAMETERS = {"api-version"}
_VARIABLE = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
# Some keys, such as hf_... and gsk_..., would pass for the name of a variable.
_KEY_LIKE = re.compile(r"(?=.*[a-z])(?=.*\d).*[A-Za-z0-9]{20}")
_HEADER = re.compile(r"(?!(?:host|content-\w+|transfer-encoding)$)[\w!#$%&'*+.^`|~-]+", re.I | re.A)
_SECRET_FIELD = re.compile(
    r"(?:.*[_-])?(?:(?:api|access|secret)[_-]?key|secret|password|authorization"
    r"|(?:access|auth|api|bearer)[_-]?token)|key|token",
    re.I,
)
# A server may well have a model called agent:7b.
_AGENT = re.compile(r"agent:.*(?:\.py\b|:)", re.I)
_OUR_FIELDS = {
    "model",
    "messages",
    "tools",
    "response_format",
    "format",
    "stream",
    "n",
    "truncate",
    "shift",
}
_SETTINGS = {key: key for key in Sampling.model_fields} | {
    "max_completion_tokens": "max_tokens",
    "num_predict": "max_tokens",
    "num_ctx": "context",
}


def public_url(url: str) -> str:
    """An address without what could be a credential."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return "(an unreadable address)"
    query = urlencode([pair for pair in parse_qsl(parts.query) if pair[0] in _PUBLIC_PARAMETERS])
    return urlunsplit((parts.scheme, parts.netloc.rpartition("@")[2], parts.path, query, ""))


def checked_url(url: str) -> str:
    """A base URL in its usual form. The error does not repeat it: it may hold a password."""
    url = url.strip()
    try:
        parts = urlsplit(url if "://" in url else f"http://{url}")
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or any(character.isspace() for character in url):
        raise InputError("A server's address is not a valid http or https URL", _URL_FIX)
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    return urlunsplit((parts.scheme, parts.netloc, path, parts.query, ""))


def checked_variable(name: str) -> str:
    """The error does not repeat the name: it is most likely a key."""
    if not _VARIABLE.fullmatch(name) or _KEY_LIKE.match(name):
        raise InputError(
            "api_key_env must be the name of an environment variable",
            "Put the key in a variable, such as MY_KEY, and give that name.",
        )
    return name


def default_base_url() -> str:
    """OLLAMA_HOST, read as Ollama reads it, else Ollama's own address."""
    host = os.environ.get("OLLAMA_HOST", "").strip().strip("\"'").strip()
    scheme, _, rest = host.rpartition("://")
    authority, _, path = rest.partition("/")
    credentials, at, authority = authority.rpartition("@")
    if authority.count(":") > 1 and not authority.startswith("["):
        authority = f"[{authority}]"
    name, colon, port = authority.rpartition(":")
    if not colon or authority.endswith("]"):
        name, port = authority, ""
    # A server listens on these; a client cannot connect to them on every system.
    name = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "[::]": "[::1]"}.get(name, name)
    port = port or ("" if scheme else str(OLLAMA_PORT))
    url = f"{scheme or 'http'}://{credentials}{at}{name}{':' if port else ''}{port}/{path}"
    try:
        return checked_url(url).removesuffix("/v1") + "/v1"
    except InputError:
        raise InputError("OLLAMA_HOST is not an address", "Write it like localhost:11434") from None


def _checked_headers(given: Json) -> dict[str, str]:
    """No error repeats what was given: it may be the secret itself."""
    if not isinstance(given, Mapping) or not all(_HEADER.fullmatch(str(name)) for name in given):
        raise ValueError(
            "extra_headers must map each header's name to an environment variable, as in "
            "{X-Api-Key: MY_KEY}. Host and Content headers cannot be set"
        )
    variables = {str(name): str(one).strip().lstrip("$").strip("{}") for name, one in given.items()}
    for name, variable in variables.items():
        if not _VARIABLE.fullmatch(variable) or _KEY_LIKE.match(variable):
            raise ValueError(
                f"the header {name} must be given the name of an environment variable. "
                "Put its value in a variable, such as MY_KEY, and give that name"
            )
    return variables


def _checked_body(body: JsonObject) -> JsonObject:
    for (*within, field), _ in jsontext.leaves(jsontext.storable(body)):
        if _SECRET_FIELD.fullmatch(str(field)):
            raise ValueError(
                f"extra_body is stored and shown, so it cannot hold {field}. "
                "Use api_key_env or extra_headers"
            )
        if within in ([], ["options"]) and field in _SETTINGS:
            own = "context" if field == "num_ctx" else f"{_SETTINGS[field]} under sampling"
            raise ValueError(f"extra_body cannot set {field}. Set {own} in the model's entry")
    if ours := body.keys() & _OUR_FIELDS:
        raise ValueError(f"extra_body cannot set {min(ours)}, on which the scores depend")
    if not isinstance(body.get("options", {}), dict):
        raise ValueError("options in extra_body must be a mapping, as in {mirostat: 2}")
    return body


ExtraBody = Annotated[JsonObject, AfterValidator(_checked_body)]
ExtraHeaders = Annotated[Mapping[str, str], BeforeValidator(_checked_headers)]


class EndpointSettings(Record):
    """One server. As JSON, its URL loses any credentials."""

    model_config = ConfigDict(hide_input_in_errors=True)

    url: str = Field("", repr=False)
    """Empty for `default_base_url()`, and for `litellm:` and `embedded:` models."""
    api_key_env: str | None = None
    """The name of the environment variable that holds the key."""
    concurrency: int | None = Field(None, ge=1)
    timeout: float = Field(600.0, gt=0)
    """Seconds for one attempt, from when its turn comes."""
    context: int | None = Field(None, ge=1)
    """Fixes Ollama's context, which otherwise grows to fit."""
    attempts: int = Field(6, ge=1)
    backoff: float = Field(0.25, ge=0)
    """Seconds before the first retry. It doubles from there."""
    cluster: str | None = None
    """A Dask scheduler's address. Each worker then reaches `url` for itself."""
    extra_body: ExtraBody = {}
    extra_headers: ExtraHeaders = {}
    """From each header to the environment variable that holds its value."""

    def __hash__(self) -> int:
        return hash(self.url)

    @field_validator("url", "api_key_env")
    @classmethod
    def _checked(cls, text: str | None, field: ValidationInfo) -> str | None:
        try:
            if field.field_name == "url":
                return text and checked_url(text)
            return None if text is None else checked_variable(text)
        except InputError as error:
            raise ValueError(str(error)) from None

    @field_serializer("url", when_used="json")
    def _without_credentials(self, url: str) -> str:
        return public_url(url)

    @property
    def address(self) -> str:
        """The URL as it may be shown."""
        return public_url(self.url or default_base_url())


class ModelSpec(Record):
    name: str
    """For `Connections.endpoint`: with any `litellm:` or `embedded:` prefix, without `@URL`."""
    url: str | None = Field(None, repr=False)

    @property
    def kind(self) -> Literal["server", "litellm", "embedded", "agent"]:
        if _AGENT.match(self.name):
            return "agent"
        if self.name.startswith("litellm:"):
            return "litellm"
        return "embedded" if self.name.startswith("embedded:") else "server"

    @property
    def is_glob(self) -> bool:
        return self.kind == "server" and any(mark in self.name for mark in "*?[")


def parse_spec(text: str) -> ModelSpec:
    """Reads NAME, a glob, NAME@URL, or a name after litellm:, embedded: or agent:."""
    if _AGENT.match(text.strip()):
        return ModelSpec(name="agent:{}:{}".format(*split_agent(text.strip())))
    name, url = _split_url(text.strip())
    spec = ModelSpec(name=name, url=None if url is None else checked_url(url))
    bare = name if spec.kind == "server" else name.partition(":")[2]
    if not bare or "://" in name:
        raise InputError(
            "A model's name is missing",
            "Write NAME, NAME@URL, litellm:PROVIDER/MODEL or embedded:ORG/REPO",
        )
    if spec.kind == "embedded" and url:
        raise InputError(f"{name} runs on this machine", "Leave out the @URL")
    return spec


def split_agent(name: str) -> tuple[str, str]:
    """The file and the function."""
    path, _, function = name.partition(":")[2].rpartition(":")
    if not path or not function.isidentifier():
        raise InputError(f"'{name}' does not name a function", "Write agent:FILE.py:FUNCTION")
    return path, function


def anchored_agent(name: str, folder: Path) -> str:
    """An agent's name with its file taken from `folder`. Any other name stays as it is."""
    if parse_spec(name).kind != "agent":
        return name
    path, function = split_agent(name.strip())
    return f"agent:{(folder / Path(path).expanduser()).resolve()}:{function}"


def _split_url(text: str) -> tuple[str, str | None]:
    """Names hold @ too (`claude@20240620`, `qwen@q4_k_m`), so a URL shows a scheme or a port."""
    before_scheme, found, _ = text.partition("://")
    at = before_scheme.rfind("@")
    if at < 0:
        return text, None
    _, colon, port = text[at + 1 :].partition("/")[0].rpartition(":")
    return (text[:at], text[at + 1 :]) if found or (colon and port.isdigit()) else (text, None)
