"""The reply in whatever an agent's function returned."""

import dataclasses
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_json

# As the results of Pydantic AI, the OpenAI Agents SDK, LangChain, LangGraph and chat SDKs name it.
_HOLDERS = ("final_output", "output", "messages", "choices", "message", "content", "text")
_FIX = "Return the reply as text"
_ABSENT = object()


class NoReply(Exception):
    """Says what was returned instead."""


def reply_text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, Iterator):
        return "".join(map(reply_text, value))
    if isinstance(value, list | tuple) and all(map(_is_part, value)):
        return "".join(_member(part, "text", "") for part in value)
    if isinstance(value, list | tuple) and _holder(value[-1]):
        return reply_text(value[-1])
    if (role := _member(value, "role", "assistant")) != "assistant" and _holder(value):
        raise NoReply(f"it gave no reply: the last message has the role {role}. {_FIX}")
    if _member(value, "tool_calls", None):
        raise NoReply(f"it returned calls instead of making them. Call the tools. {_FIX}")
    if holder := _holder(value):
        return reply_text(_member(value, holder, None))
    if isinstance(value, dict | list | int | float | BaseModel) or dataclasses.is_dataclass(value):
        return to_json(value, fallback=str).decode()
    raise NoReply(f"it returned a {type(value).__name__}, which holds no reply. {_FIX}")


def _member(value: Any, name: str, default: Any) -> Any:
    return value.get(name, default) if isinstance(value, Mapping) else getattr(value, name, default)


def _holder(value: Any) -> str | None:
    return next((name for name in _HOLDERS if _member(value, name, _ABSENT) is not _ABSENT), None)


def _is_part(value: Any) -> bool:
    return _member(value, "type", None) in ("text", "output_text", "thinking", "reasoning")
