"""tau-bench runs: OpenAI-style messages under `traj`, for a numbered task of a domain."""

import re
from collections.abc import Sequence
from dataclasses import replace

from conversations.base.record import JsonObject
from conversations.logs.formats.openai import read_openai
from conversations.logs.record import Log
from conversations.model.scenario import Tool

_DOMAIN = re.compile(r"#\s*(\w+) agent policy", re.IGNORECASE)


def read_tau(record: JsonObject, given_tools: Sequence[Tool] | None) -> Log | None:
    if "traj" not in record:
        return None
    log = read_openai({**record, "messages": record["traj"]}, given_tools)
    if log is None or not log.id or not log.messages:
        return log
    # Each domain numbers its tasks from 0.
    domain = _DOMAIN.match(log.messages[0].content)
    return replace(log, id=f"{domain[1].lower() if domain else 'task'}-{log.id}")
