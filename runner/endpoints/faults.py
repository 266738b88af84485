"""What a server's refusal means: who can put it right, and whether to ask again."""

import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from enum import Enum, auto

from conversations.base import jsontext
from conversations.base.record import Json
from runner.endpoints.base import ContextExceeded, Misconfigured, NoNativeTools, Refused, Reply

MAX_WORDS = 400
MAX_QUOTED_OUTPUT = 20_000
USE_PROMPTED = "Use --protocol prompted"
CONTEXT_SETTINGS = (
    "Raise the server's context (llama-server: --ctx-size, vLLM: --max-model-len, "
    "Ollama: OLLAMA_CONTEXT_LENGTH)"
)
RAISE_CONTEXT = f"{CONTEXT_SETTINGS}, then resume"

_CALL_PARSER = re.compile(
    r"(?:error parsing|(?:failed|unable) to parse|could not parse|invalid) (?:the )?"
    r"(?:tool|function)[ _-]?call(?! ?id| arguments$)|failed to parse input at pos|tool_use_failed"
    r"|tool[ _-]?call pars",
    re.I,
)
_QUOTED_OUTPUT = re.compile(r"raw='(.*)', err=|input at pos \d+: (.*)", re.S)
_CONTEXT = re.compile(
    r"exceed_context_size|context_length_exceeded|maximum context length|prompt is too long"
    r"|(?:exceeds?|longer than|greater than) .{0,40}context|context (?:size|window).{0,20}exceeded",
    re.I,
)
_NO_TOOLS = re.compile(
    r"(?:not|n't) support (?:tool|function)|--enable-auto-tool-choice|requires --jinja"
    r"|(?:tools?|tool use|(?:tool|function)[ _]call(?:s|ing)?)\W? (?:is |are )?"
    r"(?:not |un)supported",
    re.I,
)
_NO_MODEL = re.compile(
    r"model_not_found|(?:unknown|invalid|no such) model|model\b.{0,200}(?:not found|not exist)",
    re.I,
)
_HOPELESS = re.compile(
    r"insufficient_quota|requires more system memory|unable to load model"
    r"|does not support (?:chat|generate)",
    re.I,
)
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


def rejected_call(status: int, body: Json) -> Reply | None:
    """The outcome when the server's call parser could not read what the model wrote."""
    words = words_of(body)[:MAX_QUOTED_OUTPUT]
    error = body.get("error") if isinstance(body, dict) else None
    written = error.get("failed_generation") if isinstance(error, dict) else None
    # Otherwise a 4xx about a call is about the history that was sent.
    if not isinstance(written, str):
        if status not in (200, 500) or not _CALL_PARSER.search(words):
            return None
        quoted = _QUOTED_OUTPUT.search(words)
        written = (quoted[1] or quoted[2]) if quoted else None
    return Reply(message={"role": "assistant", "content": ""}, rejected=words, raw_text=written)


def fault_of(
    status: int, body: Json, headers: Mapping[str, str], *, where: str, key_fix: str
) -> Exception:
    """The exception for a response that holds no reply."""
    words = one_line(words_of(body))
    said = f"{where} answered {status}: {words.rstrip('.') or '(nothing)'}"
    # Codes such as `model_not_found` stand beside the message.
    whole = f"{words} {jsontext.dumps(body)[:2000]}"
    if status in (401, 403):
        return Misconfigured(said, key_fix)
    if status == 402 or _HOPELESS.search(whole):
        return Misconfigured(said)
    if status == 429:
        return Transient(said, kind=Trouble.RATE_LIMIT, retry_after=retry_after(headers))
    if _NO_TOOLS.search(whole):
        return NoNativeTools(said, USE_PROMPTED)
    # llama-server's slots share one context, so there may be room when the others have finished.
    if status == 500 and "context size has been exceeded" in words.lower():
        return Transient(f"{said}. Lower the concurrency, or raise --ctx-size")
    if _CONTEXT.search(whole):
        return ContextExceeded(f"{said}. {RAISE_CONTEXT}")
    if status < 500 and _NO_MODEL.search(whole):
        return Misconfigured(said, "Check the name: `tooljudge doctor` lists a server's models")
    if status in (404, 405, 501) or "unexpected endpoint" in words.lower():
        return NoSuchRoute(said, "Check the base URL and the model's name")
    if (400 <= status < 500 and status not in (408, 409, 425)) or _GRAMMAR.search(words):
        return Refused(said)
    return Transient(said, retry_after=retry_after(headers))
