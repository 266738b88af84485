"""tau-bench runs: OpenAI-style messages under `traj`, for a numbered task of a domain."""

import re

from tooljudge.conversations.base.fields import label
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.logs.log import LogFormat, Warn
from tooljudge.conversations.logs.parts import (
    objects,
)

_DOMAIN = re.compile(r"#\s*(\w+) agent policy", re.IGNORECASE)


def _entry(entry: JsonObject, warn: Warn) -> list[JsonObject] | None:
    if entry.get("traj") is None:
        return None
    run = {**entry, "messages": entry["traj"], "traj": None}
    if task := label(entry, "task_id", "id"):
        # Each domain numbers its tasks from 0.
        policy = next((label(each, "content") for each in objects(entry["traj"])), "")
        domain = _DOMAIN.match(policy)
        run["task_id"] = f"{domain[1].lower() if domain else 'task'}-{task}"
    return [run]


FORMAT = LogFormat(_entry)
