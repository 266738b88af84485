"""A request's body as JSON within the nesting limit, which FastAPI's own parser does not have."""

import json
from typing import TypeVar

from fastapi import Request
from pydantic import BaseModel, ValidationError

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.service.guard import JSON_LINES, media_type

M = TypeVar("M", bound=BaseModel)


def json_of(request: Request) -> Json:
    """As `import` reads it, so NaN is null."""
    body: bytes = request.state.body
    is_lines = media_type(request) in JSON_LINES
    texts = [line for line in body.splitlines() if line.strip()] if is_lines else [body]
    try:
        values = [json.loads(text, parse_constant=lambda _: None) for text in texts]
        return jsontext.storable(values[0] if len(values) == 1 else values)
    except RecursionError:
        raise InputError(f"the body is nested more than {jsontext.MAX_DEPTH} levels deep") from None
    except ValueError as error:
        raise InputError(f"the body is not usable JSON: {error}") from None


def validated(model: type[M], value: Json) -> M:
    try:
        return model.model_validate(value)
    except ValidationError as error:
        first = error.errors()[0]
        place = str(first["loc"][0])[:80] if first["loc"] else "the body"
        keys = f"The keys are: {', '.join(model.model_fields)}."
        is_unknown = first["type"] == "extra_forbidden"
        raise InputError(f"{place}: {first['msg']}", keys if is_unknown else "") from None


def body_schema(model: type[BaseModel]) -> JsonObject:
    return {"requestBody": {"content": {"application/json": {"schema": model.model_json_schema()}}}}
