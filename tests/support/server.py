"""A model server on loopback, for faking a model at the HTTP boundary."""

import asyncio
import inspect
import json
import threading
from dataclasses import dataclass, field

from aiohttp import web

OLLAMA_DEFAULT_CONTEXT = 4096


@dataclass
class Raw:
    """A response as it goes on the wire. A body that is not text or bytes is sent as JSON."""

    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    hang: bool = False
    endless: bool = False
    disconnect: bool = False


def calling(*calls, content=""):
    """An assistant message with native calls, each given as (name, arguments)."""
    return {
        "role": "assistant",
        "content": content,
        "tool_calls": [
            {
                "id": f"call{index:05}",
                "type": "function",
                "function": {
                    "name": name,
                    "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments),
                },
            }
            for index, (name, arguments) in enumerate(calls)
        ],
    }


def completion(message, finish_reason=None, **usage):
    """A whole chat completion, for `Raw(completion(...))`."""
    message = _as_message(message)
    finish_reason = finish_reason or ("tool_calls" if message.get("tool_calls") else "stop")
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    return {"id": "mock", "object": "chat.completion", "choices": [choice], "usage": usage}


def in_turn(*answers):
    """A handler that gives each answer once, and the last one from then on."""
    waiting = list(answers)
    return lambda body: waiting.pop(0) if len(waiting) > 1 else waiting[0]


