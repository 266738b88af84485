"""Ollama's own chat route: the only one that takes a context and can refuse to cut."""

import re
import time
from typing import Literal

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.message import Usage
from tooljudge.runner.endpoints.adapting import Adapter
from tooljudge.runner.endpoints.backends.completions import (
    LIKELIEST,
    count_in,
    is_the_models,
    object_in,
    objects_in,
    reply_of,
    text_in,
)
from tooljudge.runner.endpoints.backends.ollama_memory import MemoryWatch
from tooljudge.runner.endpoints.backends.transport import Transport
from tooljudge.runner.endpoints.base import ContextExceeded, ModelInfo, Refused, Reply, Request
from tooljudge.runner.endpoints.rejections import rejected_call
from tooljudge.runner.endpoints.truncation import characters_in, refuse_if_full

SMALLEST_CONTEXT = 4096
CONTEXT_STEP = 2048
# This overestimates the tokens, since Ollama before 0.12 always truncates a long prompt.
CHARACTERS_A_TOKEN = 3
USUAL_REPLY = 2048
# The built-in renderers that read `think` as on or off, as of Ollama 0.33.
_SWITCH_RENDERERS = re.compile(
    r"qwen3-|qwen3\.5|ornith|cogito|deepseek3|olmo3|nemotron-3-nano|gemma4|glm-4|glm-ocr|lfm2"
    r"|laguna|poolside-v1|cohere"
)
_XML_PARSERS = ("qwen3-coder", "qwen3.5", "nemotron-3-nano")
OWN_FIELDS = {"options", "keep_alive", "logprobs", "top_logprobs"}
"""The further fields that its chat route reads."""


