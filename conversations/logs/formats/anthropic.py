"""Anthropic's Messages API: content blocks, with those of tools that the server runs.

The calls and results that `parts` makes have this shape too, so they are read here again.
"""

from tooljudge.conversations.base.fields import folded, label
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.logs.log import LogFormat
from tooljudge.conversations.logs.parts import called, first, objects, returned


def _part(block: JsonObject) -> list[JsonObject] | None:
    kind = label(block, "type")
    if kind.endswith("tool_use") and "name" in block:
        arguments = first(block, "input", "arguments")
        hosted = kind != "tool_use" or block.get("hosted") is True
        call = called(block.get("id"), block["name"], arguments, hosted=hosted)
        # Inspect keeps the result of a server's tool in the same block.
        if "result" in block:
            result = returned(block.get("id"), block["result"], failed=bool(block.get("error")))
            return [call | {"hosted": True}, result]
        return [call]
    if kind.endswith("tool_result"):
        content, identifier = (
            block.get("content"),
            first(block, "tool_use_id", "tool_call_id", "id"),
        )
        if any(each.get("type") == "text" for each in objects(content)):
            content = [each for each in objects(content) if each.get("type") != "image"]
        failed = block.get("is_error") is True or label(folded(content), "type").endswith("_error")
        return [returned(identifier, content, block.get("name"), failed=failed)]
    return None


FORMAT = LogFormat(part=_part)
