"""A model on an OpenAI-compatible server."""

import asyncio
import time

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.record import JsonObject
from tooljudge.runner.endpoints import thinking
from tooljudge.runner.endpoints.adapting import Adapter
from tooljudge.runner.endpoints.backends.completions import completion_body, read_completion
from tooljudge.runner.endpoints.backends.identity import LLAMA_SERVER, OLLAMA
from tooljudge.runner.endpoints.backends.ollama import OllamaChat
from tooljudge.runner.endpoints.backends.ollama_tools import for_ollama
from tooljudge.runner.endpoints.backends.server import Server
from tooljudge.runner.endpoints.base import ModelInfo, NoNativeTools, Reply, Request
from tooljudge.runner.endpoints.faults import USE_PROMPTED, NoSuchRoute
from tooljudge.runner.endpoints.rejections import rejected_call
from tooljudge.runner.endpoints.retrying import Retrier
from tooljudge.runner.endpoints.truncation import TruncationWatch, refuse_if_full

_REPLIES_AT_A_TIME = 4


class ServedModel:
    def __init__(self, name: str, server: Server) -> None:
        self._name = name
        self._server = server
        self._transport = server.transport
        self._retrier = Retrier(server.settings)
        self._watch = TruncationWatch()
        self._turnstile = asyncio.Semaphore(_REPLIES_AT_A_TIME)
        self._ollama = OllamaChat(name, server.transport)
        self._has_ollama_chat = True
        self._adapter = Adapter(server.settings.extra_body)

    @property
    def concurrency(self) -> int:
        return self._server.concurrency

    def reserve(self, tokens: int) -> None:
        self._ollama.reserve(tokens)

    async def release(self) -> None:
        """A server unloads a model when it needs the room, and others may be using this one."""

    async def describe(self) -> ModelInfo:
        with self._server.preflight():
            info = await self.enrich(await self._server.find(self._name))
        if info is None:
            raise InputError(f"{self._name} is not a chat model", "Choose one that is")
        return info

    async def enrich(self, info: ModelInfo) -> ModelInfo | None:
        """Adds what the server's list leaves out. None for a model that cannot chat."""
        return await self._ollama.enrich(info) if self._server.identity.kind == OLLAMA else info

    async def complete(self, request: Request) -> Reply:
        if not self._server.identified:
            await self._retrier.run(self._server.identify)
        if request.tools and self._server.identity.kind == OLLAMA:
            request = request.replace(tools=list(map(for_ollama, request.tools)))
        async with self._server.limiter:
            reply = await self._retrier.run(lambda: self._attempt(request))
            if self._server.identity.kind == OLLAMA and self._has_ollama_chat:
                await self._ollama.note_memory()
            # Replies that came together go on a few at a time. Otherwise no next request would
            # be sent until all were checked and stored, and they would come together again.
            async with self._turnstile:
                await asyncio.sleep(0)
        # Ollama reads the prompt again after the thinking, and counts both times.
        thinks = self._ollama.thinking in ("switch", "levels") or "reasoning" in reply.message
        # Some of its templates drop the tools after a result, which would look like a cut.
        may_shrink = self._server.identity.kind == OLLAMA and request.messages[-1]["role"] == "tool"
        is_counted_oddly = may_shrink or (request.response_format and thinks)
        if self._server.identity.kind != LLAMA_SERVER and not is_counted_oddly:
            self._watch.check(request, reply.usage.prompt_tokens)
        return reply

    async def _attempt(self, request: Request) -> Reply:
        if self._server.identity.kind == OLLAMA and self._has_ollama_chat:
            try:
                return await self._ollama.chat(request)
            except NoSuchRoute:
                self._has_ollama_chat = False
        return await self._adapter.send(self._body(request), request, self._chat_completion)

    def _body(self, request: Request) -> JsonObject:
        kind, think = self._server.identity.kind, request.sampling.think
        body = completion_body(self._name, request)
        if request.tools and kind:
            body |= {"logprobs": True, "top_logprobs": 1}
        if think and kind == LLAMA_SERVER:
            body |= thinking.as_template_arguments(think)
        elif think:
            body |= thinking.for_any_server(think, self._name)
        if "repeat_penalty" in body and not kind:
            # vLLM's and OpenRouter's name for it.
            body["repetition_penalty"] = body["repeat_penalty"]
        return body

    async def _chat_completion(self, body: JsonObject, request: Request) -> Reply:
        identity = await self._server.identity_for(self._name, load=True)
        transport = self._transport
        if request.tools and identity.tools is False:
            # llama-server would answer 200, and never show the model its tools.
            raise NoNativeTools(f"{self._name}'s chat template has no tools", USE_PROMPTED)
        base = f"{transport.root}/v1" if identity.kind else transport.base
        started = time.perf_counter()
        response = await transport.send(f"{base}/chat/completions", body)
        reply = read_completion(response.fields, request, time.perf_counter() - started)
        if reply := reply or rejected_call(response.status, response.body):
            if identity.context:
                refuse_if_full(reply, request, identity.context)
            return reply
        raise transport.fault(response)
