"""What a span's attributes say, under each convention for naming them.

They are OpenTelemetry's GenAI conventions old and new, OpenLLMetry's, OpenInference's, Logfire's,
MLflow's, and those of Google's ADK and Vercel's AI SDK.
"""

import re
from collections import defaultdict

from tooljudge.conversations.base.fields import folded, label, listed
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.logs.formats.payloads import request_of
from tooljudge.conversations.logs.log import Execution
from tooljudge.conversations.logs.parts import decoded, first, inner, objects

_KINDS = (
    *("openinference.span.kind", "gen_ai.operation.name", "traceloop.span.kind"),
    *("mlflow.spanType", "langfuse.observation.type", "ai.operationId", "llm.request.type"),
)
_TOOL_KINDS = ("tool", "execute_tool", "ai.toolcall")
AGENT_KINDS = (
    *("invoke_agent", "invoke_workflow", "agent", "chain", "workflow", "task", "prompt"),
    *("unknown", "retriever"),
)
"""Those of spans that may repeat messages, but make no request themselves."""
_MODEL_KINDS = ("llm", "chat_model", "generation")
_MODELS = (
    *("gen_ai.request.model", "gen_ai.response.model", "llm.model_name", "ai.model.id"),
    *("mlflow.llm.model", "langfuse.observation.model.name"),
)
_INPUTS = ("input.value", "mlflow.spanInputs", "langfuse.observation.input")
_OUTPUTS = ("output.value", "mlflow.spanOutputs", "langfuse.observation.output")
_TOOL_NAMES = ("gen_ai.tool.name", "tool.name", "ai.toolCall.name")
_TOOL_INPUTS = (
    *("gen_ai.tool.call.arguments", "gen_ai.tool.args", "tool_arguments", "ai.toolCall.args"),
    *("gcp.vertex.agent.tool_call_args", "traceloop.entity.input", *_INPUTS),
)
_TOOL_OUTPUTS = (
    *("gen_ai.tool.call.result", "gen_ai.output", "tool_response", "ai.toolCall.result"),
    *("gcp.vertex.agent.tool_response", "traceloop.entity.output", *_OUTPUTS),
)
_OWN_NAME = re.compile(r"\A(?:message|message_content|tool_call|tool)\.(?:function\.)?")
_MESSAGE_EVENT = re.compile(r"gen_ai\.(system|user|assistant|tool)\.message")


def _text(attributes: JsonObject, *keys: str) -> str:
    """MLflow writes every value as JSON."""
    return label(attributes, *keys).strip('"')


def kind_of(attributes: JsonObject) -> str:
    return _text(attributes, *_KINDS).lower()


def execution_of(attributes: JsonObject, name: str, failed: bool) -> Execution | None:
    kind, tool = (
        kind_of(attributes),
        _text(attributes, *_TOOL_NAMES),
    )
    # These sum up the calls of one reply, or show what a call led to.
    is_extra = "(merged" in (tool or name) or (not tool and name.startswith("handoff"))
    if is_extra or not (kind in _TOOL_KINDS or (tool and not kind)):
        return None
    return Execution(
        tool or label(attributes, "traceloop.entity.name") or name,
        label(attributes, "gen_ai.tool.call.id", "tool.id", "ai.toolCall.id"),
        decoded(first(attributes, *_TOOL_INPUTS)),
        decoded(first(attributes, *_TOOL_OUTPUTS)),
        failed,
    )


def _unflattened(attributes: JsonObject, prefix: str) -> list[JsonObject]:
    """OpenLLMetry and OpenInference write a list as `prefix.0.key`, `prefix.1.key` and so on."""
    items: dict[int, JsonObject] = defaultdict(dict)
    for key, value in attributes.items():
        if key.startswith(f"{prefix}."):
            number, _, rest = key[len(prefix) + 1 :].partition(".")
            if number.isdecimal():
                items[int(number)][_OWN_NAME.sub("", rest)] = value
    return [items[number] for number in sorted(items)]


def _numbered(attributes: JsonObject, *prefixes: str) -> list[JsonObject]:
    messages = []
    for fields in next(filter(None, (_unflattened(attributes, each) for each in prefixes)), []):
        calls = _unflattened(fields, "tool_calls")
        if name := first(fields, "function_call.name", "function_call_name"):
            arguments = first(fields, "function_call.arguments", "function_call_arguments_json")
            calls = calls or [{"name": name, "arguments": arguments}]
        # OpenInference leaves out arguments that are empty.
        calls = [call | {"arguments": call.get("arguments") or {}} for call in calls]
        parts = [{"type": "text", **part} for part in _unflattened(fields, "contents")]
        message = {"role": "assistant", "content": parts, **fields, "tool_calls": calls}
        messages.append(message | {"content": _blocks(message["content"])})
    return messages


