"""A hosted provider's model, through litellm."""

import asyncio
import logging
import os
import re
import time
from contextlib import suppress
from functools import cache
from typing import Any

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.record import JsonObject
from tooljudge.runner.endpoints import keys
from tooljudge.runner.endpoints.adapting import OUT_OF_TOKENS, Adapter
from tooljudge.runner.endpoints.backends.completions import completion_body, read_completion
from tooljudge.runner.endpoints.backends.identity import DEFAULT_CONCURRENCY
from tooljudge.runner.endpoints.base import (
    EndpointError,
    Misconfigured,
    ModelInfo,
    NoNativeTools,
    Refused,
    Reply,
    Request,
)
from tooljudge.runner.endpoints.faults import (
    USE_PROMPTED,
    Transient,
    Trouble,
    fault_of,
    one_line,
)
from tooljudge.runner.endpoints.naming import info_from_name
from tooljudge.runner.endpoints.rejections import rejected_call
from tooljudge.runner.endpoints.retrying import Retrier
from tooljudge.runner.endpoints.settings import EndpointSettings
from tooljudge.runner.endpoints.thinking import as_effort
from tooljudge.runner.endpoints.truncation import TruncationWatch

# One fakes tool calls through a prompt, the other repairs arguments, and both let Ollama cut.
_UNFAITHFUL = ("ollama", "ollama_chat")
_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD")


@cache
def _litellm() -> Any:
    # Without these it fetches a price list, and reads keys from any .env file that it finds.
    os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
    os.environ.setdefault("LITELLM_MODE", "PRODUCTION")
    import litellm

    litellm.suppress_debug_info = True
    logging.getLogger("LiteLLM").setLevel(logging.CRITICAL)
    return litellm


def _providers_body(error: BaseException | None) -> str:
    """litellm's own message leaves out the details, such as a wait or a rejected call's text."""
    body = ""
    while error:
        with suppress(AttributeError, RuntimeError):
            body = error.response.text or body  # type: ignore[attr-defined]
        error = error.__context__
    return body


