"""tau-bench runs: OpenAI-style messages under `traj`, for a numbered task of a domain."""

import re
from dataclasses import replace

from conversations.base.record import JsonObject
from conversations.logs.formats.openai import FORMAT as OPENAI
from conversations.logs.log import Log, LogFormat, Tools

_DOMAIN = re.compile(r"#\s*(\w+) agent policy", re.IGNORECASE)


def _read(entry: JsonObject, given_tools: Tools) -> Log | None:
    if "traj" not in entry:
        return None
    log = OPENAI.read({**entry, "messages": entry["traj"]}, given_tools)
    if log is None or not log.id or not log.messages:
        return log
    # Each domain numbers its tasks from 0.
    domain = _DOMAIN.match(log.messages[0].content)
    return replace(log, id=f"{domain[1].lower() if domain else 'task'}-{log.id}")


FORMAT = LogFormat(_read)