def _blocks(content: Json) -> Json:
    """An attribute holds only text, so a list of parts is written out as JSON."""
    value = decoded(content)
    parts = objects(value) if isinstance(value, list) else []
    kinds = {label(part, "type") or next(iter(part), "") for part in parts}
    known = {
        "text",
        "input_text",
        "output_text",
        "tool_use",
        "tool_result",
        "tooluse",
        "toolresult",
    }
    return value if kinds & known else content


def _from_events(events: list[JsonObject]) -> tuple[list[JsonObject], list[JsonObject]]:
    """The older conventions give each message an event, and the reply one named `choice`."""
    messages, replies = [], []
    for event in events:
        name = label(event, "event.name")
        role = _MESSAGE_EVENT.fullmatch(name)
        if not role and name != "gen_ai.choice":
            continue
        body = folded(decoded(event.get("gen_ai.event.content"))) or event
        said = decoded(body.get("message"))
        fields = folded(said) or (body if said is None else {"content": body["message"]})
        # ADK keeps a whole message of Gemini's as the content.
        content = inner(fields, "content").get("parts") or _blocks(fields.get("content"))
        message = {"content": content, "tool_calls": decoded(fields.get("tool_calls"))}
        if role:
            messages.append(message | {"role": role[1], "tool_call_id": fields.get("id")})
        else:
            replies.append(
                message | {"role": "assistant", "finish_reason": body.get("finish_reason")}
            )
    return messages, replies


def tools_of(attributes: JsonObject) -> Json:
    settings = folded(decoded(attributes.get("model_request_parameters")))
    return (
        first(attributes, "gen_ai.tool.definitions", "ai.prompt.tools", "mlflow.chat.tools")
        or _unflattened(attributes, "llm.request.functions")
        or [each.get("json_schema") for each in _unflattened(attributes, "llm.tools")]
        or folded(decoded(attributes.get("llm.invocation_parameters"))).get("tools")
        or listed(settings.get("function_tools")) + listed(settings.get("output_tools"))
    )


def _vercel_reply(attributes: JsonObject) -> JsonObject | None:
    text = first(attributes, "ai.response.text", "ai.response.object", "ai.result.text")
    calls = decoded(first(attributes, "ai.response.toolCalls", "ai.result.toolCalls"))
    return {"role": "assistant", "content": text, "tool_calls": calls} if text or calls else None


def forms_of(attributes: JsonObject, events: list[JsonObject]) -> list[JsonObject]:
    """The span's request to a model, in each form that the span holds it."""
    kind = kind_of(attributes)
    if kind in _TOOL_KINDS or "embed" in kind:
        return []
    asked, replied = _from_events(events or objects(decoded(attributes.get("events"))))
    given = (
        first(attributes, "gen_ai.input.messages", "ai.prompt.messages", "gen_ai.prompt")
        or _numbered(attributes, "gen_ai.prompt", "llm.input_messages")
        or asked
    )
    output = (
        first(attributes, "gen_ai.output.messages", "gen_ai.completion", "gen_ai.output")
        or _numbered(attributes, "gen_ai.completion", "llm.output_messages")
        or replied
        or _vercel_reply(attributes)
    )
    adk = [attributes.get(f"gcp.vertex.agent.llm_{key}") for key in ("request", "response")]
    exchanges = [(given, output), (adk[0], adk[1])]
    if output and not given:
        exchanges[0] = (first(attributes, *_INPUTS), output)
    elif kind in _MODEL_KINDS and not output:
        exchanges.append((given or first(attributes, *_INPUTS), first(attributes, *_OUTPUTS)))
    known = {
        "model": _text(attributes, *_MODELS),
        "tools": tools_of(attributes),
        "system": decoded(attributes.get("gen_ai.system_instructions")),
    }
    return list(filter(None, (request_of(*exchange, **known) for exchange in exchanges)))


def details_in(attributes: JsonObject) -> JsonObject:
    return {
        "session_id": _text(attributes, "session.id", "gen_ai.conversation.id"),
        "user_id": _text(attributes, "user.id", "enduser.id"),
        "tags": first(attributes, "tag.tags", "langfuse.trace.tags", "logfire.tags"),
        "metadata": attributes.get("metadata"),
    }