class HostedModel:
    def __init__(
        self, name: str, settings: EndpointSettings, limiters: dict[str, asyncio.Semaphore]
    ) -> None:
        self._name = name
        self._model = name.removeprefix("litellm:")
        self._settings = settings
        provider, _, rest = self._model.partition("/")
        if provider in _UNFAITHFUL:
            raise InputError(
                f"litellm's {provider}/ route alters tool calls, so scores would be wrong",
                f"Name the model directly: {rest}",
            )
        self.concurrency = settings.concurrency or DEFAULT_CONCURRENCY
        self._limiter = limiters.setdefault(
            settings.address.removesuffix("/v1") if settings.url else f"litellm:{provider}",
            asyncio.Semaphore(self.concurrency),
        )
        self._retrier = Retrier(settings)
        self._watch = TruncationWatch()
        self._info: ModelInfo | None = None
        self._scrub = keys.Scrubber(keys.secrets_of(settings, settings.url))
        self._adapter = Adapter(settings.extra_body)
        self._scrub_environment = keys.Scrubber(
            value.strip() for name, value in os.environ.items() if _SECRET_NAME.search(name)
        )

    def reserve(self, tokens: int) -> None:
        """A provider's context is fixed."""

    async def release(self) -> None:
        """litellm owns the connections."""

    async def describe(self) -> ModelInfo:
        if self._info is None:
            # The import alone takes seconds.
            self._info = await asyncio.to_thread(self._look_up)
        return self._info

    def _look_up(self) -> ModelInfo:
        litellm = _litellm()
        try:
            model, provider, *_ = litellm.get_llm_provider(self._model)
        except litellm.BadRequestError:
            raise InputError(
                f"litellm knows no provider for '{self._model}'",
                "Write litellm:PROVIDER/MODEL, as in litellm:gemini/gemini-2.5-pro",
            ) from None
        if not (self._settings.url or keys.key_of(self._settings)):
            found = litellm.validate_environment(self._model)
            missing = [name for name in found["missing_keys"] if name.endswith("API_KEY")]
            if missing and not found["keys_in_environment"]:
                wanted = self._settings.api_key_env or " or ".join(missing)
                raise InputError(f"{self._name} needs a key", f"Set {wanted}")
        listed = litellm.model_cost.get(self._model) or litellm.model_cost.get(model) or {}
        tools = listed.get("supports_function_calling")
        accepted = litellm.get_supported_openai_params(model, provider)
        return info_from_name(self._name).replace(
            endpoint="litellm",
            server=provider,
            context=listed.get("max_input_tokens"),
            max_context=listed.get("max_input_tokens"),
            tools=False if accepted is not None and "tools" not in accepted else tools,
            input_price=listed.get("input_cost_per_token"),
            output_price=listed.get("output_cost_per_token"),
        )

    async def complete(self, request: Request) -> Reply:
        try:
            info = await self.describe()
        except InputError as error:
            raise Misconfigured(str(error)) from None
        # litellm would drop the tools or imitate them.
        if request.tools and info.tools is False:
            raise NoNativeTools(f"{self._name} does not support tools", USE_PROMPTED)
        body = completion_body(self._model, request)
        if request.sampling.think:
            body |= as_effort(request.sampling.think)
        if "repeat_penalty" in body:
            body["repetition_penalty"] = body.pop("repeat_penalty")
        async with self._limiter:
            reply = await self._retrier.run(lambda: self._adapter.send(body, request, self._send))
        self._watch.check(request, reply.usage.prompt_tokens)
        return reply

    async def _send(self, body: JsonObject, request: Request) -> Reply:
        settings, started = self._settings, time.perf_counter()
        # litellm edits the messages and schemas that it is given.
        body = jsontext.storable(body)
        # As its own arguments, the user's fields could redirect the request.
        if extra := {field: body.pop(field) for field in settings.extra_body}:
            body["extra_body"] = extra
        try:
            response = await _litellm().acompletion(
                **body,
                extra_headers=keys.headers_of(settings) or None,
                api_base=settings.url or None,
                # With no key of its own, litellm would send the provider's key to the user's URL.
                api_key=keys.key_of(settings) or ("none" if settings.url else None),
                # The retrier's own time-out comes first.
                timeout=settings.timeout + 5,
                max_retries=0,
                num_retries=0,
            )
        except Exception as error:
            return self._failed(error)
        text = self._hide(response.model_dump_json(exclude_none=True, warnings=False))
        try:
            reply = read_completion(jsontext.loads(text), request, time.perf_counter() - started)
        except ValueError as error:
            raise EndpointError(f"{self._name} sent a reply that cannot be read: {error}") from None
        if reply is None:
            raise Transient(f"{self._name} sent no choices")
        if (
            reply.truncated
            and reply.usage.completion_tokens == 0
            and not reply.message.get("content")
        ):
            # litellm makes up such a reply, token counts and all, in place of that error.
            refusal = Refused(OUT_OF_TOKENS)
            refusal.words = OUT_OF_TOKENS
            raise refusal
        priced = self._info is not None and self._info.input_price is not None
        cost = response._hidden_params.get("response_cost") if priced else None
        return reply.replace(usage=reply.usage.replace(cost=cost))

    def _hide(self, text: str) -> str:
        shortest = keys.SHORTEST_SECRET_IN_A_REPLY
        return self._scrub_environment(self._scrub(text, shortest), shortest)

    def _failed(self, error: Exception) -> Reply:
        litellm = _litellm()
        text = self._scrub(self._hide(_providers_body(error) or str(error)))
        words = re.sub(r"(?<=[?&]key=)[^&\s'\"]+", keys.HIDDEN, text)
        if isinstance(error, litellm.UnsupportedParamsError):
            refusal = Refused(one_line(words))
            refusal.words = str(refusal)
            raise refusal from None
        if re.search("connection error|cannot connect|connection refused", str(error), re.I):
            raise Transient(f"Cannot reach {self._name}", kind=Trouble.UNREACHABLE) from None
        status = getattr(error, "status_code", None)
        status = status if isinstance(status, int) else 500
        if rejected := rejected_call(status, words):
            return rejected
        headers = getattr(error, "litellm_response_headers", None) or getattr(
            getattr(error, "response", None), "headers", {}
        )
        fix = keys.key_fix(self._settings) if self._settings.url else "Check the provider's key"
        raise fault_of(status, words, headers, where=self._name, key_fix=fix) from None
