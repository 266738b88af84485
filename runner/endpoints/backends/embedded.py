"""A Hugging Face model run on this machine, with no server."""

import asyncio
import json
import sys
import time
from importlib import metadata, util

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.errors import InputError, missing_extra
from tooljudge.conversations.base.record import JsonObject
from tooljudge.runner.endpoints.backends.completions import completion_body, read_completion
from tooljudge.runner.endpoints.base import (
    ContextExceeded,
    EndpointError,
    Misconfigured,
    ModelInfo,
    NoNativeTools,
    Refused,
    Reply,
    Request,
)
from tooljudge.runner.endpoints.faults import USE_PROMPTED, Transient, one_line
from tooljudge.runner.endpoints.naming import info_from_name
from tooljudge.runner.endpoints.retrying import Retrier
from tooljudge.runner.endpoints.settings import EndpointSettings

QUANTISATIONS = ("Q4_0", "Q4_1", "Q5_0", "Q5_1", "Q8_0", "Q2K", "Q3K", "Q4K", "Q5K", "Q6K")
MAX_LINE_BYTES = 8 * 2**20


class EmbeddedModel:
    """The engine has a process of its own: a thread could not be stopped, or give memory back."""

    concurrency = 1

    def __init__(self, name: str, settings: EndpointSettings, limiter: asyncio.Semaphore) -> None:
        if settings.extra_body or settings.extra_headers:
            raise InputError(f"{name} has no server", "Leave out extra_body and extra_headers")
        self._name = name
        self._repository, self._quantisation = _split(name)
        self._limiter = limiter
        self._retrier = Retrier(settings.replace(attempts=1))
        self._facts: JsonObject | None = None
        self._engine: asyncio.subprocess.Process | None = None

    def reserve(self, tokens: int) -> None:
        """The engine always allows the model's whole context."""

    async def describe(self) -> ModelInfo:
        if util.find_spec("mistralrs") is None:
            raise missing_extra("embedded", self._name)
        if self._facts is None:
            async with self._limiter:
                try:
                    self._facts = await self._ask({"do": "describe"})
                except Transient as failure:
                    raise InputError(str(failure)) from None
        facts = self._facts
        if "error" in facts:
            raise InputError(
                f"Cannot get {self._repository}: {one_line(facts['error'])}",
                "Give a Hugging Face model with safetensors weights as embedded:ORG/REPO, or its "
                "folder. A gated model needs HF_TOKEN",
            )
        return info_from_name(self._name).replace(
            endpoint="embedded",
            server="mistralrs",
            server_version=metadata.version("mistralrs"),
            digest=facts["revision"],
            context=facts["context"],
            max_context=facts["context"],
            tools=False,
        )

    async def download(self) -> None:
        """Gets the weights now, and leaves them unloaded. The first request would get them too."""
        try:
            await self.describe()
            answer = await self._ask({"do": "download"})
        except Transient as failure:
            answer = {"error": str(failure)}
        finally:
            await self.release()
        if "error" in answer:
            raise InputError(
                f"Cannot download {self._repository}: {one_line(answer['error'])}",
                "Check the connection and the disk's free space, and try again",
            )

    async def complete(self, request: Request) -> Reply:
        if request.tools:
            raise NoNativeTools("An embedded model has no native tools", USE_PROMPTED)
        async with self._limiter:
            await self._load()
            return await self._retrier.run(lambda: self._attempt(request))

    async def release(self) -> None:
        engine, self._engine = self._engine, None
        if engine is not None:
            if engine.returncode is None:
                engine.kill()
            await engine.communicate()

    async def _load(self) -> None:
        """Loading does not count against the time-out, since it may include a download."""
        try:
            answer = await self._ask({"do": "load"})
        except Transient as failure:
            answer = {"error": str(failure)}
        if "error" in answer:
            raise Misconfigured(f"Cannot load {self._name}: {one_line(answer['error'])}")

    async def _attempt(self, request: Request) -> Reply:
        started = time.perf_counter()
        body = completion_body(self._name, request)
        answer = await self._ask({"do": "chat", "think": request.sampling.think, **body})
        if reply := read_completion(answer, request, time.perf_counter() - started):
            spare = request.sampling.max_tokens - (reply.usage.completion_tokens or 0)
            if not reply.truncated or spare <= 1:
                return reply
        words = one_line(str(answer.get("error")))
        if reply or "sequence length" in words:
            raise ContextExceeded(
                f"The conversation does not fit in {self._name}'s context. "
                "Use a model with a longer one"
            )
        problem = f"{self._name} failed: {words}"
        raise Refused(problem) if request.response_format else EndpointError(problem)

    async def _ask(self, order: JsonObject) -> JsonObject:
        if self._engine is None:
            self._engine = await asyncio.create_subprocess_exec(
                # -P keeps the working directory off the path, so a user's file cannot shadow a
                # library.
                *(sys.executable, "-P", "-m", "tooljudge.runner.endpoints.backends.engine"),
                *(self._repository, self._quantisation),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                limit=MAX_LINE_BYTES,
            )
        assert self._engine.stdin and self._engine.stdout
        line = b""
        try:
            self._engine.stdin.write(json.dumps(order).encode() + b"\n")
            line = await self._engine.stdout.readline()
        finally:
            # After a time-out or Ctrl-C it would go on writing a reply that nobody wants.
            if not line:
                await self.release()
        if not line:
            raise Transient(f"The engine of {self._name} stopped, perhaps for lack of memory")
        return dict(jsontext.loads(line))


def _split(name: str) -> tuple[str, str]:
    place = name.removeprefix("embedded:")
    repository, colon, level = place.rpartition(":")
    if not colon or "/" in level or "\\" in level:
        return place, ""
    quantisation = level.upper().replace("_K", "K")
    if quantisation not in QUANTISATIONS:
        raise InputError(
            f"'{level}' in {name} is not a quantisation of the embedded engine",
            f"Use one of {', '.join(QUANTISATIONS)}",
        )
    return repository, quantisation
