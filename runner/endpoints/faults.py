"""What a server's refusal means: who can put it right, and whether to ask again."""

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from enum import Enum, auto

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.record import Json
from tooljudge.runner.endpoints.base import (
    ContextExceeded,
    EndpointError,
    Misconfigured,
    NoNativeTools,
    NoSuchModel,
    Refused,
)

MAX_WORDS = 400
USE_PROMPTED = "Use --protocol prompted"
CONTEXT_SETTINGS = (
    "Raise the server's context (llama-server: --ctx-size, vLLM: --max-model-len, "
    "LM Studio: Context Length, Ollama: OLLAMA_CONTEXT_LENGTH)"
)
RAISE_CONTEXT = f"{CONTEXT_SETTINGS}, then resume"

# Go's "context deadline exceeded" is a time-out.
_WINDOW = r"context(?![ _](?:deadline|cancel))"
_CONTEXT = re.compile(
    rf"(?:exceed|overflow|(?:longer|larger|greater|more) than|too (?:long|large|big|many)|not fit"
    rf"|reached|out of).{{0,60}}{_WINDOW}"
    rf"|{_WINDOW}.{{0,60}}(?:exceed|overflow|too (?:small|short|long)|not enough|is full|reached)"
    r"|(?:maximum|larger|longer|increase the) context|\bn_keep\b.{0,30}n_ctx|maximum model length"
    r"|(?:prompt|input)(?: \(.{0,20}\))? (?:is )?too long|input token count.{0,30}exceeds"
    r"|`inputs` tokens \+ `max_new_tokens`",
    re.I,
)
_NO_TOOLS = re.compile(
    r"(?:not|n't) support (?:tool|function)|--enable-auto-tool-choice|requires --jinja"
    r"|(?:tools?|tool use|(?:tool|function)[ _]call(?:s|ing)?)\W? (?:is |are )?"
    r"(?:not |un)supported|\bno \w+ .{0,40}supports? (?:tool|function)",
    re.I,
)
_NO_MODEL = re.compile(
    r"model_not_found|(?:unknown|invalid|no such) model|model\b.{0,200}(?:not found|not exist)"
    r"|not a valid model|deployment ?not ?found",
    re.I,
)
_HOPELESS = re.compile(
    r"insufficient_quota|requires more system memory|unable to load model"
    r"|does not support (?:chat|generate)|no (?:allowed )?(?:endpoints|providers) (?:found|are)",
    re.I,
)
_MODERATED = re.compile(r"moderat|flagged|guardrail|content[ _-]?(?:policy|filter)", re.I)
_RETRY_DELAY = re.compile(r"retry_?delay\W+(\d{1,9}(?:\.\d+)?)s", re.I)
_GRAMMAR = re.compile(r"response_format|json.schema|grammar|required for format", re.I)


class Trouble(Enum):
    UNREACHABLE = auto()
    TIMEOUT = auto()
    RATE_LIMIT = auto()
    ERROR = auto()


class Transient(Exception):
    """One attempt failed, and another may not."""

    words = ""
    """As in EndpointError."""

    def __init__(
        self, detail: str, *, kind: Trouble = Trouble.ERROR, retry_after: float | None = None
    ) -> None:
        super().__init__(detail)
        self.kind = kind
        self.retry_after = retry_after


class NoSuchRoute(Misconfigured):
    """The server is there, but not at this path."""


def cause_of(status: int, body: Json, depth: int = 0) -> tuple[int, Json]:
    """The innermost error and its status. Gateways and litellm wrap the provider's own."""
    inner = None
    if isinstance(body, str) and depth == 0 and (start := body.find("{")) >= 0:
        with suppress(ValueError, RecursionError):
            found = jsontext.storable(json.JSONDecoder().raw_decode(body, start)[0])
            inner = found if "error" in found else None
    elif isinstance(body, list):
        inner = next(iter(body), None)
    elif isinstance(body, dict):
        if status == 200 and type(code := body.get("code")) is int and 400 <= code < 600:
            status = code
        metadata, choices = body.get("metadata"), body.get("choices")
        if isinstance(metadata, dict) and (inner := metadata.get("raw")):
            with suppress(ValueError, TypeError):
                inner = jsontext.loads(inner)
        elif isinstance(body.get("error"), dict):
            inner = body["error"]
        elif isinstance(choices, list) and choices and isinstance(choices[0], dict):
            inner = choices[0].get("error")
    return cause_of(status, inner, depth + 1) if inner and depth < 8 else (status, body)


def words_of(body: Json) -> str:
    """The message in an error body of any of the usual shapes."""
    while isinstance(body, dict) and (
        inner := body.get("error") or body.get("message") or body.get("detail")
    ):
        body = inner
    return body if isinstance(body, str) else jsontext.dumps(body)


def one_line(words: str) -> str:
    """Short, and free of anything that a terminal would act on."""
    text = " ".join("".join(c if c.isprintable() else " " for c in words[: MAX_WORDS * 4]).split())
    return text if len(text) <= MAX_WORDS else text[:MAX_WORDS] + "…"


def retry_after(headers: Mapping[str, str]) -> float | None:
    value = (headers.get("retry-after") or "").strip()
    if re.fullmatch(r"\d+(\.\d+)?", value, re.A):
        return float(value)
    try:
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    except (ValueError, OverflowError):
        return None


def fault_of(
    status: int, body: Json, headers: Mapping[str, str], *, where: str, key_fix: str
) -> Exception:
    """The exception for a response that holds no reply."""
    status, cause = cause_of(status, body)
    words = one_line(words_of(cause))
    said = f"{where} answered {status}: {words.rstrip('.') or '(nothing)'}"
    written = jsontext.dumps(body)
    # Codes such as `model_not_found` stand beside the message.
    whole = f"{words} {written[:2000]}"
    wait = retry_after(headers)
    if wait is None and (delay := _RETRY_DELAY.search(written)):
        wait = float(delay[1])
    if status == 403 and _MODERATED.search(whole):
        return EndpointError(f"{said}. The provider's moderation refused this conversation")
    if status in (401, 403):
        return Misconfigured(said, key_fix)
    if status == 402 and wait is None:
        return Misconfigured(said, "Add credit to the account")
    if _HOPELESS.search(whole) and not _NO_TOOLS.search(whole):
        return Misconfigured(said)
    # With a wait, 402 means that other requests in flight hold the budget.
    if status in (402, 429):
        return Transient(said, kind=Trouble.RATE_LIMIT, retry_after=wait)
    fault = _refusal(status, words, whole, said) or Transient(said, retry_after=wait)
    field = cause.get("param") if isinstance(cause, dict) else None
    fault.words = f"{field}: {words}" if isinstance(field, str) and field not in words else words
    return fault


def _refusal(status: int, words: str, whole: str, said: str) -> EndpointError | Transient | None:
    if _NO_TOOLS.search(whole):
        return NoNativeTools(said, USE_PROMPTED)
    # llama-server's slots share one context, so there may be room when the others have finished.
    if status == 500 and "context size has been exceeded" in words.lower():
        return Transient(f"{said}. Lower the concurrency, or raise --ctx-size")
    if _CONTEXT.search(whole):
        return ContextExceeded(f"{said}. {RAISE_CONTEXT}")
    if status < 500 and _NO_MODEL.search(whole):
        return NoSuchModel(said, "Check the name: `tooljudge doctor` lists a server's models")
    if status in (404, 405, 501) or "unexpected endpoint" in words.lower():
        return NoSuchRoute(said, "Check the base URL and the model's name")
    if (400 <= status < 500 and status not in (408, 409, 425)) or _GRAMMAR.search(words):
        return Refused(said)
    return None
