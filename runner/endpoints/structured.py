"""A validated object from a model, through instructor."""

import asyncio
import json
import re
import threading
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from types import SimpleNamespace
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from conversations.base import jsontext
from conversations.base.record import Json, JsonObject
from conversations.syntaxes import split_reasoning
from runner.endpoints.base import Model, Refused, Reply, Request, Sampling

T = TypeVar("T", bound=BaseModel)

MAX_REPLAYED = 4000
MAX_ERRORS = 8
_IMPORTING = threading.Lock()
_OBJECT_START = re.compile(r'\{\s*"')


class NoValidReply(Exception):
    def __init__(self, problem: str, raw: str) -> None:
        super().__init__(problem)
        self.problem = problem
        self.raw = raw
        """The last reply, as it arrived."""


class _WrongMode(ValueError):
    """Asking again the same way would fail the same way."""


async def ask(
    model: Model,
    messages: Sequence[JsonObject],
    response_model: type[T],
    *,
    sampling: Sampling,
    attempts: int = 3,
    affinity: str = "",
    check: Callable[[T], None] | None = None,
) -> T:
    """Raises NoValidReply after `attempts` replies, or EndpointError.

    `check` sees every reply that validates, and raises ValueError to have the model correct it.
    """
    if not _handlers.cache_info().currsize:
        # The import takes seconds, which would count in the latency of every request in flight.
        await asyncio.to_thread(_handlers)
    response_format = _response_format(response_model)
    corrections: list[JsonObject] = []
    # Either the server enforces the schema, or the prompt shows it.
    enforced, refused = True, False
    problem = raw = ""
    while attempts > 0:
        shown = list(messages) if enforced else _with_schema(messages, response_format)
        request = Request(
            messages=shown + corrections,
            response_format=response_format if enforced else None,
            sampling=sampling,
            affinity=affinity,
        )
        try:
            reply = await model.complete(request)
        except Refused:
            if not enforced:
                raise
            enforced, refused = False, True
            continue
        attempts -= 1
        try:
            answer = _parse(_answer_in(reply, response_model), response_model)
            if check:
                check(answer)
        except ValueError as error:
            if isinstance(error, _WrongMode) and not refused:
                enforced = not enforced
            problem = _explain(error)
            raw = _content_of(reply) or _reasoning_of(reply) or reply.rejected
            corrections += _correction(reply, problem)
        else:
            return answer
    raise NoValidReply(problem, raw)


@cache
def _handlers() -> Any:
    """`instructor.patch` runs these same three, but builds the schema anew on every call."""
    with _IMPORTING:
        from instructor.v2 import Mode, Provider, mode_registry

        return mode_registry.get_handlers(Provider.OPENAI, Mode.JSON_SCHEMA)


@lru_cache(maxsize=512)
def _response_format(response_model: type[BaseModel]) -> JsonObject:
    _, prepared = _handlers().request_handler(
        response_model=response_model, kwargs={"messages": [], "strict": False}
    )
    return dict(prepared["response_format"])


def _parse(found: JsonObject, response_model: type[T]) -> T:
    completion = _as_completion(jsontext.dumps(found))
    answer: T = _handlers().response_parser(response=completion, response_model=response_model)
    vars(answer).pop("_raw_response", None)
    return answer


def _correction(reply: Reply, problem: str) -> list[JsonObject]:
    said = split_reasoning(_content_of(reply))[1].strip()[:MAX_REPLAYED] or "(no answer)"
    reasked = _handlers().reask_handler(
        kwargs={"messages": []}, response=_as_completion(said), exception=ValueError(problem)
    )
    return list(reasked["messages"])


def _as_completion(content: str) -> object:
    message = SimpleNamespace(role="assistant", content=content)
    return SimpleNamespace(choices=[SimpleNamespace(message=message, finish_reason="stop")])


def _with_schema(messages: Sequence[JsonObject], response_format: JsonObject) -> list[JsonObject]:
    instruction = (
        "Answer with one JSON object that follows this schema. Give values, not the schema.\n"
        + jsontext.dumps(response_format["json_schema"]["schema"])
    )
    if messages and messages[-1]["role"] == "user":
        joined = f"{messages[-1]['content']}\n\n{instruction}"
        return [*messages[:-1], {"role": "user", "content": joined}]
    return [*messages, {"role": "user", "content": instruction}]


def _content_of(reply: Reply) -> str:
    content = reply.message.get("content")
    if isinstance(content, list):
        return "".join(str(part.get("text") or "") for part in content if isinstance(part, dict))
    return jsontext.dumps(content) if isinstance(content, dict) else str(content or "")


def _reasoning_of(reply: Reply) -> str:
    return str(reply.message.get("reasoning_content") or reply.message.get("reasoning") or "")


def _answer_in(reply: Reply, response_model: type[BaseModel]) -> JsonObject:
    if reply.truncated:
        raise ValueError("The reply was cut off at the token limit. Answer more briefly.")
    content = _content_of(reply).strip()
    # A reply that is one object has no reasoning around it, whatever tags its strings quote.
    found = _whole_object(content)
    if found is None:
        reasoning, rest = split_reasoning(content)
        if not rest.strip() and (reasoning or _reasoning_of(reply)):
            raise _WrongMode("The reply holds only reasoning. Give the JSON object after it.")
        found = _last_object(rest)
    if (
        isinstance(found.get("properties"), dict)
        and "properties" not in response_model.model_fields
    ):
        raise _WrongMode("The reply repeats the schema. Give an object with your own values.")
    return found


def _unambiguous(pairs: list[tuple[str, Json]]) -> JsonObject:
    found = dict(pairs)
    if len(found) < len(pairs):
        for key, value in pairs:
            if found[key] != value:
                raise ValueError(f"{key} is given twice, with different values.")
    return found


# Not strict, because models break lines inside strings.
_DECODER = json.JSONDecoder(object_pairs_hook=_unambiguous, strict=False)


def _whole_object(text: str) -> JsonObject | None:
    try:
        found = jsontext.storable(_DECODER.decode(text))
    except (json.JSONDecodeError, RecursionError):
        return None
    return found if isinstance(found, dict) else None


def _last_object(text: str) -> JsonObject:
    """A broken last object is an error, even after a whole one: that was a draft."""
    found: JsonObject | None = None
    problem, position = "The reply holds no JSON object.", 0
    while start := _OBJECT_START.search(text, position):
        try:
            found, position = _DECODER.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            found, position = None, max(error.pos, start.end())
            problem = f"The reply is not valid JSON: {error.msg}."
        except RecursionError:
            raise ValueError("The reply is nested too deeply.") from None
    if found is None:
        raise ValueError(problem)
    return dict(jsontext.storable(found))


def _explain(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error) or "The reply is not valid."
    return "; ".join(
        f"{'.'.join(map(str, item['loc'])) or 'reply'}: {item['msg']}"
        for item in error.errors()[:MAX_ERRORS]
    )
