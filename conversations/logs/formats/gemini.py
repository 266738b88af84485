"""Google's Gemini API, with keys as its REST interface or its Python client writes them."""

from tooljudge.conversations.base.fields import folded, label, listed
from tooljudge.conversations.base.record import Json, JsonObject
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


def _entry(entry: JsonObject, warn: Warn) -> list[JsonObject] | None:
    # A session of Google's ADK keeps each content in an event.
    events = [each for each in objects(entry.get("events")) if "author" in each]
    if events and "messages" not in entry:
        spoken = [
            each
            for each in events
            if inner(each, "content").get("parts") and not each.get("partial")
        ]
        about = {"events": None, "time": events[0].get("timestamp")}
        return [entry | about | {"contents": [each["content"] for each in spoken]}]
    key = "contents" if "contents" in entry else "history"
    if "messages" in entry or key not in entry:
        return None
    settings = inner(entry, "config") | entry
    system = first(settings, "systeminstruction", "system_instruction", "system")
    # A content without a role, or a bare text, is the user's.
    messages = [
        {"role": "user", "content": each} if isinstance(each, str) else _with_role(folded(each))
        for each in listed(entry[key])
    ]
    rewritten = {"messages": messages, "system": folded(system).get("parts", system)}
    return [
        entry
        | rewritten
        | {"tools": entry.get("tools") or inner(entry, "config").get("tools"), key: None}
    ]


def _with_role(content: JsonObject) -> JsonObject:
    is_users = "parts" in content and not content.get("role")
    return {**content, "role": "user"} if is_users else content


def _answer(response: JsonObject) -> list[Json] | None:
    # ADK's response is a single candidate.
    is_candidate = "parts" in inner(response, "content")
    for candidate in [response] if is_candidate else objects(response.get("candidates")):
        reply = {"role": "model", "parts": [], **inner(candidate, "content")}
        model = first(response, "modelversion", "model_version")
        return [{**reply, "finish_reason": candidate.get("finish_reason"), "model": model}]
    return None


def _part(written: JsonObject) -> list[JsonObject] | None:
    part = {key.replace("_", ""): value for key, value in written.items() if value is not None}
    if call := folded(part.get("functioncall")):
        return [called(call.get("id"), call.get("name"), first(call, "args", "arguments"))]
    if result := folded(part.get("functionresponse")):
        return [returned(result.get("id"), result.get("response"), result.get("name"))]
    if call := folded(part.get("toolcall")):
        name = label(call, "tooltype", "tool_type", "name").lower()
        return [called(call.get("id"), name, call.get("args"), hosted=True)] if name else None
    if result := folded(part.get("toolresponse")):
        return [returned(result.get("id"), result.get("response"))]
    if code := part.get("executablecode"):
        return [called("", "code_execution", code, hosted=True)]
    if outcome := folded(part.get("codeexecutionresult")):
        failed = outcome.get("outcome", "OUTCOME_OK") != "OUTCOME_OK"
        return [returned("", outcome.get("output"), "code_execution", failed=failed)]
    # Bedrock writes a text part in the same way.
    if "text" in part and part.keys() <= {"text", "thought", "thoughtsignature"}:
        return [thought(part["text"]) if part.get("thought") else said(part["text"])]
    return None


FORMAT = LogFormat(_entry, _answer, part=_part)