class OllamaChat:
    """One model on Ollama. A new context reloads it, so the context changes only when it must."""

    def __init__(self, name: str, transport: Transport) -> None:
        self._name = name
        self._transport = transport
        self._shown: JsonObject = {}
        self._reserved = 0
        self._loaded_context: int | None = None
        self._memory = MemoryWatch(name, transport)
        self._adapter = Adapter(transport.settings.extra_body)

    def reserve(self, tokens: int) -> None:
        self._reserved = max(self._reserved, tokens)

    async def enrich(self, info: ModelInfo) -> ModelInfo | None:
        """None for a model that cannot chat."""
        await self._show()
        capabilities = self._shown.get("capabilities")
        if isinstance(capabilities, list) and "completion" not in capabilities:
            return None
        return self._memory.added_to(info, object_in(self._shown, "model_info")).replace(
            context=self._context(),
            max_context=self._max_context(),
            tools="tools" in capabilities if isinstance(capabilities, list) else None,
            thinking=self.thinking,
            template=text_in(self._shown, "template") or "",
        )

    async def note_memory(self) -> None:
        await self._memory.look(self._context())

    @property
    def thinking(self) -> Literal["none", "switch", "levels"] | None:
        shown = self._shown
        if not isinstance(shown.get("capabilities"), list):
            return None
        if "thinking" not in shown["capabilities"]:
            return "none"
        is_gpt_oss = object_in(shown, "model_info").get("general.architecture") == "gptoss"
        renderer = self._built_in("renderer")
        has_levels = re.search("ThinkLevel|reasoning_effort", str(shown["template"])) or (
            renderer and not _SWITCH_RENDERERS.match(renderer)
        )
        return "levels" if is_gpt_oss or has_levels else "switch"

    def _built_in(self, part: str) -> str:
        """The name of the renderer or parser that takes the place of a template, if any."""
        named = re.search(rf"^{part.upper()} (\S+)", str(self._shown.get("modelfile")), re.M)
        return text_in(self._shown, part) or (named[1] if named else "")

    async def chat(self, request: Request) -> Reply:
        await self._show()
        characters = characters_in(request.messages) + len(str(request.tools or ""))
        prompt = characters // CHARACTERS_A_TOKEN
        needed = prompt + request.sampling.max_tokens
        if self._loaded_context is None or prompt > self._loaded_context:
            # Few thoughts use their whole limit, and room for it could push the model off the GPU.
            usual = prompt + min(request.sampling.max_tokens, USUAL_REPLY)
            likely = max(usual, self._reserved) if self._reserved else needed
            self._loaded_context = self._fitting(max(likely, self._context()))
        while True:
            context = self._loaded_context
            try:
                body = _chat_body(self._name, request, context)
                return await self._adapter.send(body, request, self._send)
            except ContextExceeded:
                larger = self._fitting(max(context * 2, needed, self._reserved))
                if larger <= context or (not self._max_context() and context > needed * 8):
                    raise self._too_long(context) from None
                self._loaded_context = max(self._loaded_context, larger)

    async def _show(self) -> None:
        if not self._shown:
            path = f"{self._transport.root}/api/show"
            response = await self._transport.look(path, {"model": self._name})
            if response.status not in (0, 429, 502, 503):
                kept = (
                    "capabilities",
                    "model_info",
                    "parameters",
                    "template",
                    "modelfile",
                    "renderer",
                    "parser",
                )
                self._shown = {key: response.fields.get(key) for key in kept}

    def _max_context(self) -> int | None:
        facts = object_in(self._shown, "model_info")
        named = count_in(facts, f"{facts.get('general.architecture')}.context_length")
        others = (count_in(facts, key) for key in facts if key.endswith(".context_length"))
        return named or next(others, None)

    def _context(self) -> int:
        return self._loaded_context or self._fitting(self._reserved)

    def _fitting(self, tokens: int) -> int:
        own = re.search(r"^num_ctx\s+(\d+)", text_in(self._shown, "parameters") or "", re.M)
        context = self._transport.settings.context or max(
            -(-tokens // CONTEXT_STEP) * CONTEXT_STEP, int(own[1]) if own else 0, SMALLEST_CONTEXT
        )
        return min(context, self._max_context() or context)

    def _too_long(self, context: int) -> ContextExceeded:
        problem = f"The conversation does not fit in {self._name}'s context of {context} tokens"
        if self._transport.settings.context and context != self._max_context():
            return ContextExceeded(f"{problem}. Raise the endpoint's `context`, or leave it out")
        return ContextExceeded(f"{problem}, its maximum. Use a model with a longer context")

    async def _send(self, body: JsonObject, request: Request) -> Reply:
        started = time.perf_counter()
        response = await self._transport.send(f"{self._transport.root}/api/chat", body)
        message = object_in(response.fields, "message")
        ending = text_in(response.fields, "done_reason") or ""
        if response.fields.get("error") or not is_the_models(message, ending):
            if rejected := rejected_call(response.status, response.body):
                return rejected
            # This is all that they say of a call with nothing between its tags.
            if response.body == {"error": "EOF"} and self._built_in("parser") in _XML_PARSERS:
                return Reply(message={"role": "assistant", "content": ""}, rejected="EOF")
            raise self._transport.fault(response)
        if response.fields.get("done") is False:
            # Ollama does this when it stops a model that repeats one token.
            response.fields["done_reason"] = "length"
        reply = _read_chat(response.fields, request, time.perf_counter() - started)
        refuse_if_full(reply, request, body["options"]["num_ctx"])
        return reply


def _chat_body(model: str, request: Request, context: int) -> JsonObject:
    sampling = request.sampling
    options = sampling.model_dump(exclude={"max_tokens", "think"}, exclude_none=True)
    body: JsonObject = {
        "model": model,
        "messages": _history(request.messages),
        "options": {"num_ctx": context, "num_predict": sampling.max_tokens, **options},
        "stream": False,
        "truncate": False,
        "shift": False,
    }
    if request.tools:
        body |= {"tools": request.tools, "logprobs": True}
    if request.logprobs:
        body |= LIKELIEST
    if sampling.think:
        body["think"] = {"on": True, "off": False}.get(sampling.think, sampling.think)
    if request.response_format:
        body["format"] = object_in(request.response_format, "json_schema").get("schema", "json")
    return body


def _history(messages: list[JsonObject]) -> list[JsonObject]:
    """Ollama wants arguments as objects, and names the tool on each result."""
    names: dict[Json, Json] = {}
    history = []
    for message in messages:
        sent = {"role": message["role"], "content": message.get("content") or ""}
        if calls := objects_in(message, "tool_calls"):
            names.update({call.get("id"): call["function"]["name"] for call in calls})
            sent["tool_calls"] = [_with_parsed_arguments(call) for call in calls]
        if message["role"] == "tool":
            call_id = sent["tool_call_id"] = message.get("tool_call_id", "")
            sent["tool_name"] = message.get("name") or names.get(call_id, "")
        if thinking := message.get("reasoning") or message.get("reasoning_content"):
            sent["thinking"] = thinking
        history.append(sent)
    return history


def _with_parsed_arguments(call: JsonObject) -> JsonObject:
    arguments = call["function"].get("arguments") or {}
    try:
        parsed = jsontext.loads(arguments) if isinstance(arguments, str) else arguments
    except ValueError:
        raise Refused("Ollama takes no call with broken arguments in a history") from None
    return {**call, "function": {**call["function"], "arguments": parsed}}


def _read_chat(body: JsonObject, request: Request, waited: float) -> Reply:
    received = body["message"]
    message: JsonObject = {"role": "assistant", "content": received.get("content", "")}
    if thinking := received.get("thinking"):
        message["reasoning"] = thinking
    if calls := objects_in(received, "tool_calls"):
        message["tool_calls"] = [_as_openai_call(call) for call in calls]
    # total_duration would include loading the model, and waiting behind other clients.
    working = sum(count_in(body, key) or 0 for key in ("prompt_eval_duration", "eval_duration"))
    usage = Usage(
        prompt_tokens=count_in(body, "prompt_eval_count"),
        completion_tokens=count_in(body, "eval_count"),
        seconds=round(working / 1e9 or waited, 4),
        writing_seconds=round((count_in(body, "eval_duration") or 0) / 1e9, 4) or None,
    )
    ending = text_in(body, "done_reason") or ""
    return reply_of(request, message, ending, objects_in(body, "logprobs"), usage)


def _as_openai_call(call: JsonObject) -> JsonObject:
    function = object_in(call, "function")
    arguments = function.get("arguments") or {}
    return {
        "id": call.get("id", ""),
        "type": "function",
        "function": {
            "name": function.get("name", ""),
            "arguments": arguments if isinstance(arguments, str) else jsontext.dumps(arguments),
        },
    }
