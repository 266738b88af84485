"""OpenAI's Responses API, whose items the Agents SDK and Codex also keep."""

from tooljudge.conversations.base.fields import folded, label, listed
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.logs.formats.openai import exchange
from tooljudge.conversations.logs.log import LogFormat, Warn
from tooljudge.conversations.logs.parts import (
    called,
    first,
    inner,
    objects,
    returned,
    said,
    thought,
)

TOOL_LISTINGS = ("mcp_list_tools", "tool_search_output")
_ITEM_ENDINGS = ("_call", "_call_output", "tool_search_output")
_BOOKKEEPING = (
    *("mcp_list_tools", "mcp_approval_request", "mcp_approval_response", "item_reference"),
    *("compaction", "compaction_summary", "ghost_snapshot"),
)


def input_items(written: Json) -> list[Json]:
    """A bare text is the user's."""
    return [{"role": "user", "content": written}] if isinstance(written, str) else listed(written)


def chained(records: list[JsonObject]) -> dict[int, JsonObject]:
    """By index, with each chain of `previous_response_id` as one record in place of its last."""
    whole = dict(enumerate(records))
    chains: dict[str, tuple[int, list[Json], int]] = {}
    for index, record in enumerate(records):
        request, response = exchange(record) or (record, record)
        if "input" not in request:
            continue
        items: list[Json] = []
        if earlier := chains.get(label(request, "previous_response_id")):
            place, items, length = earlier
            # Only a second continuation of one response needs a copy.
            items = items[:length] if whole.pop(place, None) is None else items
        items += input_items(request["input"]) + listed(folded(response).get("output"))
        if earlier:
            kept = ("model", "tools", "metadata", "tags", "label", "reward", "timestamp")
            rest = {key: request.get(key) for key in kept}
            whole[index] = {**rest, "system": request.get("instructions"), "messages": items}
        if identifier := label(folded(response), "id"):
            chains[identifier] = (index, items, len(items))
    return whole


def _entry(entry: JsonObject, warn: Warn) -> list[JsonObject] | None:
    lines = objects(entry.get("messages"))
    if any(map(_is_rollout, lines[:2])):
        items = [
            line["payload"]
            for line in lines
            if line.get("type") == "response_item" and "payload" in line
        ]
        models = (label(inner(line, "payload"), "model") for line in lines)
        about = {
            "logged_id": inner(lines[0], "payload").get("id"),
            "time": lines[0].get("timestamp"),
        }
        return [{"messages": items, "model": next(filter(None, models), ""), **about}]
    if "messages" in entry or not isinstance(entry.get("input"), str | list):
        return None
    if entry.get("previous_response_id"):
        warn("A request continues a response that the file lacks, so its history is missing.")
    response = entry.get("response") or entry.get("output")
    rewritten = {
        "messages": input_items(entry["input"]),
        "system": first(entry, "instructions", "system"),
    }
    return [entry | rewritten | {"response": response}]


def _answer(response: JsonObject) -> list[Json] | None:
    if isinstance(response.get("output"), list):
        return list(response["output"])
    return [response] if _is_item(response) else None


def _is_item(item: JsonObject) -> bool:
    kind = label(item, "type")
    return "role" not in item and (kind == "reasoning" or kind.endswith(_ITEM_ENDINGS))


def _is_rollout(line: JsonObject) -> bool:
    return "payload" in line and line.get("type") in ("session_meta", "response_item")


def _is_early_rollout(line: JsonObject) -> bool:
    """Codex's first sessions have these lines among bare items."""
    is_header = {"id", "timestamp"} <= line.keys() <= {"id", "timestamp", "instructions", "git"}
    return is_header or line.get("record_type") == "state"


def _parts(item: JsonObject) -> list[JsonObject]:
    kind, identifier = label(item, "type"), first(item, "call_id", "id")
    if kind == "reasoning":
        texts = objects(item.get("content")) or objects(item.get("summary"))
        return [thought(each.get("text")) for each in texts]
    if kind.endswith("_output"):
        return [returned(identifier, _output(first(item, "output", "tools")))]
    if kind == "function_call":
        return [called(identifier, item.get("name"), item.get("arguments"))]
    if kind == "custom_tool_call":
        return [called(identifier, item.get("name"), {"input": item.get("input")})]
    given = {key: item[key] for key in ("code", "queries", "operation") if key in item}
    name = label(item, "name") or kind.removesuffix("_call")
    parts = [called(identifier, name, first(item, "arguments", "action") or given, hosted=True)]
    # The server runs those without a `call_id`, and no item of their own answers them.
    if not item.get("call_id"):
        outcome = first(item, "error", "output", "outputs", "results", "status")
        failed = bool(item.get("error")) or item.get("status") == "failed"
        parts.append(returned(identifier, outcome, failed=failed))
    return parts


def _output(output: Json) -> Json:
    texts = [
        each["text"]
        for each in objects(output)
        if each.get("type") == "input_text" and "text" in each
    ]
    return list(map(said, texts)) or output


def as_messages(item: JsonObject) -> list[JsonObject] | None:
    kind = label(item, "type")
    if kind == "message" and item.get("role") == "assistant":
        return [{**item, "continues": True}]
    if kind in _BOOKKEEPING or _is_early_rollout(item):
        return []
    if not _is_item(item):
        return None
    parts = _parts(item)
    role = "tool" if kind.endswith("_output") else "assistant"
    return [{"role": role, "content": parts, "continues": True}] if parts else []


FORMAT = LogFormat(
    _entry,
    _answer,
    as_messages,
    is_event=lambda line: _is_item(line) or _is_rollout(line) or _is_early_rollout(line),
)
