"""A validated answer from a model. instructor sends its schema, parses it and asks again."""

import asyncio
import json
import logging
import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.syntaxes import split_reasoning
from tooljudge.runner.endpoints.base import Model, Refused, Reply, Request, Sampling
from tooljudge.runner.endpoints.thinking import reasoning_in, reasoning_tokens

MAX_REPLAYED = 4000
MAX_ERRORS = 8
_IMPORTING = threading.Lock()
_OBJECT_START = re.compile(r'\{\s*"')


class ResponseModel(BaseModel):
    """What `ask` can ask for. A validator raises ValueError to have the model correct itself."""

    model_config = ConfigDict(defer_build=True)

    @classmethod
    @lru_cache(maxsize=512)
    def model_json_schema(cls, **options: Any) -> JsonObject:  # type: ignore[override]
        """Kept, because instructor asks for it with every request."""
        return super().model_json_schema(**options)

    @classmethod
    def model_validate_json(cls, text: str, *, context: JsonObject, **_: Any) -> Self:  # type: ignore[override]
        """Reads the final object, past any prose and reasoning, and says briefly what is wrong."""
        from instructor.core import ResponseParsingError

        exchange: _Exchange = context["exchange"]
        try:
            return cls.model_validate(exchange.object_in(text), context=context)
        except ValueError as error:
            exchange.problem = _explained(error)
            raise ResponseParsingError(str(exchange.problem)) from error


T = TypeVar("T", bound=ResponseModel)


class NoValidReply(Exception):
    def __init__(self, problem: ValueError, raw: str) -> None:
        super().__init__(str(problem))
        self.problem = problem
        self.raw = raw
        """The last reply, as it arrived."""


async def ask(
    model: Model,
    messages: Sequence[JsonObject],
    form: type[T],
    *,
    sampling: Sampling,
    attempts: int = 3,
    affinity: str = "",
    context: JsonObject | None = None,
) -> T:
    """Raises NoValidReply after `attempts` replies, or EndpointError. Validators get `context`."""
    if not _instructor.cache_info().currsize:
        # The import takes over a second, which would hold up every request in flight.
        await asyncio.to_thread(_instructor)
    from instructor.core import InstructorRetryException, ResponseParsingError

    request = Request(messages=list(messages), sampling=sampling, affinity=affinity)
    exchange = _Exchange(model, request)
    create = _instructor().patch(create=exchange.create, mode=_instructor().Mode.JSON_SCHEMA)
    try:
        answer: T = await create(
            response_model=_prepared(form),
            # instructor would render the prompt as Jinja, so it is given only its corrections.
            messages=[],
            context={"exchange": exchange, **(context or {})},
            max_retries=attempts - 1,
            strict=False,
        )
    except InstructorRetryException as error:
        if isinstance(error.__cause__, ResponseParsingError):
            raise NoValidReply(exchange.problem, exchange.raw) from None
        raise (error.__cause__ or error) from None
    return answer


@cache
def _instructor() -> Any:
    with _IMPORTING:
        import instructor.core

        # This is the slow import, which instructor would otherwise do during the first request.
        import openai.types.chat  # noqa: F401

    # It logs each failure that it also raises.
    logging.getLogger("instructor").setLevel(logging.CRITICAL)
    return instructor


@lru_cache(maxsize=512)
def _prepared(form: type[ResponseModel]) -> Any:
    """instructor holds its subclass of a model only weakly, and would build it again."""
    return _instructor().response_schema(form)


@dataclass
class _Exchange:
    """One question's requests. Either the server enforces the schema, or the prompt shows it."""

    model: Model
    request: Request
    enforced: bool = True
    refused: bool = False
    reply: Reply = field(default_factory=lambda: Reply(message={}))
    problem: ValueError = field(default_factory=ValueError)

    @property
    def raw(self) -> str:
        return _content_of(self.reply) or reasoning_in(self.reply.message) or self.reply.rejected

    async def create(self, messages: list[JsonObject], response_format: JsonObject) -> Any:
        """The chat completion call that instructor patches. `messages` are its corrections."""
        from openai.types.chat import ChatCompletion

        prompt = self.request.messages
        shown = prompt if self.enforced else _with_schema(prompt, response_format)
        request = self.request.replace(
            messages=[*shown, *map(_replayed, messages)],
            response_format=response_format if self.enforced else None,
        )
        try:
            self.reply = await self.model.complete(request)
        except Refused:
            if not self.enforced:
                raise
            self.enforced, self.refused = False, True
            return await self.create(messages, response_format)
        message = {"role": "assistant", "content": _content_of(self.reply)}
        # Told of a cut-off reply, instructor would give up. `object_in` has it asked for again.
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        return ChatCompletion.model_validate(
            {"id": "", "object": "chat.completion", "created": 0, "model": "", "choices": [choice]}
        )

    def object_in(self, text: str) -> JsonObject:
        if self.reply.truncated and reasoning_tokens(self.reply) and not split_reasoning(text)[1]:
            raise ValueError(
                "The reply ran out of tokens while still thinking. "
                "It needs less thought, or a higher max_tokens in this model's entry."
            )
        if self.reply.truncated:
            raise ValueError("The reply was cut off at the token limit. Answer more briefly.")
        # A reply that is one object has no reasoning around it, whatever tags its strings quote.
        found = _whole_object(text.strip())
        if found is None:
            reasoning, rest = split_reasoning(text.strip())
            if not rest.strip() and (reasoning or reasoning_in(self.reply.message)):
                self._change_mode()
                raise ValueError("The reply holds only reasoning. Give the JSON object after it.")
            found = _last_object(rest)
        if isinstance(found.get("properties"), dict):
            self._change_mode()
            raise ValueError("The reply repeats the schema. Give an object with your own values.")
        return found

    def _change_mode(self) -> None:
        self.enforced = not (self.enforced or self.refused)


def _replayed(message: JsonObject) -> JsonObject:
    if message["role"] != "assistant":
        return message
    said = split_reasoning(message["content"])[1].strip()[:MAX_REPLAYED]
    return {"role": "assistant", "content": said or "(no answer)"}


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


def _explained(error: ValueError) -> ValueError:
    """What a model's own validator raised, or else pydantic's findings in one line."""
    if not isinstance(error, ValidationError):
        return error
    items = error.errors()[:MAX_ERRORS]
    if not items[0]["loc"] and isinstance(own := items[0].get("ctx", {}).get("error"), ValueError):
        return own
    return ValueError("; ".join(f"{'.'.join(map(str, i['loc']))}: {i['msg']}" for i in items))
