"""tau2-bench's results: simulations, in which the user may call tools too."""

from collections.abc import Iterator

from tooljudge.conversations.base.fields import folded, label
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.logs.log import LogFormat, Warn
from tooljudge.conversations.logs.parts import (
    inner,
    objects,
)


def _agents_messages(written: Json) -> Iterator[JsonObject]:
    """The agent sees neither the user's own calls nor their results."""
    for message in objects(written):
        for each in objects(message.get("tool_messages")) or [message]:
            is_users_call = each.get("role") == "user" and each.get("tool_calls")
            if is_users_call and each.get("content"):
                yield {**each, "tool_calls": None}
            elif not is_users_call and each.get("requestor") != "user":
                yield each


def _entry(entry: JsonObject, warn: Warn) -> list[JsonObject] | None:
    if "reward_info" in entry and "messages" in entry:
        entry = {"simulations": [entry]}
    if not isinstance(entry.get("simulations"), list):
        return None
    environment = inner(entry, "info", "environment_info")
    shared = {
        "model": label(inner(entry, "info", "agent_info"), "llm") or entry.get("model"),
        "domain": environment.get("domain_name"),
        "system": environment.get("policy"),
        "tools": entry.get("tools") or _tools(environment.get("tool_defs")),
    }
    return [
        shared
        | {key: value for key, value in run.items() if key != "reward_info"}
        | {"reward": inner(run, "reward_info").get("reward", run.get("reward"))}
        | ({"messages": list(_agents_messages(run["messages"]))} if "messages" in run else {})
        for run in objects(entry["simulations"])
    ]


def _tools(signatures: Json) -> Json:
    return [
        {"name": each.get("name"), "description": each.get("doc"), "parameters": each.get("params")}
        for each in objects(list(folded(signatures).values()))
    ] or None


FORMAT = LogFormat(_entry)
