"""Calls and results as text."""

import re
from collections.abc import Sequence

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.record import Json
from tooljudge.conversations.model.message import Call, ToolResult
from tooljudge.conversations.model.transcript import Protocol

_BACKTICKS = re.compile("`{3,}")


def _fenced(tag: str, value: Json) -> str:
    """JSON escapes keep a value from closing its fence."""
    body = _BACKTICKS.sub(lambda run: r"\u0060" * len(run[0]), jsontext.dumps(value))
    return f"```{tag}\n{body}\n```"


def render_calls(calls: Sequence[Call], protocol: Protocol) -> str:
    """As the protocol asks. Native calls are not text, so they get the common Hermes tags."""
    if protocol == "prompted":
        blocks = (
            {"id": call.id or f"call_{number}", "function": call.name, "parameters": call.arguments}
            for number, call in enumerate(calls, 1)
        )
        return "\n".join(_fenced("function_call", block) for block in blocks)
    if protocol == "react":
        return "\n".join(
            f"Action: {call.name}\nAction Input: {jsontext.dumps(call.arguments)}" for call in calls
        )
    objects = [{"name": call.name, "arguments": call.arguments} for call in calls]
    if protocol == "json_list":
        return jsontext.dumps(objects)
    return "\n".join(f"<tool_call>\n{jsontext.dumps(item)}\n</tool_call>" for item in objects)


def render_results(results: Sequence[ToolResult]) -> str:
    blocks = (
        {"id": result.call_id, "error" if result.error else "result": result.value}
        for result in results
    )
    return "\n".join(_fenced("function_output", block) for block in blocks)
