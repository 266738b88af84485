"""A validated object from a model, through instructor."""

import json
import logging
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from types import SimpleNamespace
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError

from conversations import jsontext
from conversations.record import Json, JsonObject
from conversations.syntaxes import split_reasoning
from runner.endpoints.base import Model, Refused, Reply, Request, Sampling

T = TypeVar("T", bound=BaseModel)

MAX_REPLAYED = 4000
MAX_ERRORS = 8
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
    from instructor.core import InstructorRetryException

    request = Request(messages=list(messages), sampling=sampling, affinity=affinity)
    exchange = _Exchange(model, request, response_model, check)
    try:
        # Given a context, instructor renders its messages as Jinja: so it holds only corrections.
        await _instructed()(
            response_model=_schema_holder(response_model),
            messages=[],
            context={"exchange": exchange},
            max_retries=attempts - 1,
            strict=False,
            send=exchange.send,
        )
    except InstructorRetryException as error:
        if exchange.failure is not None:
            raise exchange.failure from None
        if not exchange.problem:
            raise error.__cause__ or error from None
        raise NoValidReply(exchange.problem, exchange.raw) from None
    assert exchange.value is not None
    return exchange.value


@dataclass
class _Exchange(Generic[T]):
    """The attempts at one answer."""

    model: Model
    request: Request
    response_model: type[T]
    check: Callable[[T], None] | None
    constrained: bool = True
    """The server enforces the schema. Otherwise the prompt shows it."""
    refused: bool = False
    reply: Reply | None = None
    raw: str = ""
    problem: str = ""
    value: T | None = None
    failure: Exception | None = None

    async def send(self, corrections: list[JsonObject], response_format: JsonObject) -> object:
        self.problem = ""
        try:
            self.reply = await self._complete(corrections, response_format)
        except Exception as error:
            self.failure = error
            raise
        self.raw = _content_of(self.reply) or _reasoning_of(self.reply) or self.reply.rejected
        replayed = split_reasoning(_content_of(self.reply))[1].strip()[:MAX_REPLAYED]
        message = SimpleNamespace(role="assistant", content=replayed or "(no answer)")
        return SimpleNamespace(choices=[SimpleNamespace(message=message, finish_reason="stop")])

    async def _complete(self, corrections: list[JsonObject], response_format: JsonObject) -> Reply:
        messages = self.request.messages
        if self.constrained:
            try:
                return await self.model.complete(
                    self.request.replace(
                        messages=messages + corrections, response_format=response_format
                    )
                )
            except Refused:
                self.constrained, self.refused = False, True
        shown = _with_schema(messages, response_format["json_schema"]["schema"])
        return await self.model.complete(self.request.replace(messages=shown + corrections))

    def validate(self) -> bool:
        assert self.reply is not None
        try:
            found = _answer_in(self.reply, self.response_model)
            self.value = self.response_model.model_validate_json(jsontext.dumps(found))
            if self.check:
                self.check(self.value)
        except ValueError as error:
            if isinstance(error, _WrongMode) and not self.refused:
                self.constrained = not self.constrained
            self.problem = _explain(error)
            return False
        return True


@cache
def _instructed() -> Any:
    import instructor

    async def create(*, send: Any, messages: Any, response_format: Any, **_: Any) -> Any:
        return await send(messages, response_format)

    # Its failures come back as exceptions, and need not reach the terminal as well.
    logging.getLogger("instructor").addHandler(logging.NullHandler())
    return instructor.patch(create=create, mode=instructor.Mode.JSON_SCHEMA)


@lru_cache(maxsize=256)
def _schema_holder(response_model: type[BaseModel]) -> type[BaseModel]:
    """Stands in for the class, whose schema instructor would build again on every call."""
    from instructor import ResponseSchema
    from instructor.core import ResponseParsingError

    schema = response_model.model_json_schema()

    class Answer(ResponseSchema):
        @classmethod
        def model_json_schema(cls, *args: Any, **options: Any) -> JsonObject:
            return schema

        @classmethod
        def model_validate_json(cls, *args: Any, context: Any = None, **options: Any) -> Any:
            if not context["exchange"].validate():
                raise ResponseParsingError(context["exchange"].problem)
            return cls()

    Answer.__name__ = re.sub(r"\W", "_", response_model.__name__, flags=re.A)
    return Answer


def _with_schema(messages: list[JsonObject], schema: JsonObject) -> list[JsonObject]:
    instruction = (
        "Answer with one JSON object that follows this schema. Give values, not the schema.\n"
        + jsontext.dumps(schema)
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
