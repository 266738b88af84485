"""One record of a log, as the conversations in it."""

from collections.abc import Iterator
from dataclasses import replace

from pydantic import ValidationError

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.fields import folded, label, listed
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.logs.details import NO_DETAILS, Details, details_of
from tooljudge.conversations.logs.dialogue import chat_log
from tooljudge.conversations.logs.exported import exported_log
from tooljudge.conversations.logs.formats import FORMATS
from tooljudge.conversations.logs.formats.responses import TOOL_LISTINGS
from tooljudge.conversations.logs.log import Log, Tools, Warn
from tooljudge.conversations.logs.messages import message_fields, unread_calls
from tooljudge.conversations.logs.parts import decoded, first, objects
from tooljudge.conversations.logs.spans import rebuilt
from tooljudge.conversations.logs.streams import assembled
from tooljudge.conversations.model.transcript import Fault

_EXPECT_UNUSED = (
    "An `expect` in a log is not scored. Write it in a suite, and name that with --suite."
)
_CALLING_ENDS = ("tool_calls", "tool_call", "tool_use", "function_call")
_MOST_WRAPPINGS = 12
_READ_KEYS = {"messages", "response", "system", "function_call"}


def conversations_in(
    fields: JsonObject,
    tools: Tools,
    warned: tuple[str, ...] = (),
    depth: int = 0,
    outer: Details = NO_DETAILS,
) -> Iterator[Log | InputError]:
    """An error stands in place of each that cannot be read."""
    warnings = list(warned)
    try:
        if depth > _MOST_WRAPPINGS:
            raise ValueError(f"records are wrapped more than {_MOST_WRAPPINGS} levels deep")
        details = details_of(fields, warnings.append).within(outer)
        traced = (each.spans(fields) for each in FORMATS if each.spans and not depth)
        if (spans := next((each for each in traced if each is not None), None)) is not None:
            yield from rebuilt(spans, lambda request: _request(request, tools, warnings, details))
            return
        rewritings = (each.entry(fields, warnings.append) for each in FORMATS if each.entry)
        held = next((found for found in rewritings if found is not None), None)
        if held is None:
            log = _log(jsontext.storable(fields), tools, warnings.append)
            yield replace(log, details=details, warnings=tuple(dict.fromkeys(warnings)))
    except ValidationError as error:
        problem = error.errors()[0]
        field = ".".join(map(str, problem["loc"])) or "call"
        yield InputError(f"a message's {field} is not valid: {problem['msg']}", "Mend it.")
    except (ValueError, RecursionError) as error:
        cause = "the JSON is nested too deeply" if isinstance(error, RecursionError) else str(error)
        yield InputError(cause, "Mend or remove the record.")
    except InputError as error:
        yield error
    else:
        for index, each in enumerate(held or ()):
            yield from conversations_in(
                each, tools, () if index else tuple(warnings), depth + 1, details
            )


def _request(
    fields: JsonObject, tools: Tools, warned: list[str], outer: Details
) -> Log | InputError:
    found = conversations_in(fields, tools, tuple(warned), 1, outer)
    return next(found, InputError("the request holds no message", "Remove it."))


def _log(fields: JsonObject, tools: Tools, warn: Warn) -> Log:
    if "messages" not in fields:
        raise InputError(
            "this is not a conversation",
            "Give a list of messages, or an object with `messages`, `request` or `traj`. "
            "docs/logs.md lists the other formats.",
        )
    written = decoded(fields["messages"])
    holders = [fields, *(item for value in fields.values() for item in objects(value))]
    if any(key.startswith("expect") for holder in holders for key in holder):
        warn(_EXPECT_UNUSED)
    if log := exported_log(fields, tools):
        return log
    response = decoded(fields.get("response"))
    # Beside a finished conversation, a text only repeats its last reply.
    is_finished = label(folded(listed(written)[-1] if written else None), "role") == "assistant"
    is_repeat = is_finished and isinstance(response, str) and not fields.get("is_request")
    response = None if is_repeat else assembled(response)
    answer = _answer(response)
    if response and not answer and fields.get("is_request"):
        raise InputError("the response holds no message", "Leave failed requests out of the log.")
    messages = message_fields(written + answer if isinstance(written, list) else written, warn)
    if fields.get("system") and not any(each["role"] == "system" for each in messages[:1]):
        messages[:0] = message_fields([{"role": "system", "content": fields["system"]}], warn)
    definitions = _with_discovered(first(fields, "tools", "functions"), [*listed(written), *answer])
    log = chat_log(messages, definitions, tools)
    if any(map(_lost_its_calls, messages)) and not any(each.unreadable for each in log.messages):
        warn("A reply ends as one with calls does, but none was found in it.")
    replied = bool(answer and log.messages) and log.messages[-1].role == "assistant"
    made = log.messages[-1].calls if replied else ()
    lists_tools = definitions and (answer or fields.get("is_request"))
    # Keys are judged by name and not by content, because some hold the expected calls.
    others = {key: [True] for key, value in fields.items() if value and type(value) in (list, dict)}
    for key in unread_calls(others, _READ_KEYS, set()):
        warn(f"A record's `{key[:40]}` may hold calls in an unknown form, and was left out.")
    models = (label(each, "model") for each in messages if each["role"] == "assistant")
    task = label(fields, "scenario", "task_id")
    awaits_reply = bool(messages) and messages[-1]["role"] != "assistant"
    failure = label(fields, "outage")
    return replace(
        log,
        model=label(fields, "model")
        or label(folded(response), "model")
        or next(filter(None, models), ""),
        id=task or label(fields, "id", "custom_id", "conversation_id"),
        suite=label(fields, "domain"),
        is_request=bool(answer or fields.get("is_request") or (awaits_reply and not task)),
        replied=replied,
        witnessed=frozenset(call.name for call in made) if lists_tools else None,
        fault=Fault(owner="server", detail=failure[:300]) if failure else None,
    )


def _with_discovered(definitions: Json, items: list[Json]) -> Json:
    """An MCP server's tools, and those that a search finds, are listed among the messages."""
    listings = (each for each in objects(items) if label(each, "type") in TOOL_LISTINGS)
    found = [tool for each in listings for tool in objects(each.get("tools"))]
    return [*listed(decoded(definitions)), *found] if definitions and found else definitions


def _lost_its_calls(message: JsonObject) -> bool:
    ending = label(message, "finish_reason", "stop_reason").lower().replace("-", "_")
    return ending in _CALLING_ENDS and not message.get("tool_calls")


def _answer(response: Json) -> list[Json]:
    """The messages in a response, in any format."""
    if isinstance(response, str):
        is_stream = response.lstrip().startswith(("data:", "event:"))
        return [{"role": "assistant", "content": response}] if response and not is_stream else []
    if isinstance(response, list):
        return [one for item in response for one in _answer(item) or listed(item)]
    fields = folded(response)
    answers = (each.answer(fields) for each in FORMATS if each.answer)
    return next(filter(None, answers), [])
