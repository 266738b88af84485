"""OpenAI's chat completion format, which servers and litellm share."""

import math

from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.message import Usage
from tooljudge.runner.endpoints.base import Reply, Request

LIKELIEST = {"logprobs": True, "top_logprobs": 5}
"""The largest `top_logprobs` that every server allows."""
_ROUNDED_ZERO = 1e-3
# The server gave up on the request, or withheld the reply. Neither says anything of the model.
_SERVERS_ENDINGS = {
    *("error", "abort", "aborted", "cancelled", "canceled", "timeout", "network_error"),
    *("insufficient_system_resource", "content_filter", "load", "unload"),
}


def object_in(value: Json, key: str) -> JsonObject:
    """Servers put anything anywhere, so what is not an object reads as an empty one."""
    inner = value.get(key) if isinstance(value, dict) else None
    return inner if isinstance(inner, dict) else {}


def objects_in(value: JsonObject, key: str) -> list[JsonObject]:
    items = value.get(key)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def count_in(value: JsonObject, key: str) -> int | None:
    count = value.get(key)
    return count if type(count) is int and 0 <= count < 2**53 else None


def text_in(value: JsonObject, key: str) -> str | None:
    text = value.get(key)
    return text if isinstance(text, str) else None


def completion_body(model: str, request: Request) -> JsonObject:
    """Without `think`, which each server takes in its own way."""
    body = {
        "model": model,
        "messages": request.messages,
        "tools": request.tools or None,
        "response_format": request.response_format,
        **request.sampling.model_dump(exclude={"think"}),
        **(LIKELIEST if request.logprobs else {}),
    }
    return {key: value for key, value in body.items() if value is not None}


def is_the_models(message: JsonObject, finish_reason: str) -> bool:
    """An empty reply is the model's if the server says that the model ended it."""
    if finish_reason.lower() in _SERVERS_ENDINGS:
        return False
    said = (value for key, value in message.items() if key != "role")
    was_ended = finish_reason == "length" or bool(message and finish_reason)
    return was_ended or any(value not in (None, []) for value in said)


def _raw_text(tokens: list[JsonObject], message: JsonObject, written: int | None) -> str | None:
    """What the model wrote, from its logprobs. None if the server evidently left some out."""
    text = "".join(text_in(token, "token") or "" for token in tokens)
    # Fewer entries than tokens proves nothing alone: the pieces of one character may be joined.
    if len(tokens) + 1 < (written or 0):
        functions = [object_in(call, "function") for call in objects_in(message, "tool_calls")]
        parsed = [text_in(message, "content"), *(text_in(each, "name") for each in functions)]
        if any(part.strip() not in text for part in parsed if part):
            return None
    return text or None


def _first_tokens(tokens: list[JsonObject], request: Request) -> dict[str, float]:
    shares: dict[str, float] = {}
    first = tokens[0] if tokens and request.logprobs else {}
    for entry in objects_in(first, "top_logprobs") or [first]:
        token, logprob = text_in(entry, "token"), entry.get("logprob")
        if token is not None and isinstance(logprob, int | float) and logprob <= _ROUNDED_ZERO:
            shares[token] = shares.get(token, 0) + math.exp(min(0, max(logprob, -999)))
    return shares


def reply_of(
    request: Request, message: JsonObject, ending: str, tokens: list[JsonObject], usage: Usage
) -> Reply:
    """`tokens` are the entries of its logprobs."""
    written = usage.completion_tokens
    return Reply(
        message=message,
        finish_reason=ending,
        # Servers say `stop` or `tool_calls` even when the cap ended the reply.
        truncated=ending == "length" or (written or 0) >= request.sampling.max_tokens,
        raw_text=_raw_text(tokens, message, written),
        first_tokens=_first_tokens(tokens, request),
        usage=usage,
    )


def read_completion(body: JsonObject, request: Request, seconds: float) -> Reply | None:
    """None if the body holds no reply."""
    choice = next(iter(objects_in(body, "choices")), {})
    finish_reason = text_in(choice, "finish_reason") or ""
    message = object_in(choice, "message")
    if body.get("error") or not is_the_models(message, finish_reason):
        return None
    usage, timings = object_in(body, "usage"), object_in(body, "timings")
    # llama-server's own clock leaves out the wait for a slot.
    spans: list[Json] = [timings.get("prompt_ms"), timings.get("predicted_ms")]
    writing = None
    if all(type(span) in (int, float) for span in spans):
        seconds, writing = sum(spans) / 1000, round(spans[1] / 1000, 4)
    details = object_in(usage, "completion_tokens_details")
    used = Usage(
        prompt_tokens=count_in(usage, "prompt_tokens"),
        completion_tokens=count_in(usage, "completion_tokens"),
        reasoning_tokens=count_in(details, "reasoning_tokens") or None,
        seconds=round(seconds, 4),
        writing_seconds=writing or None,
    )
    tokens = objects_in(object_in(choice, "logprobs"), "content")
    reply = reply_of(request, message, finish_reason, tokens, used)
    # Gemini's word for a call that its parser could not read.
    is_malformed = "malformed_function_call" in finish_reason.lower()
    return reply.replace(rejected=finish_reason) if is_malformed else reply
