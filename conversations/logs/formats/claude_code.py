"""Claude Code's session files: an event a line, and a line for each block of a reply."""

from collections import defaultdict

from tooljudge.conversations.base.fields import label, listed
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.logs.log import LogFormat, Warn
from tooljudge.conversations.logs.parts import (
    inner,
    objects,
)


def _is_event(line: JsonObject) -> bool:
    is_of_session = "type" in line and bool(line.keys() & {"sessionid", "session_id"})
    is_other = line.get("type") in ("summary", "file-history-snapshot")
    return (is_of_session or is_other) and not line.keys() & {"messages", "request", "input"}


def _entry(entry: JsonObject, warn: Warn) -> list[JsonObject] | None:
    lines = objects(entry.get("messages"))
    if not any(_is_event(line) and "message" in line for line in lines):
        return None
    threads: dict[tuple[str, str], list[JsonObject]] = defaultdict(list)
    replies: dict[str, JsonObject] = {}
    seen = set()
    roots: dict[str, str] = {}
    began: dict[tuple[str, str], Json] = {}
    for line in lines:
        message, uuid = inner(line, "message"), label(line, "uuid")
        # Before subagents had ids, only the chain of parents told them apart.
        if line.get("issidechain"):
            parent = label(line, "parentuuid", "logicalparentuuid")
            roots[uuid] = (roots.get(parent, uuid) if "parentuuid" in line else "") or "agent"
        # The client writes its own error notices as replies of a model "<synthetic>".
        is_message = {"role", "content"} <= message.keys()
        if not is_message or message.get("model") == "<synthetic>" or uuid in seen:
            continue
        seen |= {uuid} - {""}
        if line.get("ismeta"):
            message["role"] = "system"
        if label(message, "role").lower() == "assistant" and (identifier := label(message, "id")):
            message["content"] = list(listed(message.get("content")))
            if (reply := replies.setdefault(identifier, message)) is not message:
                reply["content"] += message["content"]
                reply["stop_reason"] = message.get("stop_reason")
                continue
        # A subagent has a conversation of its own.
        agent = label(line, "agentid") or roots[uuid] if line.get("issidechain") else ""
        session = label(line, "sessionid", "session_id")
        thread = (session, agent or label(line, "parent_tool_use_id"))
        threads[thread].append(message)
        began.setdefault(thread, line.get("timestamp"))
    return [
        {"id": "-".join(filter(None, thread)), "time": began[thread], "messages": messages}
        for thread, messages in threads.items()
    ]


FORMAT = LogFormat(_entry, is_event=_is_event)
