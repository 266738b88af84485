"""Results in `<tool_response>` tags, as Hermes and Qwen write them. `prompts` reads the tools."""

import re

from tooljudge.conversations.base.fields import folded, label
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.logs.log import LogFormat
from tooljudge.conversations.logs.parts import (
    decoded,
    returned,
)

_RESPONSE = re.compile(
    r"<tool_response>(.*?)(?:</tool_response>(?=\s*+(?:<tool_response>|\Z))|\Z)", re.DOTALL
)


def tagged_results(fields: JsonObject) -> list[JsonObject] | None:
    text = fields.get("content")
    is_tagged = isinstance(text, str) and text.lstrip().startswith("<tool_response>")
    if not is_tagged or label(fields, "role").lower() not in ("tool", "user", "human"):
        return None
    results = []
    for written in _RESPONSE.findall(str(text)):
        value = decoded(written.strip())
        body = folded(value)
        if "content" in body and body.keys() <= {"name", "content", "tool_call_id"}:
            results.append(returned(body.get("tool_call_id"), body["content"], body.get("name")))
        else:
            results.append(returned(fields.get("tool_call_id"), value))
    return [{"role": "tool", "content": results}]


FORMAT = LogFormat(message=tagged_results)
