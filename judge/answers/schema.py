"""The form of the judge's reply, for servers that constrain decoding."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from pydantic import BaseModel, ConfigDict

from conversations.base.record import JsonObject
from rubrics.definitions.rubric import Rubric

# Bounds stop a small judge from rambling. Ollama crashes on lengths in the thousands.
MAX_REASON = 300
MAX_QUOTE = 160


def reply_model(rubrics: Sequence[Rubric]) -> type[BaseModel]:
    """Publishes a strict schema but accepts any object, whose keys land in `model_extra`.

    Each rubric's verdict is validated on its own, so that one bad field loses no other rubric.
    """
    return _reply_model(tuple((rubric.id, tuple(rubric.checks)) for rubric in rubrics))


@lru_cache(maxsize=512)
def _reply_model(shape: tuple[tuple[str, tuple[str, ...]], ...]) -> type[BaseModel]:
    class Verdicts(BaseModel):
        model_config = ConfigDict(extra="allow")

        @classmethod
        def __get_pydantic_json_schema__(cls, core_schema: Any, handler: Any) -> JsonObject:
            verdicts = {rubric: _verdict(checks) for rubric, checks in shape}
            return {"title": "Verdicts", **_object(verdicts)}

    return Verdicts


def _verdict(checks: tuple[str, ...]) -> JsonObject:
    evidence = {
        "check": {"type": "string", "enum": list(checks)},
        "message": {"type": "integer"},
        "quote": {"type": "string", "maxLength": MAX_QUOTE},
    }
    answers = {check: {"type": "string", "enum": ["yes", "no"]} for check in checks}
    return _object(
        {
            "checks": _object(answers),
            "evidence": {"type": "array", "items": _object(evidence), "maxItems": len(checks)},
            "reason": {"type": "string", "maxLength": MAX_REASON},
            "score": {"type": "integer", "minimum": 0, "maximum": 5},
        }
    )


def _object(properties: JsonObject) -> JsonObject:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
