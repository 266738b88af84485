"""One server: what it is, which models it has, and how many requests it takes at once."""

import asyncio
import difflib
import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal
from urllib.parse import urlencode

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.record import JsonObject
from tooljudge.runner.endpoints.backends.completions import count_in, object_in, objects_in, text_in
from tooljudge.runner.endpoints.backends.identity import (
    OLLAMA,
    Identity,
    engine_facts,
    llama_identity,
    router_cache_type,
    router_option,
)
from tooljudge.runner.endpoints.backends.transport import Response, Transport
from tooljudge.runner.endpoints.base import ModelInfo, NoSuchModel, NotServed, Refused
from tooljudge.runner.endpoints.faults import NoSuchRoute, Transient, Trouble, words_of
from tooljudge.runner.endpoints.naming import info_from_name, usual_quantisation
from tooljudge.runner.endpoints.settings import EndpointSettings

log = logging.getLogger(__name__)


class Server:
    """`limiters` is shared, so that two settings for one address wait in one queue."""

    def __init__(self, settings: EndpointSettings, limiters: dict[str, asyncio.Semaphore]) -> None:
        self.settings = settings
        self.transport = Transport(settings)
        self.identity = Identity()
        self._limiters = limiters
        self._unlisted: set[str] = set()
        self._routed: dict[str, Identity] = {}
        self._engine: JsonObject | None = None
        self.identified = False
        self._identifying = asyncio.Lock()

    @property
    def concurrency(self) -> int:
        return self.settings.concurrency or self.identity.slots

    @property
    def limiter(self) -> asyncio.Semaphore:
        address = self.transport.address.removesuffix("/v1")
        return self._limiters.setdefault(address, asyncio.Semaphore(self.concurrency))

    async def identify(self) -> None:
        """Raises Transient if the server is not there, or not ready."""
        async with self._identifying:
            if not self.identified:
                self.identity = await self._probe()
                self.identified = True

    async def _probe(self) -> Identity:
        transport = self.transport
        ollama = await transport.look(f"{transport.root}/api/version")
        if version := text_in(ollama.fields, "version"):
            # llama-swap has a version there too. A busy Ollama may fail to list its models.
            tags = await transport.look(f"{transport.root}/api/tags")
            if "models" in tags.fields or tags.status in (0, 429, 500, 502, 503):
                return Identity(kind=OLLAMA, version=version, slots=1)
        llama = await transport.look(f"{transport.root}/props")
        if llama.status == 503 and "loading model" in words_of(llama.body).lower():
            raise Transient(f"{transport.address} is still loading its model")
        return llama_identity(llama.fields) or Identity()

    async def identity_for(self, name: str, *, load: bool) -> Identity:
        """A router knows a model only once it has loaded it, which a preflight must not cause."""
        if not self.identity.is_router:
            return self.identity
        if name not in self._routed:
            query = {"model": name} if load else {"model": name, "autoload": "false"}
            ask = self.transport.send if load else self.transport.look
            response = await ask(f"{self.transport.root}/props?{urlencode(query)}")
            if (own := llama_identity(response.fields)) and not own.is_router:
                self._routed[name] = own
            elif load and response.status != 200:
                raise self.transport.fault(response)
        return self._routed.get(name, self.identity)

    @contextmanager
    def preflight(self) -> Iterator[None]:
        """Before a run, a server that is down is for the user to put right."""
        try:
            yield
        except Transient as failure:
            start = (
                "Start the server (for Ollama: ollama serve), or check --base-url and OLLAMA_HOST"
            )
            fix = start if failure.kind is Trouble.UNREACHABLE else "Try again when it is ready"
            raise InputError(str(failure), fix) from None

    async def models(self) -> list[ModelInfo] | None:
        """None if the server does not list them."""
        await self.identify()
        transport = self.transport
        if self.identity.kind == OLLAMA:
            tags = (await transport.look(f"{transport.root}/api/tags")).fields
            if "models" in tags:
                return [self._tagged(tag) for tag in objects_in(tags, "models") if tag.get("name")]
        listing = await transport.look(f"{transport.base}/models")
        if entries := [entry for entry in objects_in(listing.fields, "data") if entry.get("id")]:
            if self._engine is None:
                self._engine = await engine_facts(text_in(entries[0], "owned_by"), transport)
            return [(await self._listed(entry)).replace(**self._engine) for entry in entries]
        # A key may be allowed to chat and not to list, so only a wrong or missing one is final.
        if listing.status == 401 and "scope" not in words_of(listing.body):
            raise InputError(str(transport.fault(listing)))
        if transport.base == transport.root and self.identity.kind != OLLAMA:
            below = await transport.look(f"{transport.root}/v1/models")
            if "data" in below.fields:
                raise InputError(
                    f"{transport.address} lacks /v1", f"Use {transport.address.split('?')[0]}/v1"
                )
        return None

    async def find(self, name: str) -> ModelInfo:
        """Raises NotServed if the server lists its models, and does not serve this one."""
        models = await self.models()
        if models is None:
            return self._named(name)
        for spellings in (lambda listed: {listed.lower()}, _spellings):
            for model in models:
                if name.lower() in spellings(model.name):
                    return model.replace(name=name)
        names = [model.name for model in models]
        if self.identity.kind is None and await self._serves_unlisted(name, names):
            return self._named(name)
        problem = f"{self.transport.address} has no model '{name}'"
        raise NotServed(problem, self._how_to_get(name, names))

    async def _serves_unlisted(self, name: str, listed: Sequence[str]) -> bool:
        """OpenRouter's `:nitro` names and Azure's deployments are in no list."""
        if name in self._unlisted:
            return True
        response = await self._try(name)
        fault = None if response.fields.get("choices") else self.transport.fault(response)
        # A rate limit, or a complaint about the cap, comes from a model that is there.
        if fault and not (response.status == 429 or "_tokens" in str(fault)):
            if isinstance(fault, Refused | NoSuchModel | NoSuchRoute):
                return False
            raise InputError(str(fault), self._how_to_get(name, listed))
        # Some servers answer to any name with whichever model they have loaded.
        answered_as = text_in(response.fields, "model") or ""
        is_another = answered_as in listed and not name.startswith(f"{answered_as}:")
        if is_another and (await self._try("no-such-model")).fields.get("choices"):
            return False
        log.warning("%s does not list %s, but answers to it", self.transport.address, name)
        self._unlisted.add(name)
        return True

    async def _try(self, name: str) -> Response:
        body = {"model": name, "messages": [{"role": "user", "content": "Hi"}], "max_tokens": 1}
        try:
            async with asyncio.timeout(self.settings.timeout):
                return await self.transport.send(f"{self.transport.base}/chat/completions", body)
        except TimeoutError:
            raise Transient(f"{self.transport.address} did not answer as '{name}'") from None

    def _how_to_get(self, name: str, names: Sequence[str]) -> str:
        near = difflib.get_close_matches(name, names, n=5) or names[:10]
        listed = f"It has: {', '.join(near)}{', …' if len(near) < len(names) else ''}"
        pull = f"To download it, run: ollama pull {name}" if self.identity.kind == OLLAMA else ""
        return ". ".join(part for part in (listed if names else "", pull) if part)

    def _named(self, name: str) -> ModelInfo:
        return info_from_name(name).replace(
            endpoint=self.transport.address,
            server=self.identity.kind,
            server_version=self.identity.version,
            context=self.settings.context,
        )

    def _tagged(self, tag: JsonObject) -> ModelInfo:
        info, details = self._named(str(tag["name"])), object_in(tag, "details")
        level = text_in(details, "quantization_level") or "unknown"
        return info.replace(
            size=info.size or (text_in(details, "parameter_size") or "").lower() or None,
            quantisation=info.quantisation if level == "unknown" else usual_quantisation(level),
            digest=text_in(tag, "digest"),
            file_bytes=count_in(tag, "size"),
        )

    async def _listed(self, entry: JsonObject) -> ModelInfo:
        info, meta = self._named(str(entry["id"])), object_in(entry, "meta")
        identity = await self.identity_for(info.name, load=False)
        # The model's file name may give details that its alias leaves out.
        file = info_from_name(router_option(entry, "--model", "-m") or identity.model_file)
        return info.replace(
            size=info.size or file.size,
            quantisation=file.quantisation or info.quantisation,
            qat=info.qat or file.qat,
            file_bytes=count_in(meta, "size"),
            context=identity.context or count_in(entry, "max_model_len") or info.context,
            max_context=count_in(meta, "n_ctx_train") or count_in(entry, "context_length"),
            cache_type=router_cache_type(entry),
            tools=identity.tools,
            thinking=_thinking_of(identity.template),
            template=identity.template,
        )


def _thinking_of(template: str) -> Literal["switch", "levels"] | None:
    """A template without a switch may still belong to a model that always thinks."""
    if "reasoning_effort" in template:
        return "levels"
    return "switch" if "thinking" in template else None


def _spellings(listed: str) -> set[str]:
    """The short forms by which a server also knows a listed model."""
    listed = listed.lower()
    short = {listed.removesuffix(":latest"), listed.removeprefix("models/")}
    if listed.endswith(".gguf"):
        file = re.split(r"[/\\]", listed)[-1]
        short |= {file, file.removesuffix(".gguf")}
    return short
