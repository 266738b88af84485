"""A response that was logged as it was streamed, put back together."""

import re
from collections.abc import Iterable

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.fields import folded, label, listed
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.logs.parts import REPLY_KEYS, decoded, first, inner, objects

_OPENING = re.compile(r"\s*(?:(?:data|event|id|retry)?:|\{)")
_FRAMING = re.compile(r"(?:event|id|retry)?:|data: ?\[DONE\]|$")
_OTHER_EVENTS = re.compile(r"response\.|message_start|content_block_")


def assembled(response: Json) -> Json:
    """Anything but a stream comes back as it is. Raises InputError for one that cannot be read."""
    logged = decoded(folded(response).get("body", response))
    chunks = objects(pieces := _pieces(logged))
    if (isinstance(logged, str) or len(chunks) > 1) and any(map(_is_of_another_api, chunks)):
        raise InputError(
            "the response is a stream, and only those of Ollama and chat completions are read",
            "Log the finished response.",
        )
    if not any(map(_is_partial, chunks)):
        return response
    choices = list(map(_choice, chunks))
    if "delta" in choices[-1] and inner(choices[-1], "message"):
        return chunks[-1]  # Some servers end on the whole message.
    endings = (label(choice, "finish_reason", "done_reason") for choice in choices)
    ending = next(filter(None, endings), "stop" if chunks[-1].get("done") else "")
    if not ending or len(chunks) < len(pieces) or any(chunk.get("error") for chunk in chunks):
        # An incomplete stream would be scored as if it were the model's whole reply.
        raise InputError("the streamed response is not whole", "Leave that request out of the log.")
    deltas = [folded(first(choice, "delta", "message")) for choice in choices]
    texts = {key: _joined(delta.get(key) for delta in deltas) for key in REPLY_KEYS}
    return {
        "model": next(filter(None, (label(chunk, "model") for chunk in chunks)), ""),
        "message": texts | {"tool_calls": _calls(deltas)},
        "finish_reason": ending,
    }


def _pieces(response: Json) -> list[Json]:
    """From server-sent events, JSON Lines or a list. A line that is no JSON stays text."""
    if not (isinstance(response, str) and _OPENING.match(response)):
        return listed(response)
    lines = (line.strip() for line in response.split("\n"))
    return [decoded(line.removeprefix("data:")) for line in lines if not _FRAMING.match(line)]


def _is_of_another_api(chunk: JsonObject) -> bool:
    """Gemini's, Bedrock's, Anthropic's or OpenAI's Responses."""
    has_key = chunk.keys() & {"candidates", "contentblockdelta"}
    return bool(has_key or _OTHER_EVENTS.match(label(chunk, "type")))


def _is_partial(chunk: JsonObject) -> bool:
    if "choices" in chunk:
        return "delta" in _choice(chunk)
    return "message" in chunk and chunk.get("done") is False


def _choice(chunk: JsonObject) -> JsonObject:
    """The first of several answers. Ollama's chunks have no choices."""
    if "choices" not in chunk:
        return chunk
    return next((each for each in objects(chunk["choices"]) if not each.get("index")), {})


def _joined(pieces: Iterable[Json]) -> Json:
    """Ollama gives a call's arguments at once, as an object."""
    given = [piece for piece in pieces if piece not in (None, "")]
    if all(isinstance(piece, str) for piece in given):
        return "".join(given)
    if len(given) > 1:
        raise InputError("the streamed response has pieces that are not text", "Log it finished.")
    return given[0]


def _calls(deltas: list[JsonObject]) -> list[JsonObject]:
    calls: list[list[JsonObject]] = []
    latest: dict[str, list[JsonObject]] = {}
    for delta in deltas:
        for item in objects(delta.get("tool_calls") or delta.get("function_call")):
            piece, index = item | inner(item, "function"), label(item, "index")
            if index not in latest or _starts_another(piece, latest[index]):
                latest[index] = []
                calls.append(latest[index])
            latest[index].append(piece)
    return [_call(pieces) for pieces in calls]


def _starts_another(piece: JsonObject, earlier: list[JsonObject]) -> bool:
    """Servers omit or repeat the index, and some repeat the id and the name in every piece."""
    if not piece.get("name"):
        return False
    call = _call(earlier)
    differs = any(
        call[key] and piece.get(key) not in (None, "", call[key]) for key in ("id", "name")
    )
    is_finished = isinstance(decoded(call["arguments"]), dict)
    return differs or (is_finished and bool(piece.get("arguments") or not piece.get("id")))


def _call(pieces: list[JsonObject]) -> JsonObject:
    call = {key: next((p[key] for p in pieces if p.get(key)), None) for key in ("id", "name")}
    return call | {"arguments": _joined(piece.get("arguments") for piece in pieces)}