def tokens_in(value):
    return max(1, len(json.dumps(value, ensure_ascii=False)) // 4)


def _as_message(answer):
    return {"role": "assistant", **({"content": answer} if isinstance(answer, str) else answer)}


class MockServer:
    """`handler(body)`, sync or async, returns content, an assistant message or a `Raw`.

    `models` are names, or a dict from name to `{"tools", "thinking", "max_context", "num_ctx",
    "quantisation", "memory"}`. Without them there is no model list, and any name is served.
    With `ollama=True` it also speaks /api/*. There the handler gets Ollama's request and still
    answers in OpenAI's format; the message's `raw` key, if any, is what logprobs give back.
    `routes` maps further paths, with or without a query, to a JSON value, a `Raw` or a handler.
    """

    def __init__(self, handler=lambda body: "ok", models=(), *, ollama=False, routes=None, port=0):
        self.handler = handler
        self.models = models if isinstance(models, dict) else {name: {} for name in models}
        self.ollama = ollama
        self.routes = routes or {}
        self.port = port
        self.requests = []
        """The body of each chat request. `headers` runs alongside it."""
        self.headers = []
        self.seen = []
        """(method, path with query, headers) of every request, chat or not."""
        self.loads = []
        """(model, context) each time Ollama would have loaded a model."""
        self.most_at_once = 0
        self._at_once = 0
        self._loaded = None

    @property
    def root(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def url(self):
        return f"{self.root}/v1"

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *exception):
        self.stop()

    def stop(self):
        """Drops open connections and refuses new ones, as a dead server does."""
        if self._loop.is_closed():
            return
        asyncio.run_coroutine_threadsafe(self._stop(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _start(self):
        app = web.Application(client_max_size=2**28)
        app.router.add_route("*", "/{path:.*}", self._serve)
        self._runner = web.AppRunner(
            app, access_log=None, handler_cancellation=True, shutdown_timeout=0.01
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port, backlog=1024).start()
        self.port = self._runner.addresses[0][1]

    async def _stop(self):
        await self._runner.cleanup()
        rest = asyncio.all_tasks() - {asyncio.current_task()}
        for task in rest:
            task.cancel()
        await asyncio.gather(*rest, return_exceptions=True)

    async def _serve(self, request):
        self.seen.append((request.method, request.path_qs, request.headers.copy()))
        sent = await request.read()
        answer = await self._route(request, json.loads(sent) if sent else None)
        raw = answer if isinstance(answer, Raw) else Raw(answer)
        if raw.hang:
            await asyncio.Event().wait()
        if raw.disconnect:
            request.transport.abort()
            return web.Response()
        if raw.endless:
            response = web.StreamResponse(status=raw.status, headers=raw.headers)
            await response.prepare(request)
            try:
                while True:
                    await response.write(b" " * 2**16)
                    await asyncio.sleep(0)
            except ConnectionError:
                return response
        body = raw.body if isinstance(raw.body, str | bytes) else json.dumps(raw.body)
        headers = {"Content-Type": "application/json", **raw.headers}
        data = body.encode() if isinstance(body, str) else body
        return web.Response(body=data, status=raw.status, headers=headers)

    async def _route(self, request, body):
        path = request.path_qs if request.path_qs in self.routes else request.path
        if path in self.routes:
            route = self.routes[path]
            return route(body) if callable(route) else route
        if path == "/v1/chat/completions" or (self.ollama and path == "/api/chat"):
            self.requests.append(body)
            self.headers.append(request.headers.copy())
            return await (self._ollama_chat(body) if path == "/api/chat" else self._chat(body))
        if path == "/v1/models" and self.models:
            return {"object": "list", "data": [{"id": name} for name in self.models]}
        if self.ollama and path == "/api/version":
            return {"version": "0.24.0"}
        if self.ollama and path == "/api/tags":
            return {"models": [self._tag(name) for name in self.models]}
        if self.ollama and path == "/api/show":
            return self._unknown(body) or self._show(body["model"])
        if self.ollama and path == "/api/ps":
            return {"models": [self._running(*self._loaded)] if self._loaded else []}
        return Raw("404 page not found", 404, {"Content-Type": "text/plain"})

    async def _ask_handler(self, body):
        self._at_once += 1
        self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            answer = self.handler(body)
            return await answer if inspect.isawaitable(answer) else answer
        finally:
            self._at_once -= 1

    def _facts(self, name):
        return self.models.get(name, self.models.get(f"{name}:latest"))

    def _unknown(self, body):
        if self.models and self._facts(body["model"]) is None:
            return Raw({"error": f"model '{body['model']}' not found"}, 404)
        return None

    def _refusal(self, body):
        if body.get("tools") and not (self._facts(body["model"]) or {}).get("tools", True):
            return Raw({"error": f"{body['model']} does not support tools"}, 400)
        return self._unknown(body)

    async def _chat(self, body):
        answer = self._refusal(body) or await self._ask_handler(body)
        if isinstance(answer, Raw):
            return answer
        prompt = tokens_in([body["messages"], body.get("tools")])
        return completion(answer, prompt_tokens=prompt, completion_tokens=tokens_in(answer))

    def _tag(self, name):
        level = (self._facts(name) or {}).get("quantisation", "Q4_K_M")
        details = {"family": "llama", "parameter_size": "4.3B", "quantization_level": level}
        return {"name": name, "model": name, "size": 1000, "digest": "ab" * 32, "details": details}

    def _running(self, name, context):
        memory = (self._facts(name) or {}).get("memory", 0)
        return {"name": name, "context_length": context, "size": memory}

    def _show(self, name):
        facts = self._facts(name) or {}
        return {
            "parameters": f"num_ctx    {facts['num_ctx']}" if "num_ctx" in facts else "",
            "details": self._tag(name)["details"],
            "model_info": {
                "general.architecture": "llama",
                "llama.context_length": facts.get("max_context", 131072),
            },
            "capabilities": [
                "completion",
                *(["tools"] if facts.get("tools", True) else []),
                *(["thinking"] if facts.get("thinking") else []),
            ],
        }

    async def _ollama_chat(self, body):
        if refusal := self._refusal(body):
            return refusal
        name, facts = body["model"], self._facts(body["model"]) or {}
        if not body.get("messages"):
            self._loaded = None
            return {"model": name, "done": True, "done_reason": "unload"}
        default = facts.get("num_ctx", OLLAMA_DEFAULT_CONTEXT)
        context = min(
            body.get("options", {}).get("num_ctx", default), facts.get("max_context", 1e9)
        )
        if self._loaded != (name, context):
            self._loaded = (name, context)
            self.loads.append(self._loaded)
        prompt = tokens_in([body["messages"], body.get("tools")])
        if prompt > context and body.get("truncate") is False:
            return Raw({"error": "the input length exceeds the context length"}, 400)
        answer = await self._ask_handler(body)
        if isinstance(answer, Raw):
            return answer
        message = _as_message(answer)
        written = message.pop("raw", None) or _as_written(message)
        message["content"] = message.get("content") or ""
        if message.get("tool_calls"):
            message["tool_calls"] = [_as_ollama_call(call) for call in message["tool_calls"]]
        return {
            "model": name,
            "message": message,
            "done": True,
            "done_reason": "stop",
            "prompt_eval_count": min(prompt, context),
            "eval_count": tokens_in(written),
            "total_duration": 9_000_000_000,
            "load_duration": 7_000_000_000,
            "prompt_eval_duration": 250_000_000,
            "eval_duration": 500_000_000,
            **({"logprobs": [{"token": written, "logprob": 0}]} if body.get("logprobs") else {}),
        }


def _as_ollama_call(call):
    function = call["function"]
    arguments = function["arguments"]
    parsed = json.loads(arguments) if isinstance(arguments, str) else arguments
    return {"id": call.get("id", ""), "function": {"name": function["name"], "arguments": parsed}}


def _as_written(message):
    calls = [_as_ollama_call(call)["function"] for call in message.get("tool_calls") or ()]
    tagged = [f"<tool_call>{json.dumps(call)}</tool_call>" for call in calls]
    return (message.get("content") or "") + "\n".join(tagged)
